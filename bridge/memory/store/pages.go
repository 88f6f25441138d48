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

// positionBits is the number of low bits of a passage's ID that hold its position. The other bits are its page's ID.
const positionBits = 16

// Page is a stored item: a web page, a download, a bookmark or a script.
type Page struct {
	ID                       int64
	URL, Kind, Origin, Title string
	Tags                     []string
	// At is the time of the visit, in Unix milliseconds.
	At int64
}

// PageText is a page with its text, split into passages.
type PageText struct {
	Page
	Passages []string
}

// Filter selects pages. The zero value selects all of them.
type Filter struct {
	// Each list that is not nil must contain the page's value. An empty list therefore selects nothing.
	Sections, URLs, Origins []string
	IDs                     []int64
	// Since and Before bound Page.At, unless they are 0.
	Since, Before int64
}

// HistorySection is the section for everything that has been read. Bookmarks and scripts each have a section named
// after their kind. A URL is unique within its section.
const HistorySection = ""

func sectionOf(kind string) string {
	if kind == catalog.BookmarkKind || kind == catalog.ScriptKind {
		return kind
	}
	return HistorySection
}

// where returns the filter as a SQL condition on the pages table, whose column "shelf" holds the section. args is empty
// if the filter selects everything.
func (f Filter) where() (condition string, args []any) {
	parts := []string{"true"}
	narrow := func(given bool, part string, arg any) {
		if given {
			parts = append(parts, part)
			args = append(args, arg)
		}
	}
	const among = " IN (SELECT value FROM json_each(?))"
	narrow(f.Sections != nil, "shelf"+among, jsonArray(f.Sections))
	narrow(f.URLs != nil, "url"+among, jsonArray(f.URLs))
	narrow(f.Origins != nil, "origin"+among, jsonArray(f.Origins))
	narrow(f.IDs != nil, "id"+among, jsonArray(f.IDs))
	narrow(f.Since != 0, "at >= ?", f.Since)
	narrow(f.Before != 0, "at < ?", f.Before)
	return strings.Join(parts, " AND "), args
}

// Pages returns up to limit pages that match the filter, newest first. A limit of 0 means no limit.
func (s *Store) Pages(filter Filter, limit int) (pages []Page, err error) {
	condition, args := filter.where()
	if limit == 0 {
		// SQLite takes a negative LIMIT as no limit.
		limit = -1
	}
	var p Page
	var tags []byte
	query := `SELECT id, url, kind, origin, title, tags, at FROM pages
		WHERE ` + condition + ` ORDER BY at DESC, id DESC LIMIT ?`
	targets := []any{&p.ID, &p.URL, &p.Kind, &p.Origin, &p.Title, &tags, &p.At}
	err = s.forEachRow(query, append(args, limit), targets, func() {
		p.Tags = []string{}
		_ = json.Unmarshal(tags, &p.Tags) // jsonArray wrote the column.
		pages = append(pages, p)
	})
	return pages, err
}

// Origins returns the distinct origins of all pages.
func (s *Store) Origins() (origins []string, err error) {
	var origin string
	const query = `SELECT DISTINCT origin FROM pages`
	err = s.forEachRow(query, nil, []any{&origin}, func() { origins = append(origins, origin) })
	return origins, err
}

// passageRange returns the lowest and highest ID that a passage of the page can have.
func passageRange(page int64) (first, last int64) {
	return page << positionBits, (page+1)<<positionBits - 1
}

// Passage is a part of a page's text. Vector is nil until the passage has been embedded.
type Passage struct {
	ID     int64
	Text   string
	Vector []float32
}

// PageOf splits a passage's ID into its page's ID and its 0-based position in that page.
func PageOf(passage int64) (page int64, position int) {
	return passage >> positionBits, int(passage & (1<<positionBits - 1))
}

// PassagesOf returns the passages of a page, in order.
func (s *Store) PassagesOf(page int64) ([]Passage, error) {
	first, last := passageRange(page)
	return s.passages(`id BETWEEN ? AND ?`, first, last)
}

// Passages returns the passages with the given IDs, in the order of their IDs.
func (s *Store) Passages(ids []int64) ([]Passage, error) {
	return s.passages(`id IN (SELECT value FROM json_each(?))`, jsonArray(ids))
}

func (s *Store) passages(condition string, args ...any) (found []Passage, err error) {
	var p Passage
	var vector []byte
	query := `SELECT id, text, vector FROM passages LEFT JOIN vectors USING (id) WHERE ` + condition + ` ORDER BY id`
	err = s.forEachRow(query, args, []any{&p.ID, &p.Text, &vector}, func() {
		p.Vector = decodeVector(vector)
		found = append(found, p)
	})
	return found, err
}

