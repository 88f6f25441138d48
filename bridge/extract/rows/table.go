package rows

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"gateway/bridge/extract/dom"
)

// This file finds a page's tables and ARIA grids, and reads each as a Set.

func isTable(n *html.Node) bool {
	if dom.HasRole(n, "table", "grid", "treegrid") {
		return true
	}
	return dom.Is(n, "table") && !dom.HasRole(n, "presentation", "none")
}

func isRow(n *html.Node) bool { return dom.Is(n, "tr") || dom.HasRole(n, "row") }

func isCell(n *html.Node) bool {
	return dom.Is(n, "td", "th") || dom.HasRole(n, "cell", "gridcell", "columnheader", "rowheader")
}

// ownParts returns the outermost matching descendants of a table or row, without those of nested tables.
func ownParts(container *html.Node, matches func(*html.Node) bool) (found []*html.Node) {
	// Some ARIA grids consist of one plain table for the header and another for the body. Those are not nested tables.
	isARIAGrid := dom.Has(container, "role") && !isRow(container)
	dom.Walk(container, func(n *html.Node) bool {
		switch {
		case n == container:
			return true
		case matches(n):
			found = append(found, n)
			return false
		case isTable(n):
			return isARIAGrid && !dom.Has(n, "role")
		}
		return true
	})
	return found
}

// Tables reads the data tables in roots, including nested tables, in document order. For a root that is a row or
// contains no table, it reads the table around the root.
func Tables(p *dom.Page, roots []*html.Node) (sets []*Set) {
	// headerOnly is the previous table, if that table has no rows.
	var headerOnly *Set
	for _, table := range tableElements(roots) {
		if isPartOfGrid(table) {
			continue
		}
		set := readTable(p, table)
		// A header that stays in place while the body scrolls is often a separate table.
		if headerOnly != nil && len(headerOnly.Columns) == len(set.Columns) && len(set.Rows) > 0 && !set.hasHeaders() {
			set.Columns = headerOnly.Columns
			sets = sets[:len(sets)-1]
		}
		headerOnly = nil
		if len(set.Columns) == 0 || set.isLayoutTable() {
			continue
		}
		sets = append(sets, set)
		if len(set.Rows) == 0 {
			headerOnly = set
		}
	}
	return sets
}

func tableElements(roots []*html.Node) (tables []*html.Node) {
	for _, root := range roots {
		found := dom.All(root, isTable)
		enclosing := dom.Closest(root, isTable)
		if enclosing != nil && (len(found) == 0 || isRow(root)) {
			found = []*html.Node{enclosing}
		}
		tables = slices.Compact(append(tables, found...))
	}
	return tables
}

// isPartOfGrid reports whether a table without a role is inside another table but not inside a cell. Its rows then
// belong to the outer table.
func isPartOfGrid(table *html.Node) bool {
	outer := dom.Closest(table.Parent, func(n *html.Node) bool { return isTable(n) || isCell(n) })
	return outer != nil && isTable(outer) && !dom.Has(table, "role")
}

func (s *Set) hasHeaders() bool {
	return slices.ContainsFunc(s.Columns, func(c Column) bool { return c.Name != "" })
}

// isLayoutTable reports whether a table only arranges the page: it has no headers, caption or role, and is either a
// single cell, or up to five rows with over half of their text in nested tables.
func (s *Set) isLayoutTable() bool {
	if s.hasHeaders() || s.Caption != "" || dom.Has(s.Container, "role") {
		return false
	}
	if len(s.Rows)*len(s.Columns) <= 1 {
		return true
	}
	nestedText := 0
	for _, table := range ownParts(s.Container, isTable) {
		nestedText += len(dom.Text(table))
	}
	return len(s.Rows) < 6 && nestedText*2 > s.textSize()
}

// readTable reads a table element or an ARIA grid.
func readTable(p *dom.Page, table *html.Node) *Set {
	grid := buildGrid(table)
	title, header, body := splitHeader(grid)

	caption := dom.Attr(table, "aria-label")
	if captions := ownParts(table, dom.Tagged("caption")); len(captions) > 0 {
		caption = dom.Text(captions[0])
	}
	// aria-rowcount includes the rows above the body.
	rowsAboveBody := len(grid) - len(body)
	set := &Set{
		IsTable:         true,
		Caption:         cmp.Or(caption, title),
		Columns:         tableColumns(header, body),
		Declared:        max(0, intAttr(table, "aria-rowcount")-rowsAboveBody),
		DeclaredColumns: max(0, intAttr(table, "aria-colcount")),
		Container:       table,
		shape:           shapeOf(table, ""),
	}
	for _, source := range body {
		row := readRow(p, source)
		repeatsHeader := len(header) > 0 && source.dataCells == 0 &&
			maps.Equal(source.cells, header[len(header)-1].cells)
		if row.Text != "" && !repeatsHeader {
			set.Rows = append(set.Rows, row)
		} else if row.Text == "" && source.index > 0 {
			set.Blank++
		}
	}
	return set
}

// splitHeader separates a table's header rows from its body. title is the text of a full-width row above the header.
// A row of filter inputs below the header is dropped.
func splitHeader(grid []*gridRow) (title string, header, body []*gridRow) {
	body = grid
	for len(body) > 0 && body[0].isHeader() {
		row := body[0]
		isSectionHeading := len(header) > 0 && row.isFullWidth() && !dom.Is(row.node.Parent, "thead")
		if isSectionHeading {
			break
		}
		if row.isFullWidth() && len(header) == 0 && len(body) > 1 {
			title = cmp.Or(title, row.cells[0])
		} else {
			header = append(header, row)
		}
		body = body[1:]
	}
	if len(header) > 0 && startsWithFilterRow(body) {
		body = body[1:]
	}
	return title, header, body
}

// startsWithFilterRow reports whether the first row has a text input and no text, and the second row has no text input.
func startsWithFilterRow(body []*gridRow) bool {
	return len(body) > 1 && dom.Text(body[0].node) == "" && hasTextInput(body[0].node) && !hasTextInput(body[1].node)
}

func hasTextInput(row *html.Node) bool {
	isTextInput := func(n *html.Node) bool { return dom.Is(n, "input") && !dom.Has(n, "gw-checked") }
	return dom.First(row, isTextInput) != nil
}

// tableColumns returns the columns that have a cell in any row. Stacked headers give names such as "2024 / Q1".
func tableColumns(header, body []*gridRow) (columns []Column) {
	used := map[int]bool{}
	for _, row := range slices.Concat(header, body) {
		for number := range row.cells {
			used[number] = true
		}
	}
	for _, number := range slices.Sorted(maps.Keys(used)) {
		var names []string
		for _, row := range header {
			names = append(names, row.cells[number])
		}
		columns = append(columns, Column{Key: strconv.Itoa(number), Name: joinDistinct(names, " / "), Rank: number})
	}
	return columns
}

func readRow(p *dom.Page, source *gridRow) Row {
	row := Row{
		Cells: make(map[string]string, len(source.cells)),
		Href:  linkURL(p, source.node),
		Aria:  dom.Attr(source.node, "aria-label"),
		Index: source.index,
		Node:  source.node,
	}
	var words []string
	for _, column := range source.columns() {
		text := source.cells[column]
		row.Cells[strconv.Itoa(column)] = text
		words = slices.AppendSeq(words, strings.FieldsSeq(text))
	}
	row.Text = strings.Join(words, " ")
	return row
}
