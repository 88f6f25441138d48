package act

import (
	"context"
	"errors"
	"path"
	"path/filepath"
	"strconv"

	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/libs/problem"
)

// pickerUpload is the gesture that gives files to an open picker of the File System Access API.
type pickerUpload struct {
	*run
	step   *step
	picker page.Prompt
}

// openPicker returns the picker that is waiting for files or a folder, and reports whether there is one.
func (r *run) openPicker() (page.Prompt, bool) {
	return r.tab.NewestPrompt(func(prompt page.Prompt) bool { return prompt.IsPicker() && !prompt.Shown })
}

// resolveUntargetedUpload gives the files to the open picker, or else to the only file input that the page offers.
func (r *run) resolveUntargetedUpload(ctx context.Context, s *step) (gesture, error) {
	if picker, isOpen := r.openPicker(); isOpen {
		r.summarize(s, "gave", "give", "%s to %s", fileNames(s.Files), picker.Text)
		return pickerUpload{r, s, picker}, nil
	}
	s.Selector = view.OfferedFileInput
	upload, err := r.resolveUpload(ctx, s)
	if problem.Is(err, problem.NoTarget) || problem.Is(err, problem.NotVisible) {
		return nil, problem.New(problem.NoDialog, "upload has no target, and %s has no file input or open picker", r.tab.ID()).
			Try("name the drop zone, or the button that opens a file chooser")
	}
	return upload, err
}

// String names the picker in an error.
func (g pickerUpload) String() string { return "the picker" }

// aim checks that the picker takes the step's paths.
func (g pickerUpload) aim(context.Context) error {
	if g.picker.Class == page.SavePicker {
		return problem.New(problem.NotEditable, "%s takes no files", g.picker.Text).Try("%s", g.picker.Hint())
	}
	takes := &page.FileInput{TakesFolder: g.picker.Class == page.FolderPicker, Multiple: g.picker.TakesSeveral()}
	_, err := countAccepted(g, takes, g.step.Files)
	return err
}

func (g pickerUpload) send(ctx context.Context) error {
	doc := g.picker.Doc()
	return g.sendTo(ctx, doc, func(ctx context.Context) error {
		if err := doc.Do(ctx, "ping"); err != nil {
			return err
		}
		if err := FillPicker(ctx, g.tab, g.picker, g.step.Files); err != nil {
			return err
		}
		g.step.sent = true
		err := g.tab.AcceptPrompt(ctx, g.picker)
		if errors.Is(err, context.DeadlineExceeded) {
			return problem.New(problem.Timeout, "the files are still being copied for the page").
				Try("wait for the page to show them")
		}
		return err
	})
}

// FillPicker hands a tab's picker the files that it gets once it is accepted. For a picker of a folder, files has that
// folder's path.
func FillPicker(ctx context.Context, tab *page.Tab, picker page.Prompt, files []string) error {
	var relativePaths []string
	if picker.Class != page.FolderPicker {
		// Files from different folders can have the same name, so each gets a numbered folder.
		for i, file := range files {
			relativePaths = append(relativePaths, path.Join(strconv.Itoa(i), filepath.Base(file)))
		}
		return tab.FillPicker(ctx, picker, files, relativePaths)
	}
	folder := files[0]
	names, err := listFiles(folder)
	if err != nil {
		return err
	}
	files = nil
	for _, name := range names {
		files = append(files, filepath.Join(folder, name))
		relativePaths = append(relativePaths, path.Join(filepath.Base(folder), name))
	}
	return tab.FillPicker(ctx, picker, files, relativePaths)
}
