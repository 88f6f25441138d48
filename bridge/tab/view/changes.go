package view

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"gateway/bridge/tab/page"
)

const (
	// What has gone is of less use than what has come, so less is said of it.
	mostGoneLines   = 8
	longestGoneLine = 160
	longestLine     = 4000
)

// Changes is how two views differ.
type Changes struct {
	Gone []Line
	// Now are the lines that came, changed or moved, in the later view's order.
	Now []Change
}

// Change is a line of the later view, with its sign: + if it came, ~ if it changed or moved.
type Change struct {
	Line
	Sign string
}

// Empty reports whether the views are the same.
func (c Changes) Empty() bool { return len(c.Gone)+len(c.Now) == 0 }

// Compare finds what came, went and changed.
func Compare(before, after []Line) Changes {
	gone, came := difference(before, after)
	// A line that went and came has moved. One that has the same marks as another has changed.
	unclaimed := map[Line]int{}
	for _, line := range gone {
		unclaimed[identity(line)]++
	}
	var changes Changes
	claimed := map[Line]int{}
	for _, line := range came {
		sign := "+"
		id := identity(line)
		if unclaimed[id] > 0 {
			sign = "~"
			unclaimed[id]--
			claimed[id]++
		}
		changes.Now = append(changes.Now, Change{line, sign})
	}
	for _, line := range gone {
		if id := identity(line); claimed[id] > 0 {
			claimed[id]--
		} else {
			changes.Gone = append(changes.Gone, line)
		}
	}
	return changes
}

func identity(line Line) Line {
	if refs := page.Refs(line.Text); len(refs) > 0 {
		return Line{line.Doc, wrapSign + fmt.Sprint(refs)}
	}
	return line
}

// difference returns the lines outside a longest common subsequence. Lines that only one side has
// are set aside first, which keeps the search exact on pages that have changed a great deal.
func difference(before, after []Line) (gone, came []Line) {
	names := map[Line]string{}
	for _, line := range before {
		names[line] = ""
	}
	for i, line := range after {
		if name, shared := names[line]; shared && name == "" {
			names[line] = strconv.Itoa(i)
		}
	}
	common := func(lines []Line) (sequence []string, at []int, kept []bool) {
		kept = make([]bool, len(lines))
		for i, line := range lines {
			kept[i] = names[line] != ""
			if kept[i] {
				sequence = append(sequence, names[line])
				at = append(at, i)
			}
		}
		return sequence, at, kept
	}
	old, oldAt, stayed := common(before)
	now, nowAt, wasThere := common(after)
	for _, edit := range lcs.DiffLines(old, now) {
		for _, i := range oldAt[edit.Start:edit.End] {
			stayed[i] = false
		}
		for _, i := range nowAt[edit.ReplStart:edit.ReplEnd] {
			wasThere[i] = false
		}
	}
	rest := func(lines []Line, kept []bool) (out []Line) {
		for i, line := range lines {
			if !kept[i] && strings.TrimSpace(line.Text) != "" {
				out = append(out, line)
			}
		}
		return out
	}
	return rest(before, stayed), rest(after, wasThere)
}

// Also adds lines that are known to have changed, though what they were is not.
func (c Changes) Also(lines []Line) Changes {
	for _, line := range lines {
		c.Now = append(c.Now, Change{line, "~"})
	}
	return c
}

// Without leaves out the lines with a mark that later changes have touched.
func (c Changes) Without(later Changes) Changes {
	touched := slices.Clone(later.Gone)
	for _, change := range later.Now {
		touched = append(touched, change.Line)
	}
	c.Now = slices.DeleteFunc(c.Now, func(change Change) bool {
		return slices.ContainsFunc(touched, func(line Line) bool {
			return line.Doc == change.Doc &&
				slices.ContainsFunc(
					page.Refs(line.Text),
					func(ref int) bool { return slices.Contains(page.Refs(change.Text), ref) },
				)
		})
	})
	return c
}

// Arrivals keeps only the lines that came or changed, for when the others have merely scrolled away.
func (c Changes) Arrivals() Changes { return Changes{Now: c.Now} }

// Show writes the changes within a budget of characters, numbering the marks that it shows.
func (c Changes) Show(budget int) []string {
	var out []string
	for _, line := range c.Gone[:min(len(c.Gone), mostGoneLines)] {
		out = append(out, "- "+line.Doc.RenderRemoved(shorten(line.Text, longestGoneLine)))
	}
	if more := len(c.Gone) - mostGoneLines; more > 0 {
		out = append(out, fmt.Sprintf("- … and %d more lines", more))
	}
	budget -= len(strings.Join(out, "\n")) + footerRoom
	for i, change := range c.Now {
		text := shorten(change.Text, longestLine)
		budget -= change.Doc.Tab.Ruler().Width(change.Doc, text) + 3
		if budget < 0 {
			return append(out, fmt.Sprintf("… and %d more lines: observe shows them", len(c.Now)-i))
		}
		out = append(out, change.Sign+" "+change.Doc.Show(text))
	}
	return slices.Clip(out)
}

func shorten(text string, most int) string {
	end := max(safeCut(text, most), page.MarkEnd(text))
	if end == len(text) {
		return text
	}
	return text[:end] + "…"
}
