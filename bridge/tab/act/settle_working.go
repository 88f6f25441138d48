package act

import (
	"context"
	"slices"
	"time"

	"gateway/bridge/tab/page"
)

// This file tells whether a page is still working, at any moment and whichever call has started that work.

// documentWork is what one document is doing. Its fields are documented in script/act/activity.ts.
type documentWork struct {
	Loading   bool `json:"loading"`
	Changing  bool `json:"changing"`
	Busy      bool `json:"busy"`
	Undrawn   bool `json:"undrawn"`
	TimerInMs int  `json:"timerInMs"`
}

// mayBeWorking reports whether work that followed from input, in this call or an earlier one, may be unfinished. It
// does not call the page.
func (r *run) mayBeWorking() bool {
	traffic := r.tab.Traffic()
	return traffic.Unsettled || traffic.FromInput || slices.ContainsFunc(traffic.Exchanges, isUnderWay)
}

// isWorking reports whether the page is still doing something. Polling, streams and tickers are no work. A timer on a
// page that looks finished may as well be a toast's or a tracker's, and counts only if it fires within timerHorizon.
// It calls each document at most once, and waits for nothing else.
func (r *run) isWorking(ctx context.Context, timerHorizon time.Duration) bool {
	traffic := r.tab.Traffic()
	if len(traffic.Requests) > 0 || traffic.JustAnswered || slices.ContainsFunc(traffic.Exchanges, isUnderWay) {
		return true
	}
	docs := r.tab.Docs()
	replies := make([]page.Reply, len(docs))
	for i, doc := range docs {
		replies[i] = doc.Start("work")
	}
	answerCtx, cancel := context.WithTimeout(ctx, otherFrameTimeout)
	defer cancel()
	for i, doc := range docs {
		work, err := page.Receive[documentWork](answerCtx, replies[i])
		isRunningScript := err != nil && ctx.Err() == nil && doc.Parent() == nil
		awaitsContent := work.Undrawn && (work.TimerInMs > 0 || len(traffic.Exchanges) > 0)
		if isRunningScript || work.Loading || work.Busy || work.Changing || awaitsContent ||
			work.hasTimerWithin(timerHorizon) {
			return true
		}
	}
	return false
}

func (w documentWork) hasTimerWithin(horizon time.Duration) bool {
	return w.TimerInMs > 0 && int64(w.TimerInMs) <= horizon.Milliseconds()
}

// awaitDrawing waits for a page that no input of this run has led to, such as a new tab's, while it looks undrawn and is
// still working. It records the work if the page does not finish within stallTimeout.
func (r *run) awaitDrawing(ctx context.Context) {
	ctx, cancel := r.tab.WhileResponsive(ctx)
	defer cancel()
	deadline := time.Now().Add(stallTimeout)
	for top := r.tab.Current(); top != nil; top = r.tab.Current() {
		answerCtx, cancel := context.WithTimeout(ctx, otherFrameTimeout)
		work, err := page.Call[documentWork](answerCtx, top, "work")
		cancel()
		if err != nil || !work.drawsSoon(r.tab.Traffic()) {
			return
		}
		if time.Now().After(deadline) {
			r.pending = []string{contentToCome}
			return
		}
		if page.Sleep(ctx, 2*retryDelay) != nil {
			return
		}
	}
}

// drawsSoon reports whether a document looks undrawn, and has work under way that may draw it.
func (w documentWork) drawsSoon(traffic page.Traffic) bool {
	isRecent := func(exchange page.Exchange) bool { return exchange.Silence < expectedReplyTimeout }
	awaitsServer := len(traffic.Requests) > 0 || traffic.JustAnswered ||
		slices.ContainsFunc(traffic.Exchanges, isRecent)
	return w.Undrawn && (w.hasTimerWithin(drawTimerTimeout) || awaitsServer)
}
