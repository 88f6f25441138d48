package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gateway/libs/catalog"
)

// FlagsFirst reorders a command line as flags, then "--", then positional arguments, so that text such as -5 or
// "- item" is not parsed as a flag. If takesPaths is true, an unknown -x stays a flag, and is refused as one.
func FlagsFirst(flags *pflag.FlagSet, args []string, takesPaths bool) []string {
	var flagArgs, positional []string
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "--" {
			return slices.Concat(flagArgs, []string{"--"}, positional, args[i+1:])
		}
		flag, isFlag := lookUpFlag(flags, arg, takesPaths)
		if !isFlag {
			positional = append(positional, arg)
			continue
		}
		flagArgs = append(flagArgs, arg)
		if takesValue := flag != nil && flag.NoOptDefVal == ""; takesValue {
			i++
			if i == len(args) {
				return flagArgs // The parser reports the missing value.
			}
			flagArgs = append(flagArgs, args[i])
		}
	}
	return slices.Concat(flagArgs, []string{"--"}, positional)
}

// lookUpFlag reports whether arg is meant as a flag. The flag is nil if it is unknown, or is written as --name=value.
func lookUpFlag(flags *pflag.FlagSet, arg string, takesPaths bool) (flag *pflag.Flag, isFlag bool) {
	if name, ok := strings.CutPrefix(arg, "--"); ok {
		return flags.Lookup(name), true
	}
	if len(arg) != 2 || arg[0] != '-' {
		return nil, false
	}
	flag = flags.ShorthandLookup(arg[1:])
	return flag, flag != nil || (takesPaths && unicode.IsLetter(rune(arg[1])))
}

// IfSet returns value if the flag was given and nil otherwise, so that the host's default applies.
func IfSet[T any](flags *pflag.FlagSet, name string, value T) *T {
	if !flags.Changed(name) {
		return nil
	}
	return &value
}

// Timeout is a flag that takes a duration such as 5s, or bare milliseconds.
type Timeout struct{ Millis *int }

// Set implements pflag.Value.
func (t *Timeout) Set(text string) error {
	duration, err := time.ParseDuration(text)
	if err != nil {
		duration, err = time.ParseDuration(text + "ms")
	}
	if err != nil {
		return errors.New("write a duration such as 5s or 800ms")
	}
	t.Millis = new(int(duration.Milliseconds()))
	return nil
}

func (t *Timeout) String() string { return "" }

// Type implements pflag.Value.
func (t *Timeout) Type() string { return "duration" }

// TimeoutHelp returns the help of a Timeout flag that has the given purpose.
func TimeoutHelp(what string) string {
	return "a `DURATION` such as 5s, in ms if it has no unit; " + what
}

// CompleteFlag makes a shell complete a flag with the given values.
func CompleteFlag(cmd *cobra.Command, flag string, values ...string) {
	complete := cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)
	_ = cmd.RegisterFlagCompletionFunc(flag, complete) // It fails only for a flag that does not exist.
}

// CompleteFirstArg makes a shell complete a command's first positional argument with the given values.
func CompleteFirstArg(cmd *cobra.Command, values ...string) {
	cmd.ValidArgsFunction = func(_ *cobra.Command, words []string, _ string) ([]string, cobra.ShellCompDirective) {
		if len(words) > 0 {
			return nil, cobra.ShellCompDirectiveDefault
		}
		return values, cobra.ShellCompDirectiveNoFileComp
	}
}

// flagAliases gives one flag name to arguments that different tools name differently. The aliases are accepted too.
var flagAliases = map[string]string{"max-chars": "budget", "max": "limit", "max-results": "limit", "ref": "mark"}

func resolveFlagAlias(_ *pflag.FlagSet, name string) pflag.NormalizedName {
	return pflag.NormalizedName(cmp.Or(flagAliases[name], name))
}

// addFlag declares the flag for one of a tool's arguments. Parsing the flag stores its value in args, mostly as a
// string: the host converts and validates it.
func addFlag(flags *pflag.FlagSet, name string, param catalog.Param, args Args) {
	help := strings.Trim(strings.Join(param.Enum, ", ")+"; "+param.Help, "; ")
	set := func(value string) error {
		args[param.Name] = value
		return nil
	}
	switch {
	case param.Name == "timeout_ms":
		flags.Func("timeout", TimeoutHelp(cmp.Or(param.Help, "how long to wait")), func(value string) error {
			var timeout Timeout
			err := timeout.Set(value)
			args[param.Name] = timeout.Millis
			return err
		})
	case param.Name == "timeout_seconds":
		addDurationFlag(flags, param, time.Second, set)
	case param.Name == "interval_ms":
		addDurationFlag(flags, param, time.Millisecond, set)
	case param.Type() == "boolean":
		flags.BoolFunc(name, help, set)
	case param.Type() == "array":
		flags.Func(name, help+"; may be repeated", func(value string) error {
			list, _ := args[param.Name].([]string)
			args[param.Name] = append(list, value)
			return nil
		})
	case param.Type() == "object":
		pairs := Args{}
		flags.Func(name, help+"; a `NAME=VALUE`, which may be repeated, or a JSON object", func(value string) error {
			args[param.Name] = pairs
			return addPairs(pairs, value)
		})
	default:
		flags.Func(name, help, set)
	}
}

// addDurationFlag declares the flag for an argument whose name ends in its unit, such as --interval for interval_ms.
func addDurationFlag(flags *pflag.FlagSet, param catalog.Param, unit time.Duration, set func(string) error) {
	name, unitName, _ := strings.Cut(param.Name, "_")
	help := "a `DURATION` such as 90s, in " + unitName + " if it has no unit; " + param.Help
	flags.Func(name, help, func(value string) error {
		if duration, err := time.ParseDuration(value); err == nil {
			value = strconv.FormatInt(int64(duration/unit), 10)
		}
		return set(value)
	})
}

// addPairs adds "NAME=VALUE", a header such as "Name: value", or the members of a JSON object to pairs.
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
