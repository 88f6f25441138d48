package capture

import (
	"bytes"
	"context"
	"encoding/base64"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/network"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/internal/panics"
)

// The browser reports server-sent events only if the page reads them with EventSource. If the page uses fetch, the log
// asks for the response's bytes and parses them here. The format is specified at
// https://html.spec.whatwg.org/multipage/server-sent-events.html#event-stream-interpretation.

const (
	streamStartTimeout = time.Minute
	// fieldNamesRoom allows for the field names in an oversized event, so that its data still exceeds maxMessageBytes.
	fieldNamesRoom = 100
)

// readFetchedStream makes the browser include the stream's bytes in its data events, and adds the bytes that have
// arrived already.
func (l *Log) readFetchedStream(session *cdp.Session, s *stream) {
	s.awaitsStart = true
	id := network.RequestID(s.browserID)
	go func() {
		defer panics.Log("reading an event stream")
		start := startStreaming(session, id)
		l.mu.Lock()
		defer l.mu.Unlock()
		s.unparsed = slices.Concat(start, s.unparsed)
		s.awaitsStart = false
		l.parseEvents(s)
	}()
}

// startStreaming turns on streaming for a response, and returns the part of the body that has arrived so far.
func startStreaming(session *cdp.Session, id network.RequestID) []byte {
	ctx, cancel := context.WithTimeout(context.Background(), streamStartTimeout)
	defer cancel()
	params := network.StreamResourceContentParams{RequestID: id}
	started, err := cdp.Call(ctx, session, network.StreamResourceContent, params)
	if err == nil {
		return started.BufferedData
	}
	// The response has ended already. If its body is gone too, there is nothing to parse.
	whole, _ := cdp.Call(ctx, session, network.GetResponseBody, network.GetResponseBodyParams{RequestID: id})
	return whole.Body
}

func (l *Log) onStreamData(s *stream, encoded string) {
	data, _ := base64.StdEncoding.DecodeString(encoded) // The browser always sends valid base64.
	s.unparsed = append(s.unparsed, data...)
	l.parseEvents(s)
}

// parseEvents logs the whole events in s.unparsed, and leaves the unfinished event there.
func (l *Log) parseEvents(s *stream) {
	if s.awaitsStart || len(s.unparsed) == 0 {
		return
	}
	normalised := bytes.ReplaceAll(s.unparsed, []byte("\r\n"), []byte("\n"))
	blocks := bytes.Split(normalised, []byte("\n\n"))
	for _, block := range blocks[:len(blocks)-1] {
		if message, hasData := parseEvent(string(block)); hasData {
			l.addMessage(s, message)
		}
	}
	unfinished := blocks[len(blocks)-1]
	if len(unfinished) > 2*maxMessageBytes {
		// The event will be truncated anyway. Its last two bytes are kept, since they may begin its terminator.
		unfinished = slices.Concat(unfinished[:maxMessageBytes+fieldNamesRoom], unfinished[len(unfinished)-2:])
	}
	s.unparsed = bytes.Clone(unfinished)
}

// parseEvent parses the lines of one event. A block without a data field, such as a comment, is not an event.
func parseEvent(block string) (message Message, hasData bool) {
	message = Message{Direction: directionReceived, Event: "message"}
	var data []string
	for line := range strings.SplitSeq(block, "\n") {
		field, value, _ := strings.Cut(line, ":")
		value = strings.TrimPrefix(value, " ")
		switch field {
		case "event":
			message.Event = value
		case "data":
			data = append(data, value)
		}
	}
	message.Data = strings.Join(data, "\n")
	return message, data != nil
}
