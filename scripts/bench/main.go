// Command bench measures Gateway beside other browser tools, and alone under load. It prints Markdown.
// It is run from the repository's root, after "make build", on an otherwise idle machine.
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

// bench is what every measurement shares.
type bench struct {
	site                     *site
	binaries, peers, browser string
	corpora, models          string
	rounds, seed             int
}

type part struct {
	name string
	run  func(*bench, context.Context) error
}

var parts = []part{
	{"race", (*bench).race},
	{"scale", (*bench).scale},
	{"soak", (*bench).soak},
	{"sessions", (*bench).sessions},
	{"extract", (*bench).extract},
	{"memory", (*bench).memory},
	{"hud", (*bench).hud},
	{"recipes", (*bench).recipes},
	{"rank", (*bench).rank},
	{"drive", (*bench).drive},
	{"attach", (*bench).attach},
}

func main() {
	command := &cli.Command{
		Name: "bench", Usage: "measure Gateway beside other browser tools, and alone under load",
		ArgsUsage: "[race] [scale] [soak] [sessions] [extract] [memory] [hud] [recipes] [rank] [drive] [attach]",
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
				Usage: "of the edits that recipes are replayed after, and of the episodes that are driven",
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
				Value:   "../shared/corpora",
				Usage:   "the folder with the labelled corpora",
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

func run(ctx context.Context, command *cli.Command) (err error) {
	wanted := command.Args().Slice()
	for _, name := range wanted {
		if !slices.ContainsFunc(parts, func(p part) bool { return p.name == name }) {
			return fmt.Errorf("there is no part %q: use %s", name, command.ArgsUsage)
		}
	}
	b := &bench{rounds: command.Int("rounds"), seed: command.Int("seed")}
	if b.rounds < 1 {
		return fmt.Errorf("--rounds is %d: give 1 or more", b.rounds)
	}
	for flag, path := range map[string]*string{"bin": &b.binaries, "peers": &b.peers, "corpora": &b.corpora, "models": &b.models} {
		*path, err = filepath.Abs(command.String(flag))
		if err != nil {
			return err
		}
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
	b.site = newSite()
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

func progress(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }
