package replay

import (
	"context"

	"gateway/bridge/recipe"
	"gateway/libs/catalog"
)

// Ended describes a step that has passed, failed or been skipped.
type Ended struct {
	Step   *recipe.Step
	Result catalog.StepResult
	// Round says which row the innermost loop was at, such as "row 2 of 5". It is "" outside loops.
	Round string
}

// Observer is told of the steps that have ended since its last call, before the next step begins. There are several if
// they have shared a tool call.
type Observer func(context.Context, []Ended)

// notifyObserver reports the steps whose results the observer has not had yet.
func (r *Run) notifyObserver(ctx context.Context) {
	ended := r.unobserved
	r.unobserved = nil
	if r.Observer == nil || len(ended) == 0 {
		return
	}
	// A result is completed after it has been added.
	for i, result := range r.Steps[len(r.Steps)-len(ended):] {
		ended[i].Result = result
	}
	r.Observer(ctx, ended)
}
