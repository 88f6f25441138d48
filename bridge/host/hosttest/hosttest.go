// Package hosttest gives tests real sessions over a fake browser, whose tabs accept every command and load nothing.
package hosttest

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/target"
	"github.com/zalando/go-keyring"

	"gateway/bridge/chromium/browser"
	"gateway/bridge/chromium/cdp"
	"gateway/bridge/chromium/cdp/cdptest"
	"gateway/bridge/recipe/record"
	"gateway/bridge/security/policy"
	"gateway/bridge/security/redact"
	"gateway/bridge/security/secret"
	"gateway/bridge/security/vault"
	"gateway/bridge/session"
	"gateway/libs/home"
	"gateway/libs/problem"
)

// Env is the session layer of a host in a temporary state folder.
type Env struct {
	*session.Services
	Home     home.Dir
	Policy   *policy.Policy
	Secrets  *secret.Store
	Redactor *redact.Redactor
	// Audit holds the audit log.
	Audit *strings.Builder

	t *testing.T
}

// UseMockKeyring keeps the rest of the test process away from the real keyring.
var UseMockKeyring = sync.OnceFunc(keyring.MockInit)

// New returns an Env whose config.toml has the given text. The Env is closed when the test ends.
func New(t *testing.T, config string) *Env {
	t.Helper()
	UseMockKeyring()
	e := &Env{Home: home.Dir(t.TempDir()), Redactor: &redact.Redactor{}, Audit: &strings.Builder{}, t: t}
	if err := os.WriteFile(e.Home.Path(home.ConfigFile), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	// Create the encryption key now. A save in the background would otherwise do so while the folder is being removed.
	if _, err := vault.NewSealer(t.Context(), e.Home); err != nil {
		t.Fatal(err)
	}
	e.Policy = policy.New(e.Home, &policy.Audit{Out: e.Audit, Redact: e.Redactor.Text})
	e.Secrets = &secret.Store{Home: e.Home, Redactor: e.Redactor}
	e.Services = session.New(session.Config{
		Home:     e.Home,
		Policy:   e.Policy,
		Secrets:  e.Secrets,
		Launch:   launchFake,
		Recorder: record.Listener{},
	})
	_ = e.Enforcer.RefreshPolicy(t.Context()) // A test may have given a broken config on purpose.
	t.Cleanup(func() { e.Close(true) })
	return e
}

// Session returns the session with a name, after opening a number of blank tabs in it. The last tab is the active one.
func (e *Env) Session(name string, newTabs int) *session.Session {
	e.t.Helper()
	s := e.Manager.Session(policy.Caller{Session: name})
	for range newTabs {
		if _, err := s.OpenTab(e.t.Context()); err != nil {
			e.t.Fatal(err)
		}
	}
	return s
}

// Code returns an error's code, or "" for nil.
func Code(err error) problem.Code {
	if err == nil {
		return ""
	}
	return problem.From(err).Code
}

// fakeBrowser implements the methods that sessions need for opening and closing tabs. Any other method panics.
type fakeBrowser struct {
	browser.Browser
	conn     *cdp.Conn
	observer browser.Observer
	lastID   atomic.Int64
}

func launchFake(_ context.Context, config browser.LaunchConfig) (browser.Browser, error) {
	return &fakeBrowser{conn: cdp.Open(cdptest.NewPeer(cdptest.ReplyEmpty)), observer: config.Observer}, nil
}

func (b *fakeBrowser) NewTab(context.Context, browser.Placement, browser.Partition) (target.ID, error) {
	id := target.ID(fmt.Sprint("target", b.lastID.Add(1)))
	b.observer.TabOpened(b.Root().Child(target.SessionID(id)), &target.Info{TargetID: id, URL: "about:blank"})
	return id, nil
}

func (b *fakeBrowser) CloseTab(_ context.Context, id target.ID) error {
	b.observer.TabClosed(id)
	return nil
}

func (b *fakeBrowser) Ping(context.Context, browser.Partition) error { return nil }
func (b *fakeBrowser) ShowTab(context.Context, target.ID) error      { return nil }
func (b *fakeBrowser) Tabs(context.Context) ([]*target.Info, error)  { return nil, nil }
func (b *fakeBrowser) Root() *cdp.Session                            { return b.conn.Browser() }
func (b *fakeBrowser) Traits() browser.Traits                        { return browser.Traits{Headless: true} }
func (b *fakeBrowser) Done() <-chan struct{}                         { return b.conn.Done() }
func (b *fakeBrowser) Close()                                        { _ = b.conn.Close() }
