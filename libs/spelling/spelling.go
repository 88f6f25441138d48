// Package spelling finds the valid names that a mistyped name may have meant.
package spelling

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"gateway/libs/textfmt"
)

const (
	// maxTypoEdits is the largest edit distance that still counts as a typo.
	maxTypoEdits = 2
	// maxNameLength bounds the work: longer input is no mistyped name.
	maxNameLength  = 64
	maxSuggestions = 3
)

// Suggest returns a hint for a value that is not among the valid ones. It names the nearest, and then lists all.
func Suggest(given string, valid []string) string {
	if len(valid) == 0 {
		return "it takes none"
	}
	listing := "use one of: " + textfmt.Truncate(strings.Join(valid, ", "), 1500)
	if len(given) > maxNameLength {
		return listing
	}
	isUnrelated := func(candidate string) bool { return distance(given, candidate) < 0 }
	nearest := slices.DeleteFunc(slices.Clone(valid), isUnrelated)
	if len(nearest) == 0 {
		return listing
	}
	slices.SortStableFunc(nearest, func(a, b string) int { return distance(given, a) - distance(given, b) })
	nearest = nearest[:min(len(nearest), maxSuggestions)]
	return "did you mean " + strings.Join(nearest, " or ") + "? Otherwise " + listing
}

// distance returns the edit distance of two names, or -1 if they neither differ by a typo nor share a word.
func distance(given, candidate string) int {
	edits := levenshtein.ComputeDistance(Fold(given), Fold(candidate))
	if edits <= maxTypoEdits && edits < len(given) {
		return edits
	}
	isSeparator := func(r rune) bool { return r == '_' || r == '-' || r == ' ' }
	for _, word := range strings.FieldsFunc(strings.ToLower(given), isSeparator) {
		if len(word) > 3 && strings.Contains(Fold(candidate), word) {
			return edits
		}
	}
	return -1
}

// Fold removes case, dashes and underscores, so that mark_id, markId and Mark-ID compare equal.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// IsTypo reports whether two names differ by two swapped letters, or by few edits for their length.
func IsTypo(a, b string) bool {
	edits := levenshtein.ComputeDistance(a, b)
	hasSwappedLetters := edits == 2 && slices.Equal(sortedRunes(a), sortedRunes(b))
	return hasSwappedLetters || edits <= min(maxTypoEdits, len(a)/4, len(b)/4)
}

func sortedRunes(text string) []rune { return slices.Sorted(slices.Values([]rune(text))) }
