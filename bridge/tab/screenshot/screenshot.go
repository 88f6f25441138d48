// Package screenshot takes pictures of a tab.
package screenshot

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	"math"

	pagedomain "github.com/chromedp/cdproto/page"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/act"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	defaultWidth, defaultQuality = 768, 70
	economyWidth, economyQuality = 640, 45
	// The tallest picture that the browser can draw in one piece.
	tallest = 16384
)

// settings are the arguments with their defaults filled in.
type settings struct {
	format         string
	width, quality int
}

func settingsOf(args catalog.ScreenshotArgs) settings {
	s := settings{"jpeg", defaultWidth, defaultQuality}
	if args.Marks && args.Detail == "economy" {
		s = settings{"jpeg", economyWidth, economyQuality}
	} else if args.Marks {
		s = settings{"png", 0, defaultQuality}
	}
	s.format = cmp.Or(args.Format, s.format)
	s.width, s.quality = *cmp.Or(args.MaxWidth, &s.width), *cmp.Or(args.Quality, &s.quality)
	return s
}

// Take captures what the arguments ask for. The picture is not yet saved.
func Take(ctx context.Context, reader *view.Reader, args catalog.ScreenshotArgs) (*catalog.Captured, error) {
	result := &catalog.Captured{}
	area, facts, err := areaOf(ctx, reader, args)
	if err != nil {
		return nil, err
	}
	if area.Height > tallest {
		result.Note = fmt.Sprintf("only the first %d of %.0f px are in the picture", tallest, area.Height)
		area.Height = tallest
	}
	var badges []catalog.Mark
	if args.Marks {
		result.Marks, badges, err = marksIn(ctx, reader, area, args)
		if err != nil || args.Detail == "markdown" {
			return result, err
		}
	}
	s := settingsOf(args)
	scale := 1.0
	if width := area.Width * facts.PixelRatio; s.width > 0 && width > float64(s.width) {
		scale = float64(s.width) / width
	}
	beyond := area.X < 0 || area.Y < 0 || area.X+area.Width > facts.Width || area.Y+area.Height > facts.Height
	params := pagedomain.CaptureScreenshotParams{
		Format:                "png",
		CaptureBeyondViewport: &beyond,
		Clip: &pagedomain.Viewport{
			X:      area.X + facts.ScrollX,
			Y:      area.Y + facts.ScrollY,
			Width:  area.Width,
			Height: area.Height,
			Scale:  scale,
		},
	}
	if s.format == "jpeg" && !args.Marks {
		params.Format, params.Quality = "jpeg", new(int64(s.quality))
	}
	reveal := reader.Tab.ConcealSecrets(ctx, "screenshot")
	captured, err := cdp.Call(ctx, reader.Tab.Session, pagedomain.CaptureScreenshot, params)
	reveal()
	if err == nil && args.Marks {
		captured.Data, err = drawBadges(captured.Data, badges, area, s)
	}
	if err != nil {
		return nil, err
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(captured.Data))
	result.Screenshot = &catalog.Screenshot{
		Width:    size.Width,
		Height:   size.Height,
		MimeType: "image/" + s.format,
		Image:    captured.Data,
	}
	return result, err
}

// areaOf returns what to capture, measured from the viewport's corner.
func areaOf(
	ctx context.Context,
	reader *view.Reader,
	args catalog.ScreenshotArgs,
) (area catalog.Rect, facts page.Facts, err error) {
	if target := (catalog.Target{MarkID: args.MarkID, Selector: args.Selector}); target.Given() {
		area, err = elementArea(ctx, reader, target)
		if err != nil {
			return area, facts, err
		}
	}
	_, facts, err = reader.Page(ctx)
	if err != nil {
		return area, facts, err
	}
	switch {
	case args.FullPage:
		area = catalog.Rect{
			X:      -facts.ScrollX,
			Y:      -facts.ScrollY,
			Width:  math.Min(facts.PageWidth, tallest),
			Height: facts.PageHeight,
		}
	case args.MarkID == nil && args.Selector == "":
		area = catalog.Rect{Width: facts.Width, Height: facts.Height}
	}
	if area.Width < 1 || area.Height < 1 {
		err = problem.New(problem.NotVisible, "what is to be captured has no size").Try("capture an element around it")
	}
	return area, facts, err
}

func elementArea(ctx context.Context, reader *view.Reader, target catalog.Target) (catalog.Rect, error) {
	ref, err := reader.Locate(ctx, target, "read")
	if err == nil {
		err = act.Reveal(ctx, ref)
	}
	if err != nil {
		return catalog.Rect{}, err
	}
	element, err := page.Call[view.Element](ctx, ref.Doc, "describeOne", ref.ID)
	if err != nil {
		return catalog.Rect{}, err
	}
	placement, err := view.PlacementOf(ctx, ref.Doc)
	return placement.Rect(element.Rect), err
}

// marksIn returns the marks to list, and those among them that are in the picture.
func marksIn(
	ctx context.Context,
	reader *view.Reader,
	area catalog.Rect,
	args catalog.ScreenshotArgs,
) (listed, pictured []catalog.Mark, err error) {
	_, lines, err := reader.Observe(ctx, view.Request{Form: "som", OnScreen: !args.FullPage && !args.IncludeOffscreen})
	if err != nil {
		return nil, nil, err
	}
	elements, err := reader.Describe(ctx, lines)
	if err != nil {
		return nil, nil, err
	}
	marks, err := view.Marks(ctx, elements)
	listed = []catalog.Mark{}
	for i, mark := range marks {
		box := mark.Rect
		inside := box.X < area.X+area.Width && box.X+box.Width > area.X && box.Y < area.Y+area.Height &&
			box.Y+box.Height > area.Y
		// A page's own scrolling is undone in a picture of all of it, but an inner area's or a frame's is not.
		inside = inside &&
			(elements[i].OnScreen || args.FullPage && !elements[i].ScrolledOut && elements[i].Doc.Parent() == nil)
		if inside {
			pictured = append(pictured, mark)
		}
		if inside || args.IncludeOffscreen {
			listed = append(listed, mark)
		}
	}
	return listed, pictured, err
}

// MarksOnScreen lists those that a picture of the viewport would have.
func MarksOnScreen(ctx context.Context, reader *view.Reader) ([]catalog.Mark, error) {
	area, _, err := areaOf(ctx, reader, catalog.ScreenshotArgs{})
	if err != nil {
		return nil, err
	}
	marks, _, err := marksIn(ctx, reader, area, catalog.ScreenshotArgs{})
	return marks, err
}
