package act

import (
	"context"

	"gateway/bridge/tab/page"
	"gateway/libs/problem"
)

func (r *run) resolveSelect(ctx context.Context, s *step) (gesture, error) {
	t, err := r.locateControl(ctx, s)
	if err != nil {
		return nil, err
	}
	return r.gestureToSelect(ctx, s, t)
}

// gestureToSelect returns the gesture that chooses a step's options in a select element, a field with a datalist, or a
// list that the page draws itself.
func (r *run) gestureToSelect(ctx context.Context, s *step, t *target) (gesture, error) {
	labels := s.Options
	if s.Text != nil {
		labels = append([]string{*s.Text}, labels...)
	}
	r.summarize(s, "selected", "select", "%s in %s", quotedList(labels), t)
	switch {
	case t.Kind == "select":
		return r.gestureToSelectNatively(ctx, s, t, labels)
	case t.Suggests:
		s.Text = &labels[0]
		return r.gestureToFill(ctx, s, t)
	case !t.mayOpenList():
		return nil, problem.New(problem.NotEditable, "%s has no options", t).Try("use click, check or fill")
	}
	return &dropdown{run: r, step: s, box: t, labels: labels}, nil
}

// mayOpenList reports whether a click on the control may open a list. It is false for a link, a checkbox and a submit
// button, where the click would act on the page instead, unless the control declares a popup.
func (c control) mayOpenList() bool {
	actsOnPage := c.Role == "link" || c.Checked != "" || c.Submits
	if actsOnPage && !c.HasOptions {
		return false
	}
	return c.Kind == "other" || c.Kind == "text"
}

// gestureToSelectNatively returns the gesture that sets a select element, or nil if exactly those options are chosen.
func (r *run) gestureToSelectNatively(ctx context.Context, s *step, t *target, labels []string) (gesture, error) {
	type preview struct {
		// Shown is the value that the element will show, and Held is set if it has that value already.
		Shown string `json:"shown"`
		Held  bool   `json:"held"`
	}
	choice, err := page.Call[preview](ctx, t.Doc, "chooseNative", t.ID, labels, previewOnly)
	if err != nil {
		return nil, err
	}
	if choice.Held {
		s.result.Value = &choice.Shown
		s.result.Summary = alreadySelected(t, labels)
		return nil, nil
	}
	return assignment{onTarget: onTarget{r, s, t}, method: "chooseNative", value: labels, want: choice.Shown}, nil
}

func alreadySelected(t *target, labels []string) string {
	return t.String() + " already has " + quotedList(labels) + " selected"
}
