package drive

import (
	"slices"

	"gateway/bridge/agent/drive/grammar"
	"gateway/bridge/match"
	"gateway/libs/catalog"
)

// point returns the move for a subgoal that clicks, opens, hovers over or focuses a control.
func (p *LocalPlanner) point(t *subgoal) (*Move, error) {
	answer, err := p.findTarget(t)
	if err != nil {
		return nil, err
	}
	return p.withOnlyMatch(t, answer, p.pointAt)
}

// pointAt is point once the control has been found.
func (p *LocalPlanner) pointAt(t *subgoal, target *match.Control) (*Move, error) {
	isAlreadyOpen := t.Verb == grammar.Open && target.Is("expanded") && target.Role != "tab"
	if isAlreadyOpen {
		return nil, nil
	}
	move := &Move{Step: catalog.Step{Action: string(t.Verb)}, On: target, Confidence: confidenceOf(target, t.Target)}
	switch {
	case t.OnTheWay && opensOnHover(target):
		move.Action = "hover"
		t.hovered = target
		if next := p.nextSubgoal(); next != nil {
			next.hovered = target
		}
	case t.Verb == grammar.Click || t.Verb == grammar.Open:
		if before, err := p.beforePress(t, target); before != nil || err != nil {
			return before, err
		}
		move = p.press(t, target, move.Confidence)
	}
	return t.countedGesture(move), nil
}

// findTarget returns the controls that match a subgoal's target, and also its purpose if it has one.
func (p *LocalPlanner) findTarget(t *subgoal) (match.Answer, error) {
	answer, err := p.find(t, t.Target, p.targets(t))
	if err != nil {
		return answer, err
	}
	if name, isGiven := grammar.QuotedName(t.Target); isGiven {
		answer.Matches = filter(answer.Matches, func(c *match.Control) bool { return hasOwnName(c, name) })
	}
	if t.Purpose != "" && len(answer.Matches) > 0 {
		return p.find(t, t.Purpose, answer.Matches)
	}
	// "Expand the section" has no words to search for, so it means any closed part of the page.
	isUnnamed := len(match.ParseDescription(t.within(t.Target)).SearchWords()) == 0
	if t.Verb == grammar.Open && isUnnamed && len(answer.Matches) == 0 {
		answer.Matches = preferring(p.usable(isClosed), func(c *match.Control) bool {
			return len(match.Shared(match.Terms(c.Name), match.Terms(t.Target))) > 0
		})
	}
	return answer, nil
}

// hasOwnName reports whether a name matches a control without the help of its row or headings. Otherwise every link in
// a paragraph would match any of the paragraph's words.
func hasOwnName(c *match.Control, name string) bool {
	alone := match.Control{Mark: c.Mark, Hints: c.Hints}
	alone.Name = c.DisplayName()
	scope := match.Page{Controls: []*match.Control{&alone}}
	answer, _ := match.ParseDescription(name).Find(scope, nil) // Only an embedder fails.
	return answer.One() != nil
}

// countedGesture marks a move as the very gesture that the subgoal asks for. The subgoal is finished once the move has
// been made t.Times times, or once if t.Times is 0.
func (t *subgoal) countedGesture(move *Move) *Move {
	move.Literal = true
	move.Repeats = true
	return move.onDone(func() {
		t.Times--
		t.finished = t.Times <= 0
	})
}

// press returns the move that clicks a subgoal's control.
func (p *LocalPlanner) press(t *subgoal, target *match.Control, confidence float64) *Move {
	move := &Move{Step: catalog.Step{Action: "click"}, On: target, Confidence: confidence}
	return move.onDone(func() {
		t.presses++
		t.used[target.Identity()] = true
		p.pressed = target
		p.filled = nil
	})
}

