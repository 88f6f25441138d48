package crawl

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"gateway/bridge/match/words"
)

// passage is a paragraph that contains terms of the query.
type passage struct {
	text     string
	position int
	// terms holds the distinct query terms in the text.
	terms []string
	score float64
}

// minQuoteLength is the least remaining budget that is worth another quote.
const minQuoteLength = 80

// highlights returns the paragraphs that best match the query, cut to budget characters in all, in their original
// order.
func highlights(markdown, query string, budget int) []string {
	var chosen []passage
	for _, p := range rankPassages(markdown, query) {
		if budget < minQuoteLength && len(chosen) > 0 {
			break
		}
		p.text = words.Excerpt(p.text, query, budget)
		chosen = append(chosen, p)
		budget -= utf8.RuneCountInString(p.text)
	}
	slices.SortFunc(chosen, func(a, b passage) int { return a.position - b.position })
	quotes := []string{}
	for _, p := range chosen {
		quotes = append(quotes, p.text)
	}
	return quotes
}

// rankPassages returns the paragraphs that contain a term of the query, best first, without headings. Each term adds
// to a paragraph's score, and a term that few paragraphs contain adds more.
func rankPassages(markdown, query string) (passages []passage) {
	queryTerms := words.Stems(query)
	notInQuery := func(term string) bool { return !slices.Contains(queryTerms, term) }
	passagesWithTerm := map[string]float64{}
	for position, text := range strings.Split(words.WithoutLinks(markdown), "\n\n") {
		terms := slices.DeleteFunc(words.Stems(text), notInQuery)
		slices.Sort(terms)
		terms = slices.Compact(terms)
		text = strings.TrimSpace(text)
		if len(terms) == 0 || strings.HasPrefix(text, "#") {
			continue
		}
		passages = append(passages, passage{text: text, position: position, terms: terms})
		for _, term := range terms {
			passagesWithTerm[term]++
		}
	}
	for i, p := range passages {
		for _, term := range p.terms {
			// This is an inverse document frequency. The 2 gives some weight even to a term that every passage has.
			passages[i].score += math.Log(2 + float64(len(passages))/passagesWithTerm[term])
		}
	}
	slices.SortStableFunc(passages, func(a, b passage) int { return cmp.Compare(b.score, a.score) })
	return passages
}
