package page

import (
	"context"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/chromium/cdp"
)

const (
	// interruptLimit is how long a running script may take to be interrupted for its metrics.
	interruptLimit = 400 * time.Millisecond
	// sampleGap is the time between two readings of the metrics.
	sampleGap = 50 * time.Millisecond
)

// probe is a trivial command, which a page answers only between its scripts.
type probe struct {
	answered chan struct{}

	// Guarded by the tab's lock.
	silentSince time.Time
	// busy is set once a script is known to have held the answer back for busyAfter.
	busy bool
}

func sendProbe(session *cdp.Session) *probe {
	sent := &probe{answered: make(chan struct{}), silentSince: time.Now()}
	pending := cdp.Post(session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"})
	go func() {
		defer close(sent.answered)
		_ = pending.Wait(context.Background(), nil) // A session that has ended is not busy either.
	}()
	return sent
}

func (p *probe) isAnswered() bool {
	select {
	case <-p.answered:
		return true
	default:
		return false
	}
}

// answeredWithin waits for the answer, and reports whether it came.
func (p *probe) answeredWithin(ctx context.Context, limit time.Duration) bool {
	select {
	case <-p.answered:
	case <-time.After(limit):
	case <-ctx.Done():
	}
	return p.isAnswered()
}

// openProbe returns the session's unanswered probe, and sends one if there is none. A probe outlasts the call that
// sent it, so the next call knows how long the page has been silent.
func (t *Tab) openProbe(session *cdp.Session) *probe {
	t.mu.Lock()
	defer t.mu.Unlock()
	for other, sent := range t.probes {
		if sent.isAnswered() {
			delete(t.probes, other)
		}
	}
	if t.probes[session] == nil {
		t.probes[session] = sendProbe(session)
	}
	return t.probes[session]
}

func (t *Tab) isKnownBusy(session *cdp.Session) bool {
	return locked(t, func() bool {
		sent := t.probes[session]
		return sent != nil && sent.busy && !sent.isAnswered()
	})
}

// BusyFor is how long a script that a call has met has been running, or 0 if there is none.
func (t *Tab) BusyFor() time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	var longest time.Duration
	for _, sent := range t.probes {
		if sent.busy && !sent.isAnswered() {
			longest = max(longest, time.Since(sent.silentSince))
		}
	}
	return longest
}

// isBusy reports whether a script of the page's has kept a session from answering for busyAfter.
func (t *Tab) isBusy(ctx context.Context, session *cdp.Session) bool {
	sent := t.openProbe(session)
	if t.isSuspended() {
		t.mu.Lock()
		defer t.mu.Unlock()
		sent.silentSince = time.Now()
		sent.busy = false
		return false
	}
	if t.isKnownBusy(session) {
		return true
	}
	if time.Since(locked(t, func() time.Time { return sent.silentSince })) < busyAfter {
		return false
	}
	work := workOf(ctx, session)
	heldByScript := t.isPagesOwn(work) || work == noScript && t.awaitsXHR()
	if !heldByScript || sent.isAnswered() {
		return false
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	sent.busy = true
	return true
}

// isSuspended reports whether the browser itself holds commands back, so that silence says nothing of scripts.
func (t *Tab) isSuspended() bool { return t.Dialog() != nil || t.Leaving() != "" || t.Crash() != nil }

// awaitsXHR reports whether an XMLHttpRequest is under way. A synchronous one holds its page without running.
func (t *Tab) awaitsXHR() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, r := range t.network.requests {
		if r.xhr {
			return true
		}
	}
	return false
}

// threadWork is what the thread of a page that does not answer is doing.
type threadWork int

const (
	// noScript is anything that cannot be interrupted, such as a long layout.
	noScript threadWork = iota
	// pageTask is a script element, an event listener or a timer of the page's.
	pageTask
	// otherScript is a promise's continuation, or a script that was sent over the protocol.
	otherScript
)

// workOf tells these apart by the page's metrics. The browser interrupts a running script to give them,
// and counts only the page's tasks as script time.
func workOf(ctx context.Context, session *cdp.Session) threadWork {
	before, err := scriptSeconds(ctx, session)
	if err != nil || Sleep(ctx, sampleGap) != nil {
		return noScript
	}
	after, err := scriptSeconds(ctx, session)
	switch {
	case err != nil:
		return noScript
	case after > before:
		return pageTask
	}
	return otherScript
}

func scriptSeconds(ctx context.Context, session *cdp.Session) (float64, error) {
	ctx, cancel := context.WithTimeout(ctx, interruptLimit)
	defer cancel()
	got, err := cdp.Call(ctx, session, performance.GetMetrics, protocol.Empty{})
	for _, metric := range got.Metrics {
		if metric.Name == "ScriptDuration" {
			return metric.Value, nil
		}
	}
	return 0, err
}

// isPagesOwn reports whether the work is a script other than Gateway's own reading of the page.
func (t *Tab) isPagesOwn(work threadWork) bool {
	return work == pageTask || work == otherScript && t.ownWork.Load() == 0
}

// working says that Gateway's own script is reading the page, which may take long, until done is called.
func (t *Tab) working() (done func()) {
	t.ownWork.Add(1)
	return func() { t.ownWork.Add(-1) }
}

// AwaitAnswer waits until the main frame is between scripts, so that the next command is not queued behind one.
func (t *Tab) AwaitAnswer(ctx context.Context) error {
	select {
	case <-t.openProbe(t.Session).answered:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
