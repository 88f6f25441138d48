package session

import (
	"context"
	"log/slog"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"gateway/bridge/internal/panics"
	"gateway/bridge/session/restore"
	"gateway/bridge/tab/storage"
	"gateway/libs/catalog"
)

const (
	// After any sign of change the state is saved this often, for this long. An idle host does nothing.
	saveInterval = 300 * time.Millisecond
	saveTime     = 3 * time.Second
	saveLimit    = 5 * time.Second
)

// keeper holds what is needed to bring the sessions back, and keeps it on disk.
type keeper struct {
	file  restore.File
	local restore.Journal
	// loading reads the file, and unlocking gets its key.
	loading, unlocking sync.Once
	// replaying is held while localStorage is brought back.
	replaying sync.Mutex

	stirring  sync.Mutex
	stirredAt time.Time
	saving    bool
	failed    bool

	// Guarded by the manager's lock.
	records map[string]restore.Session
	cookies []catalog.Cookie
	// unreplayed are the changes to localStorage that a lost browser may not have written.
	unreplayed []restore.Changes
	// cookiesLost is set until a new browser has been given the cookies.
	cookiesLost bool
}

// stir says that the state may have changed.
func (m *Manager) stir() {
	k := &m.keeper
	k.stirring.Lock()
	defer k.stirring.Unlock()
	k.stirredAt = time.Now()
	if k.saving || m.foreign() {
		return
	}
	k.saving = true
	go func() {
		k.unlocking.Do(func() { k.report(k.file.Unlock(context.Background())) })
		for going := true; going; {
			time.Sleep(saveInterval)
			m.checkpointLogged()
			k.stirring.Lock()
			k.saving = time.Since(k.stirredAt) < saveTime
			going = k.saving
			k.stirring.Unlock()
		}
	}()
}

func (m *Manager) checkpointLogged() {
	defer panics.Log("saving the sessions")
	m.checkpoint(false)
}

// report logs only the first of a run of failures.
func (k *keeper) report(err error) {
	k.stirring.Lock()
	defer k.stirring.Unlock()
	if err != nil && !k.failed {
		slog.Warn("tabs and session cookies will not outlast the host", "error", err)
	}
	k.failed = err != nil
}

// checkpoint saves the state of a browser that still answers. One that is ending closes its tabs, which must not be taken for the person's wish.
func (m *Manager) checkpoint(last bool) {
	running := m.Running()
	if running == nil || m.foreign() {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), saveLimit)
	defer cancel()
	m.mu.Lock()
	records := map[*Session]restore.Session{}
	for _, s := range m.sessions {
		if !s.Caller.Isolated && s.lost == "" {
			records[s] = s.snapshot(false)
		}
	}
	before := maps.Clone(m.keeper.records)
	m.mu.Unlock()
	cookies, err := storage.ProfileCookies(ctx, running.Root())
	m.mu.Lock()
	if err == nil && m.browser == running && !m.foreign() {
		m.keeper.cookies = cookies
		for s, record := range records {
			// A call may have ended meanwhile, and knows better.
			if reflect.DeepEqual(before[s.Name], m.keeper.records[s.Name]) {
				m.keeper.set(s.Name, record)
			}
		}
	}
	m.mu.Unlock()
	m.save(last)
}

func (k *keeper) set(name string, record restore.Session) {
	k.records[name] = record
	if len(record.Tabs) == 0 {
		delete(k.records, name)
	}
}

func (m *Manager) save(last bool) {
	k := &m.keeper
	k.report(k.file.Write(func() restore.State {
		m.mu.Lock()
		defer m.mu.Unlock()
		return restore.State{
			Orderly:  last,
			Cookies:  k.cookies,
			Local:    slices.Concat(k.unreplayed, k.local.Changes(restore.FlushTime)),
			Sessions: maps.Clone(k.records),
		}
	}))
}

// snapshot runs with the manager locked. With keepClosed set, the tabs that have closed since the last one stay.
func (s *Session) snapshot(keepClosed bool) restore.Session {
	old := s.manager.keeper.records[s.Name].Tabs
	record := restore.Session{Emulation: s.setup.Emulation, Routes: s.setup.Rules.Routes(), Folders: s.folders}
	for _, tab := range s.tabs {
		saved := restore.Tab{ID: tab.ID(), URL: tab.URL(), Active: tab == s.active, Storage: tab.journal.Own.Changes(0)}
		// To load the page that an unfinished action has led to could repeat that action.
		if tab.Busy() || tab.Crash() != nil {
			saved.URL = ""
			if at := slices.IndexFunc(old, func(was restore.Tab) bool { return was.ID == saved.ID }); at >= 0 {
				saved.URL = old[at].URL
			}
		}
		record.Tabs = append(record.Tabs, saved)
	}
	for _, was := range old {
		if keepClosed && !slices.ContainsFunc(record.Tabs, func(tab restore.Tab) bool { return tab.ID == was.ID }) {
			record.Tabs = append(record.Tabs, was)
		}
	}
	return record
}

// Record saves where the session's tabs are, before its caller hears that a call has ended.
func (s *Session) Record() { s.record(nil) }

func (s *Session) record(without *Tab) {
	m := s.manager
	m.mu.Lock()
	if s.Caller.Isolated || s.lost != "" || m.browser == nil || m.foreign() {
		m.mu.Unlock()
		return
	}
	old := m.keeper.records[s.Name]
	record := s.snapshot(true)
	record.Tabs = slices.DeleteFunc(
		record.Tabs,
		func(tab restore.Tab) bool { return without != nil && tab.ID == without.ID() },
	)
	m.keeper.set(s.Name, record)
	m.mu.Unlock()
	m.stir()
	if !slices.EqualFunc(
		old.Tabs,
		record.Tabs,
		func(a, b restore.Tab) bool { return a.ID == b.ID && a.URL == b.URL && a.Active == b.Active },
	) {
		m.save(false)
	}
}
