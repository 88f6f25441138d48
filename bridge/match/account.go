package match

import (
	"slices"
	"strings"

	"gateway/bridge/match/words"
)

// account is how one control answers to a description.
type account struct {
	Description
	control *Control
	reader  *reader
	// found has, for each need, the places that have it, the nearest first.
	found [][]finding
	// lacks are the needs that nothing accounts for.
	lacks []string
	// unasked are the words of its name that make it something else than was asked for.
	unasked []string
	// named is set if a need is in its name or its hints, and typed if it is of the kind that was asked for.
	named, typed bool
	// ticks is set if it is a box, and the description's verb is for boxes.
	ticks  bool
	doubts doubt
}

// doubt is a set of reasons to prefer another control that also accounts for every word.
type doubt int

const (
	plainText doubt = 1 << iota
	coveredByDialog
	notNamed

	// longerName is set if its name has words that the description lacks.
	longerName
	// longerText is set if the description has only a part of a text around it.
	longerText
	byContext
	byPage
	notSubject
	similarKind
	otherVerb
	droppedGesture

	otherForm
	otherCase
	container
)

func (a *account) doubtIf(holds bool, reason doubt) {
	if holds {
		a.doubts |= reason
	}
}

// isFull reports whether the control may be given as the answer.
func (a *account) isFull() bool {
	isPointedAt := a.named || a.typed && !a.isOtherLinkOfSentence() || a.Counts() || a.isRecordItself()
	return len(a.lacks) == 0 && len(a.unasked) == 0 && isPointedAt
}

// isOtherLinkOfSentence reports whether the control is a link that only shares a sentence with the word that was given
// as its name. "The terms link" is not the link "privacy policy" in "Read the terms and our privacy policy".
func (a *account) isOtherLinkOfSentence() bool {
	if a.control.Role != "link" {
		return false
	}
	for i, n := range a.needs {
		givesPlace := slices.ContainsFunc(n.before, func(link string) bool {
			return slices.ContainsFunc(strings.Fields(link), words.IsPreposition)
		})
		if !a.isFrom(i, fromRow) || givesPlace {
			continue
		}
		text := a.found[i][0].passage
		if slices.ContainsFunc(text.texts, words.IsStop) && !a.covers(text) {
			return true
		}
	}
	return false
}

// isRecordItself reports whether the control is a row or card that takes clicks, and has no name of its own.
func (a *account) isRecordItself() bool {
	return a.control.Name == "" && (a.control.Role == "row" || a.control.Role == "listitem") && a.picksRow()
}

// accountOf judges one control.
func (d Description) accountOf(c *Control, r *reader) *account {
	a := &account{Description: d, control: c, reader: r, found: make([][]finding, len(d.needs))}
	evidence := r.evidenceOf(c)
	for i, n := range d.needs {
		if n.part == picking {
			continue
		}
		for _, p := range evidence {
			// A kind is the control's own, unless its name has the word, as "Copy link" has.
			if n.kind == nil || p.source == fromName || p.source == fromRow && n.tokens[0].Capital {
				a.found[i] = append(a.found[i], d.findingsOf(i, p, c)...)
			}
		}
		if n.text == "submit" && c.Submits && len(a.found[i]) == 0 {
			a.found[i] = []finding{
				{passage: passage{tokenized: r.tokenize(n.text), source: fromHint}, span: span{0, 1}},
			}
		}
	}
	a.dropBorrowed()
	a.dropMispaired()
	a.named = a.isNamed()
	a.judgeNeeds()
	a.judgeName()
	a.judgePlace()
	return a
}

// sourceOf returns the nearest source that has a need.
func (a *account) sourceOf(at int) (source, bool) {
	if len(a.found[at]) == 0 {
		return 0, false
	}
	return a.found[at][0].source, true
}

func (a *account) isFrom(at int, sources ...source) bool {
	from, found := a.sourceOf(at)
	return found && slices.Contains(sources, from)
}

func (a *account) isNamed() bool {
	for i, n := range a.needs {
		// A word for a kind or a frame names a control only if it is all of the name, as "Options" is.
		isTelling := n.part != framing && n.kind == nil
		if a.isFrom(i, fromName, fromHint) && (isTelling || a.isFrom(i, fromName) && len(a.extraWords()) == 0) {
			return true
		}
	}
	return false
}

// picksRow reports whether something in the description singles out the control's row.
func (a *account) picksRow() bool {
	for i, n := range a.needs {
		inOwnName := a.isFrom(i, fromName) && !IsVerb(n.key) && n.kind == nil
		if n.part == picking || n.part != framing && (a.isFrom(i, fromRow) || inOwnName) {
			return true
		}
	}
	return false
}

