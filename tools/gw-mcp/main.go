// Command gw-mcp serves Gateway's tools to MCP clients.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v3"

	"gateway/libs/client"
	"gateway/libs/mcpsetup"
	"gateway/libs/problem"
	"gateway/libs/spelling"
	"gateway/libs/version"
	"gateway/mcp"
)

// helpLayout imitates the help of the other commands, which cobra writes.
const helpLayout = `{{.Usage}}

Usage:
  {{.FullName}}{{with .ArgsUsage}} {{.}}{{end}} [flags]

Examples:
{{.Description}}
{{if .VisibleCommands}}
Available Commands:
{{range .VisibleCommands}}  {{.Name}}{{"\t"}}{{.Usage}}
{{end}}{{end}}
Flags:
{{range .VisibleFlags}}  {{.}}
{{end}}{{if .VisiblePersistentFlags}}
Global Flags:
{{range .VisiblePersistentFlags}}  {{.}}
{{end}}{{end}}`

// usageError gives the library's complaint about the command line a code.
func usageError(_ context.Context, _ *cli.Command, err error, _ bool) error {
	return problem.New(problem.BadRequest, "%v", err).Try("see gw-mcp --help")
}

func main() {
	cli.RootCommandHelpTemplate = helpLayout
	cli.CommandHelpTemplate = helpLayout
	cli.SubcommandHelpTemplate = helpLayout
	cli.VersionPrinter = func(command *cli.Command) {
		// A VersionPrinter cannot report an error.
		_ = printResult(command, "gw-mcp version "+version.Version+"\n", map[string]any{"version": version.Version})
	}
	command := &cli.Command{
		Name:                  "gw-mcp",
		Usage:                 "Serve Gateway's tools to an MCP client, over standard input and output or HTTP",
		Version:               version.Version,
		Description:           "  gw-mcp --tools core\n  gw-mcp --http 8931\n  gw-mcp setup claude-code",
		EnableShellCompletion: true,
		ConfigureShellCompletionCommand: func(completion *cli.Command) {
			completion.Hidden = false
			completion.Usage = "Generate the autocompletion script for the specified shell"
		},
		Flags:          rootFlags(),
		Commands:       subcommands(),
		OnUsageError:   usageError,
		ExitErrHandler: func(context.Context, *cli.Command, error) {},
		Action:         serve,
	}
	if err := command.Run(context.Background(), os.Args); err != nil {
		os.Exit(reportFailure(err))
	}
}

func rootFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{
			Name:    "session",
			Usage:   "the session whose tabs to use (default: the lowest free session named after the client)",
			Sources: cli.EnvVars("GW_SESSION"),
		},
		&cli.StringFlag{
			Name:    "tools",
			Value:   "all",
			Usage:   "which tools to list: all, or core, which reaches the rest through call_tool",
			Sources: cli.EnvVars("GW_MCP_TOOLS"),
		},
		&cli.StringFlag{
			Name:    "profile",
			Usage:   "use the browser with this `NAME`, which has its own sign-ins",
			Sources: cli.EnvVars("GW_PROFILE"),
		},
		&cli.BoolFlag{
			Name:  "isolated",
			Value: client.IsolationWanted(),
			Usage: "use tabs with no sign-ins, which end with the client [$GW_ISOLATED]",
		},
		&cli.StringFlag{
			Name:    "http",
			Usage:   "serve streamable HTTP on this `PORT` of 127.0.0.1; 0 picks one",
			Sources: cli.EnvVars("GW_MCP_HTTP"),
			Local:   true,
		},
		&cli.DurationFlag{
			Name:    "pending-after",
			Value:   mcp.DefaultPendingAfter,
			Usage:   "answer a call as pending after this `TIME`, while it goes on; 0 waits for its end",
			Sources: cli.EnvVars("GW_MCP_PENDING_AFTER"),
		},
		&cli.StringSliceFlag{
			Name:  "require",
			Usage: "refuse to start unless the environment variable with this `NAME` has a value",
			Local: true,
		},
		&cli.BoolFlag{Name: "json", Usage: "print one JSON object, errors included"},
	}
}

func subcommands() []*cli.Command {
	return []*cli.Command{
		{
			Name:         "skill",
			Usage:        "Print a SKILL.md for agents that use the shell",
			Description:  "  gw-mcp skill > SKILL.md",
			OnUsageError: usageError,
			Action:       skill,
		},
		{
			Name:          "setup",
			Usage:         "Print the configuration for a client",
			Description:   "  gw-mcp setup claude-code",
			ArgsUsage:     strings.Join(mcpsetup.Clients(), " | "),
			OnUsageError:  usageError,
			Action:        setup,
			ShellComplete: func(context.Context, *cli.Command) { fmt.Println(strings.Join(mcpsetup.Clients(), "\n")) },
		},
	}
}

// reportFailure prints an error as the other commands do, and returns the exit status.
func reportFailure(err error) (status int) {
	// An ExitCoder is the library's own complaint about the command line.
	if _, misused := errors.AsType[cli.ExitCoder](err); misused {
		err = usageError(context.Background(), nil, err, false)
	}
	failure := problem.From(err)
	if slices.Contains(os.Args, "--json") {
		fmt.Printf("%s\n", client.Failure(failure).JSON)
	} else {
		fmt.Fprintln(os.Stderr, failure.Text())
	}
	return failure.Code.ExitStatus()
}

// printResult prints text or, with --json, an object with the given fields.
func printResult(command *cli.Command, text string, fields map[string]any) error {
	if command.Bool("json") {
		fields["ok"] = true
		return json.NewEncoder(os.Stdout).Encode(fields)
	}
	_, err := fmt.Print(text)
	return err
}

func skill(ctx context.Context, command *cli.Command) error {
	if command.NArg() > 0 {
		return usageError(ctx, command, errors.New("gw-mcp skill takes no words"), true)
	}
	return printResult(command, mcp.Skill(), map[string]any{"skill": mcp.Skill()})
}

func serve(ctx context.Context, command *cli.Command) error {
	if word := command.Args().First(); command.NArg() > 0 {
		return problem.New(problem.BadRequest, "gw-mcp has no command %q", word).
			Try("%s", spelling.Suggest(word, []string{"skill", "setup"}))
	}
	options := mcp.Options{
		Session:      command.String("session"),
		Tools:        command.String("tools"),
		Isolated:     command.Bool("isolated"),
		PendingAfter: command.Duration("pending-after"),
	}
	if err := mcpsetup.PrepareEnvironment(command.StringSlice("require")); err != nil {
		return err
	}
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

// setup prints a client's configuration. It names this program by its absolute path, since clients set their own PATH.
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
	if command.IsSet("pending-after") {
		launch.Args = append(launch.Args, "--pending-after", command.Duration("pending-after").String())
	}
	if command.Bool("isolated") {
		launch.Args = append(launch.Args, "--isolated")
	}
	found, err := mcpsetup.For(strings.Join(command.Args().Slice(), " "), launch)
	if err != nil {
		return err
	}
	if !command.Bool("json") {
		fmt.Fprintln(os.Stderr, strings.Join(append(found.Notes, "Merge this into "+found.Place+":"), "\n"))
	}
	fields := map[string]any{"client": found.Client, "place": found.Place, "configuration": found.Configuration}
	if len(found.Notes) > 0 {
		fields["notes"] = found.Notes
	}
	return printResult(command, found.Configuration, fields)
}
