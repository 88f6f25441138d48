package tools

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"gateway/bridge/security/policy"
	"gateway/bridge/security/redact"
	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/problem"
)

const (
	// savedFolder holds the output files for which the caller gave no path, and the backups.
	savedFolder = "saved"
	// backupPrefix begins the name of the backup of a file that a tool has replaced. Backups are never pruned.
	backupPrefix = "replaced_"
)

// Files writes the files that tools produce, without ever losing a file of the person's.
type Files struct {
	Home     home.Dir
	Access   *Access
	Policy   *policy.Policy
	Redactor *redact.Redactor
}

// Save is SaveUnredacted, but it first redacts the stored secrets from any format that is text.
func (f *Files) Save(call Call, given, kind, extension string, data []byte) (*catalog.Saved, error) {
	switch extension {
	case ".har", ".json", ".jsonl":
		data = call.RedactJSON(f.Redactor, data)
	case ".pdf", ".xlsx":
	default:
		data = []byte(call.RedactText(f.Redactor, string(data)))
	}
	return f.SaveUnredacted(call, given, kind, extension, data)
}

// SaveUnredacted writes a private file at the path that the caller has given. If given is "", it writes a new file in
// the session's output folder, named after kind and extension.
//
// An existing file is replaced freely if it is an unchanged earlier output of the same kind. Any other file is replaced
// only if the person has typed its path, and is backed up first.
func (f *Files) SaveUnredacted(call Call, given, kind, extension string, data []byte) (*catalog.Saved, error) {
	if given == "" {
		path, err := call.NewOutputPath(savedFolder, kind, extension)
		if err != nil {
			return nil, err
		}
		return WriteOutput(path, data)
	}
	path, err := f.WritablePath(call, given)
	if err != nil {
		return nil, err
	}
	if !f.Policy.MayReplace(path, kind) {
		if !call.Folders.Typed {
			return nil, OverwriteError(given)
		}
		backup, err := f.BackUp(path)
		if err != nil {
			return nil, err
		}
		call.Session.Notify("what " + path + " held is kept in " + backup)
	}
	saved, err := WriteOutput(path, data)
	if err != nil {
		return nil, err
	}
	return saved, f.Policy.AddReceipt(path, kind, data)
}

// CheckSave returns the error with which Save would refuse a path. It lets a long job fail before it starts.
func (f *Files) CheckSave(call Call, given, kind string) error {
	path, err := f.WritablePath(call, given)
	if err != nil {
		return err
	}
	if !call.Folders.Typed && !f.Policy.MayReplace(path, kind) {
		return OverwriteError(given)
	}
	return nil
}

// OverwriteError refuses to replace a file that the tool did not write.
func OverwriteError(given string) error {
	return problem.New(problem.Forbidden, "%s exists, and is not an earlier output of this kind", given).
		Try("give another path; nothing was written")
}

// WritablePath checks a path for writing. It follows symbolic links, so that writing the result leaves a link a link.
func (f *Files) WritablePath(call Call, given string) (string, error) {
	path, err := f.Access.Path(call, given)
	if err != nil {
		return "", err
	}
	if info, err := os.Lstat(path); err == nil && info.Mode()&os.ModeSymlink != 0 {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			return f.WritablePath(call, target)
		}
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return "", problem.New(problem.BadRequest, "cannot write %s, which is not a file", path).
			Try("give a file's path")
	}
	return path, nil
}

// BackUp copies a file that is about to be replaced into the state folder, and returns the copy's path.
func (f *Files) BackUp(path string) (string, error) {
	folder, err := f.Home.Make(savedFolder)
	if err != nil {
		return "", err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", problem.New(problem.BadRequest, "cannot back up the existing file: %v", err).Try("give another path")
	}
	defer file.Close()
	backup := filepath.Join(folder, fmt.Sprintf("%s%d_%s", backupPrefix, uniqueTimestamp(), filepath.Base(path)))
	return backup, home.WriteStream(backup, file)
}

// WriteOutput writes a private file at a path that has been checked already.
func WriteOutput(path string, data []byte) (*catalog.Saved, error) {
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
