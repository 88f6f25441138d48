package act

import (
	"context"
	"time"

	"gateway/bridge/tab/input"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/bridge/tab/wait"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// Actor performs actions and navigations in one tab. The caller of any method must hold the tab's queue.
type Actor struct {
	// Reader reads the tab, and finds the elements that steps name.
	Reader *view.Reader
	// DescribeTabs returns the titles and URLs of tabs that an action has opened.
	DescribeTabs func(context.Context, []*page.Tab) []catalog.Tab
	// Notify leaves a notice for the session's next reply, about something that no call asked for.
	Notify func(string)
	// Paced reports whether input is to be slowed to a person's pace.
	Paced func() bool
	// UsesTouch, if set, reports whether a touch device is emulated, so that presses are to be touches.
	UsesTouch func() bool
	// OnPointer, if set, is told of each move and press of the pointer.
	OnPointer func(at catalog.Point, pressed bool)
	// Authorizer is needed only by Act and FillForm.
	Authorizer Authorizer
	// ConfirmGrant returns an error unless the person has confirmed a request to grant the page a permission.
	ConfirmGrant func(request string) error
	// SavePrintout downloads a PDF of what the open print dialog would print.
	SavePrintout func(context.Context) error
	// Observers follow the actor's work.
	Observers Observers

	// pointer is where paced input has left the pointer.
	pointer input.Pointer
	// held is the input that mousedown and keydown have left down.
	held    heldInput
	lastTap tap
	// interrupted is the baseline of the action that raised the open dialog. The step that answers the dialog reports
	// its changes against that baseline.
	interrupted *baseline
}

// Act performs the steps in order and stops at the first failure. File paths in the steps must be absolute.
//
// It can return both a result and an error: the result then says what the earlier steps and the failed step have
// changed. The result is nil if the call failed before it touched the page.
func (a *Actor) Act(ctx context.Context, args catalog.ActArgs) (*catalog.Acted, error) {
	began := time.Now()
	steps, err := prepareSteps(args.Steps)
	if err != nil {
		return nil, err
	}
	if !args.DryRun && a.Observers.Page != nil {
		a.Observers.Page.BeforeAction(ctx)
	}
	r := a.begin()
	defer r.end()
	defer r.reportHeld()
	r.dryRun = args.DryRun
	r.awaits = len(args.AwaitConditions) > 0
	if unread := unreadIn(ctx); unread != nil {
		r.unread = true
		r.before = unread.baselineIn(r.tab)
		r.sharesBaseline = r.before != nil
	}
	r.observer = a.observeAction()
	// While a dialog is open, the page cannot be asked to validate anything.
	if steps[0].Action != "dialog" && r.tab.Dialog() == nil {
		if err := wait.Validate(ctx, a.Reader, args.AwaitConditions); err != nil {
			return nil, r.explainBusy(steps[0], err)
		}
	}

	result := &catalog.Acted{DryRun: args.DryRun}
	err = r.runSteps(ctx, steps, result)
	if err == nil && r.awaits && !r.dryRun {
		result.Awaited, err = r.awaitConditions(ctx, args)
	}
	r.releaseAfterFailure(err)
	if !r.acted && len(result.Steps) == 0 {
		return nil, err
	}
	err = r.reportAction(ctx, steps[len(steps)-1], result, err)
	r.releaseAfterFailure(err)
	result.DurationMs = int(time.Since(began).Milliseconds())
	return result, err
}

// runSteps runs the steps until one fails, and adds each that succeeds to the result.
func (r *run) runSteps(ctx context.Context, steps []*step, result *catalog.Acted) error {
	for i, s := range steps {
		began := time.Now()
		switch err := r.runStep(ctx, s); {
		case r.mayBeSkipped(s, err):
			r.skip(ctx, s)
		case err != nil:
			return catalog.StoppedAt(err, i, len(steps))
		default:
			r.noteLanding(ctx, s)
		}
		s.result.Took = time.Since(began)
		result.StepOutcome = s.result
		result.Steps = append(result.Steps, s.result)
		result.Result = s.result.Summary
		r.pauseAfter(ctx, s)
	}
	return nil
}

// awaitConditions waits until one of the caller's conditions holds.
func (r *run) awaitConditions(ctx context.Context, args catalog.ActArgs) (*catalog.Awaited, error) {
	ctx, cancel := r.tab.WhileResponsive(ctx)
	defer cancel()
	timeout := wait.Millis(args.TimeoutMs, wait.DefaultTimeout)
	checks, met, err := wait.Wait{Conditions: args.AwaitConditions, Timeout: timeout}.Run(ctx, r.Reader)
	if err != nil {
		cause := problem.From(err)
		const format = "the input was sent, but its conditions could not be awaited: %s"
		return nil, problem.New(cause.Code, format, cause.Message).Try("%s", cause.Hint)
	}
	awaited := &catalog.Awaited{OK: met, Checks: checks}
	if !met {
		const format = "the input was sent, but no awaited condition held within %d ms"
		return awaited, problem.New(problem.Unmet, format, timeout.Milliseconds()).
			Try("do not repeat the action before reading what changed")
	}
	// The caller has said what finished means, so other work in the page is not worth reporting.
	r.pending = nil
	return awaited, nil
}
