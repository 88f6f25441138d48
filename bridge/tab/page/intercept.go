package page

import (
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/internal/panics"
)

// interception says which requests the browser pauses. A DevTools session has only one Fetch.enable setting, so the tab
// combines the needs of all its features here. The tab's lock guards the fields.
type interception struct {
	// all pauses every request before it is sent, and globs pauses those with a matching URL.
	all   bool
	globs []string
	// keepPage pauses the main frame's responses, to abort a navigation that has failed.
	keepPage bool
	// abortReason is the network error of the latest navigation that was aborted because of keepPage.
	abortReason string
	// abortedURL is the URL at which that navigation failed, after any redirects.
	abortedURL string
	// onResponse, if not nil, receives the main frame's paused responses.
	onResponse func(fetch.EventRequestPaused)
}

// fetchParams returns the Fetch.enable parameters for a session, or nil if none of its requests need pausing.
func (t *Tab) fetchParams(session *cdp.Session) *fetch.EnableParams {
	t.mu.Lock()
	defer t.mu.Unlock()
	wanted := t.interception
	var patterns []*fetch.RequestPattern
	if wanted.all {
		patterns = append(patterns, &fetch.RequestPattern{RequestStage: "Request"})
	}
	for _, glob := range wanted.globs {
		patterns = append(patterns, &fetch.RequestPattern{URLPattern: glob, RequestStage: "Request"})
	}
	needsResponses := wanted.keepPage || wanted.onResponse != nil
	if needsResponses && session == t.Session {
		patterns = append(patterns, &fetch.RequestPattern{ResourceType: "Document", RequestStage: "Response"})
	}
	if patterns == nil {
		return nil
	}
	return &fetch.EnableParams{Patterns: patterns, HandleAuthRequests: new(wanted.all)}
}

func (t *Tab) applyInterception(session *cdp.Session) *cdp.Pending {
	if params := t.fetchParams(session); params != nil {
		return cdp.Post(session, fetch.Enable, *params)
	}
	return cdp.Post(session, fetch.Disable, protocol.Empty{})
}

// InterceptAll sets whether all the session's requests are paused before they are sent. A Watcher must then continue,
// fulfil or fail each request.
func (t *Tab) InterceptAll(session *cdp.Session, on bool) *cdp.Pending {
	t.update(func() { t.interception.all = on })
	return t.applyInterception(session)
}

// InterceptMatching is like InterceptAll for the requests whose URL matches one of the globs.
func (t *Tab) InterceptMatching(session *cdp.Session, globs []string) *cdp.Pending {
	t.update(func() { t.interception.globs = globs })
	return t.applyInterception(session)
}

// IsUnsent reports whether a request was paused before it was sent, rather than at its response.
func IsUnsent(paused fetch.EventRequestPaused) bool {
	return paused.ResponseStatusCode == 0 && paused.ResponseErrorReason == ""
}

// KeepPageOnFailure makes the tab abort a navigation that gets no response, so that no error page replaces the current
// page. Calling undo ends that, and returns the network error of the aborted navigation, or "" if there was none.
func (t *Tab) KeepPageOnFailure() (undo func() (reason string)) {
	t.update(func() {
		t.interception.keepPage = true
		t.interception.abortReason = ""
	})
	t.applyInterception(t.Session)
	return func() string {
		t.update(func() { t.interception.keepPage = false })
		t.applyInterception(t.Session)
		return locked(t, func() string { return t.interception.abortReason })
	}
}

// AbortedURL returns the URL at which the latest navigation that KeepPageOnFailure aborted had arrived.
func (t *Tab) AbortedURL() string {
	return locked(t, func() string { return t.interception.abortedURL })
}

// HoldResponses passes each response to a navigation of the main frame, including redirects, to handle, which must
// continue or fail it. The setting takes effect at the next call of KeepPageOnFailure. A nil handle removes it.
func (t *Tab) HoldResponses(handle func(fetch.EventRequestPaused)) {
	t.update(func() { t.interception.onResponse = handle })
}

// onRequestPaused handles the requests that were paused at their response. A Watcher handles the unsent requests.
func (t *Tab) onRequestPaused(paused fetch.EventRequestPaused) {
	if IsUnsent(paused) {
		return
	}
	isMainFrame := paused.FrameID == t.mainFrameID()
	failed := paused.ResponseErrorReason != ""
	handle := t.interception.onResponse
	switch {
	case isMainFrame && failed:
		t.interception.abortReason = string(paused.ResponseErrorReason)
		if paused.Request != nil {
			t.interception.abortedURL = paused.Request.URL
		}
		abort := fetch.FailRequestParams{RequestID: paused.RequestID, ErrorReason: "Aborted"}
		cdp.Post(t.Session, fetch.FailRequest, abort)
	case isMainFrame && handle != nil:
		panics.Go("reading a response", func() { handle(paused) })
	default:
		cdp.Post(t.Session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: paused.RequestID})
	}
}
