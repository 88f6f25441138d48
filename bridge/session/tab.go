package session

import (
	"slices"

	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/memory"
	"gateway/bridge/recipe/record"
	"gateway/bridge/session/restore"
	"gateway/bridge/tab/act"
	"gateway/bridge/tab/capture"
	"gateway/bridge/tab/consent"
	"gateway/bridge/tab/emulate"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/screencast"
	"gateway/bridge/tab/view"
	"gateway/bridge/tab/webmcp"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// Tab is a session's tab, with what reads and works it.
type Tab struct {
	*page.Tab
	Reader    *view.Reader
	Actor     *act.Actor
	Consent   *consent.Refuser
	Capture   *capture.Log
	PageTools *webmcp.Tools
	Cast      screencast.Cast
	Visits    *memory.Visits

	environment *emulate.Watcher
	visited     visits
	journal     restore.Watcher
	hand        record.PersonRecorder
	session     *Session
	opener      *Tab
	persons     bool
}

// mark finds the element that a number stands for, which must be in this tab.
func (t *Tab) mark(number int) (page.Ref, error) {
	if ref, ok := t.Mark(number); ok {
		return ref, nil
	}
	if other := t.session.TabOfMark(number); other != nil {
		return page.Ref{}, problem.New(problem.StaleRef, "mark %d is in %s, not in %s", number, other.ID(), t.ID()).
			Try("use a mark of %s", t.ID())
	}
	return page.Ref{}, t.session.MissingMark(number)
}

// TabOfMark returns the tab whose page has a mark, or nil.
func (s *Session) TabOfMark(number int) *Tab {
	tabs, _ := s.state()
	for _, tab := range tabs {
		if _, ok := tab.Mark(number); ok {
			return tab
		}
	}
	return nil
}

// HasGivenMark reports whether a number may have been shown as a mark.
func (s *Session) HasGivenMark(number int) bool { return number >= 1 && number <= s.marks.Last() }

// MissingMark is the failure for a mark that none of the session's tabs has.
func (s *Session) MissingMark(number int) error {
	if !s.HasGivenMark(number) {
		return problem.New(problem.StaleRef, "there is no mark %d in this session", number).
			Try("view the page and use a mark from it")
	}
	return problem.New(problem.StaleRef, "mark %d was on a page that has gone", number).
		Try("view the page again for fresh marks")
}

// Blocked returns the failure for a tab that a dialog in its opener or popup has frozen: they share one script thread.
func (t *Tab) Blocked() error {
	tabs, _ := t.session.state()
	t.session.manager.mu.Lock()
	tabs = slices.DeleteFunc(tabs, func(other *Tab) bool { return other.opener != t && t.opener != other })
	t.session.manager.mu.Unlock()
	for _, other := range tabs {
		if dialog := other.Dialog(); dialog != nil && (t.Scriptable || other.Scriptable) &&
			urlmatch.Host(other.URL()) == urlmatch.Host(t.URL()) {
			return problem.From(page.DialogError(dialog, other.ID())).
				Try("with tab_id %s (--tab), %s", other.ID(), catalog.DialogHint)
		}
	}
	return nil
}
