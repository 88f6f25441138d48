package main

import (
	"github.com/spf13/cobra"

	"gateway/libs/catalog"
	"gateway/libs/cli"
)

func wait(env *cli.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "wait",
		Short: "Wait until every condition holds",
		Args:  cobra.NoArgs,
		Example: "  gw-observe wait --text 'Order sent' --timeout 5s\n" +
			"  gw-observe wait --any --url /done --text Failed\n" +
			`  gw-observe wait --condition '{"count": {"selector": ".row", "min": 20}}'`,
	}
	givenConditions := cli.DeclareConditions(cmd.Flags())
	anyOne := cmd.Flags().Bool("any", false, "one condition is enough")
	var timeout cli.Timeout
	cmd.Flags().Var(&timeout, "timeout", cli.TimeoutHelp("default 15s"))
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		conditions, err := givenConditions()
		if err != nil {
			return err
		}
		args := cli.Args{"conditions": conditions, "require": cli.Requirement(*anyOne), "timeout_ms": timeout.Millis}
		return env.Print(env.Call(cmd.Context(), catalog.WaitFor.Entry, args))
	}
	return cmd
}

func expect(env *cli.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "expect", Short: "Check once that every condition holds", Args: cobra.NoArgs,
		Example: "  gw-observe expect --text 'Signed in' --gone .error",
	}
	givenConditions := cli.DeclareConditions(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		conditions, err := givenConditions()
		if err != nil {
			return err
		}
		return env.Print(env.Call(cmd.Context(), catalog.Expect.Entry, cli.Args{"conditions": conditions}))
	}
	return cmd
}
