package drive

import (
	"regexp"
	"slices"
	"strings"

	"gateway/bridge/agent/drive/grammar"
	"gateway/bridge/match"
	"gateway/libs/catalog"
)

// unsetFields lists the usable fields and checkboxes that pass a test and have not been set since the last press.
func (p *LocalPlanner) unsetFields(test func(*match.Control) bool) []*match.Control {
	return p.usable(func(c *match.Control) bool {
		takesValue := c.IsField() || c.Can("check")
		return takesValue && !containsMark(p.filled, c) && test(c)
	})
}

// unusedValue returns a caller's value that must be entered and has not been, or nil.
func (p *LocalPlanner) unusedValue() *value {
	for _, v := range pending(p.values) {
		if !v.optional {
			return v
		}
	}
	return nil
}

// set returns the move that puts a value in a field.
func (p *LocalPlanner) set(t *subgoal, v *value, field *match.Control, confidence float64) *Move {
	move := &Move{Step: v.step(field, p.page.MonthFirst), On: field, Confidence: confidence, Literal: true}
	return move.onDone(func() {
		v.enteredIn = append(v.enteredIn, field)
		p.filled = append(p.filled, field)
		t.waited = false
		// A text from the goal also uses up a caller's value that has the same text.
		for _, same := range pending(p.values) {
			if same.optional && strings.EqualFold(same.Text, v.Text) && !slices.Contains(p.values, v) {
				same.enteredIn = v.enteredIn
			}
		}
	})
}

// sameForm prefers the fields that are in the form that is being filled in.
func (p *LocalPlanner) sameForm(fields []*match.Control) []*match.Control {
	if len(p.filled) == 0 {
		return fields
	}
	form := p.filled[len(p.filled)-1].Form
	return preferring(fields, func(c *match.Control) bool { return c.Form == form })
}

// asksAgain matches the label of a field that repeats another, such as "Confirm password".
var asksAgain = regexp.MustCompile(`(?i)\b(?:confirm|repeat|again|verify|re-?(?:type|enter))`)

// fillValue returns the move that enters one of the caller's values in one of the given fields, or nil if none fits. It
// tries a field that matches a value's key, then the only field that is left, and then a field that asks for a value
// again.
func (p *LocalPlanner) fillValue(t *subgoal, fields []*match.Control) (*Move, error) {
	scope := match.Page{Controls: fields}
	left := pending(p.values)
	for _, v := range left {
		found := p.sameForm(v.fieldsFor(scope))
		if len(found) == 1 {
			return p.set(t, v, found[0], confidenceOf(found[0], v.Field)), nil
		}
		if len(found) > 1 {
			return nil, ambiguous(v.Field, found)
		}
	}
	empty := filter(fields, isEmpty)
	if len(left) == 1 && len(empty) == 1 && p.fitsByElimination(left[0], empty[0]) {
		return p.set(t, left[0], empty[0], confidenceInferred), nil
	}
	for _, field := range empty {
		for _, v := range p.values {
			if p.repeats(field, v) {
				return p.set(t, v, field, confidenceInferred), nil
			}
		}
	}
	return nil, nil
}

// fitsByElimination reports whether the last value may go in the last empty field although its key does not match. A
// field with no label may take a value that is not optional, if no field has been filled since the last press. A
// labelled field may take the value if both are names for an account and a password has been entered.
func (p *LocalPlanner) fitsByElimination(v *value, field *match.Control) bool {
	if field.DisplayName() == "" {
		return len(p.filled) == 0 && !v.optional
	}
	namesAccount := func(text string) bool {
		return slices.Contains([]string{"username", "user", "login", "email"}, firstWord(text))
	}
	return p.lastPassword() != 0 && namesAccount(v.Field) && namesAccount(field.DisplayName())
}

// repeats reports whether a field asks again for a value that has already been entered in its form.
func (p *LocalPlanner) repeats(field *match.Control, v *value) bool {
	if len(v.enteredIn) == 0 || !asksAgain.MatchString(field.DisplayName()) {
		return false
	}
	first := v.enteredIn[0]
	if field.Form != first.Form || field.Type != first.Type {
		return false
	}
	if field.Type == "password" {
		return first.ID == p.lastPassword()
	}
	return match.HasPhrase(field.DisplayName(), first.DisplayName())
}

// lastPassword returns the mark of the filled password field that comes last on the page, or 0. A form that changes a
// password has the new one below the old one.
func (p *LocalPlanner) lastPassword() int {
	last := 0
	for _, c := range p.page.Controls {
		if c.Type == "password" && containsMark(p.filled, c) {
			last = c.ID
		}
	}
	return last
}

// enter returns the next move for a subgoal that enters texts. For "fill in the form" the texts are the caller's
// values.
func (p *LocalPlanner) enter(t *subgoal) (*Move, error) {
	if len(t.entries) == 0 {
		return p.fillForm(t)
	}
	for _, entry := range t.entries {
		if move, err := p.enterOne(t, entry); move != nil || err != nil {
			return move, err
		}
	}
	return p.submitSoleAnswer(t), nil
}

