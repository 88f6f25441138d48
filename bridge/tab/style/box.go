package style

import (
	"math"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/dom"

	"gateway/libs/catalog"
)

// pixels returns the number in a length such as 12.5px, rounded to hundredths.
func pixels(length string) (number float64, isPixels bool) {
	digits, hasUnit := strings.CutSuffix(length, "px")
	number, err := strconv.ParseFloat(digits, 64)
	return roundToHundredths(number), hasUnit && err == nil
}

func roundToHundredths(number float64) float64 { return math.Round(number*100) / 100 }

// boxModel returns the box model of an element that is laid out.
func (f *facts) boxModel(model *dom.BoxModel) *catalog.BoxModel {
	box := &catalog.BoxModel{Sizing: f.Values["box-sizing"]}
	for i, side := range []string{"top", "right", "bottom", "left"} {
		box.Padding[i], _ = pixels(f.Values["padding-"+side])
		box.Border[i], _ = pixels(f.Values["border-"+side+"-width"])
		box.Margin[i], _ = pixels(f.Values["margin-"+side])
	}
	// The model's size is in whole pixels. The computed size is exact, but an inline element has none.
	content := func(property string, outer int64, edges float64) float64 {
		size, isExact := pixels(f.Values[property])
		if !isExact || f.Values["display"] == "inline" {
			size = float64(outer) - edges
		} else if box.Sizing == "border-box" {
			size -= edges
		}
		return roundToHundredths(max(0, size))
	}
	box.ContentWidth = content("width", model.Width, box.Padding[1]+box.Padding[3]+box.Border[1]+box.Border[3])
	box.ContentHeight = content("height", model.Height, box.Padding[0]+box.Padding[2]+box.Border[0]+box.Border[2])
	return box
}
