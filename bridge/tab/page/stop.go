package page

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/chromium/cdp"
)

const (
	// stopGrace is how long a script has to end by itself before it is stopped.
	stopGrace = 700 * time.Millisecond
	// restartWindow is how long a page is watched, after a stop, for a timer that starts the script again.
	restartWindow = 300 * time.Millisecond
	mostStops     = 4
	// mostSamples bounds the wait for a page that is silent with no script running.
	mostSamples = 4
)

// Stopped says what StopScripts has done.
type Stopped struct {
	// Script is set if a script was stopped, and Timers if it came back and the page's timers were cleared too.
	Script, Timers bool
	// KeepsRestarting is set if even that has not helped in the main frame's process.
	KeepsRestarting bool
}

// StopScripts ends the scripts that keep the page or its frames from answering. It needs no turn in the tab's queue.
func (t *Tab) StopScripts(ctx context.Context) Stopped {
	if t.Unstoppable || t.isSuspended() {
		return Stopped{}
	}
	var script, timers, keepsRestarting atomic.Bool
	var stopping sync.WaitGroup
	for _, session := range t.Sessions() {
		stopping.Go(func() {
			for stops := 0; t.isHeldByScript(ctx, session); stops++ {
				if stops == mostStops {
					keepsRestarting.CompareAndSwap(false, session == t.Session)
					return
				}
				if stops > 0 {
					t.stopTimers(session)
					timers.Store(true)
				}
				// The call that is stopping the script must not give up on the page meanwhile.
				ExtendPatience(ctx, busyAfter)
				cdp.Post(session, runtime.TerminateExecution, protocol.Empty{})
				script.Store(true)
				_ = Sleep(ctx, restartWindow) // The loop's own test ends it.
			}
		})
	}
	stopping.Wait()
	return Stopped{Script: script.Load(), Timers: timers.Load(), KeepsRestarting: keepsRestarting.Load()}
}

// isHeldByScript reports whether a script is running, and has been for stopGrace.
// It must be before a stop: asked of an idle page, the browser would end the next script to run instead.
func (t *Tab) isHeldByScript(ctx context.Context, session *cdp.Session) bool {
	sent := t.openProbe(session)
	if sent.answeredWithin(ctx, stopGrace) {
		return false
	}
	for range mostSamples {
		work := workOf(ctx, session)
		if sent.isAnswered() || t.isSuspended() {
			return false
		}
		if work != noScript {
			return t.isPagesOwn(work)
		}
	}
	return false
}

// stopTimers has a session's documents clear their timers as soon as the running script has ended.
func (t *Tab) stopTimers(session *cdp.Session) {
	for _, doc := range t.Docs() {
		if doc.session == session {
			doc.Aside("call", []any{"stopTimers"})
		}
	}
}

// ClearWay stops the scripts that would hold a navigation back, since they cannot be stopped once it has begun.
// Where scripts cannot be stopped, it waits for them.
func (t *Tab) ClearWay(ctx context.Context) (Stopped, error) {
	if t.Unstoppable && !t.isSuspended() {
		return Stopped{}, t.AwaitAnswer(ctx)
	}
	stopped := t.StopScripts(ctx)
	if stopped.KeepsRestarting {
		// The next page gets a new process.
		cdp.Post(t.Session, page.Crash, protocol.Empty{})
		t.Await(context.WithoutCancel(ctx), busyAfter, func() bool { return t.Crash() != nil })
	}
	return stopped, nil
}

// SentScript is a caller's script that has been sent to the main frame.
type SentScript struct {
	tab *Tab
	// yielded is sent right behind the script, and so is answered when the script returns or first awaits.
	yielded *probe
}

// TrackScript must be called right after a caller's script has been posted.
func (t *Tab) TrackScript() SentScript { return SentScript{t, sendProbe(t.Session)} }

// Stop ends the script if it is still what holds the page, and reports whether the page is free afterwards.
// Once the script has yielded, or while a task of the page's runs, what holds the page is not the caller's to stop.
func (s SentScript) Stop() (pageIsFree bool) {
	ctx := context.Background()
	t := s.tab
	if t.openProbe(t.Session).answeredWithin(ctx, stopGrace) {
		return true
	}
	for range mostSamples {
		work := workOf(ctx, t.Session)
		if t.Unstoppable || s.yielded.isAnswered() || work == pageTask {
			break
		}
		if work == otherScript {
			cdp.Post(t.Session, runtime.TerminateExecution, protocol.Empty{})
			return true
		}
	}
	return t.openProbe(t.Session).answeredWithin(ctx, sampleGap)
}
