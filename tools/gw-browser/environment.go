package main

import (
	"strings"

	"github.com/spf13/cobra"

	"gateway/libs/catalog"
	"gateway/libs/cli"
)

func emulate(env *cli.Env) *cobra.Command {
	return env.Command(cli.ToolCommand{
		Tool:  catalog.Emulate.Entry,
		Use:   "emulate",
		Short: "Set this session's viewport, device, locale, position, speed, clock, init scripts or input pace",
		Example: "gw-browser emulate --device 'iPhone 15' --color-scheme dark\n" +
			"gw-browser emulate --width 1920 --height 1080 --pace human\n" +
			"gw-browser emulate --cpu-slowdown 4 --network slow-4g\n" +
			"gw-browser emulate --clock 2030-01-31T09:00 --init-scripts 'Math.random = () => 0.5'\n" +
			"gw-browser emulate --offline=false\n" +
			"gw-browser emulate --reset",
	})
}

func route(env *cli.Env) *cobra.Command {
	return env.Command(cli.ToolCommand{
		Tool:       catalog.RouteRequests.Entry,
		Use:        "route [URL]",
		Positional: []string{"url"},
		Short:      "Block or mock requests, add headers or basic auth, or list the rules",
		Example: "gw-browser route '*.png' --block\n" +
			"gw-browser route /api/user --body - < user.json\n" +
			"gw-browser route https://example.com --headers 'X-Team: blue'\n" +
			"gw-browser route https://example.com --username ada --password - < password.txt\n" +
			"gw-browser route --remove",
		Adjust: func(args cli.Args) error {
			if args["password"] == "-" {
				password, err := env.ReadText("-")
				args["password"] = strings.TrimSuffix(password, "\n")
				return err
			}
			return env.FromStdin("body")(args)
		},
	})
}

func downloads(env *cli.Env) *cobra.Command {
	return env.Command(cli.ToolCommand{
		Tool:    catalog.ListDownloads.Entry,
		Use:     "downloads",
		Short:   "List downloads, or wait for one",
		Example: "gw-act click --name Export && gw-browser downloads --wait --timeout 2m",
	})
}

func clearCapture(env *cli.Env) *cobra.Command {
	return env.Command(cli.ToolCommand{
		Tool:       catalog.ClearCapture.Entry,
		Use:        "clear-capture [SCOPE]",
		Positional: []string{"scope"},
		Short:      "Clear the tab's log of requests, streams or console messages; by default the first two",
		Example:    "gw-browser clear-capture network",
	})
}
