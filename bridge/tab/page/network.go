package page

import (
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	networkdomain "github.com/chromedp/cdproto/network"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/internal/urlmatch"
	"gateway/libs/textfmt"
)

const (
	// pollingThreshold is how many times the page must have made a request by itself for it to look like polling.
	pollingThreshold = 2
	// maxTrackedRequests limits each of the maps in network.
	maxTrackedRequests = 2000
	// maxURLLength limits a URL in the description of a request or a navigation.
	maxURLLength = 200
	// unknownLength is the contentLength of a body whose end cannot be found by counting bytes.
	unknownLength = -1
)

// network tracks a tab's requests in flight. It is guarded by the tab's lock.
type network struct {
	requests map[string]*request
	sockets  map[string]*socket
	// spontaneous counts, by signature, the requests that the page has made by itself rather than in answer to input.
	spontaneous   map[string]int
	lastRequestAt time.Time
	// lastAnswerAt is when a request that was no polling last ended, and unsettledAt when settling last gave up.
	lastAnswerAt, unsettledAt time.Time
	// pageError is the network error of the latest page that the main frame could not load.
	pageError string
	// statusByLoader holds the status of the main frame's latest response, which may be about to become the page.
	statusByLoader map[string]int
	// hasCredentials holds the IDs of recent requests that were sent with a cookie or an Authorization header.
	hasCredentials map[string]bool
	// sheetRequests holds the ID of the latest request for each style sheet, by its URL.
	sheetRequests map[string]string
}

func newNetwork() network {
	return network{
		requests:       map[string]*request{},
		sockets:        map[string]*socket{},
		spontaneous:    map[string]int{},
		hasCredentials: map[string]bool{},
		sheetRequests:  map[string]string{},
	}
}

// request is a request in flight.
type request struct {
	id, method, url string
	// redirectedTo is the destination of the request's latest redirect, or "".
	redirectedTo string
	// signature is equal for the requests that one piece of code makes repeatedly.
	signature                   string
	frame                       protocol.FrameID
	isDocument, isXHR, isScript bool
	isFetch                     bool
	// followed is true if the request counts as a consequence of the current Activity's input. See activity.go.
	followed bool
	// wasFollowed stays true after that Activity has ended. isPolling is true if the page keeps making the request.
	wasFollowed, isPolling bool
	beganAt                time.Time
	// lastDataAt is when the response's headers or data last arrived. It is zero before the headers.
	lastDataAt                   time.Time
	contentLength, bytesReceived int
	// needsWholeBody is true if the page can use the body only when it is complete, so the body is not a stream.
	needsWholeBody bool
	// isNoStoreData is true if the response is data from the page's own site with Cache-Control: no-store.
	isNoStoreData bool
}

func (r *request) String() string { return r.method + " " + textfmt.Truncate(r.url, maxURLLength) }

// isAbandoned reports whether the response's body has fallen silent, and may be a stream or go unread.
func (r *request) isAbandoned() bool {
	return !r.lastDataAt.IsZero() && time.Since(r.lastDataAt) > silentBodyTimeout && !r.needsWholeBody
}

// networkParams holds the fields that the tab needs from the Network domain's events.
type networkParams struct {
	ID       string           `json:"requestId"`
	LoaderID string           `json:"loaderId"`
	FrameID  protocol.FrameID `json:"frameId"`
	Type     string           `json:"type"`
	Request  struct {
		URL     string            `json:"url"`
		Method  string            `json:"method"`
		Headers map[string]string `json:"headers"`
	} `json:"request"`
	Initiator struct {
		Stack struct {
			Frames []struct {
				Script string `json:"scriptId"`
				Line   int    `json:"lineNumber"`
				Column int    `json:"columnNumber"`
			} `json:"callFrames"`
		} `json:"stack"`
	} `json:"initiator"`
	Response struct {
		Status   int               `json:"status"`
		MimeType string            `json:"mimeType"`
		Headers  map[string]string `json:"headers"`
	} `json:"response"`
	Headers    map[string]string `json:"headers"`
	DataLength int               `json:"dataLength"`
	ErrorText  string            `json:"errorText"`
	Canceled   bool              `json:"canceled"`
}

