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

const (
	// MaxRequestSeconds is the longest that a request for help may stay open.
	MaxRequestSeconds = 1800
	maxEndedRequests  = 10
)

// request is an agent's open request for the person's help.
type request struct {
	catalog.HelpRequest
	session *session.Session
	// ended receives the request's one ending.
	ended chan catalog.HelpOutcome
}

// Ask opens a request for help, and waits until it is answered, is withdrawn, times out or ctx ends. The request
// replaces any that the session has open. onOpen is called as soon as the request can be answered.
func (c *Coordinator) Ask(
	ctx context.Context,
	s *session.Session,
	reason string,
	timeout time.Duration,
	onOpen func(catalog.HelpRequest),
) catalog.HelpOutcome {
	began := time.Now()
	req := &request{
		HelpRequest: catalog.HelpRequest{
			Session:        s.Name,
			Isolated:       s.Caller.Isolated,
			Reason:         reason,
			RequestedAt:    began.UnixMilli(),
			TimeoutSeconds: int(timeout.Seconds()),
			State:          catalog.Pending,
		},
		session: s,
		ended:   make(chan catalog.HelpOutcome, 1),
	}
	if tab := s.LastUsedTab(); tab != nil {
		req.URL = tab.URL()
	}
	c.addRequest(req)
	s.LeaveToPerson()
	onOpen(req.HelpRequest)

	ending := catalog.HelpOutcome{State: catalog.Declined}
	select {
	case ending = <-req.ended:
	case <-time.After(timeout):
		ending.State = catalog.TimedOut
	case <-ctx.Done():
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	// An answer that has arrived at the same moment wins over the timeout.
	c.endRequest(func(other *request) bool { return other == req }, ending)
	if len(req.ended) > 0 {
		ending = <-req.ended
	}
	ending.ElapsedSeconds = int(time.Since(began).Seconds())
	return ending
}

// addRequest gives req an ID and lists it in place of its session's open request.
func (c *Coordinator) addRequest(req *request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	replaced := catalog.HelpOutcome{State: catalog.Declined, By: "agent", Notes: "a new request has taken its place"}
	c.endRequest(func(old *request) bool { return old.session == req.session }, replaced)
	c.lastRequestID++
	req.ID = fmt.Sprint("h", c.lastRequestID)
	c.requests = append(c.requests, req)
}

// endRequest ends the first open request that matches, and reports whether there was one. The caller holds c.mu.
func (c *Coordinator) endRequest(matches func(*request) bool, ending catalog.HelpOutcome) bool {
	i := slices.IndexFunc(c.requests, matches)
	if i < 0 {
		return false
	}
	c.requests[i].ended <- ending
	ended := c.requests[i].HelpRequest
	ended.State = ending.State
	excess := max(0, len(c.endedRequests)+1-maxEndedRequests)
	c.endedRequests = append(c.endedRequests[excess:], ended)
	c.requests = slices.Delete(c.requests, i, i+1)
	return true
}

// Withdraw ends a request on an agent's behalf, and reports whether it was open. An empty id means the request of the
// session s. If the person holds the session, they keep it.
func (c *Coordinator) Withdraw(s *session.Session, id, notes string) bool {
	matches := func(r *request) bool { return r.ID == id || (id == "" && r.session == s) }
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.endRequest(matches, catalog.HelpOutcome{State: catalog.Resolved, By: "agent", Notes: notes})
}

// Answer ends a request on the person's behalf. If they have taken its session over, the session is handed back.
func (c *Coordinator) Answer(ctx context.Context, args catalog.AnswerArgs) error {
	matches := func(r *request) bool { return r.ID == args.ID }
	var asker *session.Session
	c.mu.Lock()
	if i := slices.IndexFunc(c.requests, matches); i >= 0 {
		asker = c.requests[i].session
	}
	c.mu.Unlock()
	// The agent needs no notice, because the reply to its request says what has changed.
	c.Release(ctx, asker, false, catalog.TakenOver)

	ending := catalog.HelpOutcome{State: catalog.Resolved, By: "person", Notes: args.Note}
	if args.Cancel {
		ending.State = catalog.Declined
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.endRequest(matches, ending) {
		return problem.New(problem.NotFound, "no request %.20q is open", args.ID).
			Try("it may have timed out; gw-browser answer lists the open requests")
	}
	return nil
}

// Requests lists the open requests of a session, or of all sessions if s is nil.
func (c *Coordinator) Requests(s *session.Session) []catalog.HelpRequest {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.openRequests(s)
}

// OpenAndEndedRequests lists the open requests of all sessions and the latest that have ended, as of one moment.
func (c *Coordinator) OpenAndEndedRequests() (open, ended []catalog.HelpRequest) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.openRequests(nil), append([]catalog.HelpRequest{}, c.endedRequests...)
}

// openRequests is Requests for a caller that holds c.mu.
func (c *Coordinator) openRequests(s *session.Session) []catalog.HelpRequest {
	open := []catalog.HelpRequest{}
	for _, r := range c.requests {
		if s == nil || r.session == s {
			open = append(open, r.HelpRequest)
		}
	}
	return open
}

// DeclineAll ends every open request. The host calls it when it shuts down.
func (c *Coordinator) DeclineAll() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, r := range c.requests {
		r.ended <- catalog.HelpOutcome{State: catalog.Declined}
	}
	c.requests = nil
}
