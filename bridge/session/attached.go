package session

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/target"

	"gateway/bridge/session/supervisor"
	"gateway/libs/problem"
)

// This file handles tabs in an attached browser, which can exist before a session has them and can outlast the
// connection.

const (
	// takeTimeout bounds the taking of an existing tab, and firstPageTimeout the wait for that tab's page.
	takeTimeout      = 15 * time.Second
	firstPageTimeout = 5 * time.Second
)

// existingTab is a tab that is open in an attached browser and is to be given to a session.
type existingTab struct {
	target target.ID
	// id is the tab's earlier id in the session, or "" if the tab needs a new id.
	id              string
	active          bool
	belongsToPerson bool
}

// UnsharedTabs lists the person's tabs that could be shared with a session.
func (m *Manager) UnsharedTabs(ctx context.Context) ([]*target.Info, error) {
	lender, err := m.supervisor.Lender(ctx)
	if err != nil {
		return nil, err
	}
	infos, err := lender.Tabs(ctx)
	m.mu.Lock()
	defer m.mu.Unlock()
	unshared := slices.DeleteFunc(infos, func(info *target.Info) bool {
		isOurs := m.tabs.owned[info.TargetID] != nil || m.tabs.background[info.TargetID] != nil
		return isOurs || m.policy.CheckURL(info.URL) != nil
	})
	return unshared, err
}

// ShareTab makes one of the person's tabs the session's active tab.
func (s *Session) ShareTab(ctx context.Context, id target.ID) (*Tab, error) {
	if s.Caller.Isolated {
		return nil, problem.New(problem.BadRequest, "an isolated session cannot have a tab with your sign-ins").
			Try("give it to another session")
	}
	return s.takeTab(ctx, existingTab{target: id, active: true, belongsToPerson: true})
}

// takeTab adds an existing tab to the session, without reloading the tab's page.
func (s *Session) takeTab(ctx context.Context, existing existingTab) (*Tab, error) {
	m := s.manager
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), takeTimeout)
	defer cancel()
	lender, err := m.supervisor.Lender(ctx)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	m.tabs.beingTaken[existing.target] = true
	tab, err := m.claimLocked(func() (target.ID, error) {
		return existing.target, lender.Take(ctx, existing.target, existing.belongsToPerson)
	})
	delete(m.tabs.beingTaken, existing.target)
	if err != nil {
		s.mu.Unlock()
		return nil, err
	}
	tab.belongsToPerson = existing.belongsToPerson
	s.addTabLocked(tab, nil, existing.id)
	if existing.active {
		s.active = tab
	}
	s.mu.Unlock()
	tab.AwaitFirstPage(ctx, firstPageTimeout)
	return tab, nil
}

// noteDisconnectedLocked remembers the session's tabs when the connection to an attached browser has dropped.
// Tabs in a partition are not remembered, because the browser discards the partition with the connection.
func (s *Session) noteDisconnectedLocked() {
	if s.partition != "" {
		return
	}
	for _, tab := range s.tabs {
		s.disconnected = append(s.disconnected, existingTab{
			target:          tab.Target,
			id:              tab.ID(),
			active:          tab == s.active,
			belongsToPerson: tab.belongsToPerson,
		})
	}
}

// reconnect takes the session's disconnected tabs again, and queues a notice that says which tabs are back.
func (s *Session) reconnect(ctx context.Context) error {
	s.resumeMu.Lock()
	defer s.resumeMu.Unlock()
	s.mu.Lock()
	disconnected := s.disconnected
	s.mu.Unlock()
	if len(disconnected) == 0 {
		return s.CheckOwnBrowser(ctx)
	}
	if _, err := s.manager.supervisor.Browser(ctx); err != nil {
		return err
	}
	var reports []string
	for _, existing := range disconnected {
		if _, err := s.takeTab(ctx, existing); err != nil {
			reports = append(reports, existing.id+" is gone")
		} else {
			reports = append(reports, existing.id+" is back")
		}
	}
	s.mu.Lock()
	s.disconnected = nil
	s.mu.Unlock()
	const format = "the connection to the browser had dropped; reconnected, and %s. Old marks are gone"
	s.Notify(fmt.Sprintf(format, strings.Join(reports, ", ")))
	return nil
}

// CheckOwnBrowser returns an error if the session had a browser to itself, as on a Selenium Grid, and has lost that
// browser. The error is returned once. The session then has no tabs, and its next call gets a new browser.
func (s *Session) CheckOwnBrowser(ctx context.Context) error {
	s.mu.Lock()
	running := s.manager.supervisor.Running()
	partition := s.partition
	s.mu.Unlock()
	if running == nil || !running.Traits().BrowserPerSession {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), supervisor.PingTimeout)
	defer cancel()
	err := running.Ping(ctx, partition)
	if err == nil {
		return nil
	}
	tabs := s.Tabs()
	_ = running.DropPartition(ctx, partition) // On a Grid this cannot fail.
	for _, tab := range tabs {
		s.manager.TabClosed(tab.Target)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.partition = ""
	s.notices = nil
	return err
}
