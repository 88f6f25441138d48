package act

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/input"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// errMissed says that a guard stopped input which would have gone astray.
var errMissed = errors.New("the input missed")

func (r *run) click(ctx context.Context, s *step) error {
	t, err := r.locate(ctx, s, s.Target)
	if err != nil || r.stateHolds(s, t) {
		return err
	}
	if err := r.aim(ctx, s, t, pressing); err != nil {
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
		if err := released.Wait(ctx, nil); err != nil || button != "left" {
			return err
		}
		// A page that no longer answers has taken the click, and settling will tell what became of it.
		if seen, err := page.Call[report](ctx, t.Doc, "report", false); err == nil && seen.Stopped {
			s.sent = false
			return errMissed
		}
		return nil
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
func (r *run) untilLanded(
	ctx context.Context,
	s *step,
	t *target,
	how reach,
	gesture func(context.Context, *input.Mouse) error,
) error {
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
			return problem.New(problem.Covered, "something else comes between the pointer and %s, so nothing was pressed", t).
				Try("view the page to see what appears there")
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
	r.say(s, "hovered", "hover", "%s", t)
	if r.dry {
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
