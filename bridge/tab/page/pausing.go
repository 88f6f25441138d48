package page

import (
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/internal/panics"
)

// pausing returns which of a session's requests are to be paused, or nil. A session has one such setting, for all who need it.
func (t *Tab) pausing(session *cdp.Session) *fetch.EnableParams {
	t.mu.Lock()
	defer t.mu.Unlock()
	params := &fetch.EnableParams{HandleAuthRequests: new(t.routing)}
	if t.routing {
		params.Patterns = append(params.Patterns, &fetch.RequestPattern{RequestStage: "Request"})
	}
	for _, glob := range t.screened {
		params.Patterns = append(params.Patterns, &fetch.RequestPattern{URLPattern: glob, RequestStage: "Request"})
	}
	if (t.guarding || t.holder != nil) && session == t.Session {
		params.Patterns = append(
			params.Patterns,
			&fetch.RequestPattern{ResourceType: "Document", RequestStage: "Response"},
		)
	}
	if params.Patterns == nil {
		return nil
	}
	return params
}

func (t *Tab) applyPausing(session *cdp.Session) *cdp.Pending {
	if params := t.pausing(session); params != nil {
		return cdp.Post(session, fetch.Enable, *params)
	}
	return cdp.Post(session, fetch.Disable, protocol.Empty{})
}

// Route sets whether a session's requests are paused before they are sent. A Watcher must then answer each.
func (t *Tab) Route(session *cdp.Session, on bool) *cdp.Pending {
	t.update(func() { t.routing = on })
	return t.applyPausing(session)
}

// Screen is like Route for the requests that match some globs.
func (t *Tab) Screen(session *cdp.Session, globs []string) *cdp.Pending {
	t.update(func() { t.screened = globs })
	return t.applyPausing(session)
}

// IsUnsent reports whether a paused request is one that Route or Screen paused.
func IsUnsent(paused fetch.EventRequestPaused) bool {
	return paused.ResponseStatusCode == 0 && paused.ResponseErrorReason == ""
}

// KeepPageOnFailure makes a navigation that gets no response stop, rather than replace the page
// with an error page. The function that it returns undoes that, and says why one was stopped.
func (t *Tab) KeepPageOnFailure() (undo func() (reason string)) {
	t.update(func() { t.aborted, t.guarding = "", true })
	t.applyPausing(t.Session)
	return func() string {
		t.update(func() { t.guarding = false })
		t.applyPausing(t.Session)
		return locked(t, func() string { return t.aborted })
	}
}

// HoldResponses gives each response that would become the page, redirects included, to a function that must continue or fail it.
// It takes effect with the next navigation that KeepPageOnFailure guards.
func (t *Tab) HoldResponses(holder func(fetch.EventRequestPaused)) {
	t.update(func() { t.holder = holder })
}

func (t *Tab) onPaused(paused fetch.EventRequestPaused) {
	switch {
	case IsUnsent(paused):
	case t.holder != nil && paused.ResponseErrorReason == "" && paused.FrameID == t.mainFrame():
		holder := t.holder
		panics.Go("reading a response", func() { holder(paused) })
	case paused.ResponseErrorReason == "" || paused.FrameID != t.mainFrame():
		cdp.Post(t.Session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: paused.RequestID})
	default:
		t.aborted = string(paused.ResponseErrorReason)
		cdp.Post(
			t.Session,
			fetch.FailRequest,
			fetch.FailRequestParams{RequestID: paused.RequestID, ErrorReason: "Aborted"},
		)
	}
}
