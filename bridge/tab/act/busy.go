package act

import (
	"context"
	"time"

	"gateway/bridge/tab/page"
	"gateway/bridge/tab/wait"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// BusyTimeout returns how long an action waits for a page that a script keeps busy. That is the longest wait that the
// caller has asked for, whether for the conditions or for a step.
func BusyTimeout(args catalog.ActArgs) time.Duration {
	timeout := wait.Millis(args.TimeoutMs, 0)
	if args.TimeoutMs == nil && len(args.AwaitConditions) > 0 {
		timeout = wait.DefaultTimeout
	}
	for _, step := range args.Steps {
		timeout = max(timeout, stepBusyTimeout(step))
	}
	return timeout
}

// stepBusyTimeout returns how long a step has asked to wait for its target or its outcome.
func stepBusyTimeout(step catalog.Step) time.Duration {
	if step.ByMeaning() || step.Then != nil {
		return wait.Millis(step.WaitMs, recipeTimeout)
	}
	return wait.Millis(step.WaitMs, 0)
}

// withExtendedTimeout is context.WithTimeout, extended by the time that the caller is still willing to wait for a busy
// page.
func withExtendedTimeout(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, timeout+page.BusyTimeLeft(ctx))
}

// explainBusy adds to a PAGE_BUSY failure how much of the step's input was sent, so that the caller knows whether to
// repeat the step. Other errors pass unchanged.
func (r *run) explainBusy(s *step, err error) error {
	if !problem.Is(err, problem.PageBusy) {
		return err
	}
	busy := problem.From(err)
	switch {
	case s.sent:
		return problem.New(busy.Code, "the input was sent (%s), but %s", s.result.Summary, busy.Message).
			Try("do not repeat it: %s", busy.Hint)
	case r.touched:
		return problem.New(busy.Code, "part of the input may have been sent, but %s", busy.Message).
			Try("read the page before repeating it: %s", busy.Hint)
	}
	return problem.New(busy.Code, "the input was not sent: %s", busy.Message).Try("%s", busy.Hint)
}

// busyAfterwards returns the failure of a call that has done its work and then met a busy page, or nil if the page was
// not busy. done says what the call has done.
func busyAfterwards(ctx context.Context, done string) error {
	cause := page.BusyCause(ctx)
	if cause == nil {
		return nil
	}
	busy := problem.From(cause)
	return problem.New(busy.Code, "%s, but %s", done, busy.Message).Try("do not repeat it: %s", busy.Hint)
}
