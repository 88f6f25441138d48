package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"gateway/bridge/recipe"
	"gateway/bridge/recipe/replay"
	"gateway/bridge/session"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/spelling"
	"gateway/libs/textfile"
	"gateway/libs/textfmt"
)

const (
	// The tabs of later failures are closed, so that a file of bad rows does not fill the machine. On a Grid all are, since each holds a slot.
	mostLeftOpen = 10
	tidyLimit    = 10 * time.Second
)

// replayer is one call that runs a recipe.
type replayer struct {
	call     Call
	tools    Table
	stored   *storedRecipe
	args     catalog.RecipeArgs
	leftOpen atomic.Int32
}

// replaying is a replay.Session. Each step is a call like any other: within the person's limits, and on the timeline.
type replaying struct {
	tools Table
	call  Call
}

func (r replaying) Call(ctx context.Context, tool *catalog.Entry, args []byte, fromPage bool) (catalog.Result, error) {
	call := r.call
	call.Folders.Typed = call.Folders.Typed && !fromPage
	return r.tools.inner(ctx, call, tool, args)
}

func (r replaying) Tabs() (all []string, active string) {
	all, _ = r.call.Session.TabIDs()
	if tab := r.call.existingTab(); tab != nil {
		active = tab.ID()
	}
	return all, active
}

func (p *replayer) run(ctx context.Context) (*catalog.RecipeResult, error) {
	r, args := p.stored, &p.args
	if err := p.settleWishes(); err != nil {
		return nil, err
	}
	vars, err := replay.Given(r.Recipe, args.Vars)
	if err != nil {
		return nil, err
	}
	result := &catalog.RecipeResult{Path: r.path}
	var outputs replay.Outputs
	var changes []replay.Change
	if args.Data != "" {
		batch, failure := p.runRows(ctx, vars, result)
		if batch == nil {
			return nil, failure
		}
		outputs = batch.Outputs
		changes = batch.Changes
		err = failure
		result.Rows, result.Message = batch.Results, batch.Summary()
	} else {
		if err := p.vet(ctx, []replay.Vars{vars}); err != nil {
			return nil, err
		}
		began := time.Now()
		run, stop, failure := p.once(ctx, vars, args.Fresh, p.call.Progress)
		outputs = run.Outputs
		changes = run.Changes
		err = failure
		result.Steps, result.Stop = run.Steps, stop
		if err == nil {
			result.Message = fmt.Sprintf(
				"ran %s in %.1f s",
				textfmt.Count(len(run.Steps), "step"),
				time.Since(began).Seconds(),
			)
		}
	}
	return result, cmp.Or(err, p.conclude(result, outputs, changes, err))
}

func (p *replayer) settleWishes() error {
	args := &p.args
	outputs := p.stored.Outputs()
	if args.Output != "" && args.Format == "" {
		args.Format = map[bool]string{true: "csv", false: "json"}[strings.EqualFold(filepath.Ext(args.Output), ".csv")]
	}
	switch {
	case args.From > len(p.stored.Steps):
		return problem.New(problem.BadRequest, "from is %d, and %s has %s", args.From, p.stored.File, textfmt.Count(len(p.stored.Steps), "step")).
			Try("give a step that it has")
	case args.Only != "" && !slices.Contains(outputs, args.Only):
		return problem.New(problem.BadRequest, "%s has no output %.60q", p.stored.File, args.Only).
			Try("%s", spelling.Suggest(args.Only, outputs))
	case args.Format == "csv" && len(outputs) == 0:
		return problem.New(problem.BadRequest, "%s has no output to write as CSV", p.stored.File).
			Try("name what a step reads with as")
	case args.Format == "csv" && args.Only == "":
		args.Only = outputs[len(outputs)-1]
	}
	return cmp.Or(p.vetOutput(args.Output, "outputs"), p.vetOutput(args.JUnit, "report"))
}

