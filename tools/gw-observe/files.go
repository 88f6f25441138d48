package main

import (
	"cmp"
	"context"
	"encoding/json"
	"os"

	"github.com/spf13/cobra"

	"gateway/libs/catalog"
	"gateway/libs/cli"
)

// outputFlag adds -o FILE, which the other commands also have, to a command that takes FILE as an argument.
// The returned function is given that argument. It returns the chosen file, "-" for standard output, or "" for none.
func outputFlag(env *cli.Env, cmd *cobra.Command) func(argument string) (string, error) {
	output := cmd.Flags().StringP("output", "o", "", "the `FILE`, instead of the argument; - for standard output")
	return func(argument string) (string, error) {
		file := cmp.Or(argument, *output)
		switch {
		case argument != "" && *output != "":
			return "", cli.Usage("there are two files: %.80q and %.80q", argument, *output)
		case !cli.IsStdout(file):
			return file, nil
		case env.JSON || cli.OnTerminal(os.Stdout):
			return "", cli.Usage("the file cannot be printed on a terminal, or with --json").
				Try("give a path, or a pipe")
		}
		return "-", nil
	}
}

// fileCommand builds a subcommand whose tool writes a file. For standard output, the host writes a file of its own,
// which the command then prints and deletes.
func fileCommand(env *cli.Env, sub cli.ToolCommand) *cobra.Command {
	var chooseFile func(string) (string, error)
	sub.Positional = []string{"path"}
	sub.Run = func(ctx context.Context, args cli.Args) error {
		argument, _ := args["path"].(string)
		file, err := chooseFile(argument)
		if err != nil {
			return err
		}
		delete(args, "path")
		if file != "" && file != "-" {
			args["path"] = file
		}
		reply := env.Call(ctx, sub.Tool, args)
		var saved catalog.Saved
		if file != "-" || json.Unmarshal(reply.JSON, &saved) != nil || !saved.OK {
			return env.Print(reply)
		}
		if failure := env.Move(saved.FilePath, ""); failure != nil {
			return failure
		}
		return env.PrintResult(&saved.Status)
	}
	cmd := env.Command(sub)
	chooseFile = outputFlag(env, cmd)
	return cmd
}

func pdf(env *cli.Env) *cobra.Command {
	return fileCommand(env, cli.ToolCommand{
		Tool:    catalog.SavePDF.Entry,
		Use:     "pdf [FILE]",
		Short:   "Print the page to a PDF file",
		Example: "gw-observe pdf invoice.pdf --paper Letter",
	})
}

func har(env *cli.Env) *cobra.Command {
	return fileCommand(env, cli.ToolCommand{
		Tool:    catalog.ExportHAR.Entry,
		Use:     "har [FILE]",
		Fixed:   cli.Args{"save": true},
		Short:   "Save the tab's requests as a HAR file, redacted",
		Example: "gw-observe har session.har --pattern /api/",
	})
}
