package cli

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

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
	sub.DeclareFlags(cmd.Flags(), args)
	sub.addCompletions(cmd)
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

// flagName returns the name of an argument's flag, or "" for an argument that is positional, fixed or left out.
func (sub ToolCommand) flagName(param catalog.Param) string {
	name := param.Name
	if slices.Contains(sub.Positional, name) || sub.Fixed[name] != nil || slices.Contains(sub.Without, name) {
		return ""
	}
	return cmp.Or(sub.Renamed[name], strings.ReplaceAll(name, "_", "-"))
}

// DeclareFlags declares the flags for the tool's arguments. Parsing them stores their values in args.
func (sub ToolCommand) DeclareFlags(flags *pflag.FlagSet, args Args) {
	flags.SetNormalizeFunc(resolveFlagAlias)
	for _, param := range sub.Tool.Params() {
		if name := sub.flagName(param); name != "" {
			addFlag(flags, name, param, args)
		}
	}
}

// addCompletions lets a shell complete the arguments that have a fixed set of values.
func (sub ToolCommand) addCompletions(cmd *cobra.Command) {
	for _, param := range sub.Tool.Params() {
		switch name := sub.flagName(param); {
		case len(param.Enum) == 0:
		case name != "":
			CompleteFlag(cmd, name, param.Enum...)
		case slices.Index(sub.Positional, param.Name) == 0:
			CompleteFirstArg(cmd, param.Enum...)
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
