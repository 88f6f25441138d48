package act

import (
	"context"
	"time"

	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/bridge/tab/wait"
	"gateway/libs/catalog"
)

// This file says how long a step waits for its target.

const (
	// workTimeout is how long a step waits for a target that it searches for, while the page is still working.
	workTimeout = 10 * time.Second
	// optionalTimeout replaces readyTimeout for a step whose target may never come.
	optionalTimeout = time.Second
	// minAimTime is how long a target has to come to rest, however late it has appeared.
	minAimTime = time.Second
)

// patience is the time that a wait may take.
type patience struct {
	began time.Time
	// idle is the time allowed on an idle page, and working the time allowed while the page is working.
	idle, working time.Duration
	// ignoresTimers is set if a timer that the page has set does not count as work by itself.
	ignoresTimers bool
}

// fixedPatience returns a patience that begins now, and does not depend on the page.
func fixedPatience(timeout time.Duration) patience {
	return patience{began: time.Now(), idle: timeout, working: timeout}
}

// patienceToFind returns how long the step waits for a target to appear.
func (s *step) patienceToFind(named catalog.Target) patience {
	switch {
	case s.WaitMs != nil || !named.Searches():
		return fixedPatience(wait.Millis(s.WaitMs, readyTimeout))
	case s.Optional:
		return patience{began: time.Now(), idle: optionalTimeout, working: workTimeout, ignoresTimers: true}
	case named.ByMeaning():
		return fixedPatience(recipeTimeout)
	}
	return patience{began: time.Now(), idle: readyTimeout, working: workTimeout}
}

// patienceToAim returns how long the step waits for a target that it has found to become enabled, uncovered and still.
func (s *step) patienceToAim(t *target) patience {
	if t.soughtSince.IsZero() || s.sent {
		return fixedPatience(readyTimeout)
	}
	left := max(minAimTime, wait.Millis(s.WaitMs, workTimeout)-time.Since(t.soughtSince))
	switch {
	case s.WaitMs == nil:
		return patience{began: time.Now(), idle: min(left, readyTimeout), working: left}
	case s.ByMeaning():
		return fixedPatience(max(left, readyTimeout))
	}
	return fixedPatience(left)
}

// isOutOfPatience reports whether a wait is over. It asks the page only once the time for an idle page has passed.
func (r *run) isOutOfPatience(ctx context.Context, p patience) bool {
	waited := time.Since(p.began)
	if waited < p.idle || waited >= p.working {
		return waited >= p.working
	}
	if p.ignoresTimers {
		return !r.isWorking(ctx, 0)
	}
	return !r.isWorking(ctx, p.working-waited)
}

// retryPatiently repeats an attempt for as long as it fails in a way that waiting may cure, and the patience lasts.
func (r *run) retryPatiently(ctx context.Context, p patience, attempt func() error) error {
	for {
		began := time.Now()
		err := attempt()
		if !view.IsRetryable(err) || r.isOutOfPatience(ctx, p) {
			return err
		}
		// A large page gets as much time for its own work as the attempt has taken.
		if err := page.Sleep(ctx, max(retryDelay, time.Since(began))); err != nil {
			return err
		}
	}
}
