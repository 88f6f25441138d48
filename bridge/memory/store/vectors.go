package store

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
)

// sketch holds the sign of each dimension of a passage's vector. At a thirty-second of the vector's size, all sketches
// fit in memory, and they are accurate enough to pick the vectors that are worth reading from disk.
type sketch struct {
	id    int64
	signs []byte
}

// encodeVector returns a vector as little-endian floats, and its signs as one bit for each dimension.
func encodeVector(vector []float32) (data, signs []byte) {
	signs = make([]byte, (len(vector)+7)/8)
	for i, value := range vector {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(value))
		if value > 0 {
			signs[i/8] |= 1 << (i % 8)
		}
	}
	return data, signs
}

func decodeVector(data []byte) (vector []float32) {
	if len(data) > 0 {
		vector = make([]float32, len(data)/4)
	}
	for i := range vector {
		vector[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
	}
	return vector
}

// UseModel sets the embedding model. If the model changes, all vectors are deleted and their passages become pending.
func (s *Store) UseModel(id string) error {
	if id == s.model {
		return nil
	}
	err := s.transact(func(t *transaction) {
		t.exec(`INSERT INTO pending SELECT id FROM signs; DELETE FROM signs; DELETE FROM vectors`)
		t.exec(`REPLACE INTO facts VALUES ('model', ?)`, id)
	})
	s.signs = nil
	if err == nil {
		s.model = id
	}
	return err
}

// PendingPassage is a passage that is waiting to be embedded, with its page's title.
type PendingPassage struct {
	Passage
	Title string
}

// Pending returns up to limit passages that have no vector, starting with the most recently added pages.
func (s *Store) Pending(limit int) (found []PendingPassage, err error) {
	// Shifting a passage's ID by positionBits gives its page's ID.
	const query = `SELECT pending.id, text, title FROM pending JOIN passages USING (id)
		JOIN pages ON pages.id = pending.id >> 16 ORDER BY pending.id DESC LIMIT ?`
	var p PendingPassage
	err = s.forEachRow(query, []any{limit}, []any{&p.ID, &p.Text, &p.Title}, func() { found = append(found, p) })
	return found, err
}

// CountPending returns the number of passages that have no vector.
func (s *Store) CountPending() (count int, err error) {
	err = s.scanRow(`SELECT count(*) FROM pending`, nil, &count)
	return count, err
}

// SetVectors stores the vectors that model has made for passages from Pending. It skips a passage whose text or title
// has changed since, and stores nothing if the model has changed.
func (s *Store) SetVectors(model string, embedded []PendingPassage) error {
	if model != s.model {
		return nil
	}
	const takeIfUnchanged = `DELETE FROM pending WHERE id = ?1
		AND (SELECT text FROM passages WHERE id = ?1) = ?2 AND (SELECT title FROM pages WHERE id = ?3) = ?4
		RETURNING true`
	return s.transact(func(t *transaction) {
		for _, passage := range embedded {
			page, _ := PageOf(passage.ID)
			unchanged := false
			t.scanRow(takeIfUnchanged, []any{passage.ID, passage.Text, page, passage.Title}, &unchanged)
			if !unchanged {
				continue
			}
			data, signs := encodeVector(passage.Vector)
			t.exec(`INSERT INTO vectors VALUES (?, ?)`, passage.ID, data)
			t.exec(`INSERT INTO signs VALUES (?, ?)`, passage.ID, signs)
			if s.signs != nil {
				s.signs[page] = append(s.signs[page], sketch{passage.ID, signs})
			}
		}
	})
}

// loadSigns fills the cache of sketches, unless it is filled already.
func (s *Store) loadSigns() error {
	if s.signs != nil {
		return nil
	}
	var row sketch
	loaded := map[int64][]sketch{}
	err := s.forEachRow(`SELECT id, signs FROM signs`, nil, []any{&row.id, &row.signs}, func() {
		page, _ := PageOf(row.id)
		loaded[page] = append(loaded[page], row)
	})
	if err == nil {
		s.signs = loaded
	}
	return err
}

// Nearest returns the IDs of the limit passages whose sketches agree best with vector, best first. Each page gives only
// a few, so that one long page cannot fill the result.
func (s *Store) Nearest(vector []float32, filter Filter, limit int) ([]int64, error) {
	const maxPerPage = 8
	pages, err := s.sketchesByPage(filter)
	if err != nil {
		return nil, err
	}
	table := newScoreTable(vector)
	var best, ofPage []scored
	// A passage below threshold cannot be among the best.
	threshold := float32(math.Inf(-1))
	for _, sketches := range pages {
		ofPage = ofPage[:0]
		for _, passage := range sketches {
			if score := table.score(passage.signs); score >= threshold {
				ofPage = append(ofPage, scored{passage.id, score})
			}
		}
		best = append(best, top(ofPage, maxPerPage)...)
		// Trim the list only when it has doubled, to avoid sorting it for every page.
		if len(best) > 2*limit {
			best = top(best, limit)
			threshold = best[limit-1].score
		}
	}
	var ids []int64
	for _, passage := range top(best, limit) {
		ids = append(ids, passage.id)
	}
	return ids, nil
}

// sketchesByPage returns the sketches of the pages that match the filter.
func (s *Store) sketchesByPage(filter Filter) (map[int64][]sketch, error) {
	if err := s.loadSigns(); err != nil {
		return nil, err
	}
	condition, args := filter.where()
	if len(args) == 0 {
		return s.signs, nil
	}
	var id int64
	pages := map[int64][]sketch{}
	err := s.forEachRow(`SELECT id FROM pages WHERE `+condition, args, []any{&id}, func() { pages[id] = s.signs[id] })
	return pages, err
}

// scoreTable scores sketches against one vector, a byte at a time. For each byte of a sketch and each value of that
// byte, it holds the sum of the vector's dimensions whose bits are set.
type scoreTable [][256]float32

func newScoreTable(vector []float32) scoreTable {
	table := make(scoreTable, (len(vector)+7)/8)
	for i, value := range vector {
		for bits := range 256 {
			table[i/8][bits] += value * float32(bits>>(i%8)&1)
		}
	}
	return table
}

func (table scoreTable) score(signs []byte) (sum float32) {
	for i, bits := range signs[:min(len(signs), len(table))] {
		sum += table[i][bits]
	}
	return sum
}

// scored is a passage's ID with its score.
type scored struct {
	id    int64
	score float32
}

// top sorts passages by descending score, and returns the first count.
func top(passages []scored, count int) []scored {
	slices.SortFunc(passages, func(a, b scored) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.id, b.id))
	})
	return passages[:min(len(passages), count)]
}