// submitSoleAnswer presses Submit if the whole goal is to enter one answer, and the page has only one field and a
// Submit button. On such a page, entering the answer includes submitting it. Otherwise it returns nil.
func (p *LocalPlanner) submitSoleAnswer(t *subgoal) *Move {
	isWholeGoal := strings.TrimRight(p.goal, ". ") == t.Text && match.HasPhrase(strings.Fields(t.Text)[0], "enter")
	if !isWholeGoal || len(t.entries) != 1 || t.entries[0].Field != "" {
		return nil
	}
	buttons := p.usable(func(c *match.Control) bool { return c.Role == "button" })
	fields := p.usable((*match.Control).IsField)
	if len(fields) != 1 || len(buttons) != 1 || !strings.EqualFold(buttons[0].Name, "submit") {
		return nil
	}
	return t.countedGesture(p.press(t, buttons[0], confidenceInferred))
}

// fillForm returns the next move for "fill in the form", or nil once no more of the caller's values fit.
func (p *LocalPlanner) fillForm(t *subgoal) (*Move, error) {
	// The form's name, as in "the contact form", must be in the headings above its fields.
	isInForm := func(c *match.Control) bool {
		above := match.Terms(c.Context() + " ; " + c.RegionName + " ; " + p.page.Heading)
		return len(match.Without(match.Terms(t.Target), above)) == 0
	}
	fields := preferring(p.unsetFields(isInForm), inContent)
	if move, err := p.fillValue(t, fields); move != nil || err != nil || len(p.filled) > 0 {
		return move, err
	}
	if empty := filter(fields, isEmpty); len(empty) > 0 {
		return nil, needsInput(empty[0])
	}
	return nil, notFound(t, match.Answer{})
}

// enterOne returns the next move for one text of a subgoal, or nil once the text has been entered.
func (p *LocalPlanner) enterOne(t *subgoal, entry *value) (*Move, error) {
	isForEach := match.ParseDescription(entry.Field).All
	if len(entry.enteredIn) > 0 && entry.Source == grammar.Suggested {
		return p.clickSuggestion(t, entry)
	}
	if len(entry.enteredIn) > 0 && !isForEach {
		return nil, nil
	}
	fields, confidence := p.fieldsForEntry(t, entry)
	switch {
	case len(fields) == 0 && len(entry.enteredIn) == 0:
		return p.explore(t, match.FindField(entry.Field, p.page.Page))
	case isForEach:
		fields = filter(fields, func(c *match.Control) bool { return !containsMark(entry.enteredIn, c) })
		if len(fields) == 0 {
			return nil, nil
		}
	case len(fields) > 1:
		return nil, ambiguous(entry.Field, fields)
	}
	field := fields[0]
	if field.BehindDialog {
		return p.dismissOverlay()
	}
	if entry.Source != grammar.FromValues {
		return p.set(t, entry, field, confidence), nil
	}
	for _, v := range p.values {
		if strings.EqualFold(v.Field, entry.Field) || containsMark(v.fieldsFor(p.page.Page), field) {
			move := p.set(t, v, field, confidence)
			return move.onDone(func() { entry.enteredIn = append(entry.enteredIn, field) }), nil
		}
	}
	return nil, needsInput(field)
}

// fieldsForEntry returns the fields that an entry may be meant for. An entry that names no field may go in any unset
// text field or, if the subgoal has a record, in that record's text field.
func (p *LocalPlanner) fieldsForEntry(t *subgoal, entry *value) (fields []*match.Control, confidence float64) {
	if entry.Field == "" && t.Record == "" {
		return preferring(p.unsetFields(isTextField), inContent), confidenceInferred
	}
	described := *entry
	described.Field = t.within(entry.Field)
	if entry.Field == "" {
		described.Field = t.within("the text field")
	}
	return p.sameForm(described.fieldsFor(p.scope(t, p.page.Controls))), confidenceMatched
}

// clickTypedSuggestion returns the move that clicks the suggestion equal to the text just typed, or nil. An
// autocomplete field may accept its value in no other way, and its list may cover the rest of the form.
func (p *LocalPlanner) clickTypedSuggestion() *Move {
	if p.typed == "" {
		return nil
	}
	isTypedText := func(c *match.Control) bool { return c.Role == "option" && strings.EqualFold(c.Name, p.typed) }
	same := filter(p.newControls(), isTypedText)
	if len(same) != 1 {
		return nil
	}
	return &Move{Step: catalog.Step{Action: "click"}, On: same[0], Confidence: confidenceMatched, Probe: true}
}

// clickSuggestion returns the move that clicks the first suggestion that begins and ends as the goal says. It waits
// once for suggestions to appear.
func (p *LocalPlanner) clickSuggestion(t *subgoal, entry *value) (*Move, error) {
	for _, c := range filter(p.newControls(), isPressable) {
		name := strings.ToLower(c.Name)
		beginsRight := strings.HasPrefix(name, strings.ToLower(entry.Text))
		endsRight := strings.HasSuffix(name, strings.ToLower(entry.Ending))
		if beginsRight && endsRight {
			move := &Move{Step: catalog.Step{Action: "click"}, On: c, Confidence: confidenceMatched, Literal: true}
			// Once its source is Literal, enterOne treats the entry as complete.
			return move.onDone(func() { entry.Source = grammar.Literal }), nil
		}
	}
	if !t.waited {
		t.waited = true
		return &Move{}, nil
	}
	return nil, newStop(catalog.DriveBlocked, "%s suggests nothing that fits", describe(entry.enteredIn[0]))
}
