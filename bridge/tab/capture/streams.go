package capture

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/internal/panics"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

const (
	longestFrame = 256 << 10
	binaryFrame  = 2
)

// Message is a WebSocket's frame or a server-sent event.
type Message struct {
	StreamID  string `json:"streamId"`
	Type      string `json:"type"`
	Direction string `json:"direction"`
	Timestamp int64  `json:"timestamp"`
	Event     string `json:"event,omitempty"`
	// Data is base64 if Binary is set.
	Data      string `json:"data"`
	Binary    bool   `json:"binary,omitempty"`
	Truncated bool   `json:"truncated,omitempty"`
}

type stream struct {
	catalog.Stream
	browserID string
	// For events that the page reads with fetch: the bytes that are no whole event yet, and whether earlier ones are still to come.
	unparsed []byte
	behind   bool
}

func (l *Log) onPageEvent(_ *cdp.Session, event *cdp.Event) {
	if string(event.Method) != page.FrameNavigated.Method {
		return
	}
	if frame := cdp.Params[page.EventFrameNavigated](event).Frame; frame != nil && frame.ID == l.mainFrame {
		l.document = l.chains.latest(func(c *chain) bool { return c.id == string(frame.LoaderID) })
		l.endEntries()
		// A page that is left does not always say that its streams have ended.
		for _, s := range l.streams.items {
			s.Closed, s.unparsed = true, nil
		}
	}
}

func (l *Log) open(id, kind, url string) *stream {
	s := &stream{
		browserID: id,
		Stream:    catalog.Stream{ID: nextID("s", &lastStream), Type: kind, URL: textfmt.Truncate(url, longestURL)},
	}
	l.streams.add(s, len(s.URL))
	return s
}

func (l *Log) onStreamEvent(session *cdp.Session, method string, params networkParams) {
	s := l.streams.latest(func(s *stream) bool { return s.browserID == params.ID })
	switch {
	case method == network.WebSocketCreated.Method:
		l.open(params.ID, "websocket", params.URL)
	case method == network.ResponseReceived.Method && params.Response.MimeType == "text/event-stream":
		s = l.open(params.ID, "sse", params.Response.URL)
		if params.Type != "EventSource" {
			l.readFetched(session, s)
		}
	case s == nil:
	case method == network.WebSocketFrameSent.Method:
		l.record(
			s,
			Message{Direction: "sent", Data: params.Response.Payload, Binary: params.Response.Opcode == binaryFrame},
		)
	case method == network.WebSocketFrameReceived.Method:
		l.record(
			s,
			Message{
				Direction: "received",
				Data:      params.Response.Payload,
				Binary:    params.Response.Opcode == binaryFrame,
			},
		)
	case method == network.EventSourceMessageReceived.Method:
		l.record(s, Message{Direction: "received", Event: params.EventName, Data: params.Data})
	case method == network.DataReceived.Method:
		s.unparsed = append(s.unparsed, decodeBase64(params.Data)...)
		l.parseEvents(s)
	case method == network.WebSocketClosed.Method || method == network.LoadingFinished.Method || method == network.LoadingFailed.Method:
		s.Closed = true
	}
}

func (l *Log) record(s *stream, message Message) {
	message.StreamID, message.Type, message.Timestamp = s.ID, s.Type, time.Now().UnixMilli()
	message.Truncated = len(message.Data) > longestFrame
	if message.Truncated {
		message.Data = strings.Clone(strings.ToValidUTF8(message.Data[:longestFrame], ""))
	}
	s.MessageCount++
	l.messages.add(message, len(message.Data)+len(message.Event))
}

// readFetched has the browser pass on the bytes of an event stream that it does not parse itself.
func (l *Log) readFetched(session *cdp.Session, s *stream) {
	s.behind = true
	id := network.RequestID(s.browserID)
	go func() {
		defer panics.Log("reading an event stream")
		ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
		defer cancel()
		started, err := cdp.Call(
			ctx,
			session,
			network.StreamResourceContent,
			network.StreamResourceContentParams{RequestID: id},
		)
		early := started.BufferedData
		if err != nil {
			// It has ended already.
			whole, _ := cdp.Call(ctx, session, network.GetResponseBody, network.GetResponseBodyParams{RequestID: id})
			early = whole.Body
		}
		l.mu.Lock()
		defer l.mu.Unlock()
		s.unparsed = slices.Concat(early, s.unparsed)
		s.behind = false
		l.parseEvents(s)
	}()
}

// parseEvents records the events that are whole. See https://html.spec.whatwg.org/multipage/server-sent-events.html#event-stream-interpretation.
func (l *Log) parseEvents(s *stream) {
	if s.behind || len(s.unparsed) == 0 {
		return
	}
	blocks := bytes.Split(bytes.ReplaceAll(s.unparsed, []byte("\r\n"), []byte("\n")), []byte("\n\n"))
	for _, block := range blocks[:len(blocks)-1] {
		message := Message{Direction: "received", Event: "message"}
		data := []string(nil)
		for line := range strings.SplitSeq(string(block), "\n") {
			switch field, value, _ := strings.Cut(line, ":"); field {
			case "event":
				message.Event = strings.TrimPrefix(value, " ")
			case "data":
				data = append(data, strings.TrimPrefix(value, " "))
			}
		}
		message.Data = strings.Join(data, "\n")
		if data != nil {
			l.record(s, message)
		}
	}
	rest := blocks[len(blocks)-1]
	if len(rest) > 2*longestFrame {
		rest = slices.Concat(rest[:longestFrame+100], rest[len(rest)-2:])
	}
	s.unparsed = bytes.Clone(rest)
}

// Streams returns the streams that are kept, oldest first.
func (l *Log) Streams() []catalog.Stream {
	l.mu.Lock()
	defer l.mu.Unlock()
	all := []catalog.Stream{}
	for _, s := range l.streams.items {
		all = append(all, s.Stream)
	}
	return all
}

// streamNamed finds a stream by its id or part of its URL.
func (l *Log) streamNamed(name string) (*stream, error) {
	for _, test := range []func(*stream) bool{func(s *stream) bool { return s.ID == name }, func(s *stream) bool { return !IsID(name) && strings.Contains(s.URL, name) }} {
		if s := l.streams.latest(test); s != nil {
			return s, nil
		}
	}
	return nil, problem.New(problem.NotFound, "this tab has no stream %.80q", name).
		Try("list_realtime_streams gives their ids")
}

// Messages returns one stream's messages, or for "" all, oldest first.
func (l *Log) Messages(name string) ([]Message, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	messages := slices.Clone(l.messages.items)
	if name != "" {
		s, err := l.streamNamed(name)
		if err != nil {
			return nil, err
		}
		messages = slices.DeleteFunc(messages, func(m Message) bool { return m.StreamID != s.ID })
	}
	for _, secret := range l.secretEntries() {
		secret.hideInMessages(messages)
	}
	return messages, nil
}

// ClearStream forgets one stream's messages.
func (l *Log) ClearStream(name string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	s, err := l.streamNamed(name)
	if err == nil {
		s.MessageCount = 0
		l.messages.remove(func(m Message) bool { return m.StreamID == s.ID })
	}
	return err
}
