package match

import (
	"slices"
	"strings"

	"gateway/bridge/match/words"
)

// isLabelled reports whether the number at keyword at has a label or a currency before it: "order 12" or "$12".
func (e *evaluation) isLabelled(at int) bool {
	return at > 0 && e.keywords[at].adjacent && (e.labelsNumber(at-1) || isCurrency(e.keywords[at-1].text))
}

// isUnrelatedNumber reports whether a whole number that stands for the record, as in "delete #12", is found only as
// one of the row's other figures, such as a quantity.
func (e *evaluation) isUnrelatedNumber(at int) bool {
	kw := e.keywords[at]
	hasUnit := at+1 < len(e.keywords) && e.keywords[at+1].adjacent && e.keywords[at+1].kind == nil
	if !kw.isNumber() || strings.ContainsAny(kw.text, ".,") || hasUnit || e.isLabelled(at) || !e.isBareObject(at) {
		return false
	}
	// The description gives no label, so use one that matches no word of the row.
	noLabel := keyword{text: "#", key: "#"}
	identifiesRecord := func(h hit) bool { return h.source != fromRow || e.isNumberOf(noLabel, h) }
	return !slices.ContainsFunc(e.hits[at], identifiesRecord)
}

// labelsNumber reports whether keyword number at can be the label of a number, as "order" is in "order 12".
func (e *evaluation) labelsNumber(at int) bool {
	kw := e.keywords[at]
	isWord := kw.class == contentWord || kw.class == framingWord
	return isWord && kw.kind == nil && !isOnlyVerb(kw.key) && !kw.isIdentifier()
}

// isNumberOf reports whether the number at a hit is the one that a label refers to, as "order" does in "order 12". It
// is if the label is beside the number or heads its column. Otherwise the number must not be an amount of money. In a
// row it must also look like the row's id, and the label must not belong to another number there.
func (e *evaluation) isNumberOf(label keyword, h hit) bool {
	isLabel := func(text string) bool { return keyOf(text) == label.key || text == label.text }
	before := withoutSet(h.texts[:h.from], numberWords)
	followsLabel := len(before) > 0 && isLabel(before[len(before)-1])
	switch {
	case followsLabel, slices.ContainsFunc(words.All(h.column), isLabel):
		return true
	case label.isProperName() && isLabel(h.wordAfter()):
		// "April 14" is "14 April".
		return true
	case isCurrency(h.wordBefore()) || isCurrency(h.wordAfter()):
		return false
	case h.source != fromRow:
		// Outside a row, as in a heading, the number must be the first identifier of its text.
		return !slices.ContainsFunc(h.texts[:h.from], isIdentifier)
	}
	for _, p := range e.index.rowPassages(e.control) {
		at := slices.IndexFunc(p.texts, isLabel)
		labelsOtherNumber := at >= 0 && at+1 < len(p.texts) && hasDigit(p.texts[at+1])
		headsOtherNumber := slices.ContainsFunc(words.All(p.column), isLabel) && hasDigit(p.text)
		if labelsOtherNumber || headsOtherNumber {
			return false
		}
	}
	return e.looksLikeRowID(h)
}

// looksLikeRowID reports whether the number at a hit in a row is probably the row's id.
func (e *evaluation) looksLikeRowID(h hit) bool {
	// A number that is a whole cell with no header counts as an id only if it has this many characters.
	const minIDLength = 4
	hasHash := strings.Contains(h.text, "#"+h.texts[h.from])
	isLongAndAlone := h.isWhole() && h.column == "" && len(h.text) >= minIDLength
	startsSubject := h.subject && h.from == 0
	rowTexts := e.control.RowTexts()
	earlier := slices.Concat(rowTexts[:min(h.position, len(rowTexts))], h.texts[:h.from])
	isFirstNumber := !slices.ContainsFunc(earlier, hasDigit) && (h.position == 0 || h.subject)
	return hasHash || isLongAndAlone || startsSubject || isFirstNumber
}
