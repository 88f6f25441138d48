package dispatch

import (
	"context"

	"gateway/libs/catalog"
)

// yieldToPerson keeps an agent from changing pages while the person has paused or taken over its session. It refuses a
// new call, and cancels a running call with handoff.ErrTaken.
func (d *Dispatcher) yieldToPerson(ctx context.Context, req *request, next handler) (catalog.Result, error) {
	if req.tool.ReadOnly || req.tool.NoBrowser || req.tool.RunsDuringTakeOver {
		return next(ctx, req)
	}
	ctx, done, err := d.Handoff.BeginCall(ctx, req.Session)
	if err != nil {
		return nil, err
	}
	defer done()
	if tab := req.ExistingTab(); tab != nil && req.tool.OnTab {
		tab.NoteAgentCall()
	}
	return next(ctx, req)
}

// noteAgentCall tells the session that an agent is waiting for a tab, unless the person has the session or has been
// asked for help in it.
func (d *Dispatcher) noteAgentCall(ctx context.Context, req *request, next handler) (catalog.Result, error) {
	isPersonsTurn := d.Handoff.HoldMode(req.Session) != "" || len(d.Handoff.Requests(req.Session)) > 0
	if !isPersonsTurn && !req.tool.NoBrowser {
		tab := req.ExistingTab()
		if !req.tool.OnTab {
			tab = nil
		}
		defer req.Session.BeginAgentCall(tab)()
	}
	return next(ctx, req)
}
