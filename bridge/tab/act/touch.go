package act

import (
	"context"
	"fmt"
	"math"
	"time"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/input"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// On an emulated touch device, presses are touches. The browser recognises gestures in them by their timing, so this
// file spaces them out: taps that are to stay apart, and swipes that are to end where the finger does.

const (
	// doubleTapGap is the pause between the two taps of a double tap. The browser takes a sooner touch for a bounce.
	doubleTapGap = 60 * time.Millisecond
	// The browser joins two taps into a double tap if they are within doubleTapTime and doubleTapDistance pixels.
	doubleTapTime     = 420 * time.Millisecond
	doubleTapDistance = 100
	// swipeRest is how long a finger rests before it is lifted. After a shorter rest the browser keeps scrolling, and
	// takes the next tap only as the order to stop.
	swipeRest = 90 * time.Millisecond
	// longPressTime is the hold from which a touch is a long press, and no tap.
	longPressTime = 500 * time.Millisecond
)

// tap says where and when a finger has left the screen.
type tap struct {
	point catalog.Point
	at    time.Time
}

// usesFinger reports whether a step presses by touch. A finger has no other buttons, so those stay the mouse's.
func (r *run) usesFinger(s *step) bool {
	isLeftButton := s.Button == "" || s.Button == "left"
	return isLeftButton && !s.needsMouse && r.UsesTouch != nil && r.UsesTouch()
}

// prepareTap waits until a tap on a target would not make a double tap of the previous one.
func (r *run) prepareTap(ctx context.Context, s *step, t *target) error {
	if s.action.isPress {
		if err := r.noteViewBefore(ctx, s); err != nil {
			return err
		}
	}
	if math.Hypot(t.point.X-r.lastTap.point.X, t.point.Y-r.lastTap.point.Y) > doubleTapDistance {
		return nil
	}
	return page.Sleep(ctx, max(0, doubleTapTime-time.Since(r.lastTap.at)))
}

// awaitLongPress keeps a finger down for longPressTime, and then has the page script make the touch a long press.
func awaitLongPress(ctx context.Context, doc *page.Doc) error {
	if err := page.Sleep(ctx, longPressTime); err != nil {
		return err
	}
	return doc.Do(ctx, "beginLongPress")
}

// finishTap lifts the finger, and waits for the click that the browser makes of the tap. If no click arrives, the page
// has still had the touch and may have acted on that. So the tap is not repeated, and fails only if nothing changes.
func (r *run) finishTap(ctx context.Context, s *step, t *target, finger *input.Mouse) error {
	if err := finger.Up(t.point).Wait(ctx, nil); err != nil {
		return err
	}
	if s.Action == "dblclick" {
		if err := page.Sleep(ctx, doubleTapGap); err != nil {
			return err
		}
		if err := cdp.WaitAll(ctx, finger.Down("left"), finger.Up(t.point)); err != nil {
			return err
		}
	}
	r.lastTap = tap{point: t.point, at: time.Now()}
	seen, err := page.Call[guardReport](ctx, t.hit().Doc, "awaitTap")
	var message string
	switch {
	case seen.Strayed:
		message = fmt.Sprintf("%s was touched, but the click would have reached another element and was stopped", t)
		r.addNote(message)
	case seen.ClickMissing && s.hold() < longPressTime:
		message = fmt.Sprintf("%s was touched, but no click followed and nothing changed", t)
	default:
		return err
	}
	s.errIfUnchanged = problem.New(problem.NoEffect, "%s", message).Try("view the page, and tap it again")
	return err
}

// releaseAt ends a drag at a point.
func releaseAt(ctx context.Context, s *step, mouse *input.Mouse, at catalog.Point) error {
	if mouse.IsFinger() {
		if err := page.Sleep(ctx, swipeRest); err != nil {
			return err
		}
	}
	s.sent = true
	return mouse.Up(at).Wait(ctx, nil)
}
