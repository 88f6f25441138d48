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

const (
	// dragStartDistance is how far, in pixels, the pointer moves to begin a drag. Pages ignore smaller movements.
	dragStartDistance = 12
	// dragMoves is the number of pointer moves on the way, by which a page tracks the drag.
	dragMoves = 8
	// dragDataTimeout is how long the browser has to hand over the data of a native drag.
	dragDataTimeout = time.Second
	// dragOverEvents is how often dragover is sent before a drop, and maxDropFrames how long the drop has to arrive.
	dragOverEvents = 2
	maxDropFrames  = 5
)

// drag is the gesture that drags one element to another. A drag is either native (HTML drag and drop, which the browser
// runs) or scripted (the page follows pointer events itself). Which it is shows only once the pointer has moved.
type drag struct {
	*run
	step     *step
	from, to *target
	began    time.Time
}

func (r *run) resolveDrag(ctx context.Context, s *step) (gesture, error) {
	from, err := r.locate(ctx, s, s.Target)
	if err != nil {
		return nil, err
	}
	to, err := r.locate(ctx, s, s.Destination())
	if err != nil {
		return nil, err
	}
	r.summarize(s, "dragged", "drag", "%s to %s", from, to)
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
	g.began = time.Now()
	g.step.verify = g.verify
	return g.sendUntilLanded(ctx, g.step, g.from, toPress, g.pressAndDrag)
}

// verify looks for evidence that the drag has worked: the source has moved, or the page has sent a request. Without
// either, it sets errIfUnchanged, so that the call's last step fails unless the view has changed. A stroke on a canvas
// leaves no such evidence, and is not judged.
func (g *drag) verify(ctx context.Context) error {
	moved, err := page.Call[bool](ctx, g.from.Doc, "hasMoved", g.from.ID)
	if err != nil {
		return err
	}
	sentNoRequest := g.tab.SinceLastRequest() > time.Since(g.began)
	if !moved && sentNoRequest && g.from.Tag != "canvas" {
		const format = "%s was dragged to %s, but it is where it was and nothing changed"
		g.step.errIfUnchanged = problem.New(problem.NoEffect, format, g.from, g.to).
			Try("it may have a handle to drag it by, or may not go there")
	}
	return nil
}

// pressAndDrag sends the events of the whole drag.
func (g *drag) pressAndDrag(ctx context.Context, mouse *input.Mouse) error {
	cdp.Post(g.tab.Session, protocol.SetInterceptDrags, protocol.SetInterceptDragsParams{Enabled: true})
	defer cdp.Post(g.tab.Session, protocol.SetInterceptDrags, protocol.SetInterceptDragsParams{})
	if _, err := g.pressButton(ctx, g.step, g.from, mouse, "left"); err != nil {
		return err
	}
	// It is the release that performs a drag, not the press.
	g.step.sent = false
	nativeData, err := g.pickUp(ctx, mouse)
	if err != nil {
		return err
	}
	if err := g.aimAtDestinationAgain(ctx); err != nil {
		return err
	}
	if nativeData == nil {
		return g.finishScripted(ctx, mouse)
	}
	dropped, err := g.drop(ctx, g.step, g.to, mouse, nativeData)
	if err == nil && !dropped {
		return problem.New(problem.NoEffect, "%s does not take %s", g.to, g.from).
			Try("drag it to an element marked dropzone")
	}
	return err
}

// pointOnTheWay returns the point at a fraction of the way from the source to the destination, and never beyond.
func (g *drag) pointOnTheWay(fraction float64) catalog.Point {
	fraction = min(fraction, 1)
	from, to := g.from.point, g.to.point
	return catalog.Point{X: from.X + (to.X-from.X)*fraction, Y: from.Y + (to.Y-from.Y)*fraction}
}

// pickUp moves the pointer far enough to begin the drag. It returns the drag's data if the drag is native.
func (g *drag) pickUp(ctx context.Context, mouse *input.Mouse) (*protocol.DragData, error) {
	distance := max(math.Hypot(g.to.point.X-g.from.point.X, g.to.point.Y-g.from.point.Y), 1)
	for _, pixels := range []float64{dragStartDistance / 2, dragStartDistance} {
		if err := mouse.Move(g.pointOnTheWay(pixels/distance)).Wait(ctx, nil); err != nil {
			return nil, err
		}
		seen, err := askGuard(ctx, g.from.Doc)
		if err != nil {
			return nil, err
		}
		if seen.Dragging {
			var data *protocol.DragData
			g.tab.Await(ctx, dragDataTimeout, func() bool {
				data = g.activity.TakeDrag()
				return data != nil
			})
			return data, g.from.Doc.Do(ctx, "nextFrame")
		}
	}
	g.lowerGuards()
	return nil, nil
}

// aimAtDestinationAgain finds the destination in the middle of the drag, scrolling if necessary. By now the dragged
// element may cover the destination, or the page may have renamed it, so the earlier point stands if none is found.
func (g *drag) aimAtDestinationAgain(ctx context.Context) error {
	to := g.to
	if to.pointGiven {
		return nil
	}
	err := to.findPoint(ctx, toDrop)
	if problem.Is(err, problem.NotVisible) && to.reveal(ctx, 0) == nil {
		_ = to.findPoint(ctx, toDrop)
	}
	to.point.X += pastMiddle(to.point.X - g.from.point.X)
	to.point.Y += pastMiddle(to.point.Y - g.from.point.Y)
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

// finishScripted moves the pointer to the destination and releases it.
func (g *drag) finishScripted(ctx context.Context, mouse *input.Mouse) error {
	firstMove := 1
	if g.pace != nil {
		// The glide makes the moves on the way.
		firstMove = dragMoves
	}
	if err := g.pace.Glide(ctx, mouse, g.to.point); err != nil {
		return err
	}
	// The last move is repeated, for a page that learns where the pointer is one move late.
	for move := firstMove; move <= dragMoves+1; move++ {
		point := g.pointOnTheWay(float64(move) / dragMoves)
		if err := mouse.Move(point).Wait(ctx, nil); err != nil {
			return err
		}
	}
	if err := g.to.Doc.Do(ctx, "nextFrame"); err != nil {
		return err
	}
	g.step.sent = true
	return mouse.Up(g.to.point).Wait(ctx, nil)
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
	if err := r.guardPointer(ctx, t.Ref, "drop", true); err != nil {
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
