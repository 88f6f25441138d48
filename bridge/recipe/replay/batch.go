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

// Batch runs a recipe once for each row of a data file. The caller sets the first group of fields, calls Do, and then
// reads the second group.
type Batch struct {
	Rows    []Row
	Journal *Journal
	// Parallel is how many rows run at the same time. Zero means one.
	Parallel int
	// Retry also repeats the unsuccessful rows of an earlier run that may have submitted something.
	Retry bool
	// Progress is called with the Summary after each row.
	Progress func(line string)
	// Run runs one row in a session of its own. The result has only the row's number and label so far. Run returns a
	// Run even with an error.
	Run func(context.Context, Vars, catalog.RowResult) (*Run, *catalog.Stop, error)
	// Redact removes secrets from a text.
	Redact func(string) string

	// Results has one result for each row.
	Results []catalog.RowResult
	// Outputs joins the outputs of all rows, with a first column that has the row's number.
	Outputs Outputs
	Changes []Change

	// mu guards Results and Changes while the rows run.
	mu sync.Mutex
}

// Do runs the rows that the journal does not have as done. It fails unless every row has passed, in this run or in an
// earlier one.
func (b *Batch) Do(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	entries, queue := b.plan()
	var workers sync.WaitGroup
	for range max(1, b.Parallel) {
		workers.Go(func() {
			if err := b.runQueue(ctx, entries, queue); err != nil {
				cancel(err)
			}
		})
	}
	workers.Wait()

	for _, entry := range entries {
		for _, output := range entry.Outputs {
			// With true, the outputs of one name always form one table, however few rows have passed.
			b.Outputs.add(withRowNumber(output, entry.Result.Row), true)
		}
	}
	if b.count(catalog.Passed) == len(b.Rows) {
		return nil
	}
	if ctx.Err() != nil {
		cause := problem.From(context.Cause(ctx))
		return problem.New(cause.Code, "the run has ended early: %s", cause.Message).Try("continue it with --resume")
	}
	return problem.New(problem.RowsFailed, "%s", b.Summary()).
		Try("--resume repeats only the rows that failed before they had pressed anything; " +
			"check what the other failed rows have done, and then use --retry")
}

// plan returns a journal entry for each row, and a closed channel with the indexes of the rows that must run. It also
// fills b.Results.
func (b *Batch) plan() (entries []journalEntry, queue chan int) {
	queue = make(chan int, len(b.Rows))
	defer close(queue)
	for i, key := range b.Journal.header.rowKeys(b.Rows) {
		entry, hasRun := b.Journal.earlier[key]
		mayRepeat := b.Retry || !entry.MayHaveSubmitted
		if !hasRun || (entry.Result.State != catalog.Passed && mayRepeat) {
			entry = journalEntry{Key: key, Result: catalog.RowResult{State: catalog.NotRun}}
			queue <- i
		} else {
			entry.Result.Earlier = true
			entry.Result.Stop = nil
		}
		// The row may have moved in the file since the earlier run.
		entry.Result.Row = i + 1
		entry.Result.Label = b.Redact(b.Rows[i].Label)
		entries = append(entries, entry)
		b.Results = append(b.Results, entry.Result)
	}
	return entries, queue
}

// runQueue runs rows until the queue is empty or ctx ends. An error means that the whole batch must stop.
func (b *Batch) runQueue(ctx context.Context, entries []journalEntry, queue <-chan int) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = panicError(value)
		}
	}()
	for i := range queue {
		if ctx.Err() != nil {
			break
		}
		if err := b.runRow(ctx, &entries[i], b.Rows[i].Vars); err != nil {
			return err
		}
	}
	return nil
}

