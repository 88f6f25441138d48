package drive

import (
	"slices"

	"gateway/bridge/agent/drive/grammar"
	"gateway/bridge/match"
	"gateway/libs/catalog"
)

// point clicks, opens, hovers over or focuses the control that a task describes.
func (p *Planner) point(t *task) (*Move, error) {
	answer, err := p.findTarget(t)
	switch {
	case err != nil:
		return nil, err
	case len(answer.Matches) == 0:
		return p.explore(t, answer)
	case len(answer.Matches) > 1:
		return nil, ambiguous(t.Target, answer.Matches)
	}
	target := answer.One()
	if target.Behind {
		return p.uncover()
	}
	if t.Verb == grammar.Open && target.Is("expanded") && target.Role != "tab" {
		return nil, nil
	}
	move := &Move{Step: catalog.Step{Action: string(t.Verb)}, On: target, Confidence: confidenceOf(target, t.Target)}
	switch {
	case t.OnTheWay && opensOnHover(target):
		move.Action, t.hovered = "hover", target
		if next := p.following(); next != nil {
			next.hovered = target
		}
	case t.Verb == grammar.Click || t.Verb == grammar.Open:
		if before, err := p.prepare(t, target); before != nil || err != nil {
			return before, err
		}
		move = p.press(t, target, move.Confidence)
	}
	return t.repeatable(move), nil
}

// findTarget returns the controls that answer to a task's target, and to its purpose if it has one.
func (p *Planner) findTarget(t *task) (match.Answer, error) {
	answer, err := p.find(t, t.Target, p.targets(t))
	if err != nil {
		return answer, err
	}
	if name, isGiven := grammar.QuotedName(t.Target); isGiven {
		answer.Matches = where(answer.Matches, func(c *match.Control) bool { return isCalled(c, name) })
	}
	if t.Purpose != "" && len(answer.Matches) > 0 {
		return p.find(t, t.Purpose, answer.Matches)
	}
	// "Expand the section" names nothing but a part of the page that is closed.
	isUnnamed := len(match.ParseDescription(t.within(t.Target)).Clues()) == 0
	if t.Verb == grammar.Open && isUnnamed && len(answer.Matches) == 0 {
		answer.Matches = preferring(p.usable(isClosed), func(c *match.Control) bool {
			return len(match.Shared(match.Terms(c.Name), match.Terms(t.Target))) > 0
		})
	}
	return answer, nil
}

// isCalled reports whether a control has a name itself. The matcher also accepts one that has it in its row, as every
// link in a paragraph has that paragraph's words.
func isCalled(c *match.Control, name string) bool {
	alone := match.Control{Mark: c.Mark, Hints: c.Hints}
	alone.Name = c.Called()
	page := match.Page{Controls: []*match.Control{&alone}}
	answer, _ := match.ParseDescription(name).Find(page, nil) // Only an embedder fails.
	return answer.One() != nil
}

// repeatable marks a move as the very gesture that the task asks for, and counts it towards the task's Times.
func (t *task) repeatable(move *Move) *Move {
	move.Literal, move.Again = true, true
	return move.also(func() {
		t.Times--
		t.finished = t.Times <= 0
	})
}

// press returns the click on a task's control.
func (p *Planner) press(t *task, target *match.Control, confidence float64) *Move {
	move := &Move{Step: catalog.Step{Action: "click"}, On: target, Confidence: confidence}
	return move.also(func() {
		t.presses++
		t.used[target.Identity()] = true
		p.pressed, p.filled = target, nil
	})
}

// prepare returns the next move that must come before a control is pressed, which is to enter a value in its form.
// It refuses a control of another record. It also refuses a form that lacks a value, or that one of the caller's
// values may have been meant for.
func (p *Planner) prepare(t *task, target *match.Control) (*Move, error) {
	if err := checkRecord(t.within(t.Text), target, p.scene); err != nil || target.LeadsAway() {
		return nil, err
	}
	fields := p.openFields(func(c *match.Control) bool { return target.Form == 0 || c.Form == target.Form })
	if move, err := p.fillValue(t, fields); move != nil || err != nil {
		return move, err
	}
	empty := where(fields, isEmpty)
	isEnd := t.Verb == grammar.Achieve
	if target.Submits && !sameVerb(target.Name, "cancel") && !sameVerb(target.Name, "back") {
		// To reach an end with a form that is wholly blank is never what is meant.
		isBlank := len(p.filled) == 0 && len(empty) == len(fields)
		for _, field := range empty {
			if field.Is("required") || isEnd && (field.Type == "password" || isBlank) {
				return nil, wanting(field)
			}
		}
	}
	// An end may yet lead to the value's field, as the first page of a sign-in does.
	mayLeadOn := p.following() != nil || isEnd && (len(empty) == 0 || !target.Submits && len(p.filled) == 0)
	if unplaced := p.unplaced(); unplaced != nil && !mayLeadOn {
		return nil, ending(catalog.NeedsAgent, "no field was found for the value %s, so it will not press %s",
			quote(unplaced.Field), brief(target))
	}
	return nil, nil
}

func (p *Planner) pressKey(t *task) (*Move, error) {
	// "Press Enter" may mean a button of that name.
	isNamed := func(c *match.Control) bool { return isPressable(c) && match.Plain(c.Name) == match.Plain(t.Target) }
	if slices.ContainsFunc(p.scene.Controls, isNamed) {
		t.Verb = grammar.Click
		return p.point(t)
	}
	if move, err := p.fillValue(t, p.openFields(inContent)); move != nil || err != nil {
		return move, err
	}
	return t.repeatable(p.key(t, t.Target, certain)), nil
}

func (p *Planner) key(t *task, name string, confidence float64) *Move {
	move := &Move{Step: catalog.Step{Action: "press", Text: &name}, Confidence: confidence}
	return move.also(func() {
		t.presses++
		p.filled = nil
	})
}

func (p *Planner) scroll(t *task) (*Move, error) {
	move := &Move{Step: catalog.Step{Action: "scroll", Direction: t.Direction}, Confidence: certain}
	if t.Target == "" {
		return t.repeatable(move), nil
	}
	answer, err := p.find(t, t.Target, p.scene.Where(func(c *match.Control) bool { return c.Can("scroll") }))
	switch {
	case err != nil:
		return nil, err
	case len(answer.Matches) == 0:
		return nil, notFound(t, answer)
	case len(answer.Matches) > 1:
		return nil, ambiguous(t.Target, answer.Matches)
	}
	move.On = answer.One()
	move.Confidence = accounted
	return t.repeatable(move), nil
}

// submitter returns the only control that sends a form, or nil.
func (p *Planner) submitter(form int) *match.Control {
	buttons := p.usable(func(c *match.Control) bool { return c.Submits && c.Form == form && !match.Commits(c.Name) })
	if len(buttons) != 1 {
		return nil
	}
	return buttons[0]
}
