package memory

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"

	"gateway/bridge/match/words"
	"gateway/bridge/memory/store"
	"gateway/bridge/model"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

const (
	longestQuery, mostTerms = 10_000, 64
	// So many passages are taken by their words and by their signs, and so many of the first have their vectors compared too.
	byWords, bySigns, compared = 1500, 200, 150
	// meaningShare is the cosine's part of a score, and the rest is BM25 over the best BM25.
	meaningShare = 0.6
	// Unrelated texts seldom reach this cosine.
	leastCosine = 0.25
	// A backlog this small is embedded before the search, so that a page just read is found by its meaning.
	smallBacklog = 100
	snippetSize  = 400
)

// candidate is a passage with its BM25 over the best, and its cosine if that is known.
type candidate struct {
	id            int64
	words, cosine float64
	compared      bool
}

// Recall finds the pages that best answer a query. Without a model that works it goes by words, and tells each session so once.
func (m *Memory) Recall(
	ctx context.Context,
	session, query string,
	span catalog.Span,
	limit int,
) (*catalog.Recalled, error) {
	if len(query) > longestQuery {
		return nil, problem.New(problem.BadRequest, "the query is over the limit of %d bytes", longestQuery).
			Try("shorten it")
	}
	m.drain()
	result := &catalog.Recalled{Results: []catalog.Memento{}, Mode: "words"}
	terms := words.Terms(query)
	var vector []float32
	if len(terms) > 0 {
		vector = m.meaning(ctx, session, query, result)
	}
	err := m.use(func(s *store.Store) error {
		filter, err := filterOf(s, span)
		if err != nil {
			return err
		}
		found, err := candidates(s, terms[:min(len(terms), mostTerms)], vector, filter)
		if err == nil {
			result.Results, err = m.best(s, rank(found, vector != nil), query, limit)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}

// meaning returns the query's vector, or nil.
func (m *Memory) meaning(ctx context.Context, session, query string, result *catalog.Recalled) (vector []float32) {
	installed, err := m.model.Folder.Installed()
	if errors.Is(err, model.ErrAbsent) {
		if _, told := m.hinted.LoadOrStore(session, true); !told {
			result.Note("this search is by words alone: after gw-model pull, it is by meaning too")
		}
		return nil
	}
	pending := 0
	if err == nil {
		err = m.use(func(s *store.Store) (err error) {
			err = s.UseModel(installed.ID)
			if err == nil {
				pending, err = s.CountPending()
			}
			return err
		})
	}
	if pending > 0 && pending <= smallBacklog {
		pending, err = m.catchUp(ctx)
	}
	if err == nil {
		vector, err = m.model.Embed(installed.ID, query)
	}
	if err != nil {
		result.Note("this search is by words alone, since " + problem.From(err).Message + ": " + problem.From(err).Hint)
		return nil
	}
	result.Mode = "hybrid"
	if pending > 0 {
		result.Note(
			"only words can find " + textfmt.Count(pending, "passage") + " so far: their vectors are being made",
		)
		m.Stir()
	}
	return vector
}

func candidates(s *store.Store, terms []string, vector []float32, filter store.Filter) (map[int64]candidate, error) {
	scores, err := s.Match(terms, filter, byWords)
	ids := slices.SortedFunc(
		maps.Keys(scores),
		func(a, b int64) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) },
	)
	found := make(map[int64]candidate, len(ids))
	for _, id := range ids {
		found[id] = candidate{id: id, words: scores[id] / scores[ids[0]]}
	}
	if vector == nil || err != nil {
		return found, err
	}
	near, err := s.Near(vector, filter, bySigns)
	if err != nil {
		return nil, err
	}
	read, err := s.Passages(append(near, ids[:min(len(ids), compared)]...))
	closest := 0.0
	for _, passage := range read {
		one := candidate{id: passage.ID, words: found[passage.ID].words, compared: len(passage.Vector) == len(vector)}
		for i := 0; one.compared && i < len(vector); i++ {
			one.cosine += float64(vector[i] * passage.Vector[i])
		}
		closest = max(closest, one.cosine)
		if one.words > 0 || one.cosine >= leastCosine {
			found[passage.ID] = one
		}
	}
	// A passage that has no vector yet must not be buried for that.
	for _, passage := range read {
		if one := found[passage.ID]; passage.Vector == nil {
			one.cosine = one.words * max(closest, leastCosine)
			found[passage.ID] = one
		}
	}
	return found, err
}

// ranked is a page, by its best passage.
type ranked struct {
	candidate
	score float64
}

func rank(found map[int64]candidate, hybrid bool) []ranked {
	share := 0.0
	if hybrid {
		share = meaningShare
	}
	pages := map[int64]ranked{}
	for _, one := range found {
		page, _ := store.PageOf(one.id)
		if score, best := share*max(
			one.cosine,
			0,
		)+(1-share)*one.words, pages[page]; score > best.score ||
			score == best.score && one.id < best.id {
			pages[page] = ranked{one, score}
		}
	}
	list := slices.Collect(maps.Values(pages))
	// Of equals, the later page comes first.
	slices.SortFunc(
		list,
		func(a, b ranked) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.id, a.id)) },
	)
	return list
}

// best describes the first pages that may be shown, each URL once.
func (m *Memory) best(s *store.Store, list []ranked, query string, limit int) ([]catalog.Memento, error) {
	hits := []catalog.Memento{}
	for _, one := range list {
		id, place := store.PageOf(one.id)
		pages, err := s.Pages(store.Filter{IDs: []int64{id}}, 1)
		passages, unread := s.Passages([]int64{one.id})
		if err != nil || unread != nil {
			return nil, cmp.Or(err, unread)
		}
		if len(pages)*len(passages) == 0 || m.hides(pages[0]) ||
			slices.ContainsFunc(hits, func(hit catalog.Memento) bool { return hit.URL == pages[0].URL }) {
			continue
		}
		hit := catalog.Memento{
			Remembered: describe(pages[0]),
			Snippet:    strings.TrimSpace(passages[0].Text),
			ChunkIndex: place,
			Score:      math.Round(one.score*1e4) / 1e4,
			Matched:    "words",
		}
		switch {
		case one.words == 0:
			hit.Matched = "meaning"
		case one.compared && one.cosine >= leastCosine:
			hit.Matched = "both"
		}
		// Where no word says which part has matched, all of the passage is given.
		if one.words > 0 {
			hit.Snippet = words.Around(hit.Snippet, query, snippetSize)
		}
		hits = append(hits, hit)
		if len(hits) == limit {
			break
		}
	}
	return hits, nil
}
