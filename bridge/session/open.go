package session

import (
	"context"
	"slices"
	"time"

	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/browser"
	"gateway/libs/problem"
)

const (
	// prepareTimeout bounds the setup of a new tab, and the browser's switch to new request rules.
	prepareTimeout = 30 * time.Second
	// closeTimeout bounds the closing of a tab or a partition.
	closeTimeout = 10 * time.Second
)

// EnsureActiveTab returns the active tab. If the session has no tab, it opens a blank tab.
func (s *Session) EnsureActiveTab(ctx context.Context) (*Tab, error) {
	if _, err := s.manager.supervisor.Browser(ctx); err != nil {
		return nil, err
	}
	s.firstTabMu.Lock()
	defer s.firstTabMu.Unlock()
	if active := s.ActiveTab(); active != nil {
		return active, nil
	}
	return s.OpenTab(ctx)
}

// OpenTab opens a blank tab and makes it the active tab.
func (s *Session) OpenTab(ctx context.Context) (*Tab, error) { return s.openTabAs(ctx, "", true) }

// OpenInactiveTab opens a blank tab and leaves the active tab as it is.
func (s *Session) OpenInactiveTab(ctx context.Context) (*Tab, error) {
	return s.openTabAs(ctx, "", false)
}

// openTabAs opens a blank tab and waits until the tab can be navigated. If id is "", the tab gets the next id.
func (s *Session) openTabAs(ctx context.Context, id string, activate bool) (*Tab, error) {
	tab, err := s.addBlankTab(ctx, id, activate)
	// A browser whose last window has just closed refuses new tabs and is about to exit. The retry gets a new browser.
	if err != nil && s.manager.supervisor.AwaitExit(ctx) {
		tab, err = s.addBlankTab(ctx, id, activate)
	}
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), prepareTimeout)
	defer cancel()
	if err := tab.AwaitPrepared(ctx); err != nil {
		return nil, err
	}
	return tab, nil
}

// addBlankTab gives the session a blank tab.
func (s *Session) addBlankTab(ctx context.Context, id string, activate bool) (*Tab, error) {
	running, partition, err := s.ensurePartition(ctx)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.persistIsolationLocked(); err != nil {
		return nil, err
	}
	tab, err := s.blankTabLocked(ctx, running, partition)
	if err != nil {
		return nil, err
	}
	s.addTabLocked(tab, nil, id)
	s.lastUsed = tab
	if activate {
		s.active = tab
	}
	return tab, nil
}

// blankTabLocked returns the browser's spare tab, or else a new tab. The state lock is released while the browser
// works.
func (s *Session) blankTabLocked(
	ctx context.Context,
	running browser.Browser,
	partition browser.Partition,
) (*Tab, error) {
	m := s.manager
	if needsCover(running) {
		if err := m.ensureCoverLocked(ctx, running, partition); err != nil {
			return nil, err
		}
		return m.createTabLocked(ctx, running, browser.Behind, partition)
	}
	if spare := m.tabs.takeSpareLocked(partition); spare != nil {
		return spare, nil
	}
	// Each session has a window of its own, so that its tabs cannot push another session's into the background.
	placement := browser.InFront
	if len(s.tabs) == 0 {
		placement = browser.InOwnWindow
	}
	return m.createTabLocked(ctx, running, placement, partition)
}

// createTabLocked returns a new tab that has no owner yet. The state lock is released while the browser works.
func (m *Manager) createTabLocked(
	ctx context.Context,
	running browser.Browser,
	placement browser.Placement,
	partition browser.Partition,
) (*Tab, error) {
	return m.claimLocked(func() (target.ID, error) {
		return running.NewTab(context.WithoutCancel(ctx), placement, partition)
	})
}

// SwitchTo makes a tab the active tab. Only a headless browser also brings it to the front, which in a
// window would take the desktop's focus.
func (s *Session) SwitchTo(ctx context.Context, tab *Tab) error {
	running, err := s.manager.supervisor.Browser(ctx)
	if err != nil {
		return err
	}
	s.mu.Lock()
	if slices.Contains(s.tabs, tab) {
		s.active = tab
		s.lastUsed = nil
		tab.setAgentWaitingLocked(s.agentCalls > 0)
	}
	s.mu.Unlock()
	if !running.Traits().Headless {
		return nil
	}
	return running.ShowTab(ctx, tab.Target)
}

// CloseTab closes a tab and waits until the tab has gone. An isolated session ends with its last tab.
func (s *Session) CloseTab(ctx context.Context, tab *Tab) error {
	running, err := s.manager.supervisor.Browser(ctx)
	if err != nil {
		return err
	}
	tab.Visits.Leave(ctx)
	// Closing a window's last tab may end the browser before it answers. The tab is removed from the saved state
	// first, so that it is not restored with the next browser.
	s.manager.saver.saveSession(s, tab)
	closeErr := running.CloseTab(ctx, tab.Target)
	if !tab.Await(ctx, closeTimeout, tab.Closed) {
		if closeErr != nil {
			return closeErr
		}
		return problem.New(problem.Timeout, "%s did not close", tab.ID()).Try("try again")
	}
	s.manager.saver.saveSession(s, tab)
	s.endIsolation()
	return s.dropPartition(ctx, running)
}

// CloseAllTabs closes every tab of the session, and drops the waiting notices and the recorded steps.
func (s *Session) CloseAllTabs(ctx context.Context) {
	for _, tab := range s.Tabs() {
		_ = s.CloseTab(ctx, tab) // A session with a tab left is not borrowed again.
	}
	s.TakeNotices()
	s.Recording.Clear()
}
