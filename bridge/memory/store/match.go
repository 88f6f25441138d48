package store

import (
	"cmp"
	"slices"
	"strings"
)

// mostScored bounds a search's time: scoring a passage costs far more than finding it.
const mostScored = 12000

// Match returns the BM25 scores of the best passages that have any of some terms, which words.Terms has made. The title counts twice.
func (s *Store) Match(terms []string, filter Filter, limit int) (map[int64]float64, error) {
	scores := map[int64]float64{}
	if len(terms) == 0 {
		return scores, nil
	}
	query := `SELECT rowid, -bm25(words, 2, 1) AS score FROM words WHERE words MATCH ?`
	args := []any{anyOf(terms)}
	condition, narrowing := filter.where()
	if len(narrowing) > 0 {
		query = query + ` AND rowid >> 16 IN (SELECT id FROM pages WHERE ` + condition + `)`
		args = append(args, narrowing...)
	} else if rare, err := s.rarest(terms); err != nil {
		return nil, err
	} else if len(rare) < len(terms) {
		// The plus keeps the planner from searching once for each of them.
		query, args = query+` AND +rowid IN (SELECT rowid FROM words WHERE words MATCH ?)`, append(args, anyOf(rare))
	}
	var id int64
	var score float64
	err := s.each(
		query+` ORDER BY score DESC LIMIT ?`,
		append(args, limit),
		[]any{&id, &score},
		func() { scores[id] = score },
	)
	return scores, err
}

// anyOf quotes each term, so that none is an operator. Terms have no quotes of their own.
func anyOf(terms []string) string { return `"` + strings.Join(terms, `" OR "`) + `"` }

// rarest returns the terms whose passages can all be scored. One that has only commoner terms would seldom be among the best.
func (s *Store) rarest(terms []string) ([]string, error) {
	counts := map[string]int{}
	for _, term := range terms {
		var count int
		err := s.each(
			`SELECT count(*) FROM (SELECT 1 FROM words WHERE words MATCH ? LIMIT ?)`,
			[]any{anyOf([]string{term}), mostScored},
			[]any{&count},
			func() { counts[term] = count },
		)
		if err != nil {
			return nil, err
		}
	}
	sorted, sum := slices.SortedFunc(
		slices.Values(terms),
		func(a, b string) int { return cmp.Compare(counts[a], counts[b]) },
	), 0
	for i, term := range sorted {
		// A few passages are too few to choose from.
		if sum >= mostScored/20 && sum+counts[term] > mostScored {
			return sorted[:i], nil
		}
		sum += counts[term]
	}
	return terms, nil
}
