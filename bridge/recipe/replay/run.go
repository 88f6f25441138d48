// Package replay runs a recipe, once or for each row of a data file.
package replay

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"gateway/bridge/extract/format"
	"gateway/bridge/recipe"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

// Session is where a run's calls go.
type Session interface {
	// Call runs a tool. fromPage is set if a page has given some of its arguments.
	Call(ctx context.Context, tool *catalog.Entry, args []byte, fromPage bool) (catalog.Result, error)
	// Tabs lists the ids of its tabs, and names the active one.
	Tabs() (all []string, active string)
}

// Run is one run of a recipe.
type Run struct {
	Recipe  *recipe.Recipe
	Vars    Vars
	Session Session
	// From is the step to begin at, and WaitMs how long a target is waited for.
	From     int
	WaitMs   *int
	Progress func(line string)

	Steps   []catalog.StepResult
	Outputs Outputs
	Changes []Change
	// Stopped is the step that has failed.
	Stopped *recipe.Step
	// Pressed is set once it may have done something that must not be done twice.
	Pressed bool

	// latest has each output as it was last read, and the row of each loop.
	latest map[string]Output
	loops  int
	// tabs are the run's own in the order of their coming, and others those that were there before.
	tabs, others []string
}

// Change is a target that was found although it has changed.
type Change struct {
	Step *recipe.Step
	catalog.Moved
}

// Actions go to the page in batches, each of which must end within one call's time.
const largestBatch = 25

// errAbsent says that the step that an optional one begins with has no target.
var errAbsent = errors.New("it is not there")

// Do runs the steps, and stops at the first that fails.
func (r *Run) Do(ctx context.Context) error {
	all, active := r.Session.Tabs()
	r.latest, r.others = map[string]Output{}, slices.DeleteFunc(all, func(id string) bool { return id == active })
	return r.sequence(ctx, r.Recipe.Steps[max(0, r.From-1):], false)
}

func (r *Run) scope(name, column string) (string, error) {
	if r.Recipe.Var(name) != nil {
		return r.Vars.scope(name, column)
	}
	if output, known := r.latest[name]; known {
		return output.text(column)
	}
	return "", problem.New(problem.NotFound, "%s has not been read", name).Try("its step was skipped")
}

// sequence runs some steps. With probing set, the first one's absence is errAbsent.
func (r *Run) sequence(ctx context.Context, steps []*recipe.Step, probing bool) (err error) {
	for count := 0; len(steps) > 0 && err == nil; steps, probing = steps[count:], false {
		step := steps[0]
		r.Progress(fmt.Sprintf("step %s of %d: %s", step.Number, len(r.Recipe.Steps), step.Title()))
		count = 1
		switch {
		case step.Each != "":
			err = r.loop(ctx, step)
		case step.Tool == nil:
			err = r.sequence(ctx, step.Steps, probing || step.Optional)
		case step.Action == "" || step.As != "":
			err = r.call(ctx, step, probing || step.Optional)
		case probing || step.Optional:
			_, err = r.act(ctx, steps[:1], true)
		default:
			count, err = r.act(ctx, steps, false)
		}
		if errors.Is(err, errAbsent) && step.Optional {
			err = nil
		}
	}
	return err
}

func (r *Run) loop(ctx context.Context, step *recipe.Step) error {
	output, read := r.latest[step.Each]
	if !read {
		r.record(step, catalog.Skipped, step.Each+" has not been read", 0)
		return nil
	}
	output, err := output.arranged(step.Sort, step.First)
	if err != nil {
		return r.fail(step, err, false)
	}
	table := output.rows()
	r.loops++
	defer func() { r.loops-- }()
	for _, row := range table.Rows {
		r.latest[step.As] = Output{Name: step.As, Table: &format.Table{Headers: table.Headers, Rows: [][]string{row}}}
		if err := r.sequence(ctx, step.Steps, false); err != nil {
			return err
		}
	}
	return nil
}

func (r *Run) record(step *recipe.Step, state, summary string, took time.Duration) *catalog.StepResult {
	r.Steps = append(
		r.Steps,
		catalog.StepResult{
			Step:       step.Number,
			Line:       step.Line,
			State:      state,
			Summary:    summary,
			DurationMs: int(took.Milliseconds()),
		},
	)
	return &r.Steps[len(r.Steps)-1]
}

