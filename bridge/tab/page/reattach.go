package page

import (
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"gateway/bridge/chromium/cdp"
)

// reattachedEvent comes from Gateway's extension when Chrome has detached its debugger from a page that is still there,
// and the extension has attached again. The session keeps its ID and its setup, but has missed the events in between,
// and has lost its remote objects. See hud/src/extension/session.ts.
const reattachedEvent = "Gateway.reattached"

// reattachedParams describe the session's page as it is now.
type reattachedParams struct {
	FrameTree  *page.FrameTree `json:"frameTree"`
	ReadyState string          `json:"readyState"`
}

// onReattached catches up with the events that a session has missed. It runs with the tab locked.
func (t *Tab) onReattached(session *cdp.Session, now reattachedParams) {
	t.reattachments.Add(1)
	present := map[protocol.FrameID]bool{}
	t.catchUpWithFrames(session, now, now.FrameTree, present)
	for id, f := range t.frames {
		if f.session == session && !present[id] && id != t.mainFrameID() {
			t.removeFrame(id)
		}
	}
	// The browser reports the end of a request only to the session that has seen its start.
	t.network.drop(func(*request) bool { return true })
	if session == t.Session && now.ReadyState != "loading" {
		t.firstPageParsed = true
		t.activity.noteParsed()
	}
}

// catchUpWithFrames updates the frames of a tree, and adds their IDs to present.
func (t *Tab) catchUpWithFrames(
	session *cdp.Session,
	now reattachedParams,
	tree *page.FrameTree,
	present map[protocol.FrameID]bool,
) {
	if tree == nil || tree.Frame == nil {
		return
	}
	info := tree.Frame
	present[info.ID] = true
	f := t.ensureFrame(info.ID)
	if info.ParentID != "" {
		f.parent = info.ParentID
	}
	// A frame that was loaded before the tab was attached has no load, but loses its Doc when it navigates.
	hasNavigated := f.doc == nil
	if f.load != nil {
		hasNavigated = f.load != t.loads.ensure(string(info.LoaderID))
	}
	if hasNavigated {
		t.onNavigated(session, info)
	} else if !f.isErrorPage {
		f.url = info.URL + info.URLFragment
	}
	if now.ReadyState == "complete" {
		f.endNavigation()
		t.onNavigationProgress(page.FrameStoppedLoading.Method, frameParams{FrameID: info.ID})
	}
	for _, child := range tree.ChildFrames {
		t.catchUpWithFrames(session, now, child, present)
	}
}
