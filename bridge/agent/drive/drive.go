// Package drive works a tab towards a goal. It looks at the page, asks a Planner for one move, makes the move, and
// looks again.
//
// There are two planners. LocalPlanner parses the goal with the package grammar and finds controls with the package
// match. HostedPlanner asks a hosted model to choose each move.
//
// A planner cannot declare success: it can only say that it has nothing left to do. The drive is then done only if
// there is evidence, which is either one of the caller's conditions or a change in the page's structure that the
// verifier recognises, such as a form or a row that has gone.
package drive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	defaultMaxSteps = 10
	// maxFailedSteps is the number of harmless failures, such as a stale mark, that ends a drive. After fewer, the
	// drive looks at the page and plans again.
	maxFailedSteps = 3
)

// Browser is the session that a drive works in.
type Browser interface {
	// Look returns the current state of the session's tab.
	Look(context.Context) (*PageState, error)
	// Do takes a step within the person's limits. If the step opens a tab, Do switches to that tab.
	Do(ctx context.Context, step catalog.Step, dryRun bool) (*catalog.Acted, error)
	// Holds checks a condition once, without waiting.
	Holds(context.Context, catalog.Condition) (bool, error)
	// Await waits until any one of the conditions holds. A timeout is reported in the result, not as an error.
	Await(ctx context.Context, conditions []catalog.Condition, timeoutMs *int) (*catalog.Awaited, error)
}

// Run is one drive. Set the exported fields, and call Do once.
type Run struct {
	catalog.DriveArgs
	Browser Browser
	Planner Planner
	// OnDecision is called before each move, with a summary of the move and the time that the planner took. If the
	// drive ends with a Stop, OnDecision is also called with that outcome.
	OnDecision func(summary string, took time.Duration)

	result   catalog.DriveResult
	verifier verifier
	// successConditions are the AwaitConditions that can prove that the goal is reached.
	successConditions []catalog.Condition
	// seenMoves has a key for each move and the page state that it was made in, to detect loops.
	seenMoves   map[string]bool
	failedSteps int
}

// stopHints says what to try after each unsuccessful state.
var stopHints = map[string]string{
	catalog.DriveBlocked: "view the page, and continue with act, using its marks",
	catalog.NeedsAgent:   "view the page, and continue with act, using its marks",
	catalog.DriveFailed:  "view the page before you try again",
	catalog.NeedsInput:   "give it in values (--value NAME=TEXT), and drive again",
	catalog.OutOfSteps:   "raise max_steps, or drive again with the rest of the goal",
	catalog.Unconfirmed: "the steps may have worked, so view the page before you repeat them; " +
		"await_conditions (--await-text TEXT) tell a drive what success looks like",
}

// Do runs the drive to its end. It always returns a result. It also returns an error unless the goal was reached or a
// dry run has shown its first step.
func (r *Run) Do(ctx context.Context) (*catalog.DriveResult, error) {
	began := time.Now()
	r.seenMoves = map[string]bool{}
	r.result = catalog.DriveResult{Goal: r.Goal, DryRun: r.DryRun, Steps: []catalog.DriveStep{}}
	result := &r.result
	err := r.loop(ctx)
	result.DurationMs = int(time.Since(began).Milliseconds())

	end, isStop := errors.AsType[*Stop](err)
	if !isStop {
		cause := problem.From(err)
		result.State = stateOf(cause)
		result.Message = cause.Message
		return result, err
	}
	r.OnDecision(end.State+": "+end.Message, 0)
	result.State = end.State
	result.Message = end.Message
	result.Reasons = end.Reasons
	if end.Field != nil {
		result.Field = &catalog.WantedField{ID: end.Field.ID, Name: end.Field.DisplayName(), Tag: end.Field.Tag}
	}
	showedDryRun := r.DryRun && len(result.Steps) > 0
	if end.State == catalog.DriveDone || showedDryRun {
		return result, nil
	}
	message := strings.Join(append([]string{end.Message}, end.Reasons...), "\n")
	return result, problem.New(problem.NotDone, "%s", message).Try("%s", stopHints[end.State])
}

// stateOf returns the final state for an error that is not a Stop.
func stateOf(cause *problem.Error) string {
	switch {
	// The exit status is compared, so that every code that means "the person is needed" counts.
	case cause.Code.ExitStatus() == problem.HumanRequired.ExitStatus():
		return catalog.HumanRequired
	case cause.Code == problem.Forbidden:
		return catalog.DriveBlocked
	}
	return catalog.DriveFailed
}

// loop makes moves until the drive ends. It always returns an error, which is a *Stop unless something went wrong.
func (r *Run) loop(ctx context.Context) error {
	page, err := r.look(ctx)
	if err == nil {
		err = r.selectSuccessConditions(ctx, page)
	}
	for err == nil {
		page, err = r.advance(ctx, page)
	}
	return err
}

