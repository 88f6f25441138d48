// Package words splits text of any script into what can be searched for, and finds where a query's words are in it.
package words

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"gateway/libs/catalog"
)

var (
	small = strings.Fields(`a about an and are as at be been but by can could did do does for from had has have how i if in into is it its me my of on or s
		such than that the their then there these they this those to was we were what when where which who why will with would you your`)
	linkTarget = regexp.MustCompile(`!?\[([^\]]*)\]\([^)]*\)`)
	endings    = regexp.MustCompile(`(\pL{4})(?:ing|ed|es|s|e)$`)
)

// WithoutLinks leaves only the text of Markdown's links.
func WithoutLinks(markdown string) string { return linkTarget.ReplaceAllString(markdown, "$1") }

// Unspaced reports whether a letter is of a script in which spaces do not set words apart from each other, or from their particles.
func Unspaced(r rune) bool {
	return r >= 0xe00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

func inWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r)
}

// All lists a text's words in lower case, with each letter of an unspaced script as one.
func All(text string) []string {
	var out strings.Builder
	for _, r := range strings.ToLower(norm.NFKC.String(text)) {
		switch {
		case Unspaced(r) && inWord(r):
			out.WriteString(" " + string(r) + " ")
		case inWord(r):
			out.WriteRune(r)
		case r != '\u00ad':
			out.WriteByte(' ')
		}
	}
	return strings.Fields(out.String())
}

// Terms lists what is worth searching for in a text, once each: its words, and for unspaced scripts each pair of letters, with a space between.
// Small words count only if there are no others.
func Terms(text string) (terms []string) {
	seen := map[string]bool{}
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) }) {
		all := All(part)
		unspaced := func(i int) bool { return i >= 0 && i < len(all) && Unspaced([]rune(all[i])[0]) }
		for i, term := range all {
			if unspaced(i) && unspaced(i+1) {
				term += " " + all[i+1]
			} else if unspaced(i) && unspaced(i-1) {
				continue
			}
			if !seen[term] {
				seen[term], terms = true, append(terms, term)
			}
		}
	}
	if telling := slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return slices.Contains(small, term) }); len(telling) > 0 {
		return telling
	}
	return terms
}

// Stems are Terms without their accents and commonest English endings.
func Stems(text string) []string {
	stems := Terms(text)
	for i, term := range stems {
		stems[i] = endings.ReplaceAllString(plain(strings.ReplaceAll(term, " ", "")), "$1")
	}
	return stems
}

// plain keeps the number of characters, so that a place in it is one in the text.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf && !Unspaced(r) {
			r, _ = utf8.DecodeRuneInString(norm.NFKD.String(string(r)))
		}
		return unicode.ToLower(r)
	}, text)
}

// Around shortens a text to the part that has most of a query's terms.
func Around(text, query string, room int) string {
	runes, searched := []rune(text), plain(text)
	if len(runes) <= room {
		return text
	}
	type find struct{ at, stem int }
	var finds []find
	for number, stem := range Stems(query) {
		at := 0
		parts := strings.Split(searched, stem)
		for _, before := range parts[:min(len(parts)-1, 20)] {
			at += utf8.RuneCountInString(before)
			finds, at = append(finds, find{at, number}), at+utf8.RuneCountInString(stem)
		}
	}
	slices.SortFunc(finds, func(a, b find) int { return a.at - b.at })
	from, most := 0, 0
	for i, first := range finds {
		near := map[int]bool{}
		for j := i; j < len(finds) && finds[j].at < first.at+room*2/3; j++ {
			near[finds[j].stem] = true
		}
		if len(near) > most {
			from, most = min(first.at-room/4, len(runes)-room+2), len(near)
		}
	}
	if from <= 0 {
		return catalog.Clip(text, room)
	}
	if space := slices.IndexFunc(runes[from:min(len(runes), from+room/8)], unicode.IsSpace); space >= 0 {
		from += space + 1
	}
	return catalog.Clip("…"+string(runes[from:]), room)
}
