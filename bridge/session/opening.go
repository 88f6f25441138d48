package session

import (
	"context"
	"slices"

	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/browser"
	"gateway/libs/problem"
)

// Active returns the active tab, opening a blank one if the session has none.
func (s *Session) Active(ctx context.Context) (*Tab, error) {
	if _, err := s.manager.Browser(ctx); err != nil {
		return nil, err
	}
	s.opening.Lock()
	defer s.opening.Unlock()
	if active := s.Current(); active != nil {
		return active, nil
	}
	return s.Open(ctx)
}

// Open adds a blank tab and makes it the active one.
func (s *Session) Open(ctx context.Context) (*Tab, error) { return s.openAs(ctx, "", true) }

// OpenInactive adds a blank tab and leaves the active one as it is.
func (s *Session) OpenInactive(ctx context.Context) (*Tab, error) { return s.openAs(ctx, "", false) }

func (s *Session) openAs(ctx context.Context, id string, activate bool) (*Tab, error) {
	tab, err := s.add(ctx, id, activate)
	// A browser whose last window has just closed opens no more, and is about to end.
	if err != nil && s.manager.awaitExit(ctx) {
		tab, err = s.add(ctx, id, activate)
	}
	if err == nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), prepareLimit)
		defer cancel()
		err = tab.AwaitPrepared(ctx)
	}
	if err != nil {
		return nil, err
	}
	return tab, nil
}

func (s *Session) add(ctx context.Context, id string, activate bool) (*Tab, error) {
	m := s.manager
	running, partition, err := s.place(ctx)
	if err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := s.markIsolated(); err != nil {
		return nil, err
	}
	var tab *Tab
	if partition == "" {
		tab, m.spare = m.spare, nil
	}
	if tab == nil {
		// In a window of its own, one session's tab cannot push another's into the background.
		where := browser.InFront
		if len(s.tabs) == 0 {
			where = browser.InOwnWindow
		}
		tab, err = m.create(ctx, running, where, partition)
		if err != nil {
			return nil, err
		}
	}
	s.adopt(tab, nil, id)
	s.lastUsed = tab
	if activate {
		s.active = tab
	}
	return tab, nil
}

// create returns a new tab that nobody owns. It runs with the manager locked, but not while it waits.
func (m *Manager) create(
	ctx context.Context,
	running browser.Browser,
	where browser.Placing,
	in browser.Partition,
) (*Tab, error) {
	return m.claim(func() (target.ID, error) { return running.NewTab(context.WithoutCancel(ctx), where, in) })
}

func (m *Manager) claim(get func() (target.ID, error)) (*Tab, error) {
	m.creating++
	m.mu.Unlock()
	id, err := get()
	m.mu.Lock()
	m.creating--
	defer m.shareOut()
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(m.unclaimed, func(tab *Tab) bool { return tab.Target == id })
	if at < 0 {
		return nil, problem.New(problem.NoTab, "the new tab closed at once").Try("try again")
	}
	tab := m.unclaimed[at]
	m.unclaimed = slices.Delete(m.unclaimed, at, at+1)
	return tab, nil
}
