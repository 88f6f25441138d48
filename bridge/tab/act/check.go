package act

import (
	"context"
	"strings"
	"time"

	"gateway/bridge/tab/page"
	"gateway/libs/problem"
)

// A page may set a box's state from a timer.
const checkLimit = time.Second

func (r *run) check(ctx context.Context, s *step) error {
	t, err := r.locate(ctx, s, s.Target)
	if err != nil {
		return err
	}
	return r.setChecked(ctx, s, t, s.Action == "check")
}

func (r *run) setChecked(ctx context.Context, s *step, t *target, on bool) error {
	want, verb := "false", "uncheck"
	if on {
		want, verb = "true", "check"
	}
	switch {
	case t.Checked == "":
		return problem.New(problem.NotEditable, "%s has no checked state", t).Try("click it instead")
	case t.Checked == want:
		s.done.Summary = t.String() + " is already " + verb + "ed"
		return nil
	case !on && strings.HasSuffix(t.Role, "radio"):
		return problem.New(problem.NotEditable, "%s is a radio button, which cannot be unchecked", t).
			Try("check another of its group")
	}
	if err := r.aim(ctx, s, t, pressing); err != nil {
		return err
	}
	r.say(s, verb+"ed", verb, "%s", t)
	if r.dry {
		return nil
	}
	state := func(ctx context.Context) (string, error) {
		now, err := page.Call[*string](ctx, t.Doc, "checkedNow", t.ID)
		if now == nil {
			// A row may go once it is ticked. Its state can no longer be read, so the answer claims only the click.
			s.done.Summary = "clicked " + t.String() + ", which has since gone from the page"
			return want, err
		}
		return *now, err
	}
	s.verify = func(ctx context.Context) error {
		for deadline := time.Now().Add(checkLimit); ; {
			if now, err := state(ctx); now == want || err != nil {
				return err
			}
			if time.Now().After(deadline) {
				return problem.New(problem.NoEffect, "%s was clicked but is not %sed", t, verb).
					Try("the page may not allow it: read what changed")
			}
			if err := page.Sleep(ctx, retryDelay); err != nil {
				return err
			}
		}
	}
	if err := r.clickOn(ctx, s, t); err != nil || t.Checked != "mixed" {
		return err
	}
	// A mixed box goes to one state first, which may be the other one.
	if now, err := state(ctx); err != nil || now == want || now == "mixed" {
		return err
	}
	return r.clickOn(ctx, s, t)
}
