package replay

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"gateway/bridge/extract/format"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

// Batch runs a recipe once for each row.
type Batch struct {
	Rows     []Row
	Journal  *Journal
	Parallel int
	// Retry repeats also the rows that may have had an effect.
	Retry    bool
	Progress func(line string)
	// Run does one row in a session of its own.
	Run func(context.Context, Vars) (*Run, *catalog.Stop, error)
	// Clean takes secrets out of a text.
	Clean func(string) string

	Results []catalog.RowResult
	Outputs Outputs
	Changes []Change

	mu sync.Mutex
}

// Do runs the rows that are still to be run. It fails unless every row has passed, in this run or an earlier one.
func (b *Batch) Do(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	keys := b.Journal.keysOf(b.Rows)
	entries := make([]entry, len(b.Rows))
	waiting := make(chan int, len(b.Rows))
	for i, row := range b.Rows {
		e, known := b.Journal.earlier[keys[i]]
		e.Result.Earlier = true
		if !known || e.Result.State != catalog.Passed && (b.Retry || !e.Pressed) {
			e = entry{Key: keys[i], Result: catalog.RowResult{State: catalog.NotRun}}
			waiting <- i
		}
		e.Result.Row, e.Result.Label, e.Result.Stop = i+1, b.Clean(row.Label), nil
		entries[i], b.Results = e, append(b.Results, e.Result)
	}
	close(waiting)
	var workers sync.WaitGroup
	for range max(1, b.Parallel) {
		workers.Go(func() {
			defer func() {
				if fault := recover(); fault != nil {
					cancel(panicked(fault))
				}
			}()
			for i := range waiting {
				if ctx.Err() != nil {
					return
				} else if err := b.runRow(ctx, &entries[i], b.Rows[i].Vars); err != nil {
					cancel(err)
				}
			}
		})
	}
	workers.Wait()
	for _, e := range entries {
		for _, output := range e.Outputs {
			b.Outputs.add(numbered(output, e.Result.Row), true)
		}
	}
	switch {
	case ctx.Err() != nil && b.count(catalog.Passed) < len(b.Rows):
		return problem.New(problem.From(context.Cause(ctx)).Code, "the run has ended early: %s", problem.From(context.Cause(ctx)).Message).
			Try("go on with --resume")
	case b.count(catalog.Passed) < len(b.Rows):
		return problem.New(problem.RowsFailed, "%s", b.Summary()).
			Try("--resume repeats only the rows that failed before they had pressed anything; see what the others have done, and then use --retry")
	}
	return nil
}

var errPanicked = errors.New("a fault in Gateway")

// panicked logs a worker's panic, which would otherwise end the host with all its sessions, and returns it as an error.
func panicked(fault any) error {
	slog.Error("a replay worker failed", "fault", fault, "stack", string(debug.Stack()))
	return fmt.Errorf("%w: %v", errPanicked, fault)
}

// runGuarded runs a row. After a panic nobody knows how far the row got, so it counts as having pressed something.
func (b *Batch) runGuarded(ctx context.Context, vars Vars) (run *Run, stop *catalog.Stop, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			run, stop, err = &Run{Pressed: true}, nil, panicked(fault)
		}
	}()
	return b.Run(ctx, vars)
}

// runRow fails only if no further row should be run.
func (b *Batch) runRow(ctx context.Context, e *entry, vars Vars) error {
	began := time.Now()
	e.Result.State = catalog.CutShort
	e.Result.Error = "it was under way when its run ended, so it may have had its effect or not"
	e.Pressed = true
	if err := b.Journal.write(*e); err != nil {
		return err
	}
	run, stop, failure := b.runGuarded(ctx, vars)
	e.Pressed, e.Result.Stop, e.Result.DurationMs = run.Pressed, stop, int(time.Since(began).Milliseconds())
	for _, change := range run.Changes {
		if text := fmt.Sprintf("step %s: %s", change.Step.Number, change); !slices.Contains(e.Result.Changed, text) {
			e.Result.Changed = append(e.Result.Changed, text)
		}
	}
	browserless := problem.Is(failure, problem.NoBrowser)
	switch ended := ctx.Err() != nil || browserless || run.Pressed && problem.Is(failure, problem.NodeLost); {
	case errors.Is(failure, errPanicked):
		e.Result.Error = b.Clean(problem.From(failure).Error())
	case failure == nil:
		e.Result.State = catalog.Passed
		e.Result.Error = ""
		e.Outputs = run.Outputs
	case !ended:
		e.Result.State, e.Result.Error = catalog.Failed, b.Clean(problem.From(failure).Error())
	case !run.Pressed:
		e.Result.State = catalog.NotRun
		e.Result.Error = ""
	case problem.Is(failure, problem.NodeLost):
		e.Result.Error = b.Clean(problem.From(failure).Error())
	}
	err := b.Journal.write(*e)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.Results[e.Result.Row-1], b.Changes = e.Result, append(b.Changes, run.Changes...)
	b.Progress(b.Summary())
	if browserless {
		return errors.Join(failure, err)
	}
	return err
}

func (b *Batch) count(state string) (count int) {
	for _, result := range b.Results {
		if result.State == state {
			count++
		}
	}
	return count
}

// Summary counts the rows by how they stand.
func (b *Batch) Summary() string {
	parts := []string{fmt.Sprintf("%d of %s ok", b.count(catalog.Passed), textfmt.Count(len(b.Rows), "row"))}
	for _, state := range []string{catalog.Failed, catalog.CutShort, catalog.NotRun} {
		if count := b.count(state); count > 0 {
			parts = append(parts, fmt.Sprint(count, " ", state))
		}
	}
	return strings.Join(parts, ", ")
}

// numbered says in each of an output's rows which row of the data it has come of.
func numbered(o Output, row int) Output {
	own := o.rows()
	table := format.Table{Headers: append([]string{"row"}, own.Headers...)}.Named()
	for _, cells := range own.Rows {
		table.Rows = append(table.Rows, append([]string{strconv.Itoa(row)}, cells...))
	}
	return Output{Name: o.Name, Table: &table}
}
