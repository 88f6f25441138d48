package browser

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/chromium/cdp/cdptest"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// tabLog is an Observer that lists the tabs that it is told about. Its other methods must not be called.
type tabLog struct {
	Observer
	expectsTab     bool
	opened, closed []target.ID
}

func (l *tabLog) TabOpened(_ *cdp.Session, info *target.Info) {
	l.opened = append(l.opened, info.TargetID)
}
func (l *tabLog) TabClosed(id target.ID) { l.closed = append(l.closed, id) }
func (l *tabLog) ExpectsTab() bool       { return l.expectsTab }

// attachTo returns an attached browser that manages one tab, "ours".
func attachTo(t *testing.T, peer *cdptest.Peer, via string, observer Observer) *attached {
	b := newAttached(cdp.Open(peer), Traits{Via: via}, observer)
	t.Cleanup(func() { _ = peer.Close() })
	b.managed["ours"] = managedTab{session: "ours-session"}
	b.Root().Listen(b.onEvent)
	return b
}

func emitTab(peer *cdptest.Peer, id, opener target.ID, paused bool) {
	peer.Emit("", target.AttachedToTarget.Method, target.EventAttachedToTarget{
		SessionID:          target.SessionID(id + "-session"),
		TargetInfo:         &target.Info{TargetID: id, Type: "page", OpenerID: opener},
		WaitingForDebugger: paused,
	})
}

func methodsOf(commands []*cdptest.Command) []string {
	var methods []string
	for _, command := range commands {
		methods = append(methods, string(command.Method))
	}
	return methods
}

func TestWhichTabsAreManaged(t *testing.T) {
	detach := []string{"Target.detachFromTarget"}
	resumeAndDetach := []string{"Runtime.runIfWaitingForDebugger", "Target.detachFromTarget"}
	tests := []struct {
		name               string
		via                string
		opener             target.ID
		paused, expectsTab bool
		// wantSent is nil for a tab that goes to the Observer.
		wantSent []string
	}{
		{name: "a popup of our tab", opener: "ours", paused: true},
		{name: "a popup of our tab, through the extension", via: catalog.ViaExtension, opener: "ours"},
		{name: "a Ctrl-click in our tab", paused: true, expectsTab: true},
		{name: "an existing tab that our tab once opened", opener: "ours", wantSent: detach},
		{name: "an existing tab of the person's", expectsTab: true, wantSent: detach},
		{name: "a new tab of the person's", paused: true, wantSent: resumeAndDetach},
		{name: "the person's popup", opener: "theirs", paused: true, expectsTab: true, wantSent: resumeAndDetach},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				peer := cdptest.NewPeer(nil)
				log := &tabLog{expectsTab: test.expectsTab}
				attachTo(t, peer, test.via, log)
				emitTab(peer, "new", test.opener, test.paused)
				synctest.Wait()

				if reported, want := len(log.opened) == 1, test.wantSent == nil; reported != want {
					t.Errorf("reported to the Observer = %v, want %v", reported, want)
				}
				if sent := methodsOf(peer.Commands()); !slices.Equal(sent, test.wantSent) {
					t.Errorf("sent %q, want %q", sent, test.wantSent)
				}
			})
		})
	}
}

func TestNewTabIgnoresATabThatThePersonOpensMeanwhile(t *testing.T) {
	peer := cdptest.NewPeer(func(peer *cdptest.Peer, command *cdptest.Command) {
		if string(command.Method) == target.CreateTarget.Method {
			emitTab(peer, "theirs", "", true)
			emitTab(peer, "created", "", true)
			peer.Reply(command, target.CreateTargetResult{TargetID: "created"})
		}
	})
	log := &tabLog{}
	id, err := attachTo(t, peer, catalog.ViaCDP, log).NewTab(t.Context(), InFront, "")
	if err != nil || id != "created" || !slices.Equal(log.opened, []target.ID{"created"}) {
		t.Errorf("NewTab returned %q, %v, and the Observer was told of %q", id, err, log.opened)
	}
}

func TestOnlyManagedTabsAreReportedAsClosed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		peer := cdptest.NewPeer(nil)
		log := &tabLog{}
		attachTo(t, peer, catalog.ViaCDP, log)
		for _, session := range []target.SessionID{"theirs-session", "ours-session", "ours-session"} {
			peer.Emit("", target.DetachedFromTarget.Method, target.EventDetachedFromTarget{SessionID: session})
		}
		synctest.Wait()
		if !slices.Equal(log.closed, []target.ID{"ours"}) {
			t.Errorf("closed tabs = %q, want only our tab, once", log.closed)
		}
	})
}

func TestCloseTabInAnAttachedBrowser(t *testing.T) {
	tests := []struct {
		name            string
		belongsToPerson bool
		openTabs        int
		want            []string
	}{
		{"the person's tab stays open", true, 2, []string{"Target.detachFromTarget"}},
		{"our tab is closed", false, 2, []string{"Target.getTargets", "Target.closeTarget"}},
		{
			"the last tab is replaced",
			false,
			1,
			[]string{"Target.getTargets", "Target.createTarget", "Target.closeTarget"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			peer := cdptest.NewPeer(func(peer *cdptest.Peer, command *cdptest.Command) {
				peer.Reply(command, map[string]any{"targetInfos": make([]struct{}, test.openTabs)})
			})
			b := attachTo(t, peer, catalog.ViaCDP, &tabLog{})
			b.managed["ours"] = managedTab{belongsToPerson: test.belongsToPerson}
			err := b.CloseTab(t.Context(), "ours")
			if sent := methodsOf(peer.Commands()); err != nil || !slices.Equal(sent, test.want) {
				t.Errorf("CloseTab returned %v after sending %q, want %q", err, sent, test.want)
			}
		})
	}
}

func TestTake(t *testing.T) {
	tests := []struct {
		name string
		// missing makes the browser refuse to attach. wakesAfter is the command that the tab needs before it answers.
		missing    bool
		wakesAfter string
		wantCode   problem.Code
	}{
		{name: "an awake tab", wakesAfter: "Inspector.enable"},
		{name: "a frozen tab", wakesAfter: "Page.bringToFront"},
		{name: "a tab that never answers", wakesAfter: "nothing", wantCode: problem.PageBusy},
		{name: "a tab that has closed", missing: true, wantCode: problem.NoTab},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				peer := cdptest.NewPeer(func(peer *cdptest.Peer, command *cdptest.Command) {
					switch {
					case test.missing:
						peer.Fail(command, -32602, "No target with given id found")
					case string(command.Method) == target.AttachToTarget.Method:
						emitTab(peer, "theirs", "", false)
						peer.Reply(command, target.AttachToTargetResult{SessionID: "theirs-session"})
					case len(peer.Commands(test.wakesAfter)) > 0:
						cdptest.ReplyEmpty(peer, command)
					}
				})
				ctx, cancel := context.WithTimeout(t.Context(), 4*wakeInterval)
				defer cancel()
				log := &tabLog{}
				err := attachTo(t, peer, catalog.ViaCDP, log).Take(ctx, "theirs", true)

				if test.wantCode == "" {
					if err != nil || !slices.Equal(log.opened, []target.ID{"theirs"}) {
						t.Errorf("Take returned %v, and the Observer was told of %q", err, log.opened)
					}
					return
				}
				if !problem.Is(err, test.wantCode) || len(log.opened) > 0 {
					t.Errorf("Take returned %v, want %s; the Observer was told of %q", err, test.wantCode, log.opened)
				}
			})
		})
	}
}
