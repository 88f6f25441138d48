package view

import (
	"context"
	"math"

	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
)

// Points are positions in a document's viewport, with its size.
type Points struct {
	Points []catalog.Point `json:"points"`
	Width  float64         `json:"width"`
	Height float64         `json:"height"`
}

// Placement maps a frame's viewport into the tab's: where its origin lands, and a pixel across and down.
type Placement [3]catalog.Point

// PlacementOf finds where a document is drawn, through every frame and transform around it.
func PlacementOf(ctx context.Context, doc *page.Doc) (Placement, error) {
	at := Points{Points: []catalog.Point{{}, {X: 1}, {Y: 1}}}
	if doc.Parent() != nil {
		facts, err := doc.Facts(ctx)
		if err != nil {
			return Placement{}, err
		}
		at.Width = max(facts.Width, 1)
		at.Height = max(facts.Height, 1)
	}
	for parent := doc.Parent(); parent != nil; doc, parent = parent, parent.Parent() {
		var err error
		at, err = page.Call[Points](ctx, parent, "outOf", doc.Frame, at)
		if err != nil {
			return Placement{}, err
		}
	}
	return Placement(at.Points), nil
}

// Rect returns the box, in whole pixels, around a rectangle as it is drawn.
func (p Placement) Rect(r catalog.Rect) catalog.Rect {
	left := math.Inf(1)
	top := math.Inf(1)
	right := math.Inf(-1)
	bottom := math.Inf(-1)
	for _, x := range []float64{r.X, r.X + r.Width} {
		for _, y := range []float64{r.Y, r.Y + r.Height} {
			across := p[0].X + x*(p[1].X-p[0].X) + y*(p[2].X-p[0].X)
			down := p[0].Y + x*(p[1].Y-p[0].Y) + y*(p[2].Y-p[0].Y)
			left = min(left, across)
			top = min(top, down)
			right = max(right, across)
			bottom = max(bottom, down)
		}
	}
	return catalog.Rect{
		X:      math.Round(left),
		Y:      math.Round(top),
		Width:  math.Round(right - left),
		Height: math.Round(bottom - top),
	}
}
