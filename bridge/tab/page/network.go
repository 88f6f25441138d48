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
	// A request is polling once its like has begun this often with nothing to prompt it.
	pollingAfter = 2
	// The browser does not say whether a body is being read, so one that falls silent is given up after a while.
	silentBodyLimit = 600 * time.Millisecond
	mostTracked     = 2000
)

// network is what a tab is fetching.
type network struct {
	requests    map[string]*request
	unprompted  map[string]int
	lastStarted time.Time
	// documents holds the status of the main frame's responses, by loader, until one becomes the page.
	documents map[string]int
	// signedIn holds the latest requests that were sent with a cookie or an Authorization header.
	signedIn map[string]bool
}

type request struct {
	id, method, url string
	// signature is the same for requests that one piece of code makes again and again.
	signature string
	frame     protocol.FrameID
	document  bool
	xhr       bool
	followed  bool
	// heardAt is when its response last gave a sign of life, or zero before the headers.
	heardAt      time.Time
	length, read int
	worthWaiting bool
	// noStoreData is set if the response is data from the page's site that must not be stored.
	noStoreData bool
}

func (r *request) String() string { return r.method + " " + textfmt.Truncate(r.url, 200) }

// networkParams holds the fields that are needed of the Network domain's events.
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

var (
	followedTypes = map[string]bool{"Document": true, "XHR": true, "Fetch": true, "Script": true, "Stylesheet": true}
	digits        = regexp.MustCompile(`\d+`)
)

func (t *Tab) onNetworkEvent(event *cdp.Event) {
	switch string(event.Method) {
	case networkdomain.RequestWillBeSent.Method:
		params := cdp.Params[networkParams](event)
		t.onRequest(params)
		t.noteCredentials(params, params.Request.Headers)
	case networkdomain.RequestWillBeSentExtraInfo.Method:
		params := cdp.Params[networkParams](event)
		t.noteCredentials(params, params.Headers)
	case networkdomain.ResponseReceived.Method:
		t.onResponse(cdp.Params[networkParams](event))
	case networkdomain.DataReceived.Method:
		params := cdp.Params[networkParams](event)
		if r := t.network.requests[params.ID]; r != nil {
			// For a body that nobody reads, the browser reports the end 50 ms late or never.
			r.heardAt = time.Now()
			r.read = r.read + params.DataLength
			if r.length > 0 && r.read >= r.length {
				t.finish(r)
			}
		}
	case networkdomain.LoadingFinished.Method, networkdomain.LoadingFailed.Method:
		params := cdp.Params[networkParams](event)
		if r := t.network.requests[params.ID]; r != nil {
			if params.ErrorText != "" {
				t.onFailure(r, params)
			}
			t.finish(r)
		}
	}
}

func (t *Tab) onRequest(params networkParams) {
	n := &t.network
	n.lastStarted = time.Now()
	// A worker's script has no loader, and ends in the worker's session. A redirect goes on under the same id.
	if !followedTypes[params.Type] || params.LoaderID == "" || n.requests[params.ID] != nil {
		return
	}
	if len(n.requests) >= mostTracked {
		n.drop(func(r *request) bool { return !r.followed })
	}
	if len(n.unprompted) >= mostTracked {
		clear(n.unprompted)
	}
	path, query, _ := strings.Cut(params.Request.URL, "?")
	r := &request{
		id:       params.ID,
		method:   params.Request.Method,
		url:      params.Request.URL,
		frame:    params.FrameID,
		document: params.Type == "Document",
		signature: fmt.Sprintf(
			"%.300s?%.300s%v",
			path,
			digits.ReplaceAllString(query, "0"),
			params.Initiator.Stack.Frames,
		),
	}
	r.xhr = params.Type == "XHR"
	n.requests[r.id] = r
	r.followed = t.activity.prompted(r, n.unprompted[r.signature] >= pollingAfter)
	if !r.followed || t.activity.loading {
		n.unprompted[r.signature]++
	}
}

func (t *Tab) onResponse(params networkParams) {
	r := t.network.requests[params.ID]
	if r == nil {
		return
	}
	t.noteCacheControl(r, params)
	response := params.Response
	if r.document && r.frame == t.mainFrame() {
		t.network.documents = map[string]int{params.LoaderID: response.Status}
	} else if r.followed && response.Status >= 400 {
		t.activity.failed(fmt.Sprintf("%s answered %d", r, response.Status))
		if t.activity != nil && r.method != http.MethodGet &&
			urlmatch.Origin(r.url) == urlmatch.Origin(t.frameOf(t.mainFrame()).url) {
			t.activity.news.RefusedWrites = append(
				t.activity.news.RefusedWrites,
				fmt.Sprintf("%s answered %d", r, response.Status),
			)
		}
	}
	r.heardAt = time.Now()
	r.length = -1
	encoded := false
	for name, value := range response.Headers {
		if length, err := strconv.Atoi(value); err == nil && strings.EqualFold(name, "Content-Length") {
			r.length = length
		}
		encoded = encoded || strings.EqualFold(name, "Content-Encoding")
	}
	r.worthWaiting = r.document || params.Type != "Fetch" && params.Type != "XHR" ||
		response.MimeType == "application/json"
	if r.length == 0 || response.Status == 204 || response.MimeType == "text/event-stream" {
		t.finish(r)
	}
	if encoded {
		r.length = -1
	}
}

func (t *Tab) onFailure(r *request, params networkParams) {
	main := r.document && r.frame == t.mainFrame()
	if f := t.frames[r.frame]; f != nil && r.document && params.Canceled && strings.HasPrefix(f.leaving, r.url) {
		f.rest()
	}
	if t.activity == nil || params.Canceled {
		return
	}
	if main {
		t.activity.pageFailure = params.ErrorText
	} else if r.followed {
		t.activity.failed(r.String() + " failed with " + params.ErrorText)
	}
}

func (t *Tab) finish(r *request) {
	delete(t.network.requests, r.id)
	if r.followed && t.activity != nil {
		t.activity.finished(r)
	}
}

func (n *network) drop(gone func(*request) bool) {
	for id, r := range n.requests {
		if gone(r) {
			delete(n.requests, id)
		}
	}
}

// newPage forgets the last page's requests, and returns the status of the new one's response.
func (n *network) newPage(loader string) int {
	n.drop(func(r *request) bool { return r.id != loader })
	clear(n.unprompted)
	return n.documents[loader]
}

// SinceLastRequest is how long ago the tab last began a request.
func (t *Tab) SinceLastRequest() time.Duration {
	return locked(t, func() time.Duration { return time.Since(t.network.lastStarted) })
}