// dropBorrowed removes what an item of a list has only from the headings above the whole list, where that would
// let it stand in for another item.
func (a *account) dropBorrowed() {
	if !a.control.InList() {
		return
	}
	picksRow := a.picksRow()
	for i, n := range a.needs {
		tellsRowsApart := a.reader.subjectWords[words.Singular(n.text)] && n.part != framing
		a.found[i] = slices.DeleteFunc(a.found[i], func(f finding) bool {
			isPartOfHeading := f.source == fromAround && len(f.words) > 1 && !a.covers(f.passage)
			return f.source == fromPage && (!picksRow || tellsRowsApart) || isPartOfHeading && tellsRowsApart
		})
	}
}

// judgeNeeds notes each need that nothing accounts for.
func (a *account) judgeNeeds() {
	var unfitKinds []string
	for i, n := range a.needs {
		switch {
		case n.part == picking:
		case n.kind != nil && a.isOfKind(n.kind):
			a.typed = true
			a.doubtIf(!n.kind.includes(a.control) && !a.isFrom(i, fromName), similarKind)
		case a.isFrom(i, fromName, fromHint):
		case i == 0 && len(a.needs) > 1 && a.takesGesture(n.key):
			// "Select Bob" is said of a box sooner than of a link.
			a.ticks = gestures["boxes"][n.key] && a.control.Can("check")
			a.typed = a.typed || a.ticks
			a.doubtIf(gestures["boxes"][n.key] && !a.ticks, similarKind)
			a.doubts |= droppedGesture | byContext
		case n.kind != nil && len(a.found[i]) == 0:
			unfitKinds = append(unfitKinds, n.text)
		case n.part == framing && !a.isObjectOfGraveVerb(i):
		case len(a.found[i]) == 0, a.isActionOfAnother(i):
			a.lacks = append(a.lacks, n.text)
		}
	}
	// In "the delete link in the billing tab" only one kind is the control's.
	if !a.typed {
		a.lacks = append(a.lacks, unfitKinds...)
	}
}

// isOfKind lets a control pass for a similar kind only if the description also has its name, or it has no role.
func (a *account) isOfKind(k *kind) bool {
	return k.includes(a.control) ||
		k.admits(a.control) && (a.named || a.control.Role == "clickable" || a.control.Can("check"))
}

// takesGesture reports whether a verb only says how a control like this one is used.
func (a *account) takesGesture(verb string) bool {
	c := a.control
	switch {
	case gestures["any control"][verb]:
		return true
	case c.Can("check"):
		return gestures["boxes"][verb]
	case c.IsField():
		return gestures["fields"][verb] || verb == "open" && c.Can("select")
	}
	return gestures["links"][verb] && !Commits(c.Name) || gestures["links"][verb] && c.LeadsAway()
}

// isObjectOfGraveVerb reports whether a framing word is what is to be deleted or the like, as in "delete the page".
// Then it is no mere frame, unless it means a row and the control is in one.
func (a *account) isObjectOfGraveVerb(at int) bool {
	n := a.needs[at]
	followsVerb := at > 0 && grave[a.needs[at-1].key] && !slices.ContainsFunc(n.before, words.IsPreposition)
	isOwnRow := listNouns[n.key] && len(a.control.Rows) > 0
	isLabel := at+1 < len(a.needs) && a.needs[at+1].adjacent && a.isFrom(at+1, fromRow, fromName)
	return followsVerb && !isOwnRow && !isLabel && !controlNouns[n.key]
}

// isActionOfAnother reports whether a need is the action that is asked for, which only a control's own name can
// account for. A row's status "Approve pending" or a heading "Delete users" makes no button do that.
func (a *account) isActionOfAnother(at int) bool {
	n := a.needs[at]
	if !IsVerb(n.key) || alsoNouns[n.key] || a.control.IsField() || a.control.Can("check") {
		return false
	}
	namesButton := at+1 < len(a.needs) && a.needs[at+1].kind != nil && a.needs[at+1].adjacent
	isImperative := at == 0 && len(n.before) == 0 && (grave[n.key] || !a.NamesKind())
	return namesButton || isImperative
}

// hasFindingAt reports whether some need is found at a token of a passage.
func (a *account) hasFindingAt(p passage, token int) bool {
	for _, findings := range a.found {
		for _, f := range findings {
			if f.tokenized == p.tokenized && f.from <= token && token < f.to {
				return true
			}
		}
	}
	return false
}

// wordsLeftIn returns the words of a passage that the description does not have.
func (a *account) wordsLeftIn(p passage) []word {
	return slices.DeleteFunc(slices.Clone(p.words), func(w word) bool {
		for token := w.from; token < w.to; token++ {
			isLink := words.IsStop(p.texts[token]) || isFiller(p.texts[token])
			if !a.hasFindingAt(p, token) && (!isLink || w.to-w.from > 1 && token == w.to-1) {
				return false
			}
		}
		return true
	})
}

