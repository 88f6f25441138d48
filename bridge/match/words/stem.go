package words

import (
	"strings"

	"github.com/kljensen/snowball/english"
)

// Stem returns the Snowball stem of a lower-case English word. Words of different meaning may share a stem,
// as "follow" and "following" do, so use it to rank and not to identify.
func Stem(word string) string { return english.Stem(word, true) }

// pluralEndings pairs the endings of plurals with those of their singulars. The first that fits counts.
var pluralEndings = [][2]string{
	{"ies", "y"}, {"sses", "ss"}, {"ches", "ch"}, {"shes", "sh"}, {"xes", "x"}, {"s", ""},
}

// Singular removes a plural's ending and no other. The stemmer says which words have one: "news" and "status" do not.
func Singular(word string) string {
	const shortestPlural = 4
	if len(word) < shortestPlural || strings.HasSuffix(word, "ss") {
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
