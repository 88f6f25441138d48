package store

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
)

// sketch is a bit for each dimension of a passage's vector: a thirty-second of its size, and enough to pick the vectors that are worth reading.
type sketch struct {
	id    int64
	signs []byte
}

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

// UseModel drops the vectors that another model has made.
func (s *Store) UseModel(id string) error {
	if id == s.model {
		return nil
	}
	err := s.change(func(b *batch) {
		b.do(`INSERT INTO pending SELECT id FROM signs; DELETE FROM signs; DELETE FROM vectors`)
		b.do(`REPLACE INTO facts VALUES ('model', ?)`, id)
	})
	s.signs = nil
	if err == nil {
		s.model = id
	}
	return err
}

// Unembedded is a passage that has no vector, with its page's title.
type Unembedded struct {
	Passage
	Title string
}

// Pending returns some of those, the latest pages' first.
func (s *Store) Pending(limit int) (found []Unembedded, err error) {
	var one Unembedded
	err = s.each(
		`SELECT pending.id, text, title FROM pending JOIN passages USING (id) JOIN pages ON pages.id = pending.id >> 16 ORDER BY pending.id DESC LIMIT ?`,
		[]any{limit},
		[]any{&one.ID, &one.Text, &one.Title},
		func() { found = append(found, one) },
	)
	return found, err
}

// CountPending counts them.
func (s *Store) CountPending() (count int, err error) {
	err = s.each(`SELECT count(*) FROM pending`, nil, []any{&count}, func() {})
	return count, err
}

// SetVectors stores a model's vectors, for the passages that have not changed meanwhile.
func (s *Store) SetVectors(model string, embedded []Unembedded) error {
	if model != s.model {
		return nil
	}
	return s.change(func(b *batch) {
		for _, one := range embedded {
			current := false
			page, _ := PageOf(one.ID)
			b.each(
				`DELETE FROM pending WHERE id = ?1 AND (SELECT text FROM passages WHERE id = ?1) = ?2 AND (SELECT title FROM pages WHERE id = ?3) = ?4 RETURNING true`,
				[]any{one.ID, one.Text, page, one.Title},
				[]any{&current},
				func() {},
			)
			if data, signs := encodeVector(one.Vector); current {
				b.do(`INSERT INTO vectors VALUES (?, ?)`, one.ID, data)
				b.do(`INSERT INTO signs VALUES (?, ?)`, one.ID, signs)
				if s.signs != nil {
					s.signs[page] = append(s.signs[page], sketch{one.ID, signs})
				}
			}
		}
	})
}

func (s *Store) loadSigns() error {
	if s.signs != nil {
		return nil
	}
	var one sketch
	loaded := map[int64][]sketch{}
	err := s.each(`SELECT id, signs FROM signs`, nil, []any{&one.id, &one.signs}, func() {
		page, _ := PageOf(one.id)
		loaded[page] = append(loaded[page], one)
	})
	if err == nil {
		s.signs = loaded
	}
	return err
}

// Near returns the passages whose signs agree best with a vector. So that one long page cannot take every place, each gives at most a few.
func (s *Store) Near(vector []float32, filter Filter, limit int) ([]int64, error) {
	const perPage = 8
	err := s.loadSigns()
	pages := s.signs
	if condition, args := filter.where(); len(args) > 0 && err == nil {
		var id int64
		pages = map[int64][]sketch{}
		err = s.each(`SELECT id FROM pages WHERE `+condition, args, []any{&id}, func() { pages[id] = s.signs[id] })
	}
	// For each byte of signs and each value that it can have, the sum of the dimensions that it has set.
	sums := make([][256]float32, (len(vector)+7)/8)
	for i, value := range vector {
		for bits := range 256 {
			sums[i/8][bits] += value * float32(bits>>(i%8)&1)
		}
	}
	type scored struct {
		id    int64
		score float32
	}
	var best, own []scored
	least := float32(math.Inf(-1))
	top := func(list []scored, count int) []scored {
		slices.SortFunc(
			list,
			func(a, b scored) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.id, b.id)) },
		)
		return list[:min(len(list), count)]
	}
	for _, sketches := range pages {
		own = own[:0]
		for _, one := range sketches {
			var score float32
			for i, bits := range one.signs[:min(len(one.signs), len(sums))] {
				score += sums[i][bits]
			}
			if score >= least {
				own = append(own, scored{one.id, score})
			}
		}
		best = append(best, top(own, perPage)...)
		if len(best) > 2*limit {
			best = top(best, limit)
			least = best[limit-1].score
		}
	}
	var ids []int64
	for _, one := range top(best, limit) {
		ids = append(ids, one.id)
	}
	return ids, err
}
