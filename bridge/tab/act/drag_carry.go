package act

import (
	"context"
	"math"
	"time"

	protocol "github.com/chromedp/cdproto/input"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/input"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// This file moves a pointer whose button is down. drag, mousemove, mouseup and the drop of an upload use it.

const (
	// dragStartDistance is how far, in pixels, the pointer moves to begin a drag. Pages ignore smaller movements.
	dragStartDistance = 12
	// swipeStartDistance is the same for a finger, whose first 15 pixels the browser keeps from the page.
	swipeStartDistance = 36
	// dragMoves is the number of pointer moves on the way, by which a page tracks the drag.
	dragMoves = 8
	// swipeMoves is the same for a finger. Each move takes an animation frame, and pages ignore a slow swipe.
	swipeMoves = 4
	// dragDataTimeout is how long the browser has to hand over the data of a native drag.
	dragDataTimeout = time.Second
	// dragOverEvents is how often dragover is sent before a drop, and maxDropFrames how long the drop has to arrive.
	dragOverEvents = 2
	maxDropFrames  = 5
)

// interceptDrags makes the browser hand a native drag over to us, rather than to the operating system, until stop.
func (r *run) interceptDrags() (stop func()) {
	cdp.Post(r.tab.Session, protocol.SetInterceptDrags, protocol.SetInterceptDragsParams{Enabled: true})
	return func() { cdp.Post(r.tab.Session, protocol.SetInterceptDrags, protocol.SetInterceptDragsParams{}) }
}

// pointBetween returns the point at a fraction of the way from one point to another, and never beyond.
func pointBetween(from, to catalog.Point, fraction float64) catalog.Point {
	if fraction >= 1 {
		return to
	}
	return catalog.Point{X: from.X + (to.X-from.X)*fraction, Y: from.Y + (to.Y-from.Y)*fraction}
}

// pickUp moves the pointer towards a point, far enough to begin a drag in the source document, which must have a guard.
// It returns the drag's data if the drag is native.
func (r *run) pickUp(
	ctx context.Context,
	mouse *input.Mouse,
	source *page.Doc,
	towards catalog.Point,
) (*protocol.DragData, error) {
	from := mouse.At()
	distance := max(math.Hypot(towards.X-from.X, towards.Y-from.Y), 1)
	startDistance := float64(dragStartDistance)
	if mouse.IsFinger() {
		startDistance = swipeStartDistance
	}
	for _, pixels := range []float64{startDistance / 2, startDistance} {
		if err := mouse.Move(pointBetween(from, towards, pixels/distance)).Wait(ctx, nil); err != nil {
			return nil, err
		}
		seen, err := askGuard(ctx, source)
		if err != nil {
			return nil, err
		}
		if seen.Dragging {
			var data *protocol.DragData
			r.tab.Await(ctx, dragDataTimeout, func() bool {
				data = r.activity.TakeDrag()
				return data != nil
			})
			return data, source.Do(ctx, "nextFrame")
		}
	}
	return nil, nil
}

// carry moves the pointer to a target in several moves, for a drag that the page follows by script.
func (r *run) carry(ctx context.Context, mouse *input.Mouse, to *target) error {
	from := mouse.At()
	moves := dragMoves
	if mouse.IsFinger() {
		moves = swipeMoves
	}
	firstMove := 1
	if r.pace != nil {
		// The glide makes the moves on the way.
		firstMove = moves
	}
	if err := r.pace.Glide(ctx, mouse, to.point); err != nil {
		return err
	}
	// The last move is repeated, for a page that learns where the pointer is one move late.
	for move := firstMove; move <= moves+1; move++ {
		if err := mouse.Move(pointBetween(from, to.point, float64(move)/float64(moves))).Wait(ctx, nil); err != nil {
			return err
		}
	}
	return to.Doc.Do(ctx, "nextFrame")
}

// dropElement ends the native drag of an element on a target, and fails if the target does not take the drop.
func (r *run) dropElement(
	ctx context.Context,
	s *step,
	from, to *target,
	mouse *input.Mouse,
	data *protocol.DragData,
) error {
	dropped, err := r.drop(ctx, s, to, mouse, data)
	if err == nil && !dropped {
		return problem.New(problem.NoEffect, "%s does not take %s", to, from).
			Try("drag it to an element marked dropzone")
	}
	return err
}

// drop carries a native drag onto a target, and drops it if the page would accept it. Otherwise it cancels the drag,
// because the browser would open a dropped file or link in place of the page. It reports whether the drop arrived.
func (r *run) drop(ctx context.Context, s *step, t *target, mouse *input.Mouse, data *protocol.DragData) (bool, error) {
	accepted, err := r.dragOver(ctx, t, mouse, data)
	if err != nil {
		return false, err
	}
	if !accepted {
		return false, mouse.Drag(ctx, "dragCancel", t.point, data)
	}
	s.sent = true
	if err := mouse.Drag(ctx, "drop", t.point, data); err != nil {
		return false, err
	}
	for range maxDropFrames {
		if err := t.Doc.Do(ctx, "nextFrame"); err != nil {
			return false, err
		}
		if seen, err := askGuard(ctx, t.Doc); err != nil || seen.Dropped {
			return seen.Dropped, err
		}
	}
	return false, nil
}

// dragOver holds a native drag over a target, under guard, and reports whether the target would accept a drop.
func (r *run) dragOver(ctx context.Context, t *target, mouse *input.Mouse, data *protocol.DragData) (bool, error) {
	// With true, a control inside the target counts as the target.
	if err := r.guardPointer(ctx, t.Ref, "drop", withParts); err != nil {
		return false, err
	}
	if err := mouse.Drag(ctx, "dragEnter", t.point, data); err != nil {
		return false, err
	}
	for range dragOverEvents {
		if err := mouse.Drag(ctx, "dragOver", t.point, data); err != nil {
			return false, err
		}
		if err := t.Doc.Do(ctx, "nextFrame"); err != nil {
			return false, err
		}
	}
	seen, err := askGuard(ctx, t.Doc)
	// The browser lets a text field or an editor take a drop without any script.
	return seen.Accepted || t.Kind == "text" || t.Kind == "rich", err
}
