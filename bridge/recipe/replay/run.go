// Package replay runs a recipe. A Run executes the steps once, as ordinary tool calls. A Batch makes one Run for each
// row of a data file, and keeps a Journal so that an interrupted batch can resume without submitting a row twice.
package replay

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"gateway/bridge/extract/format"
	"gateway/bridge/recipe"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// Session receives the tool calls of a run.
type Session interface {
	// Call runs a tool.
	Call(ctx context.Context, call Call) (catalog.Result, error)
	// Tabs returns the ids of the session's tabs, and the id of the active one.
	Tabs() (all []string, active string)
}

// Call is one call of a tool.
type Call struct {
	Tool *catalog.Entry
	Args []byte
	// FromPage is true if some of the arguments were read from a page, and so are not trusted.
	FromPage bool
	// Unread is true if nobody will see the page's view or its changes in the call's reply.
	Unread bool
}

// Run is one run of a recipe. The caller sets the first group of fields, calls Do, and then reads the second group.
type Run struct {
	Recipe  *recipe.Recipe
	Vars    Vars
	Session Session
	// From is the number of the top-level step at which to begin. Zero means the first.
	From int
	// WaitMs, unless it is nil, is how long a step waits for its target.
	WaitMs *int
	// Progress is called with a line of text as the run advances.
	Progress func(line string)
	// Reply, if set, is given each step's result.
	Reply *Reply
	// Observer, if set, follows the steps.
	Observer Observer

	// Steps has a result for each step that was attempted.
	Steps   []catalog.StepResult
	Outputs Outputs
	Changes []Change
	// FailedStep is the step at which the run stopped, or nil.
	FailedStep *recipe.Step
	// MayHaveSubmitted is true once the run may have done something that must not be done twice, such as a click.
	MayHaveSubmitted bool

	// bindings has the values that references to outputs expand to: each output as it was last read, and the current
	// row of each loop.
	bindings  map[string]Output
	loopDepth int
	// round says which row the innermost loop is at, such as "row 2 of 5". It is "" outside loops.
	round string
	// ownTabs are the run's tabs, in the order in which they appeared. A recipe calls them tab_1, tab_2 and so on.
	ownTabs []string
	// otherTabs are the inactive tabs that the session had when the run began.
	otherTabs []string
	// unobserved are the last of Steps, which the Observer has not had yet.
	unobserved []Ended
}

// Change is a target that a step has found although it differs from the recipe, for example in its name.
type Change struct {
	Step *recipe.Step
	catalog.Moved
}

// errAbsent means that the first step of an optional step or group has found no target, so the rest is skipped.
var errAbsent = errors.New("the target is absent")

// Do runs the steps, and stops at the first that fails.
func (r *Run) Do(ctx context.Context) error {
	tabs, active := r.Session.Tabs()
	r.otherTabs = slices.DeleteFunc(tabs, func(id string) bool { return id == active })
	r.bindings = map[string]Output{}
	return r.runSteps(ctx, r.Recipe.Steps[max(0, r.From-1):], false)
}

// lookUp is the run's recipe.Scope.
func (r *Run) lookUp(name, column string) (string, error) {
	if r.Recipe.Var(name) != nil {
		return r.Vars.lookUp(name, column)
	}
	if output, ok := r.bindings[name]; ok {
		return output.cell(column)
	}
	return "", problem.New(problem.NotFound, "%s has not been read", name).Try("its step was skipped")
}

// runSteps runs steps in order. If firstMayBeAbsent is true and the first step finds no target, it returns errAbsent.
func (r *Run) runSteps(ctx context.Context, steps []*recipe.Step, firstMayBeAbsent bool) error {
	for len(steps) > 0 {
		step := steps[0]
		r.Progress(fmt.Sprintf("step %s of %d: %s", step.Number, len(r.Recipe.Steps), step.Title()))
		count, err := r.runNext(ctx, steps, firstMayBeAbsent || step.Optional)
		r.notifyObserver(ctx)
		isSkipped := step.Optional && errors.Is(err, errAbsent)
		if err != nil && !isSkipped {
			return err
		}
		steps = steps[count:]
		firstMayBeAbsent = false
	}
	return nil
}

// runNext runs the first of steps, together with any actions after it that can share its call. It returns the number of
// steps that it has handled. If mayBeAbsent is true, an action runs alone, so that only it can be skipped.
func (r *Run) runNext(ctx context.Context, steps []*recipe.Step, mayBeAbsent bool) (count int, err error) {
	step := steps[0]
	switch {
	case step.ForEach != "":
		return 1, r.runLoop(ctx, step)
	case step.Tool == nil:
		return 1, r.runSteps(ctx, step.Steps, mayBeAbsent)
	case !canShareCall(step):
		return 1, r.runCall(ctx, step, mayBeAbsent)
	case mayBeAbsent:
		return r.runActions(ctx, steps[:1], true)
	}
	return r.runActions(ctx, steps, false)
}

