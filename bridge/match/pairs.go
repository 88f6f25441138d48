package match

import (
	"slices"
	"strings"
	"unicode"

	"gateway/bridge/match/words"
)

// dropMispaired removes the findings of a need that belongs with its neighbour and is found only apart from it.
// A row with "Ann Smith" and "Bob Lee" has both words of "Ann Lee", and is not hers.
func (a *account) dropMispaired() {
	var lost []int
	for i := range a.needs {
		if len(a.found[i]) == 0 {
			continue
		}
		if a.isOnlyMentioned(i) || a.isTurnedRound(i) || a.isStrayNumber(i) || i > 0 && !a.isPaired(i) {
			lost = append(lost, i)
		}
	}
	for _, i := range lost {
		a.found[i] = nil
	}
}

// isPaired reports whether a need is found in a way that agrees with the need before it.
func (a *account) isPaired(at int) bool {
	first := a.needs[at-1]
	second := a.needs[at]
	var agree func(x, y finding) bool
	switch {
	case second.isNumber() && second.adjacent && isCurrency(first.text):
		agree = areNeighbours
	case second.isNumber() && second.adjacent && a.labelsNumber(at-1):
		return slices.ContainsFunc(a.found[at], func(f finding) bool { return a.isNumberOf(first, f) })
	case first.isNumber() && second.adjacent && second.isProperName() && a.isFrom(at-1, fromRow) && !a.isLabelled(at-1):
		// "3 March" is not a row with "3 April" and "March Ltd".
		agree = areNeighbours
	case slices.Contains(second.before, "to") && !IsVerb(first.key):
		agree = areInOrder
	case !second.adjacent || first.part != content || second.part != content || first.kind != nil || second.kind != nil:
		return true
	case first.isProperName() && second.isProperName():
		agree = areOneName
	case first.isSpecific() || second.isSpecific():
		return true
	default:
		agree = areOneThing
	}
	for _, x := range a.found[at-1] {
		if slices.ContainsFunc(a.found[at], func(y finding) bool { return agree(x, y) }) {
			return true
		}
	}
	return len(a.found[at-1]) == 0
}

func areNeighbours(x, y finding) bool {
	return x.tokenized == y.tokenized && (x.to == y.from || y.to == x.from)
}

// areInOrder tells "Oslo to Rome" from "Rome to Oslo".
func areInOrder(x, y finding) bool {
	switch {
	case y.wordBefore() == "to" || strings.EqualFold(y.column, "to"):
		return true
	case x.tokenized == y.tokenized:
		return x.from < y.from
	case x.source == fromRow && y.source == fromRow:
		return x.place < y.place
	}
	return true
}

// areOneName accepts a name with a middle name, turned round, or spread over two cells.
func areOneName(x, y finding) bool {
	if x.tokenized == y.tokenized {
		skipsOne := y.from == x.to+1 && x.tokens[x.to].Capital && !x.tokens[x.to].AfterPunctuation
		return areNeighbours(x, y) || skipsOne || x.source == fromName && x.isTitleCase()
	}
	// The words of a label may be capitalised too, as in "Message Ann".
	isLabel := func(f finding) bool {
		return f.source <= fromHint && (f.isWhole() || f.from == 0 && !f.continuesName())
	}
	return isLabel(x) || isLabel(y) || !x.continuesName() && !y.followsName()
}

// isTitleCase reports whether the passage is a label or a title whose words all have capitals, rather than names.
func (f finding) isTitleCase() bool {
	return !slices.ContainsFunc(f.tokens, func(t words.Token) bool { return !t.Capital || t.AfterPunctuation })
}

// continuesName and followsName report whether a finding is only the start, or only the end, of a longer name.
func (f finding) continuesName() bool {
	return f.to < len(f.tokens) && f.tokens[f.to].Capital && !f.tokens[f.to].AfterPunctuation
}

func (f finding) followsName() bool {
	return f.from > 0 && f.tokens[f.from-1].Capital && !f.tokens[f.from].AfterPunctuation
}

