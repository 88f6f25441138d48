package main

import (
	"github.com/spf13/cobra"

	"gateway/libs/catalog"
	"gateway/libs/cli"
)

const goalForms = `Without a hosted model, a goal is a list of these clauses, joined by commas, "and" or "then":

  click|double-click|hover|focus|open THING     press KEY     scroll down|up|to the top|to the bottom
  enter "TEXT" as FIELD     set FIELD to TEXT     fill in the form     search for "TEXT"
  select OPTION [from the LIST]     tick|untick BOX
  an intent that matches a control's name, such as "sign in" or "delete the draft"

The status is "done" if an --await condition became true. Without one, it is "done" if the page's structure shows that
every step worked. Otherwise the status is "unconfirmed", the exit status is 1, and the page's response is quoted.`

func drive(env *cli.Env) *cobra.Command {
	var awaited cli.Conditions
	cmd := interruptible(env, cli.ToolCommand{
		Tool: catalog.Drive.Entry, Use: "drive GOAL", Positional: []string{"goal"},
		Short: "Work the active tab towards a goal",
		Example: "gw-decide drive 'Sign in' --value email=ada@example.com --secret password=shop\n" +
			"gw-decide drive 'Add the blue teapot to the cart' --await-text Added",
		Renamed: map[string]string{"values": "value", "secrets": "secret"},
		Without: []string{"await_conditions"},
		Adjust: func(args cli.Args) error {
			if len(awaited) > 0 {
				args["await_conditions"] = awaited
			}
			return nil
		},
	})
	cmd.Long = cmd.Short + ".\n\n" + goalForms
	awaited.AddFlags(cmd.Flags(), "await-")
	return cmd
}
