package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"gateway/libs/catalog"
	"gateway/libs/cli"
	"gateway/libs/jsonlines"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

const (
	maxLineMiB       = 6
	batchBytes       = 512 << 10
	maxReportedLines = 20
)

func add(env *cli.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "add [FILE]",
		Short:   `Store pages from JSON Lines of {"url", "title", "text"}`,
		Args:    cobra.MaximumNArgs(1),
		Example: "  gw-memory add < pages.jsonl\n  gw-memory add backup.jsonl --no-wait",
	}
	noWait := cmd.Flags().
		Bool("no-wait", false, "return once the pages can be found by words, before they are embedded")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		input := env.Stdin
		if len(args) > 0 && args[0] != "-" {
			file, err := os.Open(args[0])
			if err != nil {
				return cli.Usage("%v", err).Try("check the path")
			}
			defer file.Close()
			input = file
		}
		a := &adder{env: env, total: catalog.MemoryAdded{Refused: []catalog.BadLine{}}}
		failure := a.read(cmd.Context(), input)
		if failure == nil && a.total.Added > 0 && !*noWait {
			if _, err := awaitVectors(cmd.Context(), env); err != nil {
				a.total.Note("only their words can be found, since " + err.Message)
			}
		}
		return a.report(failure)
	}
	return cmd
}

// adder sends lines to the host in batches.
type adder struct {
	env   *cli.Env
	batch catalog.MemoryAddArgs
	size  int
	total catalog.MemoryAdded
}

// read sends all of the input. Empty and refused lines are sent as empty strings, so that the host can number the rest.
func (a *adder) read(ctx context.Context, input io.Reader) *problem.Error {
	showProgress, clearProgress := a.env.Progress()
	defer clearProgress()
	a.batch.First = 1
	for line, err := range jsonlines.Read(input, maxLineMiB) {
		if err != nil {
			return err
		}
		if line.Problem == jsonlines.ErrArray {
			return line.Problem
		}
		if line.Problem != nil {
			a.total.Refused = append(a.total.Refused, catalog.BadLine{Line: line.Number, Why: line.Problem.Message})
		}
		a.batch.Lines = append(a.batch.Lines, line.Text)
		a.size += len(line.Text)
		if line.IsLastBuffered || a.size >= batchBytes {
			if failure := a.send(ctx); failure != nil {
				return failure
			}
			showProgress("storing: " + textfmt.Count(a.total.Added, "page"))
		}
	}
	return nil
}

// send passes the batch to the host, and starts the next one.
func (a *adder) send(ctx context.Context) *problem.Error {
	result := a.env.Call(ctx, catalog.MemoryAdd.Entry, a.batch).Result
	failure := result.Outcome().Error
	last := len(a.batch.Lines) - 1
	// Escaping can take a line past the limit of a call. Only the last line of a batch can be that long.
	if failure != nil && failure.Message == catalog.ErrTooLarge.Message && a.batch.Lines[last] != "" {
		a.total.Refused = append(a.total.Refused, catalog.BadLine{Line: a.batch.First + last, Why: "it is too long"})
		a.batch.Lines[last] = ""
		return a.send(ctx)
	}
	if failure != nil {
		return failure
	}
	added := result.(*catalog.MemoryAdded)
	a.total.Added += added.Added
	a.total.Refused = append(a.total.Refused, added.Refused...)
	a.batch = catalog.MemoryAddArgs{First: a.batch.First + last + 1}
	a.size = 0
	return nil
}

// report prints the totals. The command fails if any line was refused.
func (a *adder) report(failure *problem.Error) error {
	refused := a.total.Refused
	slices.SortFunc(refused, func(a, b catalog.BadLine) int { return a.Line - b.Line })
	if failure == nil && len(refused) > 0 {
		named := ""
		for _, bad := range refused[:min(len(refused), maxReportedLines)] {
			named += fmt.Sprintf("\nline %d: %s", bad.Line, bad.Why)
		}
		failure = cli.Usage("%s could not be stored:%s", textfmt.Count(len(refused), "line"), named).
			Try("any other line has been stored; --json names every such line")
	}
	if failure != nil {
		a.total.SetError(failure)
		a.total.Evidence = true
	}
	return a.env.PrintResult(&a.total)
}
