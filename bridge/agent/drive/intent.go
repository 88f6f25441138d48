package drive

import (
	"slices"
	"strings"

	"gateway/bridge/match"
	"gateway/libs/catalog"
)

// achieve returns the next move for an intent: a subgoal that names a result, such as "sign in", and not a gesture.
// It enters the caller's values in the form of the control that names the intent, and presses that control. If the
// press leads to another form or to a confirmation, it continues there.
func (p *LocalPlanner) achieve(t *subgoal) (*Move, error) {
	// The intent's own texts, as in `sign in with the email "a@example.com"`, are entered like the caller's values.
	p.values = append(p.values, t.entries...)
	t.entries = nil
	for _, v := range p.values {
		// In "sign in as ada", the name is a value to enter, and is not part of the control's description.
		if intent, ok := strings.CutSuffix(t.Target, " as "+v.Text); ok {
			t.Target = intent
			v.optional = false
		}
	}
	if t.presses > 0 {
		return p.followUp(t)
	}
	confirm := p.confirmButton(t)
	if confirm != nil && t.Accepts != nil && *t.Accepts {
		return p.pressForIntent(t, confirm, confidenceInferred)
	}
	answer, err := p.findIntentControls(t)
	if err != nil {
		return nil, err
	}
	return p.withOnlyMatch(t, answer, p.achieveWith)
}

// achieveWith is achieve once the control has been found.
func (p *LocalPlanner) achieveWith(t *subgoal, target *match.Control) (*Move, error) {
	if target.Can("check") {
		// The checkbox's label is the intent, as in "I agree to the terms".
		move := &Move{Step: catalog.Step{Action: "check"}, On: target, Confidence: confidenceMatched}
		return move.onDone(func() { t.finished = true }), nil
	}
	return p.pressForIntent(t, target, confidenceOf(target, t.Target))
}

// findIntentControls returns the controls that can carry out an intent. It prefers a button to a link, which usually
// only leads to a button.
func (p *LocalPlanner) findIntentControls(t *subgoal) (match.Answer, error) {
	unused := p.page.Where(func(c *match.Control) bool {
		return (isPressable(c) && !t.used[c.Identity()]) || c.Can("check")
	})
	answer, err := p.find(t, t.Target, unused)
	if err != nil {
		return answer, err
	}
	hasSubmitButton := slices.ContainsFunc(answer.Matches, func(c *match.Control) bool { return c.Submits })
	if !hasSubmitButton {
		buttons, err := p.findSubmitButtons(t, filter(unused, isUsable))
		if err != nil {
			return answer, err
		}
		hasOnlyLinks := len(filter(answer.Matches, (*match.Control).Navigates)) == len(answer.Matches)
		if len(buttons) > 0 && hasOnlyLinks {
			answer = match.Answer{Matches: buttons}
		}
	}
	answer.Matches = preferring(answer.Matches, func(c *match.Control) bool { return !c.Navigates() })
	return answer, nil
}

// findSubmitButtons returns the submit buttons that match an intent only together with their form. A field's label may
// supply the object, as in "apply the code". Or the form's heading names the intent, and its button says "Continue".
func (p *LocalPlanner) findSubmitButtons(t *subgoal, controls []*match.Control) ([]*match.Control, error) {
	var buttons []*match.Control
	for _, button := range filter(controls, func(c *match.Control) bool { return c.Submits && !c.InList() }) {
		fields := p.page.Where(func(c *match.Control) bool { return c.Form == button.Form && c.IsField() })
		if len(fields) == 0 {
			continue
		}
		scope := p.scope(t, []*match.Control{button})
		for _, field := range fields {
			scope.Breadcrumbs = append(scope.Breadcrumbs, field.DisplayName())
		}
		if inContent(button) && p.onlySubmitButton(button.Form) == button {
			namedByHeading := *button
			namedByHeading.Name = p.page.Heading
			if len(button.Sections) > 0 {
				namedByHeading.Name = button.Sections[0]
			}
			scope.Controls = append(scope.Controls, &namedByHeading)
		}
		answer, err := p.findOn(scope, t, t.Target)
		if err != nil {
			return nil, err
		}
		if len(answer.Matches) > 0 {
			buttons = append(buttons, button)
		}
	}
	return buttons, nil
}

