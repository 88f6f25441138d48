package match

import (
	"slices"
	"strings"

	"gateway/bridge/match/words"
)

// evaluation is the result of comparing one control with a description. The description is a list of keywords
// (keyword.go), and each text in or around the control is a passage (passage.go). A hit is an occurrence of a keyword
// in a passage. The methods refer to a keyword by its index, at.
type evaluation struct {
	Description
	control *Control
	index   *pageIndex
	// hits has the occurrences of each keyword, those nearest to the control first.
	hits [][]hit
	// missing are the keywords that the control does not match.
	missing []string
	// unwanted are the words of the control's name that make it do something other than was asked.
	unwanted []string
	// nameMatches is set if a keyword is in the control's name or hints.
	nameMatches bool
	// kindMatches is set if the control is of the kind that the description names.
	kindMatches bool
	// ticksBox is set if the control is a checkbox and the description starts with a verb such as "tick".
	ticksBox  bool
	penalties penalty
}

// penalty is a bit set of reasons to prefer another control that also matches every keyword.
type penalty int

const (
	// The function best (find.go) applies these three first, in this order.
	plainText       penalty = 1 << iota // The control is only text.
	coveredByDialog                     // A dialog covers the control.
	notNamed                            // No keyword is in the control's name.

	// These are the unorderedPenalties.
	longerName     // The name has words that the description lacks.
	longerText     // The description has only part of a text around the control.
	byContext      // A keyword is found around the control, not in it.
	byPage         // A keyword is found only in the page's heading, title, URL or breadcrumbs.
	notSubject     // The keywords found in the row are not in its subject.
	similarKind    // The control is only similar to the kind that was asked for.
	otherVerb      // A risky verb is found in another form, or a keyword is in a named control's hints.
	droppedGesture // The description's first verb, such as "open", is not in the name.

	// These three break the remaining ties, in this order.
	otherForm // A keyword is found in another form, such as a plural or a synonym, or as a hint.
	otherCase // A quotation differs in case.
	container // The control holds other content.
)

// unorderedPenalties are the penalties of which none is worse than another.
const unorderedPenalties = longerName | longerText | byContext | byPage | notSubject | similarKind | otherVerb |
	droppedGesture

func (e *evaluation) penalizeIf(holds bool, reason penalty) {
	if holds {
		e.penalties |= reason
	}
}

func (e *evaluation) has(p penalty) bool { return e.penalties&p != 0 }

// isMatch reports whether the control may be returned as a match. The control must have every keyword and no unwanted
// word. It must also be singled out by its name, its kind or its position, or be the described row itself: matching
// surroundings are not enough.
func (e *evaluation) isMatch() bool {
	if len(e.missing) > 0 || len(e.unwanted) > 0 {
		return false
	}
	return e.nameMatches || (e.kindMatches && !e.isOtherLinkOfSentence()) || e.PicksFromList() || e.isRecordItself()
}

// isOtherLinkOfSentence reports whether the control is a link that merely shares a sentence with the keyword that was
// meant as its name. "The terms link" is not the link "privacy policy" in "Read the terms and our privacy policy".
func (e *evaluation) isOtherLinkOfSentence() bool {
	if e.control.Role != "link" {
		return false
	}
	for i, kw := range e.keywords {
		givesPlace := slices.ContainsFunc(kw.before, func(link string) bool {
			return slices.ContainsFunc(strings.Fields(link), words.IsPreposition)
		})
		if !e.isFrom(i, fromRow) || givesPlace {
			continue
		}
		text := e.hits[i][0].passage
		// A text with a stop word, such as "the", is taken to be a sentence.
		if slices.ContainsFunc(text.texts, words.IsStop) && !e.covers(text) {
			return true
		}
	}
	return false
}

// isRecordItself reports whether the control is a clickable row or card with no name, and the description picks it.
func (e *evaluation) isRecordItself() bool {
	return e.control.Name == "" && (e.control.Role == "row" || e.control.Role == "listitem") && e.picksRow()
}

// evaluate compares one control with the description.
func (d Description) evaluate(c *Control, index *pageIndex) *evaluation {
	e := &evaluation{Description: d, control: c, index: index, hits: make([][]hit, len(d.keywords))}
	e.collectHits()
	e.dropListWideHits()
	e.dropMisplacedHits()
	e.nameMatches = e.isNamed()
	e.checkKeywords()
	e.checkName()
	e.checkContext()
	return e
}

