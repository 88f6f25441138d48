package drive

import (
	"slices"
	"strings"

	"gateway/bridge/agent/drive/grammar"
	"gateway/bridge/match"
	"gateway/libs/catalog"
)

// achieve works towards an end, such as "sign in". It presses the control that names the end, once that control's
// form has the caller's values. If the press only leads to a form or a question, it goes on there.
func (p *Planner) achieve(t *task) (*Move, error) {
	p.values = append(p.values, t.entries...)
	t.entries = nil
	for _, v := range p.values {
		// In "sign in as ada", the name is accounted for by entering it.
		if end, names := strings.CutSuffix(t.Target, " as "+v.Text); names {
			t.Target, v.optional = end, false
		}
	}
	if t.presses > 0 {
		return p.followUp(t)
	}
	if yes := p.affirmation(t); yes != nil && t.Accepts != nil && *t.Accepts {
		return p.commit(t, yes, inferred)
	}
	answer, err := p.findMeans(t)
	switch {
	case err != nil:
		return nil, err
	case len(answer.Matches) == 0:
		return p.explore(t, answer)
	case len(answer.Matches) > 1:
		return nil, ambiguous(t.Target, answer.Matches)
	}
	means := answer.One()
	switch {
	case means.Behind:
		return p.uncover()
	case means.Can("check"):
		// The box has the end in its name, as "I agree to the terms" has.
		move := &Move{Step: catalog.Step{Action: "check"}, On: means, Confidence: accounted}
		return move.also(func() { t.finished = true }), nil
	}
	return p.commit(t, means, confidenceOf(means, t.Target))
}

// findMeans returns the controls that can bring an end about. A button is better than a link that only leads to one.
func (p *Planner) findMeans(t *task) (match.Answer, error) {
	unused := p.scene.Where(func(c *match.Control) bool {
		return isPressable(c) && !t.used[c.Identity()] || c.Can("check")
	})
	answer, err := p.find(t, t.Target, unused)
	if err != nil {
		return answer, err
	}
	if len(answer.Matches) == 0 ||
		!slices.ContainsFunc(answer.Matches, func(c *match.Control) bool { return c.Submits }) {
		senders, err := p.findSenders(t, where(unused, isUsable))
		if err != nil {
			return answer, err
		}
		isOnlyLinks := len(where(answer.Matches, (*match.Control).LeadsAway)) == len(answer.Matches)
		if len(senders) > 0 && isOnlyLinks {
			answer = match.Answer{Matches: senders}
		}
	}
	answer.Matches = preferring(answer.Matches, func(c *match.Control) bool { return !c.LeadsAway() })
	return answer, nil
}

// findSenders returns the buttons that name an end only together with their form. The form's fields may supply the
// object, as for "apply the code". Or the form's heading names the end, and its only button says "Continue".
func (p *Planner) findSenders(t *task, controls []*match.Control) ([]*match.Control, error) {
	var senders []*match.Control
	for _, button := range where(controls, func(c *match.Control) bool { return c.Submits && !c.InList() }) {
		fields := p.scene.Where(func(c *match.Control) bool { return c.Form == button.Form && c.IsField() })
		if len(fields) == 0 {
			continue
		}
		page := p.page(t, []*match.Control{button})
		for _, field := range fields {
			page.Trail = append(page.Trail, field.Called())
		}
		if inContent(button) && p.submitter(button.Form) == button {
			headed := *button
			headed.Name = p.scene.Heading
			if len(button.Sections) > 0 {
				headed.Name = button.Sections[0]
			}
			page.Controls = append(page.Controls, &headed)
		}
		answer, err := p.findOn(page, t, t.Target)
		if err != nil {
			return nil, err
		}
		if len(answer.Matches) > 0 {
			senders = append(senders, button)
		}
	}
	return senders, nil
}

// commit presses a control for an end, once its form is ready.
func (p *Planner) commit(t *task, target *match.Control, confidence float64) (*Move, error) {
	if move, err := p.prepare(t, target); move != nil || err != nil {
		return move, err
	}
	move := p.press(t, target, confidence)
	move.Decisive = true
	return move.also(func() { t.trail = append(t.trail, target.Name, target.Subject()) }), nil
}

