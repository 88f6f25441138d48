package act

import (
	"context"
	"errors"
	"math"

	"gateway/bridge/tab/input"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
)

const (
	// maxThumbMoves limits the moves of the pointer in one drag.
	maxThumbMoves = 16
	// minThumbMove is the shortest move, in pixels, that is worth making.
	minThumbMove = 0.02
)

// sliderTrack has distances from the thumb's centre. Its fields are documented in script/act/sliders.ts.
type sliderTrack struct {
	Start float64 `json:"start"`
	End   float64 `json:"end"`
	From  float64 `json:"from"`
	To    float64 `json:"to"`
}

// isRangeInput reports whether the slider keeps its value in a native input, which a script can set.
func (g *sliderMove) isRangeInput() bool { return g.target.Type == "range" && !g.goal.onShownScale }

// jump moves the slider near its value in one go. It leaves hasJumped unset if the thumb must first be moved clear of
// another.
func (g *sliderMove) jump(ctx context.Context) error {
	doc := g.target.Doc
	if g.isRangeInput() {
		g.hasJumped = true
		if err := doc.Do(ctx, "approachInRange", g.target.ID, g.goal.number); err != nil {
			return err
		}
		return g.readAfterFrame(ctx)
	}
	track, err := page.Call[*sliderTrack](ctx, doc, "measureSlider", g.target.ID)
	if err != nil || track == nil || math.IsNaN(g.remaining()) {
		return err
	}
	g.hasJumped = true
	err = g.aimAt(ctx, g.step, g.target, toPress)
	if err == nil {
		err = g.sendUntilLanded(ctx, g.step, g.target, toPress, g.dragThumb)
	}
	// The keys can still move a thumb that the pointer cannot reach.
	if _, isRefusal := errors.AsType[*page.Refusal](err); err != nil && !isRefusal {
		return err
	}
	// The press may have moved the focus.
	if err := doc.Do(ctx, "refocus", g.target.ID); err != nil {
		return err
	}
	return g.readAfterFrame(ctx)
}

// dragThumb holds the thumb, and moves it until the value is as near as the pointer can bring it.
func (g *sliderMove) dragThumb(ctx context.Context, mouse *input.Mouse) error {
	// Aiming may have scrolled the page.
	track, err := page.Call[*sliderTrack](ctx, g.target.Doc, "measureSlider", g.target.ID)
	if err != nil || track == nil {
		return err
	}
	if _, err := g.pressButton(ctx, g.step, g.target, mouse, "left"); err != nil {
		return err
	}
	// A press on a slider that is all track has moved the value already.
	if err := g.readAfterFrame(ctx); err != nil {
		return err
	}
	at := g.target.point
	search := thumbSearch{low: track.From, high: track.To, slope: g.expectedSlope(*track), remaining: g.remaining()}
	for range maxThumbMoves {
		offset, isWorthwhile := search.next()
		if !isWorthwhile || g.goal.isMetBy(g.now) {
			break
		}
		at = catalog.Point{X: g.target.point.X + offset, Y: g.target.point.Y}
		if g.first.Vertical {
			at = catalog.Point{X: g.target.point.X, Y: g.target.point.Y + offset}
		}
		if err := mouse.Move(at).Wait(ctx, nil); err != nil {
			return err
		}
		if err := g.readAfterFrame(ctx); err != nil {
			return err
		}
		search.record(offset, g.remaining())
	}
	return mouse.Up(at).Wait(ctx, nil)
}

// expectedSlope returns how much the value would rise for each pixel to the right or downwards, if the slider were
// linear.
func (g *sliderMove) expectedSlope(track sliderTrack) float64 {
	// Without limits to go by, the value is assumed to be half a track away.
	span := 2 * math.Abs(g.remaining())
	if g.now.Min != nil && g.now.Max != nil && !g.goal.onShownScale {
		span = *g.now.Max - *g.now.Min
	}
	if g.first.Vertical || g.first.RightToLeft {
		span = -span
	}
	return span / (track.End - track.Start)
}

// thumbSearch looks for the pointer position at which a slider has the wanted value. It needs only that the value
// rises, or falls, along the whole track. Positions are offsets from where the thumb was pressed.
type thumbSearch struct {
	// low and high enclose the positions that are still possible.
	low, high float64
	// at is the latest position, and remaining is how far the value had yet to rise there.
	at, remaining float64
	// slope is the estimated rise of the value for each pixel. isMeasured is set once the value has been seen to move.
	slope      float64
	isMeasured bool
	// isStuck is set if the latest move has not changed the value.
	isStuck bool
}

// next returns the position to try, and whether it differs enough from the latest one.
func (s *thumbSearch) next() (position float64, isWorthwhile bool) {
	position = s.at + s.remaining/s.slope
	isPossible := position > s.low && position < s.high
	switch {
	case !s.isMeasured && s.isStuck:
		// The thumb may be at the end of a reversed slider.
		position = (s.low + s.high) / 2
	case !s.isMeasured:
		position = min(max(position, s.low), s.high)
		if math.Abs(position-s.at) < 1 {
			position = (s.low + s.high) / 2
		}
	case !isPossible || s.isStuck:
		position = (s.low + s.high) / 2
	}
	return position, math.Abs(position-s.at) >= minThumbMove
}

// record takes in the result of a move.
func (s *thumbSearch) record(position, remaining float64) {
	s.isStuck = remaining == s.remaining
	if !s.isStuck {
		s.slope = (s.remaining - remaining) / (position - s.at)
		s.isMeasured = true
	}
	if s.isMeasured {
		s.exclude(s.at, s.remaining)
		s.exclude(position, remaining)
	}
	s.at = position
	s.remaining = remaining
}

// exclude rules out the positions on the wrong side of one that has been tried.
func (s *thumbSearch) exclude(position, remaining float64) {
	if remaining/s.slope > 0 {
		s.low = max(s.low, position)
	} else {
		s.high = min(s.high, position)
	}
}
