package tools

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/spelling"
	"gateway/libs/textfmt"
)

// maxOutputFiles is how many files each of a session's output folders keeps.
const maxOutputFiles = 50

// NewOutputPath returns the path for a new file, KIND_TIMESTAMP.EXTENSION, in one of the session's output folders. It
// deletes the oldest files there to make room.
func (c Call) NewOutputPath(folderName, kind, extension string) (string, error) {
	filename := fmt.Sprintf("%s_%d%s", kind, uniqueTimestamp(), extension)
	folder, err := c.Session.Outputs.Make(folderName)
	if err != nil {
		return "", err
	}
	files, err := os.ReadDir(folder)
	isBackup := func(file os.DirEntry) bool { return strings.HasPrefix(file.Name(), backupPrefix) }
	files = slices.DeleteFunc(files, isBackup)
	timestamp := func(file os.DirEntry) string { return strings.TrimLeftFunc(file.Name(), unicode.IsLetter) }
	slices.SortFunc(files, func(a, b os.DirEntry) int { return strings.Compare(timestamp(a), timestamp(b)) })
	excess := max(0, len(files)+1-maxOutputFiles)
	for _, old := range files[:excess] {
		_ = os.Remove(filepath.Join(folder, old.Name())) // Another session may have removed it first.
	}
	return filepath.Join(folder, filename), err
}

var lastTimestamp atomic.Int64

// uniqueTimestamp returns the time in Unix milliseconds, but never the same number twice.
func uniqueTimestamp() int64 {
	for {
		last := lastTimestamp.Load()
		next := max(time.Now().UnixMilli(), last+1)
		if lastTimestamp.CompareAndSwap(last, next) {
			return next
		}
	}
}

// DownloadPath finds a finished download of the session by its name or path. An empty name means the latest download.
func (c Call) DownloadPath(name string) (string, error) {
	var otherNames []string
	for _, file := range slices.Backward(c.Session.Downloads.List(c.Session.Name)) {
		matches := name == "" || name == file.Filename || name == file.Path
		switch {
		case matches && file.State == catalog.Downloaded:
			return file.Path, nil
		case matches:
			return "", problem.New(problem.DownloadFailed, "%s", file).Try("list_downloads can wait for it")
		}
		otherNames = append(otherNames, file.Filename)
	}
	if len(otherNames) > 0 {
		return "", problem.New(problem.NotFound, "there is no finished download %.80q", name).
			Try("%s", spelling.Suggest(name, otherNames))
	}
	message := "there is no download"
	if name != "" {
		message += " " + textfmt.Quote(textfmt.Truncate(name, 80))
	}
	return "", problem.New(problem.NotFound, "%s", message).Try("list_downloads can wait for one")
}
