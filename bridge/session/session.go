package session

import (
	"cmp"
	"context"
	"fmt"
	"html"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"gateway/bridge/chromium/browser"
	"gateway/bridge/chromium/download"
	"gateway/bridge/memory"
	"gateway/bridge/recipe/record"
	"gateway/bridge/security/policy"
	"gateway/bridge/tab/act"
	"gateway/bridge/tab/consent"
	"gateway/bridge/tab/emulate"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/problem"
)

const (
	prepareLimit = 30 * time.Second
	closeLimit   = 10 * time.Second
	mostNotices  = 20
)

// Session is one agent's tabs, its active tab, and its mark numbers.
type Session struct {
	Name   string
	Caller policy.Caller
	// Outputs holds its screenshots and other files, and Downloads its downloads. An isolated session's end with it.
	Outputs   home.Dir
	Downloads *download.Folder
	Trail     record.Recording

	manager       *Manager
	marks, tabIDs page.Numbers
	// resuming is held while its tabs are brought back, and isolating while its partition is made or dropped.
	resuming, isolating sync.Mutex
	// opening keeps two calls from each giving the session a first tab.
	opening sync.Mutex
	// arranging keeps two changes to the setup apart.
	arranging sync.Mutex
	// scope has its domains, if it is confined.
	scope atomic.Pointer[[]policy.Domain]

	// Guarded by the manager's lock.
	tabs   []*Tab
	active *Tab
	// lastUsed is the tab of the latest page tool, or nil if the active tab has been chosen since.
	lastUsed *Tab
	notices  []string
	setup    emulate.Setup
	// usedAt is when a caller last asked for it.
	usedAt time.Time
	// folders are where its pages' files may be.
	folders []string
	// partition is an isolated session's, and used is set from its first tab until it closes its last.
	partition browser.Partition
	used      bool
	// borrowed is set while a recipe runs in it for another session.
	borrowed bool
	// lost is why its tabs have gone, while they are still to be brought back.
	lost   string
	strays []stray
}

// adopt and drop run with the manager locked.
func (s *Session) adopt(tab, opener *Tab, id string) {
	if id == "" {
		id = fmt.Sprintf("tab_%d", s.tabIDs.Next())
	}
	tab.Assign(id, page.Owner{Numbers: s.marks, Notify: s.Notify, Admit: s.admit})
	tab.session = s
	tab.opener = opener
	s.used = true
	tab.Reader = &view.Reader{Tab: tab.Tab, Marker: tab.mark, PageTools: tab.PageTools.List}
	tab.Actor = &act.Actor{
		Reader:   tab.Reader,
		Describe: s.describe,
		Notify:   s.Notify,
		Paced:    s.paced,
		Keeper:   person{s, tab},
	}
	tab.Visits = &memory.Visits{Memory: s.manager.Memory, Tab: tab.Tab, Who: s.Caller}
	tab.Actor.Observers = act.Observers{Actions: &s.Trail, Leave: tab.Visits}
	tab.Consent = consent.Observe(tab.Actor)
	tab.Actor.Pointed = tab.Cast.Point
	tab.environment.Set(s.setup)
	tab.hand.Follow(&s.Trail, tab.Tab)
	s.manager.register(s)
	s.manager.tabs[tab.Target] = tab
	s.tabs = append(s.tabs, tab)
	if opener != nil {
		tab.Consent.SetAutomatic(opener.Consent.IsAutomatic())
		opener.NoteOpened(tab.Tab)
	}
}

func (s *Session) drop(tab *Tab) {
	s.tabs = slices.DeleteFunc(s.tabs, func(other *Tab) bool { return other == tab })
	for _, other := range s.tabs {
		if other.opener == tab {
			other.opener = nil
		}
	}
	if s.lastUsed == tab {
		s.lastUsed = nil
	}
	if len(s.tabs) == 0 {
		s.used = s.used && !s.Caller.Isolated
		s.manager.Memory.Notes.Restart(s.Caller)
	}
	if s.active != tab {
		return
	}
	s.active = tab.opener
	if s.active == nil && len(s.tabs) > 0 {
		s.active = s.tabs[len(s.tabs)-1]
	}
	if s.active != nil {
		s.notices = append(s.notices, fmt.Sprintf("with %s closed, the active tab is %s", tab.ID(), s.active.ID()))
	}
}

