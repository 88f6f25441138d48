package main

import (
	"context"
	"fmt"
	"strings"
)

// The sizes of table that are measured, in rows: next to none, then 20,000, 30,000 and 200,000 elements.
var tableRows = []int{10, 3334, 5000, 33334}

// scale shows which costs grow with the page. Each size gets a new host, so that its memory is that page's alone.
func (b *bench) scale(ctx context.Context) error {
	rows := []string{
		"navigate, ms", "default view, ms", "click, ms", "find by name, ms", "region by selector, ms", "whole view, ms",
		"host memory, MiB", "browser memory, MiB", "of that, added by the whole view, MiB",
	}
	columns := []string{"elements"}
	all := []samples{}
	for _, size := range tableRows {
		measured := samples{}
		for round := range b.rounds {
			progress("scale, round %d: %d rows", round+1, size)
			s := b.shell(newRunner(ctx))
			values := b.measureTable(s, size)
			s.stop()
			if s.err != nil {
				return s.err
			}
			for i, row := range rows {
				measured.add(row, values[i])
			}
		}
		columns = append(columns, figure(float64(size*elementsInRow)))
		all = append(all, measured)
	}
	printHeader("Large pages", columns...)
	printMedians(rows, all...)
	return nil
}

// measureTable returns a value for each row of scale's table.
func (b *bench) measureTable(s *shell, size int) (values []float64) {
	last := fmt.Sprintf(`"Edit %d"`, size)
	expect := func(want string, command func() string) {
		var got string
		values = append(values, timed(func() { got = command() }))
		s.check(strings.Contains(got, want), "%s is not in %.200q", want, got)
	}
	s.open(b.site.URL + "/buttons")
	expect(`"Edit 1"`, func() string { return s.open(fmt.Sprint(b.site.URL, "/table/", size)) })
	expect(`"Edit 1"`, func() string { return s.view(false) })
	t := &turn{runner: s.runner, samples: samples{}, tool: s}
	t.clickRepeatedly("Now", clickTime)
	values = append(values, t.median(clickTime))
	expect(last, func() string { return s.gw("observe", "find", "--name", strings.Trim(last, `"`)) })
	expect(last, func() string { return s.gw("observe", "--region", fmt.Sprint("#row", size)) })
	_, browser := family(s.pids())
	before := sharedOutMiB(browser)
	expect(last, func() string { return s.view(true) })
	own, browser := family(s.pids())
	after := sharedOutMiB(browser)
	return append(values, residentMiB(own), after, after-before)
}
