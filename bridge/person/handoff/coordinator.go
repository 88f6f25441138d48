// Package handoff passes control of sessions between agents and the person. It tracks which sessions the person has
// paused or taken over, the agents' open requests for help, and the timeline of calls that the HUD shows.
package handoff

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"gateway/bridge/session"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// Coordinator knows who controls each session, and which requests for help are open. It is safe for concurrent use.
type Coordinator struct {
	Timeline Timeline

	// transferMu serialises Hold and Release, which both read the session's page without holding mu.
	transferMu sync.Mutex

	mu       sync.Mutex
	holds    map[*session.Session]*hold
	running  map[*runningCall]struct{}
	requests []*request
	// endedRequests has the latest requests that have ended, each with the state that it has ended in.
	endedRequests []catalog.HelpRequest
	lastRequestID int
	// viewers counts the open HUDs.
	viewers int
	// viewerLeftAt is when a HUD last closed.
	viewerLeftAt time.Time
}

// hold records that the person controls a session.
type hold struct {
	// mode is catalog.Paused or catalog.TakenOver.
	mode  string
	since time.Time
	// describeChanges says how the session's page has changed since the hold began.
	describeChanges func(context.Context) string
}

// runningCall is an agent's call that must stop if the person takes its session.
type runningCall struct {
	session *session.Session
	cancel  context.CancelCauseFunc
}

// New returns a Coordinator in which the agents control all sessions.
func New() *Coordinator {
	return &Coordinator{holds: map[*session.Session]*hold{}, running: map[*runningCall]struct{}{}}
}

const waitHint = "wait, and try again: the reply after they have handed it back says what they changed"

// ErrTaken is the cause with which a call is cancelled when the person takes its session.
var ErrTaken = problem.New(
	problem.HumanInProgress,
	"the person took this session during the call, so part of it may have been done",
).Try(waitHint)

// BeginCall admits a call that changes a session's pages, unless the person holds the session. The returned context is
// cancelled with ErrTaken if the person takes the session before done is called.
func (c *Coordinator) BeginCall(ctx context.Context, s *session.Session) (_ context.Context, done func(), err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if held := c.holds[s]; held != nil {
		action := "taken this session over"
		if held.mode == catalog.Paused {
			action = "paused this session"
		}
		refusal := problem.New(problem.HumanInProgress, "the person has %s, and nothing was done", action)
		return nil, nil, refusal.Try(waitHint)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	call := &runningCall{session: s, cancel: cancel}
	c.running[call] = struct{}{}
	return ctx, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.running, call)
		cancel(nil)
	}, nil
}

// HoldMode returns catalog.Paused or catalog.TakenOver if the person holds a session, and otherwise "".
func (c *Coordinator) HoldMode(s *session.Session) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if held := c.holds[s]; held != nil {
		return held.mode
	}
	return ""
}

// Hold gives a session to the person, and cancels its agent's running calls. It then reads the session's page, which
// waits for a cancelled call on that page to stop. A pause replaces a take-over, but a take-over does not replace a
// pause.
func (c *Coordinator) Hold(ctx context.Context, s *session.Session, mode string) {
	c.transferMu.Lock()
	defer c.transferMu.Unlock()
	c.mu.Lock()
	held := c.holds[s]
	if held == nil {
		held = &hold{mode: mode, since: time.Now()}
		c.holds[s] = held
	} else if mode == catalog.Paused {
		held.mode = mode
	}
	for call := range c.running {
		if call.session == s {
			call.cancel(ErrTaken)
		}
	}
	c.mu.Unlock()
	s.LeaveToPerson()
	s.ReleaseHeldInput("the person took the session")
	if held.describeChanges == nil {
		held.describeChanges = s.TrackChanges(ctx, nil)
	}
}

// Release hands a session back to its agent if the person holds it in one of modes, and reports whether it did.
// If notify is set, the agent's next reply says what the person has changed.
func (c *Coordinator) Release(ctx context.Context, s *session.Session, notify bool, modes ...string) bool {
	c.transferMu.Lock()
	defer c.transferMu.Unlock()
	c.mu.Lock()
	held := c.holds[s]
	c.mu.Unlock()
	if held == nil || !slices.Contains(modes, held.mode) {
		return false
	}
	s.ClosePickers(ctx)
	if notify {
		seconds := time.Since(held.since).Seconds()
		changes := held.describeChanges(ctx)
		s.Notify(fmt.Sprintf("the person had this session for %.0f s, and has handed it back:\n%s", seconds, changes))
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.holds, s)
	return true
}

// HeldSessions lists the sessions that the person holds.
func (c *Coordinator) HeldSessions() []*session.Session {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Collect(maps.Keys(c.holds))
}

// releaseDelay is how long a session stays taken over after the last HUD has closed, so that reloading the HUD does not
// hand the session back.
const releaseDelay = 5 * time.Second

// AddViewer counts a HUD as open until remove is called.
func (c *Coordinator) AddViewer() (remove func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.viewers++
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.viewers--
		c.viewerLeftAt = time.Now()
		time.AfterFunc(releaseDelay, c.releaseAbandoned)
	}
}

// releaseAbandoned hands back the taken-over sessions if no HUD has been open for releaseDelay. Paused sessions stay
// paused.
func (c *Coordinator) releaseAbandoned() {
	isAbandoned := func() bool {
		c.mu.Lock()
		defer c.mu.Unlock()
		return c.viewers == 0 && time.Since(c.viewerLeftAt) >= releaseDelay
	}
	for _, s := range c.HeldSessions() {
		if isAbandoned() {
			c.Release(context.Background(), s, true, catalog.TakenOver)
		}
	}
}

// HasViewers reports whether a HUD is open.
func (c *Coordinator) HasViewers() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.viewers > 0
}