// isFromScript reports whether the request was made with fetch or XMLHttpRequest.
func (p networkParams) isFromScript() bool { return p.Type == "Fetch" || p.Type == "XHR" }

// trackedTypes are the resource types that can change what the page does. All others, such as images, fonts and media,
// are not tracked.
var trackedTypes = map[string]bool{"Document": true, "XHR": true, "Fetch": true, "Script": true, "Stylesheet": true}

var digits = regexp.MustCompile(`\d+`)

// signature identifies the code that made a request, by the call stack and the first 300 characters of both the URL's
// path and its query. Numbers in the query are ignored, because a poll often sends a counter or a timestamp.
func (p networkParams) signature() string {
	path, query, _ := strings.Cut(p.Request.URL, "?")
	return fmt.Sprintf("%.300s?%.300s%v", path, digits.ReplaceAllString(query, "0"), p.Initiator.Stack.Frames)
}

func (t *Tab) onNetworkEvent(event *cdp.Event) {
	switch string(event.Method) {
	case networkdomain.RequestWillBeSent.Method:
		params := cdp.Params[networkParams](event)
		t.onRequest(params)
		t.noteAppLink(params)
		t.noteSheetRequest(params)
		t.noteCredentials(params.ID, params.Request.Headers)
	case networkdomain.RequestWillBeSentExtraInfo.Method:
		params := cdp.Params[networkParams](event)
		t.noteCredentials(params.ID, params.Headers)
	case networkdomain.ResponseReceived.Method:
		t.onResponse(cdp.Params[networkParams](event))
	case networkdomain.DataReceived.Method:
		t.onData(cdp.Params[networkParams](event))
	case networkdomain.LoadingFinished.Method, networkdomain.LoadingFailed.Method:
		params := cdp.Params[networkParams](event)
		t.activity.noteReportedEnd(params.ID)
		if r := t.network.requests[params.ID]; r != nil {
			if params.ErrorText != "" {
				t.onRequestFailed(r, params)
			}
			t.finishRequest(r)
		}
	}
}

func (t *Tab) onRequest(params networkParams) {
	n := &t.network
	n.lastRequestAt = time.Now()
	// The end of a worker's script is reported in the worker's session, where the tab would miss it.
	isWorkerScript := params.LoaderID == ""
	isRedirect := n.requests[params.ID] != nil
	if isRedirect {
		n.requests[params.ID].redirectedTo = params.Request.URL
	}
	if !trackedTypes[params.Type] || isWorkerScript || isRedirect {
		return
	}
	if len(n.requests) >= maxTrackedRequests {
		n.drop(func(r *request) bool { return !r.followed })
	}
	if len(n.spontaneous) >= maxTrackedRequests {
		clear(n.spontaneous)
	}
	r := &request{
		id:         params.ID,
		method:     params.Request.Method,
		url:        params.Request.URL,
		signature:  params.signature(),
		frame:      params.FrameID,
		isDocument: params.Type == "Document",
		isXHR:      params.Type == "XHR",
		isScript:   params.Type == "Script",
		isFetch:    params.Type == "Fetch",
		beganAt:    n.lastRequestAt,
	}
	n.requests[r.id] = r
	looksLikePolling := n.spontaneous[r.signature] >= pollingThreshold
	r.followed = t.activity.shouldFollow(r, looksLikePolling)
	r.wasFollowed = r.followed
	r.isPolling = looksLikePolling && !r.followed
	// A new page makes its requests by itself, even while they are followed.
	if !r.followed || t.activity.loadedPage {
		n.spontaneous[r.signature]++
	}
}

func (t *Tab) onResponse(params networkParams) {
	r := t.network.requests[params.ID]
	if r == nil {
		return
	}
	t.noteCacheControl(r, params)
	response := params.Response
	if t.isForMainDocument(r) {
		t.network.statusByLoader = map[string]int{params.LoaderID: response.Status}
		t.noteChallenge(params)
	} else if r.followed && response.Status >= http.StatusBadRequest {
		t.noteErrorStatus(r, response.Status)
	}
	length, isCompressed := bodyLength(response.Headers)
	r.lastDataAt = time.Now()
	r.needsWholeBody = r.isDocument || !params.isFromScript() || response.MimeType == "application/json"
	r.contentLength = length
	if isCompressed {
		r.contentLength = unknownLength // Data events count the decoded bytes.
	}
	isEmpty := length == 0 || response.Status == http.StatusNoContent
	isEndless := response.MimeType == "text/event-stream"
	if isEndless {
		t.finishRequest(r)
	} else if isEmpty {
		t.onLastByte(r)
	}
}

