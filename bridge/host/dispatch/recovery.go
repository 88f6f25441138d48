package dispatch

import (
	"context"
	"errors"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/person/handoff"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// recoverFromCrash restores a session's lost tabs before the call. If the browser or the tab crashes during the call, a
// read-only tool is tried once more. Any other tool is never repeated, because it may already have had its effect.
func (d *Dispatcher) recoverFromCrash(ctx context.Context, req *request, next handler) (catalog.Result, error) {
	if req.tool.NoBrowser {
		return next(ctx, req)
	}
	result, crashed, err := d.attempt(ctx, req, next)
	switch {
	case err != nil && errors.Is(context.Cause(ctx), handoff.ErrTaken):
		// The person's take-over is the real reason, whatever error the cancellation has led to.
		return result, handoff.ErrTaken
	case !crashed:
		return result, err
	case req.tool.ReadOnly && ctx.Err() == nil:
		result, _, err = d.attempt(ctx, req, next)
		return result, err
	}
	const hint = "it is not repeated: the next call brings the tab back, " +
		"so look at what has happened before you try again"
	cause := problem.From(err)
	return nil, problem.New(cause.Code, "%s during the call, so its outcome is unknown", cause.Message).Try(hint)
}

// attempt restores the session's tabs if need be, runs the call once, and saves the tabs for the next restore. crashed
// reports whether the browser or the tab was lost during the call.
func (d *Dispatcher) attempt(
	ctx context.Context,
	req *request,
	next handler,
) (result catalog.Result, crashed bool, err error) {
	if err := d.Tabs.Restore(ctx, req.Call); err != nil {
		return nil, false, err
	}
	running := d.Supervisor.Running()
	hadTab := req.Session.ActiveTab() != nil
	result, err = next(ctx, req)
	if lost := req.Session.CheckOwnBrowser(ctx); lost != nil {
		// A Grid's node cannot be restored, so a retry is of no use.
		cause := problem.From(lost)
		const message = "%s; that was during the call, so its outcome is unknown"
		return nil, false, problem.New(problem.NodeLost, message, cause.Message).Try("%s", cause.Hint)
	}
	// Check even after a success: an action whose tab vanishes believes that it has closed the tab itself.
	if running != nil && (hadTab || err != nil) && !req.tool.ClosesTab {
		suspicious := err != nil || req.Session.ActiveTab() == nil
		if d.Supervisor.HasExited(ctx, running, suspicious) {
			return nil, true, cdp.ErrClosed
		}
	}
	if problem.Is(err, problem.TabCrashed) {
		return nil, true, err
	}
	req.Session.SaveState()
	return result, false, err
}
