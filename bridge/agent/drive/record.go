package drive

import (
	"slices"
	"strings"

	"gateway/bridge/match"
	"gateway/bridge/match/words"
	"gateway/libs/catalog"
)

// checkRecord returns the ending for a control that acts on a sibling of the record that a goal names, or nil.
// The record is the control's row or, outside a list, what the page is about.
//
// It looks only for a contradiction, so it serves a model's free-form goal too. For the planner it catches a word
// that the page has but does not mean, as in "also in red".
func checkRecord(goal string, c *match.Control, scene *Scene) error {
	onlyShows := c.LeadsAway() && !match.Commits(c.Name) || c.IsField()
	if onlyShows {
		return nil
	}
	subjects := []string{recordOf(c)}
	if !c.InList() && inContent(c) {
		subjects = append(subjects, scene.Heading)
	}
	for _, subject := range subjects {
		if asked := otherRecord(goal, subject, attributesOf(c, scene)); asked != "" {
			return ending(
				catalog.DriveBlocked,
				"%s is for %s, and the goal says %s",
				brief(c),
				quote(subject),
				quote(asked),
			)
		}
	}
	return nil
}

// attributesOf returns the texts that say which variant a control acts on: its name, the short cells of its row,
// and what is chosen in the fields beside it.
func attributesOf(c *match.Control, scene *Scene) string {
	const longestAttribute = 2
	texts := []string{c.Name}
	for _, text := range slices.Concat(c.RowTexts(), c.Sections) {
		if len(words.Tokens(text)) <= longestAttribute {
			texts = append(texts, text)
		}
	}
	isBeside := func(other *match.Control) bool { return !c.InList() || recordOf(other) == recordOf(c) }
	for _, other := range scene.Where(isBeside) {
		if isOn(other) {
			texts = append(texts, other.Called())
		} else if other.Can("select") {
			texts = append(texts, other.Value)
		}
	}
	return strings.Join(texts, " ; ")
}

// otherRecord returns the words by which a goal names a sibling of a subject, or "". A sibling has the same noun
// with another word before it, as "red teapot" has for "Blue teapot", or another identifier.
func otherRecord(goal, subject, attributes string) string {
	if subject == "" || match.HasPhrase(goal, subject) {
		return ""
	}
	own := subject + " ; " + attributes
	sharesWord := len(match.Shared(match.Terms(subject), match.Terms(goal))) > 0
	if sharesWord && match.Substitutes(subject, goal) && match.Substitutes(own, goal) {
		return goal
	}
	wanted := words.Tokens(goal)
	had := words.Tokens(subject)
	// The goal's first word is its verb.
	for i := 2; i < len(wanted); i++ {
		qualifier := wanted[i-1].Text
		noun := wanted[i].Text
		if !isQualifier(qualifier) || words.IsStop(noun) || match.HasPhrase(own, qualifier) {
			continue
		}
		at := slices.IndexFunc(
			had,
			func(token words.Token) bool { return words.Singular(token.Text) == words.Singular(noun) },
		)
		if at > 0 && isQualifier(had[at-1].Text) && !match.HasPhrase(goal, had[at-1].Text) {
			return qualifier + " " + noun
		}
	}
	return ""
}

// isQualifier reports whether a word can tell one record from another by its name. A model may work out which is
// the cheapest or the second.
func isQualifier(word string) bool {
	return !words.IsStop(word) && !match.IsVerb(firstWord(word)) && !match.ParseDescription(word+" item").Counts()
}
