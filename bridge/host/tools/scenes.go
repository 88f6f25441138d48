package tools

import (
	"context"
	"time"

	"gateway/bridge/security/policy"
	"gateway/bridge/session"
	"gateway/bridge/tab/act"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
)

// sceneLimit is how long a call that needs confirming waits to read its page's fields.
const sceneLimit = 3 * time.Second

// sceneOfCall returns the reader of the page that a call is about. The caller must not hold the tab's queue.
func sceneOfCall(ctx context.Context, tool *catalog.Entry, tab *session.Tab) policy.SceneReader {
	if tab == nil || !tool.OnTab {
		return nil
	}
	return func() (policy.Scene, error) {
		if !tool.RunsScripts() && !tool.SubmitsFields {
			return act.PageScene(tab.Tab), nil
		}
		release, err := tab.Enqueue(ctx)
		if err != nil {
			return policy.Scene{}, err
		}
		defer release()
		return sceneOfTab(ctx, tab)()
	}
}

// sceneOfTab returns the reader of a tab's page and fields. The caller must hold the tab's queue.
func sceneOfTab(ctx context.Context, tab *session.Tab) policy.SceneReader {
	return func() (policy.Scene, error) {
		ctx, cancel := context.WithTimeout(ctx, sceneLimit)
		defer cancel()
		ctx, cancel = tab.Responsive(ctx)
		defer cancel()
		if scene, err := act.FormScene(ctx, tab.Tab, page.Ref{}); err == nil {
			return scene, nil
		}
		// The call may be the very one that answers the dialog, or stops the script, that keeps the page from answering.
		return act.PageScene(tab.Tab), nil
	}
}
