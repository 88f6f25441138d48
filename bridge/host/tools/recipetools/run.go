package recipetools

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"gateway/bridge/host/tools"
	"gateway/bridge/host/tools/pagetools"
	"gateway/bridge/recipe"
	"gateway/bridge/recipe/replay"
	"gateway/bridge/recipe/trace"
	"gateway/bridge/session"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/spelling"
	"gateway/libs/textfmt"
)

const (
	// maxLeftOpen is how many failed runs of a batch keep their tabs for inspection. Later failures have their tabs
	// closed, so that a file of bad rows does not fill the machine.
	maxLeftOpen    = 10
	cleanUpTimeout = 10 * time.Second
)

// runner is one call that checks or runs a recipe.
type runner struct {
	*Tools
	call   tools.Call
	args   catalog.RecipeArgs
	loaded *loadedRecipe
	// failedRuns counts the runs that have stopped in a session of their own.
	failedRuns atomic.Int32
	// trace is nil if the replay may leave no trace.
	trace *trace.Trace
}

// run runs the recipe once, or once for each row of a data file.
func (r *runner) run(ctx context.Context) (*catalog.RecipeResult, error) {
	if err := r.prepareOptions(); err != nil {
		return nil, err
	}
	vars, err := replay.NewVars(r.loaded.Recipe, r.args.Vars)
	if err != nil {
		return nil, err
	}
	result := &catalog.RecipeResult{Path: r.loaded.path}
	if r.args.Data != "" {
		batch, failure := r.runBatch(ctx, vars, result)
		if batch == nil {
			return nil, failure
		}
		result.Rows = batch.Results
		result.Message = batch.Summary()
		return result, r.report(result, batch.Outputs, batch.Changes, failure)
	}

	if err := r.validate(ctx, []replay.Vars{vars}); err != nil {
		return nil, err
	}
	if err := r.prepareTrace(); err != nil {
		return nil, err
	}
	began := time.Now()
	run, stop, failure := r.runOnce(ctx, vars, nil)
	result.Steps = run.Steps
	result.Stop = stop
	if failure == nil {
		steps := textfmt.Count(len(run.Steps), "step")
		result.Message = fmt.Sprintf("ran %s in %.1f s", steps, time.Since(began).Seconds())
	}
	return result, r.report(result, run.Outputs, run.Changes, failure)
}

// prepareOptions fills in the options that follow from others, and refuses those that cannot work with this recipe.
func (r *runner) prepareOptions() error {
	args := &r.args
	file := r.loaded.File
	outputs := r.loaded.Outputs()
	args.Trace = args.Trace || args.TraceFile != ""
	if args.Output != "" && args.Format == "" {
		args.Format = "json"
		if strings.EqualFold(filepath.Ext(args.Output), ".csv") {
			args.Format = "csv"
		}
	}
	switch {
	case args.From > len(r.loaded.Steps):
		steps := textfmt.Count(len(r.loaded.Steps), "step")
		return problem.New(problem.BadRequest, "from is %d, and %s has %s", args.From, file, steps).
			Try("give a step that it has")
	case args.Only != "" && !slices.Contains(outputs, args.Only):
		return problem.New(problem.BadRequest, "%s has no output %.60q", file, args.Only).
			Try("%s", spelling.Suggest(args.Only, outputs))
	case args.Format == "csv" && len(outputs) == 0:
		return problem.New(problem.BadRequest, "%s has no output to write as CSV", file).
			Try("name what a step reads with as")
	case args.Format == "csv" && args.Only == "":
		args.Only = outputs[len(outputs)-1]
	}
	if err := r.validateOutputPath(args.Output, outputsKind); err != nil {
		return err
	}
	return r.validateOutputPath(args.JUnit, reportKind)
}

// runBatch runs the recipe for each row of the data file. It returns a nil batch if it could not start.
func (r *runner) runBatch(
	ctx context.Context,
	shared replay.Vars,
	result *catalog.RecipeResult,
) (*replay.Batch, error) {
	path, err := r.Access.Path(r.call, r.args.Data)
	if err != nil {
		return nil, err
	}
	data, err := replay.ReadRows(ctx, r.loaded.Recipe, path, r.args.Vars, shared)
	if err != nil {
		return nil, err
	}
	runs := make([]replay.Vars, len(data.Rows))
	for i, row := range data.Rows {
		runs[i] = row.Vars
	}
	if err := r.validate(ctx, runs); err != nil {
		return nil, err
	}
	if err := r.prepareTrace(); err != nil {
		return nil, err
	}
	journal, note, err := replay.OpenJournal(r.Home, r.loaded.path, data, r.args.Resume || r.args.Retry)
	if err != nil {
		return nil, err
	}
	defer journal.Close()
	result.Note(slices.DeleteFunc(append(data.Notes, note), func(note string) bool { return note == "" })...)
	batch := &replay.Batch{
		Rows:     data.Rows,
		Journal:  journal,
		Parallel: r.args.Parallel,
		Retry:    r.args.Retry,
		Progress: r.call.Progress,
		Redact:   r.Redactor.Text,
		Run: func(ctx context.Context, vars replay.Vars, row catalog.RowResult) (*replay.Run, *catalog.Stop, error) {
			return r.runOnce(ctx, vars, &row)
		},
	}
	return batch, batch.Do(ctx)
}

