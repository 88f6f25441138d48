package match

import (
	"regexp"
	"slices"
	"strings"

	"gateway/bridge/match/words"
)

// labelKind is the sort of thing that a label names. Each kind may be reworded in different ways.
type labelKind int

const (
	buttonLabel labelKind = iota
	fieldLabel
	headingLabel
)

// labelComparer decides whether two labels are rewordings of each other. Stopping a recipe costs the caller a turn,
// but pressing the wrong button may cost far more, so any difference that is not known to be harmless counts as a
// change of meaning.
type labelComparer struct {
	kind labelKind
	// row and section have the canonical words of the control's row and of its headings.
	row, section []string
	// sameFallback is set if the control still has an attribute that was saved to identify it: its test id, field name,
	// href, id or icon.
	sameFallback bool
}

// stepCount matches the "2 of 3" in a wizard's heading. The total may change without changing the step.
var stepCount = regexp.MustCompile(`(\d) of \d+`)

// same reports whether two labels clearly mean the same.
func (c labelComparer) same(was, now string) bool {
	if c.kind == headingLabel {
		was = stepCount.ReplaceAllString(was, "$1")
		now = stepCount.ReplaceAllString(now, "$1")
	}
	if sameNormalized(was, now) {
		return true
	}
	before := CanonicalWords(was)
	after := CanonicalWords(now)
	shared := Shared(before, after)
	sharesOnlyPrepositions := len(withoutSet(withoutSet(shared, joiners), directions)) == 0
	if sharesOnlyPrepositions {
		return false
	}
	changesNumber := containsAny(shared, riskyVerbs) && pluralises(was, now) // "Delete file" and "Delete files".
	if changesNumber || changesName(was, now) || changesName(now, was) || reorders(was, now) {
		return false
	}
	older := labelDiff{labelComparer: c, label: before, shared: shared, extra: Without(before, after)}
	newer := labelDiff{labelComparer: c, label: after, shared: shared, extra: Without(after, before)}
	if older.reversesMeaning() || newer.reversesMeaning() {
		return false
	}
	older.extra = slices.DeleteFunc(older.extra, older.isRedundant)
	newer.extra = slices.DeleteFunc(newer.extra, newer.isRedundant)
	switch {
	case len(older.extra) > 0 && len(newer.extra) > 0:
		return false
	case len(older.extra) > 0:
		return older.onlyClarifies()
	case len(newer.extra) > 0:
		return newer.onlyClarifies()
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

// changesName reports whether label has only part of a proper name that other has, as "Ann" has of "Ann Lee".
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

// reorders reports whether two labels have their shared words in a different order that changes the meaning.
// "Date of birth" may become "Birth date", but "Low to high" may not become "High to low".
func reorders(was, now string) bool {
	before := CanonicalWords(was)
	after := CanonicalWords(now)
	shared := Shared(before, after)
	if slices.Equal(shared, Shared(after, before)) {
		return false
	}
	hasJoiner := strings.ContainsAny(was+now, ",(") || containsAny(before, joiners) || containsAny(after, joiners)
	return containsAny(shared, directions) || !hasJoiner
}
