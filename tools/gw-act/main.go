// Command gw-act clicks, types and drags on the page. Each of its actions becomes a step of the act tool.
package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gateway/libs/catalog"
	"gateway/libs/cli"
)

const about = `Each action waits for its target, checks its result, and prints the lines of the view that
appeared (+), disappeared (-) or changed (~).

A TARGET is a mark (12), a point (300,200), - for the one mark on standard input, or the flags
--name, --role, --within, --selector and --nth.`

// callOptions are the flags that apply to the whole call, rather than to one step.
type callOptions struct {
	dryRun  bool
	quiet   bool
	awaited cli.Conditions
	timeout cli.Timeout
}

func main() { cli.Main(newRoot) }

func newRoot(env *cli.Env) *cobra.Command {
	root := &cobra.Command{
		Use:   "gw-act",
		Short: "Click, type and drag in Gateway's browser",
		Long:  about,
		Example: "  gw-act click 12\n" +
			"  gw-act fill --name Email ada@example.com\n" +
			"  gw-act batch 'open example.com/join' 'fill --name Name Ada' 'click --name Join' 'expect --text Welcome'",
	}
	var shared callOptions
	var commands []*cobra.Command
	for _, action := range actions {
		commands = append(commands, actionCommand(env, action, &shared))
	}
	commands = append(commands, batch(env, &shared))
	for _, cmd := range commands {
		env.OnTab(cmd)
		shared.addFlags(cmd.Flags())
	}
	return cli.Group(root, append(commands, consent(env), pageTool(env))...)
}

func (o *callOptions) addFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&o.dryRun, "dry-run", false, "check the targets and touch nothing")
	flags.BoolVar(&o.quiet, "quiet", false, "print only failures, and what steps such as extract read")
	o.awaited.AddFlags(flags, "await-")
	const purpose = "how long to wait until any one --await flag holds (default 15s); " +
		"without such a flag, how long to wait for the target; also how long to wait for a busy page"
	flags.Var(&o.timeout, "timeout", cli.TimeoutHelp(purpose))
}

func consent(env *cli.Env) *cobra.Command {
	return env.Command(cli.ToolCommand{
		Tool:    catalog.DismissConsent.Entry,
		Use:     "consent",
		Short:   "Refuse the page's cookie banner, or else hide it",
		Example: "gw-act consent",
	})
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

// stepTimeout returns how long each step waits by --timeout. It is nil if that flag is absent or is for --await flags.
func (o *callOptions) stepTimeout() *int {
	if len(o.awaited) > 0 {
		return nil
	}
	return o.timeout.Millis
}

// withTimeout applies --timeout to an action of a batch. An optional action keeps its own, short wait.
func (o *callOptions) withTimeout(step catalog.Step) catalog.Step {
	if !step.Optional {
		step.WaitMs = cmp.Or(step.WaitMs, o.stepTimeout())
	}
	return step
}

// run sends the steps to the host as one call of act, and prints the reply.
func (o *callOptions) run(ctx context.Context, env *cli.Env, steps []any) error {
	args := cli.Args{
		"steps":            steps,
		"quiet":            o.quiet,
		"dry_run":          o.dryRun,
		"await_conditions": o.awaited,
		"timeout_ms":       o.timeout.Millis,
	}
	return env.Print(env.Call(ctx, catalog.Act.Entry, args))
}

// actionCommand builds the subcommand that performs one action.
func actionCommand(env *cli.Env, action action, shared *callOptions) *cobra.Command {
	cmd := &cobra.Command{
		Use:     action.command() + " " + action.usage,
		Short:   action.short,
		Long:    action.short + ".\n\n" + about,
		Example: "  gw-act " + action.command() + " " + action.example,
	}
	if action.command() != action.name {
		cmd.Aliases = []string{action.name}
	}
	parser := newParser(env, action, cmd.Flags())
	cli.CompleteFlag(cmd, "button", "left", "right", "middle")
	cli.CompleteFlag(cmd, "modifiers", "Alt", "Control", "Meta", "Shift")
	cli.CompleteFlag(cmd, "direction", directions...)
	cli.CompleteFirstArg(cmd, firstWords[action.name]...)
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		step, err := parser.parse(words)
		if err != nil {
			return err
		}
		step.WaitMs = cmp.Or(step.WaitMs, shared.stepTimeout())
		return shared.run(cmd.Context(), env, []any{step})
	}
	return cmd
}
