package main

import (
	"os"

	"github.com/spf13/cobra"

	"gateway/libs/catalog"
	"gateway/libs/cli"
	"gateway/libs/home"
	"gateway/libs/problem"
)

func status(env *cli.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "status",
		Short:   "Show the host, the browser and the active tab, without starting them",
		Example: "  gw-browser status",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			host, err := env.Client()
			if err != nil {
				return err
			}
			if os.Getenv("GW_REMOTE") == "" && !host.Running() {
				return noHostError(host.Home)
			}
			return cli.Run(cmd.Context(), env, catalog.BridgeHealth, catalog.NoArgs{})
		},
	}
}

func noHostError(dir home.Dir) error {
	if _, err := os.Stat(dir.Path(home.ResumeFile)); err == nil {
		return problem.New(problem.NoHost, "the host of %s has ended, and its sessions are saved", dir).
			Try("any other command, such as gw-browser tabs, recovers them")
	}
	return problem.New(problem.NoHost, "no host is running in %s", dir).
		Try("any command that needs it starts it, such as gw-browser open URL")
}

func stop(env *cli.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "stop",
		Short:   "End the host, its browser and every session",
		Example: "  gw-browser stop --profile work",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			host, err := env.Client()
			if err != nil {
				return err
			}
			wasRunning, err := host.Stop(cmd.Context())
			if err != nil {
				return err
			}
			if !wasRunning {
				return env.PrintResult(&catalog.MessageResult{Message: "no host was running"})
			}
			return env.PrintResult(&catalog.MessageResult{Message: "stopped"})
		},
	}
}
