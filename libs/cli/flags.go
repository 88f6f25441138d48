package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gateway/libs/catalog"
)

// FlagsFirst moves a command's flags before its other words, so that text such as -5 or "- item" is not taken for a flag.
// With paths set, a word such as -x is a flag even if it is an unknown one.
func FlagsFirst(flags *pflag.FlagSet, args []string, paths bool) []string {
	var named, words []string
	for i := 0; i < len(args); i++ {
		name, isFlag := strings.CutPrefix(args[i], "--")
		flag := flags.Lookup(name)
		if len(name) == 2 && name[0] == '-' &&
			(flags.ShorthandLookup(name[1:]) != nil || paths && unicode.IsLetter(rune(name[1]))) {
			flag = flags.ShorthandLookup(name[1:])
			isFlag = true
		} else if !isFlag {
			flag = nil
		}
		switch {
		case args[i] == "--":
			return slices.Concat(named, args[i:i+1], words, args[i+1:])
		case isFlag && flag != nil && flag.NoOptDefVal == "":
			i++
			if i == len(args) {
				return append(named, args[i-1])
			}
			named = append(named, args[i-1], args[i])
		case isFlag:
			named = append(named, args[i])
		default:
			words = append(words, args[i])
		}
	}
	return slices.Concat(named, []string{"--"}, words)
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

// TimeoutHelp is the help of a Timeout.
func TimeoutHelp(what string) string {
	return "a `DURATION` such as 5s, in ms if it has no unit; " + what
}

// Choices has a shell complete a flag's values.
func Choices(cmd *cobra.Command, flag string, values ...string) {
	_ = cmd.RegisterFlagCompletionFunc(
		flag,
		cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp),
	) // It fails only for a flag that is not there.
}

// FirstWord has a shell complete a command's first word.
func FirstWord(cmd *cobra.Command, values ...string) {
	cmd.ValidArgsFunction = func(_ *cobra.Command, words []string, _ string) ([]string, cobra.ShellCompDirective) {
		if len(words) > 0 {
			return nil, cobra.ShellCompDirectiveDefault
		}
		return values, cobra.ShellCompDirectiveNoFileComp
	}
}

// usualNames has the one flag for arguments that the tools call by several names. Those are taken as flags too.
var usualNames = map[string]string{"max-chars": "budget", "max": "limit", "max-results": "limit", "ref": "mark"}

func usualName(_ *pflag.FlagSet, name string) pflag.NormalizedName {
	return pflag.NormalizedName(cmp.Or(usualNames[name], name))
}

func addFlag(flags *pflag.FlagSet, name string, param catalog.Param, args Args) {
	help := strings.Trim(strings.Join(param.Enum, ", ")+"; "+param.Help, "; ")
	set := func(value string) error {
		args[param.Name] = value
		return nil
	}
	switch kind := param.Type(); {
	case param.Name == "timeout_ms":
		flags.Func("timeout", TimeoutHelp(cmp.Or(param.Help, "how long to wait")), func(value string) error {
			var timeout Timeout
			err := timeout.Set(value)
			args[param.Name] = timeout.Millis
			return err
		})
	case param.Name == "timeout_seconds" || param.Name == "interval_ms":
		base, unit, _ := strings.Cut(param.Name, "_")
		flags.Func(
			base,
			"a `DURATION` such as 90s, in "+unit+" if it has no unit; "+param.Help,
			func(value string) error {
				if duration, err := time.ParseDuration(value); err == nil {
					value = fmt.Sprint(
						int64(
							duration / map[string]time.Duration{"seconds": time.Second, "ms": time.Millisecond}[unit],
						),
					)
				}
				args[param.Name] = value
				return nil
			},
		)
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
