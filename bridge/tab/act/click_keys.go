package act

import (
	"context"

	"gateway/libs/problem"
)

// A canvas may describe what it draws with real controls inside it. These have no box, so a click on one is done as a
// keyboard user does it.

func noPlaceError(t *target) error {
	const format = "%s is drawn by a canvas that does not say where, so only keys reach it"
	return problem.New(problem.NotSupported, format, t).
		Try("use a plain click, check or press on it, or aim at the canvas with an offset")
}

// activationKey returns the key that operates a control with the focus, or "" for a field, where the focus is enough.
func activationKey(t *target) string {
	switch {
	case t.Kind != "other" && t.Kind != "file":
		return ""
	case t.Checked != "" && t.Role != "option":
		return "Space"
	}
	return "Enter"
}

// activateByKey gives a control the focus, and presses the key that operates it, under guard.
func (r *run) activateByKey(ctx context.Context, s *step, t *target) error {
	if clickManner(s.Step) != "" || s.HoldMs != nil {
		return noPlaceError(t)
	}
	return r.sendTo(ctx, t.Doc, func(ctx context.Context) error {
		r.noteKeyGuard(t.Doc)
		key := activationKey(t)
		if err := t.Doc.Do(ctx, "focusForKeys", t.ID); err != nil || key == "" {
			return err
		}
		s.sent = true
		if err := r.pressKey(ctx, key); err != nil {
			return err
		}
		// The control may pass the focus on as soon as it has the key, so only the key's arrival counts.
		if seen, err := askGuard(ctx, t.Doc); err == nil && !seen.Landed {
			s.sent = false
			return focusLostError(t)
		}
		return nil
	})
}
