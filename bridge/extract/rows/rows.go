// Package rows finds tables and lists in a page's tree, and reads them as rows with named columns.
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

// Column is known by its key, since names may repeat or be missing.
type Column struct {
	Key, Name string
	// Rank orders columns. Those of one rank stay as they were first seen.
	Rank int
}

// Row is a table's row or a list's item.
type Row struct {
	Cells            map[string]string
	Text, Href, Aria string
	// Index is the place that the page declares for it, from 1, or 0.
	Index int
	Node  *html.Node
}

// Set is one table or list.
type Set struct {
	IsTable bool
	Caption string
	Columns []Column
	Rows    []Row
	// Declared and DeclaredColumns are how many the page says that there are in all, or 0.
	Declared, DeclaredColumns int
	// Blank counts a grid's numbered rows that are empty, as they are while it loads them.
	Blank     int
	Container *html.Node

	shape shape
}

// AddColumn takes a column that the set may have already. A name is learnt once it shows.
func (s *Set) AddColumn(column Column) {
	if at := slices.IndexFunc(s.Columns, func(c Column) bool { return c.Key == column.Key }); at < 0 {
		s.Columns = append(s.Columns, column)
	} else if s.Columns[at].Name == "" {
		s.Columns[at].Name = column.Name
	}
}

// Table returns the rows under names that are all different.
func (s *Set) Table() format.Table {
	columns := slices.DeleteFunc(
		slices.Clone(s.Columns),
		func(c Column) bool { return c.Rank == rankFound && s.isRare(c) },
	)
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
	return table.Named()
}

// isRare reports whether a field that was found by structure is in under a tenth of the rows.
func (s *Set) isRare(column Column) bool {
	filled := 0
	for _, row := range s.Rows {
		if row.Cells[column.Key] != "" {
			filled++
		}
	}
	return !s.IsTable && filled*10 < len(s.Rows)
}

func (s *Set) isMenu() bool {
	return dom.Closest(s.Container, func(n *html.Node) bool { return isFurniture(n) && !dom.Is(n, "aside") }) != nil
}

func (s *Set) String() string {
	if !s.IsTable {
		return fmt.Sprintf(
			"a %s of %d in %s",
			map[bool]string{true: "menu", false: "list"}[s.isMenu()],
			len(s.Rows),
			dom.Describe(s.Container),
		)
	}
	headers := (&Set{IsTable: true, Columns: s.Columns}).Table().Headers
	return fmt.Sprintf(
		"a table of %s (%.80s)",
		textfmt.Count(len(s.Rows), "row"),
		cmp.Or(s.Caption, strings.Join(headers, ", ")),
	)
}

// Wanted says which rows are meant.
type Wanted struct {
	// Kind is "table", "list", or "" for whichever the page has more of.
	Kind string
	// Narrowed is set if the caller has named the container or the items, which the page's Matched returns.
	Narrowed bool
	// Around is set if what was named may also lie in one of the items, as a mark does.
	Around bool
	Fields []Field
	// Nth picks among tables, from 1. By default it is the largest.
	Nth int
	// Like is a set that was found earlier, whose like is wanted again.
	Like *Set
}

// Roots returns what is to be searched.
func Roots(p *dom.Page, narrowed bool) ([]*html.Node, error) {
	if !narrowed {
		return []*html.Node{p.Root}, nil
	}
	if matched := p.Matched(); len(matched) > 0 {
		return matched, nil
	}
	return nil, NoneFound(p, "nothing that shows matches the selector")
}

// Find returns the table or list that is meant.
func Find(p *dom.Page, wanted Wanted) (*Set, error) {
	set, err := find(p, wanted)
	if err != nil {
		return nil, err
	}
	return set, CheckSize(set)
}

