// Package emulate gives a tab what its session has asked for: an emulated device and place, and rules for its requests.
package emulate

import (
	"context"
	"errors"
	"sync"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	pagedomain "github.com/chromedp/cdproto/page"

	"gateway/bridge/chromium/browser"
	"gateway/bridge/chromium/cdp"
	"gateway/bridge/security/policy"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
)

// Setup is what a session's tabs are given. It is never changed, only replaced.
type Setup struct {
	Emulation catalog.Emulation
	Rules     Rules
}

// direct reports whether requests must pass the cache and service workers by, which know neither rules nor being offline.
func (s Setup) direct() bool { return len(s.Rules) > 0 || s.Emulation.IsOffline() }

// Watcher keeps one tab to a Setup, also in the frames that it gets later.
type Watcher struct {
	tab    *page.Tab
	proxy  browser.Proxy
	limits *policy.Policy
	// Screener is set where the browser as a whole screens no requests.
	Screener Screener

	mu    sync.Mutex
	setup Setup
	// granted holds the origins that have been allowed the emulated position.
	granted map[string]bool
	// answered holds the latest requests that have been given credentials, so that wrong ones are not given for ever.
	answered []string
	// cached holds the requests whose responses must not stay in the cache.
	cached []network.RequestID
	// These say whether a mock has given code to the present page, to the one on its way, and to any earlier one.
	runsMockedCode, nextPageIsMocked, hasRunMockedCode bool
}

// Screener judges a tab's requests.
type Screener interface {
	// Suspects are globs that match at least all that it would refuse.
	Suspects() []string
	RequestPaused(fetch.EventRequestPaused) bool
}

// New returns a page.Watcher.
func New(setup Setup, limits *policy.Policy) *Watcher {
	proxy, _ := browser.ProxySetting() // With a bad one there is no browser.
	return &Watcher{setup: setup, proxy: proxy, limits: limits, granted: map[string]bool{}}
}

func (w *Watcher) current() Setup {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.setup
}

func (w *Watcher) routes(setup Setup) bool { return len(setup.Rules) > 0 || w.proxy.Account != nil }

// Prepare implements page.Watcher.
func (w *Watcher) Prepare(tab *page.Tab, session *cdp.Session) {
	if session == tab.Session {
		w.tab = tab
		if tab.Headless {
			setViewport(session, tab.Headless, catalog.Emulation{})
		}
	}
	w.change(session, nil, w.current())
	if w.Screener != nil {
		tab.Screen(session, w.Screener.Suspects())
	}
}

// change sends what differs from the old setup, which is nil for a new session.
func (w *Watcher) change(session *cdp.Session, old *Setup, setup Setup) []*cdp.Pending {
	routed := old != nil && w.routes(*old)
	unlimited := old == nil || old.Emulation.Offline != setup.Emulation.Offline
	if old == nil {
		old = &Setup{}
	}
	sent := emulate(w.tab, session, old.Emulation, setup.Emulation)
	// The browser has one setting for both, and being offline stops every socket.
	if unlimited && !setup.Emulation.IsOffline() {
		LimitSockets(session, w.limits)
	}
	if on := w.routes(setup); on != routed {
		sent = append(sent, w.tab.Route(session, on))
	}
	if on := setup.direct(); on != old.direct() {
		sent = append(sent,
			cdp.Post(session, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: on}),
			cdp.Post(session, network.SetCacheDisabled, network.SetCacheDisabledParams{CacheDisabled: on}))
	}
	return sent
}

// Set changes the tab's setup without waiting. The function that it returns waits until that is in force.
func (w *Watcher) Set(setup Setup) (wait func(context.Context) error) {
	w.mu.Lock()
	old := w.setup
	w.setup = setup
	w.mu.Unlock()
	var sent []*cdp.Pending
	for _, session := range w.tab.Sessions() {
		sent = append(sent, w.change(session, &old, setup)...)
	}
	for _, session := range w.tab.Workers() {
		w.change(session, &old, setup) // One that is busy would never answer.
	}
	sent = append(sent, w.allowPosition(w.tab.URL())...)
	return func(ctx context.Context) error {
		for _, command := range sent {
			if err := command.Wait(ctx, nil); err != nil && !errors.Is(err, cdp.ErrDetached) && !sharedOverride(err) {
				return err
			}
		}
		return nil
	}
}

// Event implements page.Watcher.
func (w *Watcher) Event(session *cdp.Session, event *cdp.Event) {
	switch string(event.Method) {
	case fetch.RequestPaused.Method:
		if paused := cdp.Params[fetch.EventRequestPaused](event); !page.IsUnsent(paused) || paused.Request == nil {
			return
		} else if w.Screener == nil || w.Screener.RequestPaused(paused) {
			w.answer(session, paused)
		} else {
			cdp.Post(
				session,
				fetch.FailRequest,
				fetch.FailRequestParams{RequestID: paused.RequestID, ErrorReason: "Aborted"},
			)
		}
	case network.ResponseReceived.Method, network.LoadingFailed.Method:
		w.evictIfPrivate(session, event)
	case fetch.AuthRequired.Method:
		w.authenticate(session, cdp.Params[fetch.EventAuthRequired](event))
	case pagedomain.FrameNavigated.Method:
		navigated := cdp.Params[pagedomain.EventFrameNavigated](event)
		if frame := navigated.Frame; frame != nil && frame.ParentID == "" && session == w.tab.Session {
			w.noteNewPage(navigated.Type == "BackForwardCacheRestore")
			w.allowPosition(frame.URL)
		}
	case pagedomain.FrameStartedNavigating.Method:
		// Ahead of the page, whose first script may ask.
		if started := cdp.Params[pagedomain.EventFrameStartedNavigating](
			event,
		); string(
			started.FrameID,
		) == string(
			w.tab.Target,
		) {
			w.allowPosition(started.URL)
		}
	}
}

// Close takes back the permissions that the tab was given, which are the whole browser's.
func (w *Watcher) Close() {
	w.mu.Lock()
	w.setup = Setup{}
	w.mu.Unlock()
	w.allowPosition("")
}