// Put stores pages in one transaction. Each replaces the page with the same URL in its section. A passage keeps its
// vector if neither its text nor its page's title and tags have changed.
func (s *Store) Put(texts ...PageText) error {
	return s.transact(func(t *transaction) {
		for _, text := range texts {
			s.put(t, text)
		}
	})
}

func (s *Store) put(t *transaction, page PageText) {
	section := sectionOf(page.Kind)
	tags := jsonArray(page.Tags)
	var oldTitle, oldTags string
	t.scanRow(
		`SELECT title, tags FROM pages WHERE url = ? AND shelf = ?`,
		[]any{page.URL, section},
		&oldTitle,
		&oldTags,
	)
	existed := oldTags != "" // Stored tags are at least "[]".

	const upsert = `INSERT INTO pages (url, shelf, kind, origin, title, tags, at) VALUES (?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET kind = excluded.kind, title = excluded.title, tags = excluded.tags, at = excluded.at
		RETURNING id`
	var pageID int64
	t.scanRow(upsert, []any{page.URL, section, page.Kind, page.Origin, page.Title, tags, page.At}, &pageID)
	first, last := passageRange(pageID)

	var old []string
	if existed {
		var text string
		const query = `SELECT text FROM passages WHERE id BETWEEN ? AND ? ORDER BY id`
		t.forEachRow(query, []any{first, last}, []any{&text}, func() { old = append(old, text) })
	}
	sameHeading := oldTitle == page.Title && oldTags == tags
	heading := indexForm(page.Title + " " + strings.Join(page.Tags, " "))
	for position := range max(len(old), len(page.Passages)) {
		id := first + int64(position)
		hasOld := position < len(old)
		hasNew := position < len(page.Passages)
		if hasOld && hasNew && sameHeading && old[position] == page.Passages[position] {
			continue
		}
		if hasOld {
			s.deletePassages(t, id, id)
		}
		if hasNew {
			text := page.Passages[position]
			t.exec(`INSERT INTO passages VALUES (?, ?)`, id, text)
			t.exec(`INSERT INTO words (rowid, title, text) VALUES (?, ?, ?)`, id, heading, indexForm(text))
			t.exec(`INSERT INTO pending VALUES (?)`, id)
		}
	}
}

// indexForm separates the words of text with spaces, since SQLite's tokenizer cannot split Chinese or Japanese.
func indexForm(text string) string { return strings.Join(words.All(text), " ") }

// deletePassages deletes the passages with IDs from first to last, which must belong to one page.
func (s *Store) deletePassages(t *transaction, first, last int64) {
	t.exec(`DELETE FROM words WHERE rowid IN (SELECT id FROM passages WHERE id BETWEEN ? AND ?)`, first, last)
	for _, table := range []string{"passages", "pending", "vectors", "signs"} {
		t.exec(fmt.Sprintf(`DELETE FROM %s WHERE id BETWEEN ? AND ?`, table), first, last)
	}
	page, _ := PageOf(first)
	if s.signs[page] != nil {
		isDeleted := func(cached sketch) bool { return cached.id >= first && cached.id <= last }
		s.signs[page] = slices.DeleteFunc(s.signs[page], isDeleted)
	}
}

// Delete deletes the pages that match the filter, and returns their number. Traces of them stay on disk until Purge.
func (s *Store) Delete(filter Filter) (int, error) {
	var id int64
	var ids []int64
	condition, args := filter.where()
	err := s.transact(func(t *transaction) {
		statement := `DELETE FROM pages WHERE ` + condition + ` RETURNING id`
		t.forEachRow(statement, args, []any{&id}, func() { ids = append(ids, id) })
		for _, id := range ids {
			first, last := passageRange(id)
			s.deletePassages(t, first, last)
			delete(s.signs, id)
		}
	})
	return len(ids), err
}

// Purge rewrites the index, the file and its log, so that deleted or replaced text cannot be recovered from them.
func (s *Store) Purge() error {
	ctx := context.Background()
	busy := false
	_, err := s.db.ExecContext(ctx, `INSERT INTO words (words) VALUES ('optimize'); VACUUM`)
	if err == nil {
		err = s.db.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, new(int), new(int))
	}
	if busy {
		return unusable(s.path, "is being read by another program, so its log still holds what was deleted").
			Try("close that program, and forget again")
	}
	return s.translateError(err)
}

// Count returns the numbers of pages and passages.
func (s *Store) Count() (pages, passages int, err error) {
	// Each passage is in either pending or signs, and those tables are far smaller than passages.
	const query = `SELECT (SELECT count(*) FROM pages), (SELECT count(*) FROM pending) + (SELECT count(*) FROM signs)`
	err = s.scanRow(query, nil, &pages, &passages)
	return pages, passages, err
}
