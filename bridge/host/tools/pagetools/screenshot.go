package pagetools

import (
	"cmp"
	"context"
	"os"
	"strings"

	pagedomain "github.com/chromedp/cdproto/page"

	"gateway/bridge/host/tools"
	"gateway/bridge/session"
	"gateway/bridge/tab/screenshot"
	"gateway/libs/catalog"
)

// Screenshot takes a picture of a tab, even of one that is not in front.
func Screenshot(
	ctx context.Context,
	call tools.Call,
	tab *session.Tab,
	args catalog.ScreenshotArgs,
) (*catalog.Captured, error) {
	tab.NoteShownSecrets(ctx)
	var result *catalog.Captured
	err := call.Session.WhileDrawn(ctx, tab, func() (err error) {
		result, err = screenshot.Take(ctx, tab.Reader, args)
		return err
	})
	return result, err
}

// SaveScreenshot is Screenshot, but it also writes the picture to the output folder of the call's session.
func SaveScreenshot(
	ctx context.Context,
	call tools.Call,
	tab *session.Tab,
	args catalog.ScreenshotArgs,
) (*catalog.Captured, error) {
	result, err := Screenshot(ctx, call, tab, args)
	if err != nil {
		return nil, err
	}
	return result, savePicture(call, result.Screenshot, "screenshot")
}

// savePicture writes a picture, if there is one, to a new file in the session's output folder, and notes its path.
func savePicture(call tools.Call, shot *catalog.Screenshot, name string) (err error) {
	if shot == nil {
		return nil
	}
	extension := "." + strings.TrimPrefix(shot.MimeType, "image/")
	shot.FilePath, err = call.NewOutputPath("screenshots", name, extension)
	if err != nil {
		return err
	}
	return os.WriteFile(shot.FilePath, shot.Image, 0o600)
}

// paperSizes are in inches.
var paperSizes = map[string]struct{ width, height float64 }{
	"A4":     {8.27, 11.69},
	"A3":     {11.69, 16.54},
	"Letter": {8.5, 11},
	"Legal":  {8.5, 14},
}

func (t *Tools) savePDF(
	ctx context.Context,
	call tools.Call,
	tab *session.Tab,
	args catalog.PDFArgs,
) (*catalog.Saved, error) {
	paper := paperSizes[cmp.Or(args.Paper, "A4")]
	params := map[string]any{
		"paperWidth":        paper.width,
		"paperHeight":       paper.height,
		"landscape":         args.Landscape,
		"printBackground":   true,
		"preferCSSPageSize": args.Paper == "" && !args.Landscape,
	}
	tab.NoteShownSecrets(ctx)
	revealSecrets := tab.ConcealSecrets(ctx, "PDF")
	defer revealSecrets()
	var printed pagedomain.PrintToPDFResult
	if err := tab.Session.Start(pagedomain.PrintToPDF.Method, params).Wait(ctx, &printed); err != nil {
		return nil, err
	}
	return t.Files.Save(call, args.Path, "page", ".pdf", printed.Data)
}
