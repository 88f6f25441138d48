// Package page tracks the state of one browser tab from its DevTools events: frames, documents, dialogs and requests.
// It also calls the page script, which runs in every frame.
//
// A [Tab] is the tab, and a [Doc] is the document in one of its frames. [Call] and [Read] run a method of the page
// script in a Doc. An [Activity] collects the consequences of one tool call's input.
package page

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/message"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// Numbers allocates mark numbers, which are unique across the tabs of a session.
type Numbers interface {
	// Next returns a number that has never been used.
	Next() int
	// Last returns the highest number used so far.
	Last() int
}

// Owner holds the services that a tab needs from the session that owns it.
type Owner struct {
	Numbers
	// Notify queues a notice for the session's next reply.
	Notify func(string)
	// CheckURL returns an error if tools are not allowed to see the page at url.
	CheckURL func(url string) error
	// Unattended, if set, reports whether nobody is going to answer print dialogs and prompts. It must take no lock.
	Unattended func() bool
	// AcceptCertificate, if set, is called when the browser's certificate warning is about to be passed, by the person
	// or else by an agent. The warning stays if it returns an error.
	AcceptCertificate func(untrusted *CertificateError, byPerson bool) error
}

// Watcher extends a tab with a feature that needs DevTools events, such as network capture. Its methods run on the
// goroutine that reads the connection, so they may post commands but must not wait for the browser.
type Watcher interface {
	// Prepare sets up a DevTools session of the tab, a frame or a worker, before that target starts to run.
	Prepare(*Tab, *cdp.Session)
	// Event receives every event of those sessions.
	Event(*cdp.Session, *cdp.Event)
}

// Tab is one browser tab. It is safe for concurrent use, but a call that reads the page or sends it input must first
// take its turn in the tab's queue with Enqueue.
type Tab struct {
	Target target.ID
	// Session is the DevTools session of the main frame.
	Session  *cdp.Session
	Headless bool
	// AttachedLate is true in a browser that Gateway did not launch, where a page may start before its tab is set up.
	AttachedLate bool
	// Unstoppable is true if the browser does not allow Gateway to terminate the page's scripts.
	Unstoppable bool
	// Partition is the tab's browser context. It is empty if the tab uses the profile's cookies.
	Partition protocol.BrowserContextID
	// CanAccessOpener is true if scripts in this tab and in the tab that opened it can reach each other's windows.
	CanAccessOpener bool
	// Messages logs the text of the page's toasts and live regions.
	Messages message.Log

	// queue holds a token while a call is using the tab.
	queue chan struct{}
	// prepared is a command that the browser answers once the tab is set up.
	prepared *cdp.Pending
	watchers []Watcher
	// readsInProgress counts the running calls of Read, whose script time is not the page's fault.
	readsInProgress atomic.Int32
	// clockOffset is how many milliseconds the browser's clock is ahead of the host's.
	clockOffset atomic.Int64
	// reattachments counts the times that a session of the tab has lost its remote objects. See reattach.go.
	reattachments atomic.Int64

	// mu guards all the fields below.
	mu    sync.Mutex
	id    string
	owner Owner
	// changed is closed and replaced by every update.
	changed chan struct{}
	frames  map[protocol.FrameID]*frame
	workers map[target.SessionID]*cdp.Session
	// marks maps each mark number to its element, for as long as the element's document exists.
	marks          map[int]Ref
	dialog         *catalog.Dialog
	dismissDialogs bool
	prompts        prompts
	choosers       personsChoosers
	closed         bool
	crashed        bool
	// firstPageParsed is true once a document with a URL has been parsed in the main frame.
	firstPageParsed bool
	// firstPageLoaded is true once that document has also stopped loading.
	firstPageLoaded bool
	httpStatus      int
	loads           loads
	network         network
	interception    interception
	// activity is nil unless a tool is acting on the tab.
	activity *Activity
	// The times that ActedAt, CalledAt and AskedForTabAt return.
	actedAt, calledAt, askedForTabAt time.Time
	// probes holds the latest probe (see busy.go) of each DevTools session.
	probes        map[*cdp.Session]*probe
	interrupts    map[*interrupt]bool
	secretHolders secretHolders
	// relatives are the tab's opener and popups, if their scripts can reach the tab. See frozen.go.
	relatives    []*Tab
	dialogToldOf *catalog.Dialog
	frozenBy     freeze
}

// Attach starts tracking a tab, sets it up, and lets its page run. via names the way in which Gateway is attached to
// the person's browser, and is empty for a browser that Gateway launched.
func Attach(
	session *cdp.Session,
	info *target.Info,
	headless bool,
	via string,
	partition protocol.BrowserContextID,
	watchers ...Watcher,
) *Tab {
	t := &Tab{
		Target:          info.TargetID,
		Session:         session,
		Headless:        headless,
		AttachedLate:    via != "",
		Unstoppable:     via == catalog.ViaExtension,
		Partition:       partition,
		CanAccessOpener: info.CanAccessOpener,
		watchers:        watchers,
		queue:           make(chan struct{}, 1),
		changed:         make(chan struct{}),
		frames:          map[protocol.FrameID]*frame{},
		workers:         map[target.SessionID]*cdp.Session{},
		marks:           map[int]Ref{},
		interrupts:      map[*interrupt]bool{},
		probes:          map[*cdp.Session]*probe{},
		network:         newNetwork(),
		prompts:         prompts{expected: map[promptKey]time.Time{}},
	}
	main := t.mainFrame()
	if info.URL == "about:blank" {
		main.url = info.URL
	}
	t.prepared = t.prepare(session)
	return t
}

