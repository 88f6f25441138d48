package page

import (
	"slices"
	"time"

	"gateway/libs/textfmt"
)

const (
	// longPollAge is the age from which an unanswered request that no input has caused is taken for a long poll.
	longPollAge = 10 * time.Second
	// responseEcho is how long the page counts as working after a response, which it has yet to act on.
	responseEcho = 300 * time.Millisecond
)

// Traffic describes what a tab is waiting for, whichever call has caused it, if any. Polling and streams are left out.
type Traffic struct {
	// Requests describes the main frame's navigation and the requests in flight.
	Requests []string
	// FromInput is true if one of those has followed from a call's input.
	FromInput bool
	// JustAnswered is true if a request has ended a moment ago.
	JustAnswered bool
	Exchanges    []Exchange
	// Unsettled is true if the latest input's settling gave up a short while ago.
	Unsettled bool
}

// Traffic returns what the tab is waiting for. It does not call the browser.
func (t *Tab) Traffic() Traffic {
	t.mu.Lock()
	defer t.mu.Unlock()
	traffic := Traffic{
		JustAnswered: time.Since(t.network.lastAnswerAt) < responseEcho,
		Exchanges:    t.network.exchanges(func(*socket) bool { return true }),
		Unsettled:    time.Since(t.network.unsettledAt) < longPollAge,
	}
	if url := t.mainFrame().pendingURL; url != "" {
		traffic.Requests = append(traffic.Requests, "loading "+textfmt.Truncate(url, maxURLLength))
		traffic.FromInput = true
	}
	for _, r := range t.network.requests {
		isLongPoll := !r.wasFollowed && time.Since(r.beganAt) > longPollAge
		if !r.isPolling && !isLongPoll && !r.isAbandoned() && !t.isForMainDocument(r) {
			traffic.Requests = append(traffic.Requests, r.String())
			traffic.FromInput = traffic.FromInput || r.wasFollowed
		}
	}
	slices.Sort(traffic.Requests)
	return traffic
}

// NoteSettled records whether the page had finished its work when settling ended.
func (t *Tab) NoteSettled(hasFinished bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.network.unsettledAt = time.Time{}
	if hasFinished {
		// The page has acted on every response so far.
		t.network.lastAnswerAt = time.Time{}
	} else {
		t.network.unsettledAt = time.Now()
	}
}
