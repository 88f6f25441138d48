package page

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/runtime"
)

const (
	// callLifetime is how long a call to the script may be queued behind the page's own scripts and still run.
	// A command cannot be taken back, so this is what keeps one from acting after its caller has been told PAGE_BUSY.
	callLifetime = 3 * time.Second
	// leastSendings is how often an expired call is sent even if the caller's patience has run out.
	leastSendings = 3
)

// callUntilRun sends a call that expires, and sends it again for as long as the page gets to it too late.
func callUntilRun[T any](ctx context.Context, d *Doc, method string, args ...any) (answer[T], error) {
	for sendings := 1; ; sendings++ {
		if ctx.Err() != nil {
			return answer[T]{}, context.Cause(ctx)
		}
		hadPatience := PatienceLeft(ctx) > 0
		// The caller must not give up while the call can still run.
		ExtendPatience(ctx, callLifetime)
		got, err := receive[T](ctx, d.startExpiring(method, args...))
		if got.Clock != 0 {
			d.Tab.clockOffset.Store(got.Clock - time.Now().UnixMilli())
		}
		if err != nil || !got.Expired {
			return got, err
		}
		if sendings >= leastSendings && !hadPatience {
			return got, d.Tab.BusyError()
		}
	}
}

// startExpiring is like Start, but the script skips the method if it gets to it after callLifetime.
func (d *Doc) startExpiring(method string, args ...any) Reply {
	expiresAt := time.Now().Add(callLifetime).UnixMilli() + d.Tab.clockOffset.Load()
	params := runtime.CallFunctionOnParams{ReturnByValue: new(true), AwaitPromise: new(true)}
	return d.invoke("call", params, Arguments(d.takeCalls(method, args...), expiresAt))
}
