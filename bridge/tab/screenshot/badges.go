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

// Neighbours get different colours, so that a badge is not taken for the next box's.
var badgeColours = []color.RGBA{
	{200, 20, 60, 255},
	{20, 80, 200, 255},
	{0, 120, 60, 255},
	{130, 40, 170, 255},
	{170, 80, 0, 255},
}

// drawBadges outlines and numbers marks on the picture itself, so that nothing is written into the page.
func drawBadges(picture []byte, marks []catalog.Mark, area catalog.Rect, s settings) ([]byte, error) {
	plain, err := png.Decode(bytes.NewReader(picture))
	if err != nil {
		return nil, err
	}
	canvas := image.NewRGBA(plain.Bounds())
	draw.Draw(canvas, canvas.Rect, plain, image.Point{}, draw.Src)
	scale := float64(canvas.Rect.Dx()) / area.Width
	for _, mark := range marks {
		x := (mark.Rect.X - area.X) * scale
		y := (mark.Rect.Y - area.Y) * scale
		drawBadge(
			canvas,
			image.Rect(int(x), int(y), int(x+mark.Rect.Width*scale), int(y+mark.Rect.Height*scale)),
			mark.ID,
		)
	}
	var encoded bytes.Buffer
	if s.format == "png" {
		err = png.Encode(&encoded, canvas)
	} else {
		err = jpeg.Encode(&encoded, canvas, &jpeg.Options{Quality: s.quality})
	}
	return encoded.Bytes(), err
}

func drawBadge(canvas *image.RGBA, box image.Rectangle, number int) {
	ink := image.NewUniform(badgeColours[number%len(badgeColours)])
	fill := func(x0, y0, x1, y1 int) { draw.Draw(canvas, image.Rect(x0, y0, x1, y1), ink, image.Point{}, draw.Src) }
	fill(box.Min.X, box.Min.Y, box.Max.X, box.Min.Y+1)
	fill(box.Min.X, box.Max.Y-1, box.Max.X, box.Max.Y)
	fill(box.Min.X, box.Min.Y, box.Min.X+1, box.Max.Y)
	fill(box.Max.X-1, box.Min.Y, box.Max.X, box.Max.Y)

	face := basicfont.Face7x13
	label := strconv.Itoa(number)
	width := len(label)*face.Advance + 3
	height := face.Height
	// Mostly above the box, where it hides least of the control's own text.
	x := min(max(box.Min.X, 0), canvas.Rect.Dx()-width)
	y := max(box.Min.Y-height+3, 0)
	fill(x, y, x+width, y+height)
	(&font.Drawer{Dst: canvas, Src: image.White, Face: face, Dot: fixed.P(x+2, y+face.Ascent)}).DrawString(label)
}
