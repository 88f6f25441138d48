package cli

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gateway/libs/catalog"
)

// Args are a tool's arguments, for the host to check.
type Args = map[string]any

// Sub is a subcommand that calls one tool, whose arguments are its flags.
type Sub struct {
	Tool *catalog.Entry
	// Use is the name and then a word for each of Words, in brackets if it is optional.
	Use, Short, Example string
	// Words are the arguments that are given in order, rather than as flags.
	Words []string
	// Fixed are the arguments that the subcommand itself stands for, and Without those that it does not take.
	Fixed   Args
	Without []string
	// Adjust, if set, has the last word on the arguments.
	Adjust func(Args) error
	// Run, if set, makes the call and prints its reply.
	Run func(context.Context, Args) error
	// Renamed has the names of the flags that are not their arguments'.
	Renamed map[string]string
}

// Command builds the subcommand.
func (e *Env) Command(sub Sub) *cobra.Command {
	optional := strings.Count(sub.Use, "[")
	cmd := &cobra.Command{Use: sub.Use, Short: sub.Short, Example: "  " + strings.ReplaceAll(sub.Example, "\n", "\n  ")}
	cmd.Args = cobra.RangeArgs(len(sub.Words)-optional, len(sub.Words))
	cmd.Flags().SetNormalizeFunc(usualName)
	args := Args{}
	maps.Copy(args, sub.Fixed)
	for _, param := range sub.Tool.Params() {
		if args[param.Name] == nil && !slices.Contains(sub.Words, param.Name) &&
			!slices.Contains(sub.Without, param.Name) {
			name := cmp.Or(sub.Renamed[param.Name], strings.ReplaceAll(param.Name, "_", "-"))
			addFlag(cmd.Flags(), name, param, args)
			if len(param.Enum) > 0 {
				Choices(cmd, name, param.Enum...)
			}
		} else if slices.Index(sub.Words, param.Name) == 0 &&
			len(param.Enum) > 0 {
			FirstWord(cmd, param.Enum...)
		}
	}
	if sub.Tool.OnTab && !slices.Contains(sub.Without, "tab_id") {
		e.OnTab(cmd)
	}
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		for i, word := range words {
			args[sub.Words[i]] = word
		}
		if sub.Adjust != nil {
			if err := sub.Adjust(args); err != nil {
				return err
			}
		}
		if sub.Run != nil {
			return sub.Run(cmd.Context(), args)
		}
		return e.Print(e.Call(cmd.Context(), sub.Tool, args))
	}
	return cmd
}

// FromStdin is an Adjust that reads an argument from standard input if it is "-".
func (e *Env) FromStdin(name string) func(Args) error {
	return func(args Args) (err error) {
		if args[name] == "-" {
			args[name], err = e.ReadText("-")
		}
		return err
	}
}
