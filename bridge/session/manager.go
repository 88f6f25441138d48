// Package session keeps the browser running and shares its tabs out among sessions.
package session

import (
	"context"
	"sync"
	"time"

	"github.com/chromedp/cdproto/target"

	"gateway/bridge/browser"
	"gateway/bridge/cdp"
	"gateway/bridge/download"
	"gateway/libs/home"
)

const exitLimit = 10 * time.Second

// Manager owns the browser and the sessions.
type Manager struct {
	home     home.Dir
	counters *counters
	// Downloads are all sessions'.
	Downloads *download.Folder
	// launching is held while a browser starts or ends. mu is never held while waiting for the browser.
	launching sync.Mutex

	mu       sync.Mutex
	browser  browser.Browser
	launched bool
	closed   bool
	sessions map[string]*Session
	tabs     map[target.ID]*Tab
	// errands are the tabs that belong to no session.
	errands map[target.ID]*Tab
	// unclaimed are tabs whose owner is not yet known: the browser's first, and any that appear while one is being created.
	unclaimed []*Tab
	spare     *Tab
	creating  int
}

// NewManager returns a manager that launches its browser when one is first needed.
func NewManager(dir home.Dir) *Manager {
	return &Manager{home: dir, counters: loadCounters(dir), Downloads: download.In(dir), sessions: map[string]*Session{}, tabs: map[target.ID]*Tab{}, errands: map[target.ID]*Tab{}}
}

// Session returns the session with a name, which begins to exist by being asked for.
func (m *Manager) Session(name string) *Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.session(name)
}

func (m *Manager) session(name string) *Session {
	if m.sessions[name] == nil {
		m.sessions[name] = &Session{Name: name, manager: m, marks: m.counters.counter(name+"/marks", markBlock), tabIDs: m.counters.counter(name+"/tabs", tabBlock)}
	}
	return m.sessions[name]
}

// Running returns the browser, or nil if there is none just now.
func (m *Manager) Running() browser.Browser {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.browser
}

// HasLaunched reports whether a browser has ever started.
func (m *Manager) HasLaunched() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.launched
}

// Browser returns the browser, launching one if need be.
func (m *Manager) Browser(ctx context.Context) (browser.Browser, error) {
	m.launching.Lock()
	defer m.launching.Unlock()
	m.reap()
	m.mu.Lock()
	running, closed := m.browser, m.closed
	m.mu.Unlock()
	if closed {
		return nil, cdp.ErrClosed
	}
	if running != nil {
		return running, nil
	}
	// Other sessions are waiting for it too, so one caller giving up must not end the launch.
	partial, err := m.Downloads.Restart()
	if err == nil {
		running, err = browser.Launch(context.WithoutCancel(ctx), m.home, partial, m)
	}
	if err != nil {
		return nil, err
	}
	m.mu.Lock()
	m.browser, m.launched = running, true
	m.mu.Unlock()
	go func() {
		<-running.Done()
		m.launching.Lock()
		defer m.launching.Unlock()
		m.reap()
	}()
	return running, nil
}

// awaitExit reports whether a browser that was running has ended within a short while.
func (m *Manager) awaitExit(ctx context.Context) bool {
	running := m.Running()
	if running == nil {
		return m.HasLaunched()
	}
	select {
	case <-running.Done():
		return true
	case <-time.After(exitLimit):
	case <-ctx.Done():
	}
	return false
}

// reap clears up after a browser that has gone by itself.
func (m *Manager) reap() {
	gone := m.Running()
	if gone == nil {
		return
	}
	select {
	case <-gone.Done():
	default:
		return
	}
	gone.Close()
	_, _ = m.Downloads.Restart() // The next launch reports a folder that cannot be made.
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, tab := range m.tabs {
		tab.MarkClosed()
	}
	for _, s := range m.sessions {
		if len(s.tabs) > 0 {
			s.notices = append(s.notices, "the browser had closed, and this session's tabs with it")
		}
		s.tabs, s.active = nil, nil
	}
	for _, tab := range m.errands {
		tab.MarkClosed()
	}
	clear(m.tabs)
	clear(m.errands)
	m.browser, m.unclaimed, m.spare = nil, nil, nil
}

// Close ends the browser. Ending on purpose also ends the sessions, so that their numbers start over.
func (m *Manager) Close(onPurpose bool) {
	m.launching.Lock()
	defer m.launching.Unlock()
	m.mu.Lock()
	running := m.browser
	m.browser, m.closed = nil, true
	m.mu.Unlock()
	if running != nil {
		running.Close()
	}
	if onPurpose {
		m.counters.forget()
	}
}
