package catalog

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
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
	all := "use one of: " + Clip(strings.Join(valid, ", "), 1500)
	if len(given) > longestSuggests {
		return all
	}
	near := slices.DeleteFunc(slices.Clone(valid), func(candidate string) bool { return distance(given, candidate) < 0 })
	if len(near) == 0 {
		return all
	}
	slices.SortStableFunc(near, func(a, b string) int { return distance(given, a) - distance(given, b) })
	return "did you mean " + strings.Join(near[:min(len(near), mostNearest)], " or ") + "? Otherwise " + all
}

// distance is negative for names that are neither a slip of each other nor share a word.
func distance(given, candidate string) int {
	edits := levenshtein.ComputeDistance(fold(given), fold(candidate))
	words := strings.FieldsFunc(strings.ToLower(given), func(r rune) bool { return r == '_' || r == '-' || r == ' ' })
	shares := slices.ContainsFunc(words, func(word string) bool { return len(word) > 3 && strings.Contains(fold(candidate), word) })
	if shares || edits <= nearEdits && edits < len(given) {
		return edits
	}
	return -1
}

// fold makes mark_id, markId and Mark-ID one name.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// Misspelt reports whether one name may be a slip for another.
func Misspelt(a, b string) bool {
	edits := levenshtein.ComputeDistance(a, b)
	swapped := edits == 2 && slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b))))
	return swapped || edits <= min(nearEdits, min(len(a), len(b))/4)
}
