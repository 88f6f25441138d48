package match

import (
	"slices"
	"strings"

	"gateway/libs/catalog"
)

// control makes a control from "ROLE NAME". Its Line identifies it in the tests' expectations.
func control(spec string, changes ...func(*Control)) *Control {
	role, name, _ := strings.Cut(spec, " ")
	actions := map[string][]string{
		"textbox": {"click", "type", "fill"}, "searchbox": {"click", "type", "fill"}, "combobox": {"click", "select"},
		"checkbox": {"click", "check"}, "radio": {"click", "check"},
	}[role]
	if actions == nil {
		actions = []string{"click"}
	}
	c := &Control{Mark: catalog.Mark{Role: role, Name: name, Actions: actions, Line: spec}, Area: "main", Family: role}
	for _, change := range changes {
		change(c)
	}
	return c
}

func underHeading(heading string) func(*Control) {
	return func(c *Control) {
		c.Sections = []string{heading}
		c.Line = c.Line + " @ " + heading
	}
}

func withHints(hints ...string) func(*Control) {
	return func(c *Control) {
		c.Hints = hints
		c.Line = c.Line + " @ " + hints[0]
	}
}

func controls(specs ...string) []*Control {
	var all []*Control
	for _, spec := range specs {
		all = append(all, control(spec))
	}
	return all
}

// table makes the controls in specs once for each row. Cells and headers are separated by "|". In specs, "*" stands
// for the row's first cell.
func table(headers string, specs []string, rows ...string) []*Control {
	var all []*Control
	for i, text := range rows {
		cells := strings.Split(text, "|")
		row := Row{Texts: cells, Names: cells[:1], Item: true, Identifying: true}
		if headers != "" {
			row.Columns = strings.Split(headers, "|")
		}
		for _, spec := range specs {
			c := control(strings.ReplaceAll(spec, "*", cells[0]))
			c.Rows = []Row{row}
			c.Family = spec
			c.RowNumber = i + 1
			c.RowCount = len(rows)
			c.Line += " @ " + cells[0]
			all = append(all, c)
		}
	}
	return all
}

// pageOf makes a page of some controls, which it numbers and lays out in a column.
func pageOf(heading string, groups ...[]*Control) Page {
	page := Page{Heading: heading, Controls: slices.Concat(groups...)}
	for i, c := range page.Controls {
		c.ID = i + 1
		c.Rect = catalog.Rect{Y: float64(20 * i), Width: 10, Height: 10}
		c.Center = catalog.Point{X: 5, Y: c.Rect.Y + 5}
	}
	return page
}

// linesOf joins the Line of each control, for comparing with an expectation.
func linesOf(controls []*Control) string {
	var lines []string
	for _, c := range controls {
		lines = append(lines, c.Line)
	}
	return strings.Join(lines, "; ")
}
