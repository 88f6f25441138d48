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
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "session", Usage: "whose tabs to use (default: the lowest free session named after the client)", Sources: cli.EnvVars("GW_SESSION")},
			&cli.StringFlag{Name: "tools", Value: "all", Usage: "which tools to list: all, or core, which reaches the rest through call_tool", Sources: cli.EnvVars("GW_MCP_TOOLS")},
			&cli.StringFlag{Name: "profile", Usage: "use the browser with this `NAME`, which has its own sign-ins", Sources: cli.EnvVars("GW_PROFILE")},
			&cli.BoolFlag{Name: "isolated", Value: client.IsolationWanted(), Usage: "use tabs with no sign-ins, which end with the client [$GW_ISOLATED]"},
			&cli.StringFlag{Name: "http", Usage: "serve streamable HTTP on this `PORT` of 127.0.0.1; 0 picks one", Sources: cli.EnvVars("GW_MCP_HTTP"), Local: true},
		},
		Commands: []*cli.Command{
			{Name: "skill", Usage: "print a SKILL.md for agents that use the shell", OnUsageError: misuse, Action: func(context.Context, *cli.Command) error {
				_, err := fmt.Print(mcp.Skill())
				return err
			}},
			{Name: "setup", Usage: "print the configuration for a client", ArgsUsage: strings.Join(mcp.Clients(), "|"), OnUsageError: misuse, Action: setup},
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

// setup names this program by its whole path, and passes on the settings in force, since clients start servers with few variables.
func setup(_ context.Context, command *cli.Command) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	launch := mcp.Launch{Command: self, Args: []string{}, Env: map[string]string{}}
	for _, flag := range []string{"session", "tools", "profile"} {
		if command.IsSet(flag) && command.String(flag) != "" {
			launch.Args = append(launch.Args, "--"+flag, command.String(flag))
		}
	}
	if command.Bool("isolated") {
		launch.Args = append(launch.Args, "--isolated")
	}
	for _, name := range []string{"GW_HOME", "GW_CHROME", "GW_HEADLESS", "GW_PACE"} {
		if value := os.Getenv(name); value != "" {
			launch.Env[name] = value
		}
	}
	configuration, place, err := mcp.Setup(strings.Join(command.Args().Slice(), " "), launch)
	if err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "Merge this into "+place+":")
	_, err = fmt.Print(configuration)
	return err
}
