package session

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"
	"github.com/zalando/go-keyring"

	"gateway/bridge/chromium/browser"
	"gateway/bridge/chromium/cdp"
	"gateway/bridge/chromium/cdp/cdptest"
	"gateway/bridge/security/policy"
	"gateway/bridge/security/redact"
	"gateway/bridge/security/secret"
	"gateway/libs/home"
)

type object = map[string]any

// testConfig is the person's config file in these tests.
const testConfig = `
[domains]
deny = ["denied.test"]
`

func TestMain(m *testing.M) {
	keyring.MockInit()
	os.Exit(m.Run())
}

// fakeBrowser is a browser.Browser whose tabs accept every command and load nothing.
type fakeBrowser struct {
	peer     *cdptest.Peer
	conn     *cdp.Conn
	observer browser.Observer
	// duringNewTab, if set, is called inside the next NewTab, before the requested tab appears.
	duringNewTab func()
	frozen       bool
	// perSession makes the browser act like a Grid. Its partition lostPartition then fails every ping.
	perSession    bool
	lostPartition browser.Partition

	mu         sync.Mutex
	lastID     int
	partitions map[browser.Partition]bool
}

// testCookie is the one cookie that every fakeBrowser reports.
var testCookie = object{"name": "sid", "value": "1", "domain": "site.test", "path": "/", "session": true}

func newFakeBrowser(observer browser.Observer) *fakeBrowser {
	peer := cdptest.NewPeer(func(peer *cdptest.Peer, command *cdptest.Command) {
		if command.Method == "Storage.getCookies" {
			peer.Reply(command, object{"cookies": []object{testCookie}})
		} else {
			cdptest.ReplyEmpty(peer, command)
		}
	})
	b := &fakeBrowser{peer: peer, conn: cdp.Open(peer), observer: observer, partitions: map[browser.Partition]bool{}}
	b.openTab("", "")
	return b
}

func (b *fakeBrowser) nextID(kind string) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.lastID++
	return fmt.Sprint(kind, b.lastID)
}

// openTab reports a new blank tab to the observer. The tab's protocol session has the same id as the tab.
func (b *fakeBrowser) openTab(opener target.ID, partition browser.Partition) target.ID {
	id := target.ID(b.nextID("target"))
	info := &target.Info{TargetID: id, URL: "about:blank", OpenerID: opener, BrowserContextID: partition}
	b.observer.TabOpened(b.Root().Child(target.SessionID(id)), info)
	return id
}

// emit sends an event of a tab, and waits until the event has been handled.
func (b *fakeBrowser) emit(tab *Tab, method string, params any) {
	b.peer.Emit(tab.Session.ID(), method, params)
	synctest.Wait()
}

func (b *fakeBrowser) navigate(tab *Tab, url string) {
	b.emit(tab, "Page.frameNavigated", object{"frame": object{"id": tab.Target, "url": url}})
}

// wasSent reports whether a command with this method has been sent whose parameters contain text.
func (b *fakeBrowser) wasSent(method, text string) bool {
	return slices.ContainsFunc(b.peer.Commands(method), func(command *cdptest.Command) bool {
		return strings.Contains(string(command.Params), text)
	})
}

func (b *fakeBrowser) NewTab(_ context.Context, _ browser.Placement, partition browser.Partition) (target.ID, error) {
	if hook := b.duringNewTab; hook != nil {
		b.duringNewTab = nil
		hook()
	}
	return b.openTab("", partition), nil
}

func (b *fakeBrowser) CloseTab(_ context.Context, id target.ID) error {
	b.observer.TabClosed(id)
	return nil
}

func (b *fakeBrowser) NewPartition(context.Context, string) (browser.Partition, error) {
	partition := browser.Partition(b.nextID("partition"))
	b.mu.Lock()
	defer b.mu.Unlock()
	b.partitions[partition] = true
	return partition, nil
}

func (b *fakeBrowser) DropPartition(_ context.Context, partition browser.Partition) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.partitions, partition)
	return nil
}

func (b *fakeBrowser) Ping(ctx context.Context, partition browser.Partition) error {
	if partition != "" && partition == b.lostPartition {
		return browser.ErrNodeLost
	}
	if b.frozen {
		<-ctx.Done()
	}
	return ctx.Err()
}

func (b *fakeBrowser) Traits() browser.Traits {
	return browser.Traits{Headless: true, BrowserPerSession: b.perSession}
}

