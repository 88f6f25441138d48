// Command gw-decide has models choose: one answer, the steps to a goal, or a whole task.
package main

import (
	"context"

	"github.com/spf13/cobra"

	"gateway/libs/cli"
)

func main() { cli.Main(newRoot) }

func newRoot(env *cli.Env) *cobra.Command {
	root := &cobra.Command{Use: "gw-decide", Short: "Have a model make a choice, drive to a goal, or work a whole task"}
	commands := []*cobra.Command{env.OnTab(ask(env)), rank(env), drive(env)}
	return cli.Group(root, append(commands, taskCommands(env)...)...)
}

// interruptible builds a subcommand that Ctrl-C halts. What was done until then is still printed.
func interruptible(env *cli.Env, sub cli.ToolCommand) *cobra.Command {
	sub.Run = func(ctx context.Context, args cli.Args) error {
		ctx, stop := cli.Interruptible(ctx)
		defer stop()
		return env.Print(env.Call(ctx, sub.Tool, args))
	}
	return env.Command(sub)
}
