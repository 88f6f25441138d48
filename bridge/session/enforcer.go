package session

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/browser"
	"gateway/bridge/chromium/cdp"
	"gateway/bridge/security/policy"
	"gateway/bridge/session/supervisor"
	"gateway/bridge/tab/emulate"
	"gateway/bridge/tab/page"
)

// Enforcer applies the person's domain and file rules to the requests and WebSockets of pages and workers.
// It is safe for concurrent use.
type Enforcer struct {
	policy     *policy.Policy
	supervisor *supervisor.Supervisor
	// confinedSessions counts the sessions that are confined to domains of their own.
	confinedSessions atomic.Int32
	untrusted        untrustedOrigins

	// mu is the state lock. It guards the fields below.
	mu   *sync.Mutex
	tabs *tabTable
	// workers holds the service workers and shared workers, which belong to no tab.
	workers map[target.ID]*cdp.Session
}

func newEnforcer(mu *sync.Mutex, rules *policy.Policy, browsers *supervisor.Supervisor, tabs *tabTable) *Enforcer {
	return &Enforcer{mu: mu, policy: rules, supervisor: browsers, tabs: tabs, workers: map[target.ID]*cdp.Session{}}
}

// RefreshPolicy reads the person's config file again if the file has changed, and applies the new rules to the
// browser. While the file is invalid, RefreshPolicy returns the error and the last valid rules stay in force.
func (e *Enforcer) RefreshPolicy(ctx context.Context) error {
	changed, err := e.policy.Refresh()
	if changed {
		e.reapply(ctx)
	}
	return err
}

// reapply applies the current rules to the running browser, if there is one.
func (e *Enforcer) reapply(ctx context.Context) {
	e.supervisor.WithRunning(func(running browser.Browser) {
		// This fails only if the browser has gone, and the next browser starts with the current rules.
		_ = e.applyTo(context.WithoutCancel(ctx), running)
	})
}

// applyTo gives the current rules to every tab and worker, and tells the browser which requests to pause.
func (e *Enforcer) applyTo(ctx context.Context, running browser.Browser) error {
	e.mu.Lock()
	for _, tab := range e.tabs.owned {
		tab.environment.RenewLimits()
	}
	for _, tab := range e.tabs.background {
		tab.environment.RenewLimits()
	}
	if e.tabs.spare != nil {
		e.tabs.spare.environment.RenewLimits()
	}
	for _, worker := range e.workers {
		emulate.LimitSockets(worker, e.policy)
	}
	e.mu.Unlock()

	screener, ok := running.(browser.Screener)
	if !ok {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, prepareTimeout)
	defer cancel()
	// Service workers and shared workers are watched only if the person has listed domains.
	return screener.Screen(ctx, e.Suspects(), e.policy.Config().Domains.HasLists())
}

// Suspects implements emulate.Screener. It returns globs that match at least every request that could be refused.
func (e *Enforcer) Suspects() []string {
	if e.confinedSessions.Load() > 0 {
		return []string{"*"}
	}
	return slices.Concat(e.policy.Config().Domains.InterceptPatterns(), e.untrusted.globs())
}

// RequestPaused implements browser.Observer and emulate.Screener. It reports whether the request may be sent.
func (e *Enforcer) RequestPaused(paused fetch.EventRequestPaused) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	url := paused.Request.URL
	tab, _ := e.tabs.findFrameLocked(paused.FrameID)
	var folders policy.Folders
	var scopeErr error
	if tab != nil {
		folders.Roots = tab.session.fileFolders
		if !strings.HasPrefix(url, "data:") {
			scopeErr = tab.session.CheckScope(url)
		}
	}
	err := cmp.Or(e.policy.CheckRequest(folders, url), scopeErr, e.untrusted.checkRequestLocked(tab, url))
	if err == nil {
		return true
	}
	refusal{
		err:         err,
		kind:        strings.ToLower(string(paused.ResourceType)),
		tab:         tab,
		frame:       paused.FrameID,
		failsAction: tab != nil && paused.ResourceType == "Document" && string(paused.FrameID) == string(tab.Target),
	}.reportLocked(e.policy.Audit)
	return false
}

// refusal is a request, a WebSocket or a download that the rules have stopped.
type refusal struct {
	err error
	// kind names the refused thing in the audit log, such as "image" or "download".
	kind string
	// tab is nil if the source is not known.
	tab   *Tab
	frame protocol.FrameID
	// failsAction is set for a top-level page or a download, whose refusal fails the action that asked for it.
	failsAction bool
}

// reportLocked writes the refusal to the audit log and reports it to the call that is using the tab.
func (r refusal) reportLocked(audit *policy.Audit) {
	tab := r.tab
	if tab == nil || tab.session == nil {
		audit.LogRefusal(policy.Caller{}, r.kind, r.err)
		return
	}
	audit.LogRefusal(tab.session.Caller, r.kind, r.err)
	tab.NoteRefused(r.frame, r.failsAction, r.err)
	if r.failsAction && tab.opener != nil && isBlankURL(tab.URL()) {
		// The popup was opened only for the refused request, so its opener gets the error.
		tab.opener.NoteRefused("", true, r.err)
		postCloseTab(tab.Session, tab.Target)
	}
}

// socketAuditor is a page.Watcher that reports the WebSockets that the browser is going to refuse.
type socketAuditor struct {
	enforcer *Enforcer
	// tab is nil for a worker that belongs to no tab.
	tab *Tab
}

func (socketAuditor) Prepare(*page.Tab, *cdp.Session) {}

func (a socketAuditor) Event(_ *cdp.Session, event *cdp.Event) {
	if string(event.Method) != network.WebSocketCreated.Method {
		return
	}
	e := a.enforcer
	e.mu.Lock()
	defer e.mu.Unlock()
	url := cdp.Params[network.EventWebSocketCreated](event).URL
	if err := e.policy.CheckURL(url); err != nil {
		refusal{err: err, kind: "websocket", tab: a.tab}.reportLocked(e.policy.Audit)
	}
}

// WorkerStarted implements browser.Observer. It applies the WebSocket rules to a paused worker and lets it run.
func (e *Enforcer) WorkerStarted(worker *cdp.Session, info *target.Info) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.workers[info.TargetID] = worker
	start := func() {
		cdp.Post(worker, network.Enable, network.EnableParams{})
		emulate.LimitSockets(worker, e.policy)
		if info.Type == "shared_worker" {
			// The browser applies no rule to a shared worker's sockets, so the worker gets no sockets at all.
			removeSockets := runtime.EvaluateParams{Expression: "delete WebSocket; delete WebSocketStream"}
			cdp.Post(worker, runtime.Evaluate, removeSockets)
		}
		cdp.Post(worker, runtime.RunIfWaitingForDebugger, protocol.Empty{})
	}
	auditor := socketAuditor{enforcer: e}
	worker.Listen(func(event *cdp.Event) {
		auditor.Event(worker, event)
		if string(event.Method) == inspector.TargetReloadedAfterCrash.Method {
			start()
		}
	})
	start()
}

func (e *Enforcer) dropWorker(id target.ID) {
	e.mu.Lock()
	defer e.mu.Unlock()
	delete(e.workers, id)
}

func (e *Enforcer) dropWorkersLocked() { clear(e.workers) }
