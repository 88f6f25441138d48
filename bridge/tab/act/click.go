package act

import (
	"cmp"
	"context"
	"strings"
	"time"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/input"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
)

// click is the gesture of click and dblclick.
type click struct{ onTarget }

func (r *run) resolveClick(ctx context.Context, s *step) (gesture, error) {
	t, err := r.locateAt(ctx, s, s.Target, s.Offset)
	if err != nil {
		return nil, err
	}
	s.noteToggle(t)
	if s.alreadyToggled {
		return nil, nil
	}
	manner := clickManner(s.Step)
	past, infinitive := "clicked", "click"
	if r.usesFinger(s) {
		past, infinitive = "tapped", "tap"
	}
	r.summarize(s, manner+past, manner+infinitive, "%s%s", t.place(), s.holdClause())
	return click{onTarget{r, s, t}}, nil
}

// clickManner returns the prefix of a click's verb, such as "Shift-right-", or "" for a plain click.
func clickManner(step catalog.Step) string {
	manner := ""
	if len(step.Modifiers) > 0 {
		manner = strings.Join(step.Modifiers, "+") + "-"
	}
	if step.Button != "" && step.Button != "left" {
		manner += step.Button + "-"
	}
	if step.Action == "dblclick" {
		manner += "double-"
	}
	return manner
}

func (g click) send(ctx context.Context) error {
	if g.target.Kind == "select" {
		g.addNote("its list is the browser's own and not in the view: use select")
	}
	return g.clickOn(ctx, g.step, g.target)
}

// clickOn clicks a target that has been aimed at. Other gestures use it too.
func (r *run) clickOn(ctx context.Context, s *step, t *target) error {
	if t.keysOnly {
		return r.activateByKey(ctx, s, t)
	}
	return r.sendUntilLanded(ctx, s, t, toPress, func(ctx context.Context, mouse *input.Mouse) error {
		if mouse.IsFinger() {
			if err := r.prepareTap(ctx, s, t); err != nil {
				return err
			}
		}
		return r.pressAndRelease(ctx, s, t, mouse)
	})
}

// aimAndClick clicks a target that has not been aimed at for pressing.
func (r *run) aimAndClick(ctx context.Context, s *step, t *target) error {
	if err := r.aimAt(ctx, s, t, toPress); err != nil {
		return err
	}
	return r.clickOn(ctx, s, t)
}

// pressAndRelease sends the events of one click or double click. It returns errMissed if the guard has stopped them.
func (r *run) pressAndRelease(ctx context.Context, s *step, t *target, mouse *input.Mouse) error {
	button := cmp.Or(s.Button, "left")
	pressed, err := r.pressButton(ctx, s, t, mouse, button)
	if err != nil {
		return err
	}
	if s.HoldMs != nil {
		if err := holdButton(ctx, t.hit().Doc, mouse, s.hold()); err != nil {
			return err
		}
	}
	if mouse.IsFinger() {
		return r.finishTap(ctx, s, t, mouse)
	}
	// Pressing often shifts the page, as when a field that loses the focus shows its error. So the button is released
	// where the target has moved to.
	at := catalog.Point{X: t.point.X + pressed.Drift.X, Y: t.point.Y + pressed.Drift.Y}
	hasDriftedInFrame := t.Doc.Parent() != nil && at != t.point
	if hasDriftedInFrame && t.findPoint(ctx, toPress) == nil {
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
	// A page that no longer answers has taken the click, and settling will find out what became of the page.
	if seen, err := askGuard(ctx, t.hit().Doc); err == nil && seen.Stopped {
		s.sent = false
		return errMissed
	}
	return nil
}

// holdButton keeps a pressed button down for a time. If the hold is cut short, the press ends without a click.
func holdButton(ctx context.Context, doc *page.Doc, mouse *input.Mouse, duration time.Duration) error {
	err := doc.Do(ctx, "allowRelease")
	if err == nil && mouse.IsFinger() && duration >= longPressTime {
		duration -= longPressTime
		err = awaitLongPress(ctx, doc)
	}
	if err == nil {
		err = page.Sleep(ctx, duration)
	}
	if err != nil {
		cancelPress(mouse, doc, nil)
	}
	return err
}

// pressButton puts a mouse button down on the target, under guard. It returns errMissed if the press did not land.
func (r *run) pressButton(
	ctx context.Context,
	s *step,
	t *target,
	mouse *input.Mouse,
	button string,
) (guardReport, error) {
	scope := controlOnly
	if t.pointGiven {
		scope = atPoint
	} else if t.offset != nil || s.Action == "drag" {
		scope = withParts
	}
	if err := r.guardPointer(ctx, t.hit().Ref, "pointerdown", scope); err != nil {
		return guardReport{}, err
	}
	s.sent = true
	if err := cdp.WaitAll(ctx, mouse.DownAt(t.point, button)...); err != nil {
		return guardReport{}, err
	}
	seen, err := askGuard(ctx, t.hit().Doc)
	if err != nil || seen.Landed {
		return seen, err
	}
	s.sent = false
	// The button is released while the guards are still up, so that the page sees neither half of the click.
	if err := mouse.Cancel().Wait(ctx, nil); err != nil {
		return seen, err
	}
	return seen, errMissed
}
