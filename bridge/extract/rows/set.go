// Package rows finds the tables and lists in a page, and reads them as rows with named columns.
//
// A table is a table element or an ARIA grid. A list is any group of repeated elements, such as product cards or
// search results; its columns are inferred from the items' markup unless the caller defines fields. Find is the entry
// point.
package rows

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"gateway/bridge/extract/dom"
	"gateway/bridge/extract/format"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

// Set is the content of one table or list.
type Set struct {
	IsTable bool
	Caption string
	Columns []Column
	Rows    []Row
	// Declared and DeclaredColumns are the total row and column counts in the page's ARIA attributes, or 0. A virtual
	// list declares more rows than it renders.
	Declared, DeclaredColumns int
	// Blank counts the rows that have an aria-rowindex but no text, as the rows of a grid do while they load.
	Blank int
	// Container is the table element, or the closest element that contains all of a list's items.
	Container *html.Node

	// shape identifies the table, or the list's items, in a later read of the page.
	shape shape
}

// Column is a column of a Set.
type Column struct {
	// Key is unique within the set. Name is the header, which may be empty or repeated.
	Key, Name string
	// Rank orders the columns. Columns of equal rank stay in the order in which they were added.
	Rank int
}

// Row is a row of a table or an item of a list.
type Row struct {
	// Cells maps a column's key to the cell's text.
	Cells map[string]string
	// Text is the whole row on one line, Href its main link, and Aria its aria-label.
	Text, Href, Aria string
	// Index is the row's 1-based position according to its ARIA attributes, or 0.
	Index int
	Node  *html.Node
}

// AddColumn adds a column unless the set has one with the same key. In that case it only fills in a missing name.
func (s *Set) AddColumn(column Column) {
	at := slices.IndexFunc(s.Columns, func(c Column) bool { return c.Key == column.Key })
	if at < 0 {
		s.Columns = append(s.Columns, column)
	} else if s.Columns[at].Name == "" {
		s.Columns[at].Name = column.Name
	}
}

// Table returns the set as a table with unique headers. It omits inferred columns that are nearly always empty.
func (s *Set) Table() format.Table {
	columns := slices.DeleteFunc(slices.Clone(s.Columns), s.isSparse)
	slices.SortStableFunc(columns, func(a, b Column) int { return cmp.Compare(a.Rank, b.Rank) })
	table := format.Table{Name: s.Caption, Rows: make([][]string, len(s.Rows))}
	for _, column := range columns {
		table.Headers = append(table.Headers, column.Name)
	}
	for i, row := range s.Rows {
		table.Rows[i] = make([]string, len(columns))
		for j, column := range columns {
			table.Rows[i][j] = row.Cells[column.Key]
		}
	}
	return table.WithUniqueHeaders()
}

// isSparse reports whether column is an inferred column of a list, and has a value in under a tenth of the rows.
func (s *Set) isSparse(column Column) bool {
	if s.IsTable || column.Rank != rankInferred {
		return false
	}
	filled := 0
	for _, row := range s.Rows {
		if row.Cells[column.Key] != "" {
			filled++
		}
	}
	return filled*10 < len(s.Rows)
}

// isMenu reports whether the set is inside site chrome (see isSiteChrome) other than an aside element.
func (s *Set) isMenu() bool {
	isNavigation := func(n *html.Node) bool { return isSiteChrome(n) && !dom.Is(n, "aside") }
	return dom.Closest(s.Container, isNavigation) != nil
}

// kind returns the Query.Kind that finds sets like s.
func (s *Set) kind() string {
	if s.IsTable {
		return kindTable
	}
	return kindList
}

// String describes the set for an error message, as in "a table of 3 rows (Name, Price)".
func (s *Set) String() string {
	if s.IsTable {
		headers := (&Set{IsTable: true, Columns: s.Columns}).Table().Headers
		label := cmp.Or(s.Caption, strings.Join(headers, ", "))
		return fmt.Sprintf("a table of %s (%.80s)", textfmt.Count(len(s.Rows), "row"), label)
	}
	noun := "list"
	if s.isMenu() {
		noun = "menu"
	}
	return fmt.Sprintf("a %s of %d in %s", noun, len(s.Rows), dom.Describe(s.Container))
}

// cellCount returns the number of cells, including those of rows that are declared but not rendered.
func (s *Set) cellCount() int { return max(len(s.Rows), s.Declared) * len(s.Columns) }

// textSize returns the length of the rows' text, extrapolated to rows that are declared but not rendered.
func (s *Set) textSize() int {
	size := 0
	for _, row := range s.Rows {
		size += len(row.Text)
	}
	return size * max(s.Declared, len(s.Rows)) / max(len(s.Rows), 1)
}

// CheckSize returns an error if the sets together have more than format.MaxCells cells. Empty cells count, because
// Table pads short rows.
func CheckSize(sets ...*Set) error {
	cells := 0
	for _, set := range sets {
		cells += len(set.Rows) * len(set.Columns)
	}
	if cells > format.MaxCells {
		return problem.New(problem.BadRequest, "the rows have %d cells, and the limit is %d", cells, format.MaxCells).
			Try("give a selector that matches fewer rows")
	}
	return nil
}
