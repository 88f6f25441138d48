package catalog

import (
	"math"
	"strconv"
	"strings"
)

// ParseOffset reads a distance from an element's top left corner, written as X,Y or [X, Y]. It returns nil for "".
func ParseOffset(text JSONText) (*Point, error) {
	if text == "" {
		return nil, nil
	}
	left, top, _ := strings.Cut(strings.Trim(string(text), "[] "), ",")
	x, isX := parseDistance(left)
	y, isY := parseDistance(top)
	if !isX || !isY {
		return nil, bad("%.40q is not an offset", text).
			Try("write X,Y in pixels to the right of and below the element's top left corner, such as 300,120")
	}
	return &Point{X: x, Y: y}, nil
}

func parseDistance(text string) (pixels float64, ok bool) {
	pixels, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return pixels, err == nil && pixels >= 0 && !math.IsInf(pixels, 0)
}

// checkOffset refuses an offset that is malformed, or that has no element to count from. name is the argument's name.
func checkOffset(name string, offset JSONText, in Target) error {
	if offset != "" && in.MarkID == nil && !in.Searches() {
		return bad("%s needs an element to count from", name).Try("give a mark, a name or a selector, and no point")
	}
	_, err := ParseOffset(offset)
	return err
}
