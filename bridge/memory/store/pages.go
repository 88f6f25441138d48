package store

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"gateway/bridge/match/words"
	"gateway/libs/catalog"
)

const placeBits = 16

// Page is anything that is remembered.
type Page struct {
	ID                       int64
	URL, Kind, Origin, Title string
	Tags                     []string
	// At is in milliseconds since 1970.
	At int64
}

// Text is a page with its passages, which joined are its text.
type Text struct {
	Page
	Passages []string
}

// Filter picks pages. The zero value is all.
type Filter struct {
	// A page must have one value of each list that is not nil.
	Shelves, URLs, Origins []string
	IDs                    []int64
	Since, Before          int64
}

// Read is the shelf of all that has been read, as against bookmarks and scripts, each of whose shelf is its kind.
const Read = ""

func shelfOf(kind string) string {
	if kind == catalog.BookmarkKind || kind == catalog.ScriptKind {
		return kind
	}
	return Read
}

func (f Filter) where() (condition string, args []any) {
	parts := []string{"true"}
	narrow := func(given bool, part string, arg any) {
		if given {
			parts = append(parts, part)
			args = append(args, arg)
		}
	}
	const among = " IN (SELECT value FROM json_each(?))"
	narrow(f.Shelves != nil, "shelf"+among, list(f.Shelves))
	narrow(f.URLs != nil, "url"+among, list(f.URLs))
	narrow(f.Origins != nil, "origin"+among, list(f.Origins))
	narrow(f.IDs != nil, "id"+among, list(f.IDs))
	narrow(f.Since != 0, "at >= ?", f.Since)
	narrow(f.Before != 0, "at < ?", f.Before)
	return strings.Join(parts, " AND "), args
}

// Pages lists those that pass, newest first: all for a limit of 0.
func (s *Store) Pages(filter Filter, limit int) (pages []Page, err error) {
	condition, args := filter.where()
	if limit == 0 {
		limit = -1
	}
	var p Page
	var tags []byte
	err = s.each(
		`SELECT id, url, kind, origin, title, tags, at FROM pages WHERE `+condition+` ORDER BY at DESC, id DESC LIMIT ?`,
		append(args, limit),
		[]any{&p.ID, &p.URL, &p.Kind, &p.Origin, &p.Title, &tags, &p.At},
		func() {
			p.Tags = []string{}
			_ = json.Unmarshal(tags, &p.Tags) // It was written by list.
			pages = append(pages, p)
		},
	)
	return pages, err
}

// Origins lists those of all pages.
func (s *Store) Origins() (origins []string, err error) {
	var origin string
	err = s.each(`SELECT DISTINCT origin FROM pages`, nil, []any{&origin}, func() { origins = append(origins, origin) })
	return origins, err
}

func span(page int64) []any { return []any{page << placeBits, (page+1)<<placeBits - 1} }

// Passage is part of a page. Its Vector is nil until it has been embedded.
type Passage struct {
	ID     int64
	Text   string
	Vector []float32
}

// PageOf returns a passage's page, and its place in that.
func PageOf(passage int64) (page int64, place int) {
	return passage >> placeBits, int(passage & (1<<placeBits - 1))
}

// PassagesOf returns a page's, in order.
func (s *Store) PassagesOf(page int64) ([]Passage, error) {
	return s.passages(`id BETWEEN ? AND ?`, span(page)...)
}

// Passages returns some by their ids.
func (s *Store) Passages(ids []int64) ([]Passage, error) {
	return s.passages(`id IN (SELECT value FROM json_each(?))`, list(ids))
}

func (s *Store) passages(condition string, args ...any) (found []Passage, err error) {
	var p Passage
	var vector []byte
	err = s.each(
		`SELECT id, text, vector FROM passages LEFT JOIN vectors USING (id) WHERE `+condition+` ORDER BY id`,
		args,
		[]any{&p.ID, &p.Text, &vector},
		func() {
			p.Vector = decodeVector(vector)
			found = append(found, p)
		},
	)
	return found, err
}

