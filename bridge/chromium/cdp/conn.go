// Package cdp multiplexes DevTools protocol sessions over one transport. Unlike chromedp's own calls,
// commands can be sent in order without waiting for each, and child sessions get their events.
package cdp

import (
	"context"
	"errors"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"gateway/bridge/internal/panics"
	"gateway/libs/problem"
)

// ErrDetached is the answer of a session whose tab or frame has gone.
var ErrDetached = errors.New("the session has ended")

// ErrClosed is the answer once the browser has gone.
var ErrClosed = problem.New(problem.NoBrowser, "the browser has closed, or its connection has dropped").
	Try("the next call brings it back")

// Event is a message that no command asked for.
type Event = cdproto.Message

// Conn is a connection to a browser.
type Conn struct {
	transport chromedp.Transport
	done      chan struct{}

	mu        sync.Mutex
	lastID    int64
	pending   map[int64]*Pending
	listeners map[target.SessionID]func(*Event)
}

// Open starts reading from a transport.
func Open(transport chromedp.Transport) *Conn {
	c := &Conn{
		transport: transport, done: make(chan struct{}),
		pending: map[int64]*Pending{}, listeners: map[target.SessionID]func(*Event){},
	}
	go c.read()
	return c
}

// Done is closed when the connection ends.
func (c *Conn) Done() <-chan struct{} { return c.done }

// Close ends the connection.
func (c *Conn) Close() error { return c.transport.Close() }

// Sessions counts the sessions that are being listened to.
func (c *Conn) Sessions() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.listeners)
}

// Browser returns the session that is about no target.
func (c *Conn) Browser() *Session { return &Session{conn: c} }

func (c *Conn) read() {
	defer close(c.done)
	for {
		message := new(cdproto.Message)
		if c.transport.Read(context.Background(), message) != nil {
			return
		}
		c.mu.Lock()
		pending := c.pending[message.ID]
		listener := c.listeners[message.SessionID]
		delete(c.pending, message.ID)
		c.mu.Unlock()
		switch {
		case pending != nil:
			pending.answer <- message
		case message.ID == 0:
			if string(message.Method) == target.DetachedFromTarget.Method {
				c.detach(Params[target.EventDetachedFromTarget](message).SessionID)
			}
			if listener != nil {
				deliver(listener, message)
			}
		}
	}
}

// deliver loses only this event if its listener panics.
func deliver(listener func(*Event), event *Event) {
	defer panics.Log(string(event.Method))
	listener(event)
}

// detach fails a session's commands, which the browser will never answer.
func (c *Conn) detach(session target.SessionID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.listeners, session)
	for id, pending := range c.pending {
		if pending.session == session {
			delete(c.pending, id)
			close(pending.answer)
		}
	}
}

// Params decodes an event's parameters. A field that the browser has changed the type of is left empty.
func Params[T any](event *Event) (params T) {
	_ = jsonv2.Unmarshal(event.Params, &params, chromedp.DefaultUnmarshalOptions)
	return params
}

// Unmarshal decodes JSON from a page, which may hold half of a surrogate pair.
func Unmarshal(data []byte, value any) error {
	return jsonv2.Unmarshal(data, value, chromedp.DefaultUnmarshalOptions)
}

// Marshal encodes a value for a page.
func Marshal(value any) ([]byte, error) { return jsonv2.Marshal(value, chromedp.DefaultMarshalOptions) }
