package policy

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	// wordEdge matches a character next to a whole word: anything but a Latin, Cyrillic or Greek letter. In other
	// scripts, some of which have no spaces, a phrase therefore also matches inside a word.
	wordEdge = `[^\p{Latin}\p{Cyrillic}\p{Greek}]`
	// wordGap matches the gap between a phrase's words, so "place order" finds "Place-order" and "placeOrder".
	wordGap = `[\s\p{Z}\p{P}]*`
)

func hasAnyPhrase(name string, phrases []string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return hasPhrase(name, phrase) })
}

// hasPhrase reports whether a control's name contains the words of a phrase, whole and in order. It ignores case and
// punctuation, and * in the phrase matches any text.
func hasPhrase(name, phrase string) bool {
	words := strings.FieldsFunc(normalized(phrase), func(r rune) bool {
		return unicode.IsSpace(r) || (unicode.IsPunct(r) && r != '*')
	})
	if len(words) == 0 {
		// A control may be named by punctuation alone, such as "…".
		return strings.Contains(normalized(name), normalized(phrase))
	}
	for i, word := range words {
		words[i] = strings.ReplaceAll(regexp.QuoteMeta(word), `\*`, ".*")
	}
	pattern := `(?is)(?:^|` + wordEdge + `)` + strings.Join(words, wordGap) + `(?:$|` + wordEdge + `)`
	return regexp.MustCompile(pattern).MatchString(normalized(name))
}

// normalized applies Unicode NFKC and drops format characters (category Cf) such as soft hyphens, so that more texts
// that look the same compare equal.
func normalized(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, norm.NFKC.String(text))
}
