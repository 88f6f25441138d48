package cdp

import (
	"context"
	"fmt"

	"gateway/libs/problem"

	"github.com/chromedp/cdproto"
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"
)

// Session is the way to one target: the browser, a tab, or a frame in a process of its own.
type Session struct {
	conn *Conn
	id   target.SessionID
}

// ID is the browser's name for the session.
func (s *Session) ID() target.SessionID { return s.id }

// Child returns a session that the browser has attached.
func (s *Session) Child(id target.SessionID) *Session { return &Session{conn: s.conn, id: id} }

// Browser returns the session of the browser that the target is in.
func (s *Session) Browser() *Session { return s.conn.Browser() }

// Listen sets who gets the session's events. They come in order on the connection's one reader,
// so the listener may Post but must never wait.
func (s *Session) Listen(listener func(*Event)) {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	s.conn.listeners[s.id] = listener
}

// notRelayed is the code with which our extension refuses a command.
const notRelayed = -32099

// Pending is a command that has been sent.
type Pending struct {
	conn    *Conn
	session target.SessionID
	method  string
	answer  chan *cdproto.Message
	err     error
}

// Start sends a command without waiting. Commands reach the target in the order in which they were started.
func (s *Session) Start(method string, params any) *Pending {
	c := s.conn
	pending := &Pending{conn: c, session: s.id, method: method, answer: make(chan *cdproto.Message, 1)}
	message := &cdproto.Message{SessionID: s.id, Method: cdproto.MethodType(method)}
	message.Params, pending.err = Marshal(params)
	if pending.err != nil {
		return pending
	}
	c.mu.Lock()
	c.lastID++
	message.ID = c.lastID
	c.pending[message.ID] = pending
	c.mu.Unlock()
	if c.transport.Write(context.Background(), message) != nil {
		pending.err = ErrClosed
	}
	return pending
}

// Wait decodes the command's result into result, which may be nil. If ctx ends first, its cause is returned.
func (p *Pending) Wait(ctx context.Context, result any) error {
	if p.err != nil {
		return p.err
	}
	select {
	case message, answered := <-p.answer:
		switch {
		case !answered:
			return ErrDetached
		case message.Error != nil && message.Error.Code == notRelayed:
			return problem.New(problem.NotSupported, "an extension cannot do that: %s", message.Error.Message).
				Try("use gw-browser attach with remote debugging, or Gateway's own browser")
		case message.Error != nil:
			return fmt.Errorf("%s: %w", p.method, message.Error)
		case result == nil:
			return nil
		}
		return Unmarshal(message.Result, result)
	case <-p.conn.done:
		return ErrClosed
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Post sends a command whose result is not needed, or not yet.
func Post[P, R any](s *Session, command protocol.Command[P, R], params P) *Pending {
	return s.Start(command.Method, params)
}

// Call sends a command and waits for its result. Nothing is sent once ctx has ended.
func Call[P, R any](ctx context.Context, s *Session, command protocol.Command[P, R], params P) (result R, err error) {
	if ctx.Err() != nil {
		return result, context.Cause(ctx)
	}
	err = Post(s, command, params).Wait(ctx, &result)
	return result, err
}

// WaitAll waits for commands and returns the first error.
func WaitAll(ctx context.Context, commands ...*Pending) error {
	for _, command := range commands {
		if err := command.Wait(ctx, nil); err != nil {
			return err
		}
	}
	return nil
}
