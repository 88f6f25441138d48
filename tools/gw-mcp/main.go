// Command gw-mcp serves Gateway's tools to MCP clients.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/urfave/cli/v3"

	"gateway/libs/catalog"
	"gateway/libs/client"
	"gateway/libs/mcpsetup"
	"gateway/libs/problem"
	"gateway/libs/version"
	"gateway/mcp"
)

func misuse(_ context.Context, _ *cli.Command, err error, _ bool) error {
	return problem.New(problem.BadRequest, "%v", err).Try("see gw-mcp --help")
}

func main() {
	command := &cli.Command{
		Name: "gw-mcp", Usage: "serve Gateway's tools to an MCP client, over standard input and output or HTTP", Version: version.Version,
		Description: "Examples:\n  gw-mcp --tools core\n  gw-mcp --http 8931\n  gw-mcp setup claude-code", EnableShellCompletion: true,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "session", Usage: "whose tabs to use (default: the lowest free session named after the client)", Sources: cli.EnvVars("GW_SESSION")},
			&cli.StringFlag{Name: "tools", Value: "all", Usage: "which tools to list: all, or core, which reaches the rest through call_tool", Sources: cli.EnvVars("GW_MCP_TOOLS")},
			&cli.StringFlag{Name: "profile", Usage: "use the browser with this `NAME`, which has its own sign-ins", Sources: cli.EnvVars("GW_PROFILE")},
			&cli.BoolFlag{Name: "isolated", Value: client.IsolationWanted(), Usage: "use tabs with no sign-ins, which end with the client [$GW_ISOLATED]"},
			&cli.StringFlag{Name: "http", Usage: "serve streamable HTTP on this `PORT` of 127.0.0.1; 0 picks one", Sources: cli.EnvVars("GW_MCP_HTTP"), Local: true},
		},
		Commands: []*cli.Command{
			{Name: "skill", Usage: "print a SKILL.md for agents that use the shell", Description: "Examples:\n  gw-mcp skill > SKILL.md", OnUsageError: misuse, Action: func(context.Context, *cli.Command) error {
				_, err := fmt.Print(mcp.Skill())
				return err
			}},
			{Name: "setup", Usage: "print the configuration for a client", Description: "Examples:\n  gw-mcp setup claude-code", ArgsUsage: strings.Join(mcpsetup.Clients(), "|"), OnUsageError: misuse, Action: setup},
		},
		OnUsageError: misuse,
		Action:       serve,
	}
	if err := command.Run(context.Background(), os.Args); err != nil {
		failure := problem.From(err)
		fmt.Fprintln(os.Stderr, failure.Text())
		os.Exit(failure.Code.ExitStatus())
	}
}

func serve(ctx context.Context, command *cli.Command) error {
	if word := command.Args().First(); command.NArg() > 0 {
		return problem.New(problem.BadRequest, "gw-mcp has no command %q", word).Try("%s", catalog.Suggest(word, []string{"skill", "setup"}))
	}
	options := mcp.Options{Session: command.String("session"), Tools: command.String("tools"), Isolated: command.Bool("isolated")}
	if err := os.Setenv("GW_PROFILE", command.String("profile")); err != nil {
		return err
	}
	if command.String("http") == "" {
		return mcp.Serve(ctx, options)
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	return mcp.ServeHTTP(ctx, options, command.String("http"), os.Getenv("GW_MCP_TOKEN"), os.Stderr)
}

// setup names this program by its whole path.
func setup(_ context.Context, command *cli.Command) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	launch := mcpsetup.LaunchOf(self)
	for _, flag := range []string{"session", "tools", "profile"} {
		if command.IsSet(flag) && command.String(flag) != "" {
			launch.Args = append(launch.Args, "--"+flag, command.String(flag))
		}
	}
	if command.Bool("isolated") {
		launch.Args = append(launch.Args, "--isolated")
	}
	found, err := mcpsetup.For(strings.Join(command.Args().Slice(), " "), launch)
	if err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "Merge this into "+found.Place+":")
	_, err = fmt.Print(found.Configuration)
	return err
}
