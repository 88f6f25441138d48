// Package cdptest provides an in-memory stand-in for the browser's end of a DevTools connection, for tests.
package cdptest

import (
	"context"
	"io"
	"slices"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/cdp"
)

// queueLength is how many replies and events may wait to be read.
const queueLength = 4096

// Command is a command that the client has sent.
type Command = cdproto.Message

// Peer is a chromedp.Transport that plays the browser. It is safe for concurrent use.
type Peer struct {
	onCommand func(*Peer, *Command)
	toClient  chan *cdproto.Message
	closed    chan struct{}
	closeOnce sync.Once

	mu       sync.Mutex
	commands []*Command
}

// NewPeer returns a peer that calls onCommand for each command, on the sender's goroutine. If onCommand is nil,
// commands stay unanswered until the test answers them.
func NewPeer(onCommand func(*Peer, *Command)) *Peer {
	return &Peer{onCommand: onCommand, toClient: make(chan *cdproto.Message, queueLength), closed: make(chan struct{})}
}

// ReplyEmpty is an onCommand function that gives every command an empty result.
func ReplyEmpty(peer *Peer, command *Command) { peer.Reply(command, struct{}{}) }

// Reply answers a command with a result.
func (p *Peer) Reply(command *Command, result any) {
	p.toClient <- &cdproto.Message{ID: command.ID, SessionID: command.SessionID, Result: mustMarshal(result)}
}

// Fail answers a command with an error.
func (p *Peer) Fail(command *Command, code int64, text string) {
	failure := &cdproto.Error{Code: code, Message: text}
	p.toClient <- &cdproto.Message{ID: command.ID, SessionID: command.SessionID, Error: failure}
}

// Emit sends an event of a session.
func (p *Peer) Emit(session target.SessionID, method string, params any) {
	p.toClient <- &cdproto.Message{SessionID: session, Method: cdproto.MethodType(method), Params: mustMarshal(params)}
}

// Commands returns the commands that have been sent, in order. If methods are given, it returns only those commands.
func (p *Peer) Commands(methods ...string) []*Command {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.commands), func(command *Command) bool {
		return len(methods) > 0 && !slices.Contains(methods, string(command.Method))
	})
}

// Read implements chromedp.Transport.
func (p *Peer) Read(_ context.Context, message *cdproto.Message) error {
	select {
	case next := <-p.toClient:
		*message = *next
		return nil
	case <-p.closed:
		return io.EOF
	}
}

// Write implements chromedp.Transport.
func (p *Peer) Write(_ context.Context, command *Command) error {
	select {
	case <-p.closed:
		return io.ErrClosedPipe
	default:
	}
	p.mu.Lock()
	p.commands = append(p.commands, command)
	p.mu.Unlock()
	if p.onCommand != nil {
		p.onCommand(p, command)
	}
	return nil
}

// Close implements chromedp.Transport. A test also calls it to drop the connection.
func (p *Peer) Close() error {
	p.closeOnce.Do(func() { close(p.closed) })
	return nil
}

func mustMarshal(value any) []byte {
	data, err := cdp.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}
