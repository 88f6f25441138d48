package task

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	_ "image/png" // Screenshots may be PNG files.

	"golang.org/x/image/draw"

	"gateway/bridge/model/llm"
	"gateway/libs/catalog"
)

const (
	// maxImageSide is the most pixels a side that Anthropic's API takes once a request has over 20 images.
	maxImageSide = 2000
	// maxImageBytes is the API's limit of 5 MB for an image in base64.
	maxImageBytes = 3_750_000
	// maxImageParts limits the images of one screenshot.
	maxImageParts = 4
	// partOverlap is how many rows of pixels neighbouring parts share, so that a line of text is whole in one of them.
	partOverlap = 48
	partQuality = 70
)

// attachImages gives the model the screenshot in a call's result, if there is one.
func attachImages(call *llm.Call, result catalog.Result) {
	captured, ok := result.(*catalog.Captured)
	if !ok || captured.Screenshot == nil || call.Failed {
		return
	}
	shot := captured.Screenshot
	if max(shot.Width, shot.Height) <= maxImageSide && len(shot.Image) <= maxImageBytes {
		call.Images = []llm.Image{{MimeType: shot.MimeType, Data: shot.Image}}
		return
	}
	parts, shownHeight, err := splitImage(shot.Image)
	if err != nil {
		call.Result += fmt.Sprintf("\nYou cannot see this picture: %v. Capture the viewport or one element.", err)
		return
	}
	call.Images = parts
	if shownHeight < shot.Height {
		const note = "\nYou see only the first %d of the picture's %d px. For the rest, scroll and capture the viewport."
		call.Result += fmt.Sprintf(note, shownHeight, shot.Height)
	}
}

// splitImage scales a picture down to maxImageSide in width, and cuts it into JPEG parts from the top. It also returns
// how many of the picture's rows of pixels those parts show.
func splitImage(encoded []byte) (parts []llm.Image, shownHeight int, err error) {
	source, _, err := image.Decode(bytes.NewReader(encoded))
	if err != nil {
		return nil, 0, err
	}
	size := source.Bounds().Size()
	// A square of this side in the source becomes one of maxImageSide.
	side := max(size.X, maxImageSide)
	for top := 0; shownHeight < size.Y && len(parts) < maxImageParts; top = shownHeight - partOverlap {
		shownHeight = min(top+side, size.Y)
		part := image.NewRGBA(image.Rect(0, 0, size.X*maxImageSide/side, max(1, (shownHeight-top)*maxImageSide/side)))
		if side == maxImageSide {
			draw.Draw(part, part.Rect, source, image.Pt(0, top), draw.Src)
		} else {
			draw.BiLinear.Scale(part, part.Rect, source, image.Rect(0, top, size.X, shownHeight), draw.Src, nil)
		}
		var data bytes.Buffer
		if err := jpeg.Encode(&data, part, &jpeg.Options{Quality: partQuality}); err != nil {
			return nil, 0, err
		}
		parts = append(parts, llm.Image{MimeType: "image/jpeg", Data: data.Bytes()})
	}
	return parts, shownHeight, nil
}
