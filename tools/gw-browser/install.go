package main

import (
	"github.com/spf13/cobra"

	"gateway/libs/catalog"
	"gateway/libs/chrome/install"
	"gateway/libs/cli"
	"gateway/libs/home"
)

// installed is the result of gw-browser install.
type installed struct {
	catalog.Status
	Path string `json:"path"`
}

func (i *installed) Text() string { return i.Path }

func installBrowser(env *cli.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "install",
		Short:   "Get a browser if none is found, check that it starts, and print its path",
		Example: "  gw-browser install",
		Args:    cobra.NoArgs,
		Long: "Get a browser if none is found, check that it starts, and print its path. It comes from the system's\n" +
			"package manager, which may ask for your password, or else is Chrome for Testing, downloaded into GW_HOME.",
	}
	options := install.Options{Progress: env.Stderr}
	flags := cmd.Flags()
	flags.BoolVar(
		&options.DownloadOnly,
		"download",
		false,
		"download Chrome for Testing, and prefer it to other browsers",
	)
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
		trial, err := install.Browser(cmd.Context(), dir, options)
		if err != nil {
			return err
		}
		return env.PrintResult(&installed{Status: catalog.Status{Notices: trial.Notes}, Path: trial.Program})
	}
	return cmd
}
