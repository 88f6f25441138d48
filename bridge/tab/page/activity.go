package page

import (
	"slices"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/chromium/download"
	"gateway/libs/problem"
)

const (
	// followWindow is how soon after the input, or after a followed request ends, a request must begin to be followed.
	followWindow = 250 * time.Millisecond
	// pollingFollowWindow is the shorter window for a request that looks like polling. Such a request is not simply
	// ignored, because a refresh button runs the same code as the poll.
	pollingFollowWindow = 25 * time.Millisecond
	// maxRepeats is how many times the same request is followed after one input. More repeats are taken for a loop.
	maxRepeats = 3
	// maxSummaryItems limits the page errors, the failed requests and the downloads in a Summary.
	maxSummaryItems = 5
)

// Activity collects the consequences of one tool call's input: navigations, requests, new tabs, downloads and errors.
//
// The browser does not say what caused a request or a navigation, so timing decides. A request or navigation that
// begins in a short window after the input is "followed": it counts as a consequence, settling waits for it, and its
// end opens the window again.
//
// The tab's lock guards the fields. The unexported methods need that lock, and accept a nil Activity, which means that
// no tool is acting on the tab.
type Activity struct {
	tab *Tab
	// sending is true while input is being sent, and sentAt is when the latest input arrived.
	sending bool
	sentAt  time.Time
	// windowOpenedAt is the start of the latest followWindow.
	windowOpenedAt time.Time
	// holdsWindow is true while the window is kept open. See HoldWindow.
	holdsWindow bool
	// awaitsSample is true while the window is kept open by HoldWindowUntilSampled.
	awaitsSample bool
	// arrived is true if any frame has navigated since the latest input, also within its document.
	arrived bool
	// loadedPage is true if a new page has loaded since the latest input, and parsing until it has run its scripts.
	loadedPage, parsing bool
	// finished counts the followed requests that have ended since the latest input. repeats counts them by signature.
	finished int
	repeats  map[string]int
	// ownResponses counts those of them that went to the page's own site, and ownScripts the scripts among those.
	ownResponses, ownScripts int
	// unendedFetches holds the followed fetches that have arrived whole, and whose end the browser has yet to report.
	unendedFetches []*request
	// followedFrames holds the frames that the input has made navigate.
	followedFrames map[protocol.FrameID]bool
	// tabExpectedAt is when the page asked for a new tab.
	tabExpectedAt time.Time
	// loadError is the network error of the main frame's latest failed request, such as "net::ERR_NAME_NOT_RESOLVED".
	loadError string
	summary   Summary
	chooser   *Chooser
	drag      *input.DragData
}

// Summary lists the events of an Activity that an action's reply reports besides the view.
type Summary struct {
	// NewPages counts the documents that have replaced the tab's page.
	NewPages int
	// Navigations counts the navigations of all frames, including those within a document.
	Navigations int
	// LoadFailure is the network error if the latest new page is the browser's error page.
	LoadFailure string
	// Refused is the error with which the person's limits stopped a page, a popup or a download.
	Refused error
	// Tabs are the tabs that the page has opened.
	Tabs      []*Tab
	Downloads []*download.File
	// PageErrors are the page's uncaught exceptions.
	PageErrors []string
	// FailedRequests describes the followed requests, other than for the page itself, that failed or got an error
	// status. It also has the requests that the person's limits stopped without failing the action.
	FailedRequests []string
	// FailedWrites describes the followed requests other than GET that the page's own origin answered with an error.
	FailedWrites []string
	// ChooserOpen is true if the page opened a file chooser that has been given no files.
	ChooserOpen bool
}

// StartActivity starts collecting the consequences of a tool call's input. The caller must call End on the result.
func (t *Tab) StartActivity() *Activity {
	a := &Activity{tab: t, repeats: map[string]int{}, followedFrames: map[protocol.FrameID]bool{}}
	t.update(func() { t.activity = a })
	t.updateChooserInterception()
	return a
}

// End stops collecting events. The Summary stays readable.
func (a *Activity) End() {
	a.tab.update(func() {
		a.tab.activity = nil
		for _, r := range a.tab.network.requests {
			r.followed = false
		}
		a.tab.network.unfollowSockets()
	})
	a.tab.updateChooserInterception()
}

