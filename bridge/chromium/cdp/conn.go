// Package cdp is a client of the Chrome DevTools Protocol. It carries the protocol sessions of a browser, its tabs and
// their frames over one transport.
//
// It differs from chromedp's own client in two ways that Gateway needs: commands can be sent in order without waiting
// for each reply, and child sessions receive their events.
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

// ErrDetached is the error of a command whose tab or frame has gone.
var ErrDetached = errors.New("the session has ended")

// ErrClosed is the error of every command once the browser has exited or the connection has dropped.
var ErrClosed = problem.New(problem.NoBrowser, "the browser has closed, or its connection has dropped").
	Try("the next call brings it back")

// Event is a message from the browser that is not the reply to a command.
type Event = cdproto.Message

// Conn is a connection to a browser. It is safe for concurrent use.
type Conn struct {
	transport chromedp.Transport
	done      chan struct{}

	mu     sync.Mutex
	lastID int64
	// pending holds the commands that have no reply yet, by message id.
	pending   map[int64]*Pending
	listeners map[target.SessionID]func(*Event)
	// taps is replaced rather than modified, so it can be read without the lock.
	taps []*tap
}

// Open returns a connection over the transport, and starts the goroutine that reads from the transport.
func Open(transport chromedp.Transport) *Conn {
	c := &Conn{
		transport: transport,
		done:      make(chan struct{}),
		pending:   map[int64]*Pending{},
		listeners: map[target.SessionID]func(*Event){},
	}
	go c.read()
	return c
}

// Done returns a channel that is closed when the connection has ended.
func (c *Conn) Done() <-chan struct{} { return c.done }

// Close ends the connection. Commands that are waiting fail with ErrClosed.
func (c *Conn) Close() error { return c.transport.Close() }

// Sessions returns the number of sessions that have a listener.
func (c *Conn) Sessions() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.listeners)
}

// Browser returns the session of the browser itself.
func (c *Conn) Browser() *Session { return &Session{conn: c} }

// read is the connection's one reader. It runs until the transport fails.
func (c *Conn) read() {
	defer close(c.done)
	for {
		message := new(cdproto.Message)
		if c.transport.Read(context.Background(), message) != nil {
			return
		}
		c.dispatch(message)
	}
}

// dispatch passes a reply to its command, or an event to its session's listener. It drops any other message.
func (c *Conn) dispatch(message *cdproto.Message) {
	c.mu.Lock()
	command := c.pending[message.ID]
	listener := c.listeners[message.SessionID]
	taps := c.taps
	delete(c.pending, message.ID)
	c.mu.Unlock()
	if command != nil {
		command.reply <- message
		return
	}
	isEvent := message.ID == 0
	if !isEvent {
		return
	}
	for _, tap := range taps {
		tap.offer(message)
	}
	if string(message.Method) == target.DetachedFromTarget.Method {
		c.detach(Params[target.EventDetachedFromTarget](message).SessionID)
	}
	if listener != nil {
		deliver(listener, message)
	}
}

// deliver calls a listener. If the listener panics, only this event is lost.
func deliver(listener func(*Event), event *Event) {
	defer panics.Log(string(event.Method))
	listener(event)
}

// detach removes a session's listener and fails the session's commands, which the browser will never answer.
func (c *Conn) detach(session target.SessionID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.listeners, session)
	for id, command := range c.pending {
		if command.session == session {
			delete(c.pending, id)
			close(command.reply)
		}
	}
}

// Params decodes an event's parameters. It ignores errors, so a field whose type differs in this browser's version is
// left empty.
func Params[T any](event *Event) T {
	var params T
	_ = Unmarshal(event.Params, &params)
	return params
}

// Unmarshal decodes JSON from the browser. It accepts invalid Unicode, because a page's text may contain half of a
// surrogate pair.
func Unmarshal(data []byte, value any) error {
	return jsonv2.Unmarshal(data, value, chromedp.DefaultUnmarshalOptions)
}

// Marshal encodes a value as JSON for the browser.
func Marshal(value any) ([]byte, error) { return jsonv2.Marshal(value, chromedp.DefaultMarshalOptions) }
