// Package spelling finds the valid names that a mistyped name may have meant.
package spelling

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"gateway/libs/textfmt"
)

const (
	nearEdits       = 2
	longestSuggests = 64
	mostNearest     = 3
)

// Suggest words a hint for a value that is not among the valid ones.
func Suggest(given string, valid []string) string {
	if len(valid) == 0 {
		return "it takes none"
	}
	all := "use one of: " + textfmt.Truncate(strings.Join(valid, ", "), 1500)
	if len(given) > longestSuggests {
		return all
	}
	near := slices.DeleteFunc(
		slices.Clone(valid),
		func(candidate string) bool { return distance(given, candidate) < 0 },
	)
	if len(near) == 0 {
		return all
	}
	slices.SortStableFunc(near, func(a, b string) int { return distance(given, a) - distance(given, b) })
	return "did you mean " + strings.Join(near[:min(len(near), mostNearest)], " or ") + "? Otherwise " + all
}

// distance is negative for names that are neither a slip of each other nor share a word.
func distance(given, candidate string) int {
	edits := levenshtein.ComputeDistance(Fold(given), Fold(candidate))
	words := strings.FieldsFunc(strings.ToLower(given), func(r rune) bool { return r == '_' || r == '-' || r == ' ' })
	shares := slices.ContainsFunc(
		words,
		func(word string) bool { return len(word) > 3 && strings.Contains(Fold(candidate), word) },
	)
	if shares || edits <= nearEdits && edits < len(given) {
		return edits
	}
	return -1
}

// Fold makes mark_id, markId and Mark-ID one name.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// IsTypo reports whether one name may be a slip for another.
func IsTypo(a, b string) bool {
	edits := levenshtein.ComputeDistance(a, b)
	swapped := edits == 2 &&
		slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b))))
	return swapped || edits <= min(nearEdits, min(len(a), len(b))/4)
}
