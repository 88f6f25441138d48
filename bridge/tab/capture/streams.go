package capture

import (
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/network"

	"gateway/bridge/chromium/cdp"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

const (
	maxMessageBytes = 256 << 10
	// binaryOpcode marks a WebSocket frame with binary data. See RFC 6455, section 5.2.
	binaryOpcode = 2
)

// The values of Message.Direction, from the page's point of view.
const (
	directionSent     = "sent"
	directionReceived = "received"
)

// Message is a WebSocket frame or a server-sent event.
type Message struct {
	StreamID string `json:"streamId"`
	// Type is "websocket" or "sse".
	Type string `json:"type"`
	// Direction is "sent" or "received".
	Direction string `json:"direction"`
	// Timestamp is in Unix milliseconds.
	Timestamp int64 `json:"timestamp"`
	// Event is the name of a server-sent event.
	Event string `json:"event,omitempty"`
	// Data is base64 if Binary is true.
	Data      string `json:"data"`
	Binary    bool   `json:"binary,omitempty"`
	Truncated bool   `json:"truncated,omitempty"`
}

// stream is a WebSocket, or a response with server-sent events.
type stream struct {
	catalog.Stream
	browserID string

	// These are for an event stream that the page reads with fetch, which the log must parse itself.
	// unparsed holds the bytes that do not yet make a whole event.
	unparsed []byte
	// awaitsStart is true until the browser has supplied the bytes that come before unparsed.
	awaitsStart bool
}

func (l *Log) onStreamEvent(session *cdp.Session, method string, params networkParams) {
	if method == network.WebSocketCreated.Method {
		l.addStream(params.ID, "websocket", params.URL)
		return
	}
	if method == network.ResponseReceived.Method && params.Response.MimeType == "text/event-stream" {
		s := l.addStream(params.ID, "sse", params.Response.URL)
		if params.Type != "EventSource" {
			l.readFetchedStream(session, s)
		}
		return
	}
	s := l.streams.latest(func(s *stream) bool { return s.browserID == params.ID })
	if s == nil {
		return
	}
	switch method {
	case network.WebSocketFrameSent.Method:
		l.addMessage(s, frameMessage(directionSent, params.Response))
	case network.WebSocketFrameReceived.Method:
		l.addMessage(s, frameMessage(directionReceived, params.Response))
	case network.EventSourceMessageReceived.Method:
		l.addMessage(s, Message{Direction: directionReceived, Event: params.EventName, Data: params.Data})
	case network.DataReceived.Method:
		l.onStreamData(s, params.Data)
	case network.WebSocketClosed.Method, network.LoadingFinished.Method, network.LoadingFailed.Method:
		s.Closed = true
	}
}

func frameMessage(direction string, frame response) Message {
	return Message{Direction: direction, Data: frame.Payload, Binary: frame.Opcode == binaryOpcode}
}

func (l *Log) addStream(browserID, streamType, url string) *stream {
	s := &stream{
		Stream:    catalog.Stream{ID: nextStreamID(), Type: streamType, URL: textfmt.Truncate(url, maxURLLength)},
		browserID: browserID,
	}
	l.streams.add(s, len(s.URL))
	return s
}

// addMessage fills in the message's stream and time, and logs it.
func (l *Log) addMessage(s *stream, message Message) {
	message.StreamID = s.ID
	message.Type = s.Type
	message.Timestamp = time.Now().UnixMilli()
	message.Truncated = len(message.Data) > maxMessageBytes
	if message.Truncated {
		// The clone lets the rest of the data be garbage-collected.
		message.Data = strings.Clone(strings.ToValidUTF8(message.Data[:maxMessageBytes], ""))
	}
	s.MessageCount++
	l.messages.add(message, len(message.Data)+len(message.Event))
}

// Streams returns the logged streams, oldest first.
func (l *Log) Streams() []catalog.Stream {
	l.mu.Lock()
	defer l.mu.Unlock()
	all := []catalog.Stream{}
	for _, s := range l.streams.items {
		all = append(all, s.Stream)
	}
	return all
}

// findStream returns the stream whose ID is name, or else the newest stream whose URL contains name.
func (l *Log) findStream(name string) (*stream, error) {
	found := l.streams.latest(func(s *stream) bool { return s.ID == name })
	if found == nil && !IsID(name) {
		found = l.streams.latest(func(s *stream) bool { return strings.Contains(s.URL, name) })
	}
	if found == nil {
		return nil, problem.New(problem.NotFound, "this tab has no stream %.80q", name).
			Try("list_realtime_streams gives their ids")
	}
	return found, nil
}

// Messages returns a stream's messages, oldest first, with typed secrets redacted. name is the stream's ID or part of
// its URL, or "" for all streams.
func (l *Log) Messages(name string) ([]Message, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	messages := slices.Clone(l.messages.items)
	if name != "" {
		s, err := l.findStream(name)
		if err != nil {
			return nil, err
		}
		messages = slices.DeleteFunc(messages, func(m Message) bool { return m.StreamID != s.ID })
	}
	for _, secret := range l.secretEntries() {
		secret.redactStreamMessages(messages)
	}
	return messages, nil
}

// ClearStream deletes a stream's messages. name is the stream's ID or part of its URL.
func (l *Log) ClearStream(name string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	s, err := l.findStream(name)
	if err != nil {
		return err
	}
	s.MessageCount = 0
	l.messages.remove(func(m Message) bool { return m.StreamID == s.ID })
	return nil
}
