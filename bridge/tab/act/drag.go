package act

import (
	"context"
	"errors"
	"time"

	protocol "github.com/chromedp/cdproto/input"

	"gateway/bridge/tab/input"
	"gateway/bridge/tab/page"
	"gateway/libs/problem"
)

// drag is the gesture that drags one element to another. A drag is either native (HTML drag and drop, which the browser
// runs) or scripted (the page follows pointer events itself). Which it is shows only once the pointer has moved.
//
// drag_hold.go deals with items that lift only after a hold, and drag_carry.go sends the moves.
type drag struct {
	*run
	step     *step
	from, to *target
	// movedAt is when the pointer began to move, after the page had handled the press.
	movedAt time.Time
	// takenBack counts the presses that have been taken back. Any press after the first holds until the item lifts.
	takenBack int
	// firstPressSetTimer is set if the page set a timer at the first press.
	firstPressSetTimer bool
	// scrolledForDestination is set if an area has been scrolled in order to reach the destination.
	scrolledForDestination bool
}

func (r *run) resolveDrag(ctx context.Context, s *step) (gesture, error) {
	from, err := r.locateAt(ctx, s, s.Target, s.FromOffset)
	if err != nil {
		return nil, err
	}
	to, err := r.locateAt(ctx, s, s.Destination(), s.Offset)
	if err != nil {
		return nil, err
	}
	r.summarize(s, "dragged", "drag", "%s to %s", from.place(), to.place())
	return &drag{run: r, step: s, from: from, to: to}, nil
}

// aim takes the source last, so that the source is on screen when the drag begins.
func (g *drag) aim(ctx context.Context) error {
	if err := g.aimAt(ctx, g.step, g.to, toDrop); err != nil {
		return err
	}
	return g.aimAt(ctx, g.step, g.from, toPress)
}

func (g *drag) send(ctx context.Context) error {
	g.step.verify = g.verify
	if err := g.preferMouseForNativeDrag(ctx); err != nil {
		return err
	}
	for {
		err := g.sendUntilLanded(ctx, g.step, g.from, toPress, g.pressAndDrag)
		if !errors.Is(err, errTakenBack) {
			return err
		}
		g.takenBack++
		if err := g.aim(ctx); err != nil {
			return err
		}
	}
}

// preferMouseForNativeDrag keeps the mouse for an element that uses HTML drag and drop, even on a touch device. The
// browser's emulation cannot begin such a drag from a touch.
func (g *drag) preferMouseForNativeDrag(ctx context.Context) (err error) {
	if !g.usesFinger(g.step) {
		return nil
	}
	g.step.needsMouse, err = page.Call[bool](ctx, g.from.Doc, "dragsNatively", g.from.hit().ID)
	if g.step.needsMouse {
		g.step.result.Summary += " with the mouse, since an emulated touch cannot begin HTML drag and drop"
	}
	return err
}

// verify looks for evidence that the drag has worked: the source has moved, an area has been panned, a drawing has
// changed, or the page has sent a request. Without any, it sets errIfUnchanged, so that the step fails unless the view
// has changed. A canvas leaves no such evidence, so a drag that begins on one, or takes an item to one, is not judged.
func (g *drag) verify(ctx context.Context) error {
	moved, err := page.Call[bool](ctx, g.from.Doc, "hasMoved", g.from.hit().ID)
	if err != nil || moved {
		return err
	}
	seen, err := g.askLift(ctx)
	if err != nil {
		return err
	}
	hasPanned := seen.Scrolled && !g.scrolledForDestination
	sentRequest := g.tab.SinceLastRequest() <= time.Since(g.movedAt)
	involvesCanvas := g.from.hit().Tag == "canvas" || (g.to.hit().Tag == "canvas" && seen.Reactions > 0)
	hasDrawn := seen.Drew && !seen.OnlyPressed
	if !hasPanned && !hasDrawn && !sentRequest && !involvesCanvas {
		const format = "%s was dragged to %s, but it is where it was, and nothing changed at the drop"
		g.step.errIfUnchanged = problem.New(problem.NoEffect, format, g.from, g.to).
			Try("it may have a handle to drag it by, may need a longer hold, or may not go there")
		g.step.explainsChange = g.hasOnlyPressed
	}
	return nil
}

// hasOnlyPressed reports whether all changes to the page are those of the press, which may select the item and show its
// details. Only the source's document is watched, so a drag into another one gets the benefit of the doubt.
func (g *drag) hasOnlyPressed(ctx context.Context) bool {
	if g.to.Doc != g.from.Doc {
		return false
	}
	seen, err := g.askLift(ctx)
	return err == nil && seen.OnlyPressed
}

// pressAndDrag sends the events of the whole drag. If the drag is cut short, nothing is dropped.
func (g *drag) pressAndDrag(ctx context.Context, mouse *input.Mouse) error {
	if err := g.noteViewBefore(ctx, g.step); err != nil {
		return err
	}
	defer g.interceptDrags()()
	g.post(g.from.Doc, "watchLift")
	if _, err := g.pressButton(ctx, g.step, g.from, mouse, "left"); err != nil {
		return err
	}
	// It is the release that performs a drag, not the press.
	g.step.sent = false
	var nativeData *protocol.DragData
	defer func() {
		if !g.step.sent {
			cancelPress(mouse, g.from.Doc, nativeData)
		}
	}()
	nativeData, err := g.lift(ctx, mouse)
	if err != nil {
		return err
	}
	if err := g.aimAtDestinationAgain(ctx); err != nil {
		return err
	}
	if nativeData != nil {
		return g.dropElement(ctx, g.step, g.from, g.to, mouse, nativeData)
	}
	g.lowerGuards()
	if err := g.carry(ctx, mouse, g.to); err != nil {
		return err
	}
	return releaseAt(ctx, g.step, mouse, g.to.point)
}

// aimAtDestinationAgain finds the destination in the middle of the drag, scrolling if necessary. By now the dragged
// element may cover the destination, or the page may have renamed it, so the earlier point stands if none is found.
func (g *drag) aimAtDestinationAgain(ctx context.Context) error {
	to := g.to
	if to.pointGiven {
		return nil
	}
	why := toDrop
	if to.offset != nil {
		why = toCarry
	}
	err := to.findPoint(ctx, why)
	if problem.Is(err, problem.NotVisible) && to.reveal(ctx, 0) == nil {
		g.scrolledForDestination = true
		_ = to.findPoint(ctx, why)
	}
	if to.offset == nil && !to.isDrawn() {
		to.point.X += pastMiddle(to.point.X - g.from.point.X)
		to.point.Y += pastMiddle(to.point.Y - g.from.point.Y)
	}
	return context.Cause(ctx)
}

// pastMiddle returns an offset of 2 pixels in the direction of travel along one axis. Travel of up to a pixel counts as
// backwards. Sortable lists take the exact middle of an item for neither before nor after the item.
func pastMiddle(travelled float64) float64 {
	if travelled > 1 {
		return 2
	}
	return -2
}
