// Command gw-record makes videos of a session, and recipes of its steps.
package main

import (
	"github.com/spf13/cobra"

	"gateway/libs/catalog"
	"gateway/libs/cli"
)

func main() { cli.Main(newRoot) }

func newRoot(env *cli.Env) *cobra.Command {
	root := &cobra.Command{
		Use:   "gw-record",
		Short: "Record a session as a recipe or as a video",
		Example: "  gw-record save order.yaml --var name=Ada\n" +
			"  gw-record replay order.yaml --var name=Grace\n" +
			"  gw-record start --realtime",
	}
	commands := env.Commands(videoCommands...)
	for _, action := range recipeActions {
		commands = append(commands, action.command(env))
	}
	return cli.Group(root, commands...)
}

var videoCommands = []cli.ToolCommand{
	{
		Tool:    catalog.RecordStart.Entry,
		Use:     "start",
		Short:   "Start a timelapse, or a real-time video",
		Example: "gw-record start --name checkout\ngw-record start --interval 5s --fps 30\ngw-record start --realtime",
	},
	{
		Tool:    catalog.RecordStop.Entry,
		Use:     "stop",
		Short:   "End the video, and print its path",
		Example: "gw-record stop",
	},
	{
		Tool:    catalog.ListRecordings.Entry,
		Use:     "list",
		Short:   "List the videos, newest first",
		Example: "gw-record list",
	},
}
