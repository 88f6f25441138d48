package drive

import (
	"regexp"
	"slices"
	"strings"

	"gateway/bridge/agent/drive/grammar"
	"gateway/bridge/match"
	"gateway/libs/catalog"
)

// openFields lists the fields and boxes that pass a test, and have not been set since the last press.
func (p *Planner) openFields(test func(*match.Control) bool) []*match.Control {
	return p.usable(
		func(c *match.Control) bool { return (c.IsField() || c.Can("check")) && !among(p.filled, c) && test(c) },
	)
}

// unplaced returns a value of the caller's that must be entered and has not been, or nil.
func (p *Planner) unplaced() *value {
	for _, v := range pending(p.values) {
		if !v.optional {
			return v
		}
	}
	return nil
}

// set returns the move that gives a value to a field.
func (p *Planner) set(t *task, v *value, field *match.Control, confidence float64) *Move {
	move := &Move{Step: v.step(field, p.scene.MonthFirst), On: field, Confidence: confidence, Literal: true}
	return move.also(func() {
		v.into = append(v.into, field)
		p.filled = append(p.filled, field)
		t.waited = false
		// The goal and the values may give the same text.
		for _, same := range pending(p.values) {
			if same.optional && strings.EqualFold(same.Text, v.Text) && !slices.Contains(p.values, v) {
				same.into = v.into
			}
		}
	})
}

// sameForm prefers the fields of the form that is being filled in.
func (p *Planner) sameForm(fields []*match.Control) []*match.Control {
	if len(p.filled) == 0 {
		return fields
	}
	form := p.filled[len(p.filled)-1].Form
	return preferring(fields, func(c *match.Control) bool { return c.Form == form })
}

// asksAgain matches the label of a field that only repeats another.
var asksAgain = regexp.MustCompile(`(?i)\b(?:confirm|repeat|again|verify|re-?(?:type|enter))`)

// fillValue returns the move that enters one of the caller's values in one of some fields, or nil if none fits.
func (p *Planner) fillValue(t *task, fields []*match.Control) (*Move, error) {
	page := match.Page{Controls: fields}
	left := pending(p.values)
	for _, v := range left {
		found := p.sameForm(v.fieldsFor(page))
		if len(found) == 1 {
			return p.set(t, v, found[0], confidenceOf(found[0], v.Field)), nil
		} else if len(found) > 1 {
			return nil, ambiguous(v.Field, found)
		}
	}
	empty := where(fields, isEmpty)
	if len(left) == 1 && len(empty) == 1 && p.isOnlyPlace(left[0], empty[0]) {
		return p.set(t, left[0], empty[0], inferred), nil
	}
	for _, field := range empty {
		for _, v := range p.values {
			if p.repeats(field, v) {
				return p.set(t, v, field, inferred), nil
			}
		}
	}
	return nil, nil
}

// isOnlyPlace reports whether the last value can go in the last empty field, although its key does not name it:
// the field has no label, or both are the account's name in a form that has been given its password.
func (p *Planner) isOnlyPlace(v *value, field *match.Control) bool {
	if field.Called() == "" {
		return len(p.filled) == 0 && !v.optional
	}
	namesAccount := func(text string) bool {
		return slices.Contains([]string{"username", "user", "login", "email"}, firstWord(text))
	}
	return p.lastPassword() != 0 && namesAccount(v.Field) && namesAccount(field.Called())
}

// repeats reports whether a field only asks again for a value that its form has been given.
func (p *Planner) repeats(field *match.Control, v *value) bool {
	if len(v.into) == 0 || !asksAgain.MatchString(field.Called()) {
		return false
	}
	first := v.into[0]
	if field.Form != first.Form || field.Type != first.Type {
		return false
	}
	if field.Type == "password" {
		return first.ID == p.lastPassword()
	}
	return match.HasPhrase(field.Called(), first.Called())
}

// lastPassword returns the mark of the lowest password field that has been filled. A form that changes a password
// has the new one below the old.
func (p *Planner) lastPassword() int {
	last := 0
	for _, c := range p.scene.Controls {
		if c.Type == "password" && among(p.filled, c) {
			last = c.ID
		}
	}
	return last
}

// enter enters the texts of a clause or, for "fill in the form", the caller's values.
func (p *Planner) enter(t *task) (*Move, error) {
	if len(t.entries) == 0 {
		return p.fillForm(t)
	}
	for _, entry := range t.entries {
		if move, err := p.enterOne(t, entry); move != nil || err != nil {
			return move, err
		}
	}
	return p.handIn(t), nil
}

