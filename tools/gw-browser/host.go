package main

import (
	"os"

	"github.com/spf13/cobra"

	"gateway/libs/catalog"
	"gateway/libs/chrome/install"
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

// installed is the result of gw-browser install.
type installed struct {
	catalog.Status
	Path string `json:"path"`
}

func (i *installed) Text() string { return i.Path }

func installBrowser(env *cli.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "install",
		Short:   "Get a browser if none is found, and print its path",
		Example: "  gw-browser install",
		Args:    cobra.NoArgs,
		Long: "Get a browser if none is found, and print its path. It comes from the system's package manager,\n" +
			"which may ask for your password, or else is Chrome for Testing, downloaded into GW_HOME.",
	}
	options := install.Options{Progress: env.Stderr}
	flags := cmd.Flags()
	flags.BoolVar(&options.DownloadOnly, "download", false, "download Chrome for Testing, even if a browser is found")
	flags.StringVar(
		&options.Index,
		"index",
		install.DefaultIndex,
		"the `URL` of the list of Chrome for Testing's builds",
	)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		dir, err := home.Find()
		if err != nil {
			return err
		}
		path, err := install.Browser(cmd.Context(), dir, options)
		if err != nil {
			return err
		}
		return env.PrintResult(&installed{Path: path})
	}
	return cmd
}
