package main

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/tiktoken-go/tokenizer"
)

// The rows of the race. Those with %s are for each document.
const (
	coldStart   = "cold start to first view, ms"
	trivialCall = "trivial call, ms"
	formTime    = "ten-field form, ms"
	watchedTime = "the same with listeners for keys and input, ms"
	clickTime   = "click to its effect, ms"
	fetchTime   = "the same after a 200 ms fetch, ms"
	fetchReads  = "views read for that"
	ownMemory   = "own memory after all pages, MiB"
	navigation  = "navigate, %s, ms"
	wholeTime   = "whole view, %s, ms"
	wholeBytes  = "whole view, %s, bytes"
	wholeTokens = "whole view, %s, tokens"
	firstView   = "default view, %s, ms"
)

const (
	trivialCalls = 9
	clicks       = 5
	// A browser that has just started is still busy.
	warmUp = time.Second
)

type entrant struct {
	name  string
	start func(*runner) tool
	samples
}

// ours is how many of the entrants, from the first, are Gateway.
const ours = 2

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
		{
			"gw",
			func(r *runner) tool { return b.shell(r) },
			samples{},
		},
		{"gw-mcp", func(r *runner) tool { return b.overMCP(r) }, samples{}},
		{
			"agent-browser",
			b.agentBrowser,
			samples{},
		},
		{"Playwright MCP", b.playwright, samples{}},
		{"DevTools MCP", b.devTools, samples{}},
	}
	// They take turns, each round in another order, so that noise falls on all alike.
	for round := range b.rounds {
		for i := range entrants {
			at := (i + round) % len(entrants)
			progress("race, round %d: %s", round+1, entrants[at].name)
			t := &turn{runner: newRunner(ctx), samples: entrants[at].samples, site: b.site, codec: codec}
			t.take(entrants[at].start, at < ours)
			if t.err != nil {
				return fmt.Errorf("%s: %w", entrants[at].name, t.err)
			}
		}
	}
	printRace(entrants)
	return nil
}

// turn is one tool's go at everything. Each piece of work is checked to have been done.
type turn struct {
	*runner
	samples
	tool  tool
	site  *site
	codec tokenizer.Codec
}

func (t *turn) take(start func(*runner) tool, hasBudget bool) {
	var view string
	t.add(coldStart, timed(func() {
		t.tool = start(t.runner)
		t.tool.open(t.site.URL + "/form")
		view = t.tool.view(false)
	}))
	defer t.tool.stop()
	time.Sleep(warmUp)
	for range trivialCalls {
		t.add(trivialCall, timed(func() { t.tool.tabs() }))
	}
	t.fillForm(view, formTime)
	t.tool.open(t.site.URL + "/form/watched")
	t.fillForm(t.tool.view(false), watchedTime)
	t.tool.open(t.site.URL + "/buttons")
	t.clickRepeatedly("Now", clickTime)
	t.clickRepeatedly("Fetched", fetchTime)
	for _, d := range documents {
		t.read(d, hasBudget)
	}
	own, _ := family(t.tool.pids())
	t.add(ownMemory, residentMiB(own))
}

func (t *turn) fillForm(view, row string) {
	var marks, want, got []string
	for _, f := range form {
		marks = append(marks, t.tool.mark(view, f.role, f.label))
		want = append(want, f.value)
	}
	button := t.tool.mark(view, "button", "Book")
	t.add(row, timed(func() {
		t.tool.submit(marks, button)
		if t.err == nil {
			select {
			case got = <-t.site.submitted:
			case <-time.After(5 * time.Second):
			}
		}
	}))
	t.check(slices.Equal(got, want), "the form sent %q", got)
}

// clickRepeatedly times clicks on a button that counts them, until the tool has shown the new count.
func (t *turn) clickRepeatedly(label, row string) {
	view := t.tool.view(false)
	for count := range clicks {
		mark := t.tool.mark(view, "button", fmt.Sprint(label, " ", count))
		reads := 1.0
		t.add(row, timed(func() {
			for view = t.tool.click(mark); t.err == nil && !strings.Contains(view, fmt.Sprint(label, " ", count+1)); reads++ {
				view = t.tool.view(false)
				t.check(reads < 1000, "the click on %s had no effect", label)
			}
		}))
		if row == fetchTime {
			t.add(fetchReads, reads)
		}
	}
}

func (t *turn) read(d document, hasBudget bool) {
	row := func(format string) string { return fmt.Sprintf(format, d.label) }
	// Leaving the last page is not this one's cost.
	t.tool.open("about:blank")
	t.add(row(navigation), timed(func() { t.tool.open(t.site.URL + d.path) }))
	var view string
	t.add(row(wholeTime), timed(func() { view = t.tool.view(true) }))
	t.check(strings.Contains(view[len(view)*3/4:], d.end), "the view of %s does not reach its end", d.label)
	t.add(row(wholeBytes), float64(len(view)))
	if len(t.samples[row(wholeTokens)]) == 0 {
		tokens, err := t.codec.Count(view)
		t.check(err == nil, "%v", err)
		t.add(row(wholeTokens), float64(tokens))
	}
	if hasBudget {
		t.tool.open("about:blank")
		t.tool.open(t.site.URL + d.path)
		t.add(row(firstView), timed(func() { t.tool.view(false) }))
	}
}

func printRace(entrants []entrant) {
	columns := []string{"median"}
	for _, e := range entrants {
		columns = append(columns, e.name)
	}
	printHeader("Beside the peers", append(columns, "gw ÷ best", "gw-mcp ÷ best", "target")...)
	medians := func(row string) (values []float64) {
		for _, e := range entrants {
			values = append(values, e.median(row))
		}
		return values
	}
	best := func(row string) float64 { return slices.Min(medians(row)[ours:]) }
	compare := func(row string, shellBase, mcpBase float64, target string) {
		values := medians(row)
		printRow(
			row,
			append(
				figures(values...),
				fmt.Sprintf("%.2f", values[0]/shellBase),
				fmt.Sprintf("%.2f", values[1]/mcpBase),
				target,
			)...)
	}
	toBest := func(row, target string) { compare(row, best(row), best(row), target) }
	eachDocument := func(format string, do func(row string)) {
		for _, d := range documents {
			do(fmt.Sprintf(format, d.label))
		}
	}

	toBest(coldStart, "1.1")
	// A command is compared with the one peer that is a command, and a server with the servers.
	compare(trivialCall, medians(trivialCall)[ours], slices.Min(medians(trivialCall)[ours+1:]), "1.25, 1.0")
	toBest(clickTime, "1.0")
	toBest(fetchTime, "1.15")
	toBest(fetchReads, "1.0")
	toBest(formTime, "0.7")
	toBest(watchedTime, "")
	eachDocument(navigation, func(row string) { toBest(row, "1.1") })
	eachDocument(wholeTime, func(row string) { toBest(row, "0.2") })
	stdtypes := best(fmt.Sprintf(wholeTime, "stdtypes"))
	eachDocument(firstView, func(row string) { compare(row, stdtypes, stdtypes, "0.1") })
	for _, size := range []string{wholeBytes, wholeTokens} {
		mean := fmt.Sprintf(size, "geometric mean")
		for _, e := range entrants {
			logs := 0.0
			eachDocument(size, func(row string) { logs += math.Log(e.median(row)) })
			e.add(mean, math.Exp(logs/float64(len(documents))))
		}
		toBest(mean, map[string]string{wholeBytes: "0.5"}[size])
	}
	toBest(ownMemory, "60 MiB")
	fmt.Printf("\nThe peers: %s. Tokens are o200k_base.\n", strings.Join(peerPackages, ", "))
}