// Put replaces the pages with the same URLs. A passage that is unchanged keeps its vector.
func (s *Store) Put(texts ...Text) error {
	return s.change(func(b *batch) {
		for _, text := range texts {
			s.put(b, text)
		}
	})
}

func (s *Store) put(b *batch, t Text) {
	var id int64
	var title, tags, passage string
	var old []string
	b.each(
		`SELECT title, tags FROM pages WHERE url = ? AND shelf = ?`,
		[]any{t.URL, shelfOf(t.Kind)},
		[]any{&title, &tags},
		func() {},
	)
	b.each(`INSERT INTO pages (url, shelf, kind, origin, title, tags, at) VALUES (?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET kind = excluded.kind, title = excluded.title, tags = excluded.tags, at = excluded.at RETURNING id`,
		[]any{t.URL, shelfOf(t.Kind), t.Kind, t.Origin, t.Title, list(t.Tags), t.At}, []any{&id}, func() {})
	if tags != "" {
		b.each(
			`SELECT text FROM passages WHERE id BETWEEN ? AND ? ORDER BY id`,
			span(id),
			[]any{&passage},
			func() { old = append(old, passage) },
		)
	}
	heading := strings.Join(words.All(t.Title+" "+strings.Join(t.Tags, " ")), " ")
	for place := range max(len(old), len(t.Passages)) {
		at := id<<placeBits + int64(place)
		had := place < len(old)
		has := place < len(t.Passages)
		if had && has && old[place] == t.Passages[place] && title == t.Title && tags == list(t.Tags) {
			continue
		}
		if had {
			s.drop(b, at, at)
		}
		if has {
			b.do(`INSERT INTO passages VALUES (?, ?)`, at, t.Passages[place])
			b.do(
				`INSERT INTO words (rowid, title, text) VALUES (?, ?, ?)`,
				at,
				heading,
				strings.Join(words.All(t.Passages[place]), " "),
			)
			b.do(`INSERT INTO pending VALUES (?)`, at)
		}
	}
}

// drop removes a range of one page's passages.
func (s *Store) drop(b *batch, first, last int64) {
	b.do(`DELETE FROM words WHERE rowid IN (SELECT id FROM passages WHERE id BETWEEN ? AND ?)`, first, last)
	for _, table := range []string{"passages", "pending", "vectors", "signs"} {
		b.do(fmt.Sprintf(`DELETE FROM %s WHERE id BETWEEN ? AND ?`, table), first, last)
	}
	if page, _ := PageOf(first); s.signs[page] != nil {
		s.signs[page] = slices.DeleteFunc(
			s.signs[page],
			func(one sketch) bool { return one.id >= first && one.id <= last },
		)
	}
}

// Delete removes the pages that pass, and counts them. Traces stay in the file until Purge.
func (s *Store) Delete(filter Filter) (int, error) {
	var id int64
	var ids []int64
	condition, args := filter.where()
	err := s.change(func(b *batch) {
		b.each(`DELETE FROM pages WHERE `+condition+` RETURNING id`, args, []any{&id}, func() { ids = append(ids, id) })
		for _, id := range ids {
			s.drop(b, id<<placeBits, (id+1)<<placeBits-1)
			delete(s.signs, id)
		}
	})
	return len(ids), err
}

// Purge rewrites the index, the file and its log, so that nothing that was deleted or replaced can be read from them.
func (s *Store) Purge() error {
	ctx := context.Background()
	busy := false
	_, err := s.db.ExecContext(ctx, `INSERT INTO words (words) VALUES ('optimize'); VACUUM`)
	if err == nil {
		err = s.db.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, new(int), new(int))
	}
	if busy {
		return unusable(
			s.path,
			"is being read by another program, so its log still holds what was deleted",
		).Try("close that program, and forget again")
	}
	return s.explain(err)
}

// Count returns how many pages and passages there are.
func (s *Store) Count() (pages, passages int, err error) {
	err = s.each(
		`SELECT (SELECT count(*) FROM pages), (SELECT count(*) FROM pending) + (SELECT count(*) FROM signs)`,
		nil,
		[]any{&pages, &passages},
		func() {},
	)
	return pages, passages, err
}
