package capture

import (
	"cmp"
	"context"
	"encoding/base64"
	"net/http"
	"strings"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"gateway/bridge/chromium/cdp"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

const longestURL = 8000

type headers = map[string]string

// networkParams holds the fields that are needed of the Network domain's events.
type networkParams struct {
	ID        string           `json:"requestId"`
	LoaderID  string           `json:"loaderId"`
	FrameID   protocol.FrameID `json:"frameId"`
	Type      string           `json:"type"`
	Timestamp float64          `json:"timestamp"`
	Request   struct {
		URL      string  `json:"url"`
		Method   string  `json:"method"`
		Headers  headers `json:"headers"`
		PostData string  `json:"postData"`
		HasPost  bool    `json:"hasPostData"`
	} `json:"request"`
	Response   response  `json:"response"`
	Redirect   *response `json:"redirectResponse"`
	Headers    headers   `json:"headers"`
	DataLength int64     `json:"dataLength"`
	ErrorText  string    `json:"errorText"`
	URL        string    `json:"url"`
	EventName  string    `json:"eventName"`
	Data       string    `json:"data"`
}

// response is also a WebSocket's frame.
type response struct {
	URL        string  `json:"url"`
	Status     int     `json:"status"`
	StatusText string  `json:"statusText"`
	Protocol   string  `json:"protocol"`
	MimeType   string  `json:"mimeType"`
	Headers    headers `json:"headers"`
	Opcode     int     `json:"opcode"`
	Payload    string  `json:"payloadData"`
}

// chain is a request and its redirects, which the browser tells under one id.
type chain struct {
	id   string
	hops []*Exchange
	// sent and received are each hop's headers as they went over the wire, cookies included. They come in events of their own, in any order.
	sent, received []headers
}

// Exchange is one request and its response.
type Exchange struct {
	catalog.Request
	sent     headers
	postData string
	hasPost  bool
	response response
	// began is in the browser's seconds, and waitMs is how long the headers took.
	began  float64
	waitMs int

	session   *cdp.Session
	browserID string
	// secrets had been entered in the tab before it was sent, so its response may repeat them.
	secrets []secretEntry
}

func sizeOf(h headers) (size int) {
	for name, value := range h {
		size += len(name) + len(value) + 40
	}
	return size
}

var resourceTypes = map[string]bool{
	"xhr":        true,
	"fetch":      true,
	"document":   true,
	"script":     true,
	"stylesheet": true,
	"image":      true,
}

func (l *Log) onRequestEvent(session *cdp.Session, method string, params networkParams) {
	c := l.chains.latest(func(c *chain) bool { return c.id == params.ID })
	begins := method == network.RequestWillBeSent.Method
	// These never go over the wire.
	if begins && (strings.HasPrefix(params.Request.URL, "data:") || strings.HasPrefix(params.Request.URL, "chrome")) {
		return
	}
	if c == nil && (begins || method == network.RequestWillBeSentExtraInfo.Method) {
		c = &chain{id: params.ID}
		l.chains.add(c, 0)
	}
	if c == nil {
		return
	}
	l.chains.grow(c, sizeOf(params.Headers)+sizeOf(params.Response.Headers))
	switch {
	case method == network.RequestWillBeSentExtraInfo.Method:
		c.sent = append(c.sent, params.Headers)
	case method == network.ResponseReceivedExtraInfo.Method:
		c.received = append(c.received, params.Headers)
	case begins:
		l.begin(c, session, params)
	case len(c.hops) > 0:
		c.hops[len(c.hops)-1].update(session, method, params)
	}
}

func (l *Log) begin(c *chain, session *cdp.Session, params networkParams) {
	if params.Redirect != nil && len(c.hops) > 0 {
		c.hops[len(c.hops)-1].answered(*params.Redirect, params.Timestamp)
		l.chains.grow(c, sizeOf(params.Redirect.Headers))
	}
	request := params.Request
	kind := strings.ToLower(params.Type)
	if !resourceTypes[kind] {
		kind = "other"
	}
	hop := &Exchange{
		sent:      request.Headers,
		postData:  request.PostData,
		hasPost:   request.HasPost,
		began:     params.Timestamp,
		session:   session,
		browserID: c.id,
	}
	hop.Request = catalog.Request{
		ID: nextID(
			"r",
			&lastRequest,
		),
		Method:       request.Method,
		URL:          textfmt.Truncate(request.URL, longestURL),
		ResourceType: kind,
		RequestTime:  time.Now().UnixMilli(),
	}
	c.hops = append(c.hops, hop)
	l.chains.grow(c, len(hop.URL)+len(hop.postData)+sizeOf(hop.sent))
}

func (e *Exchange) answered(with response, at float64) {
	e.response = with
	e.HTTPStatus = with.Status
	e.MimeType = with.MimeType
	e.waitMs = max(0, int((at-e.began)*1000))
	e.DurationMs = e.waitMs
}

func (e *Exchange) update(session *cdp.Session, method string, params networkParams) {
	switch method {
	case network.ResponseReceived.Method:
		e.answered(params.Response, params.Timestamp)
		// The browser says nothing more of a body that the page does not read.
		e.HasBody = e.Method != http.MethodHead && e.HTTPStatus != 204 &&
			header(e.response.Headers, "Content-Length") != "0"
	case network.DataReceived.Method:
		e.Bytes += params.DataLength
	case network.LoadingFinished.Method, network.LoadingFailed.Method:
		// A frame's page begins in its parent's session, and ends in its own.
		e.session = session
		e.DurationMs = max(e.waitMs, int((params.Timestamp-e.began)*1000))
		if e.HTTPStatus == 0 || params.ErrorText != "net::ERR_ABORTED" {
			e.Error = params.ErrorText
		}
	}
}

func header(all headers, name string) string {
	for other, value := range all {
		if strings.EqualFold(other, name) {
			return value
		}
	}
	return ""
}

// Requests returns the exchanges that are kept, oldest first, without what was typed into secret fields.
func (l *Log) Requests() []Exchange {
	all, secrets := l.exchanges()
	for _, secret := range secrets {
		secret.hideInRequests(all)
	}
	return all
}

func (l *Log) exchanges() (all []Exchange, secrets []secretEntry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, c := range l.chains.items {
		for i, hop := range c.hops {
			whole := *hop
			if i < len(c.sent) {
				whole.sent = c.sent[i]
			}
			if i < len(c.received) {
				whole.response.Headers = c.received[i]
			}
			all = append(all, whole)
		}
	}
	return all, l.secretEntries()
}

// Served returns the present page as its server sent it.
func (l *Log) Served(ctx context.Context) ([]byte, error) {
	var request Exchange
	l.mu.Lock()
	if c := l.document; c != nil && len(c.hops) > 0 {
		request = *c.hops[len(c.hops)-1]
	}
	l.mu.Unlock()
	if request.ID == "" {
		return nil, problem.New(problem.NotFound, "this page did not come from a server or a file").
			Try("ask for html instead")
	}
	return request.Body(ctx)
}

// Body fetches the response's body from the browser, which keeps the latest ones.
func (e Exchange) Body(ctx context.Context) ([]byte, error) {
	if !e.HasBody {
		return nil, problem.New(problem.NotFound, "%s has no body: %s", e.ID, e).Try("choose another request")
	}
	got, err := cdp.Call(
		ctx,
		e.session,
		network.GetResponseBody,
		network.GetResponseBodyParams{RequestID: network.RequestID(e.browserID)},
	)
	if err != nil {
		return nil, cmp.Or[error](
			context.Cause(ctx),
			problem.New(problem.NotFound, "the browser does not hold the body of %s", e.ID).
				Try("it is still coming, is over 16 MiB, or has made room for later ones: have the page fetch it again"),
		)
	}
	return got.Body, nil
}

func decodeBase64(text string) []byte {
	data, _ := base64.StdEncoding.DecodeString(text) // The browser encoded it.
	return data
}
