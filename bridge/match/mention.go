package match

import (
	"slices"
	"strings"

	"gateway/bridge/match/words"
)

// isOnlyMentioned reports whether a need is found only where the control's row speaks of another record, such as
// a person's manager or the database that it is a copy of, while the description has nothing of the row's own subject.
func (a *account) isOnlyMentioned(at int) bool {
	if a.control.Subject() == "" ||
		slices.ContainsFunc(slices.Concat(a.found...), func(f finding) bool { return f.subject }) {
		return false
	}
	return !slices.ContainsFunc(a.found[at], func(f finding) bool {
		isMention := f.source == fromRow && (a.isLikeSubject(at, f) || a.isInSentence(at, f))
		return !isMention || a.namesColumn(f.column)
	})
}

// isLikeSubject reports whether a finding names the same sort of thing as the row's subject does.
func (a *account) isLikeSubject(at int, f finding) bool {
	subject := a.reader.tokenize(a.control.Subject())
	if a.reader.referring[f.column] || isFullName(subject) && isFullName(f.tokenized) && a.isBareObject(at) {
		return true
	}
	if !a.needs[at].isIdentifier() || len(subject.tokens) != 1 || !subject.tokens[0].IsIdentifier() {
		return false
	}
	own := subject.tokens[0]
	asked := a.needs[at].tokens[0]
	bothAddresses := strings.Contains(own.Text, "@") && strings.Contains(asked.Text, "@")
	return bothAddresses || own.Parts() != nil && asked.Parts() != nil && own.Parts()[0] == asked.Parts()[0]
}

func isFullName(t *tokenized) bool {
	isNamePart := func(token words.Token) bool { return isProperName(token) && !token.IsIdentifier() }
	return len(t.tokens) == 2 && isNamePart(t.tokens[0]) && isNamePart(t.tokens[1])
}

// isInSentence reports whether a name or an identifier follows a preposition, as in "Successor of Gemini", and the
// description gives it as the record itself.
func (a *account) isInSentence(at int, f finding) bool {
	from := f.from
	for from > 0 && isProperName(f.tokens[from]) && isProperName(f.tokens[from-1]) {
		from--
	}
	if from == 0 || len(f.tokens) == 0 || !words.IsPreposition(f.texts[from-1]) {
		return false
	}
	token := f.tokens[f.from]
	isSpecific := isProperName(token) || token.IsIdentifier() && !a.needs[at].isNumber()
	hasRestOfSentence := false
	for i := range from {
		hasRestOfSentence = hasRestOfSentence || a.hasFindingAt(f.passage, i)
	}
	// In "Ann's comment" and "the Rome flight" the name only says which record is meant.
	qualifiesNoun := at+1 < len(a.needs) && a.needs[at+1].kind == nil && !a.needs[at+1].isSpecific()
	return isSpecific && !hasRestOfSentence && !qualifiesNoun && a.isBareObject(at) &&
		!slices.Contains(a.needs[a.startOfName(at)].before, f.texts[from-1])
}

// startOfName returns the first of the adjacent needs of the control's row that end with the one at an index.
func (a *account) startOfName(at int) int {
	for at > 0 && a.needs[at].adjacent && a.isFrom(at-1, fromRow) {
		at--
	}
	return at
}

// isBareObject reports whether a need is given as the record itself, and not as a place that the record is in or from.
func (a *account) isBareObject(at int) bool {
	before := a.needs[a.startOfName(at)].before
	return len(before) == 0 || !qualifiers[before[len(before)-1]]
}

func (a *account) namesColumn(header string) bool {
	return slices.ContainsFunc(a.needs, func(n need) bool { return slices.Contains(Terms(header), words.Stem(n.key)) })
}