// beforePress returns a move that must come before pressing target, or nil if target can be pressed now. Such a move
// enters one of the caller's values in target's form. It returns a Stop if target belongs to the wrong record, if the
// form lacks a value, or if a value that may be meant for this form has not been entered.
func (p *LocalPlanner) beforePress(t *subgoal, target *match.Control) (*Move, error) {
	if err := checkRecord(t.within(t.Text), target, p.page); err != nil {
		return nil, err
	}
	if target.Navigates() {
		return nil, nil
	}
	fields := p.unsetFields(func(c *match.Control) bool { return target.Form == 0 || c.Form == target.Form })
	if move, err := p.fillValue(t, fields); move != nil || err != nil {
		return move, err
	}
	empty := filter(fields, isEmpty)
	isIntent := t.Verb == grammar.Achieve
	// Cancel and Back may be submit buttons too, but need no complete form.
	if target.Submits && !sameVerb(target.Name, "cancel") && !sameVerb(target.Name, "back") {
		// An intent such as "sign in" never means submitting a blank form or an empty password.
		isBlank := len(p.filled) == 0 && len(empty) == len(fields)
		for _, field := range empty {
			neededForIntent := isIntent && (field.Type == "password" || isBlank)
			if field.Is("required") || neededForIntent {
				return nil, needsInput(field)
			}
		}
	}
	// An unused value's field may still appear later, as the password field does on the second page of a sign-in.
	mayOpenForm := !target.Submits && len(p.filled) == 0
	mayLeadToField := p.nextSubgoal() != nil || (isIntent && (len(empty) == 0 || mayOpenForm))
	unused := p.unusedValue()
	if unused != nil && !mayLeadToField {
		return nil, newStop(catalog.NeedsAgent, "no field was found for the value %s, so it will not press %s",
			quote(unused.Field), describe(target))
	}
	return nil, nil
}

// pressKey returns the move for a subgoal that presses a key. The caller's values are entered first.
func (p *LocalPlanner) pressKey(t *subgoal) (*Move, error) {
	// "Press Enter" may mean a button of that name.
	isNamed := func(c *match.Control) bool {
		return isPressable(c) && match.Normalize(c.Name) == match.Normalize(t.Target)
	}
	if slices.ContainsFunc(p.page.Controls, isNamed) {
		t.Verb = grammar.Click
		return p.point(t)
	}
	if move, err := p.fillValue(t, p.unsetFields(inContent)); move != nil || err != nil {
		return move, err
	}
	return t.countedGesture(p.key(t, t.Target, confidenceExact)), nil
}

// key returns the move that presses the named key.
func (p *LocalPlanner) key(t *subgoal, name string, confidence float64) *Move {
	move := &Move{Step: catalog.Step{Action: "press", Text: &name}, Confidence: confidence}
	return move.onDone(func() {
		t.presses++
		p.filled = nil
	})
}

// scroll returns the move for a subgoal that scrolls the page or a part of it.
func (p *LocalPlanner) scroll(t *subgoal) (*Move, error) {
	move := &Move{Step: catalog.Step{Action: "scroll", Direction: t.Direction}, Confidence: confidenceExact}
	if t.Target == "" {
		return t.countedGesture(move), nil
	}
	answer, err := p.find(t, t.Target, p.page.Where(func(c *match.Control) bool { return c.Can("scroll") }))
	switch {
	case err != nil:
		return nil, err
	case len(answer.Matches) == 0:
		return nil, notFound(t, answer)
	case len(answer.Matches) > 1:
		return nil, ambiguous(t.Target, answer.Matches)
	}
	move.On = answer.One()
	move.Confidence = confidenceMatched
	return t.countedGesture(move), nil
}

// onlySubmitButton returns a form's submit button if there is exactly one without a risky verb, or else nil.
func (p *LocalPlanner) onlySubmitButton(form int) *match.Control {
	buttons := p.usable(func(c *match.Control) bool {
		return c.Submits && c.Form == form && !match.HasRiskyVerb(c.Name)
	})
	if len(buttons) != 1 {
		return nil
	}
	return buttons[0]
}
