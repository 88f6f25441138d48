package act

import (
	"context"
	"slices"
	"time"

	"gateway/bridge/tab/page"
)

// This file decides when settling goes on past settleTimeout: for an app that is still starting, and for a server that
// is still answering over a WebSocket. A reply at that point would be of no use to the caller.

const (
	// drawTimerTimeout is the longest wait for a timer of a page that looks undrawn.
	drawTimerTimeout = 2500 * time.Millisecond
	// startTimeout limits the whole wait for an app that is starting.
	startTimeout = 20 * time.Second
	// stallTimeout is how long such an app may go without a response.
	stallTimeout = 6 * time.Second
	// overtime is how far the deadline is moved at a time.
	overtime = 1500 * time.Millisecond
)

// loadProgress records when a page last got a response from its own site, and when it last got a script.
type loadProgress struct {
	responses, scripts int
	at, scriptAt       time.Time
}

func (p *loadProgress) update(network page.Outstanding, now time.Time) {
	if network.OwnResponses != p.responses {
		p.responses = network.OwnResponses
		p.at = now
	}
	if network.OwnScripts != p.scripts {
		p.scripts = network.OwnScripts
		p.noteScript(now)
	}
}

// noteScript records that the page has just loaded or run one of its own scripts.
func (p *loadProgress) noteScript(now time.Time) {
	p.at = now
	p.scriptAt = now
}

// extendDeadline moves the deadline if the page is worth waiting for further, and reports whether it has.
func (s *settler) extendDeadline(ctx context.Context) bool {
	network := s.tab.outstanding()
	s.progress.update(network, s.clock.now())
	limit := s.began.Add(exchangeTimeout)
	switch {
	case network.Arrived && s.isStarting(ctx):
		limit = s.began.Add(startTimeout)
	case !s.isBeingAnswered(network.Exchanges):
		return false
	}
	s.deadline = earlier(s.clock.now().Add(overtime), limit)
	return s.clock.now().Before(limit)
}

// isStarting reports whether a new page is still loading its scripts, or is getting responses and has yet to draw.
func (s *settler) isStarting(ctx context.Context) bool {
	if s.since(s.progress.at) > stallTimeout {
		return false
	}
	if s.since(s.progress.scriptAt) < overtime {
		return true
	}
	latest, err := s.tab.pulse(ctx, true)
	return err != nil || latest.Undrawn || latest.Busy
}

// isBeingAnswered reports whether the input's message has had replies, and they or the page's busy sign go on.
func (s *settler) isBeingAnswered(exchanges []page.Exchange) bool {
	isBusy := s.lastPulse != nil && s.lastPulse.Busy
	return slices.ContainsFunc(exchanges, func(exchange page.Exchange) bool {
		return isAnswered(exchange) && (isBusy || isUnderWay(exchange))
	})
}
