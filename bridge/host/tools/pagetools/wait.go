package pagetools

import (
	"context"
	"time"

	"gateway/bridge/host/tools"
	"gateway/bridge/session"
	"gateway/bridge/tab/act"
	"gateway/bridge/tab/wait"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// Await runs a wait on the call's tab, and reports whether its conditions were met. It holds the tab's queue only
// during each poll, so that other calls can use the tab in between.
func Await(ctx context.Context, tabs *tools.Tabs, call tools.Call, w wait.Wait) (met bool, err error) {
	_, _, met, err = awaitOnTab(ctx, tabs, call, w)
	return met, err
}

// awaitOnTab is Await, but also returns the tab and the outcome of each condition.
func awaitOnTab(
	ctx context.Context,
	tabs *tools.Tabs,
	call tools.Call,
	w wait.Wait,
) (tab *session.Tab, checks catalog.Checks, met bool, err error) {
	tab, err = tabs.Ensure(ctx, call)
	if err != nil {
		return nil, checks, false, err
	}
	if err := tab.CheckBlocked(); err != nil {
		return nil, checks, false, err
	}
	if tab.Crash() != nil {
		reload := func(ctx context.Context) (*struct{}, error) { return nil, tabs.ReloadIfCrashed(ctx, tab) }
		if _, err := tools.WithQueue(ctx, tab, 0, reload); err != nil {
			return nil, checks, false, err
		}
	}
	ctx, cancel := tab.WhileResponsive(ctx)
	defer cancel()
	ctx, cancel = tab.Watch(ctx, w.Timeout)
	defer cancel()
	w.Enqueue = tab.Enqueue
	checks, met, err = w.Run(ctx, tab.Reader)
	return tab, checks, met, err
}

// waitFor waits for conditions, and reports what has changed on the page since the agent last read it.
func (t *Tools) waitFor(ctx context.Context, call tools.Call, args catalog.WaitArgs) (*catalog.Waited, error) {
	timeout := wait.Millis(args.TimeoutMs, wait.DefaultTimeout)
	tab, checks, met, err := awaitOnTab(ctx, t.Tabs, call, wait.Wait{
		Conditions: args.Conditions,
		All:        args.Require == "all",
		Timeout:    timeout,
		Poll:       time.Duration(args.PollMs) * time.Millisecond,
	})
	if err != nil {
		return nil, err
	}
	defer tab.Visits.Seen()
	result := &catalog.Waited{Checks: checks}
	if !act.IsUnread(ctx) {
		addNews(ctx, tab, result)
	}
	if !met {
		return result, problem.New(problem.Timeout, "the conditions did not hold within %d ms", timeout.Milliseconds()).
			Try("view the page to see where it stands")
	}
	return result, nil
}

// addNews adds to a wait's result the changes and the messages that the caller has not seen.
func addNews(ctx context.Context, tab *session.Tab, result *catalog.Waited) {
	ctx, cancel := tab.WhileResponsive(ctx)
	defer cancel()
	ctx, cancel = context.WithTimeout(ctx, time.Second)
	defer cancel()
	// The changes only save the agent a call, so the wait's outcome stands if they cannot be read.
	if release, err := tab.Enqueue(ctx); err == nil {
		result.Changes, _ = tab.Reader.SinceLastRead(ctx)
		release()
	}
	result.MissedMessages = tab.Messages.Take(result.Text(), catalog.DefaultBudget, 0)
}

// expect checks conditions once, without waiting.
func (t *Tools) expect(ctx context.Context, call tools.Call, args catalog.ExpectArgs) (*catalog.Expected, error) {
	_, checks, met, err := awaitOnTab(ctx, t.Tabs, call, wait.Once(args.Conditions))
	if err != nil {
		return nil, err
	}
	result := &catalog.Expected{Checks: checks}
	if !met {
		return result, problem.New(problem.Unmet, "not every condition holds").
			Try("view the page, or use wait_for if it is still changing")
	}
	return result, nil
}
