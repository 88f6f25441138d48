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

const (
	mostColumns = 1000
	// Spans could make a small page into a grid of any size.
	mostSpanned = 1_000_000
)

func isTable(n *html.Node) bool {
	return dom.HasRole(n, "table", "grid", "treegrid") || dom.Is(n, "table") && !dom.HasRole(n, "presentation", "none")
}

func isRow(n *html.Node) bool { return dom.Is(n, "tr") || dom.HasRole(n, "row") }

func isCell(n *html.Node) bool {
	return dom.Is(n, "td", "th") || dom.HasRole(n, "cell", "gridcell", "columnheader", "rowheader")
}

// own returns the outermost elements in a container that pass a test, but not those of a table inside it.
func own(container *html.Node, test func(*html.Node) bool) (found []*html.Node) {
	dom.Walk(container, func(n *html.Node) bool {
		if n != container && test(n) {
			found = append(found, n)
			return false
		}
		// Some grids are made of a plain table for the head and another for the body.
		return n == container || !isTable(n) || dom.Has(container, "role") && !dom.Has(n, "role") && !isRow(container)
	})
	return found
}

// Tables reads every table in or around the roots, nested ones too, in order.
func Tables(p *dom.Page, roots []*html.Node) (sets []*Set) {
	var nodes []*html.Node
	for _, root := range roots {
		inside := dom.All(root, isTable)
		if around := dom.Closest(root, isTable); around != nil && (len(inside) == 0 || isRow(root)) {
			inside = []*html.Node{around}
		}
		nodes = slices.Compact(append(nodes, inside...))
	}
	var headOnly *Set
	for _, n := range nodes {
		if outer := dom.Closest(
			n.Parent,
			func(above *html.Node) bool { return isTable(above) || isCell(above) },
		); outer != nil && isTable(outer) &&
			!dom.Has(n, "role") {
			continue
		}
		set := readTable(p, n)
		if headOnly != nil && len(headOnly.Columns) == len(set.Columns) && len(set.Rows) > 0 && !set.hasNames() {
			// A head that stays put while the body scrolls is often a table of its own.
			set.Columns = headOnly.Columns
			sets = sets[:len(sets)-1]
		}
		headOnly = nil
		if len(set.Columns) == 0 || set.isLayout() {
			continue
		}
		sets = append(sets, set)
		if len(set.Rows) == 0 {
			headOnly = set
		}
	}
	return sets
}

func (s *Set) hasNames() bool {
	return slices.ContainsFunc(s.Columns, func(c Column) bool { return c.Name != "" })
}

// isLayout reports whether a table only arranges a page.
func (s *Set) isLayout() bool {
	if s.hasNames() || s.Caption != "" || dom.Has(s.Container, "role") {
		return false
	}
	inner := 0
	for _, table := range own(s.Container, isTable) {
		inner += len(dom.Text(table))
	}
	return len(s.Rows)*len(s.Columns) <= 1 || inner*2 > s.size() && len(s.Rows) < 6
}

// line is a row of the grid, which several elements may share, as when some columns are pinned.
type line struct {
	node  *html.Node
	index int
	cells map[int]string
	// heads counts the cells that head a column, and others the rest that are not empty.
	heads, others int
}

func number(n *html.Node, names ...string) int {
	for _, name := range names {
		if value, err := strconv.Atoi(strings.TrimSpace(dom.Attr(n, name))); err == nil {
			return value
		}
	}
	return -1
}

func gridOf(table *html.Node) (lines []*line) {
	trs := own(table, isRow)
	section := func(tr *html.Node) int { return map[string]int{"thead": -1, "tfoot": 1}[tr.Parent.Data] }
	slices.SortStableFunc(trs, func(a, b *html.Node) int { return section(a) - section(b) })
	byIndex := map[int]*line{}
	of := make([]*line, len(trs))
	for i, tr := range trs {
		index := max(number(tr, "aria-rowindex"), 0)
		of[i] = byIndex[index]
		if index == 0 || of[i] == nil {
			of[i] = &line{node: tr, index: index, cells: map[int]string{}}
			byIndex[index], lines = of[i], append(lines, of[i])
		}
	}
	spanned := 0
	for i, tr := range trs {
		column := 0
		for _, cell := range own(tr, isCell) {
			if stated := number(cell, "aria-colindex"); stated > 0 {
				column = stated - 1
			} else {
				for _, taken := of[i].cells[column]; taken; _, taken = of[i].cells[column] {
					column++
				}
			}
			text := cellText(cell)
			across := max(number(cell, "colspan", "aria-colspan"), 1)
			down := number(cell, "rowspan", "aria-rowspan")
			of[i].count(cell, text)
			for below := i; below == i || below < len(trs) && trs[below].Parent == tr.Parent && (down == 0 || below < i+down) && spanned < mostSpanned; below++ {
				for x := column; x < min(column+across, mostColumns) && (x == column || spanned < mostSpanned); x++ {
					of[below].cells[x] = text
					if below > i || x > column {
						spanned++
					}
				}
			}
			column += across
		}
	}
	if !slices.ContainsFunc(lines, func(l *line) bool { return l.index == 0 }) {
		slices.SortFunc(lines, func(a, b *line) int { return a.index - b.index })
	}
	return lines
}

