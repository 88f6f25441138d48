package main

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"gateway/bridge/host"
	"gateway/libs/chrome"
	"gateway/libs/cli"
	"gateway/libs/home"
)

// tryBrowser returns the subcommand with which gw-browser install checks that a browser starts.
func tryBrowser(env *cli.Env) *cobra.Command {
	return &cobra.Command{
		Use:    chrome.TrialCommand,
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := home.Find()
			if err != nil {
				return err
			}
			return json.NewEncoder(env.Stdout).Encode(host.TryBrowser(cmd.Context(), dir, args[0]))
		},
	}
}
