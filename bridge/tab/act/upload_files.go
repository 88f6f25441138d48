package act

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"gateway/bridge/tab/page"
	"gateway/libs/problem"
)

// checkReadable refuses paths that are not readable files or folders. The browser would upload a missing file as an
// empty one.
func checkReadable(paths []string) error {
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
		_ = file.Close() // The file was opened only to test its permissions.
	}
	return nil
}

// countAccepted returns how many files an input would receive from the paths, and refuses paths that the input does not
// take. The browser would drop those silently, or hand the page a folder as an empty file. name names the input.
func countAccepted(name fmt.Stringer, input *page.FileInput, paths []string) (int, error) {
	firstFolder := slices.IndexFunc(paths, isFolder)
	if input.TakesFolder {
		if len(paths) > 1 || firstFolder < 0 {
			return 0, problem.New(problem.ValueMismatch, "%s takes one folder, and no single files", name).
				Try("give the path of a folder that holds only what is to be sent")
		}
		names, err := listFiles(paths[0])
		return len(names), err
	}
	if firstFolder >= 0 {
		return 0, problem.New(problem.BadRequest, "%s takes files, and %s is a folder", name, paths[firstFolder]).
			Try("give each file's own path")
	}
	if len(paths) > 1 && !input.Multiple {
		return 0, problem.New(problem.ValueMismatch, "%s takes one file, not %d", name, len(paths)).
			Try("upload them one at a time")
	}
	return len(paths), nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// listFiles returns the slash-separated paths, within a folder, of the files in it and below it. It fails if there is
// none or one is unreadable. It leaves out symbolic links, as the browser does.
func listFiles(folder string) ([]string, error) {
	var names []string
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return problem.New(problem.BadRequest, "cannot upload %s: %v", folder, err).Try("check its permissions")
		}
		if !entry.Type().IsRegular() {
			return nil
		}
		names = append(names, name)
		return checkReadable([]string{filepath.Join(folder, name)})
	})
	if err == nil && len(names) == 0 {
		return nil, problem.New(problem.BadRequest, "cannot upload %s, which has no files", folder).
			Try("check the path")
	}
	return names, err
}
