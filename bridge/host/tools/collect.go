package tools

import (
	"context"
	"time"

	"gateway/bridge/extract/collect"
	"gateway/bridge/session"
	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

const (
	defaultCollected = 300
	defaultScrolls   = 30
	// A long job ends this long before its call would, to hand over what it has.
	handOverTime = 15 * time.Second
)

func leavingTime(ctx context.Context) (context.Context, context.CancelFunc) {
	if deadline, limited := ctx.Deadline(); limited {
		return context.WithDeadline(ctx, deadline.Add(-handOverTime))
	}
	return context.WithCancel(ctx)
}

func collectAll(
	ctx context.Context,
	call Call,
	tab *session.Tab,
	args catalog.CollectArgs,
) (*catalog.Collected, error) {
	options := collect.Options{
		MostRows: rowLimit(
			args.Max,
			defaultCollected,
			args.Output,
		),
		MostScrolls: rowLimit(args.MaxScrolls, defaultScrolls, args.Output),
		Step:        args.Step,
		Window:      args.Scroll == "window",
		StayOnPage:  args.OnePage,
		Patience:    time.Duration(args.DelayMs) * time.Millisecond,
		Progress:    call.Progress,
	}
	if args.Max != nil && args.MaxScrolls == nil {
		options.MostScrolls = 0
	}
	var err error
	options.Page, err = partOf(tab, args.Rows)
	if err != nil {
		return nil, err
	}
	options.Rows, err = rowsWanted(args.Kind, args.Rows)
	if err != nil {
		return nil, err
	}
	working, cancel := tab.Responsive(ctx)
	defer cancel()
	working, cancel = leavingTime(working)
	defer cancel()
	tab.Consent.Sweep(working)
	got, failure := collect.Run(working, tab.Actor, options)
	if got == nil {
		return nil, failure
	}
	result := &catalog.Collected{
		Kind:      map[bool]string{true: "table", false: "list"}[got.IsTable],
		Gathering: got.Gathering,
	}
	result.Note(got.Summary)
	table := got.Table()
	out := call.output(args.Output, "", &catalog.Status{})
	written, _, count, err := out.rows(table, 0, budgetFor(args.Max))
	if err != nil {
		return nil, err
	}
	result.Grid = gridOf("list", &got.Set, table, 0, count, nil, args.Output)
	// The rows cannot be asked for again, so what the reply lacks, or a caller that has gone, goes in a file.
	written.NextCursor = ""
	if !out.ToFile() && (written.Rest != "" || ctx.Err() != nil) {
		saved, err := out.file([]byte(table.Write(out.Format) + "\n"))
		if err != nil {
			return nil, err
		}
		written.FilePath = saved.FilePath
	}
	out.status = &result.Status
	result.Written = out.finish(written)
	return result, call.keptIfCancelled(
		ctx,
		failure,
		"collect_all",
		textfmt.Count(len(table.Rows), "row"),
		written.FilePath,
	)
}
