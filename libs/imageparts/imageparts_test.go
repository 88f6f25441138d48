package imageparts

import (
	"image"
	"testing"

	"gateway/libs/catalog"
)

func TestPartsCoverAScreenshotAtAReadableSize(t *testing.T) {
	tests := []struct {
		name          string
		width, height int
		density       float64
		wantParts     int
		wantWidth     int
	}{
		{"the largest that is whole", 2000, 2000, 1, 1, 2000},
		{"one pixel taller", 2000, 2001, 1, 2, 2000},
		{"a long page", 768, 7878, 0.6, 6, 768},
		{"a dense screen is scaled", 3840, 2160, 2, 1, 2000},
		{"a slightly wide one is scaled", 2560, 1440, 1, 1, 2000},
		{"a very wide one is split", 3840, 1000, 1, 2, 1944},
		{"a dense, very wide one is both", 7680, 1000, 2, 2, 1944},
		{"a sliver", 5000, 1, 3, 1, 2000},
		{"the largest there is", 16384, 16384, 1, 99, 1863},
	}
	for _, test := range tests {
		area := catalog.Rect{Width: float64(test.width) / test.density}
		layout := layOut(&catalog.Screenshot{Width: test.width, Height: test.height, Area: area})
		var covered image.Rectangle
		for i, part := range layout.parts {
			if size := layout.sizeOf(part); max(size.X, size.Y) > 2000 || min(size.X, size.Y) < 1 {
				t.Errorf("%s: a part is %v", test.name, size)
			}
			if i > 0 && !part.Overlaps(covered) {
				t.Errorf("%s: there is a gap before %v", test.name, part)
			}
			covered = covered.Union(part)
		}
		width := layout.sizeOf(layout.parts[0]).X
		isWhole := covered == image.Rect(0, 0, test.width, test.height)
		if len(layout.parts) != test.wantParts || width != test.wantWidth || !isWhole {
			t.Errorf("%s: %d parts, %d wide, cover %v", test.name, len(layout.parts), width, covered)
		}
	}
}
