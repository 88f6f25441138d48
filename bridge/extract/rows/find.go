package rows

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"gateway/bridge/extract/dom"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

// Values of Query.Kind.
const (
	kindTable = "table"
	kindList  = "list"
)

// Query says which table or list to find. The zero value finds the one with the most content.
type Query struct {
	// Kind is "table", "list", or "" for either. Like overrides Kind, and so do Fields, which imply "list".
	Kind string
	// Narrowed limits the search to the page's Matched elements, which are the rows' container or the rows themselves.
	Narrowed bool
	// Around allows the matched element to be a control inside one of the rows, as the element of a mark usually is.
	Around bool
	// Fields defines the columns of a list. Without fields, the columns are inferred.
	Fields []Field
	// Nth picks a table by its 1-based position. If Nth is 0, the largest table is picked.
	Nth int
	// Like is the result of an earlier Find. If set, Find looks for the same table or list in this read of the page.
	Like *Set
}

// Roots returns the elements to search: the page's Matched elements if narrowed is true, or else the page's root.
func Roots(p *dom.Page, narrowed bool) ([]*html.Node, error) {
	if !narrowed {
		return []*html.Node{p.Root}, nil
	}
	if matched := p.Matched(); len(matched) > 0 {
		return matched, nil
	}
	return nil, NotFound(p, "nothing that shows matches the selector")
}

// Find returns the table or list that best fits the query. It may restructure the page's tree: see mergeRecordParts.
func Find(p *dom.Page, query Query) (*Set, error) {
	roots, err := Roots(p, query.Narrowed)
	if err != nil {
		return nil, err
	}
	if query.Around && dom.Has(roots[0], "gw-control") {
		roots = []*html.Node{containerAround(p, roots[0])}
		query.Narrowed = false
	}
	if query.Like != nil {
		query.Kind = query.Like.kind()
	} else if len(query.Fields) > 0 {
		query.Kind = kindList
	}

	var table, list *Set
	if query.Kind != kindList {
		tables := Tables(p, roots)
		if query.Nth > len(tables) {
			return nil, NotFound(p, fmt.Sprintf("there is no table %d", query.Nth))
		}
		table = chooseTable(tables, query)
	}
	if query.Kind != kindTable && query.Nth == 0 {
		list = chooseList(p, roots, query)
	}
	set := better(table, list)
	if set == nil {
		return nil, NotFound(p, "no "+cmp.Or(query.Kind, "table or list")+" was found")
	}
	return set, CheckSize(set)
}

// chooseTable returns the table that the query asks for, or nil.
func chooseTable(tables []*Set, query Query) (best *Set) {
	if query.Like != nil {
		tables = slices.DeleteFunc(tables, func(table *Set) bool { return table.shape != query.Like.shape })
	} else if query.Nth > 0 {
		return tables[query.Nth-1]
	}
	for _, table := range tables {
		if best == nil || table.cellCount() > best.cellCount() {
			best = table
		}
	}
	return best
}

// chooseList returns the list that the query asks for, or nil. If the list's items are the rows of a table with
// headers, it may return that table instead.
func chooseList(p *dom.Page, roots []*html.Node, query Query) *Set {
	list := findList(p, roots, query)
	if list == nil || query.Like != nil || len(query.Fields) > 0 {
		return list
	}
	// A page with no results still has its menus, which are not a result unless the caller pointed at them.
	if !query.Narrowed && !query.Around && list.isMenu() {
		return nil
	}
	// A table's headers are better column names than inferred ones.
	firstItem := list.Rows[0].Node
	if query.Kind == kindList && len(roots) == 1 && isRow(firstItem) {
		tables := Tables(p, []*html.Node{firstItem})
		if len(tables) > 0 && tables[0].hasHeaders() {
			return tables[0]
		}
	}
	return list
}

// better returns the table, unless the list is outside the table and has more text. Either may be nil.
func better(table, list *Set) *Set {
	if table == nil || list == nil {
		return cmp.Or(table, list)
	}
	if dom.Contains(table.Container, list.Rows[0].Node) || table.textSize() >= list.textSize() {
		return table
	}
	return list
}

// NotFound returns a NoTarget error with the given message, followed by a summary of what the page does contain.
func NotFound(p *dom.Page, message string) error {
	const maxTablesListed = 5
	roots := []*html.Node{p.Root}
	var contents []string
	tables := Tables(p, roots)
	for _, table := range tables[:min(len(tables), maxTablesListed)] {
		contents = append(contents, table.String())
	}
	if list := findList(p, roots, Query{}); list != nil {
		contents = append(contents, list.String())
	}
	words := strings.Fields(dom.Text(p.Root))
	links := dom.All(p.Root, func(n *html.Node) bool { return dom.Is(n, "a") && dom.Has(n, "href") })
	contents = append(contents, fmt.Sprintf("%d words of text", len(words)), fmt.Sprintf("%d links", len(links)))

	summary := textfmt.EscapeMarks(strings.Join(contents, ", "))
	return problem.New(problem.NoTarget, "%s; the page has %s", message, summary).
		Try("extract one of those or the page's article, or give a selector")
}
