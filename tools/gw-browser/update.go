package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"os/signal"
	"strconv"

	"github.com/spf13/cobra"

	"gateway/libs/catalog"
	"gateway/libs/cli"
	"gateway/libs/client"
	"gateway/libs/problem"
)

// update leaves the work to gw-host, so that this command links no library for it and stays quick to start.
func update(env *cli.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "update",
		Short: "Replace all the commands with those of the latest release",
		Long: "Replace all the commands with those of the latest release. It reads the release's manifest from url\n" +
			"under [update] in config.toml, or else from the address that this release was built with. An install\n" +
			"that belongs to a package manager is left to that manager. No other command looks for updates.",
		Example: "  gw-browser update\n  gw-browser update --check",
		Args:    cobra.NoArgs,
	}
	checkOnly := cmd.Flags().Bool("check", false, "only say whether there is a newer release")
	cmd.RunE = func(*cobra.Command, []string) error {
		result, err := runUpdater(env, *checkOnly)
		if err != nil {
			return problem.New(problem.NoHost, "gw-host could not run the update: %v", err).
				Try("install all the commands together, and run it again")
		}
		return env.PrintResult(result)
	}
	return cmd
}

// runUpdater has gw-host update the install that this program belongs to.
func runUpdater(env *cli.Env, checkOnly bool) (*catalog.Updated, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	program, err := client.Program("gw-host")
	if err != nil {
		return nil, err
	}
	// Ctrl-C reaches gw-host too, which cleans up and then reports the state of the install.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	updater := exec.Command(program, "update", "--json", "--check="+strconv.FormatBool(checkOnly), self)
	updater.Stderr = env.Stderr
	output, runErr := updater.Output()
	result := &catalog.Updated{}
	err = json.Unmarshal(output, result)
	if err != nil && runErr != nil {
		return nil, runErr
	}
	return result, err
}