// collectHits looks for each keyword in each of the control's passages.
func (e *evaluation) collectHits() {
	passages := e.index.passagesOf(e.control)
	for i, kw := range e.keywords {
		if kw.class == pickingWord {
			continue
		}
		for _, p := range passages {
			// A word for a kind is matched against the control's role. It is searched for as text only in the name
			// ("Copy link") or, if it is capitalised, in the row.
			if kw.kind == nil || p.source == fromName || (p.source == fromRow && kw.tokens[0].Capital) {
				e.hits[i] = append(e.hits[i], e.findHits(i, p, e.control)...)
			}
		}
		// Any button that submits a form is "the submit button".
		if kw.text == "submit" && e.control.Submits && len(e.hits[i]) == 0 {
			implied := passage{tokenized: e.index.tokenize(kw.text), source: fromHint}
			e.hits[i] = []hit{{passage: implied, span: span{0, 1}}}
		}
	}
}

// isFrom reports whether the nearest hit of keyword number at is in one of the given sources.
func (e *evaluation) isFrom(at int, sources ...source) bool {
	return len(e.hits[at]) > 0 && slices.Contains(sources, e.hits[at][0].source)
}

// picksRow reports whether a keyword singles out the control's row. A picking word does, and so does a keyword that is
// found in the row, or found in the control's name and is neither a verb nor a kind.
func (e *evaluation) picksRow() bool {
	for i, kw := range e.keywords {
		inOwnName := e.isFrom(i, fromName) && !IsVerb(kw.key) && kw.kind == nil
		if kw.class == pickingWord || (kw.class != framingWord && (e.isFrom(i, fromRow) || inOwnName)) {
			return true
		}
	}
	return false
}

// dropListWideHits removes the hits that a list item has only through the headings above the whole list, where they
// would let it pass for another item. On a page headed "shop-db", not every row's Delete button deletes shop-db.
func (e *evaluation) dropListWideHits() {
	if !e.control.InList() {
		return
	}
	picksRow := e.picksRow()
	for i, kw := range e.keywords {
		namesSomeRow := e.index.subjectWords[words.Singular(kw.text)] && kw.class != framingWord
		e.hits[i] = slices.DeleteFunc(e.hits[i], func(h hit) bool {
			// A text of the whole page counts only if another keyword picks the row, and no row is named by this word.
			if h.source == fromPage {
				return !picksRow || namesSomeRow
			}
			isPartOfHeading := h.source == fromSurroundings && len(h.words) > 1 && !e.covers(h.passage)
			return isPartOfHeading && namesSomeRow
		})
	}
}

// checkKeywords records the keywords that the control does not match, and whether it is of the kind asked for.
func (e *evaluation) checkKeywords() {
	var unmatchedKinds []string
	for i, kw := range e.keywords {
		switch {
		case kw.class == pickingWord:
			// pickFromLists applies this word later.
		case kw.kind != nil && e.isOfKind(kw.kind):
			e.kindMatches = true
			e.penalizeIf(!kw.kind.includes(e.control) && !e.isFrom(i, fromName), similarKind)
		case e.isFrom(i, fromName, fromHint):
			// The control's name or hints have the keyword.
		case i == 0 && len(e.keywords) > 1 && e.takesGesture(kw.key):
			// "Select Bob" more likely means a checkbox than a link.
			isBoxGesture := gestures["boxes"][kw.key]
			e.ticksBox = isBoxGesture && e.control.Can("check")
			e.kindMatches = e.kindMatches || e.ticksBox
			e.penalizeIf(isBoxGesture && !e.ticksBox, similarKind)
			// With byContext too, the link "Alice" loses to the button "Open" in her row for "open Alice".
			e.penalties |= droppedGesture | byContext
		case kw.kind != nil && len(e.hits[i]) == 0:
			unmatchedKinds = append(unmatchedKinds, kw.text)
		case kw.class == framingWord && !e.isObjectOfRiskyVerb(i):
			// A framing word need not be found.
		case len(e.hits[i]) == 0, e.isRequestedAction(i):
			e.missing = append(e.missing, kw.text)
		}
	}
	// One matching kind is enough: in "the delete link in the billing tab", the control is not also a tab.
	if !e.kindMatches {
		e.missing = append(e.missing, unmatchedKinds...)
	}
}

// isOfKind reports whether the control is of a kind. A similar kind counts only if the control's name matches too, or
// the control has no real role, or it is a checkbox.
func (e *evaluation) isOfKind(k *kind) bool {
	c := e.control
	allowsSimilar := e.nameMatches || c.Role == "clickable" || c.Can("check")
	return k.includes(c) || (allowsSimilar && k.admits(c))
}

