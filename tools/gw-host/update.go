package main

import (
	"cmp"
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"gateway/bridge/host/selfupdate"
	"gateway/bridge/security/policy"
	"gateway/libs/catalog"
	"gateway/libs/cli"
	"gateway/libs/client"
	"gateway/libs/home"
	"gateway/libs/version"
)

// update builds the hidden subcommand that does the work of gw-browser update. Its argument is that program's path.
func update(env *cli.Env) *cobra.Command {
	cmd := &cobra.Command{Use: "update PROGRAM", Hidden: true, Args: cobra.ExactArgs(1)}
	checkOnly := cmd.Flags().Bool("check", false, "only say whether there is a newer release")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		host, err := env.Client()
		if err != nil {
			return err
		}
		settings := policy.New(host.Home, nil)
		if _, err := settings.Refresh(); err != nil {
			return err
		}
		show, erase := env.Progress()
		result, err := selfupdate.Run(ctx, selfupdate.Options{
			Program:     args[0],
			Version:     version.Version,
			ManifestURL: cmp.Or(settings.Config().Update.URL, selfupdate.ReleaseManifestURL),
			ConfigPath:  host.Home.Base().Path(home.ConfigFile),
			CheckOnly:   *checkOnly,
			Progress:    show,
		})
		erase()
		if err != nil {
			return err
		}
		if result.Changed {
			retireOldHost(ctx, host, result)
		}
		return env.PrintResult(result)
	}
	return cmd
}

// retireOldHost ends a running host if it is idle. A busy one is replaced by the first command that finds it idle.
func retireOldHost(ctx context.Context, host *client.Client, result *catalog.Updated) {
	if !host.Running() {
		return
	}
	host.Retire(ctx)
	note := "the old host has ended, and the next command brings its sessions back"
	if host.Running() {
		note = "the old host is busy: a later command replaces it once it is idle, and gw-browser stop ends it now"
	}
	result.Notes = append(result.Notes, note)
}
