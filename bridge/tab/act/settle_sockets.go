package act

import (
	"strings"
	"time"

	"gateway/bridge/tab/page"
)

// This file decides how long settling waits for the replies to a WebSocket message. Nothing says whether a reply will
// come, or which is the last. So the wait is long only where there is reason to expect one.

const (
	// expectedReplyTimeout is how long a server that answers, or a page that shows nothing yet, gets for a reply.
	expectedReplyTimeout = 2 * time.Second
	// possibleReplyTimeout is how long a server gets whose habit is unknown.
	possibleReplyTimeout = 500 * time.Millisecond
	// minReplyGap and maxReplyGap bound the silence that ends a series of replies.
	minReplyGap = 200 * time.Millisecond
	maxReplyGap = 1200 * time.Millisecond
	// exchangeTimeout limits the whole wait while replies keep coming, or the page says that it is working on them.
	exchangeTimeout = 8 * time.Second
	// Messages are a stream, such as a remote screen's frames, if minStreamMessages of them have come over streamTime
	// without any change to the DOM.
	minStreamMessages = 5
	streamTime        = 400 * time.Millisecond
)

// replyTimeout returns the silence after which no further reply is expected. hasShownEffect says whether the page has
// changed since the input.
func replyTimeout(exchange page.Exchange, hasShownEffect bool) time.Duration {
	isUnanswered := exchange.Replies == 0
	switch {
	case isUnanswered && exchange.Habit == page.HabitIgnores:
		return 0
	case !hasShownEffect, isUnanswered && exchange.Habit == page.HabitAnswers:
		return expectedReplyTimeout
	case isUnanswered:
		return possibleReplyTimeout
	case exchange.AmidFeed:
		return 0
	}
	// A server that has paused once may pause again.
	return min(minReplyGap+exchange.LongestGap*3/2, maxReplyGap)
}

// isUnderWay reports whether the message of some input is likely to get a reply, or a further one.
func isUnderWay(exchange page.Exchange) bool {
	return !exchange.AtLoad && exchange.Silence < replyTimeout(exchange, true)
}

func describeExchange(exchange page.Exchange) string {
	return strings.TrimSpace("a reply on the WebSocket " + exchange.URL)
}

// awaitedExchange returns an exchange that is worth waiting for, if there is one.
func (s *settler) awaitedExchange(latest pulse, exchanges []page.Exchange) (page.Exchange, bool) {
	for _, exchange := range exchanges {
		if s.isStream(latest, exchange) {
			s.tab.ignoreStream(exchange.URL)
			continue
		}
		timeout := replyTimeout(exchange, latest.Changes > 0)
		switch {
		case exchange.AtLoad && latest.Undrawn:
			timeout = expectedReplyTimeout
		case exchange.AtLoad:
			continue
		case s.mode == settleBriefly:
			// The step has its result, and the next step waits for its own target.
			timeout = min(timeout, minReplyGap)
		case latest.OnCanvas && latest.Changes == 0:
			// The reply would only be painted, and so would add nothing to ours.
			timeout = min(timeout, minReplyGap)
		case s.wasBusy:
			// A page that says when it is working also says when it has finished.
			timeout = min(timeout, minReplyGap)
		case exchange.Replies > 0 && latest.ReactionIsDue:
			// Many apps show that they are working only once a reply has kept them waiting for a moment.
			timeout = max(timeout, possibleReplyTimeout+minReplyGap)
		}
		if exchange.Silence < timeout {
			return exchange, true
		}
	}
	return page.Exchange{}, false
}

// isStream reports whether an exchange's messages keep coming, although the page neither changes nor says that it is
// working.
func (s *settler) isStream(latest pulse, exchange page.Exchange) bool {
	if latest.Fresh > 0 || latest.Busy {
		s.repliesAtChange[exchange.URL] = exchange.Replies
		return false
	}
	flowedFor := s.since(later(s.began, s.changedAt)) - exchange.Silence
	replies := exchange.Replies - s.repliesAtChange[exchange.URL]
	return !exchange.AtLoad && flowedFor > streamTime && replies >= minStreamMessages
}

// isAnswered reports whether the message of the input has had a reply.
func isAnswered(exchange page.Exchange) bool { return !exchange.AtLoad && exchange.Replies > 0 }

// unanswered describes the input's messages that have had no reply.
func unanswered(exchanges []page.Exchange) []string {
	var descriptions []string
	for _, exchange := range exchanges {
		if !exchange.AtLoad && exchange.Replies == 0 && exchange.Habit != page.HabitIgnores {
			descriptions = append(descriptions, describeExchange(exchange))
		}
	}
	return descriptions
}