// runOnce runs the recipe in the caller's session or, if it is to be fresh or is for a row of data, in a temporary one.
// That session's tabs are closed afterwards, unless the run has stopped at a step and someone may want to look there.
func (r *runner) runOnce(
	ctx context.Context,
	vars replay.Vars,
	row *catalog.RowResult,
) (_ *replay.Run, _ *catalog.Stop, err error) {
	call := r.call
	ownSession := r.args.Fresh || row != nil
	if row != nil {
		call.Progress = func(string) {}
	}
	var secretVars []string
	for _, v := range r.loaded.Vars {
		if value, given := vars[recipe.NameKey(v.Name)]; given && v.Secret {
			call.NoteSecretArgument(r.Redactor, v.Name, value)
			secretVars = append(secretVars, value)
		}
	}
	if ownSession {
		var giveBack func()
		call.Session, giveBack = r.call.Session.Borrow(r.args.Fresh)
		defer giveBack()
		err = r.Tabs.KeepBrowserOpen(ctx, r.call)
	}
	if !answersDialogs(r.loaded.Steps) {
		defer call.Session.RunUnattended()()
	}
	steps := newReplaySession(r.Dispatcher, call)
	steps.tracer = r.newTracer(call, secretVars, row)
	run := &replay.Run{
		Recipe:   r.loaded.Recipe,
		Vars:     vars,
		Session:  steps,
		From:     r.args.From,
		WaitMs:   r.args.WaitMs,
		Progress: call.Progress,
	}
	if steps.tracer != nil {
		run.Observer = steps.tracer.stepsEnded
	}
	if err == nil {
		err = run.Do(ctx)
	}

	hasStopped := run.FailedStep != nil && ctx.Err() == nil
	// This comes first, because describeStop reloads a page that has crashed.
	steps.tracer.finish(context.WithoutCancel(ctx), hasStopped, err)
	cleanUpCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpTimeout)
	defer cancel()
	var stop *catalog.Stop
	if hasStopped {
		stop = r.describeStop(cleanUpCtx, call, run.FailedStep)
		if r.maybeSignedInAlready(call.Session, run, err) {
			err = problem.From(err).Try(signedInHint)
		}
	}
	if ownSession && (stop == nil || !r.mayLeaveOpen()) {
		r.keepDownloads(call.Session, run)
		call.Session.CloseAllTabs(cleanUpCtx)
		if stop != nil {
			stop.TabID = ""
		}
	}
	return run, stop, err
}

// answersDialogs reports whether any of the steps, or of the steps inside them, answers a dialog or a prompt.
func answersDialogs(steps []*recipe.Step) bool {
	return slices.ContainsFunc(steps, func(step *recipe.Step) bool {
		return step.Action == "dialog" || step.Tool == catalog.HandleDialog.Entry || answersDialogs(step.Steps)
	})
}

// mayLeaveOpen counts a failed run, and reports whether its tabs may stay open. On a Grid none may, because each
// session holds one of the Grid's slots.
func (r *runner) mayLeaveOpen() bool {
	count := r.failedRuns.Add(1)
	return count <= maxLeftOpen && r.Supervisor.Attachment().Via != catalog.ViaGrid
}

const signedInHint = "if the browser is signed in already, use --fresh, " +
	"or make the steps of the sign-in an optional group"

// maybeSignedInAlready reports whether a run looks as if it has found no sign-in form: the recipe takes a secret, the
// session has the profile's cookies, and one of the first steps has missed its target.
func (r *runner) maybeSignedInAlready(s *session.Session, run *replay.Run, err error) bool {
	missedEarly := s.ActiveTab() != nil && problem.Is(err, problem.NoTarget) && len(run.Steps) <= 2
	takesSecret := slices.ContainsFunc(r.loaded.Vars, func(v recipe.Var) bool { return v.Secret })
	return missedEarly && takesSecret && !s.Caller.Isolated
}

// describeStop says where a run has stopped, with a screenshot. runCall is the call as the run's steps made it.
func (r *runner) describeStop(ctx context.Context, runCall tools.Call, step *recipe.Step) *catalog.Stop {
	stop := &catalog.Stop{Step: step.Number, Line: step.Line, Session: runCall.Session.Name}
	tab := runCall.ExistingTab()
	if tab == nil {
		return stop
	}
	stop.TabID = tab.ID()
	stop.URL = tab.URL()
	// The file goes to the caller's output folder, because the run's session may be about to end.
	shoot := func(ctx context.Context, _ tools.Call, tab *session.Tab, _ catalog.NoArgs) (*catalog.Captured, error) {
		return pagetools.SaveScreenshot(ctx, r.call, tab, catalog.ScreenshotArgs{MaxWidth: new(0)})
	}
	if shot, err := tools.ReadingPage(r.Tabs, shoot)(ctx, runCall, catalog.NoArgs{}); err == nil {
		stop.Screenshot = shot.Screenshot.FilePath
	}
	return stop
}

// keepDownloads moves an isolated session's downloads to the caller's session, because they would be deleted with the
// isolated session. It updates the paths in the run's report.
func (r *runner) keepDownloads(from *session.Session, run *replay.Run) {
	if !from.Caller.Isolated {
		return
	}
	for _, file := range from.Downloads.List(from.Name) {
		if _, err := os.Stat(file.Path); err != nil || file.State != catalog.Downloaded {
			continue
		}
		newPath, err := r.call.Session.Downloads.Adopt(file.Path)
		if err != nil {
			r.call.Session.Notify(fmt.Sprintf("the download %s could not be kept: %v", file.Filename, err))
			continue
		}
		for i := range run.Steps {
			run.Steps[i].Summary = strings.ReplaceAll(run.Steps[i].Summary, file.Path, newPath)
		}
	}
}
