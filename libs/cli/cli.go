// Package cli holds what all the commands share: the flags --json, --session, --isolated and --profile, subcommands
// made from the catalog's tools, the printing of replies, and exit statuses.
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

	// command is the subcommand that is running.
	command *cobra.Command
	// tabID is the value of --tab.
	tabID string
}

// Main runs the command that build returns, and exits with its status.
func Main(build func(*Env) *cobra.Command) {
	env := &Env{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	os.Exit(env.run(build(env), os.Args[1:]))
}

// printedError is a failure that has been printed already, and only decides the exit status.
type printedError struct{ code problem.Code }

func (p printedError) Error() string { return string(p.code) }

// run executes the command line, prints any error, and returns the exit status.
func (e *Env) run(root *cobra.Command, args []string) int {
	stdout := &errorTrackingWriter{Writer: e.Stdout}
	e.Stdout = stdout
	e.addSharedFlags(root)
	e.prepare(root, args)
	cmd, err := root.ExecuteContextC(context.Background())
	if stdout.failure != nil {
		failure := cmp.Or(problemOf(err), writeError("standard output", stdout.failure))
		fmt.Fprintln(e.Stderr, failure.Text())
		return failure.Code.ExitStatus()
	}
	if err == nil {
		return 0
	}
	if reported, ok := errors.AsType[printedError](err); ok {
		return reported.code.ExitStatus()
	}
	failure := problemOf(err)
	if failure == nil {
		// An error without a code is cobra's complaint about the command line.
		failure = Usage("%s", strings.Join(strings.Fields(err.Error()), " "))
	}
	if failure.Hint == "" {
		failure = failure.Try("see %s --help", cmd.CommandPath())
	}
	// cobra may have stopped parsing before it reached --json.
	e.JSON = e.JSON || slices.Contains(args, "--json")
	_ = e.Print(client.Failure(failure)) // It returns the same failure.
	return failure.Code.ExitStatus()
}

// addSharedFlags declares the flags that every command takes.
func (e *Env) addSharedFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.BoolVar(&e.JSON, "json", false, "print one JSON object, errors included")
	session := cmp.Or(os.Getenv("GW_SESSION"), catalog.DefaultSession)
	flags.StringVar(&e.Session, "session", session, "the session whose tabs to use (GW_SESSION)")
	const isolatedHelp = "use tabs with no sign-ins, which leave nothing on disk (GW_ISOLATED)"
	flags.BoolVar(&e.Isolated, "isolated", client.IsolationWanted(), isolatedHelp)
	const profileHelp = "use the browser profile with this `NAME`, which has its own sign-ins (GW_PROFILE)"
	flags.Func("profile", profileHelp, func(name string) error { return os.Setenv("GW_PROFILE", name) })
}

// prepare configures cobra's output and help, and hands it the command line.
func (e *Env) prepare(root *cobra.Command, args []string) {
	root.Version = version.Version
	if slices.Contains(args, "--json") {
		root.SetVersionTemplate(`{"ok":true,"version":"{{.Version}}"}` + "\n")
	}
	root.SilenceErrors = true
	root.SilenceUsage = true
	root.SetOut(e.Stdout)
	root.SetErr(e.Stderr)
	root.SetArgs(args)
	setHelp(root)
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd(args...)

	cmd, rest, err := root.Find(args)
	if err != nil {
		return // Executing the command reports the same error.
	}
	e.command = cmd
	checkPositionals(root, cmd)
	if !cmd.HasSubCommands() && cmd != root {
		cmd.InitDefaultHelpFlag()
		subcommandPath := strings.Fields(cmd.CommandPath())[1:]
		root.SetArgs(append(subcommandPath, FlagsFirst(cmd.Flags(), rest, takesPaths(cmd))...))
	}
}

// problemOf returns the coded error that err wraps, or nil.
func problemOf(err error) *problem.Error {
	coded, _ := errors.AsType[*problem.Error](err)
	return coded
}

// Usage returns an error in how the command was called.
func Usage(format string, args ...any) *problem.Error {
	return problem.New(problem.BadRequest, format, args...)
}

// Group adds subcommands to cmd, and makes cmd fail when it is given none of them. cobra would print the help and
// succeed. If cmd has no examples, it takes the first of each of the first three subcommands.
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

// Client returns a client for the command's session.
func (e *Env) Client() (*client.Client, error) {
	host, err := client.New(e.Session)
	if err == nil {
		host.Isolated, host.Typed = e.Isolated, true
	}
	return host, err
}

// Call runs a tool without printing its reply. On a terminal it shows the progress of a long call.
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
		show, erase := e.Progress()
		defer erase()
		ctx = client.WithProgress(ctx, func(line string) {
			// The host's line starts with the tool's name, which a user of the command has not typed.
			show(strings.Replace(line, tool.Name+" (", "working (", 1))
		})
	}
	return host.Call(ctx, tool, args)
}

// Interruptible returns a context for calls that have partial results. The first Ctrl-C cancels the call, whose result
// is still read. A second one ends the command.
func Interruptible(ctx context.Context) (_ context.Context, stop func()) {
	interrupt, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(interrupt, stop)
	return client.WithInterrupt(ctx, interrupt), stop
}

// OnTerminal reports whether a stream is a terminal.
func OnTerminal(stream *os.File) bool { return term.IsTerminal(int(stream.Fd())) }

// Progress returns two functions for a progress line on standard error. show overwrites the line, and erase removes it.
// Both do nothing unless standard error is a terminal.
func (e *Env) Progress() (show func(line string), erase func()) {
	isTerminal := OnTerminal(os.Stderr)
	previousLength := 0
	show = func(line string) {
		line = textfmt.Truncate(line, 78)
		if isTerminal && (previousLength > 0 || line != "") {
			fmt.Fprintf(e.Stderr, "\r%-*s\r", previousLength, line)
			previousLength = len(line)
		}
	}
	return show, func() { show("") }
}

// Run calls a tool and prints its reply.
func Run[A, R any](ctx context.Context, e *Env, tool catalog.Tool[A, R], args A) error {
	return e.Print(e.Call(ctx, tool.Entry, args))
}
