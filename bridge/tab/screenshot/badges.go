package screenshot

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"strconv"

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
	canvas := image.NewRGBA(original.Bounds())
	draw.Draw(canvas, canvas.Rect, original, image.Point{}, draw.Src)
	scale := float64(canvas.Rect.Dx()) / area.Width
	for _, mark := range marks {
		left := (mark.Rect.X - area.X) * scale
		top := (mark.Rect.Y - area.Y) * scale
		right := left + mark.Rect.Width*scale
		bottom := top + mark.Rect.Height*scale
		drawBadge(canvas, image.Rect(int(left), int(top), int(right), int(bottom)), mark.ID)
	}
	var encoded bytes.Buffer
	if enc.format == "png" {
		err = png.Encode(&encoded, canvas)
	} else {
		err = jpeg.Encode(&encoded, canvas, &jpeg.Options{Quality: enc.quality})
	}
	return encoded.Bytes(), err
}

// drawBadge draws a one-pixel outline around a box, and a label with the mark's number at its top left corner.
func drawBadge(canvas *image.RGBA, box image.Rectangle, number int) {
	colour := image.NewUniform(badgeColours[number%len(badgeColours)])
	fill := func(x0, y0, x1, y1 int) {
		draw.Draw(canvas, image.Rect(x0, y0, x1, y1), colour, image.Point{}, draw.Src)
	}
	fill(box.Min.X, box.Min.Y, box.Max.X, box.Min.Y+1)
	fill(box.Min.X, box.Max.Y-1, box.Max.X, box.Max.Y)
	fill(box.Min.X, box.Min.Y, box.Min.X+1, box.Max.Y)
	fill(box.Max.X-1, box.Min.Y, box.Max.X, box.Max.Y)

	face := basicfont.Face7x13
	label := strconv.Itoa(number)
	// The digits get 2 pixels of padding on the left, and 1 on the right.
	width := len(label)*face.Advance + 3
	// The label stays inside the picture, and mostly above the box, where it covers the least of the control's text.
	x := min(max(box.Min.X, 0), canvas.Rect.Dx()-width)
	y := max(box.Min.Y-face.Height+3, 0)
	fill(x, y, x+width, y+face.Height)
	drawer := font.Drawer{Dst: canvas, Src: image.White, Face: face, Dot: fixed.P(x+2, y+face.Ascent)}
	drawer.DrawString(label)
}
