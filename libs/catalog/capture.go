package catalog

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"gateway/libs/textfmt"
)

// ConsoleLogs lists what the tab has logged.
var ConsoleLogs = declare[ConsoleArgs, Logs](Entry{
	Name:   "get_console_logs",
	Topic:  inspection,
	Help:   "List this site's console messages and errors, with source-mapped stacks.",
	Traits: Traits{ReadOnly: true, OnTab: true, HUD: true},
})

// NetworkTraffic lists the tab's requests.
var NetworkTraffic = declare[TrafficArgs, Traffic](Entry{
	Name:   "get_network_traffic",
	Topic:  network,
	Help:   "List this site's requests, or show one whole.",
	Traits: Traits{ReadOnly: true, OnTab: true, HUD: true},
})

// QueryJSON selects part of a JSON value.
var QueryJSON = declare[QueryArgs, Queried](Entry{
	Name:   "query_json_data",
	Topic:  network,
	Help:   "Read part of a response, a stream's messages, a download or given JSON.",
	Traits: Traits{ReadOnly: true, OnTab: true},
})

// ListStreams lists the tab's WebSockets and event streams.
var ListStreams = declare[StreamsArgs, Streams](Entry{
	Name:   "list_realtime_streams",
	Topic:  network,
	Help:   "List the tab's WebSockets and event streams, for query_json_data.",
	Traits: Traits{ReadOnly: true, OnTab: true},
})

// ClearCapture forgets what has been captured.
var ClearCapture = declare[ClearArgs, Cleared](Entry{
	Name:   "clear_capture",
	Topic:  network,
	Help:   "Forget what the tab has captured.",
	Traits: Traits{Destructive: true, OnTab: true},
})

// ExportHAR gives the tab's requests as a HAR file.
var ExportHAR = declare[HARArgs, Exported](Entry{
	Name:   "export_har",
	Topic:  network,
	Help:   "Get the tab's requests as HAR 1.2, with cookies and credentials redacted.",
	Traits: Traits{OnTab: true, Switch: RecordingSwitch},
})

// ConsoleArgs are the arguments of get_console_logs.
type ConsoleArgs struct {
	Level string `json:"level,omitempty" enum:"error warning" help:"only this or worse"`
	Recent
}

// Recent holds the arguments that limit a list to its latest entries.
type Recent struct {
	Since Word `json:"since,omitempty" help:"last_action, or an age"`
	Limit *int `json:"limit,omitempty" doc:"the maximum number of results; default 50"`
	All   bool `json:"all,omitempty" doc:"also other sites, each repeat, the frames of libraries, and long bodies"`
}

// PageMark says that a new page begins with an entry of a list.
type PageMark struct {
	// Page is the page's URL.
	Page string `json:"page,omitempty"`
	// IsEarlier is set if the tab has left or reloaded that page since.
	IsEarlier bool `json:"earlierPage,omitempty"`
}

func (m PageMark) line() string {
	switch {
	case m.IsEarlier:
		return "-- earlier page: " + textfmt.Truncate(m.Page, 200)
	case m.Page != "":
		return "-- this page: " + textfmt.Truncate(m.Page, 200)
	}
	return ""
}

// repeatsText says how often an entry has occurred, if more than once.
func repeatsText(count int) string {
	if count < 2 {
		return ""
	}
	return fmt.Sprintf("(%d times)", count)
}

// otherSitesText says how many entries of a list are left out because they are from other sites.
func otherSitesText(count int) string {
	if count == 0 {
		return ""
	}
	return fmt.Sprintf("(and %d from other sites, which the option all lists)", count)
}

// LogEntry is a console message, a page error, or a warning from the browser.
type LogEntry struct {
	// Timestamp is in milliseconds since 1970. It is that of the last repeat.
	Timestamp int64  `json:"timestamp"`
	Level     string `json:"level"`
	Message   string `json:"message"`
	Trace
	// RequestID is the request that the message is about.
	RequestID string `json:"requestId,omitempty"`
	// Count is how often the message has occurred on its page. It is 0 for a single one.
	Count int `json:"count,omitempty"`
	PageMark
}

