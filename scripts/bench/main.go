// Command bench measures Gateway beside other browser tools, and alone under load. It prints Markdown.
// Run it from the repository's root, after "make build", on an otherwise idle machine.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v3"

	"gateway/bridge/browsertest"
)

// bench holds the options and the test site that all parts share.
type bench struct {
	site *site
	// browser is the path of the Chromium that every tool uses.
	browser string
	// The folders from the command line, as absolute paths. corpora is "" if none was given.
	binaries, peers, corpora, models string
	rounds, seed                     int
}

// part is a group of measurements that can be selected by name on the command line.
type part struct {
	name string
	run  func(*bench, context.Context) error
}

var parts = []part{
	{"race", (*bench).race},
	{"apps", (*bench).apps},
	{"floor", (*bench).floor},
	{"scale", (*bench).scale},
	{"soak", (*bench).soak},
	{"sessions", (*bench).sessions},
	{"extract", (*bench).extract},
	{"reading", (*bench).reading},
	{"memory", (*bench).memory},
	{"hud", (*bench).hud},
	{"recipes", (*bench).recipes},
	{"rank", (*bench).rank},
	{"drive", (*bench).drive},
	{"attach", (*bench).attach},
}

func main() {
	command := &cli.Command{
		Name:  "bench",
		Usage: "measure Gateway beside other browser tools, and alone under load",
		ArgsUsage: "[race] [apps] [floor] [scale] [soak] [sessions] [extract] [reading] [memory] [hud] [recipes] " +
			"[rank] [drive] [attach]",
		Flags: []cli.Flag{
			&cli.IntFlag{
				Name:    "rounds",
				Value:   3,
				Usage:   "how many samples a median is taken of",
				Sources: cli.EnvVars("BENCH_ROUNDS"),
			},
			&cli.IntFlag{
				Name:  "seed",
				Value: 1,
				Usage: "the random seed for the page edits in recipes and for the episodes in drive",
			},
			&cli.StringFlag{
				Name:    "bin",
				Value:   "bin",
				Usage:   "the folder with Gateway's commands",
				Sources: cli.EnvVars("GW_BIN"),
			},
			&cli.StringFlag{
				Name:    "peers",
				Value:   ".tools/peers",
				Usage:   "the folder that the peers are installed into",
				Sources: cli.EnvVars("BENCH_PEERS"),
			},
			&cli.StringFlag{
				Name:    "corpora",
				Usage:   "the folder with the labelled corpora; without it, the parts reading, memory and rank are left out",
				Sources: cli.EnvVars("BENCH_CORPORA"),
			},
			&cli.StringFlag{Name: "models", Value: ".tools/models", Usage: "the folder that gw-model has pulled into"},
		},
		Action: run,
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := command.Run(ctx, os.Args)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// newBench reads the flags. The caller sets the browser and the site.
func newBench(command *cli.Command) (*bench, error) {
	b := &bench{rounds: command.Int("rounds"), seed: command.Int("seed")}
	if b.rounds < 1 {
		return nil, fmt.Errorf("--rounds is %d: give 1 or more", b.rounds)
	}
	// The paths must be absolute, since each tool runs in a temporary folder.
	folders := map[string]*string{"bin": &b.binaries, "peers": &b.peers, "models": &b.models}
	if command.String("corpora") != "" {
		folders["corpora"] = &b.corpora
	}
	for flag, folder := range folders {
		absolute, err := filepath.Abs(command.String(flag))
		if err != nil {
			return nil, err
		}
		*folder = absolute
	}
	return b, nil
}

// run runs the parts that the arguments name, or all parts if there are no arguments.
func run(ctx context.Context, command *cli.Command) error {
	wanted := command.Args().Slice()
	for _, name := range wanted {
		if !slices.ContainsFunc(parts, func(p part) bool { return p.name == name }) {
			return fmt.Errorf("there is no part %q: use %s", name, command.ArgsUsage)
		}
	}
	b, err := newBench(command)
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "gateway-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	b.browser, err = browsertest.LoopbackBrowser(folder)
	if err != nil {
		return err
	}
	b.site = newSite(b.peers)
	defer b.site.Close()

	fmt.Println(describeMachine(b.browser))
	for _, p := range parts {
		if len(wanted) > 0 && !slices.Contains(wanted, p.name) {
			continue
		}
		if err := p.run(b, ctx); err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
	}
	return nil
}

// progress prints a line on standard error, apart from the results on standard output.
func progress(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }
