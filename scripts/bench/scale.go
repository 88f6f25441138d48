package main

import (
	"context"
	"fmt"
	"strings"
)

// tableSizes are the measured tables, in rows. They have 60, and about 20,000, 30,000 and 200,000 elements.
var tableSizes = []int{10, 3334, 5000, 33334}

// The rows of the scale part's results.
const (
	scaleNavigateRow      = "navigate, ms"
	scaleDefaultViewRow   = "default view, ms"
	scaleClickRow         = "click, ms"
	scaleFindRow          = "find by name, ms"
	scaleRegionRow        = "region by selector, ms"
	scaleWholeViewRow     = "whole view, ms"
	scaleHostMemoryRow    = "host memory, MiB"
	scaleBrowserMemoryRow = "browser memory, MiB"
	scaleViewMemoryRow    = "of that, added by the whole view, MiB"
)

// scale shows which costs grow with the size of a page. Each page gets a new host, so that the memory use is that
// page's alone.
func (b *bench) scale(ctx context.Context) error {
	header := []string{"elements"}
	var columns []samples
	for _, size := range tableSizes {
		measured := samples{}
		for round := range b.rounds {
			progress("scale, round %d: %d rows", round+1, size)
			g := b.newCLI(newRunner(ctx))
			b.measureTable(g, size, measured)
			g.stop()
			if g.err != nil {
				return g.err
			}
		}
		header = append(header, figure(float64(size*elementsPerRow)))
		columns = append(columns, measured)
	}
	rows := []string{
		scaleNavigateRow, scaleDefaultViewRow, scaleClickRow, scaleFindRow, scaleRegionRow, scaleWholeViewRow,
		scaleHostMemoryRow, scaleBrowserMemoryRow, scaleViewMemoryRow,
	}
	printHeader("Large pages", header...)
	printMedians(rows, columns...)
	return nil
}

// measureTable opens a table with size rows, and adds one sample to each row of the results.
func (b *bench) measureTable(g *gatewayCLI, size int, measured samples) {
	// timeCommand also checks that the command's output has the named button.
	timeCommand := func(row, button string, command func() string) {
		var output string
		measured.add(row, timed(func() { output = command() }))
		want := `"` + button + `"`
		g.check(strings.Contains(output, want), "%s is not in %.200q", want, output)
	}
	const firstButton = "Edit 1"
	lastButton := fmt.Sprint("Edit ", size)
	lastRow := fmt.Sprint("#row", size)

	g.open(b.site.URL + "/buttons")
	timeCommand(scaleNavigateRow, firstButton, func() string { return g.open(fmt.Sprint(b.site.URL, "/table/", size)) })
	timeCommand(scaleDefaultViewRow, firstButton, func() string { return g.view(false) })
	clicks := &trial{runner: g.runner, samples: samples{}, tool: g}
	clicks.timeClicks("Now", clickRow)
	measured.add(scaleClickRow, clicks.median(clickRow))
	timeCommand(scaleFindRow, lastButton, func() string { return g.gw("observe", "find", "--name", lastButton) })
	timeCommand(scaleRegionRow, lastButton, func() string { return g.gw("observe", "--region", lastRow) })

	_, browser := processTree(g.pids())
	before := proportionalMiB(browser)
	timeCommand(scaleWholeViewRow, lastButton, func() string { return g.view(true) })
	own, browser := processTree(g.pids())
	after := proportionalMiB(browser)
	measured.add(scaleHostMemoryRow, residentMiB(own))
	measured.add(scaleBrowserMemoryRow, after)
	measured.add(scaleViewMemoryRow, after-before)
}
