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

// This file lays out a table's cells as a grid, expanding colspan and rowspan. table.go turns that grid into a Set.

// Without these limits, colspan and rowspan could turn a small page into a grid of any size.
const (
	maxColumns      = 1000
	maxSpannedCells = 1_000_000
)

// gridRow is a row of a table after spans have been expanded. Row elements with the same aria-rowindex share one
// gridRow, because a grid with pinned columns splits each row into several elements.
type gridRow struct {
	// node is the row's first element.
	node *html.Node
	// index is the row's aria-rowindex, or 0.
	index int
	// cells maps a 0-based column number to the cell's text.
	cells map[int]string
	// headerCells counts the column headers that start in this row, and dataCells the other cells that have text.
	headerCells, dataCells int
}

// isHeader reports whether the row has column headers and no data.
func (r *gridRow) isHeader() bool { return r.headerCells > 0 && r.dataCells == 0 }

// isFullWidth reports whether one cell spans the whole row, as a title or a section heading does.
func (r *gridRow) isFullWidth() bool {
	return r.headerCells+r.dataCells == 1 && len(r.cells) > 1 && r.cells[0] == r.cells[len(r.cells)-1]
}

// columns returns the numbers of the columns in which the row has a cell, in order.
func (r *gridRow) columns() []int { return slices.Sorted(maps.Keys(r.cells)) }

// nextFreeColumn returns the first column at or after column that a span from an earlier row has not filled.
func (r *gridRow) nextFreeColumn(column int) int {
	for {
		if _, taken := r.cells[column]; !taken {
			return column
		}
		column++
	}
}

// gridBuilder places the cells of a table.
type gridBuilder struct {
	// elements holds the table's row elements in display order, and rows[i] is the row that elements[i] belongs to.
	elements []*html.Node
	rows     []*gridRow
	// spannedCells counts the extra cells that spans have created.
	spannedCells int
}

// buildGrid returns the rows of a table in display order. A cell that spans several rows or columns is repeated in
// each.
func buildGrid(table *html.Node) (grid []*gridRow) {
	b := gridBuilder{elements: ownParts(table, isRow)}
	slices.SortStableFunc(b.elements, func(x, y *html.Node) int { return sectionOrder(x) - sectionOrder(y) })

	byIndex := map[int]*gridRow{}
	for _, el := range b.elements {
		index := max(intAttr(el, "aria-rowindex"), 0)
		row := byIndex[index]
		if index == 0 || row == nil {
			row = &gridRow{node: el, index: index, cells: map[int]string{}}
			byIndex[index] = row
			grid = append(grid, row)
		}
		b.rows = append(b.rows, row)
	}
	for i := range b.elements {
		b.placeCells(i)
	}
	// A row without an aria-rowindex has the index 0.
	allNumbered := byIndex[0] == nil
	if allNumbered {
		slices.SortFunc(grid, func(x, y *gridRow) int { return x.index - y.index })
	}
	return grid
}

// sectionOrder sorts the rows of thead first and those of tfoot last, wherever they are in the markup.
func sectionOrder(row *html.Node) int {
	switch row.Parent.Data {
	case "thead":
		return -1
	case "tfoot":
		return 1
	}
	return 0
}

// placeCells adds the cells of the i-th row element to the grid.
func (b *gridBuilder) placeCells(i int) {
	row := b.rows[i]
	column := 0
	for _, cell := range ownParts(b.elements[i], isCell) {
		if declared := intAttr(cell, "aria-colindex"); declared > 0 {
			column = declared - 1
		} else {
			column = row.nextFreeColumn(column)
		}
		text := cellText(cell)
		if isColumnHeader(cell) {
			row.headerCells++
		} else if text != "" {
			row.dataCells++
		}
		colspan := max(intAttr(cell, "colspan", "aria-colspan"), 1)
		rowspan := intAttr(cell, "rowspan", "aria-rowspan")
		b.fill(i, column, rowspan, colspan, text)
		column += colspan
	}
}

// fill writes text into the cell at (top, left), and into the other cells of its span while the limits allow. As in
// HTML, a span ends with its table section, and a rowspan of 0 reaches that far.
func (b *gridBuilder) fill(top, left, rowspan, colspan int, text string) {
	section := b.elements[top].Parent
	right := min(left+colspan, maxColumns)
	for y := top; y < len(b.elements); y++ {
		inSpan := b.elements[y].Parent == section && (rowspan == 0 || y < top+rowspan)
		if y > top && (!inSpan || b.spannedCells >= maxSpannedCells) {
			return
		}
		for x := left; x < right; x++ {
			if x > left && b.spannedCells >= maxSpannedCells {
				break
			}
			b.rows[y].cells[x] = text
			if y > top || x > left {
				b.spannedCells++
			}
		}
	}
}

func isColumnHeader(cell *html.Node) bool {
	if dom.Is(cell.Parent.Parent, "thead") || dom.HasRole(cell, "columnheader") {
		return true
	}
	return dom.Is(cell, "th") && !strings.HasPrefix(dom.Attr(cell, "scope"), "row")
}

// cellText returns a cell's text. For a cell without text it returns the state of a checkbox, or the label of an image
// or icon. A header uses the checkbox's label, such as "Select all", rather than its state.
func cellText(cell *html.Node) string {
	text := dom.Text(cell)
	if text != "" {
		return text
	}
	isHeader := dom.Is(cell, "th") || dom.HasRole(cell, "columnheader")
	dom.First(cell, func(n *html.Node) bool {
		text = dom.Attr(n, "gw-checked")
		if n != cell && (text == "" || isHeader) {
			text = cmp.Or(dom.Attr(n, "alt"), dom.Attr(n, "aria-label"), dom.Attr(n, "title"))
		}
		return text != ""
	})
	return text
}

// intAttr returns the value of the first of the named attributes that is an integer, or -1.
func intAttr(n *html.Node, names ...string) int {
	for _, name := range names {
		if value, err := strconv.Atoi(strings.TrimSpace(dom.Attr(n, name))); err == nil {
			return value
		}
	}
	return -1
}
