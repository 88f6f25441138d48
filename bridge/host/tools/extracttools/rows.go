package extracttools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"golang.org/x/net/html"

	"gateway/bridge/extract/dom"
	"gateway/bridge/extract/format"
	"gateway/bridge/extract/rows"
	"gateway/bridge/host/tools"
	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

const (
	defaultRowLimit = 200
	// RowsBudget is the default size of a reply of rows, in characters. It fits defaultRowLimit rows of usual length.
	RowsBudget = 60_000
	// maxMarkedRows is the longest list whose rows get marks. A longer list is data, not something to click through.
	maxMarkedRows = 500
	maxRowChars   = 400
)

// limitFor returns the caller's limit, or else the fallback. Output to a file has no limit, or 0, by default.
func limitFor(given *int, fallback int, out catalog.Output) int {
	if out.ToFile() {
		fallback = 0
	}
	return tools.OrDefault(given, fallback)
}

func (e extraction) rowLimit() int { return limitFor(e.args.Limit, defaultRowLimit, e.args.Output) }

// budgetFor returns the default budget of a reply of rows. A caller who says how many rows it wants gets no budget.
func budgetFor(limit *int) int {
	if limit != nil {
		return 0
	}
	return RowsBudget
}

// RowsQuery turns a call's arguments into a query for the rows extractor. It fails if the fields do not parse.
func RowsQuery(kind string, args catalog.RowSelection) (rows.Query, error) {
	fields, err := rows.ParseFields(args.Fields)
	query := rows.Query{Kind: kind, Narrowed: args.Narrowed(), Around: args.Ref != nil, Fields: fields, Nth: args.Nth}
	return query, err
}

// tables extracts every table of the page.
func (e extraction) tables() error {
	roots, err := rows.Roots(e.page, e.args.Narrowed())
	if err != nil {
		return err
	}
	sets := rows.Tables(e.page, roots)
	if err := rows.CheckSize(sets...); err != nil {
		return err
	}
	if len(sets) == 0 {
		return rows.NotFound(e.page, "no table was found")
	}
	limit := e.rowLimit()
	var tables []format.Table
	for i, set := range sets {
		table := set.Table()
		if limit > 0 && len(table.Rows) > limit {
			const notice = "table %d has %d rows, and these are the first %d: ask for it alone, with nth"
			e.result.Note(fmt.Sprintf(notice, i+1, len(table.Rows), limit))
			table.Rows = table.Rows[:limit]
		}
		grid := catalog.Grid{Index: &i, Caption: table.Name, Count: len(table.Rows), Headers: table.Headers}
		if wantsRecords(e.args.Output) {
			grid.Records = table.Records()
		}
		tables = append(tables, table)
		e.result.Tables = append(e.result.Tables, grid)
	}
	e.result.Count = len(tables)
	e.out.Budget = new(tools.OrDefault(e.out.Budget, budgetFor(e.args.Limit)))
	e.result.Formatted, err = e.out.tables(tables...)
	return err
}

// rows extracts one list or table.
func (e extraction) rows(ctx context.Context) error {
	args, result := e.args, e.result
	query, err := RowsQuery(args.Kind, args.RowSelection)
	if err != nil {
		return err
	}
	set, err := rows.Find(e.page, query)
	if err != nil {
		return err
	}
	table := set.Table()
	// Marks help only an agent that reads a live list in the reply, and may click a row next.
	forBrowsing := args.Kind == "list" && args.Format == "" && args.File == "" && !e.out.ToFile()
	var marks []int
	if forBrowsing && len(set.Rows) <= maxMarkedRows {
		marks, err = e.page.Marks(ctx, mainControls(set.Rows)...)
		if err != nil {
			return err
		}
	}
	written, from, to, err := e.out.rows(withMarkColumn(table, marks), e.rowLimit(), budgetFor(args.Limit))
	if err != nil {
		return err
	}
	result.Formatted = written
	result.Total = len(set.Rows)
	result.Container = dom.Describe(set.Container)
	if len(args.Fields) > 0 {
		for _, name := range emptyColumns(table) {
			result.Note("the field " + name + " is empty in every row")
		}
	}
	if set.Declared > len(set.Rows) {
		const notice = "the page declares %d rows and shows %d: collect_all gets the rest"
		result.Note(fmt.Sprintf(notice, set.Declared, len(set.Rows)))
	}
	result.Grid = newGrid(args.Kind, set, table, from, to, marks, args.Output)
	return nil
}

func emptyColumns(table format.Table) (names []string) {
	for i, name := range table.Headers {
		if !slices.ContainsFunc(table.Rows, func(row []string) bool { return row[i] != "" }) {
			names = append(names, name)
		}
	}
	return names
}

// withMarkColumn returns a copy of a table with a column for the rows' marks, if any row has a mark. 0 means no mark.
func withMarkColumn(table format.Table, marks []int) format.Table {
	if !slices.ContainsFunc(marks, func(mark int) bool { return mark > 0 }) {
		return table
	}
	table.Headers = append(slices.Clip(table.Headers), "mark")
	table.Rows = slices.Clone(table.Rows)
	for i, mark := range marks {
		cell := ""
		if mark > 0 {
			cell = strconv.Itoa(mark)
		}
		table.Rows[i] = append(slices.Clip(table.Rows[i]), cell)
	}
	return table.WithUniqueHeaders()
}

// mainControls returns the element that a click on each row should go to: its first control, or else the row itself.
func mainControls(list []rows.Row) (controls []*html.Node) {
	isControl := func(n *html.Node) bool { return dom.Has(n, "gw-control") }
	for _, row := range list {
		controls = append(controls, cmp.Or(dom.First(row.Node, isControl), row.Node))
	}
	return controls
}

// wantsRecords reports whether a reply should have its rows as structured data too. A caller who has asked for a format
// or a file would only get them twice.
func wantsRecords(out catalog.Output) bool { return !out.Save && out.Format == "" }

// newGrid returns the structured form of the rows from index from up to index to.
func newGrid(
	kind string,
	set *rows.Set,
	table format.Table,
	from, to int,
	marks []int,
	out catalog.Output,
) catalog.Grid {
	grid := catalog.Grid{Caption: table.Name, Count: to - from, Headers: table.Headers}
	if !wantsRecords(out) {
		return grid
	}
	table.Rows = table.Rows[from:to]
	grid.Records = table.Records()
	grid.Rows = make([]any, to-from)
	for i, row := range set.Rows[from:to] {
		if kind == "table" {
			grid.Rows[i] = table.Rows[i]
			continue
		}
		item := catalog.Item{Text: textfmt.Truncate(row.Text, maxRowChars), Href: row.Href, Aria: row.Aria}
		if marks != nil {
			item.Mark = marks[from+i]
		}
		grid.Rows[i] = item
	}
	return grid
}
