package page

import (
	"context"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/chromium/cdp"
)

// A page is "busy" when one of its own scripts has kept it from answering for busyThreshold. A probe shows that the
// page is not answering, and the page's performance metrics show whether a script is the reason.

const (
	// busyThreshold is short enough to give the caller a PAGE_BUSY error within 5 s.
	busyThreshold = 3700 * time.Millisecond
	// metricsTimeout is how long the browser may take to interrupt a running script and report the metrics.
	metricsTimeout = 400 * time.Millisecond
	// sampleInterval is the time between the two readings of the metrics that are compared.
	sampleInterval = 50 * time.Millisecond
)

// probe is a trivial command, which a page can answer only between scripts.
type probe struct {
	// answered is closed when the answer arrives.
	answered chan struct{}

	// The tab's lock guards these fields. busy is true once a script is known to have delayed the answer for
	// busyThreshold.
	silentSince time.Time
	busy        bool
}

func sendProbe(session *cdp.Session) *probe {
	p := &probe{answered: make(chan struct{}), silentSince: time.Now()}
	pending := cdp.Post(session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"})
	go func() {
		defer close(p.answered)
		_ = pending.Wait(context.Background(), nil) // An error counts as an answer: an ended session is not busy.
	}()
	return p
}

func (p *probe) isAnswered() bool {
	select {
	case <-p.answered:
		return true
	default:
		return false
	}
}

// answeredWithin waits for the answer, and reports whether it arrived before the timeout.
func (p *probe) answeredWithin(ctx context.Context, timeout time.Duration) bool {
	select {
	case <-p.answered:
	case <-time.After(timeout):
	case <-ctx.Done():
	}
	return p.isAnswered()
}

// ensureProbe returns the session's unanswered probe, and sends a new probe if there is none. A probe outlives the tool
// call that sent it, so the next call knows how long the page has been silent.
func (t *Tab) ensureProbe(session *cdp.Session) *probe {
	t.mu.Lock()
	defer t.mu.Unlock()
	for probed, p := range t.probes {
		if p.isAnswered() {
			delete(t.probes, probed)
		}
	}
	if t.probes[session] == nil {
		t.probes[session] = sendProbe(session)
	}
	return t.probes[session]
}

// isKnownBusy reports whether isBusy has found the session busy, and the session has not answered since.
func (t *Tab) isKnownBusy(session *cdp.Session) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	p := t.probes[session]
	return p != nil && p.busy && !p.isAnswered()
}

// BusyFor returns how long the page or one of its frames has been busy, or 0. It sends no command, so it only knows of
// a script that a tool call has run into.
func (t *Tab) BusyFor() time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	var longest time.Duration
	for _, p := range t.probes {
		if p.busy && !p.isAnswered() {
			longest = max(longest, time.Since(p.silentSince))
		}
	}
	return longest
}

// isBusy reports whether a script of the page has kept the session from answering for busyThreshold. If no script is
// running but an XMLHttpRequest is in flight, that request is assumed to be synchronous and counts too.
func (t *Tab) isBusy(ctx context.Context, session *cdp.Session) bool {
	p := t.ensureProbe(session)
	if t.isSuspended() {
		t.mu.Lock()
		defer t.mu.Unlock()
		p.silentSince = time.Now()
		p.busy = false
		return false
	}
	if t.isKnownBusy(session) {
		return true
	}
	silentSince := locked(t, func() time.Time { return p.silentSince })
	if time.Since(silentSince) < busyThreshold {
		return false
	}
	work := sampleWork(ctx, session)
	mayBeSyncXHR := work == noScript && t.hasXHRInFlight()
	blockedByPage := t.isPageScript(work) || mayBeSyncXHR
	if !blockedByPage || p.isAnswered() {
		return false
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	p.busy = true
	return true
}

// isSuspended reports whether the browser itself is holding back commands. Silence is then no sign of a running script.
func (t *Tab) isSuspended() bool {
	return t.Dialog() != nil || t.CheckBlocked() != nil || t.PendingURL() != "" || t.Crash() != nil
}

// hasXHRInFlight reports whether an XMLHttpRequest is in flight. A synchronous request blocks its page although no
// script is running.
func (t *Tab) hasXHRInFlight() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, r := range t.network.requests {
		if r.isXHR {
			return true
		}
	}
	return false
}

// threadWork is the kind of work that occupies the main thread of a page that does not answer.
type threadWork int

const (
	// noScript is work that cannot be interrupted, such as a long layout.
	noScript threadWork = iota
	// pageTask is one of the page's script elements, event listeners or timers.
	pageTask
	// otherScript is the continuation of a promise, or a script that was sent over the protocol.
	otherScript
)

// sampleWork finds out what the session's main thread is doing by reading its metrics twice. The browser interrupts a
// running script to report the metrics, and counts only the page's tasks as script time.
func sampleWork(ctx context.Context, session *cdp.Session) threadWork {
	before, err := scriptSeconds(ctx, session)
	if err != nil {
		return noScript
	}
	if err := Sleep(ctx, sampleInterval); err != nil {
		return noScript
	}
	after, err := scriptSeconds(ctx, session)
	switch {
	case err != nil:
		return noScript
	case after > before:
		return pageTask
	default:
		return otherScript
	}
}

// scriptSeconds returns the total time that the session's page has spent in its own tasks.
func scriptSeconds(ctx context.Context, session *cdp.Session) (float64, error) {
	ctx, cancel := context.WithTimeout(ctx, metricsTimeout)
	defer cancel()
	got, err := cdp.Call(ctx, session, performance.GetMetrics, protocol.Empty{})
	for _, metric := range got.Metrics {
		if metric.Name == "ScriptDuration" {
			return metric.Value, nil
		}
	}
	return 0, err
}

// isPageScript reports whether the work is a script other than Gateway's reading of the page, which may take long too.
func (t *Tab) isPageScript(work threadWork) bool {
	return work == pageTask || (work == otherScript && t.readsInProgress.Load() == 0)
}

// AwaitResponsive waits until the main frame is between scripts, so that the next command does not queue behind one.
func (t *Tab) AwaitResponsive(ctx context.Context) error {
	select {
	case <-t.ensureProbe(t.Session).answered:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
