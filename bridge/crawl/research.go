package crawl

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gateway/bridge/web"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// Sources reads a search's results, and quotes from each the passages that match the query.
func (j Job) Sources(ctx context.Context, query string, hits []catalog.Hit, excerpt int) []catalog.Source {
	t, sources := j.team(defaultDelay), make([]catalog.Source, len(hits))
	defer t.close()
	for i, hit := range hits {
		sources[i] = catalog.Source{Hit: hit, Highlights: []string{}, Error: "it was not read in time"}
	}
	t.each(ctx, len(hits), func(visitor *web.Visitor, i int) {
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
		sources[i].Error, sources[i].Via, sources[i].Highlights = "", reading.Via, highlights(reading.Markdown, query, excerpt)
	})
	return sources
}

var (
	smallWords = strings.Fields("a an and are as at be by can do does for from how i in is it of on or the to was what when where which who why with")
	linkTarget = regexp.MustCompile(`!?\[([^\]]*)\]\([^)]*\)`)
	endings    = regexp.MustCompile(`(\pL{4})(?:ing|ed|es|s|e)$`)
)

// terms splits text into stems, and text without spaces into pairs of characters.
func terms(text string) (found []string) {
	for _, word := range strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) }) {
		runes := []rune(word)
		if len(runes) > 1 && slices.ContainsFunc(runes, func(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) }) {
			for i := 1; i < len(runes); i++ {
				found = append(found, string(runes[i-1:i+1]))
			}
		} else if !slices.Contains(smallWords, word) {
			found = append(found, endings.ReplaceAllString(word, "$1"))
		}
	}
	return found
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
	wanted, holders := terms(query), map[string]float64{}
	var passages []passage
	for place, text := range strings.Split(linkTarget.ReplaceAllString(markdown, "$1"), "\n\n") {
		own := slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(terms(text), func(term string) bool { return !slices.Contains(wanted, term) }))))
		if text = strings.TrimSpace(text); len(own) > 0 && !strings.HasPrefix(text, "#") {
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
		p.text = around(p.text, p.terms[0], room)
		chosen, room = append(chosen, p), room-utf8.RuneCountInString(p.text)
	}
	slices.SortFunc(chosen, func(a, b passage) int { return a.place - b.place })
	quotes := []string{}
	for _, p := range chosen {
		quotes = append(quotes, p.text)
	}
	return quotes
}

// around shortens a text to the part near a term.
func around(text, term string, room int) string {
	runes := []rune(text)
	before, _, _ := strings.Cut(strings.ToLower(text), term)
	if from := min(utf8.RuneCountInString(before)-room/3, len(runes)-room+1); len(runes) > room && from > 0 {
		text = "…" + string(runes[min(from, len(runes)):])
	}
	return catalog.Clip(text, room)
}
