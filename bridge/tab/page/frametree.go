package page

import (
	"context"
	"maps"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/internal/panics"
)

// loadFrameTree asks for the session's existing frames, for which no events will come, and adds them to the tab in the
// background. It returns one more command, whose answer shows that the browser has answered the earlier commands too.
func (t *Tab) loadFrameTree(session *cdp.Session) *cdp.Pending {
	pendingTree := cdp.Post(session, page.GetFrameTree, protocol.Empty{})
	pendingState := cdp.Post(session, runtime.Evaluate, runtime.EvaluateParams{
		Expression:    "document.readyState",
		ReturnByValue: new(true),
	})
	go func() {
		defer panics.Log("reading a tab's frames")
		// The waits need no timeout, because they end when the session does.
		var tree page.GetFrameTreeResult
		if err := pendingTree.Wait(context.Background(), &tree); err != nil {
			return
		}
		var readyState struct {
			Result valueObject[string] `json:"result"`
		}
		if err := pendingState.Wait(context.Background(), &readyState); err != nil {
			return
		}
		t.update(func() {
			t.addFrames(session, tree.FrameTree)
			url := t.mainFrame().url
			hasPage := url != "" && url != "about:blank"
			if session == t.Session && hasPage && readyState.Result.Value != "loading" {
				t.firstPageParsed = true
			}
		})
	}()
	return cdp.Post(session, page.GetFrameTree, protocol.Empty{})
}

// addFrames adds the frames of a tree to the tab. A frame that already has a URL keeps its state, since that came from
// an event that is newer than the tree.
func (t *Tab) addFrames(session *cdp.Session, tree *page.FrameTree) {
	if tree == nil || tree.Frame == nil {
		return
	}
	f := t.ensureFrame(tree.Frame.ID)
	// Chromium reports ":" as the URL of a frame that has loaded nothing yet.
	if f.url == "" && tree.Frame.URL != ":" {
		f.session = session
		f.url = tree.Frame.URL + tree.Frame.URLFragment
		f.isPDF = isPDFType(tree.Frame.MimeType)
		if tree.Frame.ParentID != "" {
			f.parent = tree.Frame.ParentID
		}
	}
	for _, child := range tree.ChildFrames {
		t.addFrames(session, child)
	}
}

// onRestored handles a page that comes back from the back/forward cache. Such a page is complete at once. The documents
// of its frames are reported before the page itself, if at all, so they must survive onNavigated.
func (t *Tab) onRestored(session *cdp.Session, info *protocol.Frame) {
	children := map[protocol.FrameID]*frame{}
	for id, f := range t.frames {
		if id != t.mainFrameID() && f.doc != nil {
			children[id] = &frame{parent: f.parent, session: f.session, url: f.url, doc: f.doc}
			f.doc = nil
		}
	}
	t.onNavigated(session, info)
	maps.Copy(t.frames, children)
	t.activity.noteParsed()
	if t.activity != nil {
		t.activity.loadedPage = false
	}
	t.loadFrameTree(session)
}
