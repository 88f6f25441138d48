package screenshot

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"math"
	"strings"

	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// maxNamedAreas is how many of the largest changed areas get their element and their marks.
const maxNamedAreas = 20

// Compare takes a picture of what the arguments ask for, in the baseline's format and scale, and finds where the two
// differ. It writes no file.
func Compare(
	ctx context.Context,
	reader *view.Reader,
	args catalog.ScreenshotArgs,
	baseline *Baseline,
) (*catalog.Captured, error) {
	enc := baseline.encoding(args.MaxWidth)
	args.Format, args.MaxWidth, args.Quality = enc.format, &enc.maxWidth, &enc.quality
	args.Marks, args.IncludeOffscreen = false, false
	result, err := Take(ctx, reader, args)
	if err != nil {
		return nil, err
	}
	shot := result.Screenshot
	if size := baseline.picture.Bounds().Size(); size != image.Pt(shot.Width, shot.Height) {
		const message = "the sizes differ: %s is %dx%d, and the page's picture is %dx%d"
		return nil, problem.New(problem.BadRequest, message, baseline.name, size.X, size.Y, shot.Width, shot.Height).
			Try("use the same viewport, element, full_page and max_width as for that picture; " +
				"if they are the same, the page or the element has changed its size")
	}
	current, _, err := image.Decode(bytes.NewReader(shot.Image))
	if err != nil {
		return nil, err
	}
	earlier, threshold := baseline.picture, exactThreshold
	if !baseline.hasSameLosses(shot.Image) {
		earlier, current, threshold = soften(earlier), soften(current), lossyThreshold
		note := fmt.Sprintf("another program has compressed %s, so faint changes are not seen", baseline.name)
		result.Note = strings.TrimSpace(result.Note + "\n" + note)
	}
	changes, difference, err := findChanges(earlier, current, threshold)
	if err != nil {
		return nil, err
	}
	comparison := &catalog.Comparison{Baseline: baseline.name, IsSame: len(changes) == 0}
	result.Comparison = comparison
	if comparison.IsSame {
		return result, nil
	}
	var encoded bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, difference); err != nil {
		return nil, err
	}
	comparison.Difference = new(*shot)
	comparison.Difference.MimeType, comparison.Difference.Image = "image/png", encoded.Bytes()
	for _, c := range changes {
		comparison.ChangedPixels += c.pixels
		rect := toCSSPixels(c.bounds, shot.Area.Width/float64(shot.Width))
		comparison.Areas = append(comparison.Areas, catalog.ChangedArea{Rect: rect, ChangedPixels: c.pixels})
	}
	return result, nameAreas(ctx, reader, comparison.Areas[:min(len(changes), maxNamedAreas)], shot.Area, args)
}

func toCSSPixels(bounds image.Rectangle, scale float64) catalog.Rect {
	convert := func(pixels int) float64 { return math.Round(float64(pixels) * scale) }
	return catalog.Rect{
		X:      convert(bounds.Min.X),
		Y:      convert(bounds.Min.Y),
		Width:  max(1, convert(bounds.Dx())),
		Height: max(1, convert(bounds.Dy())),
	}
}

// nameAreas fills in the element and the marks of each changed area. pictured is the part of the viewport that the
// areas are relative to.
func nameAreas(
	ctx context.Context,
	reader *view.Reader,
	areas []catalog.ChangedArea,
	pictured catalog.Rect,
	args catalog.ScreenshotArgs,
) error {
	_, marks, err := marksIn(ctx, reader, pictured, args)
	if err != nil {
		return err
	}
	inViewport := make([]catalog.Rect, len(areas))
	for i := range areas {
		inViewport[i] = areas[i].Rect
		inViewport[i].X += pictured.X
		inViewport[i].Y += pictured.Y
		for _, mark := range marks {
			if overlaps(mark.Rect, inViewport[i]) {
				areas[i].Marks = append(areas[i].Marks, mark)
			}
		}
	}
	top, err := reader.Tab.Top(ctx)
	if err != nil {
		return err
	}
	elements, err := page.Read[[]struct {
		Element string `json:"element"`
		Text    string `json:"text"`
	}](ctx, top, "elementsAt", inViewport)
	for i, found := range elements {
		areas[i].Element, areas[i].Content = found.Element, found.Text
	}
	return err
}
