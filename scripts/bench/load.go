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
	idleTime        = 20 * time.Second
	sessionTime     = 10 * time.Second
)

// soak looks for leaks. Each page has a cross-site frame, and so a process and a protocol session that come and go.
func (b *bench) soak(ctx context.Context) error {
	m := b.overMCP(newRunner(ctx))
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
		m.check(
			strings.Contains(m.open(fmt.Sprint(b.site.URL, "/framed?", count)), `"Book"`),
			"the frame is not in the view",
		)
		if count == 100 || count%250 == 0 {
			used := m.health().Resources
			own, browser := family(m.pids()[1:])
			printRow(
				figure(float64(count)),
				figures(
					residentMiB(own),
					float64(used.HeapBytes)/mebibyte,
					float64(used.Goroutines),
					float64(used.CDPSessions),
					sharedOutMiB(browser),
				)...)
		}
	}
	if m.err == nil {
		time.Sleep(warmUp)
		own, _ := family(m.pids())
		before := cpuMillis(own)
		time.Sleep(idleTime)
		fmt.Printf(
			"\nIdle for %s afterwards, the host and gw-mcp used %.0f ms of processor time.\n",
			idleTime,
			cpuMillis(own)-before,
		)
	}
	m.stop()
	return m.err
}

// sessions has several agents share one browser. Each opens the form and sends it, over and over.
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
		if err := b.workTogether(ctx, count); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) workTogether(ctx context.Context, count int) error {
	owner := b.shell(newRunner(ctx))
	agents := make([]*turn, count)
	for i := range agents {
		r := &runner{
			ctx:    ctx,
			folder: owner.folder,
			env:    append(slices.Clone(owner.env), fmt.Sprint("GW_SESSION=agent-", i)),
		}
		// A site for each, so that each is seen to have sent its own form.
		agents[i] = &turn{runner: r, samples: samples{}, tool: &shell{r, b.binaries}, site: newSite()}
		defer agents[i].site.Close()
		agents[i].tool.open("about:blank")
	}
	time.Sleep(warmUp)
	var working sync.WaitGroup
	seconds := timed(func() {
		deadline := time.Now().Add(sessionTime)
		for _, t := range agents {
			working.Go(func() {
				for t.err == nil && time.Now().Before(deadline) {
					t.fillForm(t.tool.open(t.site.URL+"/form"), formTime)
				}
			})
		}
		working.Wait()
	}) / 1000
	own, browser := family(owner.pids())
	all := samples{}
	var failures error
	for _, t := range agents {
		all[formTime], failures = append(all[formTime], t.samples[formTime]...), errors.Join(failures, t.err)
	}
	printRow(
		fmt.Sprint(count),
		figures(float64(len(all[formTime]))/seconds, all.median(formTime), residentMiB(own), sharedOutMiB(browser))...)
	owner.stop()
	return errors.Join(failures, owner.err)
}