func (s *Session) state() (tabs []*Tab, active *Tab) {
	s.manager.mu.Lock()
	defer s.manager.mu.Unlock()
	if s.active == nil && len(s.tabs) > 0 {
		s.active = s.tabs[0]
	}
	return slices.Clone(s.tabs), s.active
}

// Notify leaves a notice for the session's next reply.
func (s *Session) Notify(notice string) {
	s.manager.mu.Lock()
	defer s.manager.mu.Unlock()
	s.notices = append(s.notices[max(0, len(s.notices)-mostNotices):], notice)
}

// TakeNotices returns, once, what has happened to the session without its asking.
func (s *Session) TakeNotices() (notices []string) {
	s.manager.mu.Lock()
	defer s.manager.mu.Unlock()
	notices, s.notices = s.notices, nil
	return notices
}

// Current returns the active tab, or nil if the session has none.
func (s *Session) Current() *Tab {
	_, active := s.state()
	return active
}

// NoteUsed records that a call uses a tab, which need not be the active one.
func (s *Session) NoteUsed(tab *Tab) {
	s.manager.mu.Lock()
	defer s.manager.mu.Unlock()
	s.lastUsed = tab
}

// InUse returns the tab that the session was last at work in, or nil if it has none. It is what a person is shown.
func (s *Session) InUse() *Tab {
	tabs, active := s.state()
	s.manager.mu.Lock()
	defer s.manager.mu.Unlock()
	if slices.Contains(tabs, s.lastUsed) {
		return s.lastUsed
	}
	return active
}

// Find returns the tab with an id such as tab_2, or just 2.
func (s *Session) Find(id string) (*Tab, error) {
	tabs, _ := s.state()
	ids := []string{}
	for _, tab := range tabs {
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

// Switch makes a tab the active one.
func (s *Session) Switch(ctx context.Context, tab *Tab) error {
	running, err := s.manager.Browser(ctx)
	if err != nil {
		return err
	}
	s.manager.mu.Lock()
	if slices.Contains(s.tabs, tab) {
		s.active, s.lastUsed = tab, nil
	}
	s.manager.mu.Unlock()
	return running.ShowTab(ctx, tab.Target)
}

// Shut closes a tab. An isolated session ends with its last one.
func (s *Session) Shut(ctx context.Context, tab *Tab) error {
	running, err := s.manager.Browser(ctx)
	if err != nil {
		return err
	}
	tab.Visits.Leave(ctx)
	// Closing a window's last tab may end the browser before it answers, and that must not bring the tab back.
	s.record(tab)
	refused := running.CloseTab(ctx, tab.Target)
	if !tab.Await(ctx, closeLimit, tab.Closed) {
		return cmp.Or[error](refused, problem.New(problem.Timeout, "%s did not close", tab.ID()).Try("try again"))
	}
	s.record(tab)
	s.EndIsolation()
	return s.dropPartition(ctx, running)
}

// Tabs lists the session's tabs, without starting a browser.
func (s *Session) Tabs(ctx context.Context) []catalog.Tab {
	tabs, _ := s.state()
	raw := make([]*page.Tab, len(tabs))
	for i, tab := range tabs {
		raw[i] = tab.Tab
	}
	return s.describe(ctx, raw)
}

func (s *Session) describe(ctx context.Context, tabs []*page.Tab) []catalog.Tab {
	listed := []catalog.Tab{}
	running := s.manager.Running()
	active := s.Current()
	if running == nil || len(tabs) == 0 {
		return listed
	}
	infos, _ := running.Tabs(ctx) // A browser that cannot answer has no tabs to list.
	for _, tab := range tabs {
		for _, info := range infos {
			if info.TargetID == tab.Target && !tab.Closed() {
				listed = append(listed, catalog.Tab{
					ID:        tab.ID(),
					URL:       info.URL,
					Title:     html.UnescapeString(info.Title),
					IsActive:  active != nil && active.Tab == tab,
					IsLoading: tab.Loading(),
				})
			}
		}
	}
	return listed
}
