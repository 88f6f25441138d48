package match

import (
	"slices"
	"strings"

	"gateway/bridge/match/words"
)

func (e *evaluation) name() passage {
	return passage{tokenized: e.index.tokenize(e.control.DisplayName())}
}

// isNamed reports whether a keyword is in the control's name or hints.
func (e *evaluation) isNamed() bool {
	for i, kw := range e.keywords {
		if !e.isFrom(i, fromName, fromHint) {
			continue
		}
		// A framing word or a word for a kind counts only if the description has the whole name, as for "Options".
		isDistinctive := kw.class != framingWord && kw.kind == nil
		if isDistinctive || (e.isFrom(i, fromName) && len(e.extraWords()) == 0) {
			return true
		}
	}
	return false
}

// extraWords returns the words of the control's name that the description lacks. Notes such as "(2)" and "(required)"
// do not count.
func (e *evaluation) extraWords() []word {
	canonical := CanonicalWords(e.control.DisplayName())
	return filter(e.unmatchedWords(e.name()), func(w word) bool { return slices.Contains(canonical, w.key) })
}

// checkName records how the control's name differs from the description.
func (e *evaluation) checkName() {
	e.penalizeIf(!e.nameMatches && !e.ticksBox, notNamed)
	if !e.nameMatches {
		return
	}
	extra := e.extraWords()
	e.penalizeIf(len(extra) > 0, longerName)
	// For "open Alice", the link "Alice Martin" must not beat the button "Open" in her row.
	e.penalizeIf(len(extra) > 0 && e.has(droppedGesture), longerText)
	for _, w := range extra {
		if e.changesMeaning(w) {
			e.unwanted = append(e.unwanted, strings.Join(e.name().texts[w.from:w.to], " "))
		}
	}
	if e.isUnwantedDeleteIcon() {
		e.unwanted = append(e.unwanted, "delete")
	}
	for i, kw := range e.keywords {
		if !e.isFrom(i, fromName, fromHint) {
			continue
		}
		h := e.hits[i][0]
		e.penalizeIf(h.loose || h.source == fromHint, otherForm)
		e.penalizeIf(h.loose && riskyVerbs[kw.key], otherVerb)
		e.penalizeIf(h.source == fromHint && !isIconOnly(e.control), otherVerb)
		e.penalizeIf(kw.class == quotedText && !strings.Contains(h.text, kw.text), otherCase)
	}
}

// isUnwantedDeleteIcon reports whether the control is an icon that the page's code calls "delete", while the
// description neither says "delete" nor names an icon. A field, or a control that shows a known icon character such as
// "×", does not count.
func (e *evaluation) isUnwantedDeleteIcon() bool {
	c := e.control
	mayMeanDelete := func(kw keyword) bool { return kw.key == "delete" || icons[kw.text] != "" }
	if !isIconOnly(c) || c.IsField() || slices.ContainsFunc(e.keywords, mayMeanDelete) {
		return false
	}
	hints := CanonicalWords(strings.Join(hintTexts(c), " "))
	return slices.Contains(hints, "delete") && iconAction(c.Name) == ""
}

// changesMeaning reports whether an extra word of the name makes the control do something that was not asked for:
// "Don't save" for "save", "Delete all" for "delete", or "Close account" for "account".
func (e *evaluation) changesMeaning(w word) bool {
	c := e.control
	name := e.name()
	// A link with a longer name is a headline, whose words do not say what a click does.
	const maxLinkLabelWords = 5
	isHeadline := c.Navigates() && len(name.words) > maxLinkLabelWords
	switch {
	case isHeadline, c.IsField():
		return false
	case negations[w.key]:
		// "No, thanks" and "Order no. 12" negate nothing.
		return w.to < len(name.tokens) && !name.tokens[w.to].AfterPunctuation
	case c.Can("check"):
		return false
	case allWords[w.key] || w.key == "everything":
		return HasRiskyVerb(c.Name) && !e.All && !e.asksForSeveral()
	}
	// What remains is an extra risky verb. A plural, such as "Transfers", is a noun.
	isPlural := words.Singular(name.texts[w.from]) != name.texts[w.from]
	if !IsRiskyVerb(w.key) || isPlural {
		return false
	}
	isInVerbPosition := w.from == name.words[0].from || slices.Contains([]string{"and", "to"}, name.texts[w.from-1])
	asksForHarmlessButton := !c.Navigates() && e.isFrom(0, fromName) && !riskyVerbs[e.keywords[0].key]
	return isInVerbPosition || asksForHarmlessButton
}

// asksForSeveral reports whether the description has two keywords of which the second is a plural, as in "accept
// cookies", and the control is not in a list.
func (e *evaluation) asksForSeveral() bool {
	if len(e.keywords) != 2 || e.control.InList() {
		return false
	}
	object := e.keywords[1]
	return object.class == contentWord && !object.isSpecific() && words.Singular(object.text) != object.text
}