// advance asks the planner for one move and makes it. It returns the page state afterwards.
func (r *Run) advance(ctx context.Context, page *PageState) (*PageState, error) {
	if r.verifier.attempt != nil {
		page.Refusal = r.verifier.judgeAttempt(page).refusal
	}
	began := time.Now()
	move, err := r.Planner.Next(ctx, page)
	switch {
	case errors.Is(err, errFinished):
		return nil, r.conclude(ctx, page)
	case err != nil:
		return nil, r.withPageMessages(err, page)
	// A move with no action asks to wait for the page.
	case move.Action == "":
		return r.awaitChange(ctx, page)
	case r.needsCheckpoint(move, page):
		return r.checkpoint(ctx, page)
	}
	r.OnDecision(fmt.Sprintf("%s (%.2f)", move, move.Confidence), time.Since(began))
	if err := r.checkMove(page, move); err != nil {
		return nil, err
	}
	return r.makeMove(ctx, page, move)
}

// withPageMessages adds to a planner's Stop the messages that the page has shown since an unconfirmed attempt, since
// they may explain why the planner is stuck.
func (r *Run) withPageMessages(err error, page *PageState) error {
	end, isStop := errors.AsType[*Stop](err)
	if isStop && r.verifier.attempt != nil && page.Dialog == nil {
		if v := r.verifier.judgeAttempt(page); !v.confirmed() {
			end.Message += v.quoteMessages()
		}
	}
	return err
}

// look reads the page, and fails if the page needs the person, as a CAPTCHA does.
func (r *Run) look(ctx context.Context) (*PageState, error) {
	page, err := r.Browser.Look(ctx)
	if err != nil {
		return nil, err
	}
	r.result.URL = page.At.URL
	r.result.Title = page.At.Title
	if page.Gate != nil {
		r.result.Gate = page.Gate.Code()
		return nil, page.Gate.Refusal()
	}
	return page, nil
}

// checkMove returns a Stop if a move must not be made. Otherwise it records the move for loop detection.
func (r *Run) checkMove(page *PageState, move Move) error {
	key := page.fingerprint() + move.Action + move.Direction + move.text()
	if move.On != nil {
		key += fmt.Sprint(move.On.Identity(), move.On.Center)
	}
	threshold := *cmp.Or(r.Threshold, new(catalog.DefaultThreshold))
	maxSteps := *cmp.Or(r.MaxSteps, new(defaultMaxSteps))
	maySubmit := move.Action == "press" || (move.Action == "click" && !move.Probe)
	undone := r.verifier.undone(page)
	switch {
	case move.Confidence < threshold:
		return newStop(catalog.NeedsAgent, "the drive is not sure enough to %s: %.2f is under %.2f",
			move, move.Confidence, threshold)
	case r.seenMoves[key] && !move.Repeats:
		return newStop(catalog.DriveBlocked, "the drive is going in a loop: %s has led back to the same page", move)
	case maySubmit && undone != nil:
		return newStop(catalog.DriveFailed, "the page has undone what was set in %s, so the drive will not %s",
			describe(undone), move)
	case len(r.result.Steps) >= maxSteps:
		return newStop(catalog.OutOfSteps, "the drive is out of steps, and would next %s", move)
	}
	r.seenMoves[key] = true
	return nil
}

// makeMove makes a move, and returns the page state afterwards.
func (r *Run) makeMove(ctx context.Context, page *PageState, move Move) (*PageState, error) {
	if move.On != nil {
		move.MarkID = &move.On.ID
	}
	acted, err := r.Browser.Do(ctx, move.Step, r.DryRun)
	r.report(move, acted, err)
	if err != nil {
		return r.recoverFrom(ctx, err)
	}
	if r.DryRun {
		return nil, newStop(catalog.NeedsAgent, "this is a dry run, and nothing was touched")
	}
	if move.OnDone != nil {
		move.OnDone(acted)
	}
	after, err := r.look(ctx)
	if err == nil {
		r.verifier.add(step{Move: move, before: page, after: after, acted: acted})
	}
	return after, err
}

// recoverFrom looks at the page again after a failure that changed nothing, so that the planner can try another way.
// It returns the failure itself if it is of any other kind, in a dry run, or once maxFailedSteps is reached.
func (r *Run) recoverFrom(ctx context.Context, failure error) (*PageState, error) {
	r.failedSteps++
	isCovered := problem.Is(failure, problem.Covered)
	isHarmless := isCovered || problem.Is(failure, problem.StaleRef)
	if r.DryRun || r.failedSteps >= maxFailedSteps || !isHarmless {
		return nil, failure
	}
	clear(r.seenMoves)
	page, err := r.look(ctx)
	if err == nil {
		page.Covered = isCovered
	}
	return page, err
}

// report adds a step to the drive's result.
func (r *Run) report(move Move, acted *catalog.Acted, failure error) {
	reported := catalog.DriveStep{
		Step: len(r.result.Steps) + 1, Operation: move.operation(), Confidence: move.Confidence,
		Note: move.String(), OK: failure == nil,
	}
	if move.On != nil {
		reported.Target = move.On.ID
		reported.TargetName = move.On.DisplayName()
	}
	switch {
	case failure != nil:
		reported.Warning = problem.From(failure).Error()
	case r.DryRun:
		reported.Note = "would " + reported.Note
	default:
		reported.URLChanged = acted.Delta.URLChanged
		r.result.Effect = acted.Effect.Text()
		if move.Action == "fill" && move.Text != nil {
			reported.TypedChars = len([]rune(*move.Text))
		}
		if acted.Unchanged && move.Action == "click" {
			reported.Warning = "nothing changed"
		}
	}
	r.result.Steps = append(r.result.Steps, reported)
}
