package drive

import (
	"context"
	"strings"
	"time"

	"gateway/libs/catalog"
)

const (
	// patience is how long a page is given to show what a timer has delayed.
	patience = 1500 * time.Millisecond
	// steadiness is how long evidence must last. A page may hide a form or a row, and bring it back with an error.
	steadiness = time.Second
	// lookInterval is the pause between two looks at a page that is waited for.
	lookInterval = 200 * time.Millisecond
)

// sortConditions finds the caller's conditions that can prove something: those that do not hold before the first
// step, and that are about the page's content rather than its being at rest.
func (r *Run) sortConditions(ctx context.Context, scene *Scene) error {
	for _, condition := range r.AwaitConditions {
		if condition.Type == "network_idle" || condition.Type == "stable" {
			continue
		}
		// Nothing can be read behind a dialog.
		if scene.Dialog == nil {
			holds, err := r.Browser.Holds(ctx, condition)
			if err != nil {
				return err
			} else if holds {
				continue
			}
		}
		r.proofs = append(r.proofs, condition)
	}
	return nil
}

// needsCheckpoint reports whether a move would build on a decisive one that has not shown its effect. A caller who
// has a proof for the goal as a whole needs none for its parts.
func (r *Run) needsCheckpoint(next Move, scene *Scene) bool {
	a := r.ledger.attempt
	if a == nil || !a.Decisive || a.checked || len(r.proofs) > 0 {
		return false
	}
	return !r.ledger.confirms(next, scene) && !r.ledger.ledTo(next, scene)
}

// checkpoint waits for the latest attempt's evidence, and ends the drive if none comes.
func (r *Run) checkpoint(ctx context.Context, scene *Scene) (*Scene, error) {
	v, scene, err := r.watch(ctx, scene, r.ledger.judgeAttempt)
	if err != nil || v.confirmed() {
		r.ledger.attempt.checked = true
		return scene, err
	}
	end := v.ending()
	end.Reasons = []string{"the rest of the goal has been left undone"}
	return nil, end
}

// conclude ends a drive whose pilot has nothing left to do. Only this can end it as done.
func (r *Run) conclude(ctx context.Context, scene *Scene) error {
	if len(r.AwaitConditions) > 0 && !r.DryRun {
		conditions := r.proofs
		if len(conditions) == 0 {
			conditions = r.AwaitConditions
		}
		awaited, err := r.Browser.Await(ctx, conditions, r.TimeoutMs)
		if err != nil {
			return err
		}
		r.result.Awaited = awaited
		scene, err = r.look(ctx)
		if err != nil {
			return err
		}
		if !awaited.OK {
			v := r.ledger.judge(scene)
			v.doubt = "no awaited condition holds: " + findings(awaited)
			return v.ending()
		} else if len(r.proofs) > 0 {
			return ending(catalog.DriveDone, "%s", findings(awaited))
		}
	}
	v, _, err := r.watch(ctx, scene, r.ledger.judge)
	if err != nil {
		return err
	}
	if v.doubt != "" && r.result.Awaited != nil {
		v.doubt += ", and what was awaited held before the first step or only says that the page is at rest"
	}
	return v.ending()
}

// findings lists the conditions that decided a wait.
func findings(awaited *catalog.Awaited) string {
	var texts []string
	for _, result := range awaited.Results {
		if result.OK == awaited.OK {
			texts = append(texts, result.Evidence)
		}
	}
	return strings.Join(texts, ", and ")
}

// watch looks at the page until a verdict has settled, and returns it with the last scene.
func (r *Run) watch(ctx context.Context, scene *Scene, judge func(*Scene) verdict) (verdict, *Scene, error) {
	began := time.Now()
	lastDoubted := began
	for {
		v := judge(scene)
		if !v.confirmed() {
			lastDoubted = time.Now()
		}
		isSettled := v.confirmed() && time.Since(lastDoubted) >= steadiness ||
			!v.confirmed() && time.Since(began) >= patience
		if isSettled || v.refusal != "" || len(r.result.Steps) == 0 {
			return v, scene, nil
		}
		var err error
		scene, err = r.lookLater(ctx)
		if err != nil {
			return v, nil, err
		}
	}
}

// awaitChange returns the scene once it differs from an earlier one, or the patience has run out.
func (r *Run) awaitChange(ctx context.Context, earlier *Scene) (*Scene, error) {
	for began := time.Now(); ; {
		scene, err := r.lookLater(ctx)
		if err != nil || scene.fingerprint() != earlier.fingerprint() || time.Since(began) >= patience {
			return scene, err
		}
	}
}

func (r *Run) lookLater(ctx context.Context) (*Scene, error) {
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case <-time.After(lookInterval):
		return r.look(ctx)
	}
}
