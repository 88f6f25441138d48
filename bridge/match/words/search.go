package words

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"gateway/libs/textfmt"
)

var linkTarget = regexp.MustCompile(`!?\[([^\]]*)\]\([^)]*\)`)

// WithoutLinks leaves only the text of Markdown's links.
func WithoutLinks(markdown string) string { return linkTarget.ReplaceAllString(markdown, "$1") }

// All lists the parts of a text's tokens. The memory's index is made of them, so a change here would hide
// the pages that are already stored.
func All(text string) []string {
	var parts []string
	for _, token := range Tokens(text) {
		parts = append(parts, token.Parts()...)
	}
	return parts
}

// Terms lists what is worth searching for in a text, once each: its words, and for unspaced scripts each pair
// of letters, with a space between. Stop words count only if there are no others.
func Terms(text string) []string {
	var terms []string
	seen := map[string]bool{}
	endsRun := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) }
	for run := range strings.FieldsFuncSeq(text, endsRun) {
		for _, term := range pairUnspaced(All(run)) {
			if !seen[term] {
				seen[term] = true
				terms = append(terms, term)
			}
		}
	}
	telling := slices.DeleteFunc(slices.Clone(terms), IsStop)
	if len(telling) > 0 {
		return telling
	}
	return terms
}

// pairUnspaced replaces each run of unspaced letters by its overlapping pairs.
func pairUnspaced(parts []string) []string {
	isUnspaced := func(i int) bool { return i >= 0 && i < len(parts) && Unspaced([]rune(parts[i])[0]) }
	var terms []string
	for i, part := range parts {
		switch {
		case isUnspaced(i) && isUnspaced(i+1):
			terms = append(terms, part+" "+parts[i+1])
		case !isUnspaced(i) || !isUnspaced(i-1):
			terms = append(terms, part)
		}
	}
	return terms
}

// Stems returns the stems of a text's Terms, without accents.
func Stems(text string) []string {
	stems := Terms(text)
	for i, term := range stems {
		stems[i] = Stem(unaccented(strings.ReplaceAll(term, " ", "")))
	}
	return stems
}

// unaccented returns a text in lower case and without accents. Each character keeps its position.
func unaccented(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf && !Unspaced(r) {
			r, _ = utf8.DecodeRuneInString(norm.NFKD.String(string(r)))
		}
		return unicode.ToLower(r)
	}, text)
}

// occurrence is a place in a text, counted in characters, that has one of a query's terms.
type occurrence struct{ at, term int }

func occurrences(text, query string) []occurrence {
	const mostOfOneTerm = 20
	searched := unaccented(text)
	var found []occurrence
	for term, stem := range Stems(query) {
		// The stem of "city" and "cities" is "citi", which only the plural contains.
		if len(stem) > len("ski") {
			stem = strings.TrimSuffix(stem, "i")
		}
		at := 0
		pieces := strings.Split(searched, stem)
		for _, before := range pieces[:min(len(pieces)-1, mostOfOneTerm)] {
			at += utf8.RuneCountInString(before)
			found = append(found, occurrence{at, term})
			at += utf8.RuneCountInString(stem)
		}
	}
	slices.SortFunc(found, func(a, b occurrence) int { return a.at - b.at })
	return found
}

// Around shortens a text to the part that has most of a query's terms.
func Around(text, query string, room int) string {
	runes := []rune(text)
	if len(runes) <= room {
		return text
	}
	found := occurrences(text, query)
	from, most := 0, 0
	for i, first := range found {
		near := map[int]bool{}
		for j := i; j < len(found) && found[j].at < first.at+room*2/3; j++ {
			near[found[j].term] = true
		}
		if len(near) > most {
			from = min(first.at-room/4, len(runes)-room+2)
			most = len(near)
		}
	}
	if from <= 0 {
		return textfmt.Truncate(text, room)
	}
	space := slices.IndexFunc(runes[from:min(len(runes), from+room/8)], unicode.IsSpace)
	return textfmt.Truncate("…"+string(runes[from+space+1:]), room)
}