// BeginInput records that input is about to be sent. The window in which requests are followed stays open from now
// until EndInput.
func (a *Activity) BeginInput() {
	a.tab.update(func() {
		now := time.Now()
		if a.sentAt.IsZero() {
			a.tab.calledAt = now
		}
		a.tab.actedAt = now
		a.tab.prompts.personInCharge = false
		a.sending = true
		a.loadedPage = false
		a.arrived = false
		a.finished = 0
		a.unendedFetches = nil
		a.ownResponses = 0
		a.ownScripts = 0
		a.tab.network.unfollowSockets()
		clear(a.repeats)
	})
}

// BeginAutomaticInput is like BeginInput for input that Gateway sends on its own initiative, such as refusing a cookie
// banner. That input does not count as the tab's latest action.
func (a *Activity) BeginAutomaticInput() { a.tab.update(func() { a.sending = true }) }

// EndInput records that the input has reached the page.
func (a *Activity) EndInput() {
	a.tab.update(func() {
		a.sending = false
		a.sentAt = time.Now()
		a.windowOpenedAt = a.sentAt
	})
}

// HoldWindow makes all requests count as consequences of the input, apart from polling, until it is called with false.
func (a *Activity) HoldWindow(holds bool) {
	a.tab.mu.Lock()
	defer a.tab.mu.Unlock()
	a.holdsWindow = holds
	a.awaitsSample = false
}

// HoldWindowUntilSampled keeps the window open until NoteSampled. Only a sample of the page tells whether typing has
// set a debounce timer, and on a busy machine that timer can make its request before the first sample.
func (a *Activity) HoldWindowUntilSampled() { a.tab.update(func() { a.awaitsSample = true }) }

// NoteSampled ends HoldWindowUntilSampled. If the window would have closed by now, it starts again.
func (a *Activity) NoteSampled() {
	a.tab.mu.Lock()
	defer a.tab.mu.Unlock()
	if a.awaitsSample && time.Since(a.windowOpenedAt) >= followWindow {
		a.windowOpenedAt = time.Now()
	}
	a.awaitsSample = false
}

// Navigated reports whether the input has made the document's frame navigate.
func (a *Activity) Navigated(doc *Doc) bool {
	return locked(a.tab, func() bool { return a.followedFrames[doc.Frame] })
}

// Summary returns the events collected so far.
func (a *Activity) Summary() Summary {
	a.tab.mu.Lock()
	defer a.tab.mu.Unlock()
	summary := a.summary
	summary.ChooserOpen = a.chooser != nil
	return summary
}

// TakeChooser returns and forgets the file chooser that the page has opened. It returns nil if there is none.
func (a *Activity) TakeChooser() *Chooser {
	a.tab.mu.Lock()
	defer a.tab.mu.Unlock()
	chooser := a.chooser
	a.chooser = nil
	return chooser
}

// TakeDrag returns and forgets the data of the native drag that has begun. It returns nil if there is none.
func (a *Activity) TakeDrag() *input.DragData {
	a.tab.mu.Lock()
	defer a.tab.mu.Unlock()
	drag := a.drag
	a.drag = nil
	return drag
}

// isWindowOpen reports whether a request or navigation that begins now counts as a consequence of the input.
func (a *Activity) isWindowOpen() bool {
	if a == nil {
		return false
	}
	return a.sending || a.parsing || a.holdsWindow || a.awaitsSample || time.Since(a.windowOpenedAt) < followWindow
}

// shouldFollow reports whether a request that has just begun counts as a consequence of the input.
func (a *Activity) shouldFollow(r *request, looksLikePolling bool) bool {
	if !a.isWindowOpen() || a.repeats[r.signature] >= maxRepeats {
		return false
	}
	if !looksLikePolling || r.isDocument {
		return true
	}
	return a.isInputFresh()
}

// isInputFresh reports whether the input is so recent that even what looks like polling is its consequence.
func (a *Activity) isInputFresh() bool {
	return a.sending || time.Since(a.sentAt) < pollingFollowWindow
}

