package cdp

import (
	"slices"

	"github.com/chromedp/cdproto/target"
)

// tap receives one kind of event of one session.
type tap struct {
	session target.SessionID
	method  string
	receive func(*Event)
}

func (t *tap) offer(event *Event) {
	if event.SessionID == t.session && string(event.Method) == t.method {
		t.receive(event)
	}
}

// Tap passes the session's events of one method to receive, as well as to the listener, until stop is called. Like a
// listener, receive must never wait for a reply.
func (s *Session) Tap(method string, receive func(*Event)) (stop func()) {
	c := s.conn
	added := &tap{session: s.id, method: method, receive: receive}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.taps = append(slices.Clip(c.taps), added)
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.taps = slices.DeleteFunc(slices.Clone(c.taps), func(other *tap) bool { return other == added })
	}
}
