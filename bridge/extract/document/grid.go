package document

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gateway/bridge/extract/format"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

const (
	// The header is looked for in this many of the first rows.
	sampledLines = 200
	longestTitle = 500
)

func (r *reader) tooManyCells() *problem.Error {
	return problem.New(problem.BadRequest, "%s is over the limit of %d cells", r.name, format.MaxCells).
		Try("save a part of it")
}

func trimCells(cells []string) {
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
}

func filled(cells []string) (count int) {
	for _, cell := range cells {
		if cell != "" {
			count++
		}
	}
	return count
}

// expectedColumns counts the cells that name a column that the caller expects.
func (r *reader) expectedColumns(cells []string) (count int) {
	for _, cell := range cells {
		if r.isColumn != nil && cell != "" && r.isColumn(cell) {
			count++
		}
	}
	return count
}

// headerIndex returns which row of a grid without empty rows is the header. The rows above it are titles.
func (r *reader) headerIndex(grid [][]string) int {
	grid = grid[:min(len(grid), sampledLines)]
	widest := 0
	rowsOfLength := map[int]int{}
	usualLength := 0
	for _, row := range grid {
		widest = max(widest, filled(row))
		rowsOfLength[len(row)]++
		if rowsOfLength[len(row)] > rowsOfLength[usualLength] {
			usualLength = len(row)
		}
	}
	// A title fills one cell, or a label and its value two, where the header fills most.
	at := slices.IndexFunc(grid, func(row []string) bool {
		count := filled(row)
		if count == widest || count > 2 || isCorner(row, widest) {
			return true
		}
		// A row with a stray separator must not make the header above it look narrow.
		fillsUsualRow := count == 2 && len(row) == 2 && usualLength == 2 && rowsOfLength[2]*2 > len(grid) &&
			len(grid[len(grid)-1]) == 2
		return (count*2 > widest || fillsUsualRow) && !strings.HasSuffix(row[0], ":")
	})
	for i, row := range grid {
		if r.expectedColumns(row) > r.expectedColumns(grid[at]) && (i < at || r.expectedColumns(grid[at]) == 0) {
			at = i
		}
	}
	return at
}

// titlesAboveOneColumn counts the titles of a grid that has one column, where they are as wide as the header. They are
// comments, or lines that an empty row sets apart from a word above numbers.
func titlesAboveOneColumn(grid [][]string) int {
	var lines []string
	beforeGap := 0
	for _, row := range grid[:min(len(grid), sampledLines)] {
		switch count := filled(row); {
		case count > 1:
			return 0
		case count == 1:
			lines = append(lines, strings.Join(row, ""))
		case beforeGap == 0:
			beforeGap = len(lines)
		}
	}
	isComment := func(line string) bool { return strings.HasPrefix(line, "# ") && strings.Contains(line, ":") }
	if comments := slices.IndexFunc(lines, func(line string) bool { return !isComment(line) }); comments > 0 {
		return comments
	}
	isNoNumber := func(line string) bool { return shapeOf(line) != numeric }
	table := lines[beforeGap:]
	if len(table) > 1 && shapeOf(table[0]) >= capitalised && !slices.ContainsFunc(table[1:], isNoNumber) {
		return beforeGap
	}
	return 0
}

// isCorner reports whether a row is a header that names only the last columns, as one over an index does.
func isCorner(row []string, widest int) bool {
	return len(row) == widest && row[0] == "" && row[widest-1] != ""
}

// usedColumns returns the indexes of the columns that are not empty.
func usedColumns(grid [][]string) (columns []int) {
	var used []bool
	for _, row := range grid {
		used = append(used, make([]bool, max(0, len(row)-len(used)))...)
		for i, cell := range row {
			used[i] = used[i] || cell != ""
		}
	}
	for i, isUsed := range used {
		if isUsed {
			columns = append(columns, i)
		}
	}
	return columns
}

// addGrid adds a table of cells as people lay them out: with titles above, and empty rows and columns around.
// name is the sheet's, or "".
func (r *reader) addGrid(ctx context.Context, d *Document, name string, grid [][]string) error {
	for _, row := range grid {
		trimCells(row)
		for _, cell := range row {
			r.textBytes += len(cell)
		}
	}
	if r.textBytes > format.MaxTextMiB<<20 {
		return problem.New(problem.BadRequest, "the cells of %s are over the limit of %d MiB of text", r.name, format.MaxTextMiB).
			Try("save a part of it")
	}
	titles := titlesAboveOneColumn(grid)
	grid = slices.DeleteFunc(grid, func(row []string) bool { return filled(row) == 0 })
	if len(grid) == 0 {
		return nil
	}
	header := r.headerIndex(grid)
	if r.expectedColumns(grid[header]) == 0 {
		header = max(header, titles)
	}
	for _, title := range grid[:header] {
		text := textfmt.Truncate(strings.Join(strings.Fields(strings.Join(title, " ")), " "), longestTitle)
		d.Notes = append(d.Notes, "above the header"+strings.TrimSuffix(" of "+name, " of ")+": "+text)
	}
	grid = grid[header:]
	columns := usedColumns(grid)
	r.cells += len(grid) * len(columns)
	if r.cells > format.MaxCells {
		failure := r.tooManyCells()
		failure.Message += fmt.Sprintf(": it has %d rows of %d columns", len(grid), len(columns))
		return failure
	}
	for y, row := range grid {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		grid[y] = make([]string, len(columns))
		for x, column := range columns {
			if column < len(row) {
				grid[y][x] = row[column]
			}
		}
	}
	d.Tables = append(d.Tables, format.Table{Name: name, Headers: grid[0], Rows: grid[1:]}.Named())
	return nil
}