// areOneThing rejects "blue teapot" for a "Red teapot" whose row says "also in blue", and for a "Blue kettle"
// under the heading "Teapots and kettles".
func areOneThing(x, y finding) bool {
	if x.tokenized == y.tokenized || x.source <= fromHint || y.source <= fromHint {
		return true
	}
	isWord := func(text string) bool { return text != "" && !words.IsStop(text) && !isIdentifier(text) }
	otherNoun := x.subject && isWord(x.wordAfter()) && !x.continuesName() && len(y.words) > 1
	otherQuality := y.subject && isWord(y.wordBefore()) && x.source == fromRow && !x.isWhole()
	return !otherNoun && !otherQuality
}

func (a *account) isLabelled(at int) bool {
	return at > 0 && a.needs[at].adjacent && (a.labelsNumber(at-1) || isCurrency(a.needs[at-1].text))
}

// isStrayNumber reports whether a whole number that stands for the record, as in "delete #12", is found only as
// one of the row's other figures.
func (a *account) isStrayNumber(at int) bool {
	n := a.needs[at]
	hasUnit := at+1 < len(a.needs) && a.needs[at+1].adjacent && a.needs[at+1].kind == nil
	if !n.isNumber() || strings.ContainsAny(n.text, ".,") || hasUnit || a.isLabelled(at) || !a.isBareObject(at) {
		return false
	}
	noLabel := need{text: "#", key: "#"}
	return !slices.ContainsFunc(
		a.found[at],
		func(f finding) bool { return f.source != fromRow || a.isNumberOf(noLabel, f) },
	)
}

// labelsNumber reports whether a need says what the number after it is, as "order" does in "order 12".
func (a *account) labelsNumber(at int) bool {
	n := a.needs[at]
	isOwnAction := IsVerb(n.key) && !alsoNouns[n.key]
	return (n.part == content || n.part == framing) && n.kind == nil && !isOwnAction && !n.isIdentifier()
}

// isNumberOf reports whether a number is the one that a label means. It is if the label is beside it or heads its
// column. Otherwise it must be the row's first number, and no amount.
func (a *account) isNumberOf(label need, f finding) bool {
	isLabel := func(text string) bool { return keyOf(text) == label.key || text == label.text }
	before := slices.DeleteFunc(slices.Clone(f.texts[:f.from]), func(text string) bool { return numberWords[text] })
	switch {
	case len(before) > 0 && isLabel(before[len(before)-1]), slices.ContainsFunc(words.All(f.column), isLabel):
		return true
	case label.isProperName() && isLabel(f.wordAfter()):
		// "April 14" is "14 April".
		return true
	case isCurrency(f.wordBefore()) || isCurrency(f.wordAfter()):
		return false
	case f.source != fromRow:
		return !slices.ContainsFunc(f.texts[:f.from], isIdentifier)
	}
	for _, p := range a.reader.rowPassages(a.control) {
		at := slices.IndexFunc(p.texts, isLabel)
		hasOtherNumber := at >= 0 && at+1 < len(p.texts) && hasDigit(p.texts[at+1])
		if hasOtherNumber || slices.ContainsFunc(words.All(p.column), isLabel) && hasDigit(p.text) {
			return false
		}
	}
	const shortestID = 3
	isMarkedAsID := strings.Contains(f.text, "#"+f.texts[f.from]) ||
		f.isWhole() && f.column == "" && len(f.text) > shortestID
	earlier := slices.Concat(a.control.RowTexts()[:min(f.place, len(a.control.RowTexts()))], f.texts[:f.from])
	return isMarkedAsID || f.subject && f.from == 0 ||
		!slices.ContainsFunc(earlier, hasDigit) && (f.place == 0 || f.subject)
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

// isTurnedRound reports whether the description has "to" before a word where the control has "from", or the reverse.
func (a *account) isTurnedRound(at int) bool {
	asked := slices.DeleteFunc(slices.Clone(a.needs[at].before), func(word string) bool { return !directions[word] })
	if len(asked) == 0 {
		return false
	}
	return !slices.ContainsFunc(a.found[at], func(f finding) bool {
		before := slices.DeleteFunc(slices.Clone(f.texts[:f.from]), words.IsDeterminer)
		said := fold(f.column)
		if len(before) > 0 {
			said = before[len(before)-1]
		}
		return !directions[said] || said == asked[0]
	})
}
