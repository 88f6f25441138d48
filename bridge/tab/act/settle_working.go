package act

import (
	"context"
	"slices"

	"gateway/bridge/tab/page"
)

// This file tells whether a page is still working, at any moment and whichever call has started that work.

// timerIsDue is the weakest sign of work: the page looks finished, but has set a timeout that has yet to fire. That may
// as well be a toast's or a tracker's.
const timerIsDue = "a timer that the page has set"

// documentWork is what one document is doing. Its fields are documented in script/act/activity.ts.
type documentWork struct {
	Loading    bool `json:"loading"`
	Changing   bool `json:"changing"`
	Busy       bool `json:"busy"`
	Undrawn    bool `json:"undrawn"`
	TimerIsDue bool `json:"timerIsDue"`
}

// mayBeWorking reports whether work that followed from input, in this call or an earlier one, may be unfinished. It
// does not call the page.
func (r *run) mayBeWorking() bool {
	traffic := r.tab.Traffic()
	return traffic.Unsettled || traffic.FromInput || slices.ContainsFunc(traffic.Exchanges, isUnderWay)
}

// working describes what the page is still doing, or returns "" if the page is idle. Polling, streams and tickers are
// no work. It calls each document at most once, and waits for nothing else.
func (r *run) working(ctx context.Context) string {
	traffic := r.tab.Traffic()
	if len(traffic.Requests) > 0 {
		return traffic.Requests[0]
	}
	if i := slices.IndexFunc(traffic.Exchanges, isUnderWay); i >= 0 {
		return describeExchange(traffic.Exchanges[i])
	}
	docs := r.tab.Docs()
	replies := make([]page.Reply, len(docs))
	for i, doc := range docs {
		replies[i] = doc.Start("work")
	}
	answerCtx, cancel := context.WithTimeout(ctx, otherFrameTimeout)
	defer cancel()
	weakest := ""
	for i, doc := range docs {
		work, err := page.Receive[documentWork](answerCtx, replies[i])
		if err != nil && ctx.Err() == nil && doc.Parent() == nil {
			return scriptIsRunning
		}
		description := work.describe(traffic)
		if description == timerIsDue {
			weakest = description
		} else if description != "" {
			return description
		}
	}
	return weakest
}

func (w documentWork) describe(traffic page.Traffic) string {
	switch {
	case w.Loading:
		return restOfPage
	case w.Busy:
		return saysItIsWorking
	case w.Undrawn && (w.TimerIsDue || len(traffic.Exchanges) > 0):
		return contentToCome
	case w.Changing || traffic.JustAnswered:
		return pageChanges
	case w.TimerIsDue:
		return timerIsDue
	}
	return ""
}
