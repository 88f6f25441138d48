package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	soakNavigations = 1000
	// idleTime is how long processor use is measured after the navigations.
	idleTime = 20 * time.Second
	// sessionTime is how long concurrent sessions submit forms.
	sessionTime = 10 * time.Second
)

// soak looks for leaks over many navigations. Each page has a cross-site frame, so each navigation creates and
// destroys a renderer process and a DevTools session.
func (b *bench) soak(ctx context.Context) error {
	m := b.newMCP(newRunner(ctx))
	printHeader(
		"A long run",
		"navigations",
		"host memory, MiB",
		"its heap, MiB",
		"goroutines",
		"protocol sessions",
		"browser memory, MiB",
	)
	for count := 1; count <= soakNavigations && m.err == nil; count++ {
		view := m.open(fmt.Sprint(b.site.URL, "/framed?", count))
		m.check(strings.Contains(view, `"Book"`), "the frame is not in the view")
		if count == 100 || count%250 == 0 {
			used := m.health().Resources
			hostPID := m.pids()[1:] // The first ID is gw-mcp's.
			own, browser := processTree(hostPID)
			printFigures(
				figure(float64(count)),
				residentMiB(own),
				float64(used.HeapBytes)/mebibyte,
				float64(used.Goroutines),
				float64(used.CDPSessions),
				proportionalMiB(browser),
			)
		}
	}
	if m.err == nil {
		time.Sleep(warmUpTime)
		own, _ := processTree(m.pids())
		before := cpuMillis(own)
		time.Sleep(idleTime)
		used := cpuMillis(own) - before
		fmt.Printf("\nIdle for %s afterwards, the host and gw-mcp used %.0f ms of processor time.\n", idleTime, used)
	}
	m.stop()
	return m.err
}

// sessions measures throughput and memory as more and more agents share one browser.
func (b *bench) sessions(ctx context.Context) error {
	printHeader(
		"Sessions at once",
		"sessions",
		"forms a second",
		"median form, ms",
		"host memory, MiB",
		"browser memory, MiB",
	)
	for _, count := range []int{1, 2, 4, 8} {
		if err := b.runSessions(ctx, count); err != nil {
			return err
		}
	}
	return nil
}

// runSessions has count agents, each in its own session, open and submit the form repeatedly. It prints one row.
func (b *bench) runSessions(ctx context.Context, count int) error {
	owner := b.newCLI(newRunner(ctx))
	agents := make([]*trial, count)
	for i := range agents {
		r := &runner{
			ctx:    ctx,
			folder: owner.folder,
			env:    append(slices.Clone(owner.env), fmt.Sprint("GW_SESSION=agent-", i)),
		}
		// Each agent gets its own site, so that its submissions can be checked apart from the others.
		g := &gatewayCLI{runner: r, binaries: b.binaries}
		agents[i] = &trial{runner: r, samples: samples{}, tool: g, site: newSite(b.peers)}
		defer agents[i].site.Close()
		agents[i].tool.open("about:blank")
	}
	time.Sleep(warmUpTime)
	var working sync.WaitGroup
	millis := timed(func() {
		deadline := time.Now().Add(sessionTime)
		for _, t := range agents {
			working.Go(func() {
				for t.err == nil && time.Now().Before(deadline) {
					view := t.tool.open(t.site.URL + "/form")
					t.timeForm(view, formRow)
				}
			})
		}
		working.Wait()
	})
	own, browser := processTree(owner.pids())
	all := samples{}
	var failures error
	for _, t := range agents {
		all[formRow] = append(all[formRow], t.samples[formRow]...)
		failures = errors.Join(failures, t.err)
	}
	formsPerSecond := float64(len(all[formRow])) / (millis / 1000)
	printFigures(fmt.Sprint(count), formsPerSecond, all.median(formRow), residentMiB(own), proportionalMiB(browser))
	owner.stop()
	return errors.Join(failures, owner.err)
}
