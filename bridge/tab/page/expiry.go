package page

import (
	"context"
	"time"
)

const (
	// callLifetime is how long a call may wait behind the page's own scripts and still run. A command cannot be
	// withdrawn once it is sent. Without an expiry, it could act after its caller has been told PAGE_BUSY.
	callLifetime = 3 * time.Second
	// minAttempts is how many times a call is sent before its expiry becomes PAGE_BUSY, even if the busy timeout has
	// passed.
	minAttempts = 3
)

// callUntilRun sends a call with an expiry time, and sends it again each time the page reaches it too late.
func callUntilRun[T any](ctx context.Context, d *Doc, method string, args ...any) (answer[T], error) {
	if reply, wasSent := d.takeAhead(method, args); wasSent {
		ExtendBusyTimeout(ctx, callLifetime)
		if got, err := receiveAnswer[T](ctx, reply); !got.Expired {
			d.missingSheets = got.MissingSheets
			return got, err
		}
	}
	for attempt := 1; ; attempt++ {
		if ctx.Err() != nil {
			return answer[T]{}, context.Cause(ctx)
		}
		hadTimeLeft := BusyTimeLeft(ctx) > 0
		// The watchdog must not give up while this attempt can still run.
		ExtendBusyTimeout(ctx, callLifetime)
		got, err := receiveAnswer[T](ctx, d.startExpiring(method, args...))
		d.missingSheets = got.MissingSheets
		if got.Clock != 0 {
			d.Tab.clockOffset.Store(got.Clock - time.Now().UnixMilli())
		}
		if err != nil || !got.Expired {
			return got, err
		}
		if attempt >= minAttempts && !hadTimeLeft {
			return got, d.Tab.BusyError()
		}
	}
}

// startExpiring is like Start, but the script skips the method if it reaches the call after callLifetime.
func (d *Doc) startExpiring(method string, args ...any) Reply {
	expiresAt := time.Now().Add(callLifetime).UnixMilli() + d.Tab.clockOffset.Load()
	return d.invoke("call", returnByValue(), Arguments(d.takeCalls(method, args...), expiresAt))
}
