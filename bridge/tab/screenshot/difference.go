package screenshot

import (
	"cmp"
	"image"
	"image/color"
	"slices"

	"github.com/orisano/pixelmatch"
	"golang.org/x/image/draw"
)

// A threshold is the perceived distance between two colours, from 0 to 1, above which a pixel has changed.
const (
	// exactThreshold is about 5 of 255 grey levels. The browser draws a gradient or a shadow again within less.
	exactThreshold = 0.02
	// lossyThreshold is above the noise between two JPEG encoders, once their pictures are softened.
	lossyThreshold = 0.09
)

const (
	// cellSize is the side of the squares, in pixels, in which changes are gathered. Changes in neighbouring squares
	// belong to one area.
	cellSize = 16
	// strongContrast is the difference of grey levels, out of 255, that is too large for anti-aliasing. The tail of a
	// comma looks like anti-aliasing in every other way.
	strongContrast = 96
	// minAreaPixels is the least change that counts. A single pixel is noise.
	minAreaPixels = 2
	outlineGap    = 3
	fadedOpacity  = 0.3
)

var (
	changedColour = color.RGBA{R: 255, A: 255}
	edgeColour    = color.RGBA{R: 255, G: 255, A: 255}
	outlineColour = color.RGBA{R: 200, B: 200, A: 255}
)

// change is a group of changed pixels that are near one another.
type change struct {
	bounds image.Rectangle
	pixels int
}

func (c *change) add(other change) {
	c.bounds = c.bounds.Union(other.bounds)
	c.pixels += other.pixels
}

// findChanges compares two pictures of one size, and ignores anti-aliasing. It returns the changes, largest first, and
// a picture of them.
func findChanges(before, after image.Image, threshold float64) ([]change, *image.RGBA, error) {
	var drawn image.Image
	_, err := pixelmatch.MatchPixel(toRGBA(after), toRGBA(before), pixelmatch.Threshold(threshold),
		pixelmatch.DiffColor(changedColour), pixelmatch.AntiAliasedColor(edgeColour), pixelmatch.Alpha(fadedOpacity),
		pixelmatch.WriteTo(&drawn))
	if err != nil || drawn == nil { // The library draws nothing for identical pictures.
		return nil, nil, err
	}
	picture := toRGBA(drawn)
	markStrongEdges(picture, before, after)
	changes := slices.DeleteFunc(joinCells(changedCells(picture)), func(c change) bool {
		return c.pixels < minAreaPixels
	})
	slices.SortFunc(changes, func(a, b change) int {
		return cmp.Or(b.pixels-a.pixels, a.bounds.Min.Y-b.bounds.Min.Y, a.bounds.Min.X-b.bounds.Min.X)
	})
	for _, c := range changes {
		drawOutline(picture, c.bounds.Inset(-outlineGap), outlineColour, 1)
	}
	return changes, picture, nil
}

// markStrongEdges counts a pixel that was taken for anti-aliasing as changed if its contrast is strong.
func markStrongEdges(picture *image.RGBA, before, after image.Image) {
	grey := func(c color.Color) int {
		level, _, _, _ := color.GrayModel.Convert(c).RGBA()
		return int(level >> 8)
	}
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			if picture.RGBAAt(x, y) != edgeColour {
				continue
			}
			if change := grey(before.At(x, y)) - grey(after.At(x, y)); max(change, -change) >= strongContrast {
				picture.SetRGBA(x, y, changedColour)
			}
		}
	}
}

// soften blurs a picture by a pixel or two, which evens out the noise of JPEG around text.
func soften(picture image.Image) image.Image {
	half := image.NewRGBA(image.Rectangle{Max: picture.Bounds().Size().Add(image.Pt(1, 1)).Div(2)})
	draw.BiLinear.Scale(half, half.Rect, picture, picture.Bounds(), draw.Src, nil)
	soft := image.NewRGBA(picture.Bounds())
	draw.ApproxBiLinear.Scale(soft, soft.Rect, half, half.Rect, draw.Src, nil)
	return soft
}

func toRGBA(picture image.Image) *image.RGBA {
	if rgba, ok := picture.(*image.RGBA); ok {
		return rgba
	}
	rgba := image.NewRGBA(picture.Bounds())
	draw.Draw(rgba, rgba.Rect, picture, image.Point{}, draw.Src)
	return rgba
}

// changedCells gathers the changed pixels of a difference picture by the column and row of their cell.
func changedCells(picture *image.RGBA) map[image.Point]change {
	cells := map[image.Point]change{}
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			if picture.RGBAAt(x, y) != changedColour {
				continue
			}
			at := image.Pt(x, y).Div(cellSize)
			cell := cells[at]
			cell.add(change{bounds: image.Rect(x, y, x+1, y+1), pixels: 1})
			cells[at] = cell
		}
	}
	return cells
}

// joinCells joins the cells that touch, and empties the map.
func joinCells(cells map[image.Point]change) []change {
	var changes []change
	for start := range cells {
		var joined change
		for queue := []image.Point{start}; len(queue) > 0; queue = queue[1:] {
			cell, isChanged := cells[queue[0]]
			if !isChanged {
				continue
			}
			delete(cells, queue[0])
			joined.add(cell)
			for i := range 9 {
				queue = append(queue, queue[0].Add(image.Pt(i%3-1, i/3-1)))
			}
		}
		changes = append(changes, joined)
	}
	return changes
}