var (
	inBatch = regexp.MustCompile(`^step \d+ of \d+: `)
	absent  = []problem.Code{problem.NoTarget, problem.NotVisible, problem.NoDialog, problem.NotFound}
	// untouched are the failures that come before any input.
	untouched = append(
		[]problem.Code{
			problem.Ambiguous,
			problem.Disabled,
			problem.BadRequest,
			problem.HumanRequired,
			problem.StaleRef,
		},
		absent...)
	presses = []string{"click", "dblclick", "press", "drag", "dialog"}
)

func mayPress(step *recipe.Step) bool {
	return slices.Contains(presses, step.Action) ||
		step.Action == "" && step.Tool != nil && !step.Tool.ReadOnly && !step.Tool.SubmitsNothing
}

func (r *Run) fail(step *recipe.Step, err error, probing bool) error {
	cause := problem.From(err)
	message := inBatch.ReplaceAllString(cause.Message, "")
	isWait := step.Tool == catalog.WaitFor.Entry && cause.Code == problem.Timeout ||
		step.Tool == catalog.Expect.Entry && cause.Code == problem.Unmet
	if probing && (slices.Contains(absent, cause.Code) || isWait) {
		r.record(step, catalog.Skipped, step.Title()+" is optional, and is not there", 0)
		return errAbsent
	}
	r.record(step, catalog.Failed, step.Title(), 0)
	r.Stopped, r.Pressed = step, r.Pressed || mayPress(step) && !slices.Contains(untouched, cause.Code)
	// The recipe has been checked, so this is no mistake in how it was called, and something may have been done.
	if cause.Code == problem.BadRequest {
		cause = problem.New(problem.StepRefused, "").Try("%s", cause.Hint)
	}
	return problem.New(cause.Code, "step %s (%s:%d): %s", step.Number, r.Recipe.File, step.Line, message).
		Try("%s", cause.Hint)
}

func (r *Run) send(ctx context.Context, tool *catalog.Entry, args []byte, fromPage bool) (catalog.Result, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	r.noteTabs()
	return r.Session.Call(ctx, tool, args, fromPage)
}

func (r *Run) noteTabs() {
	all, _ := r.Session.Tabs()
	for _, id := range all {
		if !slices.Contains(r.tabs, id) && !slices.Contains(r.others, id) {
			r.tabs = append(r.tabs, id)
		}
	}
}

// act sends the first of some steps, and with it the actions that follow. It returns how many those are.
func (r *Run) act(ctx context.Context, steps []*recipe.Step, probing bool) (count int, _ error) {
	var batch []json.RawMessage
	fromPage := false
	for _, step := range steps[:min(len(steps), largestBatch)] {
		if step.Action == "" || step.As != "" || step.Optional && len(batch) > 0 {
			break
		}
		args, err := r.Recipe.Args(step, recipe.Call{Scope: r.scope, WaitMs: r.WaitMs, Probing: probing})
		if err != nil && len(batch) == 0 {
			return 1, r.fail(step, err, false)
		} else if err != nil {
			break
		}
		// A drag is checked by what its call has changed.
		batch, fromPage = append(batch, args), fromPage || r.Recipe.UsesPage(step)
		if step.Action == "drag" {
			break
		}
	}
	args, _ := json.Marshal(map[string]any{"steps": batch}) // Each is JSON already.
	result, err := r.send(ctx, catalog.Act.Entry, args, fromPage)
	acted, _ := result.(*catalog.Acted)
	if acted == nil {
		acted = &catalog.Acted{}
		// With no record of how far it got, any of them may have been done.
		r.Pressed = r.Pressed ||
			err != nil && !slices.Contains(untouched, problem.From(err).Code) &&
				slices.ContainsFunc(steps[:len(batch)], mayPress)
	}
	done := acted.Steps
	if err != nil {
		done = done[:min(len(done), len(batch)-1)]
	}
	for i, one := range done {
		r.noteChanges(steps[i], r.record(steps[i], catalog.Passed, one.Summary, one.Took), one.Moved)
		r.Pressed = r.Pressed || mayPress(steps[i])
	}
	if err != nil {
		return len(batch), r.fail(steps[len(done)], err, probing)
	}
	for line := range strings.Lines(acted.MessageLines()) {
		r.Steps[len(r.Steps)-1].Summary += "\n  " + strings.TrimSpace(line)
	}
	for _, path := range acted.Downloads {
		r.Steps[len(r.Steps)-1].Summary += "\n  download: " + path
	}
	return len(batch), nil
}

