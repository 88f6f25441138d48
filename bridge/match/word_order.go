package match

import (
	"slices"
	"strings"

	"gateway/bridge/match/words"
)

// dropMisplacedHits removes the hits of keywords that are in the right row but in the wrong place within it. A row
// with "Ann Smith" and "Bob Lee" has both words of "Ann Lee", and is not her row.
func (e *evaluation) dropMisplacedHits() {
	// All keywords are checked before any hit is removed, since each check looks at the neighbours' hits.
	var misplaced []int
	for i := range e.keywords {
		if len(e.hits[i]) == 0 {
			continue
		}
		if e.isOnlyMentioned(i) || e.hasOppositeDirection(i) || e.isUnrelatedNumber(i) || !e.agreesWithPrevious(i) {
			misplaced = append(misplaced, i)
		}
	}
	for _, i := range misplaced {
		e.hits[i] = nil
	}
}

// agreesWithPrevious reports whether keyword number at is found in the right relation to the keyword before it.
func (e *evaluation) agreesWithPrevious(at int) bool {
	if at == 0 {
		return true
	}
	first := e.keywords[at-1]
	second := e.keywords[at]
	endsInNumber := second.adjacent && second.isNumber()
	mayBeDate := second.adjacent && first.isNumber() && second.isProperName()
	bothContent := first.class == contentWord && second.class == contentWord && first.kind == nil && second.kind == nil
	var agree func(x, y hit) bool
	switch {
	case endsInNumber && isCurrency(first.text):
		agree = areNeighbours
	case endsInNumber && e.labelsNumber(at-1):
		return slices.ContainsFunc(e.hits[at], func(h hit) bool { return e.isNumberOf(first, h) })
	case mayBeDate && e.isFrom(at-1, fromRow) && !e.isLabelled(at-1):
		// "3 March" does not match a row with "3 April" and "March Ltd".
		agree = areNeighbours
	case slices.Contains(second.before, "to") && !IsVerb(first.key):
		agree = areInOrder
	case !second.adjacent || !bothContent:
		return true
	case first.isProperName() && second.isProperName():
		agree = areOneName
	case first.isSpecific() || second.isSpecific():
		return true
	default:
		agree = areOneThing
	}
	for _, x := range e.hits[at-1] {
		if slices.ContainsFunc(e.hits[at], func(y hit) bool { return agree(x, y) }) {
			return true
		}
	}
	// If the previous keyword was not found at all, there is nothing to disagree with.
	return len(e.hits[at-1]) == 0
}

// areNeighbours reports whether two hits are next to each other in one text, in either order.
func areNeighbours(x, y hit) bool {
	return x.tokenized == y.tokenized && (x.to == y.from || y.to == x.from)
}

// areInOrder reports whether x can be the origin and y the destination. It tells "Oslo to Rome" from "Rome to Oslo".
func areInOrder(x, y hit) bool {
	switch {
	case y.wordBefore() == "to" || strings.EqualFold(y.column, "to"):
		return true
	case x.tokenized == y.tokenized:
		return x.from < y.from
	case x.source == fromRow && y.source == fromRow:
		return x.position < y.position
	}
	return true
}

// areOneName reports whether two hits are parts of one proper name. The name may have a middle name, be reversed, or
// be spread over two cells.
func areOneName(x, y hit) bool {
	if x.tokenized == y.tokenized {
		skipsMiddleName := y.from == x.to+1 && x.continuesName()
		return areNeighbours(x, y) || skipsMiddleName || (x.source == fromName && x.isTitleCase())
	}
	// One of the capitalised words may be the control's label and not a name at all, as in "Message Ann".
	isLabel := func(h hit) bool {
		startsText := h.from == 0 && !h.continuesName()
		return h.source <= fromHint && (h.isWhole() || startsText)
	}
	return isLabel(x) || isLabel(y) || (!x.continuesName() && !y.followsName())
}

// isTitleCase reports whether every word of the hit's passage is capitalised, so that capitals do not indicate names.
func (h hit) isTitleCase() bool {
	return !slices.ContainsFunc(h.tokens, func(t words.Token) bool { return !t.Capital || t.AfterPunctuation })
}

// continuesName reports whether the next token is capitalised, so that the hit is the start of a longer name.
func (h hit) continuesName() bool {
	return h.to < len(h.tokens) && h.tokens[h.to].Capital && !h.tokens[h.to].AfterPunctuation
}

// followsName reports whether the previous token is capitalised, so that the hit is the end of a longer name.
func (h hit) followsName() bool {
	return h.from > 0 && h.tokens[h.from-1].Capital && !h.tokens[h.from].AfterPunctuation
}

// areOneThing reports whether an adjective x and a noun y describe the same thing. "Blue teapot" matches neither a
// "Red teapot" whose row says "also in blue", nor a "Blue kettle" under the heading "Teapots and kettles".
func areOneThing(x, y hit) bool {
	// Hits always agree if they are in one text, or if either is in the control's name or hints.
	if x.tokenized == y.tokenized || x.source <= fromHint || y.source <= fromHint {
		return true
	}
	isWord := func(text string) bool { return text != "" && !words.IsStop(text) && !isIdentifier(text) }
	otherNoun := x.subject && isWord(x.wordAfter()) && !x.continuesName() && len(y.words) > 1
	otherAdjective := y.subject && isWord(y.wordBefore()) && x.source == fromRow && !x.isWhole()
	return !otherNoun && !otherAdjective
}

// hasOppositeDirection reports whether the description has "to" before keyword number at and every hit has "from",
// or the reverse.
func (e *evaluation) hasOppositeDirection(at int) bool {
	asked := filter(e.keywords[at].before, func(word string) bool { return directions[word] })
	if len(asked) == 0 {
		return false
	}
	for _, h := range e.hits[at] {
		before := slices.DeleteFunc(slices.Clone(h.texts[:h.from]), words.IsDeterminer)
		direction := fold(h.column)
		if len(before) > 0 {
			direction = before[len(before)-1]
		}
		if !directions[direction] || direction == asked[0] {
			return false
		}
	}
	return true
}
