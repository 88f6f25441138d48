package main

import (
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
	show, erase := env.Progress()
	defer erase()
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
	wait := cmd.Flags().Bool("wait", false, "wait until every passage has its vector")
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
	formatFlag := cmd.Flags().String("format", "", "jsonl or parquet; by default the file's extension decides")
	output := cmd.Flags().StringP("output", "o", "", "write to this `FILE`")
	cli.CompleteFlag(cmd, "format", "jsonl", "parquet")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if cli.IsStdout(*output) {
			*output = ""
		}
		format, err := exportFormat(*formatFlag, *output)
		if err != nil {
			return err
		}
		isBinaryOnTerminal := format == "parquet" && cli.OnTerminal(os.Stdout)
		if *output == "" && (env.JSON || isBinaryOnTerminal) {
			return cli.Usage("this export cannot be printed").Try("add -o FILE")
		}
		return runExport(cmd.Context(), env, format, *output)
	}
	return cmd
}

// exportFormat returns the value of --format, or else the format that the output's extension implies.
func exportFormat(flag, output string) (string, error) {
	extension := strings.ToLower(filepath.Ext(output))
	switch {
	case flag != "":
		return flag, nil
	case extension == ".parquet":
		return "parquet", nil
	case extension == ".csv" || extension == ".tsv" || extension == ".xlsx":
		return "", cli.Usage("the memory cannot be written as %s", extension).
			Try("end the name with .jsonl or .parquet")
	}
	return "jsonl", nil
}

// runExport has the host write the export, and moves it to output, which is "" for standard output.
func runExport(ctx context.Context, env *cli.Env, format, output string) error {
	missingVectors := 0
	if format == "parquet" {
		state, failure := awaitVectors(ctx, env)
		if failure != nil {
			return failure
		}
		missingVectors = state.Pending
	}
	reply := env.Call(ctx, catalog.MemoryExport.Entry, catalog.MemoryExportArgs{Format: format})
	result, ok := reply.Result.(*catalog.MemoryExported)
	if !ok {
		return env.Print(reply)
	}
	if err := deliver(env, result.FilePath, output); err != nil {
		return err
	}
	if missingVectors > 0 {
		passages := textfmt.Count(missingVectors, "passage")
		result.Note(passages + " have no vector: gw-model pull gets the model that makes them")
	}
	if output == "" {
		return env.PrintResult(result.Outcome())
	}
	result.FilePath = output
	return env.PrintResult(result)
}

// deliver copies the host's temporary file to output. The file is always deleted, since it holds the whole memory.
func deliver(env *cli.Env, temporary, output string) *problem.Error {
	file, err := os.Open(temporary)
	if err != nil {
		return problem.From(err)
	}
	// A closed pipe kills this command, so the file is deleted while it is open, if the system allows that.
	if os.Remove(temporary) != nil {
		defer os.Remove(temporary)
	}
	defer file.Close()
	return env.Deliver(file, output)
}
