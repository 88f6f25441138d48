// Package cli holds what all the commands share: --json, --session, output and exit statuses.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"gateway/libs/catalog"
	"gateway/libs/client"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
	"gateway/libs/version"
)

// Env is a command's streams and shared flags.
type Env struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	JSON           bool
	Session        string
	Isolated       bool

	command *cobra.Command
	// tabID is the value of --tab.
	tabID string
}

// Main runs the command that build returns, and exits with its status.
func Main(build func(*Env) *cobra.Command) {
	env := &Env{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	os.Exit(env.run(build(env), os.Args[1:]))
}

// printed is a failure that has been reported already.
type printed struct{ code problem.Code }

func (p printed) Error() string { return string(p.code) }

func (e *Env) run(root *cobra.Command, args []string) int {
	root.Version = version.Version
	root.SilenceErrors, root.SilenceUsage = true, true
	root.PersistentFlags().BoolVar(&e.JSON, "json", false, "print one JSON object, errors included")
	root.PersistentFlags().
		StringVar(&e.Session, "session", cmp.Or(os.Getenv("GW_SESSION"), catalog.DefaultSession), "whose tabs to use (GW_SESSION)")
	root.PersistentFlags().
		BoolVar(&e.Isolated, "isolated", client.IsolationWanted(), "use tabs with no sign-ins, which leave nothing on disk (GW_ISOLATED)")
	root.PersistentFlags().
		Func("profile", "use the browser with this `NAME`, which has its own sign-ins (GW_PROFILE)", func(name string) error { return os.Setenv("GW_PROFILE", name) })
	root.SetArgs(args)
	setHelp(root)
	if slices.Contains(args, "--json") {
		root.SetVersionTemplate(`{"ok":true,"version":"{{.Version}}"}` + "\n")
	}
	out := &watched{Writer: e.Stdout}
	e.Stdout = out
	root.SetOut(out)
	root.SetErr(e.Stderr)
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd(args...)
	if cmd, rest, err := root.Find(args); err == nil {
		e.command = cmd
		checkWords(root, cmd)
		if !cmd.HasSubCommands() && cmd != root {
			cmd.InitDefaultHelpFlag()
			root.SetArgs(
				append(strings.Fields(cmd.CommandPath())[1:], FlagsFirst(cmd.Flags(), rest, takesPaths(cmd))...),
			)
		}
	}
	cmd, err := root.ExecuteContextC(context.Background())
	if out.failure != nil {
		lost := cmp.Or(problemOf(err), notWritten("standard output", out.failure))
		fmt.Fprintln(e.Stderr, lost.Text())
		return lost.Code.ExitStatus()
	} else if err == nil {
		return 0
	}
	done, reported := errors.AsType[printed](err)
	if reported {
		return done.code.ExitStatus()
	}
	// What has no code is cobra's own complaint about the command line, which it may have read only in part.
	failure := problemOf(err)
	if failure == nil {
		failure = Usage("%s", strings.Join(strings.Fields(err.Error()), " "))
	}
	if failure.Hint == "" {
		failure = failure.Try("see %s --help", cmd.CommandPath())
	}
	e.JSON = e.JSON || slices.Contains(args, "--json")
	_ = e.Print(client.Failure(failure)) // It returns the same failure.
	return failure.Code.ExitStatus()
}

func problemOf(err error) *problem.Error {
	coded, _ := errors.AsType[*problem.Error](err)
	return coded
}

// Usage is an error in how the command was called.
func Usage(format string, args ...any) *problem.Error {
	return problem.New(problem.BadRequest, format, args...)
}

// Group makes a command that only has subcommands fail, rather than succeed, when given none or an unknown one. Its examples are by default theirs.
func Group(cmd *cobra.Command, subcommands ...*cobra.Command) *cobra.Command {
	cmd.AddCommand(subcommands...)
	if cmd.Example == "" {
		var examples []string
		for _, sub := range subcommands[:min(len(subcommands), 3)] {
			first, _, _ := strings.Cut(sub.Example, "\n")
			examples = append(examples, first)
		}
		cmd.Example = strings.Join(examples, "\n")
	}
	cmd.Args = cobra.ArbitraryArgs
	cmd.RunE = noSuchCommand
	return cmd
}

// Client returns the way to the host.
func (e *Env) Client() (*client.Client, error) {
	host, err := client.New(e.Session)
	if err == nil {
		host.Isolated, host.Typed = e.Isolated, true
	}
	return host, err
}

// Call runs a tool without printing.
func (e *Env) Call(ctx context.Context, tool *catalog.Entry, args any) client.Reply {
	host, err := e.Client()
	if err != nil {
		return client.Failure(err)
	}
	args, err = e.withTab(args)
	if err != nil {
		return client.Failure(err)
	}
	if OnTerminal(os.Stderr) {
		show, wipe := e.Progress()
		defer wipe()
		ctx = client.WithProgress(
			ctx,
			func(line string) { show(strings.Replace(line, tool.Name+" (", "working (", 1)) },
		)
	}
	return host.Call(ctx, tool, args)
}

// Interruptible has the first interrupt end the work of calls made with the context, whose answers are still read. A second ends the command.
func Interruptible(ctx context.Context) (_ context.Context, stop func()) {
	interrupt, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(interrupt, stop)
	return client.WithInterrupt(ctx, interrupt), stop
}

// OnTerminal reports whether a stream is a person's.
func OnTerminal(stream *os.File) bool { return term.IsTerminal(int(stream.Fd())) }

// Progress returns a function that shows a line in the place of the last, on a terminal only, and one that takes it away.
func (e *Env) Progress() (show func(line string), wipe func()) {
	shown := 0
	wanted := OnTerminal(os.Stderr)
	show = func(line string) {
		line = textfmt.Truncate(line, 78)
		if wanted && shown+len(line) > 0 {
			fmt.Fprintf(e.Stderr, "\r%-*s\r", shown, line)
			shown = len(line)
		}
	}
	return show, func() { show("") }
}

// Run calls a tool and prints its reply.
func Run[A, R any](ctx context.Context, e *Env, tool catalog.Tool[A, R], args A) error {
	return e.Print(e.Call(ctx, tool.Entry, args))
}
