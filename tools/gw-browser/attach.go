package main

import (
	"github.com/spf13/cobra"

	"gateway/libs/catalog"
	"gateway/libs/cli"
)

// attachCommands choose which browser is used, and who else may use it.
func attachCommands(env *cli.Env) []*cobra.Command {
	return []*cobra.Command{
		signIn(env),
		attach(env),
		pair(env),
		env.Command(cli.ToolCommand{
			Tool:    catalog.Detach.Entry,
			Use:     "detach",
			Short:   "Close the agents' tabs in an attached browser, and go back to Gateway's own browser",
			Example: "gw-browser detach",
		}),
		env.Command(cli.ToolCommand{
			Tool:       catalog.Share.Entry,
			Use:        "share [TAB]",
			Positional: []string{"tab"},
			Short:      "Share one of your tabs with a session, by part of its title or URL, or list your tabs",
			Example:    "gw-browser share\ngw-browser share inbox\ngw-browser close   # hands it back",
		}),
	}
}

func attach(env *cli.Env) *cobra.Command {
	var extension, grid bool
	cmd := env.Command(cli.ToolCommand{
		Tool:       catalog.Attach.Entry,
		Use:        "attach [ADDRESS]",
		Positional: []string{"address"},
		Without:    []string{"via"},
		Short:      "Use a browser that is already running, or the browsers of a Selenium Grid",
		Example: "gw-browser attach                  # finds one with remote debugging\n" +
			"gw-browser attach 127.0.0.1:9222\n" +
			"gw-browser attach --extension\n" +
			"gw-browser attach --grid http://hub:4444",
		Adjust: func(args cli.Args) error {
			args["via"] = catalog.ViaCDP
			switch {
			case extension && (grid || args["address"] != nil):
				return cli.Usage("--extension takes no address")
			case grid && args["address"] == nil:
				return cli.Usage("--grid needs the hub's address")
			case !grid && args["capabilities"] != nil:
				return cli.Usage("--capabilities is for --grid")
			case extension:
				args["via"] = catalog.ViaExtension
			case grid:
				args["via"] = catalog.ViaGrid
			}
			return nil
		},
	})
	cmd.Flags().BoolVar(&extension, "extension", false, "attach through Gateway's extension, without remote debugging")
	cmd.Flags().BoolVar(&grid, "grid", false, "ADDRESS is a Selenium Grid, which gives each session a browser")
	return cmd
}

func pair(env *cli.Env) *cobra.Command {
	var cmd *cobra.Command
	cmd = env.Command(cli.ToolCommand{
		Tool:    catalog.Pair.Entry,
		Use:     "pair",
		Without: []string{"own"},
		Renamed: map[string]string{"domains": "domain"},
		Short:   "Make a token for an agent on another machine",
		Example: "gw-browser pair --domain example.com --ttl 30m --port 8932\ngw-browser pair --domain '*' --isolated",
		Adjust: func(args cli.Args) error {
			args["own"] = !cmd.Flags().Changed("session")
			return nil
		},
	})
	cmd.AddCommand(
		env.Command(cli.ToolCommand{
			Tool:    catalog.Unpair.Entry,
			Use:     "list",
			Without: []string{"id"},
			Short:   "List the tokens",
			Example: "gw-browser pair list",
		}),
		env.Command(cli.ToolCommand{
			Tool:       catalog.Unpair.Entry,
			Use:        "revoke ID",
			Positional: []string{"id"},
			Short:      "Revoke a token, and cancel its calls",
			Example:    "gw-browser pair revoke k3v9x2",
		}),
	)
	return cmd
}
