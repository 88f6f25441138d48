package store

import (
	"cmp"
	"slices"
	"strings"
)

// maxScored is roughly how many passages a search without a filter scores. It bounds the time of a search, since
// scoring a passage costs far more than finding it.
const maxScored = 12000

// Match runs a full-text search, and returns the BM25 scores of the best limit passages by passage ID. A passage
// matches if it has any of the terms, which must come from words.Terms. Without a filter, a passage that has only very
// common terms may be left out (see rarest). A match in the title or tags counts double.
func (s *Store) Match(terms []string, filter Filter, limit int) (map[int64]float64, error) {
	scores := map[int64]float64{}
	if len(terms) == 0 {
		return scores, nil
	}
	// SQLite's bm25 is lower for a better match, hence the minus. 2 and 1 are the weights of the title and the text.
	query := `SELECT rowid, -bm25(words, 2, 1) AS score FROM words WHERE words MATCH ?`
	args := []any{anyOf(terms)}
	condition, filterArgs := filter.where()
	if len(filterArgs) > 0 {
		// Shifting a passage's ID by positionBits gives its page's ID.
		query += ` AND rowid >> 16 IN (SELECT id FROM pages WHERE ` + condition + `)`
		args = append(args, filterArgs...)
	} else {
		rare, err := s.rarest(terms)
		if err != nil {
			return nil, err
		}
		if len(rare) < len(terms) {
			// The unary plus keeps the query planner from running the outer search once for each row ID.
			query += ` AND +rowid IN (SELECT rowid FROM words WHERE words MATCH ?)`
			args = append(args, anyOf(rare))
		}
	}
	query += ` ORDER BY score DESC LIMIT ?`
	args = append(args, limit)
	var id int64
	var score float64
	err := s.forEachRow(query, args, []any{&id, &score}, func() { scores[id] = score })
	return scores, err
}

// anyOf returns an FTS5 query that matches any of the terms. It quotes them, so that no term is read as an operator.
// Terms never contain quotes.
func anyOf(terms []string) string { return `"` + strings.Join(terms, `" OR "`) + `"` }

// rarest returns the rarest terms, as many as together occur in about maxScored passages. A passage that has only the
// more common terms would seldom rank among the best.
func (s *Store) rarest(terms []string) ([]string, error) {
	// Fewer passages than this are too few to choose from, so a common term is then included anyway.
	const minScored = maxScored / 20
	const query = `SELECT count(*) FROM (SELECT 1 FROM words WHERE words MATCH ? LIMIT ?)`
	counts := map[string]int{}
	for _, term := range terms {
		var count int
		if err := s.scanRow(query, []any{anyOf([]string{term}), maxScored}, &count); err != nil {
			return nil, err
		}
		counts[term] = count
	}
	sorted := slices.Clone(terms)
	slices.SortFunc(sorted, func(a, b string) int { return cmp.Compare(counts[a], counts[b]) })
	total := 0
	for i, term := range sorted {
		if total >= minScored && total+counts[term] > maxScored {
			return sorted[:i], nil
		}
		total += counts[term]
	}
	return terms, nil
}
