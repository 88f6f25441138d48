package act

import (
	"context"

	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
)

// A recipe stores the state that a press on a toggle has led to, such as "expanded", because a replay may find the
// toggle in either state.

// noteToggle records the state of a step's target before the input. If that is the state which the step is to reach, it
// marks the step as needing no input.
func (s *step) noteToggle(t *target) {
	s.toggleBefore = t.Toggled
	if s.Then != nil && s.Then.State != "" && s.Then.State == t.Toggled {
		s.result.Summary = t.String() + " is already " + t.Toggled
		s.alreadyToggled = true
	}
}

// toggleState returns the current state of a step's target, or "" if the target is no toggle or has gone.
func (r *run) toggleState(ctx context.Context, s *step) string {
	if s.toggleBefore == "" {
		return ""
	}
	ctx, cancel := r.tab.UntilNavigation(ctx)
	defer cancel()
	// A page that has moved on has no state.
	state, _ := page.Call[string](ctx, s.element.Doc, "toggledNow", s.element.ID)
	return state
}

// missingToggleState says how a step's toggle is not in the wanted state, or returns "". If the toggle has no state to
// read, any change to the page is accepted.
func (r *run) missingToggleState(ctx context.Context, s *step) string {
	state := r.toggleState(ctx, s)
	switch {
	case state == "" && !r.happened(s, catalog.ChangeEvent):
		return missingEvent[catalog.ChangeEvent]
	case state != "" && state != s.Then.State:
		return "it is " + state + ", and was to be " + s.Then.State
	}
	return ""
}
