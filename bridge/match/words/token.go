// Package words has Gateway's tokenizer, stemmer and stop list. The matcher uses them to compare the names of
// controls, and the memory and the crawler to search pages.
package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Token is a word, a number, a sign such as "$", or a whole identifier such as "report-2.pdf" or "ada@example.com".
type Token struct {
	// Text is in lower case.
	Text string
	// Capital is set if the token was written with a capital first letter.
	Capital bool
	// AfterPunctuation is set if there is punctuation between the previous token and this one.
	AfterPunctuation bool
}

const (
	softHyphen = "\u00ad"
	signs      = "+-−"
	apostrophe = "'’"
)

// Tokens splits a text of any script into tokens. Each Chinese or Japanese character is a token of its own.
func Tokens(text string) []Token {
	runes := []rune(strings.ReplaceAll(norm.NFKC.String(text), softHyphen, ""))
	var tokens []Token
	afterPunctuation := false
	for at := 0; at < len(runes); {
		end := tokenEnd(runes, at)
		if end == at {
			afterPunctuation = afterPunctuation || !unicode.IsSpace(runes[at])
			at++
			continue
		}
		tokens = append(tokens, Token{
			Text:             strings.ReplaceAll(strings.ToLower(string(runes[at:end])), "’", "'"),
			Capital:          unicode.IsUpper(runes[at]),
			AfterPunctuation: afterPunctuation,
		})
		at = end
		afterPunctuation = false
	}
	return tokens
}

// tokenEnd returns the end of the token that begins at start, or start if none begins there.
func tokenEnd(runes []rune, start int) int {
	first := runes[start]
	next := runeAt(runes, start+1)
	isSign := strings.ContainsRune(signs, first)
	switch {
	case joinsNeighbours(first):
		return wordEnd(runes, start)
	case isSign && unicode.IsDigit(next):
		return wordEnd(runes, start+1)
	// A sign is a token of its own only at the end of the text, or before a currency, as in "-$5".
	case isSign && (next == 0 || unicode.Is(unicode.Sc, next)):
		return start + 1
	case isWordChar(first), unicode.Is(unicode.Sc, first), first == '%', first == '&':
		return start + 1
	}
	return start
}

// wordEnd returns the end of the word or identifier that begins at start.
func wordEnd(runes []rune, start int) int {
	end := start
	for end < len(runes) && (joinsNeighbours(runes[end]) || connects(runes, start, end)) {
		end++
	}
	// These belong to names such as C++ and C#.
	for _, suffix := range []string{"++", "#"} {
		after := min(end+len(suffix), len(runes))
		if string(runes[end:after]) == suffix && !isWordChar(runeAt(runes, after)) {
			return after
		}
	}
	return end
}

// connects reports whether the punctuation at runes[at] joins two parts of the token that begins at start.
func connects(runes []rune, start, at int) bool {
	before := runes[at-1]
	mark := runes[at]
	after := runeAt(runes, at+1)
	// A doubled "_" or "-" joins too, as in "menu__item".
	if mark == after && (mark == '_' || mark == '-') {
		return joinsNeighbours(runeAt(runes, at+2))
	}
	if !joinsNeighbours(after) {
		return false
	}
	betweenDigits := unicode.IsDigit(before) && unicode.IsDigit(after)
	switch {
	case strings.ContainsRune("-_.@+", mark):
		return true
	case mark == ',':
		return betweenDigits
	case mark == ':':
		return betweenDigits || unicode.IsLower(after)
	case mark == '/':
		// "City/Town" is two alternatives, and "src/main" is one path.
		areAlternatives := unicode.IsUpper(runes[start]) && unicode.IsLetter(before) && unicode.IsLetter(after)
		return !areAlternatives
	case strings.ContainsRune(apostrophe, mark):
		possessive := unicode.ToLower(after) == 's' && !joinsNeighbours(runeAt(runes, at+2))
		return !possessive
	}
	return false
}

// runeAt returns runes[at], or 0 past the end.
func runeAt(runes []rune, at int) rune {
	if at >= len(runes) {
		return 0
	}
	return runes[at]
}

// isWordChar reports whether a character is a letter, a number or a combining mark.
func isWordChar(r rune) bool {
	isMark := unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r)
	return unicode.IsLetter(r) || unicode.IsNumber(r) || isMark
}

// joinsNeighbours reports whether a character forms a word together with the characters beside it.
func joinsNeighbours(r rune) bool {
	standsAlone := r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
	return isWordChar(r) && !standsAlone
}

// IsUnspaced reports whether a character belongs to a script that puts no spaces between words, or between words and
// their particles.
func IsUnspaced(r rune) bool {
	// Thai has the lowest code points of these scripts, so most characters need no table lookup.
	const firstThai = 0xe00
	return r >= firstThai && (r == 'ー' || unicode.In(r, unspacedScripts...))
}

var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
	unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

// IsIdentifier reports whether the token has a digit or joins several parts with punctuation. Such a token names one
// particular thing, so it must be matched whole.
func (t Token) IsIdentifier() bool {
	joinsParts := len(t.Text) > 1 && strings.ContainsAny(t.Text, "-_.@+:/#")
	return joinsParts || strings.ContainsFunc(t.Text, unicode.IsDigit)
}

// IsHyphenated reports whether the token is only letters joined by hyphens, as "sign-in" is.
func (t Token) IsHyphenated() bool {
	isOther := func(r rune) bool { return r != '-' && !unicode.IsLetter(r) }
	return len(t.Text) > 1 && strings.Contains(t.Text, "-") && !strings.ContainsFunc(t.Text, isOther)
}

// Parts splits the token at its punctuation, and a script without spaces into characters. A sign has no parts.
func (t Token) Parts() []string {
	var spaced strings.Builder
	for _, r := range t.Text {
		switch {
		case !isWordChar(r):
			spaced.WriteByte(' ')
		case IsUnspaced(r):
			spaced.WriteString(" " + string(r) + " ")
		default:
			spaced.WriteRune(r)
		}
	}
	return strings.Fields(spaced.String())
}
