package cdp

import (
	"context"
	"fmt"

	"github.com/chromedp/cdproto"
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"gateway/libs/problem"
)

// codeNotRelayed is the error code with which Gateway's extension refuses a command that it cannot pass on.
const codeNotRelayed = -32099

// codeTabBlocked is the extension's error code for a tab that Chrome keeps it from debugging for now.
const codeTabBlocked = -32098

// Session is the protocol session of one target: the browser, a tab, a worker, or a frame in a process of its own.
type Session struct {
	conn *Conn
	id   target.SessionID
}

// ID returns the browser's id for the session. The browser's own session has the id "".
func (s *Session) ID() target.SessionID { return s.id }

// Child returns the session with the given id, which the browser has attached on the same connection.
func (s *Session) Child(id target.SessionID) *Session { return &Session{conn: s.conn, id: id} }

// Browser returns the session of the browser that contains the target.
func (s *Session) Browser() *Session { return s.conn.Browser() }

// Listen sets the function that receives the session's events, in place of any earlier listener. Events arrive in
// order on the connection's one reader, so the listener may call Post but must never wait for a reply.
func (s *Session) Listen(listener func(*Event)) {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	s.conn.listeners[s.id] = listener
}

// Pending is a command that has been sent and whose reply can be waited for once.
type Pending struct {
	conn    *Conn
	session target.SessionID
	method  string
	// reply is closed without a message if the session is detached.
	reply chan *cdproto.Message
	// sendErr is set if the command could not be sent.
	sendErr error
}

// Start sends a command without waiting for the reply. Commands reach the target in the order of the calls to Start.
func (s *Session) Start(method string, params any) *Pending {
	c := s.conn
	command := &Pending{conn: c, session: s.id, method: method, reply: make(chan *cdproto.Message, 1)}
	encoded, err := Marshal(params)
	if err != nil {
		command.sendErr = err
		return command
	}
	message := &cdproto.Message{SessionID: s.id, Method: cdproto.MethodType(method), Params: encoded}
	c.mu.Lock()
	c.lastID++
	message.ID = c.lastID
	c.pending[message.ID] = command
	c.mu.Unlock()
	if c.transport.Write(context.Background(), message) != nil {
		command.sendErr = ErrClosed
	}
	return command
}

// Wait waits for the reply and decodes it into result, which may be nil. If ctx ends first, Wait returns ctx's cause.
func (p *Pending) Wait(ctx context.Context, result any) error {
	if p.sendErr != nil {
		return p.sendErr
	}
	select {
	case reply, ok := <-p.reply:
		if !ok {
			return ErrDetached
		}
		return p.decode(reply, result)
	case <-p.conn.done:
		return ErrClosed
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (p *Pending) decode(reply *cdproto.Message, result any) error {
	switch {
	case reply.Error != nil && reply.Error.Code == codeNotRelayed:
		return problem.New(problem.NotSupported, "an extension cannot do that: %s", reply.Error.Message).
			Try("use gw-browser attach with remote debugging, or Gateway's own browser")
	case reply.Error != nil && reply.Error.Code == codeTabBlocked:
		return problem.New(problem.PageBusy, "%s", reply.Error.Message).
			Try("the tab is still yours: view it again, open a URL in it, or ask the person")
	case reply.Error != nil:
		return fmt.Errorf("%s: %w", p.method, reply.Error)
	case result == nil:
		return nil
	}
	return Unmarshal(reply.Result, result)
}

// Post sends a typed command without waiting for the reply. The caller may ignore the returned Pending.
func Post[P, R any](s *Session, command protocol.Command[P, R], params P) *Pending {
	return s.Start(command.Method, params)
}

// Call sends a typed command and waits for its result. It sends nothing if ctx has already ended.
func Call[P, R any](ctx context.Context, s *Session, command protocol.Command[P, R], params P) (R, error) {
	var result R
	if ctx.Err() != nil {
		return result, context.Cause(ctx)
	}
	err := Post(s, command, params).Wait(ctx, &result)
	return result, err
}

// WaitAll waits for the commands in order, and stops at the first error.
func WaitAll(ctx context.Context, commands ...*Pending) error {
	for _, command := range commands {
		if err := command.Wait(ctx, nil); err != nil {
			return err
		}
	}
	return nil
}
