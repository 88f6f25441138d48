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

// survey learns the frames that a session had before anyone listened to it. It returns a command that is answered after its own.
func (t *Tab) survey(session *cdp.Session) *cdp.Pending {
	asked := cdp.Post(session, page.GetFrameTree, protocol.Empty{})
	ready := cdp.Post(
		session,
		runtime.Evaluate,
		runtime.EvaluateParams{Expression: "document.readyState", ReturnByValue: new(true)},
	)
	go func() {
		defer panics.Log("reading a tab's frames")
		var got page.GetFrameTreeResult
		var state struct {
			Result struct {
				Value string `json:"value"`
			} `json:"result"`
		}
		// Both end with the session.
		if asked.Wait(context.Background(), &got) != nil || ready.Wait(context.Background(), &state) != nil {
			return
		}
		t.update(func() {
			t.learn(session, got.FrameTree)
			url := t.frameOf(t.mainFrame()).url
			t.parsedOnce = t.parsedOnce ||
				session == t.Session && url != "" && url != "about:blank" && state.Result.Value != "loading"
		})
	}()
	return cdp.Post(session, page.GetFrameTree, protocol.Empty{})
}

func (t *Tab) learn(session *cdp.Session, tree *page.FrameTree) {
	if tree == nil || tree.Frame == nil {
		return
	}
	// What an event has said since is newer.
	if f := t.frameOf(tree.Frame.ID); f.url == "" && tree.Frame.URL != ":" {
		f.session = session
		f.url = tree.Frame.URL + tree.Frame.URLFragment
		if tree.Frame.ParentID != "" {
			f.parent = tree.Frame.ParentID
		}
	}
	for _, child := range tree.ChildFrames {
		t.learn(session, child)
	}
}

// onRestored is for a page from the back/forward cache, which is whole at once. Its frames have been told of before it, if at all.
func (t *Tab) onRestored(session *cdp.Session, info *protocol.Frame) {
	children := map[protocol.FrameID]*frame{}
	for id, f := range t.frames {
		if id != t.mainFrame() && f.doc != nil {
			children[id] = &frame{parent: f.parent, session: f.session, url: f.url, doc: f.doc}
			f.doc = nil
		}
	}
	t.onNavigated(session, info)
	maps.Copy(t.frames, children)
	t.activity.parsed()
	if t.activity != nil {
		t.activity.loading = false
	}
	t.survey(session)
}