func (b *fakeBrowser) ShowTab(context.Context, target.ID) error     { return nil }
func (b *fakeBrowser) Tabs(context.Context) ([]*target.Info, error) { return nil, nil }
func (b *fakeBrowser) Root() *cdp.Session                           { return b.conn.Browser() }
func (b *fakeBrowser) Sessions() int                                { return b.conn.Sessions() }
func (b *fakeBrowser) Done() <-chan struct{}                        { return b.conn.Done() }
func (b *fakeBrowser) Close()                                       { _ = b.conn.Close() }

// fakeRecording is a Recording whose state a test sets directly.
type fakeRecording struct {
	noRecorder
	hasSteps, recordsPerson bool
}

func (*fakeRecording) NewRecording() Recording { return &fakeRecording{} }
func (r *fakeRecording) IsEmpty() bool         { return !r.hasSteps }
func (r *fakeRecording) RecordsPerson() bool   { return r.recordsPerson }
func (r *fakeRecording) Clear()                { r.hasSteps = false }

func recordingOf(s *Session) *fakeRecording { return s.Recording.(*fakeRecording) }

// testHost is the session layer over fake browsers. It runs in a synctest bubble, where time is simulated.
type testHost struct {
	*Services
	t   *testing.T
	dir home.Dir
	// browser is the latest browser that was launched, and launches counts them all.
	browser  *fakeBrowser
	launches int
	released []policy.Caller
	audit    strings.Builder
}

// withHost runs a subtest with a host in a new state folder.
func withHost(t *testing.T, name string, test func(*testing.T, *testHost)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			dir := home.Dir(t.TempDir())
			if err := os.WriteFile(dir.Base().Path(home.ConfigFile), []byte(testConfig), 0o600); err != nil {
				t.Fatal(err)
			}
			test(t, startHost(t, dir))
		})
	})
}

func startHost(t *testing.T, dir home.Dir) *testHost {
	h := &testHost{t: t, dir: dir}
	redactor := &redact.Redactor{}
	h.Services = New(Config{
		Home:      dir,
		Policy:    policy.New(dir, &policy.Audit{Out: &h.audit, Redact: redactor.Text}),
		Secrets:   &secret.Store{Home: dir, Redactor: redactor},
		Recorder:  &fakeRecording{},
		OnRelease: func(caller policy.Caller) { h.released = append(h.released, caller) },
		Launch: func(_ context.Context, config browser.LaunchConfig) (browser.Browser, error) {
			h.launches++
			h.browser = newFakeBrowser(config.Observer)
			return h.browser, nil
		},
	})
	if err := h.Enforcer.RefreshPolicy(t.Context()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		h.Close(true)
		passTime(2 * saveWindow)
	})
	return h
}

// passTime advances the bubble's simulated clock, which takes no real time.
func passTime(duration time.Duration) {
	time.Sleep(duration)
	synctest.Wait()
}

func (h *testHost) session(name string) *Session {
	return h.Manager.Session(policy.Caller{Session: name})
}

func (h *testHost) isolated(name string) *Session {
	return h.Manager.Session(policy.Caller{Session: name, Isolated: true})
}

func (h *testHost) open(s *Session) *Tab {
	h.t.Helper()
	tab, err := s.OpenTab(h.t.Context())
	h.must(err)
	return tab
}

func (h *testHost) must(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

// ownerOf returns the name of the session that has a tab, or "".
func (h *testHost) ownerOf(id target.ID) string {
	for _, s := range h.Manager.Sessions() {
		if slices.ContainsFunc(s.Tabs(), func(tab *Tab) bool { return tab.Target == id }) {
			return s.Name
		}
	}
	return ""
}

// wantTabs checks a session's tabs against a list such as "tab_1 *tab_2", where the star marks the active tab.
func wantTabs(t *testing.T, s *Session, want string) {
	t.Helper()
	ids, active := s.TabIDs()
	if i := slices.Index(ids, active); i >= 0 {
		ids[i] = "*" + active
	}
	if got := strings.Join(ids, " "); got != want {
		t.Errorf("session %s has the tabs %q, want %q", s.Name, got, want)
	}
}

// wantNotice checks that the session's waiting notices contain text, or that there are none if text is "".
func wantNotice(t *testing.T, s *Session, text string) {
	t.Helper()
	got := strings.Join(s.TakeNotices(), "\n")
	if !strings.Contains(got, text) || (text == "" && got != "") {
		t.Errorf("session %s has the notices %q, want %q", s.Name, got, text)
	}
}

func mainFrame(tab *Tab) protocol.FrameID { return protocol.FrameID(tab.Target) }
