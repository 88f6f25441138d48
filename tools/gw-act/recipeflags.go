package main

import (
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"gateway/libs/catalog"
	"gateway/libs/cli"
)

// The flags in this file let a step do all that a recipe's step can. Scripts that gw-record exports use them.

// addTargetContextFlags declares the flags that describe a target as a recipe does.
func addTargetContextFlags(flags *pflag.FlagSet, target *catalog.TargetContext) {
	flags.BoolVar(&target.Strict, "strict", false, "find the target as a recipe does; --row and the like imply this")
	flags.StringArrayVar(&target.Row, "row", nil, "a whole `TEXT` of the target's row or card")
	flags.StringVar(&target.Column, "column", "", "the `HEADER` above the first --row")
	flags.StringArrayVar(&target.Section, "section", nil, "a `HEADING` above the target")
	flags.StringVar(&target.Region, "region", "", "the `PART` of the page, such as main or dialog")
	flags.StringVar(&target.Near, "near", "", "the `TEXT` beside the target")
	flags.StringArrayVar(&target.Beside, "beside", nil, "the `NAME` of a control in the target's group")
	flags.StringVar(&target.Frame, "frame", "", "the `TITLE`, name or file of the target's frame")
	flags.StringArrayVar(&target.Unlike, "unlike", nil, "the `NAME` of a similar control that is not the target")
	flags.BoolVar(&target.Twin, "twin", false, "identical controls exist, so --fallback or --nth must decide")
	fallbackHelp := "an attribute as `KIND=VALUE`, where KIND is " + strings.Join(catalog.FallbackKinds, ", ")
	addPairFlag(flags, "fallback", fallbackHelp, func(kind, value string) bool {
		if target.Fallback == nil {
			target.Fallback = map[string]string{}
		}
		target.Fallback[kind] = value
		return true
	})
}

// addOutcomeFlags declares the flags that say what must follow from a step.
func addOutcomeFlags(flags *pflag.FlagSet, step *catalog.Step) {
	const thenHelp = "what must follow, as `KIND=VALUE`, where KIND is path, says, event, state or no_alert"
	addPairFlag(flags, "then", thenHelp, func(kind, value string) bool {
		if step.Then == nil {
			step.Then = &catalog.Then{}
		}
		return setOutcome(step.Then, kind, value)
	})
	flags.Func("wait-ms", "`MILLISECONDS` to wait for the target, and for --then", func(text string) error {
		millis, err := strconv.Atoi(text)
		step.WaitMs = &millis
		return err
	})
}

// setOutcome sets one field of then, and reports whether the kind and value are valid.
func setOutcome(then *catalog.Then, kind, value string) bool {
	switch kind {
	case "path":
		then.Path = value
	case "says":
		then.Says = value
	case "event":
		then.Event = value
	case "state":
		then.State = value
	case "no_alert":
		then.NoAlert = value == "true"
		return value == "true" || value == "false"
	default:
		return false
	}
	return true
}

// addPairFlag declares a flag whose value is KEY=VALUE. set reports whether the pair is valid.
func addPairFlag(flags *pflag.FlagSet, name, help string, set func(key, value string) bool) {
	flags.Func(name, help, func(pair string) error {
		key, value, ok := strings.Cut(pair, "=")
		if !ok || !set(key, value) {
			return cli.Usage("see --help for what it takes")
		}
		return nil
	})
}
