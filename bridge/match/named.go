package match

import (
	"slices"
	"strings"

	"gateway/bridge/match/words"
)

// NamedTarget is the target of an action, given by its name, by a text of its row or section (Within), or by both.
type NamedTarget struct{ Name, Within string }

// FoundElement is an element that the page script's quick substring search has found for a NamedTarget.
type FoundElement struct {
	// Name is the element's name or, for plain text, the text that was found.
	Name string `json:"name"`
	// Badge is the end of Name, if that is a count which the page draws apart from the rest.
	Badge string `json:"badge"`
	// Scopes are the texts around the element that were found for Within.
	Scopes []string `json:"scopes"`
	// BehindDialog, Container and PlainText mean the same as in Control.
	BehindDialog bool `json:"behind"`
	Container    bool `json:"holder"`
	PlainText    bool `json:"plain"`
	// OpenedDialog is set if the dialog that the element is behind was opened by pressing the element.
	OpenedDialog bool `json:"opener"`
	// Unsuited is set if the element does not support the action, as a link cannot be filled in.
	Unsuited bool `json:"unsuited"`
	// Command is set if the action presses the element, and the element's name says what a press does.
	Command bool `json:"command"`
	// Field is set if the element takes a value, so that its name says what to enter.
	Field bool `json:"field"`
}

// Rank reports whether an element matches the target, and how well. A lower rank is better.
func (n NamedTarget) Rank(element FoundElement) (rank int, fits bool) {
	if !n.IsWithin(element.Scopes) {
		return 0, false
	}
	if n.Name == "" {
		return 0, true
	}
	fit := n.Fit(element)
	if fit == OtherName {
		return 0, false
	}
	// The rank is a binary number, so each penalty outweighs all of the later ones together.
	penalties := []bool{
		element.Unsuited, element.PlainText, element.OpenedDialog, fit == LongerName, element.Container,
		element.BehindDialog, fit == AnnotatedName,
	}
	for _, applies := range penalties {
		rank *= 2
		if applies {
			rank++
		}
	}
	return rank, true
}

// IsWithin reports whether one of the texts around an element has the target's Within. It is true without a Within.
func (n NamedTarget) IsWithin(scopes []string) bool {
	return n.Within == "" || slices.ContainsFunc(scopes, func(scope string) bool { return HasPhrase(scope, n.Within) })
}

// Fit says how an element's name compares with the target's.
func (n NamedTarget) Fit(element FoundElement) NameFit {
	fit := FitOfName(element.Name, n.Name)
	// "Note" and "Notes" ask for the same value, but "Delete row" and "Delete rows" do different things.
	if fit == OtherName && element.Field && DiffersInNumber(element.Name, n.Name) {
		return LongerName
	}
	if fit != LongerName {
		return fit
	}
	if element.Badge != "" && FitOfName(strings.TrimSuffix(element.Name, element.Badge), n.Name) <= AnnotatedName {
		return AnnotatedName
	}
	if negatesName(element.Name, n.Name) || (element.Command && changesCommand(element.Name, n.Name)) {
		return OtherName
	}
	return LongerName
}

// Best returns the elements that match best, and their rank. It returns nil if none matches.
func (n NamedTarget) Best(elements []FoundElement) (best []FoundElement, lowest int) {
	for _, element := range elements {
		rank, fits := n.Rank(element)
		switch {
		case !fits:
		case best == nil || rank < lowest:
			best = []FoundElement{element}
			lowest = rank
		case rank == lowest:
			best = append(best, element)
		}
	}
	return best, lowest
}

// MissingIdentifiers returns the identifiers of a phrase that a text does not have whole. Scripts without spaces are
// exempt, since they have no word boundaries.
func MissingIdentifiers(text, phrase string) []string {
	return slices.DeleteFunc(Without(wholeIdentifiers(phrase), wholeIdentifiers(text)), func(identifier string) bool {
		return strings.ContainsFunc(identifier, words.IsUnspaced)
	})
}

// wholeIdentifiers lists the identifiers in a text. Unlike identifiersOf, it counts known phrases such as "sign-in".
func wholeIdentifiers(text string) []string {
	return textsOf(filter(words.Tokens(text), words.Token.IsIdentifier))
}

// HasPhrase reports whether a text contains a phrase as whole tokens, ignoring case. "Delete shop-db" has "shop-db",
// and "Delete shop-db-staging" does not.
func HasPhrase(text, phrase string) bool {
	wanted := textsOf(words.Tokens(phrase))
	if len(wanted) == 0 || strings.ContainsFunc(phrase, words.IsUnspaced) {
		// Symbols and scripts without spaces have no word boundaries, but an identifier among them must be whole.
		return strings.Contains(fold(text), fold(phrase)) && len(MissingIdentifiers(text, phrase)) == 0
	}
	return len(findRuns(textsOf(words.Tokens(text)), wanted)) > 0
}

// findRuns returns each span of tokens that equals wanted.
func findRuns(tokens, wanted []string) []span {
	var runs []span
	for from := 0; len(wanted) > 0 && from+len(wanted) <= len(tokens); from++ {
		if slices.Equal(tokens[from:from+len(wanted)], wanted) {
			runs = append(runs, span{from, from + len(wanted)})
		}
	}
	return runs
}
