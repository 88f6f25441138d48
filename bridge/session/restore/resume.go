// Package restore keeps what a browser forgets when it is killed: its sessions' tabs, its session cookies, and its latest writes.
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

// State is what the file holds.
type State struct {
	Version int `json:"version"`
	// Orderly is set if the host ended of its own accord.
	Orderly bool `json:"orderly,omitempty"`
	// Cookies is nil if they are not known.
	Cookies  []catalog.Cookie   `json:"cookies"`
	Local    []Changes          `json:"localStorage,omitempty"`
	Sessions map[string]Session `json:"sessions"`
}

// Session is one agent's tabs and settings.
type Session struct {
	Tabs      []Tab             `json:"tabs"`
	Emulation catalog.Emulation `json:"emulation"`
	Routes    []catalog.Route   `json:"routes,omitempty"`
	// Folders are where its pages' files may be.
	Folders []string `json:"folders,omitempty"`
}

// Tab is where one was.
type Tab struct {
	ID      string    `json:"id"`
	URL     string    `json:"url"`
	Active  bool      `json:"active,omitempty"`
	Storage []Changes `json:"sessionStorage,omitempty"`
}

// File is a state folder's, encrypted with the vaults' key.
type File struct {
	Home home.Dir

	mu      sync.Mutex
	sealer  *vault.Sealer
	written []byte
	closed  bool
}

// Read returns the zero State if there is none. A file that cannot be read is moved out of the way of the next one.
func (f *File) Read(ctx context.Context) (state State, err error) {
	path := f.Home.Path(home.ResumeFile)
	sealed, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return state, nil
	} else if err == nil {
		err = vault.Unseal(ctx, f.Home, sealed, formatVersion, &state)
	}
	if err != nil {
		_ = os.Rename(path, path+".unread") // The first failure is the one to report.
		return State{}, problem.New(
			problem.Unreadable,
			"the last tabs are not back, since %s.unread cannot be read: %v",
			path,
			err,
		)
	}
	return state, nil
}

// Unlock gets the key, which a keyring may take long over. Until it has, Write does nothing.
func (f *File) Unlock(ctx context.Context) error {
	sealer, err := vault.NewSealer(ctx, f.Home)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.sealer = sealer
	return err
}

// Write saves the state that take returns, if that has changed. Writes take turns, so that an older state never replaces a newer.
func (f *File) Write(take func() State) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.sealer == nil || f.closed {
		return nil
	}
	state := take()
	state.Version = formatVersion
	plain, err := json.Marshal(state)
	if err != nil || bytes.Equal(plain, f.written) {
		return err
	}
	sealed, err := f.sealer.Seal(json.RawMessage(plain))
	if err == nil {
		err = home.WriteOften(f.Home.Path(home.ResumeFile), sealed)
	}
	if err == nil {
		f.written = plain
	}
	return err
}

// Close ends the writing. With forget set, the next host starts afresh.
func (f *File) Close(forget bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.closed = true
	if forget {
		f.Home.ForgetSessions()
	}
}
