package capture

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/security/redact"
	"gateway/bridge/tab/source"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

const (
	maxURLLength = 8000
	// headerOverhead estimates the bytes of memory that a header takes besides its name and value.
	headerOverhead = 40
)

// resourceTypes are the values of Request.ResourceType. Every other type is reported as "other".
var resourceTypes = []string{"xhr", "fetch", "document", "script", "stylesheet", "image"}

type headers = map[string]string

// networkParams holds the fields that the log needs from the Network domain's events.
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
	Initiator  struct {
		URL    string              `json:"url"`
		Line   *int                `json:"lineNumber"`
		Column int                 `json:"columnNumber"`
		Stack  *runtime.StackTrace `json:"stack"`
	} `json:"initiator"`
	BlockedReason string `json:"blockedReason"`
	CORSError     *struct {
		Reason    string `json:"corsError"`
		Parameter string `json:"failedParameter"`
	} `json:"corsErrorStatus"`
}

// response holds the fields of an HTTP response, or of a WebSocket frame, which events report under the same name.
type response struct {
	URL        string  `json:"url"`
	Status     int     `json:"status"`
	StatusText string  `json:"statusText"`
	Protocol   string  `json:"protocol"`
	MimeType   string  `json:"mimeType"`
	Headers    headers `json:"headers"`
	Opcode     int     `json:"opcode"`
	Payload    string  `json:"payloadData"`

	Timing            *responseTiming `json:"timing"`
	FromDiskCache     bool            `json:"fromDiskCache"`
	FromServiceWorker bool            `json:"fromServiceWorker"`
}

// chain is a request and the redirects that follow it, which the browser reports under one ID.
type chain struct {
	browserID string
	hops      []*Exchange
	// These hold each hop's headers as they went over the network, including cookies. They arrive in separate events,
	// before or after the hop's other events.
	wireRequestHeaders, wireResponseHeaders []headers
}

// lastHop returns the chain's latest request, or nil if only its headers have been reported so far.
func (c *chain) lastHop() *Exchange {
	if len(c.hops) == 0 {
		return nil
	}
	return c.hops[len(c.hops)-1]
}

// Exchange is one request and its response.
type Exchange struct {
	catalog.Request
	Page PageLoad
	// Initiator is the stack of the script that made the request, or the place in the markup that did.
	Initiator []source.Frame

	requestHeaders headers
	// postData is empty despite hasPostData if the browser did not include the body in its event.
	postData    string
	hasPostData bool
	response    response
	// startedAt is in seconds on the browser's monotonic clock.
	startedAt float64
	// waitMs is how long the response's headers took to arrive.
	waitMs            int
	isFromMemoryCache bool

	// session and browserID identify the request to the browser, which holds the response's body.
	session   *cdp.Session
	browserID string
	// secrets were entered into the tab before the request was sent, so the response's body may repeat them.
	secrets []secretEntry
}

func headersSize(all headers) int {
	size := 0
	for name, value := range all {
		size += len(name) + len(value) + headerOverhead
	}
	return size
}

// headerValue returns the value of a header, whatever the case of its name, or "".
func headerValue(all headers, wanted string) string {
	for name, value := range all {
		if strings.EqualFold(name, wanted) {
			return value
		}
	}
	return ""
}

func (l *Log) findChain(browserID string) *chain {
	return l.chains.latest(func(c *chain) bool { return c.browserID == browserID })
}

func (l *Log) onRequestEvent(session *cdp.Session, method string, params networkParams) {
	startsHop := method == network.RequestWillBeSent.Method
	if startsHop && isInternalURL(params.Request.URL) {
		return
	}
	c := l.findChain(params.ID)
	if c == nil {
		canStartChain := startsHop || method == network.RequestWillBeSentExtraInfo.Method
		if !canStartChain {
			return
		}
		c = &chain{browserID: params.ID}
		l.chains.add(c, 0)
	}
	l.chains.grow(c, headersSize(params.Headers)+headersSize(params.Response.Headers))
	switch method {
	case network.RequestWillBeSent.Method:
		l.addHop(c, session, params)
	case network.RequestWillBeSentExtraInfo.Method:
		c.wireRequestHeaders = append(c.wireRequestHeaders, params.Headers)
	case network.ResponseReceivedExtraInfo.Method:
		c.wireResponseHeaders = append(c.wireResponseHeaders, params.Headers)
	default:
		if hop := c.lastHop(); hop != nil {
			hop.update(session, method, params)
		}
	}
}

// isInternalURL reports whether a URL is a data: URL, or has one of the browser's own schemes, such as chrome: or
// chrome-extension:. Requests for these URLs are not logged.
func isInternalURL(url string) bool {
	return strings.HasPrefix(url, "data:") || strings.HasPrefix(url, "chrome")
}

// addHop adds a request to a chain. If the request follows a redirect, its event also has the previous hop's response.
func (l *Log) addHop(c *chain, session *cdp.Session, params networkParams) {
	if previous := c.lastHop(); previous != nil && params.Redirect != nil {
		previous.setResponse(*params.Redirect, params.Timestamp)
		l.chains.grow(c, headersSize(params.Redirect.Headers))
	}
	resourceType := strings.ToLower(params.Type)
	if !slices.Contains(resourceTypes, resourceType) {
		resourceType = "other"
	}
	request := params.Request
	hop := &Exchange{
		Request: catalog.Request{
			ID:           nextRequestID(),
			Method:       request.Method,
			URL:          textfmt.Truncate(request.URL, maxURLLength),
			ResourceType: resourceType,
			RequestTime:  time.Now().UnixMilli(),
		},
		Page:           l.page,
		Initiator:      initiatorOf(session, params),
		requestHeaders: request.Headers,
		postData:       request.PostData,
		hasPostData:    request.HasPost,
		startedAt:      params.Timestamp,
		session:        session,
		browserID:      c.browserID,
	}
	c.hops = append(c.hops, hop)
	l.chains.grow(c, len(hop.URL)+len(hop.postData)+headersSize(hop.requestHeaders)+framesSize(hop.Initiator))
}

