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

// Args are a tool's arguments by name. The host converts and validates them.
type Args = map[string]any

// ToolCommand describes a subcommand that calls one tool. The tool's arguments become its flags.
type ToolCommand struct {
	Tool *catalog.Entry
	// Use is the subcommand's name, followed by a placeholder for each positional argument. Optional ones are in
	// brackets.
	Use, Short, Example string
	// Positional names the tool's arguments that are given by position, in order, rather than as flags.
	Positional []string
	// Fixed are the arguments whose values the subcommand implies.
	Fixed Args
	// Without names the tool's arguments that the subcommand does not offer.
	Without []string
	// Renamed maps an argument's name to its flag's name, where the two differ.
	Renamed map[string]string
	// Adjust, if set, may change or refuse the arguments before the call.
	Adjust func(Args) error
	// Run, if set, replaces the usual way of calling the tool and printing its reply.
	Run func(context.Context, Args) error
}

// Command builds the cobra command for a tool.
func (e *Env) Command(sub ToolCommand) *cobra.Command {
	optionalCount := strings.Count(sub.Use, "[")
	cmd := &cobra.Command{
		Use:     sub.Use,
		Short:   sub.Short,
		Example: "  " + strings.ReplaceAll(sub.Example, "\n", "\n  "),
		Args:    cobra.RangeArgs(len(sub.Positional)-optionalCount, len(sub.Positional)),
	}
	args := Args{}
	maps.Copy(args, sub.Fixed)
	sub.addFlags(cmd, args)
	if sub.Tool.OnTab && !slices.Contains(sub.Without, "tab_id") {
		e.OnTab(cmd)
	}
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		for i, word := range words {
			args[sub.Positional[i]] = word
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

// addFlags declares a flag for each argument that is not positional, fixed or left out, and sets up completion.
func (sub ToolCommand) addFlags(cmd *cobra.Command, args Args) {
	cmd.Flags().SetNormalizeFunc(resolveFlagAlias)
	for _, param := range sub.Tool.Params() {
		position := slices.Index(sub.Positional, param.Name)
		if position == 0 && len(param.Enum) > 0 {
			CompleteFirstArg(cmd, param.Enum...)
		}
		if position >= 0 || sub.Fixed[param.Name] != nil || slices.Contains(sub.Without, param.Name) {
			continue
		}
		name := cmp.Or(sub.Renamed[param.Name], strings.ReplaceAll(param.Name, "_", "-"))
		addFlag(cmd.Flags(), name, param, args)
		if len(param.Enum) > 0 {
			CompleteFlag(cmd, name, param.Enum...)
		}
	}
}

// FromStdin returns an Adjust function that reads the named argument from standard input if its value is "-".
func (e *Env) FromStdin(name string) func(Args) error {
	return func(args Args) (err error) {
		if args[name] == "-" {
			args[name], err = e.ReadText("-")
		}
		return err
	}
}

// Commands builds the cobra commands for several tools.
func (e *Env) Commands(subs ...ToolCommand) []*cobra.Command {
	commands := make([]*cobra.Command, len(subs))
	for i, sub := range subs {
		commands[i] = e.Command(sub)
	}
	return commands
}