func (p *replayer) runRows(
	ctx context.Context,
	shared replay.Vars,
	result *catalog.RecipeResult,
) (*replay.Batch, error) {
	call, args := p.call, p.args
	path, err := call.path(args.Data)
	if err != nil {
		return nil, err
	}
	data, err := replay.ReadRows(ctx, p.stored.Recipe, path, args.Vars, shared)
	if err != nil {
		return nil, err
	}
	runs := make([]replay.Vars, len(data.Rows))
	for i, row := range data.Rows {
		runs[i] = row.Vars
	}
	if err := p.vet(ctx, runs); err != nil {
		return nil, err
	}
	journal, note, err := replay.OpenJournal(call.Home, p.stored.path, data, args.Resume || args.Retry)
	if err != nil {
		return nil, err
	}
	defer journal.Close()
	result.Note(slices.DeleteFunc(append(data.Notes, note), func(note string) bool { return note == "" })...)
	batch := &replay.Batch{
		Rows:     data.Rows,
		Journal:  journal,
		Parallel: args.Parallel,
		Retry:    args.Retry,
		Progress: call.Progress,
		Clean:    call.clean,
		Run: func(ctx context.Context, vars replay.Vars) (*replay.Run, *catalog.Stop, error) {
			return p.once(ctx, vars, true, func(string) {})
		},
	}
	return batch, batch.Do(ctx)
}

// once runs the recipe in the caller's session, or apart in one that is closed unless the run stops.
func (p *replayer) once(
	ctx context.Context,
	vars replay.Vars,
	apart bool,
	progress func(string),
) (_ *replay.Run, _ *catalog.Stop, err error) {
	call := p.call
	call.Progress = progress
	for _, v := range p.stored.Vars {
		if value, given := vars[recipe.Key(v.Name)]; v.Secret && given {
			call.noteGivenSecret(v.Name, value)
		}
	}
	if apart {
		var giveBack func()
		call.Session, giveBack = p.call.Session.Borrow(p.args.Fresh)
		defer giveBack()
	}
	run := &replay.Run{
		Recipe:   p.stored.Recipe,
		Vars:     vars,
		Session:  replaying{p.tools, call},
		From:     p.args.From,
		WaitMs:   p.args.WaitMs,
		Progress: progress,
	}
	if apart {
		err = p.call.keepWindow(ctx)
	}
	if err == nil {
		err = run.Do(ctx)
	}
	tidying, cancel := context.WithTimeout(context.WithoutCancel(ctx), tidyLimit)
	defer cancel()
	var stop *catalog.Stop
	if run.Stopped != nil && ctx.Err() == nil {
		stop = p.stopAt(tidying, call.Session, run.Stopped)
		if tab := call.Session.ActiveTab(); problem.Is(err, problem.NoTarget) && tab != nil &&
			!call.Session.Caller.Isolated &&
			len(run.Steps) <= 2 &&
			slices.ContainsFunc(p.stored.Vars, func(v recipe.Var) bool { return v.Secret }) {
			err = problem.From(err).
				Try("if the browser is signed in already, use --fresh, or make the steps of the sign-in an optional group")
		}
	}
	if apart &&
		(stop == nil || p.leftOpen.Add(1) > mostLeftOpen || call.Supervisor.Attachment().Via == catalog.ViaGrid) {
		p.keepDownloads(call.Session, run)
		call.Session.CloseAllTabs(tidying)
		if stop != nil {
			stop.TabID = ""
		}
	}
	return run, stop, err
}

func (p *replayer) stopAt(ctx context.Context, in *session.Session, step *recipe.Step) *catalog.Stop {
	call := p.call
	call.Session = in
	stop := &catalog.Stop{Step: step.Number, Line: step.Line, Session: in.Name}
	tab := call.existingTab()
	if tab == nil {
		return stop
	}
	stop.TabID, stop.URL = tab.ID(), tab.URL()
	shot, err := reading(
		func(ctx context.Context, _ Call, tab *session.Tab, args catalog.ScreenshotArgs) (*catalog.Captured, error) {
			return takeScreenshot(ctx, p.call, tab, args)
		},
	)(
		ctx,
		call,
		catalog.ScreenshotArgs{MaxWidth: new(0)},
	)
	if err == nil {
		stop.Screenshot = shot.Screenshot.FilePath
	}
	return stop
}

