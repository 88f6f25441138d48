package match

import (
	"slices"
	"strings"

	"gateway/bridge/match/words"
)

// Named is a target that is given by its name, or by a text of its row or section. Either may be "".
type Named struct{ Name, Within string }

// Lead is an element that the page script has found for a Named target, by a quick search for its letters.
type Lead struct {
	// Name is the element's name or, for plain text, the text that was found.
	Name string `json:"name"`
	// Scopes are the texts around it that were found for Within.
	Scopes []string `json:"scopes"`
	// Behind, Holder and Plain are as in Control.
	Behind bool `json:"behind"`
	Holder bool `json:"holder"`
	Plain  bool `json:"plain"`
	// Unsuited is set if it cannot take the action, as a link cannot be filled in.
	Unsuited bool `json:"unsuited"`
}

// Rank reports whether a lead is what the target names, and how well it fits. The lowest rank is the best.
func (n Named) Rank(lead Lead) (rank int, fits bool) {
	isWithin := func(scope string) bool { return HasPhrase(scope, n.Within) }
	if n.Within != "" && !slices.ContainsFunc(lead.Scopes, isWithin) {
		return 0, false
	}
	if n.Name == "" {
		return 0, true
	}
	name := fold(lead.Name)
	wanted := fold(n.Name)
	if name != wanted && !HasPhrase(lead.Name, n.Name) {
		return 0, false
	}
	// A required field's star or a label's colon is no part of its name. NFKC has made three dots of an ellipsis.
	isPartial := name != wanted && strings.TrimRight(name, " *:.") != wanted
	// Each flaw outweighs all that follow it.
	for _, hasFlaw := range []bool{lead.Plain, lead.Unsuited, isPartial, name != wanted, lead.Holder, lead.Behind} {
		rank *= 2
		if hasFlaw {
			rank++
		}
	}
	return rank, true
}

// Best returns the leads that fit best, and their rank.
func (n Named) Best(leads []Lead) (best []Lead, lowest int) {
	for _, lead := range leads {
		rank, fits := n.Rank(lead)
		switch {
		case !fits:
		case best == nil || rank < lowest:
			best = []Lead{lead}
			lowest = rank
		case rank == lowest:
			best = append(best, lead)
		}
	}
	return best, lowest
}

// CutIdentifiers returns the identifiers of a phrase that a text does not have whole.
func CutIdentifiers(text, phrase string) []string {
	return slices.DeleteFunc(Without(wholeIdentifiers(phrase), wholeIdentifiers(text)), func(identifier string) bool {
		return strings.ContainsFunc(identifier, words.Unspaced)
	})
}

func wholeIdentifiers(text string) []string {
	return textsOf(slices.DeleteFunc(words.Tokens(text), func(token words.Token) bool { return !token.IsIdentifier() }))
}

// HasPhrase reports whether a text has a phrase as whole tokens, in any case. "Delete shop-db" has "shop-db",
// and "Delete shop-db-staging" does not.
func HasPhrase(text, phrase string) bool {
	wanted := textsOf(words.Tokens(phrase))
	if len(wanted) == 0 || strings.ContainsFunc(phrase, words.Unspaced) {
		// Signs, and scripts without spaces, have no word edges to respect, apart from those of an identifier among them.
		return strings.Contains(fold(text), fold(phrase)) && len(CutIdentifiers(text, phrase)) == 0
	}
	return len(runsOf(textsOf(words.Tokens(text)), wanted)) > 0
}

// runsOf returns each place where some tokens have the wanted ones in a row.
func runsOf(tokens, wanted []string) []span {
	var runs []span
	for from := 0; len(wanted) > 0 && from+len(wanted) <= len(tokens); from++ {
		if slices.Equal(tokens[from:from+len(wanted)], wanted) {
			runs = append(runs, span{from, from + len(wanted)})
		}
	}
	return runs
}
