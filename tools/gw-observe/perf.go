package main

import (
	"github.com/spf13/cobra"

	"gateway/libs/catalog"
	"gateway/libs/cli"
)

func perf(env *cli.Env) *cobra.Command {
	return env.Command(cli.ToolCommand{
		Tool:       catalog.MeasurePerformance.Entry,
		Use:        "perf [start|stop]",
		Positional: []string{"action"},
		Short:      "Reload and measure the page, or measure what happens between start and stop",
		Example: "gw-observe perf\n" +
			"gw-observe perf start && gw-act click --name Sort && gw-observe perf stop\n" +
			"gw-observe perf --cached --path trace.json",
	})
}
