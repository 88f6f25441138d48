package act

import (
	"context"
	"path/filepath"
	"time"

	protocol "github.com/chromedp/cdproto/input"

	"gateway/bridge/tab/page"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

const (
	// chooserTimeout is how long a clicked button has to open a file chooser.
	chooserTimeout = 2 * time.Second
	// dragOperationCopy is the protocol's bit for a drag that copies its data.
	dragOperationCopy = 1
)

func prepareUpload(s *step) error { return checkReadable(s.Files) }

func (r *run) resolveUpload(ctx context.Context, s *step) (gesture, error) {
	if !s.Given() {
		return r.resolveUntargetedUpload(ctx, s)
	}
	t, err := r.locate(ctx, s, s.Target)
	if err != nil {
		return nil, err
	}
	r.summarize(s, "gave", "give", "%s to %s", fileNames(s.Files), t)
	// The page may have disabled the button while its picker is open.
	if picker, isOpen := r.openPicker(); isOpen && picker.Opener == t.Ref {
		return pickerUpload{r, s, picker}, nil
	}

	// A button that is drawn under its file input stands for that input.
	if t.Inner != 0 && !t.TakesDrops {
		inner, err := inspect(ctx, page.Ref{Doc: t.Doc, ID: t.Inner})
		if err != nil {
			return nil, err
		}
		if inner.Kind == "file" {
			t = inner
		}
	}
	if t.Kind != "file" {
		return pointerUpload{onTarget{r, s, t}}, nil
	}
	if t.Disabled {
		return nil, disabledError(t)
	}
	input, err := t.Doc.FileInput(ctx, t.ID)
	if err != nil {
		return nil, err
	}
	return &inputUpload{onTarget: onTarget{r, s, t}, input: input}, nil
}

// fileNames lists the quoted names of files, without their folders.
func fileNames(paths []string) string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = filepath.Base(path)
	}
	return quotedList(names)
}

// inputUpload is the gesture that gives files directly to a file input.
type inputUpload struct {
	onTarget
	// input is a handle in the browser. send releases it, or aim does if send will not be called.
	input *page.FileInput
	// count is the number of files that the input is to receive.
	count int
}

// aim checks that the input takes the step's paths. It needs no point, because a file input is often hidden.
func (g *inputUpload) aim(context.Context) (err error) {
	g.count, err = countAccepted(g.target, g.input, g.step.Files)
	if err == nil && g.input.TakesFolder {
		name := quoted(filepath.Base(g.step.Files[0]))
		files := textfmt.Count(g.count, "file")
		g.summarize(g.step, "gave", "give", "the folder %s, with %s, to %s", name, files, g.target)
	}
	if err != nil || g.dryRun {
		g.input.Release()
	}
	return err
}

func (g *inputUpload) send(ctx context.Context) error {
	defer g.input.Release()
	return g.sendTo(ctx, g.target.Doc, func(ctx context.Context) error {
		g.step.sent = true
		if err := g.input.Set(ctx, g.step.Files); err != nil || !g.input.TakesFolder {
			return err
		}
		received, err := g.input.AwaitFolder(ctx)
		if err == nil && received < g.count {
			const format = "%s got %d of the folder's %d files"
			return problem.New(problem.ValueMismatch, format, g.target, received, g.count).
				Try("read what the page has made of them")
		}
		return err
	})
}

// pointerUpload is the gesture for a target that is no file input. It drops the files on the target, or clicks the
// target and answers the file chooser that opens.
type pointerUpload struct{ onTarget }

func (g pointerUpload) aim(ctx context.Context) error {
	return g.aimAt(ctx, g.step, g.target, toPoint)
}

func (g pointerUpload) send(ctx context.Context) error {
	t := g.target
	// A drop zone gets the drop first. A button or a link is clicked first, and gets a drop only if no chooser opens.
	if t.TakesDrops && t.Role != "button" && t.Role != "link" {
		if dropped, err := g.dropFiles(ctx); dropped || err != nil {
			return err
		}
	}
	// A click on such a control would submit a form, follow a link or tick a box, and not open a chooser.
	onlyNavigates := (t.Submits || t.Role == "link") && !t.HearsPress
	if onlyNavigates || t.Checked != "" {
		return problem.New(problem.NotEditable, "%s takes no files", t).
			Try("upload to a file input, a drop zone, or the button that opens a file chooser")
	}

	if err := g.aimAt(ctx, g.step, t, toPress); err != nil {
		return err
	}
	earlierPicker, _ := g.openPicker()
	err := g.clickOn(ctx, g.step, t)
	// The click is not the upload.
	g.step.sent = false
	if err != nil {
		return err
	}
	if answer := g.awaitChooser(ctx, earlierPicker); answer != nil {
		return answer(ctx)
	}
	if t.TakesDrops {
		if dropped, err := g.dropFiles(ctx); dropped || err != nil {
			return err
		}
	}
	return problem.New(problem.NoEffect, "%s was clicked, but opened no file chooser", t).
		Try("read what changed: the control that takes files may have appeared")
}

// awaitChooser waits for the page to open a file chooser, or a picker other than the earlier one. It returns the
// function that answers it, or nil if none opens in time.
func (g pointerUpload) awaitChooser(ctx context.Context, earlier page.Prompt) (answer func(context.Context) error) {
	g.tab.Await(ctx, chooserTimeout, func() bool {
		if chooser := g.activity.TakeChooser(); chooser != nil {
			answer = func(ctx context.Context) error { return g.answerChooser(ctx, chooser) }
		} else if picker, isOpen := g.openPicker(); isOpen && !picker.Is(earlier) {
			answer = func(ctx context.Context) error { return g.answerPicker(ctx, picker) }
		}
		return answer != nil
	})
	return answer
}

// answerPicker gives the files to a picker that the click has opened.
func (g pointerUpload) answerPicker(ctx context.Context, picker page.Prompt) error {
	upload := pickerUpload{g.run, g.step, picker}
	if err := upload.aim(ctx); err != nil {
		return err
	}
	return upload.send(ctx)
}

// answerChooser gives the files to the input that has opened a chooser.
func (g pointerUpload) answerChooser(ctx context.Context, chooser *page.Chooser) error {
	if chooser.Input == 0 {
		const format = "%s opens a picker that Gateway could not hold back"
		return problem.New(problem.NotSupported, format, g.target).Try("reload the page, or look for a file input")
	}
	input, err := g.tab.ChooserInput(ctx, chooser)
	if err != nil {
		return err
	}
	upload := &inputUpload{onTarget: g.onTarget, input: input}
	if err := upload.aim(ctx); err != nil {
		return err
	}
	return upload.send(ctx)
}

// dropFiles drags the files onto the target, and reports whether the target has accepted them.
func (g pointerUpload) dropFiles(ctx context.Context) (dropped bool, err error) {
	data := &protocol.DragData{
		Items:              []*protocol.DragDataItem{},
		Files:              g.step.Files,
		DragOperationsMask: dragOperationCopy,
	}
	err = g.sendTo(ctx, g.target.Doc, func(ctx context.Context) (err error) {
		mouse := g.newMouse(0)
		defer mouse.End()
		dropped, err = g.drop(ctx, g.step, g.target, mouse, data)
		return err
	})
	return dropped, err
}