// AwaitPrepared waits until the tab is set up. Call it once on a blank tab before the first navigation: Chromium's
// renderer crashes if the tab's first page is cancelled during the setup.
func (t *Tab) AwaitPrepared(ctx context.Context) error {
	if err := t.prepared.Wait(ctx, nil); err != nil {
		return err
	}
	// The blank page gets up to a second to finish loading. Taking longer is not an error.
	t.Await(ctx, time.Second, func() bool { return !t.Loading() })
	return nil
}

// Assign gives the tab its ID and its owner. It must be called before the page is read.
func (t *Tab) Assign(id string, owner Owner) {
	t.update(func() {
		t.id = id
		t.owner = owner
	})
}

// CheckAllowed returns an error if tools are not allowed to see the tab's current page.
func (t *Tab) CheckAllowed() error {
	owner := locked(t, func() Owner { return t.owner })
	return owner.CheckURL(t.URL())
}

// ID returns the tab's name in its session, such as "tab_1".
func (t *Tab) ID() string { return locked(t, func() string { return t.id }) }

// Enqueue waits until the tab's earlier calls have finished. The caller then has the tab until it calls release.
func (t *Tab) Enqueue(ctx context.Context) (release func(), err error) {
	select {
	case t.queue <- struct{}{}:
		return t.leaveQueue, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// TryEnqueue is like Enqueue, but reports false instead of waiting if another call has the tab.
func (t *Tab) TryEnqueue() (release func(), ok bool) {
	select {
	case t.queue <- struct{}{}:
		return t.leaveQueue, true
	default:
		return nil, false
	}
}

func (t *Tab) leaveQueue() { <-t.queue }

// InUse reports whether a call holds the tab's queue.
func (t *Tab) InUse() bool { return len(t.queue) > 0 }

// locked calls read with the tab locked, and returns its result.
func locked[T any](t *Tab, read func() T) T {
	t.mu.Lock()
	defer t.mu.Unlock()
	return read()
}

// update calls change with the tab locked, and then wakes the goroutines that wait for the tab's state to change.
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

// Await checks a condition after each of the tab's events, and reports whether it became true within the timeout.
func (t *Tab) Await(ctx context.Context, timeout time.Duration, condition func() bool) bool {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for {
		changed := t.Changed()
		if condition() {
			return true
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return false
		}
	}
}

// MarkClosed records that the browser has closed the tab.
func (t *Tab) MarkClosed() {
	t.update(func() {
		t.closed = true
		t.dialog = nil
		t.dropDocs(func(*Doc) bool { return true })
	})
	t.tellRelatives()
}

// Closed reports whether the tab has been closed.
func (t *Tab) Closed() bool { return locked(t, func() bool { return t.closed }) }

// Crash returns a TAB_CRASHED error if the tab's page has crashed, and nil otherwise.
func (t *Tab) Crash() error { return locked(t, t.crashError) }

func (t *Tab) crashError() error {
	if !t.crashed {
		return nil
	}
	return problem.New(problem.TabCrashed, "the page in %s has crashed", t.id).Try("the next call loads it again")
}

// ForgetCrash clears the crashed state so that the tab can be navigated, which gives it a new process.
func (t *Tab) ForgetCrash() { t.update(func() { t.crashed = false }) }

// Dialog returns the JavaScript dialog or the print dialog that is open, or nil.
func (t *Tab) Dialog() *catalog.Dialog { return locked(t, func() *catalog.Dialog { return t.dialog }) }

// DismissDialogs makes the tab close every later dialog and prompt as soon as it opens.
func (t *Tab) DismissDialogs() { t.update(func() { t.dismissDialogs = true }) }

// HTTPStatus returns the status of the response that delivered the current page, or 0 if it is unknown.
func (t *Tab) HTTPStatus() int { return locked(t, func() int { return t.httpStatus }) }

// Acting reports whether a tool is sending input to the tab, or waiting for the consequences of that input.
func (t *Tab) Acting() bool { return locked(t, func() bool { return t.activity != nil }) }

// ActedAt returns when a tool last sent input to the tab.
func (t *Tab) ActedAt() time.Time { return locked(t, func() time.Time { return t.actedAt }) }

// CalledAt returns when the latest tool call that sent input sent its first input.
func (t *Tab) CalledAt() time.Time { return locked(t, func() time.Time { return t.calledAt }) }

// AskedForTabAt returns when the page last asked the browser to open a new tab.
func (t *Tab) AskedForTabAt() time.Time {
	return locked(t, func() time.Time { return t.askedForTabAt })
}
