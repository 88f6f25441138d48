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
	// Scopes are the texts around the element that were found for Within.
	Scopes []string `json:"scopes"`
	// BehindDialog, Container and PlainText mean the same as in Control.
	BehindDialog bool `json:"behind"`
	Container    bool `json:"holder"`
	PlainText    bool `json:"plain"`
	// Unsuited is set if the element does not support the action, as a link cannot be filled in.
	Unsuited bool `json:"unsuited"`
}

// Rank reports whether an element matches the target, and how well. A lower rank is better.
func (n NamedTarget) Rank(element FoundElement) (rank int, fits bool) {
	isWithin := func(scope string) bool { return HasPhrase(scope, n.Within) }
	if n.Within != "" && !slices.ContainsFunc(element.Scopes, isWithin) {
		return 0, false
	}
	if n.Name == "" {
		return 0, true
	}
	name := fold(element.Name)
	wanted := fold(n.Name)
	if name != wanted && !HasPhrase(element.Name, n.Name) {
		return 0, false
	}
	// A required field's star, a label's colon and an ellipsis (which fold turns into dots) are not part of a name.
	isPartial := name != wanted && strings.TrimRight(name, " *:.") != wanted
	// The rank is a binary number, so each penalty outweighs all of the later ones together.
	penalties := []bool{
		element.PlainText, element.Unsuited, isPartial, name != wanted, element.Container, element.BehindDialog,
	}
	for _, applies := range penalties {
		rank *= 2
		if applies {
			rank++
		}
	}
	return rank, true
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
