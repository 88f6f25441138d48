// Package download gives downloaded files safe, unique names and tracks their progress.
package download

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/textfmt"
)

const (
	// maxTracked is how many downloads a Folder remembers. Beyond that it forgets the oldest that has ended.
	maxTracked   = 500
	maxURLLength = 2000
	// partialFolder is the subfolder that the browser writes into.
	partialFolder = ".partial"
	// maxCopyAge is how old a file may be for CompleteFrom to accept it as the download.
	maxCopyAge = time.Minute
)

// Two of the download states that the browser reports. The third is "canceled".
const (
	browserInProgress = "inProgress"
	browserCompleted  = "completed"
)

// Folder is a download folder. The browser writes each download into a subfolder, under the download's id, and the
// Folder moves the finished file to its real name. It is safe for concurrent use.
type Folder struct {
	path string

	mu    sync.Mutex
	files []*File
}

// File is one download. Its folder's lock guards it.
type File struct {
	folder *Folder
	// id is the browser's id for the download.
	id string
	// session is the name of the session that the download belongs to.
	session    string
	state      catalog.Download
	onFinished func(catalog.Download)
}

// State returns the download's name, path and progress.
func (f *File) State() catalog.Download {
	f.folder.mu.Lock()
	defer f.folder.mu.Unlock()
	return f.state
}

func (f *File) inProgress() bool { return f.state.State == catalog.Downloading }

// NewFolder returns the download folder inside a state folder. It creates nothing on disk.
func NewFolder(dir home.Dir) *Folder { return &Folder{path: dir.Path("downloads")} }

// Restart prepares the folder for a new browser. It marks all unfinished downloads as failed and deletes their data.
// It returns the path that the new browser must write into.
func (d *Folder) Restart() (string, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, f := range d.files {
		if f.inProgress() {
			f.state.State = catalog.DownloadFailed
		}
	}
	partial := filepath.Join(d.path, partialFolder)
	removeErr := os.RemoveAll(partial)
	createErr := os.MkdirAll(partial, 0o700)
	return partial, cmp.Or(removeErr, createErr)
}

// Begin starts tracking a session's download, and reserves a unique file name based on suggestedName. onFinished is
// called when the file is complete. It runs with the folder locked, so it must not wait.
func (d *Folder) Begin(id, session, url, suggestedName string, onFinished func(catalog.Download)) *File {
	d.mu.Lock()
	defer d.mu.Unlock()
	f := &File{folder: d, id: id, session: session, onFinished: onFinished}
	f.state = catalog.Download{
		URL:       textfmt.Truncate(url, maxURLLength),
		State:     catalog.Downloading,
		StartedAt: time.Now().UnixMilli(),
	}
	d.assignNameLocked(f, suggestedName)
	if len(d.files) >= maxTracked {
		d.forgetOldestEndedLocked()
	}
	d.files = append(d.files, f)
	return f
}

func (d *Folder) forgetOldestEndedLocked() {
	i := slices.IndexFunc(d.files, func(f *File) bool { return !f.inProgress() })
	if i >= 0 {
		d.files = slices.Delete(d.files, i, i+1)
	}
}

// assignNameLocked gives f a name that neither a file on disk nor another unfinished download has.
func (d *Folder) assignNameLocked(f *File, suggestedName string) {
	isTaken := func(name string) bool {
		if _, err := os.Lstat(filepath.Join(d.path, name)); err == nil {
			return true
		}
		return slices.ContainsFunc(d.files, func(other *File) bool {
			return other != f && other.inProgress() && strings.EqualFold(other.state.Filename, name)
		})
	}
	f.state.Filename = uniqueName(safeName(suggestedName), isTaken)
	f.state.Path = filepath.Join(d.path, f.state.Filename)
}

// findInProgressLocked returns the unfinished download with the given id, or nil.
func (d *Folder) findInProgressLocked(id string) *File {
	for _, f := range d.files {
		if f.id == id && f.inProgress() {
			return f
		}
	}
	return nil
}

// partialPath returns the file that the browser writes a download to.
func (d *Folder) partialPath(id string) string { return filepath.Join(d.path, partialFolder, id) }

