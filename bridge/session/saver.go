package session

import (
	"context"
	"slices"
	"sync"
	"time"

	"gateway/bridge/session/restore"
	"gateway/bridge/session/supervisor"
	"gateway/bridge/tab/storage"
)

const (
	// After any sign of a change, the state is saved after saveInterval, and a few times more within saveWindow.
	saveInterval = 300 * time.Millisecond
	saveWindow   = 3 * time.Second
	// cookiesTimeout bounds the reading of the browser's cookies for one checkpoint.
	cookiesTimeout = 5 * time.Second
)

// saver copies the state of the ordinary sessions into the store, from which the Restorer brings them back.
// It saves nothing of isolated sessions, and nothing of an attached browser.
type saver struct {
	store      *restore.Store
	autosave   *restore.Autosaver
	supervisor *supervisor.Supervisor

	// mu is the state lock. It guards sessions, and it is held for every change to the store's sessions.
	mu       *sync.Mutex
	sessions sessionMap
}

func newSaver(mu *sync.Mutex, store *restore.Store, browsers *supervisor.Supervisor, sessions sessionMap) *saver {
	v := &saver{mu: mu, store: store, supervisor: browsers, sessions: sessions}
	v.autosave = &restore.Autosaver{
		Interval: saveInterval,
		Window:   saveWindow,
		Disabled: browsers.IsAttached,
		Setup:    store.LoadKey,
		Save:     func() { v.checkpoint(false) },
	}
	return v
}

// checkpoint saves all sessions and the cookies. isLast marks the state as that of an orderly exit.
//
// The snapshots of the sessions are kept only if the browser still answers afterwards. A browser that is exiting
// closes its tabs, and that must not be saved as if the person had closed them.
func (v *saver) checkpoint(isLast bool) {
	running := v.supervisor.Running()
	if running == nil || !v.supervisor.SavesState() {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), cookiesTimeout)
	defer cancel()

	v.mu.Lock()
	before := v.store.Sessions()
	snapshots := map[string]restore.Session{}
	for _, s := range v.sessions {
		if s.isSavedLocked() {
			snapshots[s.Name] = s.snapshotLocked(before[s.Name].Tabs)
		}
	}
	v.mu.Unlock()

	cookies, err := storage.ProfileCookies(ctx, running.Root())
	v.mu.Lock()
	if err == nil && v.supervisor.Running() == running && v.supervisor.SavesState() {
		// A snapshot is outdated if one of its tabs has closed meanwhile. It would bring that tab back.
		for _, s := range v.sessions {
			if s.isSavedLocked() && len(s.tabs) < len(snapshots[s.Name].Tabs) {
				delete(snapshots, s.Name)
			}
		}
		v.store.Commit(cookies, before, snapshots)
	}
	v.mu.Unlock()
	v.store.Write(isLast)
}

// SaveState saves which pages the session's tabs show. It is called before a caller learns that a call has ended.
func (s *Session) SaveState() { s.manager.saver.saveSession(s, nil) }

// saveSession updates one session in the store, and writes the file at once if the session's tabs have changed.
// closing, unless it is nil, is left out. Any other tab that has closed stays until the next checkpoint, which can
// tell a closed tab from an exiting browser.
func (v *saver) saveSession(s *Session, closing *Tab) {
	v.mu.Lock()
	if !s.isSavedLocked() || v.supervisor.Running() == nil || !v.supervisor.SavesState() {
		v.mu.Unlock()
		return
	}
	previous := v.store.Session(s.Name).Tabs
	snapshot := s.snapshotLocked(previous)
	for _, saved := range previous {
		if _, isOpen := restore.FindTab(snapshot.Tabs, saved.ID); !isOpen {
			snapshot.Tabs = append(snapshot.Tabs, saved)
		}
	}
	if closing != nil {
		snapshot.Tabs = slices.DeleteFunc(snapshot.Tabs, func(tab restore.Tab) bool { return tab.ID == closing.ID() })
	}
	v.store.SetSession(s.Name, snapshot)
	v.mu.Unlock()

	v.autosave.NoteChange()
	samePage := func(a, b restore.Tab) bool { return a.ID == b.ID && a.URL == b.URL && a.Active == b.Active }
	if !slices.EqualFunc(previous, snapshot.Tabs, samePage) {
		v.store.Write(false)
	}
}

// isSavedLocked reports whether the session's current tabs belong in the store. The tabs of an isolated session never
// do, and a session that is waiting to be restored must keep its saved tabs.
func (s *Session) isSavedLocked() bool { return !s.Caller.Isolated && s.lossCause == "" }

// snapshotLocked returns the session's settings and open tabs. previous lists the tabs as they were last saved.
func (s *Session) snapshotLocked(previous []restore.Tab) restore.Session {
	snapshot := restore.Session{Emulation: s.setup.Emulation, Routes: s.setup.Rules.Routes(), Folders: s.fileFolders}
	for _, tab := range s.tabs {
		saved := restore.Tab{
			ID:     tab.ID(),
			URL:    tab.URL(),
			Active: tab == s.active,
			// With 0, changes of any age are kept.
			Storage: tab.storage.Session.Changes(0),
		}
		// The earlier URL stays, because loading the page that an unfinished action led to could repeat the action.
		if tab.InUse() || tab.Crash() != nil {
			earlier, _ := restore.FindTab(previous, saved.ID)
			saved.URL = earlier.URL
		}
		snapshot.Tabs = append(snapshot.Tabs, saved)
	}
	return snapshot
}
