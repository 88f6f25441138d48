package main

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tiktoken-go/tokenizer"
)

// entrant is a tool in the race, with its results from all rounds.
type entrant struct {
	name  string
	start func(*runner) tool
	samples
}

// The positions of the entrants. Gateway comes first, then the peer that is a command, then the peers that are servers.
const (
	cliEntrant = iota
	mcpEntrant
	firstPeer
	firstServerPeer
)

// race runs the same trial with Gateway and with each peer, and prints the medians side by side.
func (b *bench) race(ctx context.Context) error {
	if err := checkManuals(); err != nil {
		return err
	}
	if err := b.installPeers(ctx); err != nil {
		return err
	}
	codec, err := tokenizer.Get(tokenizer.O200kBase)
	if err != nil {
		return err
	}
	entrants := []entrant{
		{"gw", func(r *runner) tool { return b.newCLI(r) }, samples{}},
		{"gw-mcp", func(r *runner) tool { return b.newMCP(r) }, samples{}},
		{"agent-browser", b.newAgentBrowser, samples{}},
		{"Playwright MCP", b.newPlaywright, samples{}},
		{"DevTools MCP", b.newDevTools, samples{}},
	}
	// Each round starts with another entrant, so that noise affects all of them alike.
	for round := range b.rounds {
		for i := range entrants {
			position := (i + round) % len(entrants)
			e := entrants[position]
			progress("race, round %d: %s", round+1, e.name)
			t := &trial{runner: newRunner(ctx), samples: e.samples, site: b.site, codec: codec}
			isGateway := position < firstPeer
			t.measureAll(e.start, isGateway)
			if t.err != nil {
				return fmt.Errorf("%s: %w", e.name, t.err)
			}
		}
	}
	raceResults(entrants).print()
	return nil
}

// raceResults is the entrants after all rounds.
type raceResults []entrant

func (r raceResults) print() {
	header := []string{"median"}
	for _, e := range r {
		header = append(header, e.name)
	}
	header = append(header, "gw ÷ best", "gw-mcp ÷ best", "target")
	printHeader("Beside the peers", header...)

	r.printAgainstBest(coldStartRow, "1.1")
	// The trivial call compares gw with the peer that is a command, and gw-mcp with the peers that are servers.
	trivial := r.medians(trivialCallRow)
	r.printAgainst(trivialCallRow, trivial[firstPeer], slices.Min(trivial[firstServerPeer:]), "1.15, 1.0")
	r.printAgainstBest(clickRow, "0.8")
	r.printAgainstBest(fetchClickRow, "1.0")
	r.printAgainstBest(fetchViewsRow, "1.0")
	r.printAgainstBest(appClickRow, "")
	r.printAgainstBest(formRow, "0.7")
	r.printAgainstBest(watchedFormRow, "")
	for _, d := range documents {
		r.printAgainstBest(d.row(navigateRow), "1.1")
	}
	for _, d := range documents {
		r.printAgainstBest(d.row(wholeViewRow), d.target)
	}
	// The peers have no shortened view, so Gateway's default views are compared with one fixed whole view.
	stdtypes := r.bestPeer(fmt.Sprintf(wholeViewRow, "stdtypes"))
	for _, d := range documents {
		r.printAgainst(d.row(defaultViewRow), stdtypes, stdtypes, "0.04")
	}
	r.printGeometricMean(viewBytesRow, "0.5")
	r.printGeometricMean(viewTokensRow, "")
	r.printAgainstBest(ownMemoryRow, "60 MiB")
	fmt.Printf("\nThe peers: %s. Tokens are o200k_base.\n", strings.Join(peerPackages, ", "))
}

// medians returns each entrant's median for a row.
func (r raceResults) medians(row string) []float64 {
	var values []float64
	for _, e := range r {
		values = append(values, e.median(row))
	}
	return values
}

// bestPeer returns the lowest median of any peer for a row.
func (r raceResults) bestPeer(row string) float64 { return slices.Min(r.medians(row)[firstPeer:]) }

// printAgainst prints a row's medians, the ratios of gw to cliBase and of gw-mcp to mcpBase, and the target.
func (r raceResults) printAgainst(row string, cliBase, mcpBase float64, target string) {
	medians := r.medians(row)
	cells := figures(medians...)
	cells = append(cells, ratio(medians[cliEntrant], cliBase), ratio(medians[mcpEntrant], mcpBase), target)
	printRow(row, cells...)
}

func (r raceResults) printAgainstBest(row, target string) {
	best := r.bestPeer(row)
	r.printAgainst(row, best, best, target)
}

// printGeometricMean prints one row that summarises a per-document row over all documents.
func (r raceResults) printGeometricMean(rowFormat, target string) {
	meanRow := fmt.Sprintf(rowFormat, "geometric mean")
	for _, e := range r {
		logSum := 0.0
		for _, d := range documents {
			logSum += math.Log(e.median(d.row(rowFormat)))
		}
		e.add(meanRow, math.Exp(logSum/float64(len(documents))))
	}
	r.printAgainstBest(meanRow, target)
}
