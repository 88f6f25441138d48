package capture

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"gateway/bridge/security/redact"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

// Details returns one exchange in full, apart from its initiator. Credentials are redacted as in a HAR file. Each body
// is cut to maxBodyLength characters.
func (l *Log) Details(ctx context.Context, e Exchange, maxBodyLength int) *catalog.RequestDetails {
	w := harWriter{}
	details := &catalog.RequestDetails{
		Request:         e.Request,
		RequestHeaders:  w.headerList(e.requestHeaders),
		ResponseHeaders: w.headerList(e.response.Headers),
		ServedBy:        e.servedBy(),
		Timing:          e.phases(),
		Explanation:     w.redactRequestText(l.explainBlock(e)),
	}
	details.URL = w.redactRequestText(e.URL)
	if e.hasPostData {
		details.PostedBody = "(left out: " + unreadableBodyNote + ")"
		if e.hasPostedText() {
			details.PostedBody = cutBody(w.redactRequestText(e.postData), maxBodyLength)
		}
	}
	if e.HasBody && e.Blocked == "" {
		details.ResponseBody = e.responseText(ctx, maxBodyLength)
	}
	return details
}

func (e Exchange) responseText(ctx context.Context, maxLength int) string {
	body, err := e.Body(ctx)
	if err != nil {
		return "(left out: " + problem.From(err).Message + ")"
	}
	if !utf8.Valid(body) || slices.Contains(body, 0) {
		return fmt.Sprintf("(left out: %s that are not text)", textfmt.Size(int64(len(body))))
	}
	// The text is redacted before it is cut, because half a credential would not be recognised.
	start := strings.ToValidUTF8(string(body[:min(len(body), 2*maxBodyBytes)]), "")
	return cutBody(redact.Credentials(e.redactTypedSecrets(start)), maxLength)
}

func cutBody(text string, maxLength int) string {
	if utf8.RuneCountInString(text) <= maxLength {
		return text
	}
	return textfmt.Truncate(text, maxLength) + "\n(only its start)"
}

// headerList returns headers sorted by name, with a line for each value.
func (w *harWriter) headerList(all headers) []catalog.Header {
	list := []catalog.Header{}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		// The browser joins the values of a repeated header with line breaks.
		for value := range strings.SplitSeq(all[name], "\n") {
			list = append(list, catalog.Header{Name: name, Value: w.redactHeader(name, value)})
		}
	}
	return list
}

func (e Exchange) servedBy() string {
	switch {
	case e.response.FromServiceWorker:
		return "a service worker"
	case e.response.FromDiskCache || e.isFromMemoryCache:
		return "the cache"
	}
	return ""
}

// responseTiming has the ends of a request's phases, in milliseconds since the request began. An end is negative if
// there was no such phase.
type responseTiming struct {
	DNSStart     float64 `json:"dnsStart"`
	DNSEnd       float64 `json:"dnsEnd"`
	ConnectStart float64 `json:"connectStart"`
	ConnectEnd   float64 `json:"connectEnd"`
	SendStart    float64 `json:"sendStart"`
	SendEnd      float64 `json:"sendEnd"`
	HeadersEnd   float64 `json:"receiveHeadersEnd"`
}

// phases divides an exchange's duration. What came before the response and is in no other phase counts as queued.
func (e Exchange) phases() *catalog.RequestTiming {
	timing := e.response.Timing
	if timing == nil {
		return nil
	}
	phases := &catalog.RequestTiming{
		DNSMs:     int(timing.DNSEnd - timing.DNSStart),
		ConnectMs: int(timing.ConnectEnd - timing.ConnectStart),
		WaitMs:    int(timing.HeadersEnd - max(0, timing.SendStart)),
		ReceiveMs: e.DurationMs - e.waitMs,
	}
	phases.QueuedMs = max(0, e.waitMs-phases.DNSMs-phases.ConnectMs-phases.WaitMs)
	return phases
}

// blockedReasons rewords the browser's most common reasons for not sending a request, or for withholding its response.
var blockedReasons = map[string]string{
	"csp":           "the page's Content Security Policy",
	"mixed-content": "mixed content: an https page asked for an http address",
	"integrity":     "the page's integrity policy",
	"content-type":  "its content type",
	"inspector":     "a rule of Gateway's",
}

var wordStart = regexp.MustCompile(`([a-z])([A-Z])`)

// describeBlock says why the browser has blocked a request, or returns "" if it has not.
func describeBlock(params networkParams) string {
	if cors := params.CORSError; cors != nil {
		// The reason is a name such as MissingAllowOriginHeader.
		reason := strings.ToLower(wordStart.ReplaceAllString(cors.Reason, "$1 $2"))
		return strings.TrimSpace("CORS: " + reason + " " + textfmt.Truncate(cors.Parameter, maxConsoleURLLength))
	}
	if params.BlockedReason == "other" {
		return ""
	}
	if reworded, isKnown := blockedReasons[params.BlockedReason]; isKnown {
		return reworded
	}
	return params.BlockedReason
}

// explainBlock returns what the browser has logged about a blocked request, which names the header or the directive.
func (l *Log) explainBlock(e Exchange) string {
	if e.Blocked == "" {
		return ""
	}
	explanation := ""
	// The browser may log its reason just before it reports the request.
	for _, message := range l.Console() {
		isAboutIt := message.isFromBrowser && message.requestID == "" &&
			strings.Contains(message.Message, "'"+e.URL+"'")
		if isAboutIt && message.Page.Number == e.Page.Number {
			explanation = message.Message
			if message.Timestamp >= e.RequestTime {
				break
			}
		}
	}
	return explanation
}
