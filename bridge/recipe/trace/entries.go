package trace

import (
	"slices"
	"time"
)

// The most entries that a step keeps. Errors are kept before others.
const (
	maxMessages = 30
	maxRequests = 40
)

// StepAt returns the step during which something happened at a time in Unix milliseconds. What came after the last
// step is that step's. It returns nil if the run has not kept the step.
func (r *Run) StepAt(unixMs int64) *Step {
	at := time.UnixMilli(unixMs)
	for i, step := range r.Steps {
		isLast := i == len(r.Steps)-1
		if at.After(step.Ended) && !isLast {
			continue
		}
		if step.DroppedBefore > 0 && at.Before(step.Began.Truncate(time.Millisecond)) {
			return nil
		}
		return step
	}
	return nil
}

// AddMessage adds a console message to the step. stack is called only if the message is kept.
func (s *Step) AddMessage(level, text string, stack func() string) {
	for i, earlier := range s.Console {
		if earlier.Level == level && earlier.Text == text {
			s.Console[i].Count++
			return
		}
	}
	if len(s.Console) == maxMessages {
		s.DroppedMessages++
		ordinary := slices.IndexFunc(s.Console, func(m Message) bool { return m.Level != "error" })
		if level != "error" || ordinary < 0 {
			return
		}
		s.Console = slices.Delete(s.Console, ordinary, ordinary+1)
	}
	s.Console = append(s.Console, Message{Level: level, Text: text, Stack: stack(), Count: 1})
}

// SetRequests replaces the step's requests of the same IDs, which may have been pending, and adds the others.
func (s *Step) SetRequests(requests []Request) {
	for _, request := range requests {
		if i := slices.IndexFunc(s.Requests, func(r Request) bool { return r.ID == request.ID }); i >= 0 {
			s.Requests[i] = request
		} else {
			s.Requests = append(s.Requests, request)
		}
	}
	s.RequestCount = max(s.RequestCount, len(s.Requests))
	// Images, styles and scripts that have loaded make room first.
	for _, isKept := range []func(Request) bool{Request.isOfInterest, Request.HasFailed} {
		for i := len(s.Requests) - 1; i >= 0 && len(s.Requests) > maxRequests; i-- {
			if !isKept(s.Requests[i]) {
				s.Requests = slices.Delete(s.Requests, i, i+1)
			}
		}
	}
	s.Requests = slices.Clone(s.Requests[:min(len(s.Requests), maxRequests)])
}

func (r Request) isOfInterest() bool {
	return r.HasFailed() || slices.Contains([]string{"document", "fetch", "xhr"}, r.ResourceType)
}

// ResponseTo returns the Response that the step has for a request, or "".
func (s *Step) ResponseTo(requestID string) string {
	if i := slices.IndexFunc(s.Requests, func(r Request) bool { return r.ID == requestID }); i >= 0 {
		return s.Requests[i].Response
	}
	return ""
}
