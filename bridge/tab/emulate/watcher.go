// Package emulate applies a session's settings to a tab: the emulated device, locale, position, speed and clock, the
// init scripts, and the rules that block, mock or add headers to requests.
package emulate

import (
	"context"
	"errors"
	"sync"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	pagedomain "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/browser"
	"gateway/bridge/chromium/cdp"
	"gateway/bridge/security/policy"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
)

// Setup holds the settings for all the tabs of a session. It is immutable: a change makes a new Setup.
type Setup struct {
	Emulation catalog.Emulation
	Rules     Rules
}

// BypassesCache reports whether requests must bypass the HTTP cache and service workers. Both would answer requests
// without regard to the rules or to offline mode.
func (s Setup) BypassesCache() bool { return len(s.Rules) > 0 || s.Emulation.IsOffline() }

// Watcher applies a Setup to one tab, including the frames and workers that the tab gets later. It is a page.Watcher.
type Watcher struct {
	tab    *page.Tab
	proxy  browser.Proxy
	policy *policy.Policy
	// Screener checks the tab's requests against the person's limits. It is nil if the browser as a whole does that.
	Screener Screener
	scripts  startupScripts

	mu    sync.Mutex
	setup Setup
	// geolocationOrigins holds the origins that have been granted access to the emulated position.
	geolocationOrigins map[string]bool
	// answeredChallenges identifies the latest authentication challenges that were given credentials, oldest first.
	answeredChallenges []string
	// privateRequests holds the requests whose responses must be evicted from the HTTP cache when they arrive.
	privateRequests []network.RequestID
	mockedCode      mockedCode
}

// Screener decides whether a tab's requests may be sent.
type Screener interface {
	// Suspects returns URL globs that match at least every request that the Screener would refuse.
	Suspects() []string
	// RequestPaused reports whether the request may be sent.
	RequestPaused(fetch.EventRequestPaused) bool
}

// New returns a Watcher for a tab that is about to be attached.
func New(setup Setup, limits *policy.Policy) *Watcher {
	proxy, _ := browser.ProxySetting() // With an invalid setting, the browser would not have started.
	return &Watcher{setup: setup, proxy: proxy, policy: limits, geolocationOrigins: map[string]bool{}}
}

func (w *Watcher) currentSetup() Setup {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.setup
}

// needsInterception reports whether every request must be paused, to apply rules or to sign in to the proxy.
func (w *Watcher) needsInterception(setup Setup) bool {
	return len(setup.Rules) > 0 || w.proxy.Account != nil
}

// Prepare implements page.Watcher.
func (w *Watcher) Prepare(tab *page.Tab, session *cdp.Session) {
	if session == tab.Session {
		w.tab = tab
		if tab.Headless {
			setViewport(session, tab.Headless, catalog.Emulation{})
		}
	}
	w.apply(session, nil, w.currentSetup())
	w.applyScripts(session)
	if w.Screener != nil {
		tab.InterceptMatching(session, w.Screener.Suspects())
	}
}

// apply sends the commands that take a DevTools session from the old setup to the new one, and returns those that are
// worth waiting for. old is nil for a session that has just been attached.
func (w *Watcher) apply(session *cdp.Session, old *Setup, setup Setup) []*cdp.Pending {
	isNewSession := old == nil
	if isNewSession {
		old = &Setup{}
	}
	sent := applyEmulation(w.tab, session, old.Emulation, setup.Emulation)

	// The emulated network and the limits on sockets share one setting in the browser. Offline mode stops every socket
	// anyway.
	lacksSocketLimits := isNewSession || networkDiffers(old.Emulation, setup.Emulation)
	if lacksSocketLimits && !setup.Emulation.IsOffline() {
		limitNetwork(session, w.policy, setup.Emulation)
	}

	wasIntercepting := !isNewSession && w.needsInterception(*old)
	intercept := w.needsInterception(setup)
	if intercept != wasIntercepting {
		sent = append(sent, w.tab.InterceptAll(session, intercept))
	}

	bypass := setup.BypassesCache()
	if bypass != old.BypassesCache() {
		sent = append(sent,
			cdp.Post(session, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: bypass}),
			cdp.Post(session, network.SetCacheDisabled, network.SetCacheDisabledParams{CacheDisabled: bypass}))
	}
	return sent
}

// Set changes the tab's setup without waiting for the browser. The returned function waits until the setup is in force.
func (w *Watcher) Set(setup Setup) (wait func(context.Context) error) {
	w.mu.Lock()
	old := w.setup
	w.setup = setup
	w.mu.Unlock()
	var sent []*cdp.Pending
	var removals []func(context.Context) error
	for _, session := range w.tab.Sessions() {
		sent = append(sent, w.apply(session, &old, setup)...)
		removals = append(removals, w.applyScripts(session))
	}
	for _, worker := range w.tab.Workers() {
		w.apply(worker, &old, setup) // These commands are not awaited, because a busy worker would never answer.
		w.applyScripts(worker)
	}
	sent = append(sent, w.updateGeolocationPermission(w.tab.URL())...)
	return func(ctx context.Context) error {
		for _, command := range sent {
			err := command.Wait(ctx, nil)
			if err != nil && !errors.Is(err, cdp.ErrDetached) && !isAlreadyOverridden(err) {
				return err
			}
		}
		for _, awaitRemoval := range removals {
			if err := awaitRemoval(ctx); err != nil {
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
		w.onRequestPaused(session, cdp.Params[fetch.EventRequestPaused](event))
	case network.ResponseReceived.Method, network.LoadingFailed.Method:
		w.evictIfPrivate(session, event)
	case fetch.AuthRequired.Method:
		w.onAuthRequired(session, cdp.Params[fetch.EventAuthRequired](event))
	case target.DetachedFromTarget.Method:
		w.scripts.forget(cdp.Params[target.EventDetachedFromTarget](event).SessionID)
	case pagedomain.FrameNavigated.Method:
		navigated := cdp.Params[pagedomain.EventFrameNavigated](event)
		if frame := navigated.Frame; frame != nil && frame.ParentID == "" && session == w.tab.Session {
			w.noteNewPage(navigated.Type == "BackForwardCacheRestore")
			if w.scripts.hasInitScripts() {
				w.noteInitScripts()
			}
			w.updateGeolocationPermission(frame.URL)
		}
	case pagedomain.FrameStartedNavigating.Method:
		// The permission must be in place before the page's first script runs.
		started := cdp.Params[pagedomain.EventFrameStartedNavigating](event)
		if w.isMainFrame(started.FrameID) {
			w.updateGeolocationPermission(started.URL)
		}
	}
}

func (w *Watcher) isMainFrame(id protocol.FrameID) bool { return string(id) == string(w.tab.Target) }

// Close revokes the permissions that were granted for the tab, since they apply to the whole browser.
func (w *Watcher) Close() {
	w.mu.Lock()
	w.setup = Setup{}
	w.mu.Unlock()
	w.updateGeolocationPermission("")
}
