package match

import (
	"regexp"
	"slices"
	"strings"

	"gateway/bridge/match/words"
)

// labelKind is what a text names, which decides how it may be reworded.
type labelKind int

const (
	buttonLabel labelKind = iota
	fieldLabel
	headingLabel
)

// mostAdded is how many words a label may gain and still only spell out what it meant.
const mostAdded = 3

// wording judges whether a label has only been reworded. A stop costs a turn and a wrong press may cost far more,
// so a difference that is not known to be harmless is another meaning.
type wording struct {
	kind labelKind
	// row and section have the words of the control's row and of its headings.
	row, section []string
	// sameFallback is set if the control's id, field name or address is unchanged.
	sameFallback bool
}

// Reworded reports whether two names of something to press clearly say the same.
func Reworded(a, b string) bool { return wording{}.same(a, b) }

var stepCount = regexp.MustCompile(`(\d) of \d+`)

// same reports whether two labels clearly say the same.
func (w wording) same(was, now string) bool {
	if w.kind == headingLabel {
		was, now = stepCount.ReplaceAllString(was, "$1"), stepCount.ReplaceAllString(now, "$1")
	}
	if samePlain(was, now) {
		return true
	}
	before := Gist(was)
	after := Gist(now)
	shared := Shared(before, after)
	if len(withoutSet(withoutSet(shared, joiners), directions)) == 0 {
		return false
	}
	changesNumber := anyOf(shared, grave) && pluralises(was, now)
	if changesNumber || changesName(was, now) || changesName(now, was) || reorders(was, now) {
		return false
	}
	older := surplus{wording: w, label: before, shared: shared, extra: Without(before, after)}
	newer := surplus{wording: w, label: after, shared: shared, extra: Without(after, before)}
	if older.turnsRound() || newer.turnsRound() {
		return false
	}
	older.extra = slices.DeleteFunc(older.extra, older.saysNothing)
	newer.extra = slices.DeleteFunc(newer.extra, newer.saysNothing)
	switch {
	case len(older.extra) > 0 && len(newer.extra) > 0:
		return false
	case len(older.extra) > 0:
		return older.onlySpellsOut()
	case len(newer.extra) > 0:
		return newer.onlySpellsOut()
	}
	return true
}

// pluralises reports whether one label has the plural of a word of the other.
func pluralises(a, b string) bool {
	first := textsOf(labelTokens(a))
	second := textsOf(labelTokens(b))
	for _, x := range Without(first, second) {
		for _, y := range Without(second, first) {
			if words.Singular(x) == words.Singular(y) {
				return true
			}
		}
	}
	return false
}

// changesName reports whether a label has only a part of a name in another, as "Ann" has of "Ann Lee".
func changesName(label, other string) bool {
	has := textsOf(labelTokens(label))
	tokens := labelTokens(other)
	for i := 1; i < len(tokens); i++ {
		isOneName := isProperName(tokens[i-1]) && isProperName(tokens[i]) && !tokens[i].AfterPunctuation
		if isOneName && slices.Contains(has, tokens[i-1].Text) != slices.Contains(has, tokens[i].Text) {
			return true
		}
	}
	return false
}

// reorders reports whether a change of order changes the meaning. "Date of birth" may be turned round,
// and "Low to high" may not.
func reorders(was, now string) bool {
	before := Gist(was)
	after := Gist(now)
	shared := Shared(before, after)
	if slices.Equal(shared, Shared(after, before)) {
		return false
	}
	hasJoint := strings.ContainsAny(was+now, ",(") || anyOf(before, joiners) || anyOf(after, joiners)
	return anyOf(shared, directions) || !hasJoint
}

// surplus is the words that one of two labels has and the other lacks.
type surplus struct {
	wording
	// label has all of its words, shared those that the other label has too, and extra the rest.
	label, shared, extra []string
}

// leads reports whether a word comes before all that the labels share.
func (s surplus) leads(word string) bool {
	return slices.Index(s.label, word) < slices.Index(s.label, s.shared[0])
}

// precedesShared reports whether the word after the one at an index is shared.
func (s surplus) precedesShared(at int) bool {
	return at+1 < len(s.label) && slices.Contains(s.shared, s.label[at+1])
}

