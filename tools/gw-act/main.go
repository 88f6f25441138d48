// Command gw-act works the page.
package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gateway/libs/catalog"
	"gateway/libs/cli"
	"gateway/libs/problem"
	"gateway/libs/spelling"
)

const about = `Each action waits for its target, checks its result, and prints the lines of the view that
came (+), went (-) or changed (~).

A TARGET is a mark (12), a point (300,200), - for the one mark on standard input, or the flags
--name, --role, --within, --selector and --nth.`

// options are the flags that are about the whole call rather than one step.
type options struct {
	dryRun  bool
	awaited cli.Conditions
	timeout cli.Timeout
}

func main() {
	cli.Main(func(env *cli.Env) *cobra.Command {
		root := &cobra.Command{
			Use:     "gw-act",
			Short:   "Click, type and drag in Gateway's browser",
			Long:    about,
			Example: "  gw-act click 12\n  gw-act fill --name Email ada@example.com\n  gw-act batch 'fill 3 Ada' 'check 5' 'click 9' --await-text Saved",
		}
		var shared options
		var commands []*cobra.Command
		for _, v := range verbs {
			commands = append(commands, single(env, v, &shared))
		}
		commands = append(commands, batch(env, &shared))
		for _, cmd := range commands {
			shared.addFlags(env.OnTab(cmd).Flags())
		}
		return cli.Group(root, append(commands, consent(env), pageTool(env))...)
	})
}

func (o *options) addFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&o.dryRun, "dry-run", false, "check the targets and touch nothing")
	o.awaited.AddFlags(flags, "await-")
	flags.Var(
		&o.timeout,
		"timeout",
		cli.TimeoutHelp(
			"how long to wait for any one --await flag to hold, by default 15s, or with none for the target; a busy page is waited for as long",
		),
	)
}

func consent(env *cli.Env) *cobra.Command {
	return env.Command(
		cli.ToolCommand{
			Tool:    catalog.DismissConsent.Entry,
			Use:     "consent",
			Short:   "Refuse the page's cookie banner, or else hide it",
			Example: "gw-act consent",
		},
	)
}

func pageTool(env *cli.Env) *cobra.Command {
	return env.Command(cli.ToolCommand{
		Tool:       catalog.CallPageTool.Entry,
		Use:        "tool [NAME] [JSON]",
		Positional: []string{"name", "args"},
		Adjust:     env.FromStdin("args"),
		Short:      "Call a tool that the page offers through WebMCP, or list them",
		Example:    `gw-act tool add_todo '{"text": "Buy tea"}'`,
	})
}

func (o *options) run(ctx context.Context, env *cli.Env, steps []catalog.Step) error {
	if len(o.awaited) == 0 {
		for i := range steps {
			steps[i].WaitMs = cmp.Or(steps[i].WaitMs, o.timeout.Millis)
		}
	}
	return env.Print(env.Call(ctx, catalog.Act.Entry, map[string]any{
		"steps": steps, "dry_run": o.dryRun, "await_conditions": o.awaited, "timeout_ms": o.timeout.Millis,
	}))
}

func single(env *cli.Env, v verb, shared *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:     v.name + " " + v.usage,
		Short:   v.short,
		Long:    v.short + ".\n\n" + about,
		Example: "  gw-act " + v.name + " " + v.example,
	}
	parser := newParser(env, v, cmd.Flags())
	cli.CompleteFlag(cmd, "button", "left", "right", "middle")
	cli.CompleteFlag(cmd, "modifiers", "Alt", "Control", "Meta", "Shift")
	cli.CompleteFlag(cmd, "direction", directions...)
	cli.CompleteFirstArg(cmd, map[string][]string{"scroll": directions, "dialog": {"accept", "dismiss"}}[v.name]...)
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		step, err := parser.parse(words)
		if err != nil {
			return err
		}
		return shared.run(cmd.Context(), env, []catalog.Step{step})
	}
	return cmd
}

func batch(env *cli.Env, shared *options) *cobra.Command {
	return &cobra.Command{
		Use:     "batch [STEP...]",
		Short:   "Do several actions in one call, stopping at the first failure",
		Long:    "Do several actions in one call, stopping at the first failure. A STEP is a gw-act command without\nthe program's name, quoted as in a shell. With none, each line of standard input is one.",
		Example: `  gw-act batch 'fill 3 "Ada Lovelace"' 'select 4 Portugal' 'click --name Send'`,
		RunE: func(cmd *cobra.Command, lines []string) error {
			unit := "step"
			if len(lines) == 0 || len(lines) == 1 && lines[0] == "-" {
				text, err := env.ReadText("-")
				if err != nil {
					return err
				}
				lines = strings.Split(text, "\n")
				unit = "line"
			}
			steps := []catalog.Step{}
			for i, line := range lines {
				line = strings.TrimSpace(line)
				if line == "" || line[0] == '#' {
					continue
				}
				step, err := parseLine(env, line)
				if err != nil {
					cause := problem.From(err)
					return problem.New(cause.Code, "%s %d: %s", unit, i+1, cause.Message).Try("%s", cause.Hint)
				}
				steps = append(steps, step)
			}
			return shared.run(cmd.Context(), env, steps)
		},
	}
}

func parseLine(env *cli.Env, line string) (catalog.Step, error) {
	words, err := shellquote.Split(line)
	if err != nil || len(words) == 0 {
		return catalog.Step{}, cli.Usage("%s", strings.ToLower(fmt.Sprint(err))).Try("quote its words as in a shell")
	}
	var names []string
	for _, v := range verbs {
		names = append(names, v.name)
		if v.name != strings.ToLower(words[0]) {
			continue
		}
		flags := pflag.NewFlagSet(v.name, pflag.ContinueOnError)
		flags.Usage = func() {}
		parser := newParser(env, v, flags)
		if err := flags.Parse(cli.FlagsFirst(flags, words[1:], false)); err != nil {
			return catalog.Step{}, cli.Usage("%v", err).
				Try("see gw-act %s --help; --await flags and --tab go after the last step", v.name)
		}
		return parser.parse(flags.Args())
	}
	return catalog.Step{}, cli.Usage("there is no action %.40q", words[0]).Try("%s", spelling.Suggest(words[0], names))
}
