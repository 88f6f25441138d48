package act

import (
	"context"

	"gateway/bridge/tab/page"
)

// A recipe keeps the state that a press on a toggle has led to, since the next run may find the toggle either way.

// stateHolds notes the state of a step's toggle, and reports whether that is the wanted one, so that no press is needed.
func (r *run) stateHolds(s *step, t *target) bool {
	s.toggleBefore = t.Toggled
	if s.Then == nil || s.Then.State == "" || s.Then.State != t.Toggled {
		return false
	}
	s.done.Summary = t.String() + " is already " + t.Toggled
	s.needless = true
	return true
}

// toggleNow is the present state of a step's toggle, or "" if it has none or has gone.
func (r *run) toggleNow(ctx context.Context, s *step) string {
	if s.toggleBefore == "" {
		return ""
	}
	ctx, cancel := r.tab.Staying(ctx)
	defer cancel()
	state, _ := page.Call[string](
		ctx,
		s.aimedAt.Doc,
		"toggledNow",
		s.aimedAt.ID,
	) // A page that has moved on has no state.
	return state
}
