package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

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
	args := Args{}
	maps.Copy(args, sub.Fixed)
	for _, param := range sub.Tool.Params() {
		if args[param.Name] == nil && !slices.Contains(sub.Words, param.Name) && !slices.Contains(sub.Without, param.Name) {
			name := cmp.Or(sub.Renamed[param.Name], strings.ReplaceAll(param.Name, "_", "-"))
			if addFlag(cmd.Flags(), name, param, args); len(param.Enum) > 0 {
				_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(param.Enum, cobra.ShellCompDirectiveNoFileComp)) // The flag has just been added.
			}
		}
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

func addFlag(flags *pflag.FlagSet, name string, param catalog.Param, args Args) {
	help := strings.Trim(strings.Join(param.Enum, ", ")+"; "+param.Help, "; ")
	set := func(value string) error {
		args[param.Name] = value
		return nil
	}
	switch kind := param.Schema().Type; {
	case param.Name == "timeout_ms":
		flags.Func("timeout", "how long to wait, as a `DURATION` such as 5s", func(value string) error {
			var timeout Timeout
			err := timeout.Set(value)
			args[param.Name] = timeout.Millis
			return err
		})
	case param.Name == "timeout_seconds" || param.Name == "interval_ms":
		base, unit, _ := strings.Cut(param.Name, "_")
		flags.Func(base, "a `DURATION` such as 90s; in "+unit+" if it has no unit", func(value string) error {
			if duration, err := time.ParseDuration(value); err == nil {
				value = fmt.Sprint(int64(duration / map[string]time.Duration{"seconds": time.Second, "ms": time.Millisecond}[unit]))
			}
			args[param.Name] = value
			return nil
		})
	case kind == "boolean":
		flags.BoolFunc(name, help, set)
	case kind == "array":
		flags.Func(name, help+"; may be repeated", func(value string) error {
			list, _ := args[param.Name].([]string)
			args[param.Name] = append(list, value)
			return nil
		})
	case kind == "object":
		pairs := Args{}
		flags.Func(name, help+"; a `NAME=VALUE`, which may be repeated, or a JSON object", func(value string) error {
			args[param.Name] = pairs
			return addPairs(pairs, value)
		})
	default:
		flags.Func(name, help, set)
	}
}

// addPairs also takes "Name: value", as headers are written.
func addPairs(pairs Args, text string) error {
	if strings.HasPrefix(strings.TrimSpace(text), "{") {
		var given map[string]json.RawMessage
		err := json.Unmarshal([]byte(text), &given)
		for name, value := range given {
			pairs[name] = value
		}
		return err
	}
	at := strings.IndexAny(text, "=:")
	if at < 1 {
		return Usage("write NAME=VALUE")
	}
	pairs[text[:at]] = strings.TrimPrefix(text[at+1:], " ")
	return nil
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
