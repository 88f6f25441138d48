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

	"github.com/chromedp/cdproto/target"

	"gateway/bridge/action"
	"gateway/bridge/browser"
	"gateway/bridge/capture"
	"gateway/bridge/cast"
	"gateway/bridge/download"
	"gateway/bridge/environment"
	"gateway/bridge/memory"
	"gateway/bridge/page"
	"gateway/bridge/policy"
	"gateway/bridge/resume"
	"gateway/bridge/trail"
	"gateway/bridge/urlmatch"
	"gateway/bridge/view"
	"gateway/bridge/webmcp"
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
	Trail     trail.Trail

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
	tabs    []*Tab
	active  *Tab
	notices []string
	setup   environment.Setup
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

// Tab is a session's tab, with what reads and works it.
type Tab struct {
	*page.Tab
	Reader    *view.Reader
	Actor     *action.Actor
	Capture   *capture.Log
	PageTools *webmcp.Tools
	Cast      cast.Cast
	Visits    *memory.Visits

	environment *environment.Watcher
	visited     visits
	journal     resume.Watcher
	hand        trail.Hand
	session     *Session
	opener      *Tab
	persons     bool
}

// adopt and drop run with the manager locked.
func (s *Session) adopt(tab, opener *Tab, id string) {
	if id == "" {
		id = fmt.Sprintf("tab_%d", s.tabIDs.Next())
	}
	tab.Assign(id, page.Owner{Numbers: s.marks, Notify: s.Notify, Admit: s.admit})
	tab.session, tab.opener, s.used = s, opener, true
	tab.Reader = &view.Reader{Tab: tab.Tab, Marker: tab.mark, PageTools: tab.PageTools.List}
	tab.Actor = &action.Actor{Reader: tab.Reader, Describe: s.describe, Notify: s.Notify, Paced: s.paced, Keeper: person{s}, Trail: &s.Trail}
	tab.Visits = &memory.Visits{Memory: s.manager.Memory, Tab: tab.Tab, Who: s.Caller}
	tab.Actor.Leaving, tab.Actor.Pointed = tab.Visits.Leave, tab.Cast.Point
	tab.environment.Set(s.setup)
	tab.hand.Follow(&s.Trail, tab.Tab)
	s.manager.tabs[tab.Target] = tab
	s.tabs = append(s.tabs, tab)
	if opener != nil {
		tab.Actor.RefuseBanners(opener.Actor.RefusesBanners())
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
	if len(s.tabs) == 0 {
		s.used = s.used && !s.Caller.Isolated
		s.manager.Memory.Notes.Restart(s.Caller)
	}
	if s.active != tab {
		return
	}
	if s.active = tab.opener; s.active == nil && len(s.tabs) > 0 {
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
func (s *Session) Open(ctx context.Context) (*Tab, error) { return s.openAs(ctx, "") }

func (s *Session) openAs(ctx context.Context, id string) (*Tab, error) {
	tab, err := s.add(ctx, id)
	// A browser whose last window has just closed opens no more, and is about to end.
	if err != nil && s.manager.awaitExit(ctx) {
		tab, err = s.add(ctx, id)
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

func (s *Session) add(ctx context.Context, id string) (*Tab, error) {
	m := s.manager
	running, partition, err := s.place(ctx)
	if err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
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
		if tab, err = m.create(ctx, running, where, partition); err != nil {
			return nil, err
		}
	}
	s.adopt(tab, nil, id)
	s.active = tab
	return tab, nil
}

// create returns a new tab that nobody owns. It runs with the manager locked, but not while it waits.
func (m *Manager) create(ctx context.Context, running browser.Browser, where browser.Placing, in browser.Partition) (*Tab, error) {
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
		s.active = tab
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
	return s.endIsolation(ctx, running)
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
	running, active := s.manager.Running(), s.Current()
	if running == nil || len(tabs) == 0 {
		return listed
	}
	infos, _ := running.Tabs(ctx) // A browser that cannot answer has no tabs to list.
	for _, tab := range tabs {
		for _, info := range infos {
			if info.TargetID == tab.Target && !tab.Closed() {
				listed = append(listed, catalog.Tab{
					ID: tab.ID(), URL: info.URL, Title: html.UnescapeString(info.Title), IsActive: active != nil && active.Tab == tab, IsLoading: tab.Loading(),
				})
			}
		}
	}
	return listed
}

// mark finds the element that a number stands for, which must be in this tab.
func (t *Tab) mark(number int) (page.Ref, error) {
	if ref, ok := t.Mark(number); ok {
		return ref, nil
	}
	tabs, _ := t.session.state()
	for _, other := range tabs {
		if _, ok := other.Mark(number); ok {
			return page.Ref{}, problem.New(problem.StaleRef, "mark %d is in %s, and the active tab is %s", number, other.ID(), t.ID()).Try("switch to %s first", other.ID())
		}
	}
	if number < 1 || number > t.session.marks.Last() {
		return page.Ref{}, problem.New(problem.StaleRef, "there is no mark %d in this session", number).Try("view the page and use a mark from it")
	}
	return page.Ref{}, problem.New(problem.StaleRef, "mark %d was on a page that has gone", number).Try("view the page again for fresh marks")
}

// Blocked returns the failure for a tab that a dialog in its opener or popup has frozen: they share one script thread.
func (t *Tab) Blocked() error {
	tabs, _ := t.session.state()
	t.session.manager.mu.Lock()
	tabs = slices.DeleteFunc(tabs, func(other *Tab) bool { return other.opener != t && t.opener != other })
	t.session.manager.mu.Unlock()
	for _, other := range tabs {
		if dialog := other.Dialog(); dialog != nil && (t.Scriptable || other.Scriptable) && urlmatch.Host(other.URL()) == urlmatch.Host(t.URL()) {
			return problem.From(page.DialogError(dialog, other.ID())).Try("switch to %s and %s", other.ID(), catalog.DialogHint)
		}
	}
	return nil
}
