// Package sensitive recognises card numbers, keys and tokens by their shape, in text and in URLs. Unlike package
// redact, it needs to know neither the value nor the name of the field that holds it, so its answers are guesses.
package sensitive

import (
	"regexp"
	"slices"
	"strings"
)

const (
	// minRandomLength is the length below which an unlabelled key cannot be told from a product code.
	minRandomLength = 20
	minHexKeyLength = 32
	// minKeyRunLength is the length of the run without separators that a key has, unlike a date, a slug or a file name.
	minKeyRunLength = 12
	minCodeLength   = 6
	maxWordLength   = 15
	// minRandomPieces is the least number of pieces (see namePiece) that a random string falls into.
	minRandomPieces = 5
	// maxWordShare is the largest share of a random string that can be pronounced by chance.
	maxWordShare = 0.65
	minSlugWords = 3
)

var (
	uuid        = regexp.MustCompile(`(?i)^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	hexadecimal = regexp.MustCompile(`^(?:[0-9a-f]+|[0-9A-F]+)$`)
	// namePiece splits a name as a reader would: "parseHTML5Text" has parse, HTML, 5 and Text.
	namePiece     = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+|\d+`)
	pronounceable = regexp.MustCompile(`(?i)^[^aeiouy]{0,3}(?:[aeiouy]{1,3}[^aeiouy]{0,3})+$`)
	// issuedKey matches JSON Web Tokens, and the API keys to which their issuers give a recognisable prefix.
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
	return len(word) >= minHexKeyLength && hexadecimal.MatchString(word) && hasDigit(word) &&
		strings.ContainsAny(word, "abcdefABCDEF")
}

// looksRandom reports whether a string is long, and too unlike words to have been written by a person. A UUID does not
// count, because it usually identifies something public.
func looksRandom(text string) bool {
	if len(text) < minRandomLength || uuid.MatchString(text) {
		return false
	}
	runs := strings.FieldsFunc(text, isSeparator)
	if slices.ContainsFunc(runs, isHexKey) {
		return true
	}
	if !slices.ContainsFunc(runs, func(run string) bool { return len(run) >= minKeyRunLength }) {
		return false
	}
	// Long runs are also judged on their own, so that a prefix such as "myapp_secret_" does not disguise a key.
	isRandomRun := func(run string) bool { return len(run) >= minRandomLength && isGibberish(run) }
	return isGibberish(text) || slices.ContainsFunc(runs, isRandomRun)
}

// isGibberish reports whether a string changes often between digits, capitals and small letters, and has few words.
func isGibberish(text string) bool {
	pieces := namePiece.FindAllString(text, -1)
	var totalLength, lengthInWords int
	for _, piece := range pieces {
		totalLength += len(piece)
		// A piece of one or two letters does not count as a word.
		if len(piece) >= 3 && isWord(piece) {
			lengthInWords += len(piece)
		}
	}
	// changes counts the boundaries between pieces, except those at a separator, which are no sign of randomness. A
	// string without separators has changes+1 pieces.
	changes := len(pieces) - len(strings.FieldsFunc(text, isSeparator))
	return changes+1 >= minRandomPieces && float64(lengthInWords) <= maxWordShare*float64(totalLength)
}

func isWord(text string) bool { return !hasDigit(text) && pronounceable.MatchString(text) }

// couldBeCredential is a weaker test than looksRandom, for a value whose label or place suggests a credential. It
// rejects values shorter than minLength, plain words, and slugs such as "oauth2-getting-started-guide".
func couldBeCredential(value string, minLength int) bool {
	if len(value) < minLength {
		return false
	}
	if uuid.MatchString(value) || looksRandom(value) {
		return true
	}
	words := 0
	hasCode := false
	for _, run := range strings.FieldsFunc(value, isSeparator) {
		if isCode(run) {
			hasCode = true
		} else if isWord(run) {
			words++
		}
	}
	return hasCode && words < minSlugWords
}

// isCode reports whether a run without separators is too long or too irregular to be a word.
func isCode(run string) bool {
	if len(run) > maxWordLength {
		return true
	}
	return len(run) >= minCodeLength && (hasDigit(run) || isGibberish(run))
}
