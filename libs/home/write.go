package home

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteFile atomically replaces a file with one that only its owner can read. The data reaches the disk first.
func WriteFile(path string, data []byte) error { return replace(path, bytes.NewReader(data), true) }

// WriteUnsynced is WriteFile without the wait for the disk. It suits a file that may be lost in a power cut.
func WriteUnsynced(path string, data []byte) error {
	return replace(path, bytes.NewReader(data), false)
}

// RemoveTempFiles deletes the temporary files of interrupted writes. The caller must hold the host's lock.
func (d Dir) RemoveTempFiles() {
	for _, pattern := range []string{tempFilePattern, "*/" + tempFilePattern} {
		drafts, _ := fs.Glob(os.DirFS(string(d)), pattern) // The patterns are valid.
		for _, draft := range drafts {
			_ = os.Remove(d.Path(draft)) // A file that stays only wastes space.
		}
	}
}

const tempFilePattern = ".draft-*"

// CreateTemp creates a private temporary file. The next host deletes it at its start, if it is still there.
func (d Dir) CreateTemp() (*os.File, error) { return os.CreateTemp(string(d), tempFilePattern) }

// WriteStream is WriteFile for data that is too large to hold in memory.
func WriteStream(path string, data io.Reader) error { return replace(path, data, true) }

// replace writes a temporary file and renames it, so that no reader sees half of a file and a failure leaves the old
// one.
func replace(path string, data io.Reader, syncToDisk bool) error {
	draft, err := os.CreateTemp(filepath.Dir(path), tempFilePattern)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = io.Copy(draft, data)
	if err == nil && syncToDisk {
		err = draft.Sync()
	}
	if err := errors.Join(err, draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
