package browser

import (
	"context"
	"maps"
	"slices"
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

// attached is a browser that is somebody else's. The Observer hears only of the tabs that we open, those that they open, and those that we take.
type attached struct {
	connected

	mu   sync.Mutex
	ours map[target.ID]*holding
	// undecided have appeared while one of ours was being made, and wait until its id is known.
	undecided []target.EventAttachedToTarget
	creating  int
}

type holding struct {
	session target.SessionID
	persons bool
	// waking is set while it is being taken, and info is what the Observer is then told.
	waking bool
	info   *target.Info
}

func join(ctx context.Context, socket *cdp.Socket, traits Traits, observer Observer) (*attached, error) {
	b := &attached{connected: connected{cdp.Open(socket), observer, traits}, ours: map[target.ID]*holding{}}
	// The person's downloads stay where the person has them.
	if err := b.greet(ctx, "", b.onEvent); err != nil {
		_ = socket.Close() // That cannot fail.
		return nil, err
	}
	return b, nil
}

func (b *attached) onEvent(event *cdp.Event) {
	switch string(event.Method) {
	case target.AttachedToTarget.Method:
		if tab := cdp.Params[target.EventAttachedToTarget](
			event,
		); tab.TargetInfo != nil &&
			tab.TargetInfo.Type == "page" {
			b.sort(tab)
		}
	case target.DetachedFromTarget.Method:
		session := cdp.Params[target.EventDetachedFromTarget](event).SessionID
		for id, held := range b.holdings() {
			if held.session == session {
				b.forget(id)
				b.observer.TabClosed(id)
			}
		}
	default:
		b.onDownload(event)
	}
}

func (b *attached) holdings() map[target.ID]holding {
	b.mu.Lock()
	defer b.mu.Unlock()
	all := map[target.ID]holding{}
	for id, held := range b.ours {
		all[id] = *held
	}
	return all
}

func (b *attached) forget(id target.ID) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.ours, id)
}

// sort hands a tab to the Observer, or lets go of it before anything has been sent to its page. So one that sleeps stays asleep.
func (b *attached) sort(tab target.EventAttachedToTarget) {
	info := tab.TargetInfo
	expected := b.observer.ExpectsTab()
	b.mu.Lock()
	held := b.ours[info.TargetID]
	switch {
	case held != nil:
	case b.ours[info.OpenerID] != nil && (tab.WaitingForDebugger || b.traits.Via == catalog.ViaExtension):
		held = &holding{}
	case b.creating > 0 && info.OpenerID == "":
		b.undecided = append(b.undecided, tab)
		b.mu.Unlock()
		return
	case expected && tab.WaitingForDebugger && info.OpenerID == "":
		// A Ctrl-click gives its tab no opener.
		held = &holding{}
	}
	if held != nil {
		held.session, held.info, b.ours[info.TargetID] = tab.SessionID, info, held
	}
	waking := held != nil && held.waking
	b.mu.Unlock()
	if session := b.Root().Child(tab.SessionID); waking {
		return
	} else if held != nil {
		b.observer.TabOpened(session, info)
		return
	} else if tab.WaitingForDebugger {
		cdp.Post(session, runtime.RunIfWaitingForDebugger, protocol.Empty{})
	}
	cdp.Post(b.Root(), target.DetachFromTarget, target.DetachFromTargetParams{SessionID: tab.SessionID})
}

func (b *attached) NewTab(ctx context.Context, where Placement, in Partition) (target.ID, error) {
	b.mu.Lock()
	b.creating++
	b.mu.Unlock()
	id, err := b.connected.NewTab(ctx, where, in)
	b.mu.Lock()
	b.creating--
	if err == nil {
		b.ours[id] = &holding{}
	}
	waiting := b.undecided
	b.undecided = nil
	b.mu.Unlock()
	for _, tab := range waiting {
		b.sort(tab)
	}
	return id, err
}

// Take implements Lender.
func (b *attached) Take(ctx context.Context, id target.ID, persons bool) error {
	b.mu.Lock()
	b.ours[id] = &holding{persons: persons, waking: true}
	b.mu.Unlock()
	got, err := cdp.Call(
		ctx,
		b.Root(),
		target.AttachToTarget,
		target.AttachToTargetParams{TargetID: id, Flatten: new(true)},
	)
	if err != nil {
		b.forget(id)
		return problem.New(problem.NoTab, "the tab cannot be taken: %s", problem.From(err).Message).
			Try("it may have closed, or show one of the browser's own pages")
	}
	session := b.Root().Child(got.SessionID)
	if info := b.holdings()[id].info; info != nil && wake(ctx, session) {
		b.observer.TabOpened(session, info)
		return nil
	}
	cdp.Post(b.Root(), target.DetachFromTarget, target.DetachFromTargetParams{SessionID: session.ID()})
	return problem.New(problem.PageBusy, "the tab does not answer").Try("close any dialog in it, and try again")
}

const wakeInterval = 500 * time.Millisecond

// wake returns once a tab answers. One that was put to sleep has no process, and loses what it is sent until it has been loaded. One that is frozen thaws in front.
func wake(ctx context.Context, session *cdp.Session) bool {
	session.Listen(func(event *cdp.Event) {
		if string(event.Method) == inspector.TargetCrashed.Method {
			cdp.Post(session, page.Reload, page.ReloadParams{})
		}
	})
	cdp.Post(session, inspector.Enable, protocol.Empty{})
	for ctx.Err() == nil {
		turn, cancel := context.WithTimeout(ctx, wakeInterval)
		_, err := cdp.Call(turn, session, page.GetFrameTree, protocol.Empty{})
		if err != nil {
			<-turn.Done()
			cdp.Post(session, page.BringToFront, protocol.Empty{})
		}
		cancel()
		if err == nil {
			return true
		}
	}
	return false
}

func (b *attached) CloseTab(ctx context.Context, id target.ID) error {
	if held := b.holdings()[id]; held.persons {
		_, err := cdp.Call(
			ctx,
			b.Root(),
			target.DetachFromTarget,
			target.DetachFromTargetParams{SessionID: held.session},
		)
		return err
	}
	// A browser ends with its last window. The extension sees to that itself.
	if all, err := b.Tabs(ctx); err == nil && len(all) == 1 && b.traits.Via == catalog.ViaCDP {
		cdp.Post(b.Root(), target.CreateTarget, target.CreateTargetParams{URL: "about:blank"})
	}
	return b.connected.CloseTab(ctx, id)
}

// Close closes the tabs that we have opened, and no more.
func (b *attached) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), closeLimit)
	defer cancel()
	for _, id := range slices.Collect(maps.Keys(b.holdings())) {
		if b.CloseTab(ctx, id) == nil {
			b.awaitGone(ctx, id)
		}
	}
	_ = b.conn.Close() // That cannot fail.
}

// awaitGone keeps a tab that is still closing from being counted as the browser's last but one.
func (b *attached) awaitGone(ctx context.Context, id target.ID) {
	for held := true; held && b.Ping(ctx, "") == nil; {
		_, held = b.holdings()[id]
	}
}
