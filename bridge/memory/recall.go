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

// This file searches the memory. It finds passages by their words and by their vectors, and ranks each page by its best
// passage. A "hybrid" search uses both kinds of match.

const (
	maxQueryBytes = 10_000
	maxQueryTerms = 64
	// wordCandidates passages are fetched by full-text search, and vectorCandidates by an approximate comparison of
	// vectors (see store.Nearest). The exact cosine is computed for all the passages found by vector, and for the best
	// comparedCandidates of those found by words.
	wordCandidates     = 1500
	vectorCandidates   = 200
	comparedCandidates = 150
	// cosineWeight is the share of the cosine in a hybrid score. The rest is the word score.
	cosineWeight = 0.6
	// minCosine is the least cosine that counts as a match. Unrelated texts seldom reach it.
	minCosine = 0.25
	// smallBacklog is the most pending passages that are embedded before a search. It lets a page that has just been
	// read be found by its meaning.
	smallBacklog = 100
	snippetSize  = 400
)

// candidate is a passage that may answer a query.
type candidate struct {
	id int64
	// wordScore is the passage's BM25 score divided by the best one, or 0 if no word matches.
	wordScore float64
	// cosine is the similarity to the query. It is exact if compared is true, and otherwise an estimate or 0.
	cosine   float64
	compared bool
}

// Recall returns up to limit pages that best answer the query, each with its best passage. Without a working embedding
// model it ranks by words alone and says so in a note, because a weaker answer is more useful than an error.
func (m *Memory) Recall(
	ctx context.Context,
	session, query string,
	span catalog.MemoryFilter,
	limit int,
) (*catalog.Recalled, error) {
	if len(query) > maxQueryBytes {
		return nil, problem.New(problem.BadRequest, "the query is over the limit of %d bytes", maxQueryBytes).
			Try("shorten it")
	}
	m.drain()
	result := &catalog.Recalled{Results: []catalog.MemoryHit{}, Mode: "words"}
	terms := words.Terms(query)
	var vector []float32
	if len(terms) > 0 {
		vector = m.embedQuery(ctx, session, query, result)
	}
	err := m.withStore(func(s *store.Store) error {
		filter, err := filterOf(s, span)
		if err != nil {
			return err
		}
		found, err := findCandidates(s, terms[:min(len(terms), maxQueryTerms)], vector, filter)
		if err != nil {
			return err
		}
		result.Results, err = m.topResults(s, rankPages(found, vector != nil), query, limit)
		return err
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}

// embedQuery returns the query's vector, or nil if the model is missing or fails. It sets the result's mode and notes.
// A session is told only once that no model is installed.
func (m *Memory) embedQuery(ctx context.Context, session, query string, result *catalog.Recalled) (vector []float32) {
	installed, err := m.model.Folder.Installed()
	if errors.Is(err, model.ErrAbsent) {
		if _, told := m.toldNoModel.LoadOrStore(session, true); !told {
			result.Note("this search is by words alone: after gw-model pull, it is by meaning too")
		}
		return nil
	}
	pending := 0
	if err == nil {
		pending, err = m.embedSmallBacklog(ctx, installed.ID)
	}
	if err == nil {
		vector, err = m.model.Embed(installed.ID, query)
	}
	if err != nil {
		failure := problem.From(err)
		result.Note("this search is by words alone, since " + failure.Message + ": " + failure.Hint)
		return nil
	}
	result.Mode = "hybrid"
	if pending > 0 {
		passages := textfmt.Count(pending, "passage")
		result.Note("only words can find " + passages + " so far: their vectors are being made")
		m.ScheduleWork()
	}
	return vector
}

// embedSmallBacklog embeds the pending passages if there are few. It returns the number that are still pending.
func (m *Memory) embedSmallBacklog(ctx context.Context, modelID string) (pending int, err error) {
	err = m.withModel(modelID, func(s *store.Store) (err error) {
		pending, err = s.CountPending()
		return err
	})
	if pending > 0 && pending <= smallBacklog {
		return m.catchUp(ctx)
	}
	return pending, err
}

// findCandidates returns, by ID, the passages that match the terms or are close to vector. vector may be nil.
func findCandidates(
	s *store.Store,
	terms []string,
	vector []float32,
	filter store.Filter,
) (map[int64]candidate, error) {
	scores, err := s.Match(terms, filter, wordCandidates)
	if err != nil {
		return nil, err
	}
	byScore := slices.SortedFunc(maps.Keys(scores), func(a, b int64) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b))
	})
	found := make(map[int64]candidate, len(byScore))
	for _, id := range byScore {
		found[id] = candidate{id: id, wordScore: scores[id] / scores[byScore[0]]}
	}
	if vector == nil {
		return found, nil
	}
	nearest, err := s.Nearest(vector, filter, vectorCandidates)
	if err != nil {
		return nil, err
	}
	bestByWords := byScore[:min(len(byScore), comparedCandidates)]
	passages, err := s.Passages(append(nearest, bestByWords...))
	if err != nil {
		return nil, err
	}
	addCosines(found, passages, vector)
	return found, nil
}

