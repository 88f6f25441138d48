package session

import (
	"cmp"
	"sync"

	protocol "github.com/chromedp/cdproto/cdp"
	pagedomain "github.com/chromedp/cdproto/page"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/page"
)

// The protocol calls these deprecated, so its Go package lacks them. Their replacement ignores the errors of all
// origins at once.
const (
	overrideCertificateErrors = "Security.setOverrideCertificateErrors"
	certificateErrorEvent     = "Security.certificateError"
	handleCertificateError    = "Security.handleCertificateError"
)

// certificateErrorParams are the parameters of certificateErrorEvent.
type certificateErrorParams struct {
	EventID    int    `json:"eventId"`
	ErrorType  string `json:"errorType"`
	RequestURL string `json:"requestURL"`
}

// certificateJudge is a page.Watcher that decides on each certificate error of a tab, its frames and its dedicated
// workers. It is started only in a session that has accepted a certificate, because the browser shows no warning page
// in a tab that has a judge.
type certificateJudge struct {
	// mu is the state lock. It guards the fields below.
	mu  *sync.Mutex
	tab *Tab
	// connection is the tab's protocol session.
	connection *cdp.Session
	// opener is the session of a popup's opener, whose certificates the popup needs before it has joined that session.
	opener *Session
	// isSuspended is set while a navigation of the person's is on its way to the warning page.
	isSuspended bool
}

// start has the browser leave the tab's certificate errors to the judge. It may be repeated.
func (j *certificateJudge) start() *cdp.Pending {
	j.connection.Start("Security.enable", protocol.Empty{})
	return j.connection.Start(overrideCertificateErrors, map[string]bool{"override": true})
}

// startIfNeededLocked starts the judge if a session, which may be nil, has accepted a certificate.
func (j *certificateJudge) startIfNeededLocked(s *Session) {
	if s != nil && len(s.acceptedOrigins) > 0 {
		j.start()
	}
}

// Prepare implements page.Watcher. The tab's own session is prepared with the state lock held.
func (j *certificateJudge) Prepare(_ *page.Tab, connection *cdp.Session) {
	if connection == j.connection {
		j.startIfNeededLocked(j.opener)
	}
}

// Event implements page.Watcher.
func (j *certificateJudge) Event(connection *cdp.Session, event *cdp.Event) {
	method := string(event.Method)
	if connection != j.connection || (method != certificateErrorEvent && method != pagedomain.FrameNavigated.Method) {
		return
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if method == certificateErrorEvent {
		j.judgeLocked(cdp.Params[certificateErrorParams](event))
		return
	}
	frame := cdp.Params[pagedomain.EventFrameNavigated](event).Frame
	if j.isSuspended && frame != nil && frame.ParentID == "" {
		j.isSuspended = false
		j.start()
	}
}

// judgeLocked lets a request go on if its origin has been accepted, and cancels it otherwise.
func (j *certificateJudge) judgeLocked(failed certificateErrorParams) {
	answer := func(action string) {
		j.connection.Start(handleCertificateError, map[string]any{"eventId": failed.EventID, "action": action})
	}
	tab := j.tab
	s := cmp.Or(tab.session, j.opener)
	untrusted := page.NewCertificateError(failed.RequestURL, failed.ErrorType)
	if s != nil && s.acceptedOrigins[untrusted.Origin] {
		answer("continue")
		return
	}
	if s == nil || j.isSuspended {
		answer("cancel")
		return
	}
	pageURL := tab.PendingPageAt(untrusted.Origin)
	if pageURL != "" && tab.isPersonsTurn() {
		// The person gets the browser's warning page, which takes a second request.
		j.isSuspended = true
		answer("cancel")
		j.connection.Start(overrideCertificateErrors, map[string]bool{"override": false})
		cdp.Post(j.connection, pagedomain.Navigate, pagedomain.NavigateParams{URL: pageURL})
		return
	}
	stopped := refusal{err: untrusted, kind: "certificate", tab: tab}
	if pageURL != "" {
		stopped.frame = protocol.FrameID(tab.Target)
		stopped.failsAction = true
	}
	stopped.reportLocked(s.manager.policy.Audit)
	answer("cancel")
}