func initiatorOf(session *cdp.Session, params networkParams) []source.Frame {
	initiator := params.Initiator
	if initiator.Stack == nil && initiator.Line != nil {
		return []source.Frame{newFrame(session, "", initiator.URL, *initiator.Line, initiator.Column)}
	}
	return framesOf(session, initiator.Stack)
}

// PostedText returns the request's body, or "" if the browser has not included it in its event.
func (e Exchange) PostedText() string { return e.postData }

// hasPostedText reports whether the request's body is known, and is text. A NUL character is the sign of a binary body.
func (e Exchange) hasPostedText() bool {
	return e.postData != "" && !strings.ContainsRune(e.postData, 0)
}

// redactTypedSecrets removes from a response's text the secrets that were typed before its request.
func (e Exchange) redactTypedSecrets(text string) string {
	for _, secret := range e.secrets {
		text, _ = secret.redact(text, redact.IsDistinctive(secret.Value))
	}
	return text
}

// elapsedMs returns the time from the start of the request to the timestamp of one of its events.
func (e *Exchange) elapsedMs(timestamp float64) int { return int((timestamp - e.startedAt) * 1000) }

func (e *Exchange) setResponse(received response, timestamp float64) {
	e.response = received
	e.HTTPStatus = received.Status
	e.MimeType = received.MimeType
	e.waitMs = max(0, e.elapsedMs(timestamp))
	e.DurationMs = e.waitMs
}

// update applies an event about the progress of the response.
func (e *Exchange) update(session *cdp.Session, method string, params networkParams) {
	switch method {
	case network.ResponseReceived.Method:
		e.setResponse(params.Response, params.Timestamp)
		// The headers must decide this, because no further event comes for a body that the page does not read.
		isEmpty := e.HTTPStatus == http.StatusNoContent || headerValue(e.response.Headers, "Content-Length") == "0"
		e.HasBody = e.Method != http.MethodHead && !isEmpty
	case network.RequestServedFromCache.Method:
		e.isFromMemoryCache = true
	case network.DataReceived.Method:
		e.Bytes += params.DataLength
	case network.LoadingFinished.Method, network.LoadingFailed.Method:
		// The request for a frame's document begins in the parent's session, and ends in the frame's own session.
		e.session = session
		e.DurationMs = max(e.waitMs, e.elapsedMs(params.Timestamp))
		// A request has not failed if the page merely lost interest in the body.
		abortedAfterResponse := e.HTTPStatus != 0 && params.ErrorText == "net::ERR_ABORTED"
		if !abortedAfterResponse {
			e.Error = params.ErrorText
			e.Blocked = describeBlock(params)
		}
	}
}

// Requests returns copies of the logged exchanges, oldest first, with typed secrets redacted.
func (l *Log) Requests() []Exchange {
	exchanges, secrets := l.copyExchanges()
	for _, secret := range secrets {
		secret.redactRequests(exchanges)
	}
	return exchanges
}

// copyExchanges returns the exchanges with their wire headers, and the secrets to redact from them.
func (l *Log) copyExchanges() ([]Exchange, []secretEntry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var exchanges []Exchange
	for _, c := range l.chains.items {
		for i, hop := range c.hops {
			exchange := *hop
			if i < len(c.wireRequestHeaders) {
				exchange.requestHeaders = c.wireRequestHeaders[i]
			}
			if i < len(c.wireResponseHeaders) {
				exchange.response.Headers = c.wireResponseHeaders[i]
			}
			exchanges = append(exchanges, exchange)
		}
	}
	return exchanges, l.secretEntries()
}

// PageSource returns the current page's HTML as its server sent it.
func (l *Log) PageSource(ctx context.Context) ([]byte, error) {
	var exchange Exchange
	l.mu.Lock()
	if l.document != nil && l.document.lastHop() != nil {
		exchange = *l.document.lastHop()
	}
	l.mu.Unlock()
	if exchange.ID == "" {
		return nil, problem.New(problem.NotFound, "this page did not come from a server or a file").
			Try("ask for html instead")
	}
	return exchange.Body(ctx)
}

// Body fetches the response's body from the browser, which keeps only the most recent bodies.
func (e Exchange) Body(ctx context.Context) ([]byte, error) {
	if !e.HasBody {
		return nil, problem.New(problem.NotFound, "%s has no body: %s", e.ID, e).Try("choose another request")
	}
	params := network.GetResponseBodyParams{RequestID: network.RequestID(e.browserID)}
	got, err := cdp.Call(ctx, e.session, network.GetResponseBody, params)
	if err == nil {
		return got.Body, nil
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return nil, problem.New(problem.NotFound, "the browser does not hold the body of %s", e.ID).
		Try("it is still coming, is over 16 MiB, or has made room for later ones: have the page fetch it again")
}
