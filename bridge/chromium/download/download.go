// Package download names downloaded files and follows their progress.
package download

import (
	"cmp"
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

const filesKept = 500

// Folder is where downloads go. The browser writes each under its id in a folder of partial files, and it is moved here once whole.
type Folder struct {
	path string

	mu    sync.Mutex
	files []*File
}

// File is one download.
type File struct {
	folder      *Folder
	id, session string
	state       catalog.Download
	done        func(catalog.Download)
}

// State returns how the download stands.
func (f *File) State() catalog.Download {
	f.folder.mu.Lock()
	defer f.folder.mu.Unlock()
	return f.state
}

const partialName = ".partial"

// In returns the downloads of a state folder.
func In(dir home.Dir) *Folder { return &Folder{path: dir.Path("downloads")} }

// Restart gives up what an earlier browser left unfinished, and returns the folder that a new one is to write into.
func (d *Folder) Restart() (string, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, f := range d.files {
		if f.state.State == catalog.Downloading {
			f.state.State = catalog.Broken
		}
	}
	partial := filepath.Join(d.path, partialName)
	return partial, cmp.Or(os.RemoveAll(partial), os.MkdirAll(partial, 0o700))
}

// Begin gives a session's download a name that nothing else has. done is called once it is whole, and must not wait.
func (d *Folder) Begin(id, session, url, suggested string, done func(catalog.Download)) *File {
	d.mu.Lock()
	defer d.mu.Unlock()
	f := &File{folder: d, id: id, session: session, done: done}
	f.state = catalog.Download{
		URL:       textfmt.Truncate(url, 2000),
		State:     catalog.Downloading,
		StartedAt: time.Now().UnixMilli(),
	}
	d.name(f, suggested)
	if old := slices.IndexFunc(
		d.files,
		func(f *File) bool { return f.state.State != catalog.Downloading },
	); old >= 0 &&
		len(d.files) >= filesKept {
		d.files = slices.Delete(d.files, old, old+1)
	}
	d.files = append(d.files, f)
	return f
}

func (d *Folder) name(f *File, suggested string) {
	f.state.Filename = uniqueName(safeName(suggested), func(name string) bool {
		_, err := os.Lstat(filepath.Join(d.path, name))
		return err == nil || slices.ContainsFunc(d.files, func(other *File) bool {
			return other != f && other.state.State == catalog.Downloading &&
				strings.EqualFold(other.state.Filename, name)
		})
	})
	f.state.Path = filepath.Join(d.path, f.state.Filename)
}

// CompleteFrom copies a download from where the person's browser has put it, and then completes it.
func (d *Folder) CompleteFrom(id, path string, size int64) {
	d.mu.Lock()
	known := slices.ContainsFunc(
		d.files,
		func(f *File) bool { return f.id == id && f.state.State == catalog.Downloading },
	)
	d.mu.Unlock()
	if !known {
		return
	}
	// The name alone could be any file's, if the browser is behind a tunnel.
	if info, err := os.Lstat(
		path,
	); err == nil && filepath.Base(path) != id && info.Mode().IsRegular() && info.Size() == size &&
		time.Since(info.ModTime()) < time.Minute {
		if file, err := os.Open(path); err == nil {
			_, _ = home.WriteStream(
				filepath.Join(d.path, partialName, id),
				file,
			), file.Close() // Without the copy it counts as broken.
		}
	}
	d.Progress(id, "completed", size, size)
}

// Progress takes the browser's word on a download.
func (d *Folder) Progress(id, state string, received, total int64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	at := slices.IndexFunc(d.files, func(f *File) bool { return f.id == id && f.state.State == catalog.Downloading })
	if at < 0 {
		if state == "completed" {
			_ = os.Remove(
				filepath.Join(d.path, partialName, id),
			) // It was refused too late to stop it, or is another folder's.
		}
		return
	}
	f := d.files[at]
	f.state.Received = max(received, f.state.Received)
	f.state.Total = total
	if state == "inProgress" {
		return
	}
	// A file may have been given the name meanwhile.
	d.name(f, f.state.Filename)
	f.state.State = catalog.Broken
	if state == "completed" && os.Rename(filepath.Join(d.path, partialName, id), f.state.Path) == nil {
		f.state.State = catalog.Downloaded
		f.done(f.state)
	}
}

// Adopt moves another folder's file into this one, and returns its new path.
func (d *Folder) Adopt(path string) (string, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	f := &File{folder: d, state: catalog.Download{State: catalog.Downloaded}}
	d.name(f, filepath.Base(path))
	return f.state.Path, cmp.Or(os.MkdirAll(d.path, 0o700), os.Rename(path, f.state.Path))
}

// InProgress reports whether any download is unfinished.
func (d *Folder) InProgress() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.ContainsFunc(d.files, func(f *File) bool { return f.state.State == catalog.Downloading })
}

// List returns a session's downloads and the files that are no running session's, oldest first.
func (d *Folder) List(session string) []catalog.Download {
	entries, _ := os.ReadDir(d.path) // There is no folder before the first browser.
	d.mu.Lock()
	defer d.mu.Unlock()
	list := []catalog.Download{}
	known := map[string]bool{}
	for _, f := range d.files {
		known[f.state.Filename] = true
		if _, err := os.Stat(
			f.state.Path,
		); f.session == session &&
			(f.state.State != catalog.Downloaded || err == nil) {
			list = append(list, f.state)
		}
	}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && !known[entry.Name()] {
			list = append(list, catalog.Download{
				Filename: entry.Name(), Path: filepath.Join(d.path, entry.Name()), State: catalog.Downloaded,
				Received: info.Size(), Total: info.Size(), StartedAt: info.ModTime().UnixMilli(),
			})
		}
	}
	slices.SortStableFunc(list, func(a, b catalog.Download) int { return cmp.Compare(a.StartedAt, b.StartedAt) })
	return list
}
