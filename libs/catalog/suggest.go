package catalog

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	nearEdits       = 2
	longestSuggests = 64
)

// Suggest words a hint for a value that is not among the valid ones.
func Suggest(given string, valid []string) string {
	if len(valid) == 0 {
		return "it takes none"
	}
	all := "use one of: " + strings.Join(valid, ", ")
	if len(given) > longestSuggests {
		return all
	}
	best, fewest := "", nearEdits+1
	for _, candidate := range valid {
		if edits := levenshtein.ComputeDistance(fold(given), fold(candidate)); edits < fewest && edits < len(given) {
			best, fewest = candidate, edits
		}
	}
	if best == "" {
		return all
	}
	return "did you mean " + best + "? Otherwise " + all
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