// turnsRound reports whether the extra words have a sign, or a "to" or "from" that is about the shared words,
// as in "Move to archive" and "Date from".
func (s surplus) turnsRound() bool {
	for at, word := range s.label {
		if !directions[word] || !slices.Contains(s.extra, word) {
			continue
		}
		endsLeadIn := word == "to" && at > 0 && s.leads(word) && leadIns[s.kind][s.label[0]]
		if !endsLeadIn && (at == len(s.label)-1 || s.precedesShared(at)) {
			return true
		}
	}
	return anyOf(s.extra, signs)
}

// saysNothing reports whether an extra word adds no meaning.
func (s surplus) saysNothing(word string) bool {
	head := s.shared[0]
	switch {
	case joiners[word] || word == "to":
		return true
	case s.leads(word):
		// "View order" is not "Order", but "Go to checkout" is "Checkout".
		changesVerb := s.kind == buttonLabel && IsVerb(head)
		isDestination := slices.Contains(s.label, "to") && s.leads("to")
		return leadIns[s.kind][word] && (!changesVerb || word == "yes" || isDestination)
	case directions[word]:
		return true
	case word == "as":
		return s.precedesShared(slices.Index(s.label, word))
	case head == "cancel":
		// Cancelling an item, or the changes, is not leaving a form.
		return false
	case grave[head]:
		return recordNouns[word]
	}
	return generic[word] && (word != "name" || s.kind != buttonLabel)
}

// onlySpellsOut reports whether the extra words only say what the shorter label already meant.
func (s surplus) onlySpellsOut() bool {
	verbAt := slices.IndexFunc(s.label, IsVerb)
	isAction := s.kind == buttonLabel && verbAt >= 0
	addsVerb := isAction && slices.Contains(s.extra, s.label[verbAt])
	repeatsSection := len(Without(s.extra, s.section)) == 0
	switch {
	case addsVerb && (s.leads(s.extra[0]) || !anyOf(s.shared, harmless)), anyOf(s.extra, failures):
		return false
	case len(Without(s.extra, s.row)) == 0:
		return true
	case len(s.extra) > mostAdded, slices.ContainsFunc(s.extra, isIdentifier), isAction && grave[s.shared[0]]:
		return false
	case !isAction && repeatsSection && !anyOf(s.extra, scopeWords), s.namesNextStep():
		return true
	case s.addsContrast():
		return false
	case repeatsSection:
		return true
	case s.leads(s.extra[0]):
		return false
	case isAction:
		return s.namesObject()
	}
	return s.sameFallback || s.kind == headingLabel
}

func isIdentifier(word string) bool { return words.Token{Text: word}.IsIdentifier() }

// namesNextStep reports whether "Continue" has become "Continue to payment" or the like.
func (s surplus) namesNextStep() bool {
	continuesTo := len(s.label) > 1 && s.label[0] == "continue" && s.label[1] == "to"
	return continuesTo && slices.Equal(s.shared, s.label[:1]) && !anyOf(s.extra, grave)
}

func (s surplus) addsContrast() bool {
	return slices.ContainsFunc(s.extra, func(word string) bool {
		return contrasts[word] && word != "account" || IsGrave(word)
	})
}

// namesObject reports whether a harmless verb has only gained its object. "Send" may become "Send message",
// but where the message goes is news.
func (s surplus) namesObject() bool {
	verb := s.shared[0]
	firstExtra := slices.Index(s.label, s.extra[0])
	qualifiesObject := slices.ContainsFunc(s.shared[1:], func(word string) bool {
		return !generic[word] && slices.Index(s.label, word) > firstExtra
	})
	if !harmless[verb] || qualifiesObject {
		return false
	}
	namesPlace := slices.ContainsFunc(Without(s.label, s.shared), func(word string) bool {
		return directions[word] || joiners[word] && word != "of" && word != "for" && word != "about"
	})
	onlyPlace := strings.Join(s.extra, " ")
	isUsualPlace := movingVerbs[verb] || onlyPlace == "cart" || verb == "login" && onlyPlace == "account"
	return !namesPlace || isUsualPlace
}
