package page

import (
	"maps"
	"slices"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/inspector"
	networkdomain "github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/script"
)

// This file sets up the DevTools sessions of a tab, of its out-of-process frames and of its workers.

// WorldName is the name of the isolated world in which the page script runs.
const WorldName = "gateway"

// The sizes, in bytes, of the buffers in which the browser keeps request and response bodies for network capture.
const (
	maxPostBytes      int64 = 64 << 10
	maxBodyBytes      int64 = 16 << 20
	maxTotalBodyBytes int64 = 32 << 20
)

// childTargets are the kinds of target to attach to. A page pauses every new worker and worklet for the debugger, even
// one that the filter leaves out. So the filter lists every kind but those that are shared between pages.
var childTargets = target.Filter{
	{Type: "iframe"},
	{Type: "worker"},
	{Type: "worklet"},
	{Type: "shared_storage_worklet"},
	{Type: "auction_worklet"},
}

// prepare sets up the DevTools session of the tab or of an out-of-process frame, and then lets the page run.
// It returns a command that the browser answers once the setup is complete.
func (t *Tab) prepare(session *cdp.Session) *cdp.Pending {
	t.listen(session, func(event *cdp.Event) {
		t.update(func() { t.onEvent(session, event) })
		t.tellRelatives()
	})
	cdp.Post(session, page.Enable, page.EnableParams{})
	for _, name := range []string{messagesBinding, promptsBinding} {
		cdp.Post(session, runtime.AddBinding, runtime.AddBindingParams{Name: name, ExecutionContextName: WorldName})
	}
	cdp.Post(session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source:         script.Bundle,
		WorldName:      WorldName,
		RunImmediately: new(true),
	})
	// The hooks must come second, because they connect to the page script.
	cdp.Post(session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source:         script.PromptHooks,
		RunImmediately: new(true),
	})
	// The page behaves as if it had the focus, even in a tab or a window that does not.
	cdp.Post(session, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	// busy.go reads these metrics. With "threadTicks", durations are CPU time of the page's thread.
	cdp.Post(session, performance.Enable, performance.EnableParams{TimeDomain: "threadTicks"})
	if t.Headless {
		cdp.Post(session, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true})
	}
	if session == t.Session {
		cdp.Post(session, inspector.Enable, protocol.Empty{})
		// A prerendered page would replace the tab with a different target.
		cdp.Post(session, page.SetPrerenderingAllowed, page.SetPrerenderingAllowedParams{IsAllowed: false})
	}
	for _, watcher := range t.watchers {
		watcher.Prepare(t, session)
	}
	cdp.Post(session, runtime.RunIfWaitingForDebugger, protocol.Empty{})
	if t.AttachedLate {
		return t.loadFrameTree(session)
	}
	return cdp.Post(session, page.GetFrameTree, protocol.Empty{})
}

// listen passes a session's events to the watchers and then to handle. It also sets up the frames and workers that the
// session's target starts.
func (t *Tab) listen(session *cdp.Session, handle func(*cdp.Event)) {
	session.Listen(func(event *cdp.Event) {
		for _, watcher := range t.watchers {
			watcher.Event(session, event)
		}
		switch string(event.Method) {
		case target.AttachedToTarget.Method:
			attached := cdp.Params[target.EventAttachedToTarget](event)
			if attached.TargetInfo != nil {
				t.onAttached(session.Child(attached.SessionID), attached.TargetInfo)
			}
		case target.DetachedFromTarget.Method:
			detached := cdp.Params[target.EventDetachedFromTarget](event)
			t.update(func() { delete(t.workers, detached.SessionID) })
			handle(event)
		default:
			handle(event)
		}
	})
	cdp.Post(session, runtime.Enable, protocol.Empty{})
	cdp.Post(session, networkdomain.Enable, networkdomain.EnableParams{
		MaxPostDataSize:       new(maxPostBytes),
		MaxResourceBufferSize: new(maxBodyBytes),
		MaxTotalBufferSize:    new(maxTotalBodyBytes),
		// The browser then keeps a body after its page has gone, so the host need not fetch bodies in advance.
		EnableDurableMessages: new(true),
	})
	cdp.Post(session, target.SetAutoAttach, target.SetAutoAttachParams{
		AutoAttach:             true,
		WaitForDebuggerOnStart: true,
		Flatten:                new(true),
		Filter:                 childTargets,
	})
}

// onAttached sets up a new out-of-process frame, worker or worklet.
func (t *Tab) onAttached(child *cdp.Session, info *target.Info) {
	if info.Type != "iframe" {
		t.prepareWorker(child)
		return
	}
	t.update(func() {
		f := t.ensureFrame(protocol.FrameID(info.TargetID))
		f.session = child
		f.parent = info.ParentFrameID
	})
	t.prepare(child)
}

// prepareWorker sets up a worker or a worklet. The tab itself follows only its WebSockets.
func (t *Tab) prepareWorker(worker *cdp.Session) {
	t.listen(worker, func(event *cdp.Event) {
		if isSocketEvent(event) {
			t.update(func() { t.onSocketEvent(event) })
		}
	})
	t.update(func() { t.workers[worker.ID()] = worker })
	for _, watcher := range t.watchers {
		watcher.Prepare(t, worker)
	}
	cdp.Post(worker, runtime.RunIfWaitingForDebugger, protocol.Empty{})
}

// Workers returns the DevTools sessions of the page's dedicated workers and worklets. These sessions reject the
// commands that only apply to pages.
func (t *Tab) Workers() []*cdp.Session {
	return locked(t, func() []*cdp.Session { return slices.Collect(maps.Values(t.workers)) })
}
