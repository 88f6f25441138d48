package action

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"gateway/bridge/cdp"
	"gateway/bridge/input"
	"gateway/bridge/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// errMissed says that a guard stopped input which would have gone astray.
var errMissed = errors.New("the input missed")

func (r *run) click(ctx context.Context, s *step) error {
	t, err := r.ready(ctx, s, pressing)
	if err != nil {
		return err
	}
	manner := ""
	if len(s.Modifiers) > 0 {
		manner = strings.Join(s.Modifiers, "+") + "-"
	}
	if s.Button != "" && s.Button != "left" {
		manner += s.Button + "-"
	}
	if s.Action == "dblclick" {
		manner += "double-"
	}
	r.say(s, manner+"clicked", manner+"click", "%s", t)
	if r.dry {
		return nil
	}
	if t.Kind == "select" {
		r.notes = append(r.notes, "its list is the browser's own and not in the view: use select")
	}
	return r.clickOn(ctx, s, t)
}

// clickOn clicks a target that has been aimed at.
func (r *run) clickOn(ctx context.Context, s *step, t *target) error {
	return r.untilLanded(ctx, s, t, pressing, func(ctx context.Context, mouse *input.Mouse) error {
		button := cmp.Or(s.Button, "left")
		seen, err := r.pressOn(ctx, s, t, mouse, button)
		if err != nil {
			return err
		}
		// Pressing often shifts the page, as when a field that loses the focus shows its error.
		at := catalog.Point{X: t.point.X + seen.Drift.X, Y: t.point.Y + seen.Drift.Y}
		if t.Doc.Parent() != nil && at != t.point && t.findPoint(ctx, pressing) == nil {
			at = t.point
		}
		released := mouse.Up(at)
		if s.Action == "dblclick" {
			mouse.Down(button)
			released = mouse.Up(at)
		}
		return released.Wait(ctx, nil)
	})
}

// pressOn puts a button down on the target, under guard.
func (r *run) pressOn(ctx context.Context, s *step, t *target, mouse *input.Mouse, button string) (report, error) {
	if err := r.guardPointer(ctx, t.Ref, "pointerdown", t.fixed || s.Action == "drag"); err != nil {
		return report{}, err
	}
	s.sent = true
	if err := cdp.WaitAll(ctx, mouse.Move(t.point), mouse.Down(button)); err != nil {
		return report{}, err
	}
	seen, err := page.Call[report](ctx, t.Doc, "report", false)
	if err == nil && !seen.Landed {
		s.sent = false
		// Released while the guards are still up, so that the page sees neither half.
		err = cmp.Or(mouse.Up(t.point).Wait(ctx, nil), errMissed)
	}
	return seen, err
}

// untilLanded makes a gesture, and aims and makes it again while the page keeps changing under it.
func (r *run) untilLanded(ctx context.Context, s *step, t *target, how reach, gesture func(context.Context, *input.Mouse) error) error {
	for deadline := time.Now().Add(readyLimit); ; {
		err := r.send(ctx, t.Doc, func(ctx context.Context) error {
			mouse := r.gesture(input.ModifiersNamed(s.Modifiers))
			defer mouse.End()
			if err := r.pace.Glide(ctx, mouse, t.point); err != nil {
				return err
			}
			return gesture(ctx, mouse)
		})
		r.unguard()
		if !errors.Is(err, errMissed) {
			return err
		}
		if time.Now().After(deadline) || t.fixed {
			return problem.New(problem.Covered, "something else comes between the pointer and %s, so nothing was pressed", t).Try("view the page to see what appears there")
		}
		if err := cmp.Or(r.pace.Retreat(ctx, r.gesture(0)), t.Doc.Do(ctx, "nextFrame")); err != nil {
			return err
		}
		if err := r.aim(ctx, s, t, how); err != nil {
			return err
		}
	}
}

func (r *run) hover(ctx context.Context, s *step) error {
	t, err := r.ready(ctx, s, pointing)
	if err != nil {
		return err
	}
	if r.say(s, "hovered", "hover", "%s", t); r.dry {
		return nil
	}
	return r.untilLanded(ctx, s, t, pointing, func(ctx context.Context, mouse *input.Mouse) error {
		if err := r.guardPointer(ctx, t.Ref, "pointermove", true); err != nil {
			return err
		}
		s.sent = true
		if err := mouse.Move(t.point).Wait(ctx, nil); err != nil {
			return err
		}
		seen, err := page.Call[report](ctx, t.Doc, "report", false)
		if err == nil && !seen.Landed {
			return errMissed
		}
		r.pace.Hold()
		return err
	})
}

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
		return problem.New(problem.NotEditable, "%s is a radio button, which cannot be unchecked", t).Try("check another of its group")
	}
	if err := r.aim(ctx, s, t, pressing); err != nil {
		return err
	}
	if r.say(s, verb+"ed", verb, "%s", t); r.dry {
		return nil
	}
	state := func(ctx context.Context) (string, error) {
		now, err := page.Call[*string](ctx, t.Doc, "checkedNow", t.ID)
		if now == nil {
			return want, err // A row that goes once it is ticked has taken the tick.
		}
		return *now, err
	}
	s.verify = func(ctx context.Context) error {
		for deadline := time.Now().Add(checkLimit); ; {
			if now, err := state(ctx); now == want || err != nil {
				return err
			}
			if time.Now().After(deadline) {
				return problem.New(problem.NoEffect, "%s was clicked but is not %sed", t, verb).Try("the page may not allow it: read what changed")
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