// takesGesture reports whether a verb merely says how this sort of control is used, as "tick" does for a checkbox.
func (e *evaluation) takesGesture(verb string) bool {
	c := e.control
	switch {
	case gestures["any control"][verb]:
		return true
	case c.Can("check"):
		return gestures["boxes"][verb]
	case c.IsField():
		return gestures["fields"][verb] || (verb == "open" && c.Can("select"))
	}
	return gestures["links"][verb] && (!HasRiskyVerb(c.Name) || c.Navigates())
}

// isObjectOfRiskyVerb reports whether framing word number at is the thing to be deleted, paid or the like, as in
// "delete the page". The word must then be found. There are three exceptions: the word means a row and the control is
// in one, the word only labels the next keyword ("delete row 12"), or the word means any control ("element").
func (e *evaluation) isObjectOfRiskyVerb(at int) bool {
	kw := e.keywords[at]
	followsVerb := at > 0 && riskyVerbs[e.keywords[at-1].key] && !slices.ContainsFunc(kw.before, words.IsPreposition)
	isOwnRow := listNouns[kw.key] && len(e.control.Rows) > 0
	isLabel := at+1 < len(e.keywords) && e.keywords[at+1].adjacent && e.isFrom(at+1, fromRow, fromName)
	return followsVerb && !isOwnRow && !isLabel && !controlNouns[kw.key]
}

// isRequestedAction reports whether keyword number at is the action that the caller asks for. An action must be in the
// control's own name: a status "Approve pending" or a heading "Delete users" does not make a nearby button do that.
func (e *evaluation) isRequestedAction(at int) bool {
	kw := e.keywords[at]
	if !isOnlyVerb(kw.key) || e.control.IsField() || e.control.Can("check") {
		return false
	}
	namesButton := at+1 < len(e.keywords) && e.keywords[at+1].kind != nil && e.keywords[at+1].adjacent
	isImperative := at == 0 && len(kw.before) == 0 && (riskyVerbs[kw.key] || !e.NamesKind())
	return namesButton || isImperative
}

// hasHitAt reports whether any keyword was found at a given token of a passage.
func (e *evaluation) hasHitAt(p passage, token int) bool {
	for _, hits := range e.hits {
		for _, h := range hits {
			if h.tokenized == p.tokenized && h.from <= token && token < h.to {
				return true
			}
		}
	}
	return false
}

// unmatchedWords returns the words of a passage that the description lacks.
func (e *evaluation) unmatchedWords(p passage) []word {
	return filter(p.words, func(w word) bool {
		for token := w.from; token < w.to; token++ {
			// A stop word need not be matched, unless it ends a phrase, as in "sign in".
			isStopWord := words.IsStop(p.texts[token]) || isFiller(p.texts[token])
			endsPhrase := w.to-w.from > 1 && token == w.to-1
			if !e.hasHitAt(p, token) && (!isStopWord || endsPhrase) {
				return true
			}
		}
		return false
	})
}

// covers reports whether the description has every word of a passage.
func (e *evaluation) covers(p passage) bool { return len(e.unmatchedWords(p)) == 0 }

// checkContext adds the penalties for where the control is, and for keywords that are found only around it.
func (e *evaluation) checkContext() {
	e.penalizeIf(e.control.PlainText, plainText)
	e.penalizeIf(e.control.BehindDialog, coveredByDialog)
	e.penalizeIf(e.control.Container, container)
	inRow, inSubject := false, false
	for i, kw := range e.keywords {
		if kw.class == framingWord || kw.kind != nil || !e.isFrom(i, fromRow, fromSurroundings, fromPage) {
			continue
		}
		e.penalties |= byContext
		// With longerText too, a keyword in the page's title loses even to a keyword in part of a nearer text.
		e.penalizeIf(e.isFrom(i, fromPage), byPage|longerText)
		e.penalizeIf(e.hits[i][0].loose, otherForm)
		coversSomePassage := slices.ContainsFunc(e.hits[i], func(h hit) bool { return e.covers(h.passage) })
		e.penalizeIf(!coversSomePassage, longerText)
		inRow = inRow || e.isFrom(i, fromRow)
		inSubject = inSubject || slices.ContainsFunc(e.hits[i], hit.isInSubject)
	}
	// A row that only mentions the keywords must not beat a row that has them in part of its subject.
	e.penalizeIf(inRow && !inSubject, notSubject|longerText)
}
