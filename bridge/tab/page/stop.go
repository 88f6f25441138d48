package page

import (
	"context"
	"sync"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/chromium/cdp"
)

const (
	// stopGracePeriod is how long a script has to end by itself before it is terminated.
	stopGracePeriod = 700 * time.Millisecond
	// restartWindow is how long to wait after terminating a script, to see whether a timer starts it again.
	restartWindow = 300 * time.Millisecond
	// maxStops is how many times a restarting script is terminated.
	maxStops = 4
	// maxSamples limits the calls of sampleWork (see busy.go) for a page that does not answer although no script is
	// running.
	maxSamples = 4
)

// Stopped is the result of StopScripts.
type Stopped struct {
	// Script is true if a script was terminated.
	Script bool
	// Timers is true if the script started again, so that the page's timers were cleared too.
	Timers bool
	// KeepsRestarting is true if a script in the main frame's process is still running after all attempts.
	KeepsRestarting bool
}

// StopScripts terminates the scripts that keep the page or its frames from answering. The caller need not hold the
// tab's queue.
func (t *Tab) StopScripts(ctx context.Context) Stopped {
	if t.Unstoppable || t.isSuspended() {
		return Stopped{}
	}
	sessions := t.Sessions()
	results := make([]Stopped, len(sessions))
	var group sync.WaitGroup
	for i, session := range sessions {
		group.Go(func() { results[i] = t.stopScriptsIn(ctx, session) })
	}
	group.Wait()
	var all Stopped
	for _, result := range results {
		all.Script = all.Script || result.Script
		all.Timers = all.Timers || result.Timers
		all.KeepsRestarting = all.KeepsRestarting || result.KeepsRestarting
	}
	return all
}

// stopScriptsIn is StopScripts for one DevTools session.
func (t *Tab) stopScriptsIn(ctx context.Context, session *cdp.Session) (stopped Stopped) {
	for stops := 0; t.isBlockedByScript(ctx, session); stops++ {
		if stops == maxStops {
			stopped.KeepsRestarting = session == t.Session
			break
		}
		if stops > 0 {
			t.stopTimers(session)
			stopped.Timers = true
		}
		// The watchdog must not end the call that is stopping the script.
		ExtendBusyTimeout(ctx, busyThreshold)
		cdp.Post(session, runtime.TerminateExecution, protocol.Empty{})
		stopped.Script = true
		_ = Sleep(ctx, restartWindow) // If the context has ended, the loop's condition is false.
	}
	return stopped
}

// isBlockedByScript reports whether a script of the page is running, and has been for stopGracePeriod.
// Runtime.terminateExecution must be sent only if this is true: on an idle page, that command would terminate the next
// script to run.
func (t *Tab) isBlockedByScript(ctx context.Context, session *cdp.Session) bool {
	p := t.ensureProbe(session)
	if p.answeredWithin(ctx, stopGracePeriod) {
		return false
	}
	for range maxSamples {
		work := sampleWork(ctx, session)
		if p.isAnswered() || t.isSuspended() {
			return false
		}
		if work != noScript {
			return t.isPageScript(work)
		}
	}
	return false
}

// stopTimers makes the session's documents clear their timers as soon as the running script has ended.
func (t *Tab) stopTimers(session *cdp.Session) {
	for _, doc := range t.Docs() {
		if doc.session == session {
			doc.StartUnqueued("call", scriptCall{"stopTimers"})
		}
	}
}

// UnblockNavigation terminates the scripts that would block a navigation. Call it first, because a script cannot be
// terminated once the navigation has begun. In a tab whose scripts cannot be terminated, it waits for them instead.
func (t *Tab) UnblockNavigation(ctx context.Context) (Stopped, error) {
	if t.Unstoppable && !t.isSuspended() {
		return Stopped{}, t.AwaitResponsive(ctx)
	}
	stopped := t.StopScripts(ctx)
	if stopped.KeepsRestarting {
		// Crashing the page gives the next page a new process.
		cdp.Post(t.Session, page.Crash, protocol.Empty{})
		t.Await(context.WithoutCancel(ctx), busyThreshold, func() bool { return t.Crash() != nil })
	}
	return stopped, nil
}

// SentScript is a handle for stopping a script that a tool's caller wrote, once it has been sent to the main frame.
type SentScript struct {
	tab *Tab
	// yielded is sent right after the script, so it is answered when the script returns or first awaits.
	yielded *probe
}

// TrackScript returns the handle for a caller's script. Call it right after posting the script.
func (t *Tab) TrackScript() SentScript { return SentScript{tab: t, yielded: sendProbe(t.Session)} }

// Stop terminates the script if it is still blocking the page, and reports whether the page is free afterwards. If the
// script has yielded, or a task of the page is running, then the page's own code is blocking it and is left alone.
func (s SentScript) Stop() (pageIsFree bool) {
	ctx := context.Background()
	t := s.tab
	if t.ensureProbe(t.Session).answeredWithin(ctx, stopGracePeriod) {
		return true
	}
	for range maxSamples {
		work := sampleWork(ctx, t.Session)
		if t.Unstoppable || s.yielded.isAnswered() || work == pageTask {
			break
		}
		if work == otherScript {
			cdp.Post(t.Session, runtime.TerminateExecution, protocol.Empty{})
			return true
		}
	}
	return t.ensureProbe(t.Session).answeredWithin(ctx, sampleInterval)
}
