// Package imageparts cuts a screenshot into images that language models take, and can still read.
package imageparts

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"math"

	"golang.org/x/image/draw"

	"gateway/libs/catalog"
)

const (
	// maxImageSide is the most pixels a side that Anthropic's API takes once a conversation has over 20 images. A
	// refused image stays in the conversation, so every later turn fails too.
	maxImageSide = 2000
	// maxImageBytes is for all the images of a reply. In base64 and with the text, that is under the 1 MB that Claude
	// Desktop takes, and far under the model APIs' limits for one image.
	maxImageBytes    = 700_000
	maxPartsPerReply = 4
	// partHeight is the longest side that models read without scaling the image down.
	partHeight = 1568
	// partOverlap is how many pixels neighbouring parts share, so that a line of text is whole in one of them.
	partOverlap = 48
	// minReadableScale is the fewest pixels per CSS pixel to which a picture is scaled down, rather than split.
	minReadableScale = 0.75
)

// jpegQualities are tried in turn, until a part is small enough.
var jpegQualities = []int{80, 60, 40, 20, 5}

// Part is one image of a screenshot.
type Part struct {
	Data     []byte
	MimeType string
	// Caption gives the part's number, and says what it shows. It is "" for a whole picture of the viewport.
	Caption string
}

// Count returns the number of a screenshot's parts.
func Count(shot *catalog.Screenshot) int { return len(layOut(shot).parts) }

// Cut returns the parts of a screenshot from an index on, as many as one reply takes. That is at least one. A
// screenshot that models take as it is comes back unchanged.
func Cut(shot *catalog.Screenshot, first int) ([]Part, error) {
	if max(shot.Width, shot.Height) <= maxImageSide && len(shot.Image) <= maxImageBytes {
		whole := Part{Data: shot.Image, MimeType: shot.MimeType}
		showsViewportPixels := shot.Area == catalog.Rect{Width: float64(shot.Width), Height: float64(shot.Height)}
		if !showsViewportPixels && shot.Area.Width > 0 {
			whole.Caption = "the image " + describeArea(shot, image.Rect(0, 0, shot.Width, shot.Height))
		}
		return []Part{whole}, nil
	}
	layout := layOut(shot)
	parts, err := layout.render(shot, first)
	for i := range parts {
		pixels := layout.parts[first+i]
		size := layout.sizeOf(pixels)
		parts[i].Caption = fmt.Sprintf("part %d of %d (%dx%d)", first+i+1, len(layout.parts), size.X, size.Y)
		if shot.Area.Width > 0 {
			parts[i].Caption += " " + describeArea(shot, pixels)
		}
	}
	return parts, err
}

// describeArea says what a rectangle of a screenshot's pixels shows, in the coordinates that act takes.
func describeArea(shot *catalog.Screenshot, pixels image.Rectangle) string {
	x := func(pixel int) int {
		return int(math.Round(shot.Area.X + float64(pixel)*shot.Area.Width/float64(shot.Width)))
	}
	y := func(pixel int) int {
		return int(math.Round(shot.Area.Y + float64(pixel)*shot.Area.Height/float64(shot.Height)))
	}
	const format = "shows x %d to %d and y %d to %d, counted from the viewport's corner"
	return fmt.Sprintf(format, x(pixels.Min.X), x(pixels.Max.X), y(pixels.Min.Y), y(pixels.Max.Y))
}

// partLayout says how a screenshot is cut into images that models take.
type partLayout struct {
	// parts are rectangles of the screenshot's pixels, in reading order.
	parts []image.Rectangle
	// scale is applied to each part. It is at most 1.
	scale float64
}

// layOut scales a wide screenshot down as far as it stays readable, and splits what is still too wide or too tall.
func layOut(shot *catalog.Screenshot) partLayout {
	density := 1.0
	if shot.Area.Width > 0 {
		density = float64(shot.Width) / shot.Area.Width
	}
	layout := partLayout{scale: min(1, maxImageSide/float64(shot.Width))}
	if layout.scale*density < minReadableScale {
		layout.scale = min(1, 1/density)
	}
	columns := layout.split(shot.Width, maxImageSide)
	for _, row := range layout.split(shot.Height, partHeight) {
		for _, column := range columns {
			layout.parts = append(layout.parts, image.Rect(column.start, row.start, column.end, row.end))
		}
	}
	return layout
}

type span struct{ start, end int }

// split divides a side of the screenshot into equal, overlapping spans that have at most limit pixels once scaled. A
// side that models take whole is not divided.
func (l partLayout) split(length, limit int) []span {
	if l.scaled(length) <= maxImageSide {
		return []span{{0, length}}
	}
	overlap := int(partOverlap / l.scale)
	longestStep := int(float64(limit)/l.scale) - overlap
	covered := length - overlap
	count := (covered + longestStep - 1) / longestStep
	spans := make([]span, count)
	for i := range spans {
		spans[i] = span{covered * i / count, covered*(i+1)/count + overlap}
	}
	return spans
}

func (l partLayout) scaled(length int) int { return max(1, int(math.Round(float64(length)*l.scale))) }

// sizeOf returns the size of a part's image.
func (l partLayout) sizeOf(part image.Rectangle) image.Point {
	return image.Pt(l.scaled(part.Dx()), l.scaled(part.Dy()))
}

// render encodes the parts from an index on, as many as one reply takes. That is at least one.
func (l partLayout) render(shot *catalog.Screenshot, first int) (images []Part, err error) {
	source, _, err := image.Decode(bytes.NewReader(shot.Image))
	if err != nil {
		return nil, err
	}
	parts := l.parts[first:min(first+maxPartsPerReply, len(l.parts))]
	room := maxImageBytes
	asPNG := shot.MimeType == "image/png"
	for _, part := range parts {
		picture := l.cut(source, part)
		var content Part
		if asPNG {
			content, err = encodePNG(picture)
			asPNG = len(content.Data) <= maxImageBytes/len(parts)
		}
		if !asPNG {
			content, err = encodeJPEG(picture)
		}
		if err != nil {
			return nil, err
		}
		room -= len(content.Data)
		if room < 0 {
			break
		}
		images = append(images, content)
	}
	return images, nil
}

func (l partLayout) cut(source image.Image, part image.Rectangle) image.Image {
	picture := image.NewRGBA(image.Rectangle{Max: l.sizeOf(part)})
	if l.scale == 1 {
		draw.Draw(picture, picture.Rect, source, part.Min, draw.Src)
	} else {
		draw.BiLinear.Scale(picture, picture.Rect, source, part, draw.Src, nil)
	}
	return picture
}

func encodePNG(picture image.Image) (Part, error) {
	var encoded bytes.Buffer
	err := png.Encode(&encoded, picture)
	return Part{Data: encoded.Bytes(), MimeType: "image/png"}, err
}

// encodeJPEG uses the best quality at which a picture fits in a reply.
func encodeJPEG(picture image.Image) (Part, error) {
	for _, quality := range jpegQualities {
		var encoded bytes.Buffer
		if err := jpeg.Encode(&encoded, picture, &jpeg.Options{Quality: quality}); err != nil {
			return Part{}, err
		}
		if encoded.Len() <= maxImageBytes {
			return Part{Data: encoded.Bytes(), MimeType: "image/jpeg"}, nil
		}
	}
	return Part{}, errors.New("it is too detailed to compress")
}
