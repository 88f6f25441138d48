package screenshot

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"image"
	"os"

	"gateway/libs/problem"
)

// These limit the memory that a comparison takes. A full page of 1920 by 16384 pixels fits.
const (
	maxBaselineBytes  = 100 << 20
	maxBaselinePixels = 64 << 20
)

// Baseline is an earlier picture that a page is compared with.
type Baseline struct {
	// name is the path as the caller gave it.
	name    string
	encoded []byte
	picture image.Image
	// format is "jpeg" or "png".
	format string
}

// ReadBaseline reads a PNG or JPEG file. Messages call the file by name.
func ReadBaseline(path, name string) (*Baseline, error) {
	refuse := func(reason any) error {
		return problem.New(problem.BadRequest, "cannot compare with %s: %v", name, reason).
			Try("give the path of an earlier screenshot")
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return nil, refuse("there is no such file")
	case err == nil && !info.Mode().IsRegular():
		return nil, refuse("it is not a file")
	case err == nil && info.Size() > maxBaselineBytes:
		return nil, refuse("the file is too large")
	}
	encoded, err := os.ReadFile(path)
	if err != nil {
		return nil, refuse(cmp.Or(errors.Unwrap(err), err))
	}
	size, format, err := image.DecodeConfig(bytes.NewReader(encoded))
	if err != nil || (format != "png" && format != "jpeg") {
		return nil, refuse("it is not a PNG or JPEG picture")
	}
	if size.Width*size.Height > maxBaselinePixels {
		return nil, refuse("the picture has too many pixels")
	}
	picture, _, err := image.Decode(bytes.NewReader(encoded))
	if err != nil {
		return nil, refuse("the picture is damaged or cut short")
	}
	return &Baseline{name: name, encoded: encoded, picture: picture, format: format}, nil
}

// encoding returns the encoding that the baseline was taken with. The same encoding of an unchanged page has the same
// losses, so they do not show as differences.
func (b *Baseline) encoding(maxWidth *int) encoding {
	e := encoding{format: b.format, quality: jpegQuality(b.encoded)}
	switch {
	case maxWidth != nil && *maxWidth > 0:
		e.maxWidth = *maxWidth
	case b.picture.Bounds().Dx() == defaultWidth:
		e.maxWidth = defaultWidth
	}
	return e
}

// These are the second bytes of JPEG markers.
const (
	quantizationMarker = 0xDB
	frameMarker        = 0xC0
)

// jpegSegment returns the content of a JPEG file's first segment with a marker, and all that comes before its end.
func jpegSegment(file []byte, marker byte) (content, through []byte) {
	const headerLength = 4
	for at := 2; at+headerLength <= len(file) && file[at] == 0xFF; {
		end := at + 2 + int(binary.BigEndian.Uint16(file[at+2:]))
		if end < at+headerLength || end > len(file) {
			break
		}
		if file[at+1] == marker {
			return file[at+headerLength : end], file[:end]
		}
		at = end
	}
	return nil, nil
}

// standardSteps are the luminance table in annex K of the JPEG standard, in a file's zigzag order.
var standardSteps = []int{
	16,
	11,
	12,
	14,
	12,
	10,
	16,
	14,
	13,
	14,
	18,
	17,
	16,
	19,
	24,
	40,
	26,
	24,
	22,
	22,
	24,
	49,
	35,
	37,
	29,
	40,
	58,
	51,
	61,
	60,
	57,
	51,
	56,
	55,
	64,
	72,
	92,
	78,
	64,
	68,
	87,
	69,
	55,
	56,
	80,
	109,
	81,
	87,
	95,
	98,
	103,
	104,
	103,
	62,
	77,
	113,
	121,
	112,
	100,
	120,
	92,
	101,
	103,
	99,
}

// jpegQuality returns the quality at which libjpeg writes the table that is nearest to a file's luminance table.
func jpegQuality(file []byte) int {
	table, _ := jpegSegment(file, quantizationMarker)
	if len(table) <= len(standardSteps) {
		return defaultQuality
	}
	best, leastError := 0, -1
	for quality := 1; quality <= 100; quality++ {
		percent := 200 - 2*quality
		if quality < 50 {
			percent = 5000 / quality
		}
		squaredError := 0
		for i, step := range standardSteps {
			// The table's first byte is its number.
			miss := min(max((step*percent+50)/100, 1), 255) - int(table[i+1])
			squaredError += miss * miss
		}
		if leastError < 0 || squaredError < leastError {
			best, leastError = quality, squaredError
		}
	}
	return best
}

// hasSameLosses reports whether a new picture was compressed as the baseline was. That is not so for a JPEG that
// another program has written, whose header then differs.
func (b *Baseline) hasSameLosses(encoded []byte) bool {
	_, own := jpegSegment(b.encoded, frameMarker)
	_, other := jpegSegment(encoded, frameMarker)
	return b.format == "png" || bytes.Equal(own, other)
}
