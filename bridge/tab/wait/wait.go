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
	defaultPoll    = 30 * time.Millisecond
	// A poll that is under way when the time is up gets this long to finish, and the first one longer.
	lastPollLimit  = time.Second
	firstPollLimit = 10 * time.Second
)

// Wait says what to wait for.
type Wait struct {
	Conditions    []catalog.Condition
	All           bool
	Timeout, Poll time.Duration
	// Enqueue takes the tab's queue for one poll, so that a wait holds nobody up. It is nil if the caller holds it.
	Enqueue func(context.Context) (release func(), err error)
}

// Once is the wait that checks every condition one time, watching for as long as a stable condition needs.
func Once(conditions []catalog.Condition) Wait {
	wait := Wait{Conditions: conditions, All: true}
	for _, condition := range conditions {
		if hold := (&check{Condition: condition}).hold(); hold > 0 {
			wait.Timeout = max(wait.Timeout, hold+defaultPoll)
		}
	}
	return wait
}

// Run polls until the conditions hold or the time is up, and reports which.
func (w Wait) Run(ctx context.Context, reader *view.Reader) (record catalog.Checks, met bool, err error) {
	began := time.Now()
	record.Require = "any"
	if w.All {
		record.Require = "all"
	}
	checks := make([]*check, len(w.Conditions))
	for i, condition := range w.Conditions {
		checks[i] = &check{Condition: condition, reader: reader}
	}
	page.ExtendPatience(ctx, w.Timeout)
	ctx, cancel := context.WithTimeoutCause(ctx, max(w.Timeout+lastPollLimit, firstPollLimit), errOverdue)
	defer cancel()
	for {
		polled := time.Now()
		verdicts, err := w.poll(ctx, checks)
		record.Attempts++
		record.WaitedMs = int(time.Since(began).Milliseconds())
		switch {
		case errors.Is(err, errOverdue) && record.Results != nil:
			return record, false, nil
		case err != nil:
			return record, false, err
		}
		record.Results = verdicts
		met = w.satisfied(verdicts)
		if met || polled.Sub(began) >= w.Timeout {
			return record, met, nil
		}
		// A large page is slow to read, and needs time for its own work in between.
		pause := max(w.Poll, defaultPoll, time.Since(polled))
		if err := page.Sleep(ctx, min(pause, w.Timeout-time.Since(began))); err != nil {
			return record, false, err
		}
	}
}

var errOverdue = problem.From(context.DeadlineExceeded)

func (w Wait) satisfied(verdicts []catalog.Verdict) bool {
	if w.All {
		return !slices.ContainsFunc(verdicts, func(v catalog.Verdict) bool { return !v.OK })
	}
	return slices.ContainsFunc(verdicts, func(v catalog.Verdict) bool { return v.OK })
}

func (w Wait) poll(ctx context.Context, checks []*check) ([]catalog.Verdict, error) {
	if w.Enqueue != nil {
		release, err := w.Enqueue(ctx)
		if err != nil {
			return nil, err
		}
		defer release()
	}
	verdicts := make([]catalog.Verdict, len(checks))
	checks[0].reader.SingleOut("", page.Ref{})
	for i, c := range checks {
		var err error
		verdicts[i], err = view.Steadily(func() (catalog.Verdict, error) { return c.verdict(ctx) })
		if err != nil {
			return nil, err
		}
		if c.single.Doc != nil {
			c.reader.SingleOut(c.Selector, c.single)
		}
	}
	return verdicts, nil
}

// Validate has the page refuse a bad selector or pattern, before any input is sent.
func Validate(ctx context.Context, reader *view.Reader, conditions []catalog.Condition) error {
	ctx, cancel := reader.Tab.Responsive(ctx)
	defer cancel()
	for _, c := range conditions {
		top, err := reader.Tab.Top(ctx)
		if err == nil {
			err = top.Do(ctx, "validate", probe{Selector: c.Selector, Regex: c.Regex, Flags: c.Flags})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
