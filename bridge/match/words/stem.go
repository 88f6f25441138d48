package words

import (
	"strings"

	"github.com/kljensen/snowball/english"
)

// Stem returns the Snowball stem of a lower-case English word. Words of different meaning may share a stem, as "follow"
// and "following" do, so use it to rank and not to identify. Stop words are stemmed too.
func Stem(word string) string { return english.Stem(word, true) }

// pluralEndings pairs each plural ending with its singular ending. The first pair that fits is used.
var pluralEndings = [][2]string{
	{"ies", "y"}, {"sses", "ss"}, {"ches", "ch"}, {"shes", "sh"}, {"xes", "x"}, {"s", ""},
}

// Singular returns the singular of a regular, lower-case English plural of at least four letters, and any other word
// unchanged. The stemmer confirms that the ending is a plural's, so "news" and "status" stay as they are.
func Singular(word string) string {
	const minPluralLength = 4
	if len(word) < minPluralLength || strings.HasSuffix(word, "ss") {
		return word
	}
	for _, endings := range pluralEndings {
		base, isPlural := strings.CutSuffix(word, endings[0])
		if isPlural && Stem(base+endings[1]) == Stem(word) {
			return base + endings[1]
		}
	}
	return word
}
