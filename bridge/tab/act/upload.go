package act

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	protocol "github.com/chromedp/cdproto/input"

	"gateway/bridge/tab/page"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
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
		if !info.Mode().IsRegular() && !info.IsDir() {
			return problem.New(problem.BadRequest, "cannot upload %s, which is neither a file nor a folder", path).
				Try("give each file's own path")
		}
		file, err := os.Open(path)
		if err != nil {
			return problem.New(problem.BadRequest, "cannot upload: %v", err).Try("check its permissions")
		}
		_ = file.Close() // It was only opened to see that it can be.
	}
	return nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// countFiles counts the files in a folder and below it, apart from links, which the browser leaves out.
func countFiles(folder string) (count int, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return problem.New(problem.BadRequest, "cannot upload %s: %v", folder, err).Try("check its permissions")
		}
		if !entry.Type().IsRegular() {
			return nil
		}
		count++
		return checkFiles([]string{filepath.Join(folder, name)})
	})
	return count, err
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
		input, err := t.Doc.FileInput(ctx, t.ID)
		if err != nil {
			return err
		}
		return r.giveToInput(ctx, s, t, input)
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
		return problem.New(problem.NotEditable, "%s takes no files", t).
			Try("upload to a file input, a drop zone, or the button that opens a file chooser")
	}
	return r.uploadByChooser(ctx, s, t)
}

// checkSuits refuses paths that an input does not take, and returns how many files they come to.
// The browser would drop them without a word, or hand the page a folder as an empty file.
func checkSuits(t *target, input *page.FileInput, paths []string) (count int, err error) {
	folderAt := slices.IndexFunc(paths, isFolder)
	switch {
	case !input.TakesFolder && folderAt >= 0:
		return 0, problem.New(problem.BadRequest, "%s takes files, and %s is a folder", t, paths[folderAt]).
			Try("give each file's own path")
	case !input.TakesFolder && !input.Multiple && len(paths) > 1:
		return 0, problem.New(problem.ValueMismatch, "%s takes one file, not %d", t, len(paths)).
			Try("upload them one at a time")
	case !input.TakesFolder:
		return len(paths), nil
	case len(paths) > 1 || folderAt < 0:
		return 0, problem.New(problem.ValueMismatch, "%s takes one folder, and no single files", t).
			Try("give the path of a folder that holds only what is to be sent")
	}
	count, err = countFiles(paths[0])
	if err == nil && count == 0 {
		err = problem.New(problem.BadRequest, "cannot upload %s, which has no files", paths[0]).Try("check the path")
	}
	return count, err
}

func (r *run) giveToInput(ctx context.Context, s *step, t *target, input *page.FileInput) error {
	defer input.Release()
	count, err := checkSuits(t, input, s.files)
	if err != nil {
		return err
	}
	if input.TakesFolder {
		name := quoted(filepath.Base(s.files[0]))
		r.say(s, "gave", "give", "the folder %s, with %s, to %s", name, textfmt.Count(count, "file"), t)
	}
	if r.dry {
		return nil
	}
	return r.send(ctx, t.Doc, func(ctx context.Context) error {
		s.sent = true
		if err := input.Set(ctx, s.files); err != nil || !input.TakesFolder {
			return err
		}
		taken, err := input.AwaitFolder(ctx)
		if err == nil && taken < count {
			return problem.New(problem.ValueMismatch, "%s got %d of the folder's %d files", t, taken, count).
				Try("read what the page has made of them")
		}
		return err
	})
}

func (r *run) uploadByChooser(ctx context.Context, s *step, t *target) error {
	if err := r.aim(ctx, s, t, pressing); err != nil {
		return err
	}
	err := r.clickOn(ctx, s, t)
	s.sent = false
	if err != nil {
		return err
	}
	var chooser *page.Chooser
	if !r.tab.Await(ctx, chooserLimit, func() bool { chooser = r.activity.TakeChooser(); return chooser != nil }) {
		if t.TakesDrops {
			if dropped, err := r.dropFiles(ctx, s, t); dropped || err != nil {
				return err
			}
		}
		return problem.New(problem.NoEffect, "%s was clicked, but opened no file chooser", t).
			Try("read what changed: the control that takes files may have appeared")
	}
	if chooser.Input == 0 {
		return problem.New(problem.NotSupported, "%s opens a file system picker, which only a person can answer", t).
			Try("look for a drop zone or a file input")
	}
	input, err := r.tab.ChooserInput(ctx, chooser)
	if err != nil {
		return err
	}
	return r.giveToInput(ctx, s, t, input)
}

func (r *run) dropFiles(ctx context.Context, s *step, t *target) (dropped bool, err error) {
	err = r.send(ctx, t.Doc, func(ctx context.Context) error {
		mouse := r.gesture(0)
		defer mouse.End()
		dropped, err = r.drop(
			ctx,
			s,
			t,
			mouse,
			&protocol.DragData{Items: []*protocol.DragDataItem{}, Files: s.files, DragOperationsMask: dropCopy},
		)
		return err
	})
	return dropped, err
}