// pressForIntent returns the move that presses a control for an intent, or first a move that completes its form.
func (p *LocalPlanner) pressForIntent(t *subgoal, target *match.Control, confidence float64) (*Move, error) {
	if move, err := p.beforePress(t, target); move != nil || err != nil {
		return move, err
	}
	move := p.press(t, target, confidence)
	move.Decisive = true
	return move.onDone(func() { t.breadcrumbs = append(t.breadcrumbs, target.Name, target.Subject()) }), nil
}

// followUp returns the next move for an intent whose last press has led to a form or a confirmation. It returns nil if
// the intent needs nothing more.
func (p *LocalPlanner) followUp(t *subgoal) (*Move, error) {
	if p.page.Refusal != "" || p.nextSubgoalTakesOver() {
		return nil, nil
	}
	if len(p.filled) > 0 {
		return p.submitForm(t, p.filled[0].Form)
	}
	if move, err := p.fillValue(t, filter(p.newControls(), inContent)); move != nil || err != nil {
		return move, err
	}
	if confirm := p.confirmButton(t); confirm != nil {
		return p.pressForIntent(t, confirm, confidenceInferred)
	}
	if !p.pressed.Navigates() {
		return nil, nil
	}
	answer, err := p.find(t, t.Target, filter(p.newControls(), func(c *match.Control) bool { return c.Submits }))
	if err != nil || answer.One() == nil {
		return nil, err
	}
	return p.pressForIntent(t, answer.One(), confidenceMatched)
}

// nextSubgoalTakesOver reports whether the next subgoal is about the controls that the last press revealed. The current
// intent must then leave those controls alone.
func (p *LocalPlanner) nextSubgoalTakesOver() bool {
	next := p.nextSubgoal()
	if next == nil || next.finished || len(p.filled) > 0 {
		return false
	}
	descriptions := append([]string{next.Target}, next.Choices...)
	for _, entry := range next.Entries {
		descriptions = append(descriptions, entry.Field)
	}
	newControls := p.newControls()
	return next.Accepts != nil || slices.ContainsFunc(descriptions, func(description string) bool {
		answer, err := p.find(next, description, newControls)
		return err == nil && len(answer.Matches) > 0
	})
}

// submitForm submits a form that an intent has led to, with the button that names the intent or else the only one.
func (p *LocalPlanner) submitForm(t *subgoal, form int) (*Move, error) {
	buttons := p.usable(func(c *match.Control) bool { return isPressable(c) && c.Form == form && !c.Navigates() })
	// The button that opened a form does not submit it.
	buttons = filter(buttons, func(c *match.Control) bool { return c.Submits || !t.used[c.Identity()] })
	answer, err := p.find(t, t.Target, buttons)
	if err != nil {
		return nil, err
	}
	if button := answer.One(); button != nil {
		return p.pressForIntent(t, button, confidenceMatched)
	}
	if button := p.onlySubmitButton(form); button != nil {
		return p.pressForIntent(t, button, confidenceInferred)
	}
	return nil, newStop(catalog.NeedsAgent, "the form is filled in, but it is not clear which button submits it")
}

// confirmButton returns the button that says yes in a dialog that has just opened to confirm an intent, or nil.
func (p *LocalPlanner) confirmButton(t *subgoal) *match.Control {
	// If the subgoal is itself an answer, such as "confirm", the dialog's question need not be checked.
	isAnswer := t.Accepts != nil && t.presses == 0
	question := ""
	for _, line := range match.Without(p.page.prose(), p.previous.prose()) {
		question += line + " "
	}
	if !isAnswer && !p.onlyAsksToConfirm(t, question) {
		return nil
	}
	buttons := filter(p.newControls(), func(c *match.Control) bool {
		repeatsVerb := p.pressed != nil && sameVerb(c.Name, p.pressed.Name)
		return c.Role == "button" && inDialog(c) && (isAffirmative(c) || repeatsVerb)
	})
	if len(buttons) != 1 {
		return nil
	}
	return buttons[0]
}
