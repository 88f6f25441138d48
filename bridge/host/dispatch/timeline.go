package dispatch

import (
	"context"

	"gateway/bridge/session"
	"gateway/libs/catalog"
)

// addToTimeline lists the call in the HUD's timeline, and fills in the outcome when the call ends. While a HUD is open,
// a call that has used the browser also gets a thumbnail of its tab.
func (d *Dispatcher) addToTimeline(ctx context.Context, req *request, next handler) (result catalog.Result, err error) {
	timeline := &d.Handoff.Timeline
	event := timeline.BeginCall(req.Session, req.tool.Name, req.rawArgs)
	// Deferred, so that a call that panics does not stay on the timeline as running.
	defer func() {
		var thumbnailTab *session.Tab
		if tab := req.ExistingTab(); tab != nil && req.tabErr == nil {
			if req.tool.OnTab {
				timeline.NoteTab(event, tab.ID())
			}
			if !req.tool.NoBrowser && d.Handoff.HasViewers() {
				thumbnailTab = tab
			}
		}
		timeline.EndCall(event, result, req.replyText, err, thumbnailTab)
	}()
	return next(ctx, req)
}
