package catalog

import (
	"fmt"

	"gateway/libs/textfmt"
)

// The text of a comparison lists at most this many areas, and this many marks in each.
const (
	maxListedAreas     = 6
	maxListedAreaMarks = 3
	maxAreaMarkLength  = 70
)

// Comparison says whether and where a page differs from an earlier picture of it.
type Comparison struct {
	// Baseline is the earlier picture's path, as the caller gave it.
	Baseline      string `json:"baseline"`
	IsSame        bool   `json:"same"`
	ChangedPixels int    `json:"changedPixels"`
	// Areas has the largest change first.
	Areas []ChangedArea `json:"areas,omitempty"`
	// Difference shows the page faded, with the changed pixels in red and each area outlined.
	Difference *Screenshot `json:"difference,omitempty"`
}

// ChangedArea is a part of the page in which pixels have changed.
type ChangedArea struct {
	// Rect is in CSS pixels from the top left of the picture.
	Rect          Rect `json:"rect"`
	ChangedPixels int  `json:"changedPixels"`
	// Element is a short name of the element that now best fits the area, and Content is the start of its text.
	Element string `json:"element,omitempty"`
	Content string `json:"text,omitempty"`
	Marks   []Mark `json:"marks,omitempty"`
}

// Shown returns the picture to show to a model, if any. For a comparison, that is the difference.
func (c *Captured) Shown() *Screenshot {
	if c.Comparison != nil {
		return c.Comparison.Difference
	}
	return c.Screenshot
}

// describe returns the text of a comparison whose new picture is current.
func (c *Comparison) describe(current *Screenshot) string {
	if c.IsSame {
		return "no difference from " + c.Baseline
	}
	const format = "differs from %s in %s (%s)"
	areaCount, pixelCount := textfmt.Count(len(c.Areas), "area"), textfmt.Count(c.ChangedPixels, "pixel")
	parts := []string{fmt.Sprintf(format, c.Baseline, areaCount, pixelCount)}
	for _, area := range c.Areas[:min(len(c.Areas), maxListedAreas)] {
		parts = append(parts, area.String())
	}
	if rest := len(c.Areas) - maxListedAreas; rest > 0 {
		parts = append(parts, "… "+textfmt.Count(rest, "smaller area"))
	}
	return lines(append(parts, "difference: "+c.Difference.FilePath, "now: "+current.FilePath)...)
}

func (a ChangedArea) String() string {
	heading := fmt.Sprintf("x=%g y=%g width=%g height=%g", a.Rect.X, a.Rect.Y, a.Rect.Width, a.Rect.Height)
	if a.Element != "" {
		heading += " in " + a.Element
	}
	if a.Content != "" {
		heading += " " + textfmt.Quote(a.Content)
	}
	var marks []string
	for _, mark := range a.Marks[:min(len(a.Marks), maxListedAreaMarks)] {
		marks = append(marks, textfmt.Truncate(mark.Line, maxAreaMarkLength))
	}
	if rest := len(a.Marks) - maxListedAreaMarks; rest > 0 {
		marks = append(marks, "… "+textfmt.Count(rest, "more mark"))
	}
	return lines(textfmt.EscapeMarks(heading), indent(lines(marks...)))
}
