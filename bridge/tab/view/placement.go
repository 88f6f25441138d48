package view

import (
	"context"
	"math"

	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
)

// Points holds positions in a document's viewport, and the size of that viewport.
type Points struct {
	Points []catalog.Point `json:"points"`
	Width  float64         `json:"width"`
	Height float64         `json:"height"`
}

// Placement is the affine transform from a frame's viewport to the tab's viewport. It holds the positions at which the
// frame's points (0,0), (1,0) and (0,1) are drawn.
type Placement [3]catalog.Point

// PlacementOf returns where a document is drawn, taking account of every frame and CSS transform around it.
func PlacementOf(ctx context.Context, doc *page.Doc) (Placement, error) {
	basis := Points{Points: []catalog.Point{{}, {X: 1}, {Y: 1}}}
	if doc.Parent() != nil {
		facts, err := doc.Facts(ctx)
		if err != nil {
			return Placement{}, err
		}
		basis.Width = max(facts.Width, 1)
		basis.Height = max(facts.Height, 1)
	}
	for parent := doc.Parent(); parent != nil; parent = parent.Parent() {
		inParent, err := page.Call[Points](ctx, parent, "outOf", doc.Frame, basis)
		if err != nil {
			return Placement{}, err
		}
		basis = inParent
		doc = parent
	}
	return Placement(basis.Points), nil
}

// Rect maps a rectangle from the frame into the tab's viewport, and returns its bounding box in whole pixels.
func (p Placement) Rect(r catalog.Rect) catalog.Rect {
	left, top := math.Inf(1), math.Inf(1)
	right, bottom := math.Inf(-1), math.Inf(-1)
	for _, x := range []float64{r.X, r.X + r.Width} {
		for _, y := range []float64{r.Y, r.Y + r.Height} {
			corner := p.apply(x, y)
			left = min(left, corner.X)
			top = min(top, corner.Y)
			right = max(right, corner.X)
			bottom = max(bottom, corner.Y)
		}
	}
	return catalog.Rect{
		X:      math.Round(left),
		Y:      math.Round(top),
		Width:  math.Round(right - left),
		Height: math.Round(bottom - top),
	}
}

// apply maps one point.
func (p Placement) apply(x, y float64) catalog.Point {
	origin, unitX, unitY := p[0], p[1], p[2]
	return catalog.Point{
		X: origin.X + x*(unitX.X-origin.X) + y*(unitY.X-origin.X),
		Y: origin.Y + x*(unitX.Y-origin.Y) + y*(unitY.Y-origin.Y),
	}
}