// Progress applies one of the browser's progress reports. If state is "completed", it moves the file to its real name.
func (d *Folder) Progress(id, state string, received, total int64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	f := d.findInProgressLocked(id)
	if f == nil {
		if state == browserCompleted {
			// The download was refused too late to stop it. If it belongs to another folder, there is no such file.
			_ = os.Remove(d.partialPath(id))
		}
		return
	}
	f.state.Received = max(received, f.state.Received)
	f.state.Total = total
	if state == browserInProgress {
		return
	}
	// Another file may have taken the reserved name meanwhile.
	d.assignNameLocked(f, f.state.Filename)
	if state != browserCompleted || os.Rename(d.partialPath(id), f.state.Path) != nil {
		f.state.State = catalog.DownloadFailed
		return
	}
	f.state.State = catalog.Downloaded
	f.onFinished(f.state)
}

// CompleteFrom finishes a download that an attached browser has saved at a path of its own, by copying that file.
func (d *Folder) CompleteFrom(id, path string, size int64) {
	d.mu.Lock()
	isOurs := d.findInProgressLocked(id) != nil
	d.mu.Unlock()
	if !isOurs {
		return
	}
	// A file that is named by the id is already in the partial folder.
	if filepath.Base(path) != id && isFreshFile(path, size) {
		_ = copyFile(path, d.partialPath(id)) // Without the copy, Progress marks the download as failed.
	}
	d.Progress(id, browserCompleted, size, size)
}

// isFreshFile reports whether path is a regular file of the given size that has just been written. The path alone
// proves nothing: a browser behind a tunnel names a file on another machine, and this machine may have that path too.
func isFreshFile(path string, size int64) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() == size && time.Since(info.ModTime()) < maxCopyAge
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	return home.WriteStream(to, source)
}

// Adopt moves a file from elsewhere into the folder under a unique name, and returns the file's new path.
func (d *Folder) Adopt(path string) (string, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	f := &File{folder: d}
	d.assignNameLocked(f, filepath.Base(path))
	if err := os.MkdirAll(d.path, 0o700); err != nil {
		return f.state.Path, err
	}
	return f.state.Path, os.Rename(path, f.state.Path)
}

// Save adds a file that Gateway has made itself to a session's downloads. url is the page that it came from.
func (d *Folder) Save(session, url, suggestedName string, content []byte) (*File, error) {
	id := rand.Text()
	if err := home.WriteStream(d.partialPath(id), bytes.NewReader(content)); err != nil {
		return nil, err
	}
	f := d.Begin(id, session, url, suggestedName, func(catalog.Download) {})
	size := int64(len(content))
	d.Progress(id, browserCompleted, size, size)
	return f, nil
}

// InProgress reports whether any download is unfinished.
func (d *Folder) InProgress() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.ContainsFunc(d.files, (*File).inProgress)
}

// List returns a session's downloads, oldest first. It includes the files that no tracked download accounts for, such
// as those of an earlier host, and it leaves out finished downloads whose file has been deleted.
func (d *Folder) List(session string) []catalog.Download {
	entries, _ := os.ReadDir(d.path) // The folder does not exist before the first browser.
	d.mu.Lock()
	defer d.mu.Unlock()
	list := []catalog.Download{}
	tracked := map[string]bool{}
	for _, f := range d.files {
		tracked[f.state.Filename] = true
		if f.session == session && !f.wasDeleted() {
			list = append(list, f.state)
		}
	}
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || !info.Mode().IsRegular() || tracked[entry.Name()] {
			continue
		}
		list = append(list, catalog.Download{
			Filename:  entry.Name(),
			Path:      filepath.Join(d.path, entry.Name()),
			State:     catalog.Downloaded,
			Received:  info.Size(),
			Total:     info.Size(),
			StartedAt: info.ModTime().UnixMilli(),
		})
	}
	slices.SortStableFunc(list, func(a, b catalog.Download) int { return cmp.Compare(a.StartedAt, b.StartedAt) })
	return list
}

// wasDeleted reports whether the download has finished and its file is no longer there.
func (f *File) wasDeleted() bool {
	if f.state.State != catalog.Downloaded {
		return false
	}
	_, err := os.Stat(f.state.Path)
	return err != nil
}
