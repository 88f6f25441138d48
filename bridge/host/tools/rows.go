package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/net/html"

	"gateway/bridge/extract/dom"
	"gateway/bridge/extract/format"
	"gateway/bridge/extract/rows"
	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

const (
	defaultRows = 200
	// A list with more rows than this is data, not something to click through, and its rows get no marks.
	mostMarkedRows = 500
	longestRowText = 400
)

// rowLimit has no default for what goes to a file.
func rowLimit(given *int, otherwise int, out catalog.Output) int {
	if out.ToFile() {
		otherwise = 0
	}
	return orDefault(given, otherwise)
}

// budgetFor sets none for a caller who has said how many rows it wants.
func budgetFor(limit *int) int {
	if limit != nil {
		return 0
	}
	return rowsBudget
}

func extractTables(p *dom.Page, args catalog.ExtractArgs, out output, result *catalog.Extracted) error {
	roots, err := rows.Roots(p, args.Narrowed())
	if err != nil {
		return err
	}
	sets := rows.Tables(p, roots)
	if err := rows.CheckSize(sets...); err != nil {
		return err
	}
	var tables []format.Table
	for i, set := range sets {
		table := set.Table()
		if limit := rowLimit(args.Limit, defaultRows, args.Output); limit > 0 && len(table.Rows) > limit {
			result.Note(
				fmt.Sprintf(
					"table %d has %d rows, and these are the first %d: ask for it alone, with nth",
					i+1,
					len(table.Rows),
					limit,
				),
			)
			table.Rows = table.Rows[:limit]
		}
		grid := catalog.Grid{Index: &i, Caption: table.Name, Count: len(table.Rows), Headers: table.Headers}
		if !args.Save && args.Format == "" {
			grid.Records = table.Records()
		}
		tables = append(tables, table)
		result.Tables = append(result.Tables, grid)
	}
	result.Count = len(tables)
	if len(tables) == 0 {
		return rows.NoneFound(p, "no table was found")
	}
	out.Budget = new(orDefault(out.Budget, budgetFor(args.Limit)))
	result.Written, err = out.tables(tables...)
	return err
}

func extractRows(
	ctx context.Context,
	p *dom.Page,
	args catalog.ExtractArgs,
	out output,
	result *catalog.Extracted,
) error {
	wanted, err := rowsWanted(args.Kind, args.Rows)
	if err != nil {
		return err
	}
	set, err := rows.Find(p, wanted)
	if err != nil {
		return err
	}
	table := set.Table()
	limit := rowLimit(args.Limit, defaultRows, args.Output)
	var marks []int
	if args.Kind == "list" && args.Format == "" && args.File == "" && !out.ToFile() && len(set.Rows) <= mostMarkedRows {
		marks, err = p.Marks(ctx, controlsOf(set.Rows)...)
		if err != nil {
			return err
		}
	}
	written, from, to, err := out.rows(withMarks(table, marks), limit, budgetFor(args.Limit))
	if err != nil {
		return err
	}
	result.Written, result.Total, result.Container = written, len(set.Rows), dom.Describe(set.Container)
	for i, name := range table.Headers {
		if len(args.Fields) > 0 && !slices.ContainsFunc(table.Rows, func(row []string) bool { return row[i] != "" }) {
			result.Note("the field " + name + " is empty in every row")
		}
	}
	if set.Declared > len(set.Rows) {
		result.Note(
			fmt.Sprintf(
				"the page declares %d rows and shows %d: collect_all gets the rest",
				set.Declared,
				len(set.Rows),
			),
		)
	}
	result.Grid = gridOf(args.Kind, set, table, from, to, marks, args.Output)
	return nil
}

func withMarks(table format.Table, marks []int) format.Table {
	if !slices.ContainsFunc(marks, func(mark int) bool { return mark > 0 }) {
		return table
	}
	table.Headers, table.Rows = append(slices.Clip(table.Headers), "mark"), slices.Clone(table.Rows)
	for i, mark := range marks {
		table.Rows[i] = append(slices.Clip(table.Rows[i]), map[bool]string{true: fmt.Sprint(mark)}[mark > 0])
	}
	return table.Named()
}

// controlsOf returns what a click on each row would be for.
func controlsOf(items []rows.Row) (controls []*html.Node) {
	for _, item := range items {
		controls = append(
			controls,
			cmp.Or(dom.First(item.Node, func(n *html.Node) bool { return dom.Has(n, "gw-control") }), item.Node),
		)
	}
	return controls
}

// gridOf leaves out the rows for a caller who has asked for them in a format or a file.
func gridOf(
	kind string,
	set *rows.Set,
	table format.Table,
	from, to int,
	marks []int,
	out catalog.Output,
) catalog.Grid {
	grid := catalog.Grid{Caption: table.Name, Count: to - from, Headers: table.Headers}
	if out.Save || out.Format != "" {
		return grid
	}
	table.Rows = table.Rows[from:to]
	grid.Records = table.Records()
	grid.Rows = make([]any, to-from)
	for i, row := range set.Rows[from:to] {
		item := catalog.Item{Text: textfmt.Truncate(row.Text, longestRowText), Href: row.Href, Aria: row.Aria}
		if marks != nil {
			item.Mark = marks[from+i]
		}
		grid.Rows[i] = item
		if kind == "table" {
			grid.Rows[i] = table.Rows[i]
		}
	}
	return grid
}