// addCosines compares passages with the query's vector. It updates those that are in found, and adds those that are
// close enough in meaning.
func addCosines(found map[int64]candidate, passages []store.Passage, vector []float32) {
	bestCosine := minCosine
	for _, passage := range passages {
		c := candidate{id: passage.ID, wordScore: found[passage.ID].wordScore}
		if len(passage.Vector) == len(vector) {
			c.cosine = dotProduct(vector, passage.Vector) // The vectors have unit length.
			c.compared = true
		}
		bestCosine = max(bestCosine, c.cosine)
		if c.wordScore > 0 || c.cosine >= minCosine {
			found[passage.ID] = c
		}
	}
	// A passage that is not embedded yet gets an estimate from its word score, or it would rank below all the others.
	for _, passage := range passages {
		if passage.Vector == nil {
			c := found[passage.ID]
			c.cosine = c.wordScore * bestCosine
			found[passage.ID] = c
		}
	}
}

func dotProduct(a, b []float32) (sum float64) {
	for i := range a {
		sum += float64(a[i] * b[i])
	}
	return sum
}

// ranked is the best passage of a page, with the score that ranks the page.
type ranked struct {
	candidate
	score float64
}

// rankPages returns each page's best passage, best first. Among equal scores, the page that was added later wins.
func rankPages(found map[int64]candidate, hybrid bool) []ranked {
	weight := 0.0
	if hybrid {
		weight = cosineWeight
	}
	bestByPage := map[int64]ranked{}
	for _, c := range found {
		page, _ := store.PageOf(c.id)
		score := weight*max(c.cosine, 0) + (1-weight)*c.wordScore
		best := bestByPage[page]
		if score > best.score || (score == best.score && c.id < best.id) {
			bestByPage[page] = ranked{c, score}
		}
	}
	return slices.SortedFunc(maps.Values(bestByPage), func(a, b ranked) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.id, a.id))
	})
}

// topResults loads the first limit pages of a ranking. It skips excluded domains and repeated URLs.
func (m *Memory) topResults(s *store.Store, ranking []ranked, query string, limit int) ([]catalog.MemoryHit, error) {
	results := []catalog.MemoryHit{}
	seenURLs := map[string]bool{}
	for _, match := range ranking {
		pageID, _ := store.PageOf(match.id)
		pages, err := s.Pages(store.Filter{IDs: []int64{pageID}}, 1)
		if err != nil {
			return nil, err
		}
		passages, err := s.Passages([]int64{match.id})
		if err != nil {
			return nil, err
		}
		if len(pages) == 0 || len(passages) == 0 || m.isExcluded(pages[0]) || seenURLs[pages[0].URL] {
			continue
		}
		seenURLs[pages[0].URL] = true
		results = append(results, match.result(pages[0], passages[0].Text, query))
		if len(results) == limit {
			break
		}
	}
	return results, nil
}

// result describes a match for the caller. text is the text of the matching passage.
func (r ranked) result(page store.Page, text, query string) catalog.MemoryHit {
	_, position := store.PageOf(r.id)
	result := catalog.MemoryHit{
		MemoryEntry: describe(page),
		Snippet:     strings.TrimSpace(text),
		ChunkIndex:  position,
		Score:       math.Round(r.score*1e4) / 1e4,
		Matched:     "meaning",
	}
	if r.wordScore == 0 {
		// No word shows which part of the passage has matched, so the snippet is all of it.
		return result
	}
	result.Snippet = words.Excerpt(result.Snippet, query, snippetSize)
	result.Matched = "words"
	if r.compared && r.cosine >= minCosine {
		result.Matched = "both"
	}
	return result
}