// runRow runs one row, and writes its entry to the journal before and after. It returns an error only if no further
// row should run.
func (b *Batch) runRow(ctx context.Context, entry *journalEntry, vars Vars) error {
	start := time.Now()
	// If the host dies during the row, this first entry is the one that stands.
	entry.Result.State = catalog.CutShort
	entry.Result.Error = "it was under way when its run ended, so it may have had its effect or not"
	entry.MayHaveSubmitted = true
	if err := b.Journal.append(*entry); err != nil {
		return err
	}

	run, stop, runErr := b.runRecovering(ctx, vars, entry.Result)
	entry.MayHaveSubmitted = run.MayHaveSubmitted
	entry.Result.Stop = stop
	entry.Result.DurationMs = int(time.Since(start).Milliseconds())
	entry.Result.Changed = describeChanges(run.Changes)
	b.setState(ctx, entry, run, runErr)
	journalErr := b.Journal.append(*entry)

	b.mu.Lock()
	defer b.mu.Unlock()
	b.Results[entry.Result.Row-1] = entry.Result
	b.Changes = append(b.Changes, run.Changes...)
	b.Progress(b.Summary())
	if problem.Is(runErr, problem.NoBrowser) {
		return errors.Join(runErr, journalErr)
	}
	return journalErr
}

// setState updates an entry, which is CutShort, with how its run has ended. The entry stays CutShort after a panic, or
// if the run was interrupted after it may have submitted something, since nobody knows what the site has received.
func (b *Batch) setState(ctx context.Context, entry *journalEntry, run *Run, runErr error) {
	result := &entry.Result
	if runErr == nil {
		result.State = catalog.Passed
		result.Error = ""
		entry.Outputs = run.Outputs
		return
	}
	message := b.Redact(problem.From(runErr).Error())
	lostAfterSubmitting := problem.Is(runErr, problem.NodeLost) && run.MayHaveSubmitted
	batchIsStopping := ctx.Err() != nil || problem.Is(runErr, problem.NoBrowser)
	switch {
	case errors.Is(runErr, errPanic) || lostAfterSubmitting:
		result.Error = message
	case !batchIsStopping:
		result.State = catalog.Failed
		result.Error = message
	case !run.MayHaveSubmitted:
		result.State = catalog.NotRun
		result.Error = ""
	}
}

// describeChanges returns a line for each distinct change. A loop can report the same change for each of its rows.
func describeChanges(changes []Change) (lines []string) {
	for _, change := range changes {
		line := fmt.Sprintf("step %s: %s", change.Step.Number, change)
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}

// runRecovering calls b.Run, and turns a panic into an error. Nobody knows how far the row got before the panic, so it
// counts as having submitted something.
func (b *Batch) runRecovering(
	ctx context.Context,
	vars Vars,
	row catalog.RowResult,
) (run *Run, stop *catalog.Stop, err error) {
	defer func() {
		if value := recover(); value != nil {
			run, stop, err = &Run{MayHaveSubmitted: true}, nil, panicError(value)
		}
	}()
	return b.Run(ctx, vars, row)
}

var errPanic = errors.New("a fault in Gateway")

// panicError logs a recovered panic, which would have ended the host and all its sessions, and returns it as an error.
func panicError(value any) error {
	slog.Error("a replay worker failed", "fault", value, "stack", string(debug.Stack()))
	return fmt.Errorf("%w: %v", errPanic, value)
}

func (b *Batch) count(state string) (count int) {
	for _, result := range b.Results {
		if result.State == state {
			count++
		}
	}
	return count
}

// Summary counts the rows by their state, as in "2 of 3 rows ok, 1 failed".
func (b *Batch) Summary() string {
	parts := []string{fmt.Sprintf("%d of %s ok", b.count(catalog.Passed), textfmt.Count(len(b.Rows), "row"))}
	for _, state := range []string{catalog.Failed, catalog.CutShort, catalog.NotRun} {
		if count := b.count(state); count > 0 {
			parts = append(parts, fmt.Sprint(count, " ", state))
		}
	}
	return strings.Join(parts, ", ")
}

// withRowNumber returns an output as a table whose first column has the number of the data row that produced it.
func withRowNumber(output Output, row int) Output {
	original := output.asTable()
	table := format.Table{Headers: append([]string{"row"}, original.Headers...)}.WithUniqueHeaders()
	for _, cells := range original.Rows {
		table.Rows = append(table.Rows, append([]string{strconv.Itoa(row)}, cells...))
	}
	return Output{Name: output.Name, Table: &table}
}
