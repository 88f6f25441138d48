package tools

import (
	"cmp"
	"context"
	"time"

	"gateway/bridge/session"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/libs/problem"
)

// ReadTimeout is how long a page gets to answer a call that does not wait for anything.
const ReadTimeout = 30 * time.Second

// TabFunc is the handler of a tool that works on one tab. It runs while its call holds the tab's queue, so no other
// call uses the tab meanwhile. OnPage and its variants turn a TabFunc into a Func.
type TabFunc[A, R any] = func(ctx context.Context, call Call, tab *session.Tab, args A) (*R, error)

// OnPage runs a handler on the call's tab. It refuses a page that the person's limits forbid, and reloads a page that
// has crashed.
func OnPage[A, R any](tabs *Tabs, run TabFunc[A, R]) Func[A, R] {
	return OnPageWithWait(tabs, func(A) time.Duration { return 0 }, run)
}

// OnPageWithWait is OnPage for a tool whose arguments say how long the caller is willing to wait. The call waits that
// long for a busy page too.
func OnPageWithWait[A, R any](tabs *Tabs, maxWait func(A) time.Duration, run TabFunc[A, R]) Func[A, R] {
	return func(ctx context.Context, call Call, args A) (*R, error) {
		tab, err := tabs.Ensure(ctx, call)
		if err != nil {
			return nil, err
		}
		return WithQueue(ctx, tab, maxWait(args), func(ctx context.Context) (*R, error) {
			refusal := tab.CheckAllowed()
			reloadErr := tabs.ReloadIfCrashed(ctx, tab)
			if err := cmp.Or(refusal, reloadErr); err != nil {
				return nil, err
			}
			return run(ctx, call, tab, args)
		})
	}
}

// OnResponsivePage is OnPage for a tool that needs a prompt answer. It fails if a dialog blocks the page, or after
// ReadTimeout.
func OnResponsivePage[A, R any](tabs *Tabs, run TabFunc[A, R]) Func[A, R] {
	return OnPage(tabs, func(ctx context.Context, call Call, tab *session.Tab, args A) (*R, error) {
		ctx, cancel := tab.WhileResponsive(ctx)
		defer cancel()
		ctx, cancel = context.WithTimeout(ctx, ReadTimeout)
		defer cancel()
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		return run(ctx, call, tab, args)
	})
}

// ReadingPage is OnResponsivePage for a tool that changes nothing. It first dismisses any consent banner, and it runs
// the handler again if the page is replaced meanwhile.
func ReadingPage[A, R any](tabs *Tabs, run TabFunc[A, R]) Func[A, R] {
	return OnResponsivePage(tabs, func(ctx context.Context, call Call, tab *session.Tab, args A) (*R, error) {
		tab.Consent.Sweep(ctx)
		return view.RetryIfGone(func() (*R, error) { return run(ctx, call, tab, args) })
	})
}

// WithQueue waits for a tab's queue, and holds it while work runs. It gives up on a page whose scripts keep it busy for
// longer than maxWait, but always allows a few seconds.
func WithQueue[R any](
	ctx context.Context,
	tab *session.Tab,
	maxWait time.Duration,
	work func(context.Context) (*R, error),
) (*R, error) {
	if err := tab.CheckBlocked(); err != nil {
		return nil, err
	}
	ctx, cancel := tab.Watch(ctx, maxWait)
	defer cancel()
	release, err := tab.Enqueue(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	ctx, skippedFrames := view.CountSkippedFrames(ctx)
	result, err := work(ctx)
	tab.Visits.Seen()
	if problem.Is(err, problem.NoTarget) && skippedFrames.Count() > 0 && tab.BusyFor() > 0 {
		return result, busyFrameError(tab, err)
	}
	return result, cmp.Or(err, page.BusyCause(ctx))
}

// busyFrameError replaces a NO_TARGET error when a frame that might hold the target was too busy to be searched.
func busyFrameError(tab *session.Tab, notFound error) error {
	message := problem.From(notFound).Message
	return problem.New(problem.PageBusy, "%s, but a frame that is busy could not be searched", message).
		Try("%s", tab.BusyError().Hint)
}