// followFrame follows a frame's navigation if the window is open or the frame is followed already.
func (a *Activity) followFrame(id protocol.FrameID) {
	if a != nil && (a.isWindowOpen() || a.followedFrames[id]) {
		a.followedFrames[id] = true
		a.windowOpenedAt = time.Now()
	}
}

// noteFinished records the end of a followed request. The page may react to the response with further requests.
func (a *Activity) noteFinished(r *request) {
	if a != nil {
		a.repeats[r.signature]++
		a.finished++
		a.noteOwnResponse(r)
		a.windowOpenedAt = time.Now()
	}
}

// noteUnendedFetch records a fetch that has arrived whole, but whose body the page may not have been given yet.
func (a *Activity) noteUnendedFetch(r *request) {
	if a != nil && r.followed {
		a.unendedFetches = append(a.unendedFetches, r)
	}
}

// noteReportedEnd records that the browser has reported the end of a request.
func (a *Activity) noteReportedEnd(id string) {
	if a != nil {
		a.unendedFetches = slices.DeleteFunc(a.unendedFetches, func(r *request) bool { return r.id == id })
	}
}

// noteOwnResponse counts a finished request if it went to the page's own site. Advertisements load without end.
func (a *Activity) noteOwnResponse(r *request) {
	if !sameSite(r.url, a.tab.mainFrame().url) {
		return
	}
	a.ownResponses++
	if r.isScript {
		a.ownScripts++
	}
}

func (a *Activity) noteNavigation() {
	if a != nil {
		a.summary.Navigations++
		a.arrived = true
	}
}

// noteNewPage records that the main frame has a new document.
func (a *Activity) noteNewPage(isErrorPage bool) {
	if a == nil {
		return
	}
	a.summary.NewPages++
	a.summary.LoadFailure = ""
	a.loadedPage = true
	a.parsing = true
	if isErrorPage && !IsEmptyErrorResponse(a.loadError) {
		a.summary.LoadFailure = a.loadError
	}
}

// noteParsed records that the new page has run its scripts.
func (a *Activity) noteParsed() {
	if a != nil && a.parsing {
		a.parsing = false
		a.windowOpenedAt = time.Now()
	}
}

func (a *Activity) notePageError(details *runtime.ExceptionDetails) {
	if a != nil {
		a.summary.PageErrors = addSummaryItem(a.summary.PageErrors, ExceptionText(details))
	}
}

func (a *Activity) noteFailedRequest(description string) {
	if a != nil {
		a.summary.FailedRequests = addSummaryItem(a.summary.FailedRequests, description)
	}
}

// addSummaryItem appends an item to a list, unless the list is full or has the item already.
func addSummaryItem(list []string, item string) []string {
	if len(list) >= maxSummaryItems || slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// IsEmptyErrorResponse reports whether a network error only means that the server sent an error status with no body.
// The browser shows its own error page for such a response, although the server was reached.
func IsEmptyErrorResponse(netError string) bool {
	return netError == "net::ERR_HTTP_RESPONSE_CODE_FAILURE" || netError == "net::ERR_INVALID_AUTH_CREDENTIALS"
}

// NoteRefused records that the person's limits have stopped a request of a frame. If failsAction is true, the request
// was for a page, a popup or a download. Otherwise it is only listed among the failed requests.
func (t *Tab) NoteRefused(frame protocol.FrameID, failsAction bool, reason error) {
	t.update(func() {
		if !failsAction {
			t.activity.noteFailedRequest(problem.From(reason).Message)
			return
		}
		if f := t.frames[frame]; f != nil {
			f.endNavigation()
		}
		if t.activity != nil {
			t.activity.summary.Refused = reason
			t.activity.tabExpectedAt = time.Time{}
		}
	})
}

// NoteDownload records that a frame's navigation has turned into a download, so the frame keeps its document.
func (t *Tab) NoteDownload(frame protocol.FrameID, file *download.File) {
	t.update(func() {
		if f := t.frames[frame]; f != nil {
			f.endNavigation()
		}
		if t.activity != nil && len(t.activity.summary.Downloads) < maxSummaryItems {
			t.activity.summary.Downloads = append(t.activity.summary.Downloads, file)
		}
	})
}
