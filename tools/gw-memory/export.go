package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"gateway/libs/catalog"
	"gateway/libs/cli"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

// awaitVectors returns once every passage has its vector, or at once if there is no model.
func awaitVectors(ctx context.Context, env *cli.Env) (*catalog.MemoryState, *problem.Error) {
	show, wipe := env.Progress()
	defer wipe()
	for {
		reply := env.Call(ctx, catalog.MemoryStatus.Entry, catalog.MemoryStatusArgs{Embed: true}).Result
		state, answered := reply.(*catalog.MemoryState)
		if !answered || state.Model == "" || state.Pending == 0 {
			return state, reply.Outcome().Error
		}
		show(fmt.Sprintf("making vectors: %d of %d passages", state.Passages-state.Pending, state.Passages))
	}
}

func status(env *cli.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Say how much is stored, and how it is searched",
		Args:    cobra.NoArgs,
		Example: "  gw-memory status --wait",
	}
	wait := cmd.Flags().Bool("wait", false, "until every passage has its vector")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if !*wait {
			return cli.Run(cmd.Context(), env, catalog.MemoryStatus, catalog.MemoryStatusArgs{})
		}
		state, failure := awaitVectors(cmd.Context(), env)
		if failure != nil {
			return failure
		}
		return env.PrintResult(state)
	}
	return cmd
}

func export(env *cli.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "export",
		Short:   "Write everything as JSON Lines, which add reads, or as Parquet with the vectors",
		Args:    cobra.NoArgs,
		Example: "  gw-memory export > backup.jsonl\n  gw-memory export -o memory.parquet",
	}
	format := cmd.Flags().String("format", "", "jsonl or parquet; by default the file's name says")
	output := cmd.Flags().StringP("output", "o", "", "write to this `FILE`")
	cli.CompleteFlag(cmd, "format", "jsonl", "parquet")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		switch ending := strings.ToLower(filepath.Ext(*output)); {
		case cli.IsStdout(*output):
			*output = ""
		case *format != "":
		case ending == ".parquet":
			*format = "parquet"
		case ending == ".csv" || ending == ".tsv" || ending == ".xlsx":
			return cli.Usage("the memory cannot be written as %s", ending).Try("end the name with .jsonl or .parquet")
		}
		if *output == "" && (env.JSON || *format == "parquet" && cli.OnTerminal(os.Stdout)) {
			return cli.Usage("this export cannot be printed").Try("add -o FILE")
		}
		var notes []string
		if *format == "parquet" {
			if state, failure := awaitVectors(cmd.Context(), env); failure != nil {
				return failure
			} else if state.Pending > 0 {
				notes = []string{
					textfmt.Count(
						state.Pending,
						"passage",
					) + " have no vector: gw-model pull gets the model that makes them",
				}
			}
		}
		reply := env.Call(
			cmd.Context(),
			catalog.MemoryExport.Entry,
			catalog.MemoryExportArgs{Format: cmp.Or(*format, "jsonl")},
		)
		result, done := reply.Result.(*catalog.MemoryExported)
		if !done {
			return env.Print(reply)
		}
		if err := deliver(env, result.FilePath, *output); err != nil {
			return err
		}
		result.Note(notes...)
		if *output == "" {
			return env.PrintResult(result.Outcome())
		}
		result.FilePath = *output
		return env.PrintResult(result)
	}
	return cmd
}

func deliver(env *cli.Env, draft, output string) *problem.Error {
	file, err := os.Open(draft)
	if err != nil {
		return problem.From(err)
	}
	// A closed pipe ends this command at once, so the file goes first where the system allows that.
	if os.Remove(draft) != nil {
		defer os.Remove(draft)
	}
	defer file.Close()
	return env.Deliver(file, output)
}