func (l *line) count(cell *html.Node, text string) {
	switch {
	case dom.Is(cell.Parent.Parent, "thead") || dom.HasRole(cell, "columnheader") || dom.Is(cell, "th") && !strings.HasPrefix(dom.Attr(cell, "scope"), "row"):
		l.heads++
	case text != "":
		l.others++
	}
}

// cellText falls back on what stands for text: a box's state, or a picture's or an icon's name.
func cellText(cell *html.Node) (text string) {
	text = dom.Text(cell)
	if text == "" {
		dom.First(cell, func(n *html.Node) bool {
			text = dom.Attr(n, "gw-checked")
			if (text == "" || dom.Is(cell, "th") || dom.HasRole(cell, "columnheader")) && n != cell {
				text = cmp.Or(dom.Attr(n, "alt"), dom.Attr(n, "aria-label"), dom.Attr(n, "title"))
			}
			return text != ""
		})
	}
	return text
}

func isTextInput(n *html.Node) bool { return dom.Is(n, "input") && !dom.Has(n, "gw-checked") }

// isBand reports whether one cell fills a line, as a title or a section's heading does.
func (l *line) isBand() bool {
	return l.heads+l.others == 1 && len(l.cells) > 1 && l.cells[0] == l.cells[len(l.cells)-1]
}

func readTable(p *dom.Page, table *html.Node) *Set {
	set := &Set{IsTable: true, Container: table, Caption: dom.Attr(table, "aria-label"), shape: shapeOf(table, "")}
	if captions := own(table, dom.Tagged("caption")); len(captions) > 0 {
		set.Caption = dom.Text(captions[0])
	}
	lines := gridOf(table)
	var head []*line
	for len(lines) > 0 && lines[0].heads > 0 && lines[0].others == 0 && (len(head) == 0 || !lines[0].isBand() || dom.Is(lines[0].node.Parent, "thead")) {
		if lines[0].isBand() && len(head) == 0 && len(lines) > 1 {
			set.Caption = cmp.Or(set.Caption, lines[0].cells[0])
		} else {
			head = append(head, lines[0])
		}
		set.Declared = set.Declared - 1
		lines = lines[1:]
	}
	// A row of filters may stand under the head.
	if len(head) > 0 && len(lines) > 1 && dom.Text(lines[0].node) == "" &&
		dom.First(lines[0].node, isTextInput) != nil &&
		dom.First(lines[1].node, isTextInput) == nil {
		set.Declared = set.Declared - 1
		lines = lines[1:]
	}
	set.Declared, set.DeclaredColumns = max(
		0,
		set.Declared+number(table, "aria-rowcount"),
	), max(
		0,
		number(table, "aria-colcount"),
	)
	seen := map[int]bool{}
	for _, l := range slices.Concat(head, lines) {
		for column := range l.cells {
			seen[column] = true
		}
	}
	columns := slices.Sorted(maps.Keys(seen))
	for _, column := range columns {
		var names []string
		for _, l := range head {
			names = append(names, l.cells[column])
		}
		name := strings.Join(
			slices.Compact(slices.DeleteFunc(names, func(name string) bool { return name == "" })),
			" / ",
		)
		set.Columns = append(set.Columns, Column{Key: strconv.Itoa(column), Name: name, Rank: column})
	}
	for _, l := range lines {
		row := Row{
			Cells: make(map[string]string, len(l.cells)),
			Index: l.index,
			Node:  l.node,
			Href:  linkIn(p, l.node),
			Aria:  dom.Attr(l.node, "aria-label"),
		}
		texts := []string{}
		for _, column := range slices.Sorted(maps.Keys(l.cells)) {
			row.Cells[strconv.Itoa(column)] = l.cells[column]
			texts = append(texts, l.cells[column])
		}
		// Spacers are no rows, and neither is the head said again.
		repeats := len(head) > 0 && l.others == 0 && maps.Equal(l.cells, head[len(head)-1].cells)
		row.Text = strings.Join(strings.Fields(strings.Join(texts, " ")), " ")
		if row.Text != "" && !repeats {
			set.Rows = append(set.Rows, row)
		} else if row.Text == "" && l.index > 0 {
			set.Blank++
		}
	}
	return set
}
