// Command gw-host owns the browser. The first command that needs it starts it.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"gateway/bridge/extract/document/pdftext"
	"gateway/bridge/host"
	"gateway/bridge/person/desktop"
	"gateway/libs/cli"
	"gateway/libs/home"
	"gateway/libs/problem"
)

func main() { cli.Main(newRoot) }

func newRoot(env *cli.Env) *cobra.Command {
	root := &cobra.Command{
		Use:   "gw-host",
		Short: "Run Gateway's host in the foreground",
		Long: "The host owns the browser and serves the tools on loopback. The other commands start it when they\n" +
			"need it, and gw-browser stop ends it. It reads GW_HOME, GW_CHROME and GW_HEADLESS.",
		Example: "  GW_HEADLESS=1 gw-host",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return serve(cmd.Context()) },
	}
	// The host runs these two as child processes of its own.
	root.AddCommand(&cobra.Command{
		Use:    pdftext.Command,
		Hidden: true,
		RunE: func(*cobra.Command, []string) error {
			dir, err := home.Find()
			if err != nil {
				return err
			}
			return pdftext.Serve(dir, env.Stdin, env.Stdout)
		},
	})
	root.AddCommand(&cobra.Command{
		Use:    desktop.TrayCommand,
		Hidden: true,
		Run:    func(*cobra.Command, []string) { desktop.ServeTray(env.Stdin, env.Stdout) },
	})
	root.AddCommand(tryBrowser(env))
	root.AddCommand(update(env))
	return root
}

// serve runs the host until it is stopped or gets a signal.
func serve(ctx context.Context) error {
	dir, err := home.Find()
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	if err := host.Run(ctx, dir); err != nil {
		return problem.New(problem.NoHost, "%v", err).
			Try("gw-browser status shows a running host, and gw-browser stop ends it")
	}
	return nil
}
