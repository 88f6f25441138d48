package page

import (
	"context"
	"slices"
	"sync"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"

	"gateway/bridge/chromium/cdp"
	"gateway/libs/problem"
)

// watchInterval is how often the watchdog checks for a busy page. A call that ends sooner sends no probe at all.
const watchInterval = 150 * time.Millisecond

// watchdog ends a tool call with PAGE_BUSY if the page is still busy when the call's busy timeout has passed.
// The call's context carries the watchdog.
type watchdog struct {
	mu sync.Mutex
	// deadline is the end of the busy timeout.
	deadline time.Time
	// sessions are those that the call depends on: the main frame's, and those of the frames that got its input.
	sessions []*cdp.Session
}

type watchdogKey struct{}

// watchdogOf returns the context's watchdog, or nil if the context does not come from Watch.
func watchdogOf(ctx context.Context) *watchdog {
	w, _ := ctx.Value(watchdogKey{}).(*watchdog)
	return w
}

func (w *watchdog) timeLeft() time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	return max(0, time.Until(w.deadline))
}

func (w *watchdog) watchedSessions() []*cdp.Session {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.sessions)
}

// Watch returns the context for one tool call. If a script keeps the page busy (see busy.go) once both busyTimeout and
// busyThreshold have passed, the context ends with a PAGE_BUSY error as its cause. The script keeps running.
func (t *Tab) Watch(ctx context.Context, busyTimeout time.Duration) (context.Context, context.CancelFunc) {
	w := &watchdog{
		deadline: time.Now().Add(max(busyTimeout, busyThreshold)),
		sessions: []*cdp.Session{t.Session},
	}
	ctx = context.WithValue(ctx, watchdogKey{}, w)
	return t.cancelWhen(ctx, func(ctx context.Context) bool {
		isBusy := func(session *cdp.Session) bool { return t.isBusy(ctx, session) }
		return slices.ContainsFunc(w.watchedSessions(), isBusy) && w.timeLeft() == 0
	})
}

// WatchFrame returns a context for reading a frame that the caller can do without. If the frame has its own process,
// the context ends with PAGE_BUSY as soon as that process is found busy, whatever the call's busy timeout.
func (t *Tab) WatchFrame(ctx context.Context, id protocol.FrameID) (context.Context, context.CancelFunc) {
	_, session := t.lookUpFrame(id)
	if session == nil || session == t.Session {
		return context.WithCancel(ctx)
	}
	if t.isKnownBusy(session) {
		ended, cancel := context.WithCancelCause(ctx)
		cancel(t.BusyError())
		return ended, func() {}
	}
	return t.cancelWhen(ctx, func(ctx context.Context) bool { return t.isBusy(ctx, session) })
}

// watch returns the context for a call to the document. Watch covers the main frame's process, so a document in another
// process needs a check of its own, with the same busy timeout.
func (d *Doc) watch(ctx context.Context) (context.Context, context.CancelFunc) {
	w := watchdogOf(ctx)
	if w == nil || d.session == d.Tab.Session {
		return ctx, func() {}
	}
	return d.Tab.cancelWhen(ctx, func(ctx context.Context) bool {
		return d.Tab.isBusy(ctx, d.session) && w.timeLeft() == 0
	})
}

// cancelWhen polls shouldGiveUp, and returns a context that ends with PAGE_BUSY once it reports true.
func (t *Tab) cancelWhen(
	parent context.Context,
	shouldGiveUp func(context.Context) bool,
) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(parent)
	timer := time.AfterFunc(watchInterval, func() {
		for !shouldGiveUp(ctx) {
			if err := Sleep(ctx, watchInterval); err != nil {
				return
			}
		}
		cancel(t.BusyError())
	})
	return ctx, func() {
		timer.Stop()
		cancel(nil)
	}
}

// ExtendBusyTimeout makes the watched call wait for a busy page for at least the duration from now.
func ExtendBusyTimeout(ctx context.Context, duration time.Duration) {
	w := watchdogOf(ctx)
	if w == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	deadline := time.Now().Add(duration)
	if deadline.After(w.deadline) {
		w.deadline = deadline
	}
}

// BusyTimeLeft returns how much longer the watched call will wait for a busy page. Other timeouts inside the call must
// allow for this time.
func BusyTimeLeft(ctx context.Context) time.Duration {
	w := watchdogOf(ctx)
	if w == nil {
		return 0
	}
	return w.timeLeft()
}

// DependOn makes the rest of the watched call treat the page as busy whenever the document's frame is busy.
func DependOn(ctx context.Context, doc *Doc) {
	w := watchdogOf(ctx)
	if w == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if !slices.Contains(w.sessions, doc.session) {
		w.sessions = append(w.sessions, doc.session)
	}
}

// BusyCause returns the PAGE_BUSY error that ended the context, or nil if the context did not end that way.
func BusyCause(ctx context.Context) error {
	if cause := context.Cause(ctx); problem.Is(cause, problem.PageBusy) {
		return cause
	}
	return nil
}

// BusyError returns the PAGE_BUSY error for this tab, with a hint that says how to wait for the script or stop it.
func (t *Tab) BusyError() *problem.Error {
	const waitHint = "wait for it with wait_for or a longer timeout_ms"
	id := t.ID()
	busy := problem.New(problem.PageBusy, "a script keeps the page in %s busy, and is still running", id)
	if t.Unstoppable {
		return busy.Try("%s, or close the tab: an extension cannot stop it", waitHint)
	}
	return busy.Try("%s; if it never ends, stop it with navigate_history "+
		`{"direction": "stop", "tab_id": %q} (gw-browser stop-script --tab %[2]s)`, waitHint, id)
}
