package act

import (
	"cmp"
	"context"
	"errors"
	"time"

	protocol "github.com/chromedp/cdproto/input"

	"gateway/bridge/tab/input"
	"gateway/bridge/tab/page"
)

// Some items lift only after the pointer has rested on them, and give up if it moves sooner. No markup says so. A drag
// therefore starts without a hold. If nothing follows the pointer, and the page seems to be waiting, the press is taken
// back before anything can be dropped. A second press then holds until the item lifts.

const (
	// pressFeedbackTime is how long a page's reaction counts as feedback for the press, and not as the item lifting.
	pressFeedbackTime = 90 * time.Millisecond
	// maxLiftTime limits the wait for an item to lift. A long press takes at most a second.
	maxLiftTime = 1100 * time.Millisecond
	// liftPollInterval is the pause between looks at an item that is being held.
	liftPollInterval = 50 * time.Millisecond
)

// errTakenBack says that a press has lifted nothing and has been taken back, so that another can follow.
var errTakenBack = errors.New("the press was taken back")

// liftReport is what a page has done during a drag. The fields are documented in script/act/lift.ts.
type liftReport struct {
	Reactions      int  `json:"reactions"`
	SetTimer       bool `json:"setTimer"`
	LooksDraggable bool `json:"looksDraggable"`
	Scrolled       bool `json:"scrolled"`
	Drew           bool `json:"drew"`
	OnlyPressed    bool `json:"onlyPressed"`
}

func (g *drag) askLift(ctx context.Context) (liftReport, error) {
	return page.Call[liftReport](ctx, g.from.Doc, "liftReport")
}

// lift holds the pressed item if need be, and begins to move it. It returns the drag's data if the drag is native.
func (g *drag) lift(ctx context.Context, mouse *input.Mouse) (*protocol.DragData, error) {
	var err error
	switch {
	case g.step.HoldMs != nil:
		err = page.Sleep(ctx, g.step.hold())
	case g.takenBack > 0:
		err = g.awaitLift(ctx)
	default:
		err = g.from.Doc.Do(ctx, "notePressHandled")
	}
	if err != nil {
		return nil, err
	}
	g.movedAt = time.Now()
	nativeData, err := g.pickUp(ctx, mouse, g.from.Doc, g.to.point)
	hasHeld := g.step.HoldMs != nil || g.takenBack > 0
	// What a canvas does cannot be seen, so a second press might draw on it twice.
	if err != nil || nativeData != nil || hasHeld || g.from.hit().Tag == "canvas" {
		return nativeData, err
	}
	needsHold, err := g.needsHold(ctx, mouse)
	if err != nil || !needsHold {
		return nil, err
	}
	// The page is told that the press is cancelled. It does not see the release, which it might take for a drop.
	if err := g.from.Doc.Do(ctx, "withholdRelease"); err != nil {
		return nil, err
	}
	return nil, errTakenBack
}

// needsHold reports whether nothing has followed the pointer's first moves, although the source seems to be an item
// that can lift: the page has set a timer at the press, or the source looks draggable.
func (g *drag) needsHold(ctx context.Context, mouse *input.Mouse) (bool, error) {
	seen, err := g.askLift(ctx)
	if err != nil || seen.Reactions > 0 {
		return false, err
	}
	g.firstPressSetTimer = seen.SetTimer
	// A finger that goes to a bare position is more likely to swipe than to drop something.
	isSwipe := mouse.IsFinger() && (g.to.pointGiven || g.to.offset != nil)
	hasPanned := seen.Scrolled && !mouse.IsFinger()
	return !hasPanned && (seen.LooksDraggable || (seen.SetTimer && !isSwipe)), nil
}

// awaitLift keeps the pointer still until the page has reacted and come to rest, or maxLiftTime has passed.
func (g *drag) awaitLift(ctx context.Context) error {
	deadline := time.Now().Add(maxLiftTime)
	if err := page.Sleep(ctx, pressFeedbackTime); err != nil {
		return err
	}
	if err := g.from.Doc.Do(ctx, "notePressHandled"); err != nil {
		return err
	}
	if isIgnored, err := g.ignoresSecondPress(ctx); err != nil || isIgnored {
		// This time the page sees the release, which is where the press began.
		return cmp.Or(err, errTakenBack)
	}
	for reactions := 0; time.Now().Before(deadline); {
		if err := page.Sleep(ctx, liftPollInterval); err != nil {
			return err
		}
		seen, err := g.askLift(ctx)
		// A page that keeps changing may be showing the hold's progress.
		if err != nil || (seen.Reactions > 0 && seen.Reactions == reactions) {
			return err
		}
		reactions = seen.Reactions
	}
	return nil
}

// ignoresSecondPress reports whether the page has set no timer at the second press, as it did at the first. Such a page
// does not handle a cancellation, and is still waiting for the first press to be released.
func (g *drag) ignoresSecondPress(ctx context.Context) (bool, error) {
	if g.takenBack != 1 || !g.firstPressSetTimer {
		return false, nil
	}
	seen, err := g.askLift(ctx)
	return !seen.SetTimer, err
}