func (e LogEntry) String() string {
	first, rest, _ := strings.Cut(strings.TrimRight(e.Message, "\n"), "\n")
	heading := joinNonEmpty(" ", e.Level+":", joinNonEmpty(" · ", first, e.RequestID), repeatsText(e.Count))
	return lines(e.line(), heading, indent(lines(rest, e.Trace.String())))
}

// Logs is the result of get_console_logs, oldest first.
type Logs struct {
	Status
	Logs []LogEntry `json:"logs"`
	// OtherSites counts the messages that are left out because they are from other sites.
	OtherSites int `json:"otherSites,omitempty"`
}

// Text implements Result.
func (l *Logs) Text() string {
	return lines(listKeepingLast(l.Logs, "no messages", LogEntry.String), otherSitesText(l.OtherSites))
}

// TrafficArgs are the arguments of get_network_traffic.
type TrafficArgs struct {
	URLPattern   string `json:"url_pattern,omitempty" also:"pattern url requestid id" help:"part of the URL, a glob, /regex/, or an id such as r12"`
	Method       string `json:"method,omitempty" enum:"GET POST PUT DELETE PATCH HEAD OPTIONS" doc:"only this method"`
	ResourceType string `json:"resource_type,omitempty" also:"type" enum:"xhr fetch document script stylesheet image other" doc:"only this kind"`
	Failed       bool   `json:"failed,omitempty" doc:"only those that failed, or got an error status"`
	Recent
}

// Request is one exchange with a server. Each redirect is a separate Request.
type Request struct {
	ID           string `json:"requestId"`
	Method       string `json:"method"`
	URL          string `json:"url"`
	HTTPStatus   int    `json:"status"`
	ResourceType string `json:"resourceType"`
	MimeType     string `json:"mimeType,omitempty"`
	RequestTime  int64  `json:"requestTime"`
	DurationMs   int    `json:"responseDurationMs"`
	HasBody      bool   `json:"hasBody"`
	Bytes        int64  `json:"bytes"`
	Error        string `json:"error,omitempty"`
	// Blocked says why the browser has not sent the request, or has kept the response from the page.
	Blocked string `json:"blocked,omitempty"`
	// Count is how often the request was made on its page, with the same outcome. It is 0 for a single one.
	Count int `json:"count,omitempty"`
	PageMark
}

func (r Request) String() string { return lines(r.line(), r.describe(textfmt.Truncate(r.URL, 200))) }

// describe returns the request's line in a list, with url as its address.
func (r Request) describe(url string) string {
	if r.Blocked != "" {
		r.Error = "blocked by " + r.Blocked
	}
	outcome := cmp.Or(r.Error, "pending")
	if r.HTTPStatus != 0 {
		size := textfmt.Size(r.Bytes)
		response := fmt.Sprintf("%d %s %s, %d ms %s", r.HTTPStatus, r.MimeType, size, r.DurationMs, r.Error)
		outcome = collapseSpace(response)
	}
	return joinNonEmpty(" ", r.ID, r.ResourceType, r.Method, url, "→", outcome, repeatsText(r.Count))
}

// Traffic is the result of get_network_traffic, oldest first.
type Traffic struct {
	Status
	Count   int       `json:"count"`
	Traffic []Request `json:"traffic"`
	// OtherSites counts the requests that are left out because they are from other sites' pages.
	OtherSites int `json:"otherSites,omitempty"`
	// Details is set if one request was asked for by its ID.
	Details *RequestDetails `json:"details,omitempty"`
}

// Text implements Result.
func (t *Traffic) Text() string {
	if t.Details != nil {
		return textfmt.EscapeMarks(t.Details.String())
	}
	return lines(listKeepingLast(t.Traffic, "no requests", Request.String), otherSitesText(t.OtherSites))
}

// QueryArgs are the arguments of query_json_data.
type QueryArgs struct {
	Source   string   `json:"source,omitempty" enum:"network_payload stream_messages download_file inline_json" doc:"default network_payload"`
	SourceID Word     `json:"source_id,omitempty" also:"requestid streamid filename id" help:"an id, part of a URL, or a file name; default the latest"`
	Path     string   `json:"path,omitempty" also:"jsonpath query" help:"JSONPath, or a[*].b, a[0..3], a[?price < 300]"`
	View     string   `json:"view,omitempty" enum:"value schema keys summary" doc:"the value (default), or only its shape"`
	Limit    *int     `json:"limit,omitempty" doc:"the maximum number of items; default 25"`
	Filter   string   `json:"filter_predicate,omitempty" also:"filter" help:"such as price < 300"`
	JSON     JSONText `json:"json_string,omitempty" also:"json" doc:"the JSON, for inline_json"`
	Budget   *int     `json:"budget,omitempty" doc:"the maximum number of characters; default 12000, 0 for all"`
}

