package policy

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	// wordEdge is what may stand beside a whole word, in the scripts that have spaces between words.
	wordEdge = `[^\p{Latin}\p{Cyrillic}\p{Greek}]`
	// wordGap is what may stand between the words of a phrase: "place order" covers "Place-order" and "placeOrder".
	wordGap = `[\s\p{Z}\p{P}]*`
)

// hasPhrase reports whether a control's name has a phrase's words in it, whole and in order.
// Case and punctuation do not count, and * stands for any text.
func hasPhrase(name, phrase string) bool {
	words := strings.FieldsFunc(normalized(phrase), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsPunct(r) && r != '*'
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

// normalized gives text that looks the same the same characters, and drops invisible ones such as soft hyphens.
func normalized(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, norm.NFKC.String(text))
}
