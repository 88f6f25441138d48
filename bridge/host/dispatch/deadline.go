package dispatch

import (
	"context"
	"time"

	"gateway/bridge/person/handoff"
	"gateway/libs/catalog"
)

const callTimeout = 300 * time.Second

// setDeadline gives the call the time that the tool's Deadline trait allows.
func (d *Dispatcher) setDeadline(ctx context.Context, req *request, next handler) (catalog.Result, error) {
	var cancel context.CancelFunc
	switch req.tool.Deadline {
	case catalog.NoDeadline:
		ctx, cancel = context.WithCancel(ctx)
	case catalog.WaitsForPerson:
		ctx, cancel = context.WithTimeout(ctx, callTimeout+handoff.MaxRequestSeconds*time.Second)
	default:
		ctx, cancel = context.WithTimeout(ctx, callTimeout)
	}
	defer cancel()
	return next(ctx, req)
}
