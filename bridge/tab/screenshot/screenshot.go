// Package screenshot takes pictures of a tab's viewport, its whole page or one element, optionally with numbered marks.
package screenshot

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"

	pagedomain "github.com/chromedp/cdproto/page"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/act"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	defaultWidth   = 768
	defaultQuality = 70
	// These are for a picture with marks whose detail is "economy".
	economyWidth   = 640
	economyQuality = 45
	// maxSide is the largest width and height, in pixels, that the browser can draw in one piece.
	maxSide = 16384
)

// encoding says how a picture is encoded.
type encoding struct {
	// format is "jpeg" or "png".
	format string
	// maxWidth is the width to which a wider picture is scaled down, or 0 for no limit.
	maxWidth int
	// quality applies only to JPEG.
	quality int
}

// encodingOf returns the encoding that the arguments ask for, with defaults for the values that they leave out.
func encodingOf(args catalog.ScreenshotArgs) encoding {
	var e encoding
	switch {
	case !args.Marks:
		e = encoding{format: "jpeg", maxWidth: defaultWidth, quality: defaultQuality}
	case args.Detail == "economy":
		e = encoding{format: "jpeg", maxWidth: economyWidth, quality: economyQuality}
	default:
		e = encoding{format: "png", quality: defaultQuality}
	}
	e.format = cmp.Or(args.Format, e.format)
	if args.MaxWidth != nil {
		e.maxWidth = *args.MaxWidth
	}
	if args.Quality != nil {
		e.quality = *args.Quality
	}
	return e
}

// Take returns the picture and the list of marks that the arguments ask for. It does not write the picture to a file.
func Take(ctx context.Context, reader *view.Reader, args catalog.ScreenshotArgs) (*catalog.Captured, error) {
	result := &catalog.Captured{}
	area, facts, err := areaOf(ctx, reader, args)
	if err != nil {
		return nil, err
	}
	if area.Height > maxSide {
		result.Note = fmt.Sprintf("only the first %d of %.0f px are in the picture", maxSide, area.Height)
		area.Height = maxSide
	}
	var pictured []catalog.Mark
	if args.Marks {
		result.Marks, pictured, err = marksIn(ctx, reader, area, args)
		wantsOnlyList := args.Detail == "markdown"
		if err != nil || wantsOnlyList {
			return result, err
		}
	}
	enc := encodingOf(args)
	picture, err := capture(ctx, reader.Tab, captureParams(area, facts, enc, args.Marks))
	if err != nil {
		return nil, err
	}
	if args.Marks {
		picture, err = drawBadges(picture, pictured, area, enc)
		if err != nil {
			return nil, err
		}
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(picture))
	result.Screenshot = &catalog.Screenshot{
		Width:    size.Width,
		Height:   size.Height,
		MimeType: "image/" + enc.format,
		Image:    picture,
		Area:     area,
	}
	return result, err
}

// capture takes the picture, with the page's secrets drawn as dots. The caret is left out, because it blinks.
func capture(ctx context.Context, tab *page.Tab, params pagedomain.CaptureScreenshotParams) ([]byte, error) {
	// A frame answers in order, so waiting for its secrets to be concealed also waits for this.
	for _, doc := range tab.Docs() {
		doc.StartUnqueued("hideCaret")
		defer doc.StartUnqueued("showCaret")
		if *params.CaptureBeyondViewport {
			defer doc.StartUnqueued("restoreScrollbars")
		}
	}
	reveal := tab.ConcealSecrets(ctx, "screenshot")
	defer reveal()
	captured, err := cdp.Call(ctx, tab.Session, pagedomain.CaptureScreenshot, params)
	return captured.Data, err
}

// captureParams returns the command that captures an area. A picture that will get badges is captured as PNG, so that
// it is compressed only once.
func captureParams(area catalog.Rect, facts page.Facts, enc encoding, badges bool) pagedomain.CaptureScreenshotParams {
	scale := 1.0
	fullWidth := area.Width * facts.PixelRatio
	if enc.maxWidth > 0 && fullWidth > float64(enc.maxWidth) {
		scale = float64(enc.maxWidth) / fullWidth
	}
	startsOutside := area.X < 0 || area.Y < 0
	endsOutside := area.X+area.Width > facts.Width || area.Y+area.Height > facts.Height
	params := pagedomain.CaptureScreenshotParams{
		Format:                "png",
		CaptureBeyondViewport: new(startsOutside || endsOutside),
		Clip: &pagedomain.Viewport{
			X:      area.X + facts.ScrollX,
			Y:      area.Y + facts.ScrollY,
			Width:  area.Width,
			Height: area.Height,
			Scale:  scale,
		},
	}
	if enc.format == "jpeg" && !badges {
		params.Format = "jpeg"
		params.Quality = new(int64(enc.quality))
	}
	return params
}

