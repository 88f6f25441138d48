package action

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/chromedp/cdproto/dom"
	protocol "github.com/chromedp/cdproto/input"

	"gateway/bridge/cdp"
	"gateway/bridge/page"
	"gateway/libs/problem"
)

const (
	chooserLimit = 2 * time.Second
	dropCopy     = 1
)

// checkFiles is needed since the browser would take a missing file for an empty one.
func checkFiles(paths []string) error {
	if len(paths) == 0 {
		return problem.New(problem.BadRequest, "upload needs a file").Try("give its path")
	}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return problem.New(problem.BadRequest, "cannot upload: %v", err).Try("check the path")
		}
		if !info.Mode().IsRegular() {
			return problem.New(problem.BadRequest, "cannot upload %s, which is not a file", path).Try("give each file's own path")
		}
		file, err := os.Open(path)
		if err != nil {
			return problem.New(problem.BadRequest, "cannot upload: %v", err).Try("check its permissions")
		}
		_ = file.Close() // It was only opened to see that it can be.
	}
	return nil
}

func (r *run) upload(ctx context.Context, s *step) error {
	t, err := r.locate(ctx, s, s.Target)
	if err != nil {
		return err
	}
	names := make([]string, len(s.files))
	for i, file := range s.files {
		names[i] = filepath.Base(file)
	}
	r.say(s, "gave", "give", "%s to %s", quotedList(names), t)
	// A button that is drawn under its file input stands for that.
	if t.Inner != 0 && !t.TakesDrops {
		if inner, err := inspect(ctx, page.Ref{Doc: t.Doc, ID: t.Inner}); err != nil {
			return err
		} else if inner.Kind == "file" {
			t = inner
		}
	}
	if t.Kind == "file" {
		if t.Disabled {
			return problem.New(problem.Disabled, "%s is disabled", t).Try("do what enables it first")
		}
		if err := checkCount(t, s.files, t.Multiple); err != nil || r.dry {
			return err
		}
		return r.send(ctx, t.Doc, func(ctx context.Context) error { return r.giveToInput(ctx, s, t) })
	}
	if err := r.aim(ctx, s, t, pointing); err != nil || r.dry {
		return err
	}
	if t.TakesDrops && t.Role != "button" && t.Role != "link" {
		if dropped, err := r.dropFiles(ctx, s, t); dropped || err != nil {
			return err
		}
	}
	if t.Submits && !t.HearsPress || t.Role == "link" && !t.HearsPress || t.Checked != "" {
		return problem.New(problem.NotEditable, "%s takes no files", t).Try("upload to a file input, a drop zone, or the button that opens a file chooser")
	}
	return r.uploadByChooser(ctx, s, t)
}

func checkCount(t *target, files []string, multiple bool) error {
	if len(files) > 1 && !multiple {
		return problem.New(problem.ValueMismatch, "%s takes one file, not %d", t, len(files)).Try("upload them one at a time")
	}
	return nil
}

func (r *run) giveToInput(ctx context.Context, s *step, t *target) error {
	object, err := t.Doc.Element(ctx, "element", t.ID)
	if err != nil {
		return err
	}
	defer t.Doc.Release()
	s.sent = true
	_, err = cdp.Call(ctx, t.Doc.Session(), dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: s.files, ObjectID: object})
	return err
}

func (r *run) uploadByChooser(ctx context.Context, s *step, t *target) error {
	if err := r.aim(ctx, s, t, pressing); err != nil {
		return err
	}
	err := r.clickOn(ctx, s, t)
	if s.sent = false; err != nil {
		return err
	}
	var chooser *page.Chooser
	if !r.tab.Await(ctx, chooserLimit, func() bool { chooser = r.activity.TakeChooser(); return chooser != nil }) {
		if t.TakesDrops {
			if dropped, err := r.dropFiles(ctx, s, t); dropped || err != nil {
				return err
			}
		}
		return problem.New(problem.NoEffect, "%s was clicked, but opened no file chooser", t).Try("read what changed: the control that takes files may have appeared")
	}
	if chooser.Input == 0 {
		return problem.New(problem.NotSupported, "%s opens a file system picker, which only a person can answer", t).Try("look for a drop zone or a file input")
	}
	if err := checkCount(t, s.files, chooser.Multiple); err != nil {
		return err
	}
	return r.send(ctx, t.Doc, func(ctx context.Context) error {
		s.sent = true
		_, err := cdp.Call(ctx, chooser.Session, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: s.files, BackendNodeID: chooser.Input})
		return err
	})
}

func (r *run) dropFiles(ctx context.Context, s *step, t *target) (dropped bool, err error) {
	err = r.send(ctx, t.Doc, func(ctx context.Context) error {
		mouse := r.gesture(0)
		defer mouse.End()
		dropped, err = r.drop(ctx, s, t, mouse, &protocol.DragData{Items: []*protocol.DragDataItem{}, Files: s.files, DragOperationsMask: dropCopy})
		return err
	})
	return dropped, err
}