// keepDownloads moves an isolated session's downloads to the caller's, since they would end with it.
func (p *replayer) keepDownloads(from *session.Session, run *replay.Run) {
	if !from.Caller.Isolated {
		return
	}
	for _, file := range from.Downloads.List(from.Name) {
		if _, absent := os.Stat(file.Path); file.State != catalog.Downloaded || absent != nil {
			continue
		}
		kept, err := p.call.Session.Downloads.Adopt(file.Path)
		if err != nil {
			p.call.Session.Notify(fmt.Sprintf("the download %s could not be kept: %v", file.Filename, err))
			continue
		}
		for i := range run.Steps {
			run.Steps[i].Summary = strings.ReplaceAll(run.Steps[i].Summary, file.Path, kept)
		}
	}
}

// conclude writes the files that were asked for, also after a failure, and gives the result its form.
func (p *replayer) conclude(
	result *catalog.RecipeResult,
	outputs replay.Outputs,
	changes []replay.Change,
	failure error,
) (err error) {
	call, args := p.call, p.args
	if len(changes) > 0 && args.Update {
		err = p.update(result, changes)
	} else if len(changes) > 0 {
		result.Note("a target has changed: --update writes that into the recipe")
	}
	result.Outputs = map[string]json.RawMessage{}
	for _, output := range outputs {
		result.Outputs[output.Name] = output.JSON()
	}
	switch data := outputs.Write(args.Format, args.Only); {
	case args.Output != "" && (failure == nil || len(outputs) > 0):
		_, failed := call.save(args.Output, "outputs", "."+args.Format, []byte(data+"\n"))
		err = cmp.Or(err, failed)
		if failed == nil {
			result.Content = "the outputs are in " + args.Output
		}
	case args.Output != "":
	case args.Format != "":
		// All that is no data becomes a remark, but a step that has passed is not worth one.
		report := *result
		report.Steps = slices.DeleteFunc(
			slices.Clone(result.Steps),
			func(s catalog.StepResult) bool { return s.State == catalog.Passed && len(s.Changed) == 0 },
		)
		report.Rows = slices.DeleteFunc(
			slices.Clone(result.Rows),
			func(r catalog.RowResult) bool { return r.State == catalog.Passed && len(r.Changed) == 0 },
		)
		if len(report.Steps)+len(report.Rows) > 0 {
			result.Note(report.Text())
		}
		result.Content, result.Bare = data, true
	case len(data) > rowsBudget:
		saved, failed := call.save("", "data", ".json", []byte(outputs.Write("json", args.Only)+"\n"))
		err = cmp.Or(err, failed)
		if failed == nil {
			result.Content = "the outputs are in " + saved.FilePath
		}
	default:
		result.Content = data
	}
	if args.JUnit != "" {
		report, failed := replay.JUnit(p.stored.File, result, failure, call.clean)
		if failed == nil {
			_, failed = call.save(args.JUnit, "report", ".xml", report)
		}
		err = cmp.Or(err, failed)
	}
	return err
}

func (p *replayer) update(result *catalog.RecipeResult, changes []replay.Change) error {
	r := p.stored
	updated := []string{}
	for _, change := range changes {
		if r.Update(change.Step, change.Moved) && !slices.Contains(updated, change.Step.Number) {
			updated = append(updated, change.Step.Number)
		}
	}
	if now, _ := textfile.Open(r.path, recipe.LargestMiB); now != r.text { // One that cannot be read is not as it was.
		result.Note(r.File + " was edited during the run, so it is not updated")
		return nil
	} else if len(updated) == 0 {
		result.Note(
			r.File + " is not updated: what has changed has a variable in it, or is written in a way that must be edited by hand",
		)
		return nil
	}
	text, err := r.Text()
	if err == nil {
		_, _, err = p.call.writeRecipe(r.File, text)
	}
	if err == nil {
		result.Note(fmt.Sprintf("updated step %s in %s", strings.Join(updated, ", "), r.File))
	}
	return err
}