// areaOf returns the rectangle to capture, relative to the viewport, and the page's facts.
func areaOf(
	ctx context.Context,
	reader *view.Reader,
	args catalog.ScreenshotArgs,
) (area catalog.Rect, facts page.Facts, err error) {
	target := catalog.Target{MarkID: args.MarkID, Selector: args.Selector}
	if target.Given() {
		area, err = elementArea(ctx, reader, target)
		if err != nil {
			return area, facts, err
		}
	}
	// The facts are read after the element has been scrolled into view.
	_, facts, err = reader.Page(ctx)
	if err != nil {
		return area, facts, err
	}
	switch {
	case args.FullPage:
		area = catalog.Rect{
			X:      -facts.ScrollX,
			Y:      -facts.ScrollY,
			Width:  min(facts.PageWidth, maxSide),
			Height: facts.PageHeight,
		}
	case !target.Given():
		area = catalog.Rect{Width: facts.Width, Height: facts.Height}
	}
	if area.Width < 1 || area.Height < 1 {
		return area, facts, problem.New(problem.NotVisible, "the area to capture has no width or no height").
			Try("capture an element around it")
	}
	return area, facts, nil
}

// elementArea scrolls the target's element into view, and returns its box in the tab's viewport.
func elementArea(ctx context.Context, reader *view.Reader, target catalog.Target) (catalog.Rect, error) {
	ref, err := reader.Locate(ctx, target, "read")
	if err != nil {
		return catalog.Rect{}, err
	}
	if err := act.Reveal(ctx, ref); err != nil {
		return catalog.Rect{}, err
	}
	element, err := page.Call[view.Element](ctx, ref.Doc, "describeOne", ref.ID)
	if err != nil {
		return catalog.Rect{}, err
	}
	placement, err := view.PlacementOf(ctx, ref.Doc)
	return placement.Rect(element.Rect), err
}

// marksIn returns the marks to list in the reply, and those among them that are visible in a picture of the area.
func marksIn(
	ctx context.Context,
	reader *view.Reader,
	area catalog.Rect,
	args catalog.ScreenshotArgs,
) (listed, pictured []catalog.Mark, err error) {
	onScreenOnly := !args.FullPage && !args.IncludeOffscreen
	// "som" (set of marks) is the form of the view that lists only marks.
	_, lines, err := reader.Observe(ctx, view.Request{Form: "som", OnScreen: onScreenOnly})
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
		isPictured := overlaps(mark.Rect, area) && isDrawn(elements[i], args.FullPage)
		if isPictured {
			pictured = append(pictured, mark)
		}
		if isPictured || args.IncludeOffscreen {
			listed = append(listed, mark)
		}
	}
	return listed, pictured, err
}

func overlaps(a, b catalog.Rect) bool {
	horizontally := a.X < b.X+b.Width && a.X+a.Width > b.X
	vertically := a.Y < b.Y+b.Height && a.Y+a.Height > b.Y
	return horizontally && vertically
}

// isDrawn reports whether the browser draws an element in a picture. A picture of the full page includes the elements
// outside the viewport, but not those that are scrolled out of a frame or an inner scrolling area.
func isDrawn(element view.Element, fullPage bool) bool {
	if element.OnScreen {
		return true
	}
	return fullPage && !element.ScrolledOut && element.Doc.Parent() == nil
}

// MarksOnScreen returns the marks that a picture of the viewport would show, without taking the picture.
func MarksOnScreen(ctx context.Context, reader *view.Reader) ([]catalog.Mark, error) {
	area, _, err := areaOf(ctx, reader, catalog.ScreenshotArgs{})
	if err != nil {
		return nil, err
	}
	marks, _, err := marksIn(ctx, reader, area, catalog.ScreenshotArgs{})
	return marks, err
}
