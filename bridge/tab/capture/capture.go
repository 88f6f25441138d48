// Package capture logs a tab's console output, requests, WebSocket frames and server-sent events, and exports requests
// as HAR. Each log keeps only its newest items, and text that a tool has typed into a secret field is redacted when
// requests, console messages or stream messages are read. Exchange.Body, PageSource and Streams do not redact.
package capture

import (
	"cmp"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/debugger"
	"github.com/chromedp/cdproto/log"
	pagedomain "github.com/chromedp/cdproto/page"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/page"
)

// Log holds everything that has been captured in one tab. It is a page.Watcher, and is safe for concurrent use.
type Log struct {
	mu        sync.Mutex
	mainFrame protocol.FrameID
	page      PageLoad
	console   buffer[*ConsoleMessage]
	// consoleCalls counts the page's console calls, for releaseInterval.
	consoleCalls int
	chains       buffer[*chain]
	// document is the request for the current page. It is kept even after chains has evicted it.
	document *chain
	streams  buffer[*stream]
	messages buffer[Message]
	// entries are the latest texts that tools have entered into the tab's fields, oldest first.
	entries []entry
	// debuggerTurn holds a token while a ScriptReader has the debugger on, which lists the scripts in parsed.
	debuggerTurn chan struct{}
	parsed       []parsedScript
}

// New returns an empty log, with the limits that docs/network.md states.
func New() *Log {
	return &Log{
		console:  buffer[*ConsoleMessage]{maxItems: 500, maxBytes: 1 << 20},
		chains:   buffer[*chain]{maxItems: 500, maxBytes: 4 << 20},
		streams:  buffer[*stream]{maxItems: 100, maxBytes: 1 << 20},
		messages: buffer[Message]{maxItems: 500, maxBytes: 4 << 20},

		debuggerTurn: make(chan struct{}, 1),
	}
}

// Prepare implements page.Watcher.
func (l *Log) Prepare(tab *page.Tab, session *cdp.Session) {
	l.mainFrame = protocol.FrameID(tab.Target)
	cdp.Post(session, log.Enable, protocol.Empty{})
}

// Event implements page.Watcher.
func (l *Log) Event(session *cdp.Session, event *cdp.Event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	method := string(event.Method)
	switch {
	case strings.HasPrefix(method, "Network."):
		params := cdp.Params[networkParams](event)
		l.onRequestEvent(session, method, params)
		l.onStreamEvent(session, method, params)
	case method == pagedomain.FrameNavigated.Method:
		l.onNavigated(cdp.Params[pagedomain.EventFrameNavigated](event).Frame)
	case method == debugger.ScriptParsed.Method:
		l.onScriptParsed(session, cdp.Params[parsedScript](event))
	default:
		l.onConsoleEvent(session, event)
	}
}

// onNavigated ends whatever belonged to the previous page, if the frame is the main frame.
func (l *Log) onNavigated(frame *protocol.Frame) {
	if frame == nil || frame.ID != l.mainFrame {
		return
	}
	// The request for a document has the ID of its loader.
	l.document = l.findChain(string(frame.LoaderID))
	l.beginPage(cmp.Or(frame.UnreachableURL, frame.URL))
	l.endEntries()
	// The browser does not always report that the previous page's streams have closed.
	for _, s := range l.streams.items {
		s.Closed = true
		s.unparsed = nil
	}
}

// Clear empties one log, which scope names: "network", "console" or "streams". Open streams stay listed.
func (l *Log) Clear(scope string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch scope {
	case "network":
		l.chains.clear()
	case "console":
		l.console.clear()
	case "streams":
		l.messages.clear()
		l.streams.remove(func(s *stream) bool { return s.Closed })
		for _, s := range l.streams.items {
			s.MessageCount = 0
		}
	}
}

// The counters for IDs are shared by all tabs, so that an ID from one tab never names something in another.
var lastRequestID, lastStreamID atomic.Int64

func nextRequestID() string { return fmt.Sprint("r", lastRequestID.Add(1)) }

func nextStreamID() string { return fmt.Sprint("s", lastStreamID.Add(1)) }

// IsID reports whether a name has the form of a request's or a stream's ID, such as "r12", rather than part of a URL.
// The test is loose: any letters r and s followed by any digits pass, even if either part is missing.
func IsID(name string) bool {
	number := strings.TrimLeft(name, "rs")
	return strings.Trim(number, "0123456789") == ""
}