// bodyLength returns a response's Content-Length or unknownLength, and whether the response has a Content-Encoding.
func bodyLength(headers map[string]string) (length int, isCompressed bool) {
	length = unknownLength
	for name, value := range headers {
		switch {
		case strings.EqualFold(name, "Content-Encoding"):
			isCompressed = true
		case strings.EqualFold(name, "Content-Length"):
			if parsed, err := strconv.Atoi(value); err == nil {
				length = parsed
			}
		}
	}
	return length, isCompressed
}

// noteErrorStatus adds a followed request that got an error status to the activity's summary.
func (t *Tab) noteErrorStatus(r *request, status int) {
	if t.activity == nil {
		return
	}
	description := fmt.Sprintf("%s answered %d", r, status)
	t.activity.noteFailedRequest(description)
	isSameOrigin := urlmatch.Origin(r.url) == urlmatch.Origin(t.mainFrame().url)
	if r.method != http.MethodGet && isSameOrigin {
		t.activity.summary.FailedWrites = append(t.activity.summary.FailedWrites, description)
	}
}

func (t *Tab) onData(params networkParams) {
	r := t.network.requests[params.ID]
	if r == nil {
		return
	}
	r.lastDataAt = time.Now()
	r.bytesReceived += params.DataLength
	if r.contentLength > 0 && r.bytesReceived >= r.contentLength {
		t.onLastByte(r)
	}
}

// onLastByte handles a response that has arrived whole. A script gets the body only when the browser reports the
// request's end, which on a busy machine is some time later. So most requests go on until then.
func (t *Tab) onLastByte(r *request) {
	switch {
	case r.isDocument:
		// A document is parsed as it arrives, and its frame's events tell how far that has got.
		t.finishRequest(r)
	case r.isFetch:
		// If the page does not read a fetch's body, the browser reports the end 50 ms late or never.
		t.finishRequest(r)
		t.activity.noteUnendedFetch(r)
	}
}

func (t *Tab) onRequestFailed(r *request, params networkParams) {
	if params.Canceled {
		f := t.frames[r.frame]
		// The frame may have begun another navigation already. Its pendingURL has a fragment, which r.url lacks.
		if f != nil && r.isDocument && strings.HasPrefix(f.pendingURL, r.url) {
			f.endNavigation()
		}
		return
	}
	if t.isForMainDocument(r) {
		t.network.pageError = params.ErrorText
	}
	if t.activity == nil {
		return
	}
	if t.isForMainDocument(r) {
		t.activity.loadError = params.ErrorText
	} else if r.followed {
		t.activity.noteFailedRequest(r.String() + " failed with " + params.ErrorText)
	}
}

func (t *Tab) isForMainDocument(r *request) bool { return r.isDocument && r.frame == t.mainFrameID() }

func (t *Tab) finishRequest(r *request) {
	delete(t.network.requests, r.id)
	if !r.isPolling {
		t.network.lastAnswerAt = time.Now()
	}
	if r.followed {
		t.activity.noteFinished(r)
	}
}

// drop stops tracking the requests for which shouldDrop is true.
func (n *network) drop(shouldDrop func(*request) bool) {
	for id, r := range n.requests {
		if shouldDrop(r) {
			delete(n.requests, id)
		}
	}
}

// startPage forgets the previous page's requests, and returns the HTTP status of the new page.
func (n *network) startPage(loaderID string) int {
	// The request for a document has the ID of its loader.
	n.drop(func(r *request) bool { return r.id != loaderID })
	clear(n.spontaneous)
	clear(n.sockets)
	return n.statusByLoader[loaderID]
}

// SinceLastRequest returns how long ago the tab last began a request of any type.
func (t *Tab) SinceLastRequest() time.Duration {
	return locked(t, func() time.Duration { return time.Since(t.network.lastRequestAt) })
}
