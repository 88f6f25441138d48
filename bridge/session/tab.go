package session

import (
	"gateway/bridge/session/restore"
	"gateway/bridge/tab/act"
	"gateway/bridge/tab/capture"
	"gateway/bridge/tab/consent"
	"gateway/bridge/tab/emulate"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/perf"
	"gateway/bridge/tab/screencast"
	"gateway/bridge/tab/view"
	"gateway/bridge/tab/webmcp"
	"gateway/libs/problem"
)

// Tab is a browser tab together with the components that read it, act on it and observe it.
type Tab struct {
	*page.Tab
	Reader     *view.Reader
	Actor      *act.Actor
	Consent    *consent.Refuser
	Capture    *capture.Log
	PageTools  *webmcp.Tools
	Screencast screencast.Screencast
	Perf       perf.Recorder
	Recorder   TabRecorder
	// Visits, like Consent, is nil in a background tab.
	Visits TabVisits

	environment  *emulate.Watcher
	origins      originLog
	storage      restore.Watcher
	certificates certificateJudge
	// isRelayed is set if the tab is reached through the extension.
	isRelayed bool

	// The state lock guards changes to the fields below.
	session *Session
	// opener is the tab that opened this tab, while the opener is still open.
	opener          *Tab
	belongsToPerson bool
	// stopDrawing is set while the tab is kept drawn for an agent.
	stopDrawing func()
}

// BelongsToPerson reports whether the person has shared this tab with the session. Closing such a tab only hands
// the tab back.
func (t *Tab) BelongsToPerson() bool { return t.belongsToPerson }

// isBlankURL reports whether a tab with this URL shows no page yet.
func isBlankURL(url string) bool { return url == "" || url == "about:blank" }

// resolveMark returns the element that a mark stands for. It fails if the mark is not in this tab.
func (t *Tab) resolveMark(number int) (page.Ref, error) {
	if ref, ok := t.Mark(number); ok {
		return ref, nil
	}
	if other := t.session.TabOfMark(number); other != nil {
		return page.Ref{}, problem.New(problem.StaleRef, "mark %d is in %s, not in %s", number, other.ID(), t.ID()).
			Try("use a mark of %s", t.ID())
	}
	return page.Ref{}, t.session.MissingMarkError(number)
}

// TabOfMark returns the session's tab whose page has the given mark, or nil.
func (s *Session) TabOfMark(number int) *Tab {
	for _, tab := range s.Tabs() {
		if _, ok := tab.Mark(number); ok {
			return tab
		}
	}
	return nil
}

// HasIssuedMark reports whether the session may have shown this number as a mark.
func (s *Session) HasIssuedMark(number int) bool { return number >= 1 && number <= s.marks.Last() }

// MissingMarkError returns the error for a mark that none of the session's tabs has.
func (s *Session) MissingMarkError(number int) error {
	if !s.HasIssuedMark(number) {
		return problem.New(problem.StaleRef, "there is no mark %d in this session", number).
			Try("view the page and use a mark from it")
	}
	return problem.New(problem.StaleRef, "mark %d was on a page that has gone", number).
		Try("view the page again for fresh marks")
}
