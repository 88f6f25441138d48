package mcp

import (
	"bytes"
	"errors"
	"image"
	"image/jpeg"
	"image/png"
	"math"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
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
func (l partLayout) render(shot *catalog.Screenshot, first int) (images []*sdk.ImageContent, err error) {
	source, _, err := image.Decode(bytes.NewReader(shot.Image))
	if err != nil {
		return nil, err
	}
	parts := l.parts[first:min(first+maxPartsPerReply, len(l.parts))]
	room := maxImageBytes
	asPNG := shot.MimeType == "image/png"
	for _, part := range parts {
		picture := l.cut(source, part)
		var content *sdk.ImageContent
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

func encodePNG(picture image.Image) (*sdk.ImageContent, error) {
	var encoded bytes.Buffer
	err := png.Encode(&encoded, picture)
	return &sdk.ImageContent{Data: encoded.Bytes(), MIMEType: "image/png"}, err
}

// encodeJPEG uses the best quality at which a picture fits in a reply.
func encodeJPEG(picture image.Image) (*sdk.ImageContent, error) {
	for _, quality := range jpegQualities {
		var encoded bytes.Buffer
		if err := jpeg.Encode(&encoded, picture, &jpeg.Options{Quality: quality}); err != nil {
			return nil, err
		}
		if encoded.Len() <= maxImageBytes {
			return &sdk.ImageContent{Data: encoded.Bytes(), MIMEType: "image/jpeg"}, nil
		}
	}
	return nil, errors.New("it is too detailed to compress")
}