// handIn is for a goal that is only to enter one answer, on a page that is only a field and a Submit button.
// There, to enter the answer is to submit it.
func (p *Planner) handIn(t *task) *Move {
	isWholeGoal := strings.TrimRight(p.goal, ". ") == t.Text && match.HasPhrase(strings.Fields(t.Text)[0], "enter")
	if !isWholeGoal || len(t.entries) != 1 || t.entries[0].Field != "" {
		return nil
	}
	buttons := p.usable(func(c *match.Control) bool { return c.Role == "button" })
	if len(p.usable((*match.Control).IsField)) != 1 || len(buttons) != 1 ||
		!strings.EqualFold(buttons[0].Name, "submit") {
		return nil
	}
	return t.repeatable(p.press(t, buttons[0], inferred))
}

func (p *Planner) fillForm(t *task) (*Move, error) {
	// The form's name, as in "the contact form", must stand above its fields.
	isInForm := func(c *match.Control) bool {
		above := match.Terms(c.Context() + " ; " + c.RegionName + " ; " + p.scene.Heading)
		return len(match.Without(match.Terms(t.Target), above)) == 0
	}
	fields := preferring(p.openFields(isInForm), inContent)
	if move, err := p.fillValue(t, fields); move != nil || err != nil || len(p.filled) > 0 {
		return move, err
	}
	if empty := where(fields, isEmpty); len(empty) > 0 {
		return nil, wanting(empty[0])
	}
	return nil, notFound(t, match.Answer{})
}

// enterOne returns the next move for one text of a clause, or nil once it has been entered.
func (p *Planner) enterOne(t *task, entry *value) (*Move, error) {
	isForEach := match.ParseDescription(entry.Field).All
	if len(entry.into) > 0 && entry.Source == grammar.Suggested {
		return p.takeSuggestion(t, entry)
	} else if len(entry.into) > 0 && !isForEach {
		return nil, nil
	}
	fields, confidence := p.fieldsOf(t, entry)
	switch {
	case len(fields) == 0 && len(entry.into) == 0:
		return p.explore(t, match.FindField(entry.Field, p.scene.Page))
	case isForEach:
		fields = where(fields, func(c *match.Control) bool { return !among(entry.into, c) })
		if len(fields) == 0 {
			return nil, nil
		}
	case len(fields) > 1:
		return nil, ambiguous(entry.Field, fields)
	}
	field := fields[0]
	if field.Behind {
		return p.uncover()
	}
	if entry.Source != grammar.FromValues {
		return p.set(t, entry, field, confidence), nil
	}
	for _, v := range p.values {
		if strings.EqualFold(v.Field, entry.Field) || among(v.fieldsFor(p.scene.Page), field) {
			return p.set(t, v, field, confidence).also(func() { entry.into = append(entry.into, field) }), nil
		}
	}
	return nil, wanting(field)
}

// fieldsOf returns the fields that an entry may be for. One that names no field is for the page's only text field.
func (p *Planner) fieldsOf(t *task, entry *value) (fields []*match.Control, confidence float64) {
	if entry.Field == "" && t.Record == "" {
		return preferring(p.openFields(isTextField), inContent), inferred
	}
	described := *entry
	described.Field = t.within(entry.Field)
	if entry.Field == "" {
		described.Field = t.within("the text field")
	}
	return p.sameForm(described.fieldsFor(p.page(t, p.scene.Controls))), accounted
}

// confirmTyped clicks the suggestion that is the very text which has just been typed. A field that suggests may take
// its value in no other way, and its list may cover the rest of the form.
func (p *Planner) confirmTyped() *Move {
	if p.typed == "" {
		return nil
	}
	same := where(
		p.arrivals(),
		func(c *match.Control) bool { return c.Role == "option" && strings.EqualFold(c.Name, p.typed) },
	)
	if len(same) != 1 {
		return nil
	}
	return &Move{Step: catalog.Step{Action: "click"}, On: same[0], Confidence: accounted, Probe: true}
}

// takeSuggestion clicks the first of a field's suggestions that begins and ends as the goal says.
func (p *Planner) takeSuggestion(t *task, entry *value) (*Move, error) {
	for _, c := range where(p.arrivals(), isPressable) {
		name := strings.ToLower(c.Name)
		if strings.HasPrefix(name, strings.ToLower(entry.Text)) &&
			strings.HasSuffix(name, strings.ToLower(entry.Ending)) {
			move := &Move{Step: catalog.Step{Action: "click"}, On: c, Confidence: accounted, Literal: true}
			return move.also(func() { entry.Source = grammar.Literal }), nil
		}
	}
	if !t.waited {
		t.waited = true
		return &Move{}, nil
	}
	return nil, ending(catalog.DriveBlocked, "%s suggests nothing that fits", brief(entry.into[0]))
}
