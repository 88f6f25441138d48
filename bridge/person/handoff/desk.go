// Package handoff stands between the agents and the person: who has each session, who is asking for help, and what has been done.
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

// Desk is safe for concurrent use.
type Desk struct {
	Timeline Timeline

	// changing keeps taking a session and handing it back apart, since both read its page.
	changing sync.Mutex

	mu          sync.Mutex
	holds       map[*session.Session]*hold
	working     map[*context.CancelCauseFunc]*session.Session
	requests    []*request
	lastRequest int
	viewers     int
}

type hold struct {
	mode    string
	since   time.Time
	changes func(context.Context) string
}

// New returns a desk at which nobody sits.
func New() *Desk {
	return &Desk{holds: map[*session.Session]*hold{}, working: map[*context.CancelCauseFunc]*session.Session{}}
}

const waitHint = "wait, and try again: the reply after they have handed it back says what they changed"

// ErrTaken ends a call that the person has cut short.
var ErrTaken = problem.New(problem.HumanInProgress, "the person took this session during the call, so part of it may have been done").
	Try(waitHint)

// Begin admits a call that changes a session's pages. Its context ends if the person takes the session.
func (d *Desk) Begin(ctx context.Context, s *session.Session) (_ context.Context, done func(), err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if held := d.holds[s]; held != nil {
		return nil, nil, problem.New(problem.HumanInProgress, "the person has %s, and nothing was done", map[string]string{catalog.Paused: "paused this session", catalog.TakenOver: "taken this session over"}[held.mode]).
			Try(waitHint)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	d.working[&cancel] = s
	return ctx, func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(d.working, &cancel)
		cancel(nil)
	}, nil
}

// Held says how the person has a session, or "".
func (d *Desk) Held(s *session.Session) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	if held := d.holds[s]; held != nil {
		return held.mode
	}
	return ""
}

// Hold gives a session to the person, if they do not have it yet, and returns once its agent's work has stopped.
func (d *Desk) Hold(ctx context.Context, s *session.Session, mode string) {
	d.changing.Lock()
	defer d.changing.Unlock()
	d.mu.Lock()
	held := d.holds[s]
	if held == nil {
		held = &hold{mode: mode, since: time.Now()}
		d.holds[s] = held
	} else if mode == catalog.Paused {
		held.mode = mode
	}
	for cancel, whose := range d.working {
		if whose == s {
			(*cancel)(ErrTaken)
		}
	}
	d.mu.Unlock()
	if held.changes == nil {
		held.changes = s.Watch(ctx, nil)
	}
}

// Release hands a session back, and reports whether the person had it in one of some modes. With tell set, its agent is told what has changed.
func (d *Desk) Release(ctx context.Context, s *session.Session, tell bool, modes ...string) bool {
	d.changing.Lock()
	defer d.changing.Unlock()
	d.mu.Lock()
	held := d.holds[s]
	d.mu.Unlock()
	if held == nil || !slices.Contains(modes, held.mode) {
		return false
	}
	if tell {
		s.Notify(
			fmt.Sprintf(
				"the person had this session for %.0f s, and has handed it back:\n%s",
				time.Since(held.since).Seconds(),
				held.changes(ctx),
			),
		)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.holds, s)
	return true
}

// abandonTime is how long a session stays taken over with no HUD open, so that a reload does not hand it back.
const abandonTime = 5 * time.Second

// Sit records an open HUD, until leave is called.
func (d *Desk) Sit() (leave func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.viewers++
	return func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.viewers--
		time.AfterFunc(abandonTime, func() {
			for _, s := range d.Holding() {
				if !d.Watched() {
					d.Release(context.Background(), s, true, catalog.TakenOver)
				}
			}
		})
	}
}

// Holding lists the sessions that the person has.
func (d *Desk) Holding() []*session.Session {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Collect(maps.Keys(d.holds))
}

// Watched reports whether a HUD is open.
func (d *Desk) Watched() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.viewers > 0
}
