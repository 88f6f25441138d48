package replay

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"gateway/bridge/recipe"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// Consecutive actions are sent as one call of the act tool, which is faster than a call for each.

// maxActionsPerCall is limited because all the actions of a call must finish within that call's timeout.
const maxActionsPerCall = 25

// canShareCall reports whether a step is an action that needs no reply of its own.
func canShareCall(step *recipe.Step) bool { return step.Action != "" && step.As == "" }

// runActions runs the first of steps, which is an action, and as many following actions as can share its call. It
// returns how many steps it has sent.
func (r *Run) runActions(ctx context.Context, steps []*recipe.Step, mayBeAbsent bool) (count int, _ error) {
	actions, err := r.leadingActions(steps, mayBeAbsent)
	// If a later step's arguments cannot be built, the steps before it still run. The next call reports the error.
	if len(actions) == 0 {
		return 1, r.fail(steps[0], err, false)
	}
	steps = steps[:len(actions)]
	args, _ := json.Marshal(map[string]any{"steps": actions}) // Each action is valid JSON.
	fromPage := slices.ContainsFunc(steps, r.Recipe.UsesPageData)
	result, err := r.callTool(ctx, Call{Tool: catalog.Act.Entry, Args: args, FromPage: fromPage, Unread: true})

	acted, _ := result.(*catalog.Acted)
	if acted != nil {
		r.Reply.addActions(acted)
	} else {
		acted = &catalog.Acted{}
		// Without a report of how far the call got, any of its actions may have been performed.
		if err != nil && !failsBeforeInput(problem.From(err).Code) && slices.ContainsFunc(steps, maySubmit) {
			r.MayHaveSubmitted = true
		}
	}
	passed := acted.Steps
	if err != nil {
		passed = passed[:min(len(passed), len(steps)-1)] // If all were performed, the error is the last one's.
	}
	for i, outcome := range passed {
		stepResult := r.addResult(steps[i], catalog.Passed, outcome.Summary, outcome.Took)
		r.addChanges(steps[i], stepResult, outcome.Moved)
		if maySubmit(steps[i]) {
			r.MayHaveSubmitted = true
		}
	}
	if err != nil {
		if len(acted.Steps) == len(steps) && r.Recipe.IsPlan {
			cause := problem.From(err)
			err = problem.New(cause.Code, "it was done, but then: %s", cause.Message).Try("%s", cause.Hint)
		}
		return len(steps), r.fail(steps[len(passed)], err, mayBeAbsent)
	}
	r.addEffects(acted)
	return len(steps), nil
}

// leadingActions returns the arguments of the steps at the start of steps that go into one call. If it cannot build a
// step's arguments, it returns those of the earlier steps together with the error.
func (r *Run) leadingActions(steps []*recipe.Step, mayBeAbsent bool) (actions []json.RawMessage, _ error) {
	options := recipe.CallOptions{Scope: r.lookUp, WaitMs: r.WaitMs, MayBeAbsent: mayBeAbsent}
	for i, step := range steps[:min(len(steps), maxActionsPerCall)] {
		if i > 0 && (!canShareCall(step) || step.Optional) {
			break
		}
		args, err := r.Recipe.Args(step, options)
		if err != nil {
			return actions, err
		}
		actions = append(actions, args)
		// A drag is verified by what its whole call has changed, so nothing may follow it.
		if step.Action == "drag" {
			break
		}
	}
	return actions, nil
}

// addEffects appends the page's messages and the downloads of a call to the summary of the call's last step.
func (r *Run) addEffects(acted *catalog.Acted) {
	for line := range strings.Lines(acted.MessageLines()) {
		r.Steps[len(r.Steps)-1].Summary += "\n  " + strings.TrimSpace(line)
	}
	for _, path := range acted.Downloads {
		r.Steps[len(r.Steps)-1].Summary += "\n  download: " + path
	}
}