func (a *account) covers(p passage) bool { return len(a.wordsLeftIn(p)) == 0 }

func (a *account) name() passage {
	return passage{tokenized: a.reader.tokenize(a.control.Called())}
}

// extraWords returns the words of the control's name that the description does not have, apart from asides.
func (a *account) extraWords() []word {
	telling := Gist(a.control.Called())
	return slices.DeleteFunc(a.wordsLeftIn(a.name()), func(w word) bool { return !slices.Contains(telling, w.key) })
}

// judgeName notes how far the control's name goes beyond the description.
func (a *account) judgeName() {
	a.doubtIf(!a.named && !a.ticks, notNamed)
	if !a.named {
		return
	}
	extra := a.extraWords()
	a.doubtIf(len(extra) > 0, longerName)
	// The link "Alice Martin" is no better for "open Alice" than the button "Open" in her row.
	a.doubtIf(len(extra) > 0 && a.doubts&droppedGesture != 0, longerText)
	for _, w := range extra {
		if a.changesMeaning(w) {
			a.unasked = append(a.unasked, strings.Join(a.name().texts[w.from:w.to], " "))
		}
	}
	asksToDelete := slices.ContainsFunc(a.needs, func(n need) bool { return n.key == "delete" || icons[n.text] != "" })
	if isPictured(a.control) && !asksToDelete && !a.control.IsField() {
		if slices.Contains(Gist(strings.Join(hintsOf(a.control), " ")), "delete") && iconAction(a.control.Name) == "" {
			a.unasked = append(a.unasked, "delete")
		}
	}
	for i, n := range a.needs {
		if !a.isFrom(i, fromName, fromHint) {
			continue
		}
		f := a.found[i][0]
		a.doubtIf(f.loose || f.source == fromHint, otherForm)
		a.doubtIf(f.loose && grave[n.key] || f.source == fromHint && !isPictured(a.control), otherVerb)
		a.doubtIf(n.part == quoted && !strings.Contains(f.text, n.text), otherCase)
	}
}

// changesMeaning reports whether an extra word makes the control something that was not asked for,
// as in "Don't save", "Delete all" and, for "account", "Close account".
func (a *account) changesMeaning(w word) bool {
	c := a.control
	name := a.name()
	const longestLabel = 5
	isHeadline := c.LeadsAway() && len(name.words) > longestLabel
	switch {
	case isHeadline, c.IsField():
		return false
	case negations[w.key]:
		// "No, thanks" and "Order no. 12" negate nothing.
		return w.to < len(name.tokens) && !name.tokens[w.to].AfterPunctuation
	case c.Can("check"):
		return false
	case allWords[w.key] || w.key == "everything":
		return Commits(c.Name) && !a.All && !a.asksForSeveral()
	}
	isVerbHere := w.from == name.words[0].from || slices.Contains([]string{"and", "to"}, name.texts[w.from-1])
	isPlural := words.Singular(name.texts[w.from]) != name.texts[w.from]
	return IsGrave(w.key) && !isPlural &&
		(isVerbHere || !c.LeadsAway() && a.isFrom(0, fromName) && !grave[a.needs[0].key])
}

// asksForSeveral reports whether the description's object is a plural, as in "accept cookies".
func (a *account) asksForSeveral() bool {
	return len(a.needs) == 2 && a.needs[1].part == content && !a.needs[1].isSpecific() &&
		words.Singular(a.needs[1].text) != a.needs[1].text && !a.control.InList()
}

// judgePlace notes how much of the description is accounted for only by what is around the control.
func (a *account) judgePlace() {
	a.doubtIf(a.control.Plain, plainText)
	a.doubtIf(a.control.Behind, coveredByDialog)
	a.doubtIf(a.control.Holder, container)
	inRow, inSubject := false, false
	for i, n := range a.needs {
		if n.part == framing || n.kind != nil || !a.isFrom(i, fromRow, fromAround, fromPage) {
			continue
		}
		a.doubts |= byContext
		a.doubtIf(a.isFrom(i, fromPage), byPage|longerText)
		a.doubtIf(a.found[i][0].loose, otherForm)
		a.doubtIf(!slices.ContainsFunc(a.found[i], func(f finding) bool { return a.covers(f.passage) }), longerText)
		inRow = inRow || a.isFrom(i, fromRow)
		inSubject = inSubject || slices.ContainsFunc(a.found[i], func(f finding) bool { return f.subject })
	}
	// What a row only mentions is never better than a part of another row's subject.
	a.doubtIf(inRow && !inSubject, notSubject|longerText)
}
