package act

import (
	"cmp"
	"context"

	"gateway/bridge/tab/input"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
)

func keyOf(s *step) string { return cmp.Or(s.text(), "Enter") }

// focused finds the element that has the focus. The ref's ID is 0 if none has.
func (r *run) focused(ctx context.Context) (page.Ref, error) {
	return r.Reader.Descend(ctx, func(doc *page.Doc, _ view.Place) (view.Place, error) {
		return page.Read[view.Place](ctx, doc, "focusPlace")
	})
}

func (r *run) focus(ctx context.Context, s *step) error {
	t, err := r.ready(ctx, s, pressing)
	if err != nil {
		return err
	}
	r.say(s, "focused", "focus", "%s", t)
	if r.dry {
		return nil
	}
	s.sent = true
	return r.send(ctx, t.Doc, func(ctx context.Context) error { return t.Doc.Do(ctx, "focus", t.ID) })
}

func (r *run) press(ctx context.Context, s *step) error {
	var at page.Ref
	if s.Given() {
		t, err := r.ready(ctx, s, pressing)
		if err != nil {
			return err
		}
		at = t.Ref
		r.say(s, "pressed", "press", "%s in %s", keyOf(s), t)
	} else {
		var err error
		at, err = r.focused(ctx)
		if err != nil {
			return err
		}
		r.say(s, "pressed", "press", "%s", keyOf(s))
	}
	s.aimedAt, s.chord = at, s.chord.With(input.ModifiersNamed(s.Modifiers))
	if r.keyIsNeedless(ctx, s) || r.dry {
		return nil
	}
	s.verify = func(ctx context.Context) error {
		now, err := r.focused(ctx)
		if err != nil || now == at || now.ID == 0 {
			return err
		}
		if t, hidden := inspect(ctx, now); hidden == nil {
			r.notes = append(r.notes, "the focus is on "+t.String())
		}
		return nil
	}
	return r.send(ctx, at.Doc, func(ctx context.Context) error {
		first := map[bool]string{true: "focus", false: "ping"}[s.Given()]
		if err := at.Doc.Do(ctx, first, at.ID); err != nil {
			return err
		}
		s.sent = true
		return input.Press(ctx, r.tab.Session, s.chord)
	})
}

// keyIsNeedless looks at the element that a key goes to, and reports whether that is a toggle in the wanted state.
// It also notes a key that only moves the caret of a field.
func (r *run) keyIsNeedless(ctx context.Context, s *step) bool {
	checksCaretKey := s.Then != nil && s.chord.MovesCaret()
	if s.aimedAt.ID == 0 || !checksCaretKey && !s.chord.Activates() {
		return false
	}
	t, hidden := inspect(ctx, s.aimedAt)
	if hidden != nil {
		return false
	}
	if checksCaretKey {
		s.movesCaret = t.Kind == "text" || t.Kind == "rich" || t.Kind == "code"
		return false
	}
	// In a field or a combobox, Enter sends or chooses.
	return t.Kind == "other" && t.Role != "combobox" && r.stateHolds(s, t)
}
