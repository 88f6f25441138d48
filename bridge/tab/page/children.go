package page

import (
	"maps"
	"slices"

	protocol "github.com/chromedp/cdproto/cdp"
	networkdomain "github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/cdp"
)

const (
	largestPost = 64 << 10
	largestBody = 16 << 20
	allBodies   = 32 << 20
)

// The page holds every worker and worklet for the debugger, also those that a filter leaves out, so all but the shared kinds are attached.
var children = target.Filter{
	{Type: "iframe"},
	{Type: "worker"},
	{Type: "worklet"},
	{Type: "shared_storage_worklet"},
	{Type: "auction_worklet"},
}

// follow passes a session's events to the watchers and to own, and sets up the frames and workers that it starts.
func (t *Tab) follow(session *cdp.Session, own func(*cdp.Event)) {
	session.Listen(func(event *cdp.Event) {
		for _, watcher := range t.watchers {
			watcher.Event(session, event)
		}
		if string(event.Method) == target.DetachedFromTarget.Method {
			t.update(func() { delete(t.workers, cdp.Params[target.EventDetachedFromTarget](event).SessionID) })
		}
		if string(event.Method) != target.AttachedToTarget.Method {
			own(event)
		} else if attached := cdp.Params[target.EventAttachedToTarget](event); attached.TargetInfo != nil {
			t.onAttached(session.Child(attached.SessionID), attached.TargetInfo)
		}
	})
	cdp.Post(session, runtime.Enable, protocol.Empty{})
	// Durable bodies outlast the page that fetched them, and stay in the browser until they are asked for.
	cdp.Post(session, networkdomain.Enable, networkdomain.EnableParams{
		MaxPostDataSize: new(
			int64(largestPost),
		),
		MaxResourceBufferSize: new(int64(largestBody)),
		MaxTotalBufferSize:    new(int64(allBodies)),
		EnableDurableMessages: new(true),
	})
	cdp.Post(
		session,
		target.SetAutoAttach,
		target.SetAutoAttachParams{
			AutoAttach:             true,
			WaitForDebuggerOnStart: true,
			Flatten:                new(true),
			Filter:                 children,
		},
	)
}

func (t *Tab) onAttached(child *cdp.Session, info *target.Info) {
	if info.Type != "iframe" {
		t.follow(child, func(*cdp.Event) {})
		t.update(func() { t.workers[child.ID()] = child })
		for _, watcher := range t.watchers {
			watcher.Prepare(t, child)
		}
		cdp.Post(child, runtime.RunIfWaitingForDebugger, protocol.Empty{})
		return
	}
	t.update(func() {
		framed := t.frameOf(protocol.FrameID(info.TargetID))
		framed.session = child
		framed.parent = info.ParentFrameID
	})
	t.prepare(child)
}

// Workers returns the sessions of the page's own workers, which refuse the commands that are for pages.
func (t *Tab) Workers() []*cdp.Session {
	return locked(t, func() []*cdp.Session { return slices.Collect(maps.Values(t.workers)) })
}
