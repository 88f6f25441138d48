package act

import (
	"cmp"
	"context"

	"gateway/bridge/tab/input"
	"gateway/bridge/tab/page"
)

// focus is the gesture that gives an element the keyboard focus.
type focus struct{ onTarget }

func (r *run) resolveFocus(ctx context.Context, s *step) (gesture, error) {
	t, err := r.locate(ctx, s, s.Target)
	if err != nil {
		return nil, err
	}
	r.summarize(s, "focused", "focus", "%s", t)
	return focus{onTarget{r, s, t}}, nil
}

func (g focus) send(ctx context.Context) error {
	g.step.sent = true
	return g.sendTo(ctx, g.target.Doc, func(ctx context.Context) error {
		return g.target.Doc.Do(ctx, "focus", g.target.ID)
	})
}

// keyPress is the gesture of press. Its target is nil if the key goes to whichever element has the focus.
type keyPress struct{ onTarget }

// key returns the key that a press step names.
func (s *step) key() string { return cmp.Or(s.text(), "Enter") }

func parseKey(s *step) (err error) {
	s.chord, err = input.ParseChord(s.key())
	return err
}

func (r *run) resolvePress(ctx context.Context, s *step) (gesture, error) {
	return r.locateKeyReceiver(ctx, s, "pressed", "press")
}

// locateKeyReceiver finds the step's target or else the element that has the focus, and writes the step's summary.
func (r *run) locateKeyReceiver(ctx context.Context, s *step, past, infinitive string) (keyPress, error) {
	s.chord = s.chord.With(input.ModifiersNamed(s.Modifiers))
	if s.Given() {
		t, err := r.locate(ctx, s, s.Target)
		if err != nil {
			return keyPress{}, err
		}
		r.summarize(s, past, infinitive, "%s in %s%s", s.key(), t, s.holdClause())
		return keyPress{onTarget{r, s, t}}, nil
	}
	focused, err := r.focusedElement(ctx)
	s.element = focused
	r.summarize(s, past, infinitive, "%s%s", s.key(), s.holdClause())
	return keyPress{onTarget{r, s, nil}}, err
}

func (g keyPress) aim(ctx context.Context) error {
	if g.target != nil {
		if err := g.onTarget.aim(ctx); err != nil {
			return err
		}
	}
	g.inspectReceiver(ctx)
	return nil
}

// inspectReceiver looks at the element that will receive the key, if that bears on the step's outcome. It notes a key
// that only moves the caret of a field, and the state of a toggle that the key would flip.
func (g keyPress) inspectReceiver(ctx context.Context) {
	s := g.step
	isCheckedCaretKey := s.Then != nil && s.chord.MovesCaret()
	matters := isCheckedCaretKey || s.chord.Activates()
	if s.element.ID == 0 || !matters {
		return
	}
	receiver, err := inspect(ctx, s.element)
	if err != nil {
		return
	}
	if isCheckedCaretKey {
		s.onlyMovesCaret = receiver.Kind == "text" || receiver.Kind == "rich" || receiver.Kind == "code"
		return
	}
	// In a field or a combobox, Enter submits or chooses rather than toggles.
	if receiver.Kind == "other" && receiver.Role != "combobox" {
		s.noteToggle(receiver)
	}
}

func (g keyPress) send(ctx context.Context) error {
	s := g.step
	chord := s.chord.While(g.held.keys.Modifiers())
	return g.sendKeys(ctx, func(ctx context.Context) error {
		if s.HoldMs != nil {
			return g.holdKey(ctx, s.element.Doc, chord, s.hold())
		}
		return input.Press(ctx, g.tab.Session, chord)
	})
}

// sendKeys gives the step's target the focus, and calls a function that sends key events.
func (g keyPress) sendKeys(ctx context.Context, sendInput func(context.Context) error) error {
	s := g.step
	s.verify = g.noteFocus
	// The key must not overtake the calls that prepare for it, so wait for one call first. See sendTo in send.go.
	firstCall := "ping"
	if g.target != nil {
		firstCall = "focus"
	}
	return g.sendTo(ctx, s.element.Doc, func(ctx context.Context) error {
		if err := s.element.Doc.Do(ctx, firstCall, s.element.ID); err != nil {
			return err
		}
		s.sent = true
		return sendInput(ctx)
	})
}

// noteFocus tells the caller where the focus is, if the key has moved it, or that the key has gone to a select's open
// list, which no view shows.
func (g keyPress) noteFocus(ctx context.Context) error {
	focused, err := g.focusedElement(ctx)
	if err != nil || focused.ID == 0 {
		return err
	}
	if focused == g.step.element {
		// A page that is being left has no list to report.
		if isOpen, _ := page.Call[bool](ctx, focused.Doc, "hasOpenList"); isOpen {
			g.remark("its list is open, and the option that keys have moved to is chosen when the list closes: " +
				"press Enter to see it, or use select")
		}
		return nil
	}
	// An element that a view would not show is not mentioned.
	if t, err := inspect(ctx, focused); err == nil {
		g.remark("the focus is on " + t.String())
	}
	return nil
}

// remark adds a note to the reply. In a plan it goes on the step's line, since it would be outdated at the plan's end.
func (g keyPress) remark(text string) {
	if g.unread {
		g.step.result.Summary += "; " + text
	} else {
		g.addNote(text)
	}
}
