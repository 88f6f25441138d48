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

const (
	// busyAfter is how long a script may keep a page from answering before the page counts as busy.
	// It leaves time to tell the caller within 5 s.
	busyAfter = 3700 * time.Millisecond
	// A call that ends sooner than watchInterval costs the page nothing.
	watchInterval = 150 * time.Millisecond
)

// watchdog holds how long one tool call waits for a busy page, and which parts of the page the call needs.
type watchdog struct {
	mu sync.Mutex
	// waitsUntil is the time before which the call does not give up.
	waitsUntil time.Time
	// needed are the sessions of the main frame and of the frames that the call has sent input to.
	needed []*cdp.Session
}

type watchdogKey struct{}

// watchdogOf returns nil for work that is not part of a watched call.
func watchdogOf(ctx context.Context) *watchdog {
	dog, _ := ctx.Value(watchdogKey{}).(*watchdog)
	return dog
}

func (w *watchdog) patienceLeft() time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	return max(0, time.Until(w.waitsUntil))
}

func (w *watchdog) neededSessions() []*cdp.Session {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.needed)
}

// Watch returns the context for one tool call. If the page is busy once the call's patience has run out,
// the context ends with PAGE_BUSY as its cause. The page's script is left to run.
func (t *Tab) Watch(ctx context.Context, patience time.Duration) (context.Context, context.CancelFunc) {
	dog := &watchdog{waitsUntil: time.Now().Add(max(patience, busyAfter)), needed: []*cdp.Session{t.Session}}
	return t.cancelWhen(context.WithValue(ctx, watchdogKey{}, dog), func(ctx context.Context) bool {
		isBusy := func(session *cdp.Session) bool { return t.isBusy(ctx, session) }
		return slices.ContainsFunc(dog.neededSessions(), isBusy) && dog.patienceLeft() == 0
	})
}

// WatchFrame returns a context for reading a frame that the caller can do without.
// It ends with PAGE_BUSY as soon as the frame's own process is known to be busy.
func (t *Tab) WatchFrame(ctx context.Context, id protocol.FrameID) (context.Context, context.CancelFunc) {
	session := locked(t, func() *cdp.Session {
		if f := t.frames[id]; f != nil {
			return f.session
		}
		return t.Session
	})
	if session == t.Session {
		return context.WithCancel(ctx)
	}
	if t.isKnownBusy(session) {
		ended, cancel := context.WithCancelCause(ctx)
		cancel(t.BusyError())
		return ended, func() {}
	}
	return t.cancelWhen(ctx, func(ctx context.Context) bool { return t.isBusy(ctx, session) })
}

// watch returns the context for waiting on a document. The tab's watchdog covers only the main frame's process,
// so a document in another process gets a watch of its own, with the same patience.
func (d *Doc) watch(ctx context.Context) (context.Context, context.CancelFunc) {
	dog := watchdogOf(ctx)
	if dog == nil || d.session == d.Tab.Session {
		return ctx, func() {}
	}
	return d.Tab.cancelWhen(ctx, func(ctx context.Context) bool {
		return d.Tab.isBusy(ctx, d.session) && dog.patienceLeft() == 0
	})
}

// cancelWhen returns a context that ends with PAGE_BUSY once givesUp, which is polled, reports true.
func (t *Tab) cancelWhen(
	parent context.Context, givesUp func(context.Context) bool,
) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(parent)
	timer := time.AfterFunc(watchInterval, func() {
		for !givesUp(ctx) {
			if Sleep(ctx, watchInterval) != nil {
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

// ExtendPatience has the watched call wait for a busy page for at least this long from now.
func ExtendPatience(ctx context.Context, patience time.Duration) {
	dog := watchdogOf(ctx)
	if dog == nil {
		return
	}
	dog.mu.Lock()
	defer dog.mu.Unlock()
	if until := time.Now().Add(patience); until.After(dog.waitsUntil) {
		dog.waitsUntil = until
	}
}

// PatienceLeft is how much longer the watched call waits for a busy page. Time limits inside the call must allow for it.
func PatienceLeft(ctx context.Context) time.Duration {
	dog := watchdogOf(ctx)
	if dog == nil {
		return 0
	}
	return dog.patienceLeft()
}

// Need makes the rest of the watched call depend on a document: if its frame is busy, the page counts as busy.
func Need(ctx context.Context, doc *Doc) {
	dog := watchdogOf(ctx)
	if dog == nil {
		return
	}
	dog.mu.Lock()
	defer dog.mu.Unlock()
	if !slices.Contains(dog.needed, doc.session) {
		dog.needed = append(dog.needed, doc.session)
	}
}

// GaveUp returns the PAGE_BUSY failure that has ended a context, or nil.
func GaveUp(ctx context.Context) error {
	if cause := context.Cause(ctx); problem.Is(cause, problem.PageBusy) {
		return cause
	}
	return nil
}

// BusyError is the failure of a call that a running script keeps from the page.
func (t *Tab) BusyError() *problem.Error {
	const waitHint = "wait for it with wait_for (gw-observe wait) or a longer timeout_ms (--timeout)"
	id := t.ID()
	busy := problem.New(problem.PageBusy, "a script keeps the page in %s busy, and is still running", id)
	if t.Unstoppable {
		return busy.Try("%s, or close the tab: an extension cannot stop it", waitHint)
	}
	return busy.Try("%s; if it never ends, stop it with navigate_history "+
		`{"direction": "stop", "tab_id": %q} (gw-browser stop-script --tab %[2]s)`, waitHint, id)
}