func (r *Run) noteChanges(step *recipe.Step, result *catalog.StepResult, moved []catalog.Moved) {
	for _, one := range moved {
		result.Changed = append(result.Changed, one.String())
		r.Changes = append(r.Changes, Change{step, one})
	}
}

// ownTab turns the number of one of the run's tabs into its id in the session.
func (r *Run) ownTab(args []byte) ([]byte, error) {
	named, err := catalog.CloseTab.Decode(args)
	if named.TabID == "" {
		return args, err
	}
	r.noteTabs()
	number, err := strconv.Atoi(strings.TrimPrefix(string(named.TabID), "tab_"))
	if err != nil || number < 1 || number > len(r.tabs) {
		return nil, problem.New(problem.NoTab, "the run has had %s, so there is no %s", textfmt.Count(len(r.tabs), "tab"), named.TabID).
			Try("tab_1 is the one that it began in")
	}
	return json.Marshal(catalog.CloseTabArgs{TabID: catalog.Word(r.tabs[number-1])})
}

func (r *Run) call(ctx context.Context, step *recipe.Step, probing bool) error {
	began := time.Now()
	how := recipe.Call{Scope: r.scope, WaitMs: r.WaitMs, Probing: probing, Format: "json"}
	var moved []catalog.Moved
	if finder := step.Finder(); finder != nil {
		args, err := r.Recipe.Args(finder, how)
		var found catalog.Result
		if err == nil {
			found, err = r.send(ctx, finder.Tool, args, false)
		}
		if err != nil {
			return r.fail(step, err, probing)
		}
		how.Mark, moved = strconv.Itoa(found.(*catalog.Acted).MarkID), found.(*catalog.Acted).Moved
	}
	args, err := r.Recipe.Args(step, how)
	if err == nil && (step.Tool == catalog.SwitchTab.Entry || step.Tool == catalog.CloseTab.Entry) {
		args, err = r.ownTab(args)
	}
	if err != nil {
		return r.fail(step, err, false)
	}
	result, err := r.send(ctx, step.Tool, args, r.Recipe.UsesPage(step))
	summary := step.Title()
	if err == nil {
		summary, err = r.take(step, result)
	} else if result != nil && (step.Tool == catalog.WaitFor.Entry || step.Tool == catalog.Expect.Entry) {
		cause := problem.From(err)
		err = problem.New(cause.Code, "%s\n%s", cause.Message, textfmt.Truncate(result.Text(), 1000)).
			Try("%s", cause.Hint)
	}
	if err != nil {
		return r.fail(step, err, probing)
	}
	r.Pressed = r.Pressed || mayPress(step)
	r.noteChanges(step.Finder(), r.record(step, catalog.Passed, summary, time.Since(began)), moved)
	return nil
}

// take checks a tool's answer, keeps its output, and says in a line what it has done.
func (r *Run) take(step *recipe.Step, result catalog.Result) (summary string, err error) {
	summary, _, _ = strings.Cut(result.Text(), "\n")
	switch result := result.(type) {
	case *catalog.Navigated:
		if result.HTTPStatus >= http.StatusBadRequest {
			return "", problem.New(problem.NavigationFailed, "%s answers with HTTP %d", textfmt.Truncate(result.URL, 300), result.HTTPStatus).
				Try("the page may have moved")
		} else if step.As == "" {
			return result.Message, nil
		}
	case *catalog.Collected:
		if !result.Complete && result.StopReason != "max" && result.StopReason != "next_page" &&
			result.StopReason != "max_scrolls" {
			return "", problem.New(problem.Unmet, "not all rows were got: %s", result.Summary).
				Try("run it again, or set max")
		}
	}
	if step.As == "" {
		return step.Tool.Name + ": " + textfmt.Truncate(summary, 300), nil
	}
	output, err := outputOf(step.As, result).arranged(step.Sort, step.First)
	if err != nil {
		return "", err
	}
	r.latest[step.As] = output
	r.Outputs.add(output, r.loops > 0)
	if output.Table != nil {
		return fmt.Sprintf("read %s: %s", step.As, textfmt.Count(len(output.Table.Rows), "row")), nil
	}
	return "read " + step.As, nil
}
