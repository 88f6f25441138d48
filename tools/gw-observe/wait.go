package main

import (
	"github.com/spf13/cobra"

	"gateway/libs/catalog"
	"gateway/libs/cli"
)

// conditionFlags declares the flags of wait and expect. The returned function gives their conditions after parsing.
func conditionFlags(cmd *cobra.Command) func() cli.Conditions {
	var conditions cli.Conditions
	conditions.AddFlags(cmd.Flags(), "")
	role := cmd.Flags().String("role", "", "a control with this `ROLE` is visible")
	name := cmd.Flags().String("name", "", "a control with this text in its `NAME` is visible")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if len(conditions) == 0 && *role == "" && *name == "" {
			return cli.Usage("there is no condition").Try("give one such as --text Saved, --url /done or --name Pay")
		}
		return nil
	}
	return func() cli.Conditions {
		if *role != "" || *name != "" {
			conditions = append(conditions, map[string]any{"role": *role, "name": *name})
		}
		return append(cli.Conditions{}, conditions...)
	}
}

func wait(env *cli.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "wait",
		Short: "Wait until every condition holds",
		Args:  cobra.NoArgs,
		Example: "  gw-observe wait --text 'Order sent' --timeout 5s\n" +
			"  gw-observe wait --any --url /done --text Failed\n" +
			`  gw-observe wait --condition '{"count": {"selector": ".row", "min": 20}}'`,
	}
	conditions := conditionFlags(cmd)
	anyOne := cmd.Flags().Bool("any", false, "one condition is enough")
	var timeout cli.Timeout
	cmd.Flags().Var(&timeout, "timeout", cli.TimeoutHelp("default 15s"))
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		args := map[string]any{"conditions": conditions(), "require": "all", "timeout_ms": timeout.Millis}
		if *anyOne {
			args["require"] = "any"
		}
		return env.Print(env.Call(cmd.Context(), catalog.WaitFor.Entry, args))
	}
	return cmd
}

func expect(env *cli.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "expect", Short: "Check once that every condition holds", Args: cobra.NoArgs,
		Example: "  gw-observe expect --text 'Signed in' --gone .error",
	}
	conditions := conditionFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return env.Print(env.Call(cmd.Context(), catalog.Expect.Entry, map[string]any{"conditions": conditions()}))
	}
	return cmd
}
