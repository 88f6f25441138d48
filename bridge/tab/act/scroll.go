package act

import (
	"cmp"
	"context"
	"fmt"

	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// These are turns of the mouse wheel, in pixels.
const (
	defaultWheel = 400
	wheelToEnd   = 1e6
)

// scrollEnds names the end that each direction leads to.
var scrollEnds = map[string]string{
	"down":   "bottom",
	"bottom": "bottom",
	"up":     "top",
	"top":    "top",
	"left":   "left edge",
	"right":  "right edge",
}

// scrollArea is the page script's description of the area that a scroll applies to. See script/act/scroll.ts.
type scrollArea struct {
	// Place names a frame, if that frame is the one to scroll.
	view.Place
	// Wheel is the ref of an area that draws its own scrolling, and so has to be scrolled with the mouse wheel.
	Wheel    int    `json:"wheel"`
	Brief    string `json:"brief"`
	Position int    `json:"position"`
	Max      int    `json:"max"`
}

// scroll is the gesture that scrolls the page, or the area around an element.
type scroll struct {
	*run
	step      *step
	direction string
	// at is the element to scroll. Its ID is 0 for the document's main area.
	at page.Ref
	// area is the scrolled area, as it was before.
	area scrollArea
}

func (r *run) resolveScroll(ctx context.Context, s *step) (gesture, error) {
	g := &scroll{run: r, step: s, direction: cmp.Or(s.Direction, "down")}
	subject := "the page"
	if s.Given() {
		t, err := r.locate(ctx, s, s.Target)
		if err != nil {
			return nil, err
		}
		g.at = t.Ref
		subject = t.String()
	} else {
		top, err := r.tab.Top(ctx)
		if err != nil {
			return nil, err
		}
		g.at = page.Ref{Doc: top}
	}
	r.summarize(s, "scrolled", "scroll", "%s %s", subject, g.direction)
	return g, nil
}

// aim has nothing to do: the page script scrolls without the pointer.
func (g *scroll) aim(context.Context) error { return nil }

func (g *scroll) send(ctx context.Context) error {
	// The baseline covers only the screen, so that the reply lists the lines that scrolling brings into view.
	if err := g.takeBaseline(ctx, true); err != nil {
		return err
	}
	if err := g.sendTo(ctx, g.at.Doc, g.scrollByScript); err != nil {
		return err
	}
	if g.area.Wheel != 0 {
		return g.scrollByWheel(ctx, page.Ref{Doc: g.at.Doc, ID: g.area.Wheel})
	}
	g.step.sent = true
	g.step.verify = g.verify
	g.scrolled = true
	return nil
}

// scrollByScript has the page script scroll. If the area to scroll turns out to be a frame, it goes on in that frame.
func (g *scroll) scrollByScript(ctx context.Context) error {
	for {
		// page.Read would call SyncNodes by itself, but Read may run its method twice, and so scroll twice.
		err := g.at.Doc.SyncNodes(ctx)
		if err != nil {
			return err
		}
		args := map[string]any{"ref": g.at.ID, "direction": g.direction, "amount": g.step.Amount}
		g.area, err = page.Call[scrollArea](ctx, g.at.Doc, "scroll", args)
		if err != nil || g.area.Frame == "" {
			return err
		}
		frame, err := g.tab.Doc(ctx, g.area.Frame)
		if err != nil {
			return err
		}
		g.at = page.Ref{Doc: frame}
		g.inputDoc = frame
	}
}

// verify reads how far the area has moved, and says so in the step's result.
func (g *scroll) verify(ctx context.Context) error {
	now, err := page.Call[scrollArea](ctx, g.at.Doc, "scrollPosition")
	moved := now.Position - g.area.Position
	scrolled := catalog.Scrolled{Moved: max(moved, -moved), Position: now.Position, Max: now.Max}
	g.step.result.Scrolled = &scrolled
	g.step.result.Summary = scrollSummary(g.at.Doc.Render(g.area.Brief), g.direction, g.area.Max, scrolled)
	return err
}

// scrollSummary says how far an area has moved, or why it has not. maxBefore is its range before the scroll.
func scrollSummary(subject, direction string, maxBefore int, now catalog.Scrolled) string {
	end := scrollEnds[direction]
	way := direction
	switch direction {
	case "top":
		way = "up"
	case "bottom":
		way = "down"
	}
	atEnd := now.Position <= 0
	if way == "down" || way == "right" {
		// Positions are rounded, so the last pixel may be out of reach.
		atEnd = now.Position >= now.Max-1
	}
	switch {
	case now.Moved == 0 && maxBefore == 0:
		return subject + " did not move: it does not scroll " + way
	case now.Moved == 0 && atEnd:
		return fmt.Sprintf("%s did not move: it is at the %s", subject, end)
	case now.Moved == 0:
		return fmt.Sprintf("%s did not move: it stays at %d of %d px", subject, now.Position, now.Max)
	case atEnd:
		return fmt.Sprintf("scrolled %s %s %d px, to the %s", subject, way, now.Moved, end)
	}
	return fmt.Sprintf("scrolled %s %s %d px, to %d of %d", subject, way, now.Moved, now.Position, now.Max)
}

// scrollByWheel scrolls an area that draws its own scrolling. Such an area has no position to read, so the step sets
// errIfUnchanged, and fails if the view has not changed.
func (g *scroll) scrollByWheel(ctx context.Context, area page.Ref) error {
	s := g.step
	t, err := inspect(ctx, area)
	if err != nil {
		return err
	}
	if err := g.aimAt(ctx, s, t, toPoint); err != nil {
		return err
	}
	pixels, delta := wheelTurn(g.direction, s.Amount)
	s.result.Summary = fmt.Sprintf("turned the wheel %s %.0f px over %s", g.direction, pixels, t)
	s.errIfUnchanged = problem.New(problem.NoEffect, "the wheel was turned over %s, but nothing moved", t).
		Try("it may be at its %s", scrollEnds[g.direction])
	return g.sendTo(ctx, t.Doc, func(ctx context.Context) error {
		if err := g.noteViewBefore(ctx, s); err != nil {
			return err
		}
		// The input must not overtake the calls that prepare for it. See sendTo in send.go.
		if err := t.Doc.Do(ctx, "ping"); err != nil {
			return err
		}
		mouse := g.newMouse(0)
		defer mouse.End()
		if g.held.button != nil {
			mouse = g.held.button.mouse
		}
		if err := mouse.Move(t.point).Wait(ctx, nil); err != nil {
			return err
		}
		s.sent = true
		return mouse.Wheel(ctx, delta)
	})
}

// wheelTurn returns how far to turn the wheel for a direction and an optional amount, as a distance and as a vector.
func wheelTurn(direction string, amount *float64) (pixels float64, delta catalog.Point) {
	switch {
	case direction == "top" || direction == "bottom":
		pixels = wheelToEnd
	case amount != nil:
		pixels = *amount
	default:
		pixels = defaultWheel
	}
	switch direction {
	case "down", "bottom":
		delta.Y = pixels
	case "up", "top":
		delta.Y = -pixels
	case "right":
		delta.X = pixels
	case "left":
		delta.X = -pixels
	}
	return pixels, delta
}
