// Package wait checks conditions on a page, such as "this text is shown", and polls until they hold. It serves the
// wait_for and expect tools, and an action's await_conditions.
package wait

import (
	"context"
	"errors"
	"slices"
	"time"

	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	// DefaultTimeout is how long a wait lasts unless the caller says otherwise.
	DefaultTimeout = 15 * time.Second
	// minPollInterval is the shortest pause between two polls.
	minPollInterval = 30 * time.Millisecond
	// lastPollTimeout is the extra time for a poll that is under way when the wait's time is up.
	lastPollTimeout = time.Second
	// firstPollTimeout is the time that even the shortest wait allows for its polls, so that it gets one verdict.
	firstPollTimeout = 10 * time.Second
)

// errOverdue is the cause with which a poll is cut off.
var errOverdue = problem.From(context.DeadlineExceeded)

// Wait says what to wait for, and for how long.
type Wait struct {
	Conditions []catalog.Condition
	// All is set if every condition must hold. Otherwise any one is enough.
	All bool
	// Timeout is how long to poll. With 0, the conditions are checked once.
	Timeout time.Duration
	// Poll is the pause between polls, if that is to be longer than the default.
	Poll time.Duration
	// Enqueue takes the tab's queue for one poll, so that other calls can run between polls. It is nil if the caller
	// holds the queue throughout.
	Enqueue func(context.Context) (release func(), err error)

	// timeoutFollowsFirstPoll starts the Timeout when the first poll has ended. A "stable" condition is watched from
	// its first measurement, however long the page takes to give that.
	timeoutFollowsFirstPoll bool
}

// Once returns the wait that checks all the conditions one time. It lasts only as long as a "stable" condition has to
// be watched.
func Once(conditions []catalog.Condition) Wait {
	wait := Wait{Conditions: conditions, All: true}
	for _, condition := range conditions {
		if hold := holdTime(condition); hold > 0 {
			wait.Timeout = max(wait.Timeout, hold+minPollInterval)
			wait.timeoutFollowsFirstPoll = true
		}
	}
	return wait
}

// Millis converts an optional argument in milliseconds to a duration. It returns otherwise if the argument is nil.
func Millis(given *int, otherwise time.Duration) time.Duration {
	if given == nil {
		return otherwise
	}
	return time.Duration(*given) * time.Millisecond
}

// Run polls until the conditions hold or the time is up. It returns the latest verdicts, and whether they meet the
// wait. Running out of time is not an error.
func (w Wait) Run(ctx context.Context, reader *view.Reader) (report catalog.Checks, met bool, err error) {
	checks := make([]*check, len(w.Conditions))
	for i, condition := range w.Conditions {
		checks[i] = &check{Condition: condition, reader: reader}
	}
	report, met, err = w.pollUntilMet(ctx, func(ctx context.Context) ([]catalog.Verdict, error) {
		return w.poll(ctx, reader, checks)
	})
	if err == nil && !met {
		w.explainUnmet(ctx, checks, report.Results)
	}
	return report, met, err
}

// explainUnmet adds to the verdicts of unmet conditions what the page shows instead, if it is nearly the same.
func (w Wait) explainUnmet(ctx context.Context, checks []*check, verdicts []catalog.Verdict) {
	ctx, cancel := context.WithTimeout(ctx, lastPollTimeout)
	defer cancel()
	if w.Enqueue != nil {
		release, err := w.Enqueue(ctx)
		if err != nil {
			return
		}
		defer release()
	}
	for i := range verdicts {
		if !verdicts[i].OK {
			verdicts[i].Evidence += checks[i].otherCase(ctx)
		}
	}
}

// pollFunc checks every condition once.
type pollFunc func(context.Context) ([]catalog.Verdict, error)

// pollUntilMet is the loop of Run.
func (w Wait) pollUntilMet(ctx context.Context, poll pollFunc) (report catalog.Checks, met bool, err error) {
	began := time.Now()
	report.Require = "any"
	if w.All {
		report.Require = "all"
	}
	page.ExtendBusyTimeout(ctx, w.Timeout)
	ctx, cancel := context.WithTimeoutCause(ctx, max(w.Timeout+lastPollTimeout, firstPollTimeout), errOverdue)
	defer cancel()
	deadline := began.Add(w.Timeout)
	for {
		pollBegan := time.Now()
		verdicts, err := poll(ctx)
		report.Attempts++
		report.WaitedMs = int(time.Since(began).Milliseconds())
		if errors.Is(err, errOverdue) && report.Results != nil {
			// The verdicts of the previous poll stand.
			return report, false, nil
		}
		if err != nil {
			return report, false, err
		}
		report.Results = verdicts
		met = w.isMetBy(verdicts)
		if report.Attempts == 1 && w.timeoutFollowsFirstPoll {
			deadline = time.Now().Add(w.Timeout)
		}
		if met || !pollBegan.Before(deadline) {
			return report, met, nil
		}
		// A large page is slow to read, and gets as much time again for its own work.
		pause := max(w.Poll, minPollInterval, time.Since(pollBegan))
		if err := page.Sleep(ctx, min(pause, time.Until(deadline))); err != nil {
			return report, false, err
		}
	}
}

func (w Wait) isMetBy(verdicts []catalog.Verdict) bool {
	if w.All {
		return !slices.ContainsFunc(verdicts, func(v catalog.Verdict) bool { return !v.OK })
	}
	return slices.ContainsFunc(verdicts, func(v catalog.Verdict) bool { return v.OK })
}

// poll checks every condition once. If a condition's selector and text match exactly one element, it tells the reader,
// so that an action with the same selector goes to that element.
func (w Wait) poll(ctx context.Context, reader *view.Reader, checks []*check) ([]catalog.Verdict, error) {
	if w.Enqueue != nil {
		release, err := w.Enqueue(ctx)
		if err != nil {
			return nil, err
		}
		defer release()
	}
	reader.PreferMatch("", page.Ref{})
	verdicts := make([]catalog.Verdict, len(checks))
	for i, c := range checks {
		verdict, err := view.RetryIfGone(func() (catalog.Verdict, error) { return c.verdict(ctx) })
		if err != nil {
			return nil, err
		}
		verdicts[i] = verdict
		if c.onlyMatch.Doc != nil {
			reader.PreferMatch(c.Selector, c.onlyMatch)
		}
	}
	return verdicts, nil
}

// Validate has the page check the conditions' selectors and regular expressions, so that an action can refuse a bad one
// before it sends any input.
func Validate(ctx context.Context, reader *view.Reader, conditions []catalog.Condition) error {
	ctx, cancel := reader.Tab.WhileResponsive(ctx)
	defer cancel()
	for _, c := range conditions {
		top, err := reader.Tab.Top(ctx)
		if err != nil {
			return err
		}
		if err := top.Do(ctx, "validate", query{Selector: c.Selector, Regex: c.Regex, Flags: c.Flags}); err != nil {
			return err
		}
	}
	return nil
}
