package act

import (
	"context"
	"time"

	"gateway/bridge/tab/page"
	"gateway/bridge/tab/wait"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// Patience is how long the caller of an action has asked to wait, and so how long a busy page is waited for.
func Patience(args catalog.ActArgs) time.Duration {
	patience := wait.Millis(args.TimeoutMs, 0)
	if args.TimeoutMs == nil && len(args.AwaitConditions) > 0 {
		patience = wait.DefaultTimeout
	}
	for _, step := range args.Steps {
		patience = max(patience, stepPatience(step))
	}
	return patience
}

// stepPatience is how long a step waits for its target, or for what must follow from it.
func stepPatience(step catalog.Step) time.Duration {
	if step.ByMeaning() || step.Then != nil {
		return wait.Millis(step.WaitMs, keptLimit)
	}
	return wait.Millis(step.WaitMs, 0)
}

// withLimit is context.WithTimeout, but does not cut short the caller's wait for a busy page.
func withLimit(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, limit+page.PatienceLeft(ctx))
}

// explainBusy adds to a PAGE_BUSY failure how much of the step's input was sent. Other errors pass unchanged.
func (r *run) explainBusy(s *step, err error) error {
	if !problem.Is(err, problem.PageBusy) {
		return err
	}
	busy := problem.From(err)
	switch {
	case s.sent:
		return problem.New(busy.Code, "the input was sent (%s), but %s", s.done.Summary, busy.Message).
			Try("do not repeat it: %s", busy.Hint)
	case r.touched:
		return problem.New(busy.Code, "part of the input may have been sent, but %s", busy.Message).
			Try("read the page before repeating it: %s", busy.Hint)
	}
	return problem.New(busy.Code, "the input was not sent: %s", busy.Message).Try("%s", busy.Hint)
}

// busyAfterwards returns the failure for a call that did its work and then met a busy page, or nil.
func busyAfterwards(ctx context.Context, done string) error {
	cause := page.GaveUp(ctx)
	if cause == nil {
		return nil
	}
	busy := problem.From(cause)
	return problem.New(busy.Code, "%s, but %s", done, busy.Message).Try("do not repeat it: %s", busy.Hint)
}
