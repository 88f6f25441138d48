package browser

import (
	"context"
	"maps"
	"sync"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/cdp"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// wakeInterval is how long wake waits for one answer from a tab.
const wakeInterval = 500 * time.Millisecond

// attached is a browser that someone else has started. The Observer hears only about managed tabs: the tabs that
// NewTab has opened, their popups, and the tabs that were passed to Take.
type attached struct {
	connected

	mu      sync.Mutex
	managed map[target.ID]managedTab
	// creating counts the calls of NewTab that are waiting for the browser.
	creating int
	// undecided holds the tabs that appeared during such a call. They wait until the new tab's id is known.
	undecided []target.EventAttachedToTarget
}

// managedTab is a tab of an attached browser that Gateway controls.
type managedTab struct {
	session         target.SessionID
	info            *target.Info
	belongsToPerson bool
	// taken is set for a tab that was passed to Take, which tells the Observer itself once the tab is awake.
	taken bool
}

// attachOver performs the handshake with a running browser. It closes the socket if the handshake fails.
func attachOver(ctx context.Context, socket *cdp.Socket, traits Traits, observer Observer) (*attached, error) {
	b := newAttached(cdp.Open(socket), traits, observer)
	// No download folder is set, so the person's downloads stay where the person expects them.
	if err := b.handshake(ctx, "", b.onEvent); err != nil {
		_ = socket.Close() // Closing a socket cannot fail.
		return nil, err
	}
	return b, nil
}

func newAttached(conn *cdp.Conn, traits Traits, observer Observer) *attached {
	return &attached{
		connected: connected{conn: conn, observer: observer, traits: traits},
		managed:   map[target.ID]managedTab{},
	}
}

func (b *attached) onEvent(event *cdp.Event) {
	switch string(event.Method) {
	case target.AttachedToTarget.Method:
		tab := cdp.Params[target.EventAttachedToTarget](event)
		if tab.TargetInfo != nil && tab.TargetInfo.Type == "page" {
			b.onTabAttached(tab)
		}
	case target.DetachedFromTarget.Method:
		session := cdp.Params[target.EventDetachedFromTarget](event).SessionID
		for id, tab := range b.managedTabs() {
			if tab.session == session {
				b.forget(id)
				b.observer.TabClosed(id)
			}
		}
	default:
		b.onDownloadEvent(event)
	}
}

// managedTabs returns a copy of b.managed.
func (b *attached) managedTabs() map[target.ID]managedTab {
	b.mu.Lock()
	defer b.mu.Unlock()
	return maps.Clone(b.managed)
}

func (b *attached) isManaged(id target.ID) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	_, ok := b.managed[id]
	return ok
}

func (b *attached) forget(id target.ID) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.managed, id)
}

// tabDecision says what to do with a tab that the browser has attached.
type tabDecision int

const (
	// reportTab passes the tab to the Observer.
	reportTab tabDecision = iota
	// releaseTab detaches from a tab of the person's.
	releaseTab
	// deferTab does nothing now, because NewTab or Take will deal with the tab.
	deferTab
)

// onTabAttached passes a managed tab to the Observer. It detaches from any other tab without sending anything to the
// tab's page, so that a sleeping tab stays asleep.
func (b *attached) onTabAttached(tab target.EventAttachedToTarget) {
	session := b.Root().Child(tab.SessionID)
	switch b.decide(tab, b.observer.ExpectsTab()) {
	case reportTab:
		b.observer.TabOpened(session, tab.TargetInfo)
	case releaseTab:
		if tab.WaitingForDebugger {
			cdp.Post(session, runtime.RunIfWaitingForDebugger, protocol.Empty{})
		}
		b.postDetach(tab.SessionID)
	case deferTab:
	}
}

// decide works out whether a tab is managed, and records the tab if so. popupExpected says whether a managed tab's
// page has just asked for a new tab.
func (b *attached) decide(tab target.EventAttachedToTarget, popupExpected bool) tabDecision {
	b.mu.Lock()
	defer b.mu.Unlock()
	info := tab.TargetInfo
	entry, isKnown := b.managed[info.TargetID]
	_, openerIsManaged := b.managed[info.OpenerID]
	// A tab that existed before the connection is not paused. The extension cannot pause any tab.
	mayBeNew := tab.WaitingForDebugger || b.traits.Via == catalog.ViaExtension
	isPopup := openerIsManaged && mayBeNew
	if !isKnown && !isPopup {
		hasOpener := info.OpenerID != ""
		if b.creating > 0 && !hasOpener {
			b.undecided = append(b.undecided, tab)
			return deferTab
		}
		// A Ctrl-click opens a tab that has no opener.
		isFromCtrlClick := popupExpected && tab.WaitingForDebugger && !hasOpener
		if !isFromCtrlClick {
			return releaseTab
		}
	}
	entry.session = tab.SessionID
	entry.info = info
	b.managed[info.TargetID] = entry
	if entry.taken {
		return deferTab
	}
	return reportTab
}

