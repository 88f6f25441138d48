package main

import (
	"context"
	"encoding/json"
	"os"

	"github.com/spf13/cobra"

	"gateway/libs/catalog"
	"gateway/libs/cli"
)

// outputFlag lets FILE be given as the other commands take it. The function returns it, or "-" for standard output.
func outputFlag(env *cli.Env, cmd *cobra.Command) func(word string) (string, error) {
	output := cmd.Flags().StringP("output", "o", "", "the `FILE`, as a flag; - for standard output")
	return func(word string) (string, error) {
		switch file := word + *output; {
		case word != "" && *output != "":
			return "", cli.Usage("there are two files: %.80q and %.80q", word, *output)
		case !cli.IsStdout(file):
			return file, nil
		case env.JSON || cli.OnTerminal(os.Stdout):
			return "", cli.Usage("the file cannot be printed on a terminal, or with --json").
				Try("give a path, or a pipe")
		}
		return "-", nil
	}
}

// saving builds a subcommand whose tool writes a file.
func saving(env *cli.Env, sub cli.ToolCommand) *cobra.Command {
	var chosen func(string) (string, error)
	sub.Positional = []string{"path"}
	sub.Run = func(ctx context.Context, args cli.Args) error {
		word, _ := args["path"].(string)
		file, err := chosen(word)
		delete(args, "path")
		if err != nil {
			return err
		} else if file != "" && file != "-" {
			args["path"] = file
		}
		reply := env.Call(ctx, sub.Tool, args)
		var saved catalog.Saved
		if file != "-" || json.Unmarshal(reply.JSON, &saved) != nil || !saved.OK {
			return env.Print(reply)
		} else if failure := env.Move(saved.FilePath, ""); failure != nil {
			return failure
		}
		return env.PrintResult(&saved.Status)
	}
	cmd := env.Command(sub)
	chosen = outputFlag(env, cmd)
	return cmd
}

func pdf(env *cli.Env) *cobra.Command {
	return saving(
		env,
		cli.ToolCommand{
			Tool:    catalog.SavePDF.Entry,
			Use:     "pdf [FILE]",
			Short:   "Print the page to a PDF file",
			Example: "gw-observe pdf invoice.pdf --paper Letter",
		},
	)
}

func har(env *cli.Env) *cobra.Command {
	return saving(env, cli.ToolCommand{
		Tool:    catalog.ExportHAR.Entry,
		Use:     "har [FILE]",
		Fixed:   cli.Args{"save": true},
		Short:   "Save the tab's requests as a HAR file, redacted",
		Example: "gw-observe har session.har --pattern /api/",
	})
}
