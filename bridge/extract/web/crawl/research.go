package crawl

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"gateway/bridge/extract/web"
	"gateway/bridge/match/words"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// Sources reads a search's results, and quotes from each the passages that match the query.
func (j Job) Sources(ctx context.Context, query string, hits []catalog.Hit, excerpt int) []catalog.Source {
	t := j.team(defaultDelay)
	sources := make([]catalog.Source, len(hits))
	defer t.close()
	for i, hit := range hits {
		sources[i] = catalog.Source{Hit: hit, Highlights: []string{}, Error: "it was not read in time"}
	}
	panicked := t.each(ctx, len(hits), func(visitor *web.Visitor, i int) {
		if j.SignedIn && web.MayAct(hits[i].URL) {
			sources[i].Error = errMayAct.Message
			return
		}
		j.Progress("reading " + hits[i].URL)
		got, err := t.load(ctx, visitor, web.Request{URL: hits[i].URL}, nil)
		var reading *web.Reading
		if err == nil {
			reading, err = t.read(ctx, visitor, got)
		}
		if err != nil {
			sources[i].Error = problem.From(err).Message
			return
		}
		sources[i].Indexed = reading.Remembered
		sources[i].Error, sources[i].Via, sources[i].Highlights = "", reading.Via, highlights(
			reading.Markdown,
			query,
			excerpt,
		)
	})
	for i, err := range panicked {
		if err != nil {
			sources[i].Error = err.Error()
		}
	}
	return sources
}

type passage struct {
	text  string
	place int
	terms []string
	score float64
}

const shortestQuote = 80

// highlights picks the paragraphs with the most, and the rarest, of the query's terms that fit in room, and gives them in their order.
func highlights(markdown, query string, room int) []string {
	wanted := words.Stems(query)
	holders := map[string]float64{}
	var passages []passage
	for place, text := range strings.Split(words.WithoutLinks(markdown), "\n\n") {
		own := slices.Compact(
			slices.Sorted(
				slices.Values(
					slices.DeleteFunc(
						words.Stems(text),
						func(term string) bool { return !slices.Contains(wanted, term) },
					),
				),
			),
		)
		text = strings.TrimSpace(text)
		if len(own) > 0 && !strings.HasPrefix(text, "#") {
			passages = append(passages, passage{text: text, place: place, terms: own})
			for _, term := range own {
				holders[term]++
			}
		}
	}
	for i, p := range passages {
		for _, term := range p.terms {
			passages[i].score += math.Log(2 + float64(len(passages))/holders[term])
		}
	}
	slices.SortStableFunc(passages, func(a, b passage) int { return cmp.Compare(b.score, a.score) })
	var chosen []passage
	for _, p := range passages {
		if room < shortestQuote && len(chosen) > 0 {
			break
		}
		p.text = words.Around(p.text, query, room)
		chosen, room = append(chosen, p), room-utf8.RuneCountInString(p.text)
	}
	slices.SortFunc(chosen, func(a, b passage) int { return a.place - b.place })
	quotes := []string{}
	for _, p := range chosen {
		quotes = append(quotes, p.text)
	}
	return quotes
}
