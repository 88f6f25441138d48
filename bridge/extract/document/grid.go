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

// This file turns a grid of cells, from a CSV file or a worksheet, into a table. Its main job is to find the header.

const (
	// sampledLines is the number of rows at the top of a file that are examined to find the header.
	sampledLines   = 200
	maxTitleLength = 500
)

// tooLarge returns the error for a file that exceeds a limit.
func tooLarge(message string, args ...any) *problem.Error {
	return problem.New(problem.BadRequest, message, args...).Try("save a part of it")
}

func (r *reader) tooManyCells() *problem.Error {
	return tooLarge("%s is over the limit of %d cells", r.name, format.MaxCells)
}

func trimCells(cells []string) {
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
}

func countFilled(cells []string) (count int) {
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

// headerIndex returns the index of the header row in a grid that has no empty rows. The rows above it are titles.
func (r *reader) headerIndex(grid [][]string) int {
	grid = grid[:min(len(grid), sampledLines)]
	widest := 0
	rowsOfLength := map[int]int{}
	usualLength := 0
	for _, row := range grid {
		widest = max(widest, countFilled(row))
		rowsOfLength[len(row)]++
		if rowsOfLength[len(row)] > rowsOfLength[usualLength] {
			usualLength = len(row)
		}
	}
	// The table has two columns if most rows, including the last, have two cells.
	isTwoColumns := usualLength == 2 && rowsOfLength[2]*2 > len(grid) && len(grid[len(grid)-1]) == 2
	// A title fills one cell, and a label with its value fills two. So the header is the first row that fills more than
	// two cells, or as many as any row. A narrower row counts if it fills most columns and is not a label.
	at := slices.IndexFunc(grid, func(row []string) bool {
		count := countFilled(row)
		if count == widest || count > 2 || isHeaderOverIndex(row, widest) {
			return true
		}
		// A row with a stray separator must not make the header above it look narrow.
		fillsUsualRow := count == 2 && len(row) == 2 && isTwoColumns
		isLabel := strings.HasSuffix(row[0], ":")
		return (count*2 > widest || fillsUsualRow) && !isLabel
	})
	// A row with more of the expected columns replaces that choice. A row further down may be data, so it replaces only
	// a choice that has no expected column.
	for i, row := range grid {
		expectedSoFar := r.expectedColumns(grid[at])
		if r.expectedColumns(row) > expectedSoFar && (i < at || expectedSoFar == 0) {
			at = i
		}
	}
	return at
}

// titlesAboveOneColumn counts the title lines of a grid with a single column, where width cannot tell a title from the
// header. Titles are then leading comments such as "# Source: x", or the lines above an empty row, if a header without
// digits and then only numbers follow that row. It returns 0 for a wider grid.
func titlesAboveOneColumn(grid [][]string) int {
	var lines []string
	beforeGap := 0
	for _, row := range grid[:min(len(grid), sampledLines)] {
		switch count := countFilled(row); {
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
	table := lines[beforeGap:]
	if len(table) > 1 && isWord(table[0]) && allNumeric(table[1:]) {
		return beforeGap
	}
	return 0
}

// isHeaderOverIndex reports whether a row has the full width, an empty first cell and a filled last cell, like the
// header of a table whose first columns are an unnamed index.
func isHeaderOverIndex(row []string, widest int) bool {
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

// addGrid adds a grid of cells to doc as a table. Titles above the header become notes, and empty rows and columns are
// dropped. sheet is the name of the grid's worksheet, or "".
func (r *reader) addGrid(ctx context.Context, doc *Document, sheet string, grid [][]string) error {
	if err := r.trimAndCount(grid); err != nil {
		return err
	}
	titles := titlesAboveOneColumn(grid)
	grid = slices.DeleteFunc(grid, func(row []string) bool { return countFilled(row) == 0 })
	if len(grid) == 0 {
		return nil
	}
	header := r.headerIndex(grid)
	if r.expectedColumns(grid[header]) == 0 {
		header = max(header, titles)
	}
	for _, title := range grid[:header] {
		doc.Notes = append(doc.Notes, titleNote(sheet, title))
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
	doc.Tables = append(doc.Tables, format.Table{Name: sheet, Headers: grid[0], Rows: grid[1:]}.WithUniqueHeaders())
	return nil
}

// trimAndCount trims the cells of a grid, and returns an error if the file's text so far is over the limit.
func (r *reader) trimAndCount(grid [][]string) error {
	for _, row := range grid {
		trimCells(row)
		for _, cell := range row {
			r.textBytes += len(cell)
		}
	}
	if r.textBytes > format.MaxTextMiB<<20 {
		return tooLarge("the cells of %s are over the limit of %d MiB of text", r.name, format.MaxTextMiB)
	}
	return nil
}

// titleNote quotes a row that was above the header.
func titleNote(sheet string, cells []string) string {
	place := "above the header"
	if sheet != "" {
		place += " of " + sheet
	}
	words := strings.Fields(strings.Join(cells, " "))
	return place + ": " + textfmt.Truncate(strings.Join(words, " "), maxTitleLength)
}
