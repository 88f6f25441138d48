package act

import (
	"context"
	"strconv"
	"strings"
	"time"

	"gateway/bridge/tab/page"
	"gateway/libs/problem"
)

// checkedTimeout is how long a box has to reach its new state, which a page may set from a timer.
const checkedTimeout = time.Second

// checkboxClick is the gesture of check and uncheck.
type checkboxClick struct {
	onTarget
	// pressed is the element to click: the target, or the checkbox in the target's row.
	pressed *target
	// want is the state to reach, "true" or "false", and verb is "check" or "uncheck".
	want, verb string
}

func (r *run) resolveCheck(ctx context.Context, s *step) (gesture, error) {
	t, err := r.locateControl(ctx, s)
	if err != nil {
		return nil, err
	}
	return r.gestureToCheck(ctx, s, t, s.Action == "check")
}

// gestureToCheck returns the gesture that checks or unchecks a target, or nil if the target is in that state already.
func (r *run) gestureToCheck(ctx context.Context, s *step, t *target, checked bool) (gesture, error) {
	want := strconv.FormatBool(checked)
	verb := checkVerb(checked)
	switch {
	case t.Checked == "":
		return nil, problem.New(problem.NotEditable, "%s has no checked state", t).Try("click it instead")
	case t.Checked == want:
		s.result.Summary = t.String() + " is already " + verb + "ed"
		return nil, nil
	case !checked && strings.HasSuffix(t.Role, "radio"):
		return nil, problem.New(problem.NotEditable, "%s is a radio button, which cannot be unchecked", t).
			Try("check another of its group")
	}
	r.summarize(s, verb+"ed", verb, "%s", t)
	g := checkboxClick{onTarget: onTarget{r, s, t}, pressed: t, want: want, verb: verb}
	if t.Checkbox == 0 {
		return g, nil
	}
	var err error
	g.pressed, err = inspect(ctx, page.Ref{Doc: t.Doc, ID: t.Checkbox})
	return g, err
}

func (g checkboxClick) aim(ctx context.Context) error {
	return g.aimAt(ctx, g.step, g.pressed, toPress)
}

func checkVerb(checked bool) string {
	if checked {
		return "check"
	}
	return "uncheck"
}

func (g checkboxClick) send(ctx context.Context) error {
	g.step.verify = g.verify
	if err := g.clickOn(ctx, g.step, g.pressed); err != nil || g.target.Checked != "mixed" {
		return err
	}
	// The first click takes a mixed box to one of the two states, which may be the wrong one.
	state, err := g.readState(ctx)
	if err != nil || state == g.want || state == "mixed" {
		return err
	}
	return g.clickOn(ctx, g.step, g.pressed)
}

func (g checkboxClick) verify(ctx context.Context) error {
	deadline := time.Now().Add(checkedTimeout)
	for {
		state, err := g.readState(ctx)
		if err != nil || state == g.want {
			return err
		}
		if time.Now().After(deadline) {
			return problem.New(problem.NoEffect, "%s was clicked but is not %sed", g.target, g.verb).
				Try("the page may not allow it: read what changed")
		}
		if err := page.Sleep(ctx, retryDelay); err != nil {
			return err
		}
	}
}

// readState returns the box's state. A box may go once it is ticked, as in a to-do list. That counts as the wanted
// state, but the summary then claims only the click.
func (g checkboxClick) readState(ctx context.Context) (string, error) {
	state, err := page.Call[*string](ctx, g.target.Doc, "checkedNow", g.target.ID)
	if state == nil {
		g.step.result.Summary = "clicked " + g.target.String() + ", which has since gone from the page"
		return g.want, err
	}
	return *state, err
}