func (a *QueryArgs) check() error {
	switch {
	case a.Source == "" && a.JSON != "":
		a.Source = "inline_json"
	case a.JSON != "" && a.Source != "inline_json":
		return bad("json_string is given, but the source is %s", a.Source).Try("leave one of them out")
	case a.JSON == "" && a.Source == "inline_json":
		return bad("inline_json needs json_string").Try("add it")
	}
	return nil
}

// Queried is the result of query_json_data.
type Queried struct {
	Status
	Path string `json:"path"`
	View string `json:"view"`
	// MatchCount is the length of the list that was found, before the limit, or else 1 or 0.
	MatchCount int             `json:"matchCount"`
	Data       json.RawMessage `json:"data"`
	// Note says what was left out, or why nothing matched.
	Note string `json:"note,omitempty"`
}

// Text implements Result.
func (q *Queried) Text() string { return lines(string(q.Data), q.Note) }

// StreamsArgs are the arguments of list_realtime_streams.
type StreamsArgs struct {
	Type       string `json:"type,omitempty" enum:"websocket sse" doc:"only this kind"`
	ActiveOnly bool   `json:"active_only,omitempty" doc:"leave out closed streams"`
}

// Stream is a WebSocket or a stream of server-sent events.
type Stream struct {
	ID           string `json:"streamId"`
	Type         string `json:"type"`
	URL          string `json:"url"`
	Closed       bool   `json:"closed"`
	MessageCount int    `json:"messageCount"`
}

// Streams is the result of list_realtime_streams.
type Streams struct {
	Status
	Streams []Stream `json:"streams"`
}

// Text implements Result.
func (s *Streams) Text() string { return listKeepingLast(s.Streams, "no streams", Stream.String) }

func (s Stream) String() string {
	state := "open"
	if s.Closed {
		state = "closed"
	}
	return fmt.Sprintf("%s %s %s, %s, %d messages", s.ID, s.Type, textfmt.Truncate(s.URL, 200), state, s.MessageCount)
}

// ClearArgs are the arguments of clear_capture.
type ClearArgs struct {
	Scope    string `json:"scope,omitempty" enum:"all network streams console" doc:"default all, which is network and streams"`
	StreamID Word   `json:"stream_id,omitempty" doc:"only this stream's messages"`
}

func (a *ClearArgs) check() error {
	if a.StreamID != "" && a.Scope != "" && a.Scope != "streams" {
		return bad("stream_id is given, but the scope is %s", a.Scope).Try("leave one of them out")
	}
	return nil
}

// Cleared is the result of clear_capture.
type Cleared struct {
	MessageResult
	Cleared []string `json:"cleared"`
}

// HARArgs are the arguments of export_har.
type HARArgs struct {
	Pattern        string `json:"pattern,omitempty" also:"urlpattern url" doc:"part of the URL, a glob or /regex/"`
	Limit          *int   `json:"limit,omitempty" doc:"the maximum number of results; default 250"`
	Save           bool   `json:"save,omitempty" doc:"write a file in the state folder"`
	Path           string `json:"path,omitempty" also:"file" doc:"write this file"`
	IncludeSecrets bool   `json:"include_secrets,omitempty" doc:"redact nothing"`
}

// Exported is the result of export_har.
type Exported struct {
	Status
	Entries  int             `json:"entries"`
	HAR      json.RawMessage `json:"har,omitempty"`
	FilePath string          `json:"filePath,omitempty"`
}

// Text implements Result. A HAR that is over the budget has also been saved.
func (e *Exported) Text() string {
	if e.FilePath != "" {
		return fmt.Sprintf("%s (%d requests)", e.FilePath, e.Entries)
	}
	return string(e.HAR)
}
