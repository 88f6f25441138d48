package extracttools

import (
	"context"
	"errors"
	"time"

	"gateway/bridge/host/tools"
	"gateway/bridge/tab/page"
	"gateway/libs/problem"
)

// timeToReply is how long before its call's deadline a long job stops, so that it can still deliver what it has.
const timeToReply = 15 * time.Second

// withTimeToReply returns the context for a long job, such as a crawl.
func withTimeToReply(ctx context.Context) (context.Context, context.CancelFunc) {
	if deadline, ok := ctx.Deadline(); ok {
		return context.WithDeadline(ctx, deadline.Add(-timeToReply))
	}
	return context.WithCancel(ctx)
}

// jobError returns the error for a long job that has written its work to a file. That is failure, unless the caller has
// cancelled the job. The error then says where the partial work is, and amount says how much there is, as in "3 pages".
func jobError(ctx context.Context, call tools.Call, failure error, tool, amount, path string) error {
	cancelledByCaller := errors.Is(ctx.Err(), context.Canceled) && page.BusyCause(ctx) == nil
	if !cancelledByCaller {
		return failure
	}
	cancelled := problem.New(problem.Cancelled, "%s was cancelled, with %s kept in %s", tool, amount, path).
		Try("run it again for all")
	if !call.Listening {
		// Nobody reads this reply, so the session's next reply says it.
		call.Session.Notify(cancelled.Message)
	}
	return cancelled
}
