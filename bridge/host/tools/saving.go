package tools

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strconv"

	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/problem"
)

// replacedPrefix begins the names of the copies of people's own files. No later output pushes them out of their folder.
const replacedPrefix = "replaced_"

// saveAsIs writes a private file where the caller says, or else under a new name among the latest in the state folder.
func (c Call) saveAsIs(given, kind, ending string, data []byte) (*catalog.Saved, error) {
	if given == "" {
		path, err := c.keep("saved", kind+"_"+strconv.FormatInt(stamp(), 10)+ending)
		if err != nil {
			return nil, err
		}
		return writeOutput(path, data)
	}
	path, err := c.outputPath(given, kind)
	if err != nil {
		return nil, err
	}
	if !c.Policy.MayReplace(path, kind) {
		former, err := c.keepCopy(path)
		if err != nil {
			return nil, err
		}
		c.Session.Notify("what " + path + " held is kept in " + former)
	}
	saved, err := writeOutput(path, data)
	if err != nil {
		return nil, err
	}
	return saved, c.Policy.NoteWritten(path, kind, data)
}

// outputPath returns the file that some kind of output is to be written to. It refuses a file with other content,
// unless the person has typed its path.
func (c Call) outputPath(given, kind string) (string, error) {
	path, err := c.writablePath(given)
	if err == nil && !c.Folders.Typed && !c.Policy.MayReplace(path, kind) {
		return "", notOwnOutput(given)
	}
	return path, err
}

func notOwnOutput(given string) error {
	return problem.New(problem.Forbidden, "%s exists, and is not an earlier output of this kind", given).
		Try("give another path; nothing was written")
}

// writablePath returns the file that a path leads to, so that a symbolic link stays a link.
func (c Call) writablePath(given string) (string, error) {
	path, err := c.path(given)
	if err != nil {
		return "", err
	}
	info, err := os.Lstat(path)
	if err == nil && info.Mode()&os.ModeSymlink != 0 {
		if linked, broken := filepath.EvalSymlinks(path); broken == nil {
			return c.writablePath(linked)
		}
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return "", problem.New(problem.BadRequest, "cannot write %s, which is not a file", path).
			Try("give a file's path")
	}
	return path, nil
}

// keepCopy copies a file that is about to be replaced among the saved files, and returns the copy's path.
func (c Call) keepCopy(path string) (string, error) {
	folder, err := c.Home.Make("saved")
	if err != nil {
		return "", err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", problem.New(problem.BadRequest, "cannot keep a copy of what is there: %v", err).
			Try("give another path")
	}
	defer file.Close()
	copied := filepath.Join(folder, replacedPrefix+strconv.FormatInt(stamp(), 10)+"_"+filepath.Base(path))
	return copied, home.WriteStream(copied, file)
}

func writeOutput(path string, data []byte) (*catalog.Saved, error) {
	err := home.WriteFile(path, data)
	switch {
	case err == nil:
		return &catalog.Saved{FilePath: path, Bytes: int64(len(data))}, nil
	case problem.From(err).Code == problem.DiskFull:
		return nil, err
	}
	return nil, problem.New(problem.BadRequest, "cannot write %s: %v", path, cmp.Or(errors.Unwrap(err), err)).
		Try("give a path in a folder that exists and can be written")
}
