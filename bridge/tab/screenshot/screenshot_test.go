package screenshot

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"testing"

	pagedomain "github.com/chromedp/cdproto/page"

	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
)

func TestEncodingOf(t *testing.T) {
	type args = catalog.ScreenshotArgs
	for name, c := range map[string]struct {
		args args
		want encoding
	}{
		"default":        {args{}, encoding{"jpeg", 768, 70}},
		"marks":          {args{Marks: true}, encoding{"png", 0, 70}},
		"economy":        {args{Marks: true, Detail: "economy"}, encoding{"jpeg", 640, 45}},
		"explicit zeros": {args{Format: "png", MaxWidth: new(0), Quality: new(0)}, encoding{"png", 0, 0}},
	} {
		if got := encodingOf(c.args); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestCaptureParams(t *testing.T) {
	facts := page.Facts{Width: 1000, Height: 800, PixelRatio: 2, ScrollY: 300}
	enc := encoding{format: "jpeg", maxWidth: 500}
	for name, c := range map[string]struct {
		area       catalog.Rect
		want       pagedomain.Viewport
		wantBeyond bool
	}{
		"the viewport": {
			area: catalog.Rect{Width: 1000, Height: 800},
			want: pagedomain.Viewport{Y: 300, Width: 1000, Height: 800, Scale: 0.25},
		},
		"a small element": {
			area: catalog.Rect{X: 10, Y: 20, Width: 100, Height: 50},
			want: pagedomain.Viewport{X: 10, Y: 320, Width: 100, Height: 50, Scale: 1},
		},
		"the full page": {
			area:       catalog.Rect{Y: -300, Width: 1000, Height: 1100},
			want:       pagedomain.Viewport{Width: 1000, Height: 1100, Scale: 0.25},
			wantBeyond: true,
		},
	} {
		got := captureParams(c.area, facts, enc, false)
		if *got.Clip != c.want || *got.CaptureBeyondViewport != c.wantBeyond {
			t.Errorf("%s: got %+v, %v, want %+v, %v", name, *got.Clip, *got.CaptureBeyondViewport, c.want, c.wantBeyond)
		}
	}
}

func TestABadgeOutlinesItsMarkInAScaledPicture(t *testing.T) {
	var blank bytes.Buffer
	if err := png.Encode(&blank, image.NewGray(image.Rect(0, 0, 100, 100))); err != nil {
		t.Fatal(err)
	}
	area := catalog.Rect{X: 100, Y: 100, Width: 200, Height: 200}
	mark := catalog.Mark{ID: 1, Rect: catalog.Rect{X: 140, Y: 180, Width: 120, Height: 80}}
	encoded, err := drawBadges(blank.Bytes(), []catalog.Mark{mark}, area, encoding{format: "png"})
	if err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(bytes.NewReader(encoded))
	if err != nil {
		t.Fatal(err)
	}
	black := color.RGBA{A: 255}
	for name, c := range map[string]struct {
		x, y int
		want color.RGBA
	}{
		"the left edge":   {20, 60, badgeColours[1]},
		"the bottom edge": {50, 79, badgeColours[1]},
		"the label":       {20, 32, badgeColours[1]},
		"the inside":      {50, 60, black},
		"the outside":     {80, 60, black},
	} {
		if got := color.RGBAModel.Convert(picture.At(c.x, c.y)); got != c.want {
			t.Errorf("%s is %v, want %v", name, got, c.want)
		}
	}
}

func TestABadgeGrowsWithThePixelDensity(t *testing.T) {
	var blank bytes.Buffer
	if err := png.Encode(&blank, image.NewGray(image.Rect(0, 0, 200, 200))); err != nil {
		t.Fatal(err)
	}
	mark := catalog.Mark{ID: 1, Rect: catalog.Rect{X: 20, Y: 50, Width: 60, Height: 20}}
	area := catalog.Rect{Width: 100, Height: 100}
	encoded, err := drawBadges(blank.Bytes(), []catalog.Mark{mark}, area, encoding{format: "png"})
	if err != nil {
		t.Fatal(err)
	}
	// The label is 20 by 26 pixels, and starts 20 above the box.
	picture, err := png.Decode(bytes.NewReader(encoded))
	if err != nil || color.RGBAModel.Convert(picture.At(59, 80)) != badgeColours[1] {
		t.Errorf("the label's top right corner is missing: %v", err)
	}
}
