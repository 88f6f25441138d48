package screenshot

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"math"
	"strconv"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"gateway/libs/catalog"
)

// badgeColours gives consecutive marks different colours, so that a badge is not taken for that of the next box.
var badgeColours = []color.RGBA{
	{200, 20, 60, 255},
	{20, 80, 200, 255},
	{0, 120, 60, 255},
	{130, 40, 170, 255},
	{170, 80, 0, 255},
}

// drawBadges outlines and numbers the marks in a PNG picture of an area, and encodes the result. Drawing on the picture
// means that nothing has to be added to the page.
func drawBadges(picture []byte, marks []catalog.Mark, area catalog.Rect, enc encoding) ([]byte, error) {
	original, err := png.Decode(bytes.NewReader(picture))
	if err != nil {
		return nil, err
	}
	canvas := toRGBA(original)
	scale := float64(canvas.Rect.Dx()) / area.Width
	// On a dense screen the labels grow with the page, so that they stay readable when the picture is scaled down.
	zoom := max(1, int(math.Round(scale)))
	for _, mark := range marks {
		left := (mark.Rect.X - area.X) * scale
		top := (mark.Rect.Y - area.Y) * scale
		right := left + mark.Rect.Width*scale
		bottom := top + mark.Rect.Height*scale
		drawBadge(canvas, image.Rect(int(left), int(top), int(right), int(bottom)), mark.ID, zoom)
	}
	var encoded bytes.Buffer
	if enc.format == "png" {
		err = png.Encode(&encoded, canvas)
	} else {
		err = jpeg.Encode(&encoded, canvas, &jpeg.Options{Quality: enc.quality})
	}
	return encoded.Bytes(), err
}

// drawBadge draws an outline around a box, and a label with the mark's number at its top left corner. Both are
// magnified zoom times.
func drawBadge(canvas *image.RGBA, box image.Rectangle, number, zoom int) {
	colour := image.NewUniform(badgeColours[number%len(badgeColours)])
	drawOutline(canvas, box, colour, zoom)

	face := basicfont.Face7x13
	digits := strconv.Itoa(number)
	// The digits get 2 pixels of padding on the left, and 1 on the right.
	label := image.NewRGBA(image.Rect(0, 0, len(digits)*face.Advance+3, face.Height))
	draw.Draw(label, label.Rect, colour, image.Point{}, draw.Src)
	drawer := font.Drawer{Dst: label, Src: image.White, Face: face, Dot: fixed.P(2, face.Ascent)}
	drawer.DrawString(digits)

	size := label.Rect.Size().Mul(zoom)
	// The label stays inside the picture, and mostly above the box, where it covers the least of the control's text.
	x := min(max(box.Min.X, 0), canvas.Rect.Dx()-size.X)
	y := max(box.Min.Y-size.Y+3*zoom, 0)
	draw.NearestNeighbor.Scale(canvas, image.Rect(x, y, x+size.X, y+size.Y), label, label.Rect, draw.Src, nil)
}

// drawOutline draws a line along the inside of a box's edges.
func drawOutline(canvas *image.RGBA, box image.Rectangle, colour color.Color, width int) {
	fill := func(x0, y0, x1, y1 int) {
		draw.Draw(canvas, image.Rect(x0, y0, x1, y1), image.NewUniform(colour), image.Point{}, draw.Src)
	}
	fill(box.Min.X, box.Min.Y, box.Max.X, box.Min.Y+width)
	fill(box.Min.X, box.Max.Y-width, box.Max.X, box.Max.Y)
	fill(box.Min.X, box.Min.Y, box.Min.X+width, box.Max.Y)
	fill(box.Max.X-width, box.Min.Y, box.Max.X, box.Max.Y)
}
