package match

import (
	"slices"
	"strings"

	"gateway/bridge/match/words"
)

// isOnlyMentioned reports whether keyword number at is found only where the control's row mentions another record,
// such as a person's manager or the database that was copied. It is false if the description also matches the row's
// own subject, or names the column of the mention.
func (e *evaluation) isOnlyMentioned(at int) bool {
	if e.control.Subject() == "" || slices.ContainsFunc(slices.Concat(e.hits...), hit.isInSubject) {
		return false
	}
	for _, h := range e.hits[at] {
		isMention := h.source == fromRow && (e.isLikeSubject(at, h) || e.isInSentence(at, h))
		if !isMention || e.namesColumn(h.column) {
			return false
		}
	}
	return true
}

func (h hit) isInSubject() bool { return h.subject }

// isLikeSubject reports whether a hit is the same sort of thing as the row's subject, and so probably another record:
// the hit is in a column that names other rows' subjects, or both are full names, both are email addresses, or both are
// identifiers with the same first part.
func (e *evaluation) isLikeSubject(at int, h hit) bool {
	subject := e.index.tokenize(e.control.Subject())
	if e.index.referenceColumns[h.column] {
		return true
	}
	if isFullName(subject) && isFullName(h.tokenized) && e.isBareObject(at) {
		return true
	}
	if !e.keywords[at].isIdentifier() || len(subject.tokens) != 1 || !subject.tokens[0].IsIdentifier() {
		return false
	}
	own := subject.tokens[0]
	asked := e.keywords[at].tokens[0]
	bothAddresses := strings.Contains(own.Text, "@") && strings.Contains(asked.Text, "@")
	sameFirstPart := len(own.Parts()) > 0 && len(asked.Parts()) > 0 && own.Parts()[0] == asked.Parts()[0]
	return bothAddresses || sameFirstPart
}

// isFullName reports whether a text is exactly two proper names, like "Ann Lee".
func isFullName(t *tokenized) bool {
	isNamePart := func(token words.Token) bool { return isProperName(token) && !token.IsIdentifier() }
	return len(t.tokens) == 2 && isNamePart(t.tokens[0]) && isNamePart(t.tokens[1])
}

// isInSentence reports whether a hit is a name or an identifier that follows a preposition in the row, as in
// "Successor of Gemini", while the description uses it as the record itself, as in "delete Gemini".
func (e *evaluation) isInSentence(at int, h hit) bool {
	nameStart := h.from
	for nameStart > 0 && isProperName(h.tokens[nameStart]) && isProperName(h.tokens[nameStart-1]) {
		nameStart--
	}
	if nameStart == 0 || len(h.tokens) == 0 || !words.IsPreposition(h.texts[nameStart-1]) {
		return false
	}
	for i := range nameStart {
		if e.hasHitAt(h.passage, i) {
			return false // The description has the start of the sentence too.
		}
	}
	token := h.tokens[h.from]
	isSpecific := isProperName(token) || (token.IsIdentifier() && !e.keywords[at].isNumber())
	// In "Ann's comment" and "the Rome flight" the name only says which record is meant.
	qualifiesNoun := at+1 < len(e.keywords) && e.keywords[at+1].kind == nil && !e.keywords[at+1].isSpecific()
	repeatsPreposition := slices.Contains(e.keywords[e.startOfName(at)].before, h.texts[nameStart-1])
	return isSpecific && !qualifiesNoun && e.isBareObject(at) && !repeatsPreposition
}

// startOfName returns the index of the first keyword of the name that ends at keyword number at. A name is a run of
// adjacent keywords that are found in the control's row.
func (e *evaluation) startOfName(at int) int {
	for at > 0 && e.keywords[at].adjacent && e.isFrom(at-1, fromRow) {
		at--
	}
	return at
}

// isBareObject reports whether keyword number at stands for the record itself ("delete Oslo"), rather than for an
// attribute of the record ("the flight from Oslo").
func (e *evaluation) isBareObject(at int) bool {
	before := e.keywords[e.startOfName(at)].before
	return len(before) == 0 || !attributeMarkers[before[len(before)-1]]
}

// namesColumn reports whether the description has a word of a column header.
func (e *evaluation) namesColumn(header string) bool {
	isInHeader := func(kw keyword) bool { return slices.Contains(Terms(header), words.Stem(kw.key)) }
	return slices.ContainsFunc(e.keywords, isInHeader)
}
