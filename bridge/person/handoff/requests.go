package handoff

import (
	"context"
	"fmt"
	"slices"
	"time"

	"gateway/bridge/session"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

type request struct {
	catalog.HelpRequest
	session *session.Session
	ended   chan catalog.Ending
}

// Ask opens a request in the place of the session's last one, and waits for its end. opened is called once it can be answered.
func (d *Desk) Ask(
	ctx context.Context,
	s *session.Session,
	reason string,
	timeout time.Duration,
	opened func(catalog.HelpRequest),
) catalog.Ending {
	began := time.Now()
	asked := &request{session: s, ended: make(chan catalog.Ending, 1), HelpRequest: catalog.HelpRequest{
		Session: s.Name, Isolated: s.Caller.Isolated, Reason: reason,
		RequestedAt: began.UnixMilli(), TimeoutSeconds: int(timeout.Seconds()), State: catalog.Pending,
	}}
	if tab := s.InUse(); tab != nil {
		asked.URL = tab.URL()
	}
	d.mu.Lock()
	d.end(
		func(old *request) bool { return old.session == s },
		catalog.Ending{State: catalog.Declined, By: "agent", Notes: "a new request has taken its place"},
	)
	d.lastRequest++
	asked.ID = fmt.Sprint("h", d.lastRequest)
	d.requests = append(d.requests, asked)
	d.mu.Unlock()
	opened(asked.HelpRequest)
	ending := catalog.Ending{State: catalog.Declined}
	select {
	case ending = <-asked.ended:
	case <-time.After(timeout):
		ending.State = catalog.TimedOut
	case <-ctx.Done():
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	// An answer may have come just now.
	d.end(func(other *request) bool { return other == asked }, ending)
	if len(asked.ended) > 0 {
		ending = <-asked.ended
	}
	ending.ElapsedSeconds = int(time.Since(began).Seconds())
	return ending
}

// end runs with the desk locked.
func (d *Desk) end(picks func(*request) bool, ending catalog.Ending) bool {
	at := slices.IndexFunc(d.requests, picks)
	if at >= 0 {
		d.requests[at].ended <- ending
		d.requests = slices.Delete(d.requests, at, at+1)
	}
	return at >= 0
}

// Withdraw ends a request, by its id or else its session, as an agent. The person keeps the session if they have it.
func (d *Desk) Withdraw(s *session.Session, id, notes string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.end(
		func(r *request) bool { return r.ID == id || id == "" && r.session == s },
		catalog.Ending{State: catalog.Resolved, By: "agent", Notes: notes},
	)
}

// Answer ends a request as the person, and hands back a session that they have taken over for it.
func (d *Desk) Answer(ctx context.Context, args catalog.AnswerArgs) error {
	named := func(r *request) bool { return r.ID == args.ID }
	d.mu.Lock()
	var asker *session.Session
	if at := slices.IndexFunc(d.requests, named); at >= 0 {
		asker = d.requests[at].session
	}
	d.mu.Unlock()
	// The request's own answer says what has changed.
	d.Release(ctx, asker, false, catalog.TakenOver)
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.end(
		named,
		catalog.Ending{
			State: map[bool]string{false: catalog.Resolved, true: catalog.Declined}[args.Cancel],
			By:    "person",
			Notes: args.Note,
		},
	) {
		return problem.New(problem.NotFound, "no request %.20q is open", args.ID).
			Try("it may have run out; gw-browser answer lists those that are")
	}
	return nil
}

// Requests lists a session's open requests, or for nil everyone's.
func (d *Desk) Requests(s *session.Session) []catalog.HelpRequest {
	d.mu.Lock()
	defer d.mu.Unlock()
	open := []catalog.HelpRequest{}
	for _, r := range d.requests {
		if s == nil || r.session == s {
			open = append(open, r.HelpRequest)
		}
	}
	return open
}

// Dismiss ends every request, for a host that is ending.
func (d *Desk) Dismiss() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for len(d.requests) > 0 {
		d.end(func(*request) bool { return true }, catalog.Ending{State: catalog.Declined})
	}
}
