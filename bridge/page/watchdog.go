package page

import (
	"context"
	"errors"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/cdp"
	"gateway/libs/problem"
)

const (
	busyLimit     = 500 * time.Millisecond
	watchInterval = 200 * time.Millisecond
	// A script that has held the page for this long is stopped. If another follows at once, so is that.
	loopLimit    = 3700 * time.Millisecond
	relapseLimit = 300 * time.Millisecond
	mostStops    = 4
	// On a busy machine a script gets only part of the time, and may be no more than slow.
	leastShare = 0.4
)

// loopStopped is what a caller is told of a script that was stopped.
const loopStopped = "a script kept the page from answering, as an endless loop does, and was stopped"

// watch stops the page's endless loops for as long as a call holds the tab's queue. A call that ends soon costs only a timer.
func (t *Tab) watch() (end func()) {
	ctx, cancel := context.WithCancel(context.Background())
	timer := time.AfterFunc(watchInterval, func() {
		for _, session := range t.Sessions() {
			go t.watchSession(ctx, session)
		}
	})
	return func() {
		timer.Stop()
		cancel()
		t.mu.Lock()
		defer t.mu.Unlock()
		t.relapsed = nil
	}
}

func (t *Tab) watchSession(ctx context.Context, session *cdp.Session) {
	for limit, stops := loopLimit, 0; ctx.Err() == nil; {
		if !t.loops(ctx, session, limit) {
			_ = Sleep(ctx, watchInterval) // The loop's own test ends it.
			continue
		}
		if t.Unstoppable {
			t.update(func() {
				if ctx.Err() == nil {
					t.relapsed = problem.New(problem.PageBusy, "a script keeps the page from answering, as an endless loop does, and an extension cannot stop it").Try("close the tab")
				}
			})
			return
		}
		var tell func(string)
		stops++
		t.update(func() {
			if stops <= 2 {
				tell = t.owner.Notify
			}
			if t.loopStoppedAt = time.Now(); stops > mostStops && ctx.Err() == nil && session == t.Session {
				t.relapsed = problem.New(problem.PageBusy, "%s, and then another", loopStopped).Try("the tab is kept: open another page in it, or close it")
			}
		})
		if tell != nil {
			tell("in " + t.ID() + ", " + []string{loopStopped, "the loop came back, so the page's timers were stopped too"}[stops-1])
		}
		for _, doc := range t.Docs() {
			if stops > 1 && doc.session == session {
				doc.stopTimers()
			}
		}
		cdp.Post(session, runtime.TerminateExecution, protocol.Empty{})
		limit = relapseLimit
	}
}

// loops reports whether a script of the page's keeps a session from answering for a whole limit.
func (t *Tab) loops(ctx context.Context, session *cdp.Session, limit time.Duration) bool {
	ctx, answered := context.WithCancel(ctx)
	defer answered()
	go func() {
		defer answered()
		_, _ = cdp.Call(ctx, session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"}) // Any end of it will do.
	}()
	began := time.Now()
	first, err := workOf(ctx, session)
	for signs := 0; err == nil && Sleep(ctx, watchInterval/2) == nil; {
		if time.Since(began) < limit {
			continue
		}
		// Only a running script can be interrupted for this, so a long layout gives no sign.
		briefly, cancel := context.WithTimeout(ctx, watchInterval)
		now, late := workOf(briefly, session)
		cancel()
		script, all, least := now.script-first.script, now.all-first.all, limit.Seconds()*leastShare
		// A loop of promises does not count as script. While a tab is being left it is not asked, so its silence says nothing.
		if signs++; late != nil || t.Leaving() != "" || script < least && (all < least || t.ownWork.Load() > 0) {
			signs = 0
		}
		if signs == 2 {
			return ctx.Err() == nil
		}
	}
	return false
}

// work is the processor time that a page's thread has had, in seconds.
type work struct{ script, all float64 }

func workOf(ctx context.Context, session *cdp.Session) (w work, err error) {
	got, err := cdp.Call(ctx, session, performance.GetMetrics, protocol.Empty{})
	for _, metric := range got.Metrics {
		switch metric.Name {
		case "ScriptDuration":
			w.script = metric.Value
		case "ThreadTime":
			w.all = metric.Value
		}
	}
	return w, err
}

// stopTimers keeps a loop that a timer starts from starting again. Unlike Start, it needs no turn in the tab's queue.
func (d *Doc) stopTimers() Reply {
	return d.invoke("call", runtime.CallFunctionOnParams{}, Arguments([][]any{{"stopTimers"}}))
}

// ClearWay waits until the page can be left. Once a navigation has begun, a loop that holds it back cannot be stopped.
func (t *Tab) ClearWay(ctx context.Context) {
	top, began := t.Current(), time.Now()
	if top == nil || t.Leaving() != "" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, 2*loopLimit)
	defer cancel()
	stopped := func() bool { return locked(t, func() bool { return t.loopStoppedAt.After(began) }) }
	if top.Do(ctx, "ping") == nil && !stopped() {
		return
	}
	if stopped() && top.stopTimers().pending.Wait(ctx, nil) == nil {
		if began = time.Now(); top.Do(ctx, "nextFrame") == nil && !stopped() {
			return
		}
	}
	if stopped() {
		// Something else keeps starting it. The next page gets a new process.
		cdp.Post(t.Session, page.Crash, protocol.Empty{})
		t.Await(context.WithoutCancel(ctx), loopLimit, func() bool { return t.Crash() != nil })
	}
}

// Working says that the page is running a script of ours or the caller's, which has its own limit, until done is called.
func (t *Tab) Working() (done func()) {
	t.ownWork.Add(1)
	return func() { t.ownWork.Add(-1) }
}

// Looped returns the failure for input, sent since some time, after which the page's script had to be stopped.
func (t *Tab) Looped(since time.Time) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.calledAt.Before(since) || t.loopStoppedAt.Before(t.calledAt) {
		return nil
	}
	return problem.New(problem.PageBusy, "the page did not finish what this started").Try("the tab is kept, but may be half updated: view or reload it")
}

// StopBusyScript ends the script that the page is running, if it is too busy to answer.
func (t *Tab) StopBusyScript() {
	ctx, cancel := context.WithTimeout(context.Background(), busyLimit)
	defer cancel()
	// Asked of an idle page, the browser would end the next script to run instead.
	if _, err := cdp.Call(ctx, t.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"}); errors.Is(err, context.DeadlineExceeded) {
		cdp.Post(t.Session, runtime.TerminateExecution, protocol.Empty{})
	}
}
