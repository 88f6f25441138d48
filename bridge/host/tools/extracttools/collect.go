package extracttools

import (
	"context"
	"time"

	"gateway/bridge/extract/collect"
	"gateway/bridge/host/tools"
	"gateway/bridge/session"
	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

const (
	defaultCollectLimit = 300
	defaultScrollLimit  = 30
)

// collectAll gathers the rows of a list or table that loads more as it is scrolled or paged.
func (t *Tools) collectAll(
	ctx context.Context,
	call tools.Call,
	tab *session.Tab,
	args catalog.CollectArgs,
) (*catalog.Collected, error) {
	if err := refuseOnPDF(tab); err != nil {
		return nil, err
	}
	options, err := collectOptions(tab, args)
	if err != nil {
		return nil, err
	}
	options.Progress = call.Progress
	jobCtx, cancel := tab.WhileResponsive(ctx)
	defer cancel()
	jobCtx, cancel = withTimeToReply(jobCtx)
	defer cancel()
	tab.Consent.Sweep(jobCtx)
	collected, failure := collect.Run(jobCtx, tab.Actor, options)
	if collected == nil {
		return nil, failure
	}

	result := &catalog.Collected{Kind: "list", CollectSummary: collected.CollectSummary}
	if collected.IsTable {
		result.Kind = "table"
	}
	result.Note(collected.Summary)
	table := collected.Table()
	// The first page's notice would offer a cursor, so it goes to a status that is thrown away.
	out := t.newOutput(call, args.Output, "", &catalog.Status{})
	written, _, count, err := out.rows(table, 0, budgetFor(args.Max))
	if err != nil {
		return nil, err
	}
	result.Grid = newGrid("list", &collected.Set, table, 0, count, nil, args.Output)
	// The rows cannot be asked for again, so they go to a file if the reply lacks some, or if the caller has gone.
	written.NextCursor = ""
	if !out.ToFile() && (written.Rest != "" || ctx.Err() != nil) {
		saved, err := out.file([]byte(table.Write(out.Format) + "\n"))
		if err != nil {
			return nil, err
		}
		written.FilePath = saved.FilePath
	}
	out.status = &result.Status
	result.Formatted = out.finish(written)
	return result, jobError(ctx, call, failure, "collect_all", textfmt.Count(len(table.Rows), "row"), written.FilePath)
}

func collectOptions(tab *session.Tab, args catalog.CollectArgs) (options collect.Options, err error) {
	options = collect.Options{
		MaxRows:     limitFor(args.Max, defaultCollectLimit, args.Output),
		MaxScrolls:  limitFor(args.MaxScrolls, defaultScrollLimit, args.Output),
		Step:        args.Step,
		Window:      args.Scroll == "window",
		StayOnPage:  args.OnePage,
		IdleTimeout: time.Duration(args.DelayMs) * time.Millisecond,
	}
	if args.Max != nil && args.MaxScrolls == nil {
		// Scroll as often as the requested number of rows needs.
		options.MaxScrolls = 0
	}
	options.Page, err = selectedPart(tab, args.RowSelection)
	if err != nil {
		return options, err
	}
	options.Rows, err = RowsQuery(args.Kind, args.RowSelection)
	return options, err
}
