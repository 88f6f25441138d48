// Command gw-record makes videos of a session.
package main

import (
	"github.com/spf13/cobra"

	"gateway/libs/catalog"
	"gateway/libs/cli"
)

func main() {
	cli.Main(func(env *cli.Env) *cobra.Command {
		return cli.Group(&cobra.Command{Use: "gw-record", Short: "Record a session as a video"},
			env.Command(cli.Sub{
				Tool: catalog.RecordStart.Entry, Use: "start", Short: "Start a timelapse, or a real-time video",
				Example: "gw-record start --name checkout\ngw-record start --interval 5s --fps 30\ngw-record start --realtime",
			}),
			env.Command(cli.Sub{Tool: catalog.RecordStop.Entry, Use: "stop", Short: "End it, and print its path", Example: "gw-record stop"}),
			env.Command(cli.Sub{Tool: catalog.ListRecordings.Entry, Use: "list", Short: "List the videos, newest first", Example: "gw-record list"}))
	})
}
