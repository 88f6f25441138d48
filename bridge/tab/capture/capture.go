// Package capture keeps what a tab has logged, requested and streamed, within bounds.
package capture

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/log"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
)

// Log is one tab's capture. It is a page.Watcher.
type Log struct {
	mu        sync.Mutex
	mainFrame protocol.FrameID
	console   buffer[catalog.LogEntry]
	// logged counts console messages, whose objects the page holds on to until they are released.
	logged int
	chains buffer[*chain]
	// document is the request for the present page, which outlasts the buffer.
	document *chain
	streams  buffer[*stream]
	messages buffer[Message]
	// entries are the latest texts that tools have put in the tab's fields.
	entries []entry
}

// New returns an empty log. docs/network.md states these bounds.
func New() *Log {
	return &Log{
		console:  buffer[catalog.LogEntry]{most: 500, mostBytes: 1 << 20},
		chains:   buffer[*chain]{most: 500, mostBytes: 4 << 20},
		streams:  buffer[*stream]{most: 100, mostBytes: 1 << 20},
		messages: buffer[Message]{most: 500, mostBytes: 4 << 20},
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
	if !strings.HasPrefix(string(event.Method), "Network.") {
		l.onConsoleEvent(session, event)
		l.onPageEvent(session, event)
		return
	}
	params := cdp.Params[networkParams](event)
	l.onRequestEvent(session, string(event.Method), params)
	l.onStreamEvent(session, string(event.Method), params)
}

// Clear forgets the network, streams or console scope.
func (l *Log) Clear(scope string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch scope {
	case "network":
		l.chains.remove(func(*chain) bool { return true })
	case "console":
		l.console.remove(func(catalog.LogEntry) bool { return true })
	case "streams":
		l.streams.remove(func(s *stream) bool { s.MessageCount = 0; return s.Closed })
		l.messages.remove(func(Message) bool { return true })
	}
}

// Ids count across tabs, so that one tab's is never taken for another's.
var lastRequest, lastStream atomic.Int64

func nextID(prefix string, last *atomic.Int64) string { return fmt.Sprint(prefix, last.Add(1)) }

// IsID reports whether a name has the form of a request's or a stream's id.
func IsID(name string) bool { return strings.Trim(strings.TrimLeft(name, "rs"), "0123456789") == "" }

// buffer keeps the latest items, up to a count and a total size.
type buffer[T comparable] struct {
	most, mostBytes int
	items           []T
	sizes           []int
	bytes           int
}

func (b *buffer[T]) add(item T, size int) {
	b.items = append(b.items, item)
	b.sizes = append(b.sizes, 0)
	b.growAt(len(b.items)-1, size)
}

func (b *buffer[T]) grow(item T, size int) {
	if at := slices.Index(b.items, item); at >= 0 {
		b.growAt(at, size)
	}
}

func (b *buffer[T]) growAt(at, size int) {
	b.sizes[at] += size
	for b.bytes += size; len(b.items) > b.most || b.bytes > b.mostBytes; {
		b.removeAt(0)
	}
}

func (b *buffer[T]) removeAt(at int) {
	b.bytes -= b.sizes[at]
	b.items, b.sizes = slices.Delete(b.items, at, at+1), slices.Delete(b.sizes, at, at+1)
}

func (b *buffer[T]) remove(gone func(T) bool) {
	for at := len(b.items) - 1; at >= 0; at-- {
		if gone(b.items[at]) {
			b.removeAt(at)
		}
	}
}

// latest returns the newest item that passes a test.
func (b *buffer[T]) latest(test func(T) bool) (none T) {
	for _, item := range slices.Backward(b.items) {
		if test(item) {
			return item
		}
	}
	return none
}
