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

// WithoutLinks replaces each Markdown link or image by its text.
func WithoutLinks(markdown string) string { return linkTarget.ReplaceAllString(markdown, "$1") }

// All lists every run of letters and digits in a text, in lower case. The memory's search index is built from these
// words, so a change here would make stored pages impossible to find.
func All(text string) []string {
	var parts []string
	for _, token := range Tokens(text) {
		parts = append(parts, token.Parts()...)
	}
	return parts
}

// Terms lists the distinct search terms of a text. They are its words or, in scripts without spaces, each pair of
// neighbouring characters with a space between. Stop words are left out unless the text has no other words.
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
	contentWords := slices.DeleteFunc(slices.Clone(terms), IsStop)
	if len(contentWords) > 0 {
		return contentWords
	}
	return terms
}

// pairUnspaced replaces each run of characters from a script without spaces by its overlapping pairs (bigrams).
func pairUnspaced(parts []string) []string {
	isUnspaced := func(i int) bool { return i >= 0 && i < len(parts) && IsUnspaced([]rune(parts[i])[0]) }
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
		if r >= utf8.RuneSelf && !IsUnspaced(r) {
			r, _ = utf8.DecodeRuneInString(norm.NFKD.String(string(r)))
		}
		return unicode.ToLower(r)
	}, text)
}

// occurrence is one place in a text that has a term of a query.
type occurrence struct {
	// at is the offset in characters, and term is the index of the term among the query's Stems.
	at, term int
}

// occurrences lists the places in a text that have the stem of a query's term, in order. It lists only the first
// maxPerTerm places for each term.
func occurrences(text, query string) []occurrence {
	const maxPerTerm = 20
	searched := unaccented(text)
	var found []occurrence
	for term, stem := range Stems(query) {
		// The stem of "city" and "cities" is "citi", which only the plural contains. So drop a final "i", unless the
		// stem is as short as "ski".
		if len(stem) > len("ski") {
			stem = strings.TrimSuffix(stem, "i")
		}
		at := 0
		pieces := strings.Split(searched, stem)
		for _, before := range pieces[:min(len(pieces)-1, maxPerTerm)] {
			at += utf8.RuneCountInString(before)
			found = append(found, occurrence{at, term})
			at += utf8.RuneCountInString(stem)
		}
	}
	slices.SortFunc(found, func(a, b occurrence) int { return a.at - b.at })
	return found
}

// Excerpt shortens a text to at most maxLength characters, keeping the part that has the most distinct terms of a
// query. An ellipsis marks each cut.
func Excerpt(text, query string, maxLength int) string {
	runes := []rune(text)
	if len(runes) <= maxLength {
		return text
	}
	found := occurrences(text, query)
	from := 0
	bestCount := 0
	// Count the terms within two thirds of maxLength after each occurrence. The excerpt starts a quarter of maxLength
	// before the best occurrence, but no later than is needed to reach the end of the text.
	for i, first := range found {
		near := map[int]bool{}
		for j := i; j < len(found) && found[j].at < first.at+maxLength*2/3; j++ {
			near[found[j].term] = true
		}
		if len(near) > bestCount {
			from = min(first.at-maxLength/4, len(runes)-maxLength+2)
			bestCount = len(near)
		}
	}
	if from <= 0 {
		return textfmt.Truncate(text, maxLength)
	}
	// Start at a word boundary if there is one nearby.
	space := slices.IndexFunc(runes[from:min(len(runes), from+maxLength/8)], unicode.IsSpace)
	return textfmt.Truncate("…"+string(runes[from+space+1:]), maxLength)
}
