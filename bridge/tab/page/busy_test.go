package page_test

import (
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"gateway/bridge/tab/page"
	"gateway/bridge/tab/page/pagetest"
	"gateway/libs/problem"
)

// The tests in this file run in a synctest bubble, where time.Sleep only advances a fake clock.

func neverAnswer(pagetest.Command) (string, error) { return "", pagetest.ErrNoAnswer }

// runEndlessScript makes the page stop answering probes, while its script time keeps growing.
func runEndlessScript(b *pagetest.Browser) {
	var seconds atomic.Int64
	b.Handle("Runtime.evaluate", neverAnswer)
	b.Handle("Performance.getMetrics", func(pagetest.Command) (string, error) {
		return fmt.Sprintf(`{"metrics": [{"name": "ScriptDuration", "value": %d}]}`, seconds.Add(1)), nil
	})
}

// runEndlessLayout makes the page stop answering probes, in work that cannot be interrupted.
func runEndlessLayout(b *pagetest.Browser) {
	b.Handle("Runtime.evaluate", neverAnswer)
	b.Handle("Performance.getMetrics", neverAnswer)
}

func TestWatchGivesUpOnlyOnABusyPage(t *testing.T) {
	for name, c := range map[string]struct {
		block       func(*pagetest.Browser)
		events      []event
		busyTimeout time.Duration
		want        problem.Code
	}{
		"an idle page":      {block: func(*pagetest.Browser) {}},
		"an endless script": {block: runEndlessScript, want: problem.PageBusy},
		"a longer timeout":  {block: runEndlessScript, busyTimeout: time.Minute},
		"an open dialog":    {block: runEndlessScript, events: []event{openAlert}},
		"a navigation":      {block: runEndlessScript, events: []event{startNavigating}},
		"a long layout":     {block: runEndlessLayout},
		"a synchronous XHR": {
			block: runEndlessLayout, events: []event{request("r", "GET", shop, "XHR")}, want: problem.PageBusy,
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				b := pagetest.New(t)
				c.block(b)
				emit(b, c.events...)
				ctx, cancel := b.Tab.Watch(t.Context(), c.busyTimeout)
				defer cancel()
				time.Sleep(3 * time.Second)
				if err := page.BusyCause(ctx); err != nil {
					t.Errorf("gave up within 3 s: %v", err)
				}
				time.Sleep(2 * time.Second)
				if got := codeOf(page.BusyCause(ctx)); got != c.want {
					t.Errorf("after 5 s the cause is %q, want %q", got, c.want)
				}
			})
		})
	}
}

func TestStopScripts(t *testing.T) {
	for name, c := range map[string]struct {
		block       func(*pagetest.Browser)
		unstoppable bool
		want        page.Stopped
		wantStops   int
	}{
		"an idle page":  {block: func(*pagetest.Browser) {}},
		"a long layout": {block: runEndlessLayout},
		"an extension":  {block: runEndlessScript, unstoppable: true},
		"a script that keeps restarting": {
			block:     runEndlessScript,
			want:      page.Stopped{Script: true, Timers: true, KeepsRestarting: true},
			wantStops: 4,
		},
		"a script that stops": {
			block: func(b *pagetest.Browser) {
				runEndlessScript(b)
				b.Handle("Runtime.terminateExecution", func(pagetest.Command) (string, error) {
					b.Handle("Performance.getMetrics", func(pagetest.Command) (string, error) {
						return "", errors.New("no script is running")
					})
					return "{}", nil
				})
			},
			want:      page.Stopped{Script: true},
			wantStops: 1,
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				b := pagetest.New(t)
				b.Tab.Unstoppable = c.unstoppable
				c.block(b)
				got := b.Tab.StopScripts(t.Context())
				stops := len(b.TakeCommands("Runtime.terminateExecution"))
				if got != c.want || stops != c.wantStops {
					t.Errorf("got %+v after %d stops, want %+v after %d", got, stops, c.want, c.wantStops)
				}
			})
		})
	}
}