func (b *attached) postDetach(session target.SessionID) {
	cdp.Post(b.Root(), target.DetachFromTarget, target.DetachFromTargetParams{SessionID: session})
}

func (b *attached) NewTab(ctx context.Context, placement Placement, partition Partition) (target.ID, error) {
	b.mu.Lock()
	b.creating++
	b.mu.Unlock()

	id, err := b.connected.NewTab(ctx, placement, partition)

	b.mu.Lock()
	b.creating--
	if err == nil {
		b.managed[id] = managedTab{}
	}
	undecided := b.undecided
	b.undecided = nil
	b.mu.Unlock()
	for _, tab := range undecided {
		b.onTabAttached(tab)
	}
	return id, err
}

// Take implements Lender.
func (b *attached) Take(ctx context.Context, id target.ID, belongsToPerson bool) error {
	b.mu.Lock()
	b.managed[id] = managedTab{belongsToPerson: belongsToPerson, taken: true}
	b.mu.Unlock()
	params := target.AttachToTargetParams{TargetID: id, Flatten: new(true)}
	result, err := cdp.Call(ctx, b.Root(), target.AttachToTarget, params)
	if err != nil {
		b.forget(id)
		return problem.New(problem.NoTab, "the tab cannot be taken: %s", problem.From(err).Message).
			Try("it may have closed, or show one of the browser's own pages")
	}
	session := b.Root().Child(result.SessionID)
	info := b.managedTabs()[id].info
	if info == nil || !wake(ctx, session) {
		b.postDetach(session.ID())
		return problem.New(problem.PageBusy, "the tab does not answer").Try("close any dialog in it, and try again")
	}
	b.observer.TabOpened(session, info)
	return nil
}

// wake gets a sleeping tab to answer, and reports whether the tab did before ctx ended. A discarded tab has no process
// and drops all commands until it is reloaded. A frozen tab resumes when it is brought to the front.
func wake(ctx context.Context, session *cdp.Session) bool {
	session.Listen(func(event *cdp.Event) {
		if string(event.Method) == inspector.TargetCrashed.Method {
			cdp.Post(session, page.Reload, page.ReloadParams{})
		}
	})
	cdp.Post(session, inspector.Enable, protocol.Empty{})
	for ctx.Err() == nil {
		if answersSoon(ctx, session) {
			return true
		}
		cdp.Post(session, page.BringToFront, protocol.Empty{})
	}
	return false
}

// answersSoon reports whether a tab answers within wakeInterval. A failure always takes the whole interval, which
// spaces out the retries.
func answersSoon(ctx context.Context, session *cdp.Session) bool {
	ctx, cancel := context.WithTimeout(ctx, wakeInterval)
	defer cancel()
	if _, err := cdp.Call(ctx, session, page.GetFrameTree, protocol.Empty{}); err != nil {
		<-ctx.Done()
		return false
	}
	return true
}

// CloseTab closes a tab that Gateway has opened, and only detaches from a tab of the person's.
func (b *attached) CloseTab(ctx context.Context, id target.ID) error {
	if tab := b.managedTabs()[id]; tab.belongsToPerson {
		params := target.DetachFromTargetParams{SessionID: tab.session}
		_, err := cdp.Call(ctx, b.Root(), target.DetachFromTarget, params)
		return err
	}
	// A browser exits with its last window, so a blank tab replaces the last tab. The extension does that itself.
	tabs, err := b.Tabs(ctx)
	if err == nil && len(tabs) == 1 && b.traits.Via == catalog.ViaCDP {
		cdp.Post(b.Root(), target.CreateTarget, target.CreateTargetParams{URL: "about:blank"})
	}
	return b.connected.CloseTab(ctx, id)
}

// Close closes the tabs that Gateway has opened, and disconnects. The browser keeps running.
func (b *attached) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	for id := range b.managedTabs() {
		if b.CloseTab(ctx, id) == nil {
			b.awaitClosed(ctx, id)
		}
	}
	_ = b.conn.Close() // Closing a socket cannot fail.
}

// awaitClosed waits until a tab has gone. Otherwise the next CloseTab would count that tab, and would not notice that
// it is closing the browser's last tab.
func (b *attached) awaitClosed(ctx context.Context, id target.ID) {
	for b.Ping(ctx, "") == nil {
		if !b.isManaged(id) {
			return
		}
	}
}
