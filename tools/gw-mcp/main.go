// Command gw-mcp serves Gateway's tools to an MCP client over standard input and output.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/urfave/cli/v3"

	"gateway/libs/problem"
	"gateway/libs/version"
	"gateway/mcp"
)

func main() {
	usage := func(cause error) error { return problem.New(problem.BadRequest, "%v", cause).Try("see gw-mcp --help") }
	command := &cli.Command{
		Name: "gw-mcp", Usage: "serve Gateway's tools to an MCP client over standard input and output", Version: version.Version,
		Flags: []cli.Flag{&cli.StringFlag{
			Name: "session", Usage: "whose tabs to use (default: the lowest free session named after the client)", Sources: cli.EnvVars("GW_SESSION"),
		}},
		OnUsageError: func(_ context.Context, _ *cli.Command, err error, _ bool) error { return usage(err) },
		Action: func(ctx context.Context, command *cli.Command) error {
			if command.NArg() > 0 {
				return usage(fmt.Errorf("gw-mcp has no command %q", command.Args().First()))
			}
			return mcp.Serve(ctx, command.String("session"))
		},
	}
	if err := command.Run(context.Background(), os.Args); err != nil {
		failure := problem.From(err)
		fmt.Fprintln(os.Stderr, failure.Text())
		os.Exit(failure.Code.ExitStatus())
	}
}