// followUp goes on where the last press has only led to the place for the end: a question, or a form.
func (p *Planner) followUp(t *task) (*Move, error) {
	if p.scene.Refusal != "" || p.followingWorksHere() {
		return nil, nil
	}
	if len(p.filled) > 0 {
		return p.sendForm(t, p.filled[0].Form)
	}
	if move, err := p.fillValue(t, where(p.arrivals(), inContent)); move != nil || err != nil {
		return move, err
	}
	if yes := p.affirmation(t); yes != nil {
		return p.commit(t, yes, inferred)
	}
	if !p.pressed.LeadsAway() {
		return nil, nil
	}
	answer, err := p.find(t, t.Target, where(p.arrivals(), func(c *match.Control) bool { return c.Submits }))
	if err != nil || answer.One() == nil {
		return nil, err
	}
	return p.commit(t, answer.One(), accounted)
}

// followingWorksHere reports whether the next clause is about what the last press has brought, and so takes over.
func (p *Planner) followingWorksHere() bool {
	next := p.following()
	if next == nil || next.finished || len(p.filled) > 0 {
		return false
	}
	descriptions := append([]string{next.Target}, next.Choices...)
	for _, entry := range next.Entries {
		descriptions = append(descriptions, entry.Field)
	}
	arrivals := p.arrivals()
	return next.Accepts != nil || slices.ContainsFunc(descriptions, func(description string) bool {
		answer, err := p.find(next, description, arrivals)
		return err == nil && len(answer.Matches) > 0
	})
}

// sendForm finishes a form that an end has led to, with the button that names the end or else its only one.
func (p *Planner) sendForm(t *task, form int) (*Move, error) {
	buttons := p.usable(func(c *match.Control) bool { return isPressable(c) && c.Form == form && !c.LeadsAway() })
	// The button that opened a form does not send it.
	buttons = where(buttons, func(c *match.Control) bool { return c.Submits || !t.used[c.Identity()] })
	answer, err := p.find(t, t.Target, buttons)
	if err != nil {
		return nil, err
	}
	if button := answer.One(); button != nil {
		return p.commit(t, button, accounted)
	}
	if button := p.submitter(form); button != nil {
		return p.commit(t, button, inferred)
	}
	return nil, ending(catalog.NeedsAgent, "the form is filled in, but it is not clear which button is to send it")
}

// affirmation returns the button that says yes in a dialog that has just come to ask whether an end is meant, or nil.
func (p *Planner) affirmation(t *task) *match.Control {
	isAnswer := t.Accepts != nil && t.presses == 0
	question := ""
	for _, line := range match.Without(p.scene.prose(), p.previous.prose()) {
		question += line + " "
	}
	if !isAnswer && !p.asksOnlyOf(t, question) {
		return nil
	}
	buttons := where(p.arrivals(), func(c *match.Control) bool {
		repeatsVerb := p.pressed != nil && sameVerb(c.Name, p.pressed.Name)
		return c.Role == "button" && inDialog(c) && (affirms(c) || repeatsVerb)
	})
	if len(buttons) != 1 {
		return nil
	}
	return buttons[0]
}

// search enters a text in the page's search box, and sends it.
func (p *Planner) search(t *task) (*Move, error) {
	query := t.entries[0]
	if len(query.into) == 0 {
		boxes := preferring(p.usable(isTextField), isSearchBox)
		switch {
		case len(boxes) == 0:
			return p.explore(t, match.Answer{})
		case len(boxes) > 1 || !isSearchBox(boxes[0]) && boxes[0].Called() != "":
			return nil, ending(catalog.NeedsAgent, "the page has no one search box")
		case query.Source == grammar.Unquoted:
			return nil, wanting(boxes[0])
		}
		return p.set(t, query, boxes[0], accounted), nil
	}
	if next := p.following(); next != nil {
		clicksSearch := next.Verb == grammar.Click && match.Plain(unquoted(next.Target)) == "search"
		if clicksSearch || next.Verb == grammar.PressKey {
			return nil, nil
		}
	}
	move := p.key(t, "Enter", inferred)
	form := query.into[0].Form
	answer, err := p.find(
		t,
		"search",
		p.usable(func(c *match.Control) bool { return c.Role == "button" && c.Form == form }),
	)
	if button := answer.One(); button != nil {
		move = p.press(t, button, accounted)
	}
	return move.also(func() { t.finished = true }), err
}
