package drive

import (
	"slices"
	"strings"

	"gateway/bridge/match"
	"gateway/bridge/match/words"
	"gateway/libs/catalog"
)

// checkRecord returns a Stop if a control acts on a different record from the one that the goal names, such as the blue
// teapot for "add the red teapot". The control's record is its row or, outside a list, the page's main heading.
//
// The check looks only for a contradiction, so it also works for the free-form goals of a hosted model. For the local
// planner it catches a word that the page has in another sense, as in "also in red".
func checkRecord(goal string, c *match.Control, page *PageState) error {
	onlyNavigates := c.Navigates() && !match.HasRiskyVerb(c.Name)
	if onlyNavigates || c.IsField() {
		return nil
	}
	subjects := []string{subjectOf(c)}
	if !c.InList() && inContent(c) {
		subjects = append(subjects, page.Heading)
	}
	for _, subject := range subjects {
		asked := otherRecord(goal, subject, attributesOf(c, page))
		if asked != "" {
			return newStop(catalog.DriveBlocked, "%s is for %s, and the goal says %s",
				describe(c), quote(subject), quote(asked))
		}
	}
	return nil
}

// attributesOf joins the texts that say which variant of a record a control acts on: the control's name, the short
// cells and headings around it, and the choices made in the fields beside it.
func attributesOf(c *match.Control, page *PageState) string {
	const maxAttributeWords = 2
	texts := []string{c.Name}
	for _, text := range slices.Concat(c.RowTexts(), c.Sections) {
		if len(words.Tokens(text)) <= maxAttributeWords {
			texts = append(texts, text)
		}
	}
	isBeside := func(other *match.Control) bool { return !c.InList() || subjectOf(other) == subjectOf(c) }
	for _, other := range page.Where(isBeside) {
		if isChecked(other) {
			texts = append(texts, other.DisplayName())
		} else if other.Can("select") {
			texts = append(texts, other.Value)
		}
	}
	return strings.Join(texts, " ; ")
}

// otherRecord returns the words by which a goal names a record other than subject, or "". The other record has a
// different identifier, or the same noun with a different qualifier, as "red teapot" has for "Blue teapot". For a
// different identifier, the result is the whole goal. attributes is the result of attributesOf.
func otherRecord(goal, subject, attributes string) string {
	if subject == "" || match.HasPhrase(goal, subject) {
		return ""
	}
	own := subject + " ; " + attributes
	sharesWord := len(match.Shared(match.Terms(subject), match.Terms(goal))) > 0
	if sharesWord && match.HasOtherIdentifier(subject, goal) && match.HasOtherIdentifier(own, goal) {
		return goal
	}
	wanted := words.Tokens(goal)
	had := words.Tokens(subject)
	// Look at each pair of a qualifier and a noun. The goal's first word is its verb, so the first noun is word 2.
	for i := 2; i < len(wanted); i++ {
		qualifier := wanted[i-1].Text
		noun := wanted[i].Text
		if !isQualifier(qualifier) || words.IsStop(noun) || match.HasPhrase(own, qualifier) {
			continue
		}
		isSameNoun := func(token words.Token) bool { return words.Singular(token.Text) == words.Singular(noun) }
		at := slices.IndexFunc(had, isSameNoun)
		if at > 0 && isQualifier(had[at-1].Text) && !match.HasPhrase(goal, had[at-1].Text) {
			return qualifier + " " + noun
		}
	}
	return ""
}

// isQualifier reports whether a word can be part of a record's name. Ordinals and superlatives cannot: a model may have
// worked out correctly which record is the second or the cheapest.
func isQualifier(word string) bool {
	return !words.IsStop(word) && !match.IsVerb(firstWord(word)) &&
		!match.ParseDescription(word+" item").PicksFromList()
}