// CheckSize refuses sets that would have too many cells as tables, in which short rows are filled up.
func CheckSize(sets ...*Set) error {
	cells := 0
	for _, set := range sets {
		cells += len(set.Rows) * len(set.Columns)
	}
	if cells > format.MostCells {
		return problem.New(problem.BadRequest, "the rows have %d cells, and the limit is %d", cells, format.MostCells).
			Try("name a part of them with a selector")
	}
	return nil
}

func find(p *dom.Page, wanted Wanted) (*Set, error) {
	roots, err := Roots(p, wanted.Narrowed)
	if err != nil {
		return nil, err
	}
	if wanted.Around && dom.Has(roots[0], "gw-control") {
		roots = []*html.Node{holderOf(p, roots[0])}
		wanted.Narrowed = false
	}
	if wanted.Like != nil {
		wanted.Kind = map[bool]string{true: "table", false: "list"}[wanted.Like.IsTable]
	} else if len(wanted.Fields) > 0 {
		wanted.Kind = "list"
	}
	var table, list *Set
	if wanted.Kind != "list" {
		tables := Tables(p, roots)
		if wanted.Nth > len(tables) {
			return nil, NoneFound(p, fmt.Sprintf("there is no table %d", wanted.Nth))
		}
		table = chooseTable(tables, wanted)
	}
	if wanted.Kind != "table" && wanted.Nth == 0 {
		list = findList(p, roots, wanted)
	}
	// A page with no results still has its menus.
	if list != nil && !wanted.Narrowed && !wanted.Around && wanted.Like == nil && len(wanted.Fields) == 0 &&
		list.isMenu() {
		list = nil
	}
	// A list that is a table's rows has better names in the table's head.
	if list != nil && wanted.Kind == "list" && len(wanted.Fields) == 0 && len(roots) == 1 && wanted.Like == nil &&
		isRow(list.Rows[0].Node) {
		if around := Tables(p, []*html.Node{list.Rows[0].Node}); len(around) > 0 && around[0].hasNames() {
			return around[0], nil
		}
	}
	switch {
	case table != nil && (list == nil || dom.Contains(table.Container, list.Rows[0].Node) || table.size() >= list.size()):
		return table, nil
	case list != nil:
		return list, nil
	}
	return nil, NoneFound(p, "no "+cmp.Or(wanted.Kind, "table or list")+" was found")
}

func chooseTable(tables []*Set, wanted Wanted) (best *Set) {
	if wanted.Like != nil {
		tables = slices.DeleteFunc(tables, func(table *Set) bool { return table.shape != wanted.Like.shape })
	} else if wanted.Nth > 0 {
		return tables[wanted.Nth-1]
	}
	for _, table := range tables {
		if best == nil || table.cells() > best.cells() {
			best = table
		}
	}
	return best
}

func (s *Set) cells() int { return max(len(s.Rows), s.Declared) * len(s.Columns) }

// size is how much text the rows have, or would have if all were there.
func (s *Set) size() (size int) {
	for _, row := range s.Rows {
		size += len(row.Text)
	}
	return size * max(s.Declared, len(s.Rows)) / max(len(s.Rows), 1)
}

// NoneFound is the failure that says what the page has instead.
func NoneFound(p *dom.Page, what string) error {
	var has []string
	for i, table := range Tables(p, []*html.Node{p.Root}) {
		if i < 5 {
			has = append(has, table.String())
		}
	}
	if list := findList(p, []*html.Node{p.Root}, Wanted{}); list != nil {
		has = append(has, list.String())
	}
	links := dom.All(p.Root, func(n *html.Node) bool { return dom.Is(n, "a") && dom.Has(n, "href") })
	has = append(
		has,
		fmt.Sprintf("%d words of text", len(strings.Fields(dom.Text(p.Root)))),
		fmt.Sprintf("%d links", len(links)),
	)
	return problem.New(problem.NoTarget, "%s; the page has %s", what, textfmt.EscapeMarks(strings.Join(has, ", "))).
		Try("ask for one of those, or its article, or give a selector")
}
