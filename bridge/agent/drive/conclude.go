package drive

import (
	"context"
	"strings"
	"time"

	"gateway/libs/catalog"
)

const (
	// evidenceTimeout is how long a page is given to show a change that a timer has delayed.
	evidenceTimeout = 1500 * time.Millisecond
	// evidenceStableTime is how long evidence must last. A page may hide a form or a row, and then bring it back with
	// an error.
	evidenceStableTime = time.Second
	// pollInterval is the pause between looks at a page while waiting.
	pollInterval = 200 * time.Millisecond
)

// selectSuccessConditions picks the caller's conditions that can prove success. A condition proves nothing if it holds
// before the first step, or if it only says that the page is idle.
func (r *Run) selectSuccessConditions(ctx context.Context, page *PageState) error {
	for _, condition := range r.AwaitConditions {
		if condition.Type == "network_idle" || condition.Type == "stable" {
			continue
		}
		// A condition cannot be checked while a JavaScript dialog is open, and is then assumed not to hold yet.
		if page.Dialog == nil {
			holds, err := r.Browser.Holds(ctx, condition)
			if err != nil {
				return err
			}
			if holds {
				continue
			}
		}
		r.successConditions = append(r.successConditions, condition)
	}
	return nil
}

// needsCheckpoint reports whether the next move would build on a decisive move that has not yet been verified. If the
// caller has given a success condition for the whole goal, the parts are not verified separately. Nor is a checkpoint
// needed if the next move answers a dialog that the decisive move opened, or uses a control that it revealed.
func (r *Run) needsCheckpoint(next Move, page *PageState) bool {
	a := r.verifier.attempt
	if a == nil || !a.Decisive || a.checked || len(r.successConditions) > 0 {
		return false
	}
	return !r.verifier.confirms(next, page) && !r.verifier.ledTo(next, page)
}

// checkpoint waits for evidence that the latest attempt worked, and stops the drive if there is none.
func (r *Run) checkpoint(ctx context.Context, page *PageState) (*PageState, error) {
	v, page, err := r.awaitVerdict(ctx, page, r.verifier.judgeAttempt)
	if err != nil || v.confirmed() {
		r.verifier.attempt.checked = true
		return page, err
	}
	end := v.stop()
	end.Reasons = []string{"the rest of the goal has been left undone"}
	return nil, end
}

// conclude returns the outcome of a drive whose planner has nothing left to do. It is the only function that can end a
// drive as done.
func (r *Run) conclude(ctx context.Context, page *PageState) error {
	if len(r.AwaitConditions) > 0 && !r.DryRun {
		conditions := r.successConditions
		if len(conditions) == 0 {
			conditions = r.AwaitConditions
		}
		awaited, err := r.Browser.Await(ctx, conditions, r.TimeoutMs)
		if err != nil {
			return err
		}
		r.result.Awaited = awaited
		page, err = r.look(ctx)
		if err != nil {
			return err
		}
		if !awaited.OK {
			v := r.verifier.judge(page)
			v.doubt = "no awaited condition holds: " + decidingEvidence(awaited)
			return v.stop()
		}
		if len(r.successConditions) > 0 {
			return newStop(catalog.DriveDone, "%s", decidingEvidence(awaited))
		}
	}
	v, _, err := r.awaitVerdict(ctx, page, r.verifier.judge)
	if err != nil {
		return err
	}
	if v.doubt != "" && r.result.Awaited != nil {
		v.doubt += ", and what was awaited held before the first step or only says that the page is at rest"
	}
	return v.stop()
}

// decidingEvidence joins the evidence of the conditions that decided a wait.
func decidingEvidence(awaited *catalog.Awaited) string {
	var texts []string
	for _, result := range awaited.Results {
		if result.OK == awaited.OK {
			texts = append(texts, result.Evidence)
		}
	}
	return strings.Join(texts, ", and ")
}

// awaitVerdict polls the page until judge's verdict is final, and returns the verdict with the last page state. Success
// is final after evidenceStableTime, doubt after evidenceTimeout, and a refusal at once. If no step has been taken, the
// first verdict is final.
func (r *Run) awaitVerdict(
	ctx context.Context, page *PageState, judge func(*PageState) verdict,
) (verdict, *PageState, error) {
	began := time.Now()
	lastDoubted := began
	for {
		v := judge(page)
		if !v.confirmed() {
			lastDoubted = time.Now()
		}
		isStable := v.confirmed() && time.Since(lastDoubted) >= evidenceStableTime
		timedOut := !v.confirmed() && time.Since(began) >= evidenceTimeout
		if isStable || timedOut || v.refusal != "" || len(r.result.Steps) == 0 {
			return v, page, nil
		}
		var err error
		page, err = r.lookLater(ctx)
		if err != nil {
			return v, nil, err
		}
	}
}

// awaitChange polls the page until it differs from an earlier state or evidenceTimeout has passed.
func (r *Run) awaitChange(ctx context.Context, earlier *PageState) (*PageState, error) {
	began := time.Now()
	for {
		page, err := r.lookLater(ctx)
		if err != nil || page.fingerprint() != earlier.fingerprint() || time.Since(began) >= evidenceTimeout {
			return page, err
		}
	}
}

// lookLater looks at the page after pollInterval.
func (r *Run) lookLater(ctx context.Context) (*PageState, error) {
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case <-time.After(pollInterval):
		return r.look(ctx)
	}
}
