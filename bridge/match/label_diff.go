package match

import (
	"slices"
	"strings"
)

// maxAddedWords limits the words that a label may gain and still mean the same, unless they all repeat its row.
const maxAddedWords = 3

// labelDiff has the words by which one of two labels differs from the other, for labelComparer.same (rewording.go). The
// words are as CanonicalWords returns them. data/words.txt explains the word lists, such as joiners and leadIns.
type labelDiff struct {
	labelComparer
	// label has all of this label's words, shared has those that the other label has too, and extra has the rest.
	label, shared, extra []string
}

// leads reports whether a word comes before all of the shared words.
func (d labelDiff) leads(word string) bool {
	return slices.Index(d.label, word) < slices.Index(d.label, d.shared[0])
}

// precedesShared reports whether the word after label[at] is a shared word.
func (d labelDiff) precedesShared(at int) bool {
	return at+1 < len(d.label) && slices.Contains(d.shared, d.label[at+1])
}

// reversesMeaning reports whether the extra words include a sign such as "+", or a "to" or "from" that governs the
// shared words, as in "Move to archive" and "Date from".
func (d labelDiff) reversesMeaning() bool {
	for at, word := range d.label {
		if !directions[word] || !slices.Contains(d.extra, word) {
			continue
		}
		// The "to" of an opening such as "Go to" changes nothing.
		endsLeadIn := word == "to" && at > 0 && d.leads(word) && leadIns[d.kind][d.label[0]]
		if !endsLeadIn && (at == len(d.label)-1 || d.precedesShared(at)) {
			return true
		}
	}
	return containsAny(d.extra, signs)
}

// isRedundant reports whether an extra word adds no meaning.
func (d labelDiff) isRedundant(word string) bool {
	head := d.shared[0]
	switch {
	case joiners[word] || word == "to":
		return true
	case d.leads(word):
		// "View order" is not "Order", but "Go to checkout" is "Checkout".
		changesVerb := d.kind == buttonLabel && IsVerb(head)
		isDestination := slices.Contains(d.label, "to") && d.leads("to")
		return leadIns[d.kind][word] && (!changesVerb || word == "yes" || isDestination)
	case directions[word]:
		return true
	case word == "as":
		// "Export as PDF" is "Export PDF", but "Save as" is not "Save".
		return d.precedesShared(slices.Index(d.label, word))
	case head == "cancel":
		// A bare "Cancel" leaves a form, and "Cancel item" does something else.
		return false
	case riskyVerbs[head]:
		return recordNouns[word]
	}
	// A field or a heading may gain or lose the word "name", but a button may not.
	return generic[word] && (word != "name" || d.kind != buttonLabel)
}

// onlyClarifies reports whether the extra words only make explicit what the shorter label already meant. The order of
// the cases matters: each may overrule those after it.
func (d labelDiff) onlyClarifies() bool {
	verbAt := slices.IndexFunc(d.label, IsVerb)
	isAction := d.kind == buttonLabel && verbAt >= 0
	addsVerb := isAction && slices.Contains(d.extra, d.label[verbAt])
	changesAction := addsVerb && (d.leads(d.extra[0]) || !containsAny(d.shared, harmlessVerbs))
	extendsRiskyAction := isAction && riskyVerbs[d.shared[0]]
	repeatsRow := len(Without(d.extra, d.row)) == 0
	repeatsSection := len(Without(d.extra, d.section)) == 0
	switch {
	case changesAction, containsAny(d.extra, failureWords):
		return false
	case repeatsRow: // "Delete Ann" in Ann's row.
		return true
	case len(d.extra) > maxAddedWords, slices.ContainsFunc(d.extra, isIdentifier), extendsRiskyAction:
		return false
	case !isAction && repeatsSection && !containsAny(d.extra, scopeWords), d.namesNextStep():
		return true
	case d.addsContrast():
		return false
	case repeatsSection:
		return true
	case d.leads(d.extra[0]): // "Job title" is not "Title".
		return false
	case isAction:
		return d.namesObject()
	}
	// Other trailing words are accepted in a heading, or if an attribute such as the id shows the control is the same.
	return d.sameFallback || d.kind == headingLabel
}

// namesNextStep reports whether "Continue" has become "Continue to payment" or the like.
func (d labelDiff) namesNextStep() bool {
	continuesTo := len(d.label) > 1 && d.label[0] == "continue" && d.label[1] == "to"
	return continuesTo && slices.Equal(d.shared, d.label[:1]) && !containsAny(d.extra, riskyVerbs)
}

// addsContrast reports whether an extra word is one that tells controls apart, such as "draft", or is a risky verb.
// "Account" does not count, so that "Log in" may become "Log in to your account".
func (d labelDiff) addsContrast() bool {
	return slices.ContainsFunc(d.extra, func(word string) bool {
		return (contrasts[word] && word != "account") || IsRiskyVerb(word)
	})
}

// namesObject reports whether a harmless verb has only gained its object. "Send" may become "Send message", but not
// "Send to everyone", since a destination is new information. The usual destinations are allowed: the cart, the account
// after "Log in", and any destination of a verb such as "continue".
func (d labelDiff) namesObject() bool {
	verb := d.shared[0]
	firstExtra := slices.Index(d.label, d.extra[0])
	qualifiesObject := slices.ContainsFunc(d.shared[1:], func(word string) bool {
		return !generic[word] && slices.Index(d.label, word) > firstExtra
	})
	if !harmlessVerbs[verb] || qualifiesObject {
		return false
	}
	namesPlace := slices.ContainsFunc(Without(d.label, d.shared), func(word string) bool {
		return directions[word] || (joiners[word] && word != "of" && word != "for" && word != "about")
	})
	place := strings.Join(d.extra, " ")
	isUsualPlace := movingVerbs[verb] || place == "cart" || (verb == "login" && place == "account")
	return !namesPlace || isUsualPlace
}
