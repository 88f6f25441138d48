package replay

import (
	"cmp"
	"net/http"

	"gateway/bridge/recipe"
	"gateway/libs/catalog"
)

// Reply builds the reply to a plan from the results of its calls: a line for each step, what the steps have read, and
// their events. The caller adds the page on which the plan has ended. The methods do nothing on a nil Reply.
type Reply struct {
	catalog.Acted
	// LastWait is the outcome of the latest wait whose conditions have held.
	LastWait catalog.Checks

	// touchedPage is set once a call has sent input, even if its step then failed.
	touchedPage bool
}

// HasBegun reports whether any step has run or has sent input.
func (r *Reply) HasBegun() bool { return len(r.Steps) > 0 || r.touchedPage }

func (r *Reply) addStep(outcome catalog.StepOutcome) {
	r.Steps = append(r.Steps, outcome)
	r.StepOutcome = outcome
	r.Result = outcome.Summary
}

// addActions adds a call of act, which may have failed after some of its steps.
func (r *Reply) addActions(acted *catalog.Acted) {
	if r == nil {
		return
	}
	r.touchedPage = true
	for _, outcome := range acted.Steps {
		r.addStep(outcome)
	}
	r.Note(acted.Notices...)
	r.Follow(acted.Effect)
}

func (r *Reply) addSkipped(step *recipe.Step) {
	if r != nil {
		r.addStep(catalog.StepOutcome{Action: step.Name, Skipped: true, Summary: catalog.SkippedLine(step.Title())})
	}
}

// addCall adds a step that is no action. The summary is the run's own, which serves for a step that names its rows.
func (r *Reply) addCall(step *recipe.Step, result catalog.Result, summary string) {
	if r == nil {
		return
	}
	r.Note(result.Outcome().Notices...)
	outcome := catalog.StepOutcome{Action: step.Name, Summary: summary}
	switch result := result.(type) {
	case *catalog.Navigated:
		if result.Title != "" || result.HTTPStatus >= http.StatusBadRequest {
			outcome.LedTo = result.Label()
		}
		if result.HTTPStatus >= http.StatusBadRequest {
			outcome.PageSays = []string{cmp.Or(http.StatusText(result.HTTPStatus), "an HTTP error")}
		}
		r.Follow(result.Effect)
	case *catalog.Waited:
		outcome.Summary = "waited: " + result.Met()
		// The caller has said what finished means, so other work in the page is not worth reporting.
		r.Pending = nil
		r.LastWait = result.Checks
	case *catalog.Expected:
		outcome.Summary = "as expected: " + result.Met()
	default:
		if step.As == "" {
			outcome.Summary = step.Name + ":"
			outcome.Output = result.Text()
		}
	}
	r.addStep(outcome)
}
