package screenshot

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"slices"
	"testing"
)

func TestJPEGQuality(t *testing.T) {
	for _, quality := range []int{5, 45, 70, 93, 100} {
		var file bytes.Buffer
		if err := jpeg.Encode(
			&file,
			image.NewGray(image.Rect(0, 0, 8, 8)),
			&jpeg.Options{Quality: quality},
		); err != nil {
			t.Fatal(err)
		}
		if got := jpegQuality(file.Bytes()); got != quality {
			t.Errorf("quality %d was read as %d", quality, got)
		}
	}
}

func TestFindChanges(t *testing.T) {
	// paint returns a white picture with a black box, and then the given boxes in one grey.
	paint := func(grey uint8, boxes ...image.Rectangle) image.Image {
		picture := image.NewRGBA(image.Rect(0, 0, 200, 100))
		drawOutline(picture, picture.Rect, color.White, 100)
		drawOutline(picture, image.Rect(10, 10, 30, 30), color.Black, 10)
		for _, box := range boxes {
			drawOutline(picture, box, color.Gray{Y: grey}, 1)
		}
		return picture
	}
	edge, corner := image.Rect(30, 10, 31, 30), image.Rect(198, 98, 200, 100)
	near := []image.Rectangle{image.Rect(60, 60, 64, 64), image.Rect(70, 60, 74, 64)}
	for name, test := range map[string]struct {
		before, after image.Image
		want          []image.Rectangle
	}{
		"identical":            {paint(0), paint(0), nil},
		"anti-aliasing":        {paint(100, edge), paint(140, edge), nil},
		"an edge that moves":   {paint(30, edge), paint(230, edge), []image.Rectangle{edge}},
		"a shade of rounding":  {paint(200, corner), paint(202, corner), nil},
		"a faint colour":       {paint(0), paint(245, corner), []image.Rectangle{corner}},
		"near and far changes": {paint(0), paint(0, near[0], corner, near[1]), []image.Rectangle{near[0].Union(near[1]), corner}},
	} {
		changes, _, err := findChanges(test.before, test.after, exactThreshold)
		var got []image.Rectangle
		for _, c := range changes {
			got = append(got, c.bounds)
		}
		if err != nil || !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v (error: %v), want %v", name, got, err, test.want)
		}
	}
}