func (r *Run) runLoop(ctx context.Context, step *recipe.Step) error {
	output, ok := r.bindings[step.ForEach]
	if !ok {
		r.addResult(step, catalog.Skipped, step.ForEach+" has not been read", 0)
		return nil
	}
	output, err := output.arranged(step.Sort, step.First)
	if err != nil {
		return r.fail(step, err, false)
	}
	table := output.asTable()
	r.loopDepth++
	outerRound := r.round
	defer func() {
		r.loopDepth--
		r.round = outerRound
	}()
	for i, row := range table.Rows {
		r.round = fmt.Sprintf("row %d of %d", i+1, len(table.Rows))
		oneRow := &format.Table{Headers: table.Headers, Rows: [][]string{row}}
		r.bindings[step.As] = Output{Name: step.As, Table: oneRow}
		if err := r.runSteps(ctx, step.Steps, false); err != nil {
			return err
		}
	}
	return nil
}

// addResult appends a step's result. The returned pointer is valid until the next call.
func (r *Run) addResult(step *recipe.Step, state, summary string, duration time.Duration) *catalog.StepResult {
	r.unobserved = append(r.unobserved, Ended{Step: step, Round: r.round})
	r.Steps = append(r.Steps, catalog.StepResult{
		Step:       step.Number,
		Line:       step.Line,
		State:      state,
		Summary:    summary,
		DurationMs: int(duration.Milliseconds()),
	})
	return &r.Steps[len(r.Steps)-1]
}

// addChanges notes the changed targets of a step, in the step's result and in r.Changes.
func (r *Run) addChanges(step *recipe.Step, result *catalog.StepResult, targets []catalog.Moved) {
	for _, target := range targets {
		result.Changed = append(result.Changed, target.String())
		r.Changes = append(r.Changes, Change{step, target})
	}
}

var (
	// refusalCodes are the errors, besides those of absence, that occur before any input is sent.
	refusalCodes = []problem.Code{
		problem.Ambiguous, problem.Disabled, problem.BadRequest, problem.HumanRequired, problem.StaleRef,
	}
	// repeatableActions only point, scroll or set a field, so a row that fails after them can run again. Any action
	// that is not listed, such as a click, is assumed to have submitted something.
	repeatableActions = []string{
		"hover", "mousemove", "focus", "scroll", "type", "fill", "select", "select_text", "check", "uncheck", "upload",
	}
	// actStepPrefix matches the position that the act tool puts before an error. It is not the step's number.
	actStepPrefix = regexp.MustCompile(`^step \d+ of \d+: `)
)

// maySubmit reports whether a step may have an effect that must not be repeated.
func maySubmit(step *recipe.Step) bool {
	if step.Action != "" {
		return !slices.Contains(repeatableActions, step.Action)
	}
	return step.Tool != nil && !step.Tool.ReadOnly && !step.Tool.SubmitsNothing
}

// failsBeforeInput reports whether an error with this code means that nothing was sent to the page.
func failsBeforeInput(code problem.Code) bool {
	return slices.Contains(catalog.AbsenceCodes, code) || slices.Contains(refusalCodes, code)
}

// meansAbsence reports whether a step's error says that its target, or the condition that it checks, is not there.
func meansAbsence(step *recipe.Step, code problem.Code) bool {
	waitTimedOut := step.Tool == catalog.WaitFor.Entry && code == problem.Timeout
	expectationUnmet := step.Tool == catalog.Expect.Entry && code == problem.Unmet
	hasNoTab := step.Tool == catalog.SwitchTab.Entry && code == problem.NoTab
	return waitTimedOut || expectationUnmet || hasNoTab || slices.Contains(catalog.AbsenceCodes, code)
}

// fail handles a step's error. If the step may be absent and is, fail marks it as skipped and returns errAbsent.
// Otherwise it marks the step as failed, and returns the error with the step's number and line.
func (r *Run) fail(step *recipe.Step, err error, mayBeAbsent bool) error {
	cause := problem.From(err)
	if mayBeAbsent && meansAbsence(step, cause.Code) {
		r.addResult(step, catalog.Skipped, step.Title()+" is optional, and is not there", 0)
		r.Reply.addSkipped(step)
		return errAbsent
	}
	r.addResult(step, catalog.Failed, step.Title(), 0)
	r.FailedStep = step
	if maySubmit(step) && !failsBeforeInput(cause.Code) {
		r.MayHaveSubmitted = true
	}
	return r.stopError(step, cause)
}

// stopError returns the error of a run that has stopped at a step.
func (r *Run) stopError(step *recipe.Step, cause *problem.Error) error {
	// BAD_REQUEST would tell the caller that its own call was wrong and nothing was done, but earlier steps have run.
	code := cause.Code
	if code == problem.BadRequest {
		code = problem.StepRefused
	}
	message := actStepPrefix.ReplaceAllString(cause.Message, "")
	hint := strings.TrimSpace(strings.TrimSuffix(cause.Hint, catalog.EarlierStepsDone))
	if r.Recipe.IsPlan && r.round != "" {
		message = "in " + r.round + ", " + message
	}
	if r.Recipe.IsPlan && len(r.Steps) > 1 {
		hint = strings.TrimSpace(hint + "\n" + catalog.EarlierStepsDone)
	}
	return r.Recipe.InStep(step, problem.New(code, "%s", message).Try("%s", hint))
}
