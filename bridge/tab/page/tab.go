// Package page follows one tab: its frames and documents, dialogs and requests, and the script that runs in each frame.
package page

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/message"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// Numbers gives out a session's mark numbers.
type Numbers interface {
	// Next returns a number that has never been used.
	Next() int
	// Last returns the highest that has.
	Last() int
}

// Owner is a tab's session, as far as the tab needs it.
type Owner struct {
	Numbers
	Notify func(string)
	// Admit refuses a page that no tool may see.
	Admit func(url string) error
}

// Watcher adds something to a tab. Its methods run on the connection's reader, and must not wait for the browser.
type Watcher interface {
	// Prepare sets up one of the tab's sessions before its page or worker runs.
	Prepare(*Tab, *cdp.Session)
	Event(*cdp.Session, *cdp.Event)
}

// Tab is safe for concurrent use, but a call that reads or works the page must hold its queue.
type Tab struct {
	Target   target.ID
	Session  *cdp.Session
	Headless bool
	// Late is set if its pages may have begun before it was prepared.
	Late bool
	// Unstoppable is set if the browser does not let us end its scripts.
	Unstoppable bool
	// Partition is set for a tab that does not have the profile's cookies.
	Partition protocol.BrowserContextID
	// Scriptable is set if the tab and its opener can reach into each other.
	Scriptable bool
	// Messages has what the page's toasts and live regions have said.
	Messages message.Log

	queue    chan struct{}
	prepared *cdp.Pending
	watchers []Watcher
	ownWork  atomic.Int32
	// clockOffset is how many milliseconds the browser's clock is ahead of the host's.
	clockOffset atomic.Int64

	mu    sync.Mutex
	id    string
	owner Owner
	// changed is closed and replaced whenever anything below changes.
	changed    chan struct{}
	frames     map[protocol.FrameID]*frame
	workers    map[target.SessionID]*cdp.Session
	marks      map[int]Ref
	dialog     *catalog.Dialog
	unattended bool
	closed     bool
	crashed    bool
	parsedOnce bool
	// screened are the globs of the requests that Screen pauses.
	screened   []string
	httpStatus int
	loads      loads
	network    network
	activity   *Activity
	// actedAt is when it last got input, and calledAt when the first input of that call was sent.
	actedAt, calledAt time.Time
	askedForTabAt     time.Time
	// probes holds the latest probe of each session.
	probes map[*cdp.Session]*probe
	// guarding and routing say which requests are paused: a page's response, and all before they are sent.
	guarding, routing bool
	// holder, if set, is given the responses that would become the page.
	holder func(fetch.EventRequestPaused)
	// aborted is why the latest navigation was stopped before it could replace the page.
	aborted    string
	interrupts map[*interrupt]bool

	secretHolders secretHolders
}

// Attach starts following a tab and lets it run.
func Attach(
	session *cdp.Session,
	info *target.Info,
	headless bool,
	via string,
	partition protocol.BrowserContextID,
	watchers ...Watcher,
) *Tab {
	t := &Tab{
		Target:      info.TargetID,
		Session:     session,
		Headless:    headless,
		Late:        via != "",
		Unstoppable: via == catalog.ViaExtension,
		Partition:   partition,
		Scriptable:  info.CanAccessOpener,
		watchers:    watchers,
		queue:       make(chan struct{}, 1),
		changed:     make(chan struct{}),
		frames:      map[protocol.FrameID]*frame{},
		workers:     map[target.SessionID]*cdp.Session{},
		marks:       map[int]Ref{},
		interrupts:  map[*interrupt]bool{},
		probes:      map[*cdp.Session]*probe{},
		network: network{
			requests:   map[string]*request{},
			unprompted: map[string]int{},
			signedIn:   map[string]bool{},
		},
	}
	if main := t.frameOf(t.mainFrame()); info.URL == "about:blank" {
		main.url = info.URL
	}
	t.prepared = t.prepare(session)
	return t
}

// AwaitPrepared must be called once on a blank tab before it is navigated: Chromium's renderer
// crashes if the tab's first page is cancelled while it is being set up.
func (t *Tab) AwaitPrepared(ctx context.Context) error {
	if err := t.prepared.Wait(ctx, nil); err != nil {
		return err
	}
	t.Await(ctx, time.Second, func() bool { return !t.Loading() })
	return nil
}

func (t *Tab) mainFrame() protocol.FrameID { return protocol.FrameID(t.Target) }

// Assign gives the tab to a session, which must happen before it is read.
func (t *Tab) Assign(id string, owner Owner) {
	t.update(func() { t.id, t.owner = id, owner })
}

// Admitted returns the failure for a tab that shows a page that no tool may see, or nil.
func (t *Tab) Admitted() error { return locked(t, func() Owner { return t.owner }).Admit(t.URL()) }

// ID is the tab's name in its session.
func (t *Tab) ID() string { return locked(t, func() string { return t.id }) }

