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
	// Pages begin a drag only after some movement, and track it by the moves that follow.
	dragStartDistance = 12
	dragMoves         = 8
	dragStartLimit    = time.Second
)

func (r *run) drag(ctx context.Context, s *step) error {
	from, err := r.locate(ctx, s, s.Target)
	if err != nil {
		return err
	}
	to, err := r.locate(ctx, s, s.Destination())
	if err != nil {
		return err
	}
	if err := r.aim(ctx, s, to, pointing); err != nil {
		return err
	}
	if err := r.aim(ctx, s, from, pressing); err != nil {
		return err
	}
	r.say(s, "dragged", "drag", "%s to %s", from, to)
	if r.dry {
		return nil
	}
	began := time.Now()
	s.verify = func(ctx context.Context) error {
		moved, err := page.Call[bool](ctx, from.Doc, "hasMoved", from.ID)
		if err == nil && !moved && from.Tag != "canvas" && r.tab.SinceLastRequest() > time.Since(began) {
			s.needsEffect = problem.New(problem.NoEffect, "%s was dragged to %s, but it is where it was and nothing changed", from, to).
				Try("it may have a handle to drag it by, or may not go there")
		}
		return err
	}
	return r.untilLanded(ctx, s, from, pressing, func(ctx context.Context, mouse *input.Mouse) error {
		cdp.Post(r.tab.Session, protocol.SetInterceptDrags, protocol.SetInterceptDragsParams{Enabled: true})
		defer cdp.Post(r.tab.Session, protocol.SetInterceptDrags, protocol.SetInterceptDragsParams{})
		if _, err := r.pressOn(ctx, s, from, mouse, "left"); err != nil {
			return err
		}
		s.sent = false
		native, err := r.pickUp(ctx, from, to, mouse)
		if err != nil {
			return err
		}
		if native == nil {
			return r.carry(ctx, s, from, to, mouse)
		}
		if err := r.follow(ctx, from, to); err != nil {
			return err
		}
		dropped, err := r.drop(ctx, s, to, mouse, native)
		if err == nil && !dropped {
			return problem.New(problem.NoEffect, "%s does not take %s", to, from).
				Try("drag it to an element marked dropzone")
		}
		return err
	})
}

func between(from, to catalog.Point, part float64) catalog.Point {
	return catalog.Point{X: from.X + (to.X-from.X)*part, Y: from.Y + (to.Y-from.Y)*part}
}

// pickUp moves far enough to begin the drag, and returns its data if it is a native one.
func (r *run) pickUp(ctx context.Context, from, to *target, mouse *input.Mouse) (*protocol.DragData, error) {
	distance := max(math.Hypot(to.point.X-from.point.X, to.point.Y-from.point.Y), 1)
	for _, pixels := range []float64{dragStartDistance / 2, dragStartDistance} {
		if err := mouse.Move(between(from.point, to.point, min(pixels/distance, 1))).Wait(ctx, nil); err != nil {
			return nil, err
		}
		if seen, err := page.Call[report](ctx, from.Doc, "report", false); err != nil {
			return nil, err
		} else if seen.Dragging {
			var data *protocol.DragData
			r.tab.Await(ctx, dragStartLimit, func() bool { data = r.activity.TakeDrag(); return data != nil })
			return data, from.Doc.Do(ctx, "nextFrame")
		}
	}
	r.unguard()
	return nil, nil
}

// follow finds the destination again in the middle of a drag, scrolling to it if need be. What is
// being dragged may cover it by now, and it may have been renamed, so the last point stands if there is no better.
func (r *run) follow(ctx context.Context, from, to *target) error {
	if to.fixed {
		return nil
	}
	// Sortable lists take the very middle of an item for neither before nor after it.
	defer func() {
		to.point.X += offMiddle(to.point.X - from.point.X)
		to.point.Y += offMiddle(to.point.Y - from.point.Y)
	}()
	if err := to.findPoint(ctx, pointing); problem.Is(err, problem.NotVisible) && to.reveal(ctx, 0) == nil {
		_ = to.findPoint(ctx, pointing)
	}
	return context.Cause(ctx)
}

func offMiddle(travelled float64) float64 {
	if travelled > 1 {
		return 2
	}
	return -2
}

// carry finishes a drag that the page runs itself from pointer events.
func (r *run) carry(ctx context.Context, s *step, from, to *target, mouse *input.Mouse) error {
	if err := r.follow(ctx, from, to); err != nil {
		return err
	}
	first := 1
	if r.pace != nil {
		first = dragMoves
	}
	if err := r.pace.Glide(ctx, mouse, to.point); err != nil {
		return err
	}
	// The last move is repeated, for a page that learns where the pointer is one move late.
	for move := first; move <= dragMoves+1; move++ {
		if err := mouse.Move(between(from.point, to.point, min(float64(move)/dragMoves, 1))).
			Wait(ctx, nil); err != nil {
			return err
		}
	}
	if err := to.Doc.Do(ctx, "nextFrame"); err != nil {
		return err
	}
	s.sent = true
	return mouse.Up(to.point).Wait(ctx, nil)
}

// drop carries a native drag onto the target and drops it if the page would take it. If not, the drag
// is cancelled, since the browser would open a dropped file or link in place of the page.
func (r *run) drop(
	ctx context.Context,
	s *step,
	to *target,
	mouse *input.Mouse,
	data *protocol.DragData,
) (bool, error) {
	if err := r.guardPointer(ctx, to.Ref, "drop", true); err != nil {
		return false, err
	}
	if err := mouse.Carry(ctx, "dragEnter", to.point, data); err != nil {
		return false, err
	}
	for range 2 {
		if err := mouse.Carry(ctx, "dragOver", to.point, data); err != nil {
			return false, err
		}
		if err := to.Doc.Do(ctx, "nextFrame"); err != nil {
			return false, err
		}
	}
	seen, err := page.Call[report](ctx, to.Doc, "report", false)
	if err != nil {
		return false, err
	}
	if !seen.Accepted && to.Kind != "text" && to.Kind != "rich" {
		return false, mouse.Carry(ctx, "dragCancel", to.point, data)
	}
	s.sent = true
	if err := mouse.Carry(ctx, "drop", to.point, data); err != nil {
		return false, err
	}
	for range 5 {
		if err := to.Doc.Do(ctx, "nextFrame"); err != nil {
			return false, err
		}
		seen, err = page.Call[report](ctx, to.Doc, "report", false)
		if err != nil || seen.Dropped {
			break
		}
	}
	return seen.Dropped, err
}
