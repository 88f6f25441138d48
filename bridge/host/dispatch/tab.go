package dispatch

import (
	"context"

	"gateway/libs/catalog"
)

// chooseTab decides which tab the call uses. It leaves a failure to requireTab, so that the timeline shows the call.
func (d *Dispatcher) chooseTab(ctx context.Context, req *request, next handler) (catalog.Result, error) {
	req.Call, req.args, req.tabErr = d.Tabs.Choose(ctx, req.Call, req.tool, req.rawArgs)
	return next(ctx, req)
}

// requireTab ends a call for which chooseTab has failed.
func (d *Dispatcher) requireTab(ctx context.Context, req *request, next handler) (catalog.Result, error) {
	if req.tabErr != nil {
		return nil, req.tabErr
	}
	return next(ctx, req)
}
