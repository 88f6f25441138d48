// Package sensitive recognises card numbers, keys and tokens by their shape, in text and in URLs.
package sensitive

import (
	"regexp"
	"slices"
	"strings"
)

const (
	// A shorter string cannot be told from a product code without a label.
	shortestRandom = 20
	shortestHexKey = 32
	// A key has a long stretch without separators, unlike a date, a slug or a file name.
	shortestStretch = 12
	shortestCode    = 6
	longestWord     = 15
	fewestPieces    = 5
	// mostWordShare is the largest part of a random string that reads as words by chance.
	mostWordShare = 0.65
)

var (
	uuid        = regexp.MustCompile(`(?i)^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	hexadecimal = regexp.MustCompile(`^(?:[0-9a-f]+|[0-9A-F]+)$`)
	// piece splits a name as a reader would: "parseHTML5Text" has parse, HTML, 5 and Text.
	piece     = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+|\d+`)
	syllables = regexp.MustCompile(`(?i)^[^aeiouy]{0,3}(?:[aeiouy]{1,3}[^aeiouy]{0,3})+$`)
	// issuedKey matches the keys whose issuers give them a prefix so that they can be recognised, and JSON Web Tokens.
	issuedKey = regexp.MustCompile(`^(?:` + strings.Join([]string{
		`[sr]k_(?:live|test)_\w{8,}`,
		`whsec_\S{12,}`,
		`sk-(?:proj-|ant-)?[\w-]*\d[\w-]*[^\W_]{8}[\w-]*`,
		`sk-[^\W_]{20,}`,
		`gh[pousr]_\w{20,}`,
		`github_pat_\w{20,}`,
		`glpat-[\w-]{16,}`,
		`xox[a-z]-[\w-]{10,}`,
		`(?:AKIA|ASIA)[A-Z0-9]{16}`,
		`AIza[\w-]{30,}`,
		`(?:npm|hf|shpat)_[^\W_]{24,}`,
		`eyJ[\w-]{8,}\.[\w-]{4,}\.[\w-]*`,
	}, "|") + `)$`)
)

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

func isSeparator(r rune) bool { return strings.ContainsRune("-_./+=:~", r) }

func isHexKey(word string) bool {
	return len(word) >= shortestHexKey && hexadecimal.MatchString(word) && hasDigit(word) &&
		strings.ContainsAny(word, "abcdefABCDEF")
}

// looksRandom reports whether a string is long, and too unlike words to have been written by a person.
func looksRandom(text string) bool {
	if len(text) < shortestRandom || uuid.MatchString(text) {
		return false
	}
	stretches := strings.FieldsFunc(text, isSeparator)
	if slices.ContainsFunc(stretches, isHexKey) {
		return true
	}
	// Only the long stretches are judged, so that a prefix such as "myapp_secret_" does not hide a key.
	stretches = slices.DeleteFunc(stretches, func(stretch string) bool { return len(stretch) < shortestStretch })
	if len(stretches) == 0 {
		return false
	}
	return isGibberish(text) || slices.ContainsFunc(stretches, func(stretch string) bool {
		return len(stretch) >= shortestRandom && isGibberish(stretch)
	})
}

// isGibberish reports whether a string changes often between digits, capitals and small letters, and has few words.
func isGibberish(text string) bool {
	pieces := piece.FindAllString(text, -1)
	inWords := 0
	all := 0
	for _, one := range pieces {
		all += len(one)
		if len(one) >= 3 && !hasDigit(one) && syllables.MatchString(one) {
			inWords += len(one)
		}
	}
	changes := len(pieces) - len(strings.FieldsFunc(text, isSeparator))
	return changes+1 >= fewestPieces && float64(inWords) <= mostWordShare*float64(all)
}

// couldBeCode reports whether a value that is labelled as a credential has the shape of one, and is no plain word.
func couldBeCode(value string, shortest int) bool {
	if len(value) < shortest {
		return false
	} else if uuid.MatchString(value) || looksRandom(value) {
		return true
	}
	words, hasCode := 0, false
	for _, stretch := range strings.FieldsFunc(value, isSeparator) {
		if len(stretch) > longestWord || len(stretch) >= shortestCode && (hasDigit(stretch) || isGibberish(stretch)) {
			hasCode = true
		} else if !hasDigit(stretch) && syllables.MatchString(stretch) {
			words++
		}
	}
	isSlug := words >= 3
	return hasCode && !isSlug
}
