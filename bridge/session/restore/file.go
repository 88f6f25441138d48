// Package restore holds the state that a browser loses when it is killed: the sessions' tabs, the session cookies,
// and the latest writes to web storage. It keeps that state in memory and in an encrypted file.
package restore

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"sync"

	"gateway/bridge/security/vault"
	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/problem"
)

const formatVersion = 1

// State is the content of the file.
type State struct {
	Version int `json:"version"`
	// Orderly is set if the host saved this state as it exited, and was not killed.
	Orderly bool `json:"orderly,omitempty"`
	// Cookies is nil if the cookies are not known.
	Cookies []catalog.Cookie `json:"cookies"`
	// Local lists the changes to localStorage that the browser may not have written to its profile.
	Local []Changes `json:"localStorage,omitempty"`
	// Sessions is keyed by session name.
	Sessions map[string]Session `json:"sessions"`
}

// Session is the saved tabs and settings of one session.
type Session struct {
	Tabs      []Tab             `json:"tabs"`
	Emulation catalog.Emulation `json:"emulation"`
	Routes    []catalog.Route   `json:"routes,omitempty"`
	// Folders are the folders from which the session's pages may load files.
	Folders []string `json:"folders,omitempty"`
}

// Tab is the saved page and sessionStorage of one tab.
type Tab struct {
	ID      string    `json:"id"`
	URL     string    `json:"url"`
	Active  bool      `json:"active,omitempty"`
	Storage []Changes `json:"sessionStorage,omitempty"`
}

// FindTab returns the tab with the given id, and whether the list has such a tab.
func FindTab(tabs []Tab, id string) (Tab, bool) {
	for _, tab := range tabs {
		if tab.ID == id {
			return tab, true
		}
	}
	return Tab{}, false
}

// File is the state file of one state folder, encrypted with the vaults' key. It is safe for concurrent use.
type File struct {
	Home home.Dir

	mu sync.Mutex
	// sealer is nil until LoadKey has succeeded.
	sealer *vault.Sealer
	// lastWritten is the plain JSON of the latest successful write.
	lastWritten []byte
	closed      bool
}

// Read returns the saved state, or the zero State if there is no file. A file that cannot be read is renamed, so
// that the next write does not destroy it.
func (f *File) Read(ctx context.Context) (State, error) {
	path := f.Home.Path(home.ResumeFile)
	sealed, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return State{}, nil
	}
	var state State
	if err == nil {
		err = vault.Unseal(ctx, f.Home, sealed, formatVersion, &state)
	}
	if err != nil {
		_ = os.Rename(path, path+".unread") // The first failure is the one to report.
		const format = "the last tabs are not back, since %s.unread cannot be read: %v"
		return State{}, problem.New(problem.Unreadable, format, path, err)
	}
	return state, nil
}

// LoadKey gets the encryption key, which can take long if the key is in a keyring. Until then, Write does nothing.
func (f *File) LoadKey(ctx context.Context) error {
	sealer, err := vault.NewSealer(ctx, f.Home)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.sealer = sealer
	return err
}

// Write saves the state that current returns, unless that state is already in the file. current is called under the
// file's lock, so that an older state never replaces a newer state.
func (f *File) Write(current func() State) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.sealer == nil || f.closed {
		return nil
	}
	state := current()
	state.Version = formatVersion
	plain, err := json.Marshal(state)
	if err != nil {
		return err
	}
	if bytes.Equal(plain, f.lastWritten) {
		return nil
	}
	sealed, err := f.sealer.Seal(json.RawMessage(plain))
	if err != nil {
		return err
	}
	if err := home.WriteUnsynced(f.Home.Path(home.ResumeFile), sealed); err != nil {
		return err
	}
	f.lastWritten = plain
	return nil
}

// Close stops all later writes. If forget is true, it also deletes the saved sessions, so the next host starts afresh.
func (f *File) Close(forget bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.closed = true
	if forget {
		f.Home.ForgetSessions()
	}
}
