package main

import (
	"cmp"

	"github.com/spf13/pflag"

	"gateway/libs/catalog"
	"gateway/libs/cli"
)

// This file parses the steps of a batch that are no actions, such as open and extract. They take the same words as the
// commands of the same names.

// positionalOf names the argument that a step takes as a word, and not as a flag.
var positionalOf = map[*catalog.Entry]string{
	catalog.NavigateTo.Entry: "url",
	catalog.NewTab.Entry:     "url",
	catalog.SwitchTab.Entry:  "tab_id",
	catalog.CloseTab.Entry:   "tab_id",
	catalog.Find.Entry:       "description",
	catalog.Extract.Entry:    "kind",
	catalog.CollectAll.Entry: "kind",
}

// declareToolStep declares a step's flags. The returned function takes the step's other words, and returns the step.
// timeoutMs, unless it is nil, is how long a wait lasts if the step does not say.
func declareToolStep(
	kind catalog.PlanTool,
	flags *pflag.FlagSet,
	timeoutMs *int,
) func(words []string) (cli.Args, error) {
	step := cli.Args{"action": kind.Step}
	optional := flags.Bool("optional", false, optionalHelp)
	finishFlags := declareToolFlags(kind, flags, step, timeoutMs)
	return func(words []string) (cli.Args, error) {
		if positional := positionalOf[kind.Tool]; positional != "" && len(words) > 0 {
			step[positional] = words[0]
			words = words[1:]
		}
		if len(words) > 0 {
			return nil, cli.Usage("%s has a word too many: %.40q", kind.Step, words[0]).
				Try("quote text that has spaces; %s", flagsHint(flags))
		}
		step["optional"] = *optional
		return step, finishFlags()
	}
}

// declareToolFlags declares the flags that fill in a step's arguments. The returned function completes them.
func declareToolFlags(kind catalog.PlanTool, flags *pflag.FlagSet, step cli.Args, timeoutMs *int) func() error {
	switch kind.Tool {
	case catalog.WaitFor.Entry, catalog.Expect.Entry:
		return declareConditionFlags(kind, flags, step, timeoutMs)
	case catalog.NavigateTo.Entry:
		flags.BoolFunc("new-tab", "open it in a new tab", func(string) error {
			step["action"] = catalog.NewTab.Name
			return nil
		})
	case catalog.Observe.Entry, catalog.Find.Entry:
		flags.BoolFunc("on-screen", "leave out what is off screen", func(value string) error {
			step["include_offscreen"] = value != "true"
			return nil
		})
	case catalog.Extract.Entry, catalog.CollectAll.Entry:
		flags.Func("as", "a `NAME` for the rows, for later steps", func(name string) error {
			step["as"] = name
			return nil
		})
	}
	cli.ToolCommand{
		Tool:    kind.Tool,
		Without: []string{"direction", "url", "tab_id", "kind", "include_offscreen"},
		Renamed: map[string]string{"fields": "field"},
	}.DeclareFlags(flags, step)
	return func() error { return nil }
}

func declareConditionFlags(kind catalog.PlanTool, flags *pflag.FlagSet, step cli.Args, timeoutMs *int) func() error {
	conditions := cli.DeclareConditions(flags)
	var timeout cli.Timeout
	var anyOne bool
	waits := kind.Tool == catalog.WaitFor.Entry
	if waits {
		flags.Var(&timeout, "timeout", cli.TimeoutHelp("default 15s"))
		flags.BoolVar(&anyOne, "any", false, "one condition is enough")
	}
	return func() (err error) {
		step["conditions"], err = conditions()
		if waits {
			step["require"] = cli.Requirement(anyOne)
			step["timeout_ms"] = cmp.Or(timeout.Millis, timeoutMs)
		}
		return err
	}
}
