package session

import (
	"context"
	"html"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"gateway/bridge/chromium/browser"
	"gateway/bridge/chromium/download"
	"gateway/bridge/security/policy"
	"gateway/bridge/tab/emulate"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/problem"
)

// maxNotices is how many waiting notices are kept when Notify adds another.
const maxNotices = 20

// Session is one caller's tabs, active tab, mark numbers and settings. It is safe for concurrent use.
type Session struct {
	Name   string
	Caller policy.Caller
	// Outputs is the folder for screenshots and other files. An isolated session's folder is deleted with the session.
	Outputs home.Dir
	// Downloads receives the session's downloads. Only an isolated session has a download folder of its own.
	Downloads *download.Folder
	// Recording holds the steps that can be saved as a recipe.
	Recording Recording

	// unattendedRuns counts the calls of RunUnattended that have not ended.
	unattendedRuns atomic.Int32

	manager       *Manager
	marks, tabIDs page.Numbers
	// scope holds the only domains that a confined session may visit. It is nil for any other session.
	scope atomic.Pointer[[]policy.Domain]

	// resumeMu is held while the session's tabs are restored.
	resumeMu sync.Mutex
	// partitionMu is held while the session's partition is created or dropped.
	partitionMu sync.Mutex
	// firstTabMu keeps two calls from each opening a first tab.
	firstTabMu sync.Mutex
	// setupMu serialises changes to the setup.
	setupMu sync.Mutex

	// mu is the state lock. It guards the fields below.
	mu     *sync.Mutex
	tabs   []*Tab
	active *Tab
	// lastUsed is the tab of the latest page tool, or nil if the active tab has been chosen since.
	lastUsed *Tab
	notices  []string
	setup    emulate.Setup
	// acceptedOrigins are the origins whose untrusted certificates the session has accepted.
	acceptedOrigins map[string]bool
	// agentCalls counts the calls of BeginAgentCall that have not ended.
	agentCalls int
	// usedAt is when a caller last asked for the session.
	usedAt time.Time
	// fileFolders are the folders from which the session's pages may load files.
	fileFolders []string
	// partition has the session's cookies and storage if the session is isolated or on a Grid.
	partition browser.Partition
	// hasHadTab is set when the session gets a tab. It is cleared when an isolated session loses its last tab.
	hasHadTab bool
	// borrowed is set while a recipe or a task of another session runs in this session.
	borrowed bool
	// lossCause says why the session's tabs were lost. It is "" unless the tabs are waiting to be restored.
	lossCause string
	// disconnected lists the tabs that stayed open in an attached browser when the connection dropped.
	disconnected []existingTab
}

// Notify queues a notice for the session's next reply.
func (s *Session) Notify(notice string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.notices = append(lastN(s.notices, maxNotices), notice)
}

// NotifyOnce queues a notice for the session's next reply, unless the same notice is already waiting.
func (s *Session) NotifyOnce(notice string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.notices, notice) {
		s.notices = append(s.notices, notice)
	}
}

// TakeNotices returns the waiting notices and empties the queue.
func (s *Session) TakeNotices() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	notices := s.notices
	s.notices = nil
	return notices
}

// lastN returns the last n items of a list, or the whole list if it is shorter.
func lastN[T any](list []T, n int) []T { return list[max(0, len(list)-n):] }

// tabsAndActive returns a copy of the tab list, and the active tab. If no tab is active, the first becomes active.
func (s *Session) tabsAndActive() (tabs []*Tab, active *Tab) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.active == nil && len(s.tabs) > 0 {
		s.active = s.tabs[0]
	}
	return slices.Clone(s.tabs), s.active
}

// Tabs returns the session's tabs in the order in which they joined the session.
func (s *Session) Tabs() []*Tab {
	tabs, _ := s.tabsAndActive()
	return tabs
}

// ActiveTab returns the active tab, or nil if the session has no tab.
func (s *Session) ActiveTab() *Tab {
	_, active := s.tabsAndActive()
	return active
}

// TabIDs returns the ids of the session's tabs, and the id of the active tab.
func (s *Session) TabIDs() (all []string, activeID string) {
	tabs, active := s.tabsAndActive()
	for _, tab := range tabs {
		all = append(all, tab.ID())
		if tab == active {
			activeID = tab.ID()
		}
	}
	return all, activeID
}

// NoteUsed records that a call is using a tab, which need not be the active tab.
func (s *Session) NoteUsed(tab *Tab) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastUsed = tab
}

// LastUsedTab returns the tab that the session last worked in, or nil if the session has no tab.
// The HUD and videos show this tab to the person.
func (s *Session) LastUsedTab() *Tab {
	tabs, active := s.tabsAndActive()
	s.mu.Lock()
	defer s.mu.Unlock()
	if slices.Contains(tabs, s.lastUsed) {
		return s.lastUsed
	}
	return active
}

// FindTab returns the session's tab with an id such as "tab_2". The prefix "tab_" may be left out.
func (s *Session) FindTab(id string) (*Tab, error) {
	var ids []string
	for _, tab := range s.Tabs() {
		if tab.ID() == id || tab.ID() == "tab_"+id {
			return tab, nil
		}
		ids = append(ids, tab.ID())
	}
	missing := problem.New(problem.NoTab, "this session has no tab %.40q", id)
	if len(ids) == 0 {
		return nil, missing.Try("it has none: open a URL")
	}
	return nil, missing.Try("its tabs are %s", strings.Join(ids, ", "))
}

// ListTabs returns the id, URL and title of each of the session's tabs. It does not start a browser.
func (s *Session) ListTabs(ctx context.Context) []catalog.Tab {
	var pages []*page.Tab
	for _, tab := range s.Tabs() {
		pages = append(pages, tab.Tab)
	}
	return s.describeTabs(ctx, pages)
}

// describeTabs asks the browser for the URLs and titles of the given tabs. Closed tabs are left out.
func (s *Session) describeTabs(ctx context.Context, tabs []*page.Tab) []catalog.Tab {
	described := []catalog.Tab{}
	running := s.manager.supervisor.Running()
	active := s.ActiveTab()
	if running == nil || len(tabs) == 0 {
		return described
	}
	infos, _ := running.Tabs(ctx) // A browser that cannot answer has no tabs to list.
	for _, tab := range tabs {
		for _, info := range infos {
			if info.TargetID != tab.Target || tab.Closed() {
				continue
			}
			described = append(described, catalog.Tab{
				ID:        tab.ID(),
				URL:       info.URL,
				Title:     html.UnescapeString(info.Title),
				IsActive:  active != nil && active.Tab == tab,
				IsLoading: tab.Loading(),
			})
		}
	}
	return described
}
