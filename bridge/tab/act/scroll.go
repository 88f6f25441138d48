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

const (
	defaultWheel = 400
	wheelToEnd   = 1e6
)

// scroller is what script/act/scroll.ts says of the area that it scrolled.
type scroller struct {
	view.Place
	Wheel    int    `json:"wheel"`
	Brief    string `json:"brief"`
	Position int    `json:"position"`
	Max      int    `json:"max"`
}

var scrollEnds = map[string]string{
	"down":   "bottom",
	"bottom": "bottom",
	"up":     "top",
	"top":    "top",
	"left":   "left edge",
	"right":  "right edge",
}

func (r *run) scroll(ctx context.Context, s *step) (err error) {
	direction := cmp.Or(s.Direction, "down")
	at := page.Ref{}
	subject := "the page"
	if s.Given() {
		t, err := r.locate(ctx, s, s.Target)
		if err != nil {
			return err
		}
		at, subject = t.Ref, t.String()
	} else if at.Doc, err = r.tab.Top(ctx); err != nil {
		return err
	}
	r.say(s, "scrolled", "scroll", "%s %s", subject, direction)
	if r.dry {
		return nil
	}
	if err := r.takeBaseline(ctx, true); err != nil {
		return err
	}
	var before scroller
	err = r.send(ctx, at.Doc, func(ctx context.Context) (err error) {
		// Briefed rather than read, since a reading may be run twice.
		for err = at.Doc.Brief(ctx); err == nil; err = at.Doc.Brief(ctx) {
			before, err = page.Call[scroller](
				ctx,
				at.Doc,
				"scroll",
				map[string]any{"ref": at.ID, "direction": direction, "amount": s.Amount},
			)
			if err != nil || before.Frame == "" {
				return err
			}
			at.Doc, err = r.tab.Doc(ctx, before.Frame)
			if err != nil {
				return err
			}
			at.ID, r.focusDoc = 0, at.Doc
		}
		return err
	})
	if err != nil {
		return err
	}
	if before.Wheel != 0 {
		return r.wheel(ctx, s, page.Ref{Doc: at.Doc, ID: before.Wheel}, direction)
	}
	s.sent, r.scrolled = true, true
	s.verify = func(ctx context.Context) error {
		now, err := page.Call[scroller](ctx, at.Doc, "scrollPosition")
		s.done.Scrolled = &catalog.Scrolled{
			Moved:    max(now.Position-before.Position, before.Position-now.Position),
			Position: now.Position,
			Max:      now.Max,
		}
		s.done.Summary = scrollSummary(at.Doc.Show(before.Brief), direction, before, *s.done.Scrolled)
		return err
	}
	return nil
}

func scrollSummary(subject, direction string, before scroller, now catalog.Scrolled) string {
	end := scrollEnds[direction]
	way := cmp.Or(map[string]string{"top": "up", "bottom": "down"}[direction], direction)
	forward := way == "down" || way == "right"
	atEnd := forward && now.Position >= now.Max-1 || !forward && now.Position <= 0
	switch {
	case now.Moved == 0 && before.Max == 0:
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

// wheel scrolls an area that draws its own scrolling, of which only what it shows can be known.
func (r *run) wheel(ctx context.Context, s *step, area page.Ref, direction string) error {
	t, err := inspect(ctx, area)
	if err == nil {
		err = r.aim(ctx, s, t, pointing)
	}
	if err != nil {
		return err
	}
	pixels := float64(defaultWheel)
	if direction == "top" || direction == "bottom" {
		pixels = wheelToEnd
	} else if s.Amount != nil {
		pixels = *s.Amount
	}
	by := map[string]catalog.Point{
		"down": {Y: pixels}, "bottom": {Y: pixels}, "up": {Y: -pixels}, "top": {Y: -pixels}, "right": {X: pixels}, "left": {X: -pixels},
	}[direction]
	s.done.Summary = fmt.Sprintf("turned the wheel %s %.0f px over %s", direction, pixels, t)
	s.needsEffect = problem.New(problem.NoEffect, "the wheel was turned over %s, but nothing moved", t).
		Try("it may be at its %s", scrollEnds[direction])
	return r.send(ctx, t.Doc, func(ctx context.Context) error {
		if err := t.Doc.Do(ctx, "ping"); err != nil {
			return err
		}
		mouse := r.gesture(0)
		defer mouse.End()
		if err := mouse.Move(t.point).Wait(ctx, nil); err != nil {
			return err
		}
		s.sent = true
		return mouse.Wheel(ctx, by)
	})
}
