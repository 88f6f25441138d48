package restore

import (
	"context"
	"log/slog"
	"maps"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"gateway/libs/catalog"
	"gateway/libs/home"
)

// flushDelay is how long the browser may hold a change to localStorage in memory before writing it to its profile.
const flushDelay = 3 * time.Minute

// Store holds the latest saved state in memory, and writes that state to the file. It is safe for concurrent use.
type Store struct {
	// Local follows the changes to the profile's localStorage.
	Local Journal

	file File
	// failing is set while writes fail, so that only the first failure in a row is logged.
	failing atomic.Bool

	mu       sync.Mutex
	sessions map[string]Session
	cookies  []catalog.Cookie
	// cookiesLost is set from the end of a browser until the next browser has been given the cookies.
	cookiesLost bool
	// unreplayed lists the changes to localStorage that a lost browser may not have written.
	unreplayed []Changes
}

// NewStore returns an empty store that writes to the state file in dir.
func NewStore(dir home.Dir) *Store {
	return &Store{file: File{Home: dir}, sessions: map[string]Session{}}
}

// ReadFile returns the state that the previous host has saved. It does not change the store.
func (s *Store) ReadFile(ctx context.Context) (State, error) { return s.file.Read(ctx) }

// Adopt fills the store with the state of a previous host, whose cookies and localStorage must be restored.
func (s *Store) Adopt(state State) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cookies = state.Cookies
	s.cookiesLost = state.Cookies != nil
	s.unreplayed = state.Local
	for name, session := range state.Sessions {
		s.setSessionLocked(name, session)
	}
}

// Session returns the saved state of a session. It has no tabs if nothing is saved under that name.
func (s *Store) Session(name string) Session {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.sessions[name]
}

// HasTabs reports whether any tab is saved under a session's name.
func (s *Store) HasTabs(name string) bool { return len(s.Session(name).Tabs) > 0 }

// Sessions returns a copy of all saved sessions, by name.
func (s *Store) Sessions() map[string]Session {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.sessions)
}

// SetSession replaces the saved state of a session. A session without tabs is removed.
func (s *Store) SetSession(name string, session Session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.setSessionLocked(name, session)
}

func (s *Store) setSessionLocked(name string, session Session) {
	if len(session.Tabs) == 0 {
		delete(s.sessions, name)
	} else {
		s.sessions[name] = session
	}
}

// Commit stores the cookies and the sessions of a checkpoint. before is what Sessions returned when the snapshots were
// taken. A session that has been saved since then keeps that newer state.
func (s *Store) Commit(cookies []catalog.Cookie, before, snapshots map[string]Session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cookies = cookies
	for name, snapshot := range snapshots {
		if reflect.DeepEqual(before[name], s.sessions[name]) {
			s.setSessionLocked(name, snapshot)
		}
	}
}

// NoteBrowserExit records that the next browser needs the cookies and the latest changes to localStorage.
func (s *Store) NoteBrowserExit() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cookiesLost = s.cookies != nil
	s.unreplayed = slices.Concat(s.unreplayed, s.Local.Changes(flushDelay))
}

// ForgetProfileData drops the saved cookies and the changes to localStorage, so that the profile's own are used.
func (s *Store) ForgetProfileData() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cookies = nil
	s.cookiesLost = false
	s.unreplayed = nil
	s.Local.forget()
}

// TakeLostCookies returns the saved cookies, and whether a new browser needs them. It returns true once per loss.
func (s *Store) TakeLostCookies() (cookies []catalog.Cookie, lost bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	lost = s.cookiesLost
	s.cookiesLost = false
	return s.cookies, lost
}

// UnreplayedLocal returns the changes to localStorage that must be repeated in the new browser.
func (s *Store) UnreplayedLocal() []Changes {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.unreplayed
}

// MarkLocalReplayed records that the changes of UnreplayedLocal have been repeated.
func (s *Store) MarkLocalReplayed() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unreplayed = nil
}

// LoadKey gets the file's encryption key. Until then, Write does nothing. A failure is logged.
func (s *Store) LoadKey() { s.logFirstFailure(s.file.LoadKey(context.Background())) }

// Write saves the store to the file. orderly marks the state as that of an orderly exit. A failure is logged.
func (s *Store) Write(orderly bool) {
	err := s.file.Write(func() State {
		s.mu.Lock()
		defer s.mu.Unlock()
		return State{
			Orderly:  orderly,
			Cookies:  s.cookies,
			Local:    slices.Concat(s.unreplayed, s.Local.Changes(flushDelay)),
			Sessions: maps.Clone(s.sessions),
		}
	})
	s.logFirstFailure(err)
}

func (s *Store) logFirstFailure(err error) {
	wasFailing := s.failing.Swap(err != nil)
	if err != nil && !wasFailing {
		slog.Warn("tabs and session cookies will not outlast the host", "error", err)
	}
}

// Close stops all later writes. If forget is true, it also deletes the saved sessions from disk.
func (s *Store) Close(forget bool) { s.file.Close(forget) }
