package record

import (
	"slices"
	"sync"
	"sync/atomic"

	"gateway/libs/catalog"
)

const (
	// MaxSteps is the number of steps that a recording keeps. Older steps are dropped.
	MaxSteps = 1000
	// recentSteps is how far back recentData looks. A page's message often repeats text that those steps have entered.
	recentSteps = 100
)

// Recording is the list of a session's steps. It exists only in memory. The zero value is ready, and it is safe for
// concurrent use.
type Recording struct {
	// recordsPerson is set while the person's own input is recorded too.
	recordsPerson atomic.Bool

	mu    sync.Mutex
	steps []*Step
	// dropped counts the steps that have fallen out of the list.
	dropped int
}

// Add appends steps.
func (r *Recording) Add(steps ...*Step) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.steps = append(r.steps, steps...)
	if excess := len(r.steps) - MaxSteps; excess > 0 {
		r.steps = slices.Delete(r.steps, 0, excess)
		r.dropped += excess
	}
}

// Steps returns a copy of the steps, and the number of older steps that have been dropped.
func (r *Recording) Steps() (steps []Step, dropped int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, step := range r.steps {
		steps = append(steps, *step)
	}
	return steps, r.dropped
}

// IsEmpty reports whether the recording has no steps.
func (r *Recording) IsEmpty() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.steps) == 0
}

// Clear removes all steps.
func (r *Recording) Clear() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.steps = nil
	r.dropped = 0
}

// RecordsPerson reports whether the person's own input is being recorded.
func (r *Recording) RecordsPerson() bool { return r.recordsPerson.Load() }

// HasEnteredText reports whether any step has typed or chosen something in a tab.
func (r *Recording) HasEnteredText(tabID string) bool {
	steps, _ := r.Steps()
	return slices.ContainsFunc(steps, func(step Step) bool { return step.Tab == tabID && len(step.Entered()) > 0 })
}

// recentData returns the Data of the latest steps, and of some pending steps that are not in the recording yet.
func (r *Recording) recentData(pending []*Step) []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	recent := r.steps[max(0, len(r.steps)-recentSteps):]
	var data []string
	for _, step := range slices.Concat(recent, pending) {
		data = append(data, step.Data()...)
	}
	return data
}

// amend changes an action if it is still the last step, and reports whether it was. Callers of Steps may hold the old
// action, so change gets a shallow copy, and must replace fields rather than write through them.
func (r *Recording) amend(step *Step, change func(*catalog.Step)) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if step == nil || len(r.steps) == 0 || r.steps[len(r.steps)-1] != step {
		return false
	}
	step.Act = new(*step.Act)
	change(step.Act)
	return true
}

// mergeClicks replaces the last two steps by one double click, if second is the last step and follows a click.
func (r *Recording) mergeClicks(second *Step) {
	r.mu.Lock()
	defer r.mu.Unlock()
	count := len(r.steps)
	if count < 2 || r.steps[count-1] != second {
		return
	}
	first := r.steps[count-2].Act
	if first == nil || first.Action != "click" {
		return
	}
	second.Act = new(*first)
	second.Act.Action = "dblclick"
	r.steps = append(r.steps[:count-2], second)
}