// Enqueue waits for the tab's earlier calls to finish.
func (t *Tab) Enqueue(ctx context.Context) (release func(), err error) {
	select {
	case t.queue <- struct{}{}:
		return t.leaveQueue, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// TryEnqueue takes the tab's queue only if it is free.
func (t *Tab) TryEnqueue() (release func(), free bool) {
	select {
	case t.queue <- struct{}{}:
		return t.leaveQueue, true
	default:
		return nil, false
	}
}

func (t *Tab) leaveQueue() { <-t.queue }

func locked[T any](t *Tab, read func() T) T {
	t.mu.Lock()
	defer t.mu.Unlock()
	return read()
}

// update changes the tab's state and wakes whoever waits on it.
func (t *Tab) update(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
	close(t.changed)
	t.changed = make(chan struct{})
	for waiting := range t.interrupts {
		t.checkInterrupt(waiting)
	}
}

// Changed returns a channel that is closed at the tab's next event.
func (t *Tab) Changed() <-chan struct{} { return locked(t, func() chan struct{} { return t.changed }) }

// Await waits until a condition on the tab holds, and reports whether it did within the limit.
func (t *Tab) Await(ctx context.Context, limit time.Duration, holds func() bool) bool {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for {
		changed := t.Changed()
		if holds() {
			return true
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return false
		}
	}
}

// MarkClosed records that the tab has gone.
func (t *Tab) MarkClosed() {
	t.update(func() {
		t.closed, t.dialog = true, nil
		t.dropDocs(func(*Doc) bool { return true })
	})
}

// Crash returns the failure for a tab whose page has crashed, or nil.
func (t *Tab) Crash() error { return locked(t, t.crash) }

func (t *Tab) crash() error {
	if !t.crashed {
		return nil
	}
	return problem.New(problem.TabCrashed, "the page in %s has crashed", t.id).Try("the next call loads it again")
}

// ForgetCrash lets a crashed tab be navigated, which gives it a new process.
func (t *Tab) ForgetCrash() { t.update(func() { t.crashed = false }) }

// Closed reports whether the tab has gone.
func (t *Tab) Closed() bool { return locked(t, func() bool { return t.closed }) }

// Dialog returns the dialog that is open, or nil.
func (t *Tab) Dialog() *catalog.Dialog { return locked(t, func() *catalog.Dialog { return t.dialog }) }

// DismissDialogs has every dialog from now on closed as it opens.
func (t *Tab) DismissDialogs() { t.update(func() { t.unattended = true }) }

// HTTPStatus is that of the response that the page came in, or 0.
func (t *Tab) HTTPStatus() int { return locked(t, func() int { return t.httpStatus }) }

// ActedAt is when the tab last got input from a tool.
func (t *Tab) ActedAt() time.Time { return locked(t, func() time.Time { return t.actedAt }) }

// AskedForTabAt is when its page last asked for a new tab.
func (t *Tab) AskedForTabAt() time.Time {
	return locked(t, func() time.Time { return t.askedForTabAt })
}

// Acting reports whether a tool is sending input, or waiting for what follows from it.
func (t *Tab) Acting() bool { return locked(t, func() bool { return t.activity != nil }) }

// Busy reports whether a call holds its queue.
func (t *Tab) Busy() bool { return len(t.queue) > 0 }

// CalledAt is when the latest tool call that sent input began to.
func (t *Tab) CalledAt() time.Time { return locked(t, func() time.Time { return t.calledAt }) }

// ErrLeaving interrupts work on a page that is being replaced.
var ErrLeaving = errors.New("the page is being left")

type interrupt struct {
	cancel    context.CancelCauseFunc
	onLeaving bool
}

// DialogError is the failure of a call that a dialog blocks.
func DialogError(dialog *catalog.Dialog, tabID string) error {
	return problem.New(problem.DialogOpen, "%s is open in %s", dialog, tabID).Try(catalog.DialogHint)
}

func (t *Tab) checkInterrupt(waiting *interrupt) {
	switch {
	case t.closed:
		waiting.cancel(problem.New(problem.NoTab, "%s has closed", t.id).Try("list the tabs"))
	case t.crashed:
		waiting.cancel(t.crash())
	case t.dialog != nil:
		waiting.cancel(DialogError(t.dialog, t.id))
	case waiting.onLeaving && t.frameOf(t.mainFrame()).leaving != "":
		waiting.cancel(ErrLeaving)
	}
}

func (t *Tab) interruptible(ctx context.Context, onLeaving bool) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	waiting := &interrupt{cancel, onLeaving}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.interrupts[waiting] = true
	t.checkInterrupt(waiting)
	return ctx, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		delete(t.interrupts, waiting)
		cancel(nil)
	}
}

// Responsive returns a context that ends, with the reason as its cause, once the page cannot answer:
// a dialog is open, or the tab has closed or crashed.
func (t *Tab) Responsive(ctx context.Context) (context.Context, context.CancelFunc) {
	return t.interruptible(ctx, false)
}

// Staying is like Responsive, but also ends when a navigation begins, since the browser holds
// every call back from then until the new page arrives.
func (t *Tab) Staying(ctx context.Context) (context.Context, context.CancelFunc) {
	return t.interruptible(ctx, true)
}

// Sleep waits, and returns the context's cause if that ends first.
func Sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
