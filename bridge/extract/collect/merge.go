package collect

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"gateway/bridge/extract/rows"
)

// sighting is a row as it was on show, with its element's id and how far down the list it was.
type sighting struct {
	rows.Row
	element, top int
}

// pile joins the rows that show one after another into the whole list. Equal rows are told apart by their places.
type pile struct {
	rows.Set
	// last is what showed last, which is the end of the rows so far.
	last []sighting
	// byIndex finds the present page's rows, where it numbers them.
	byIndex   map[int]int
	pageStart int
	// gaps counts the times that what showed did not join on to what had.
	gaps int
}

// turnPage says that whatever shows next is new, also if it reads the same.
func (p *pile) turnPage() {
	p.sortPage()
	p.last = nil
	p.byIndex = nil
	p.pageStart = len(p.Rows)
}

// add takes what shows now, and returns how many rows are new.
func (p *pile) add(set *rows.Set, seen []sighting) int {
	p.IsTable = set.IsTable
	p.Caption = set.Caption
	p.Declared = set.Declared
	for _, column := range set.Columns {
		p.AddColumn(column)
	}
	before := len(p.Rows)
	for i := range seen {
		seen[i].Row = detached(seen[i].Row)
	}
	if isNumbered(seen) {
		p.addNumbered(seen)
		return len(p.Rows) - before
	}
	if p.allStillShow(seen) {
		p.Rows = p.Rows[:len(p.Rows)-len(p.last)]
		p.last = nil
	}
	start, known := p.join(seen)
	seen = seen[known:]
	at := len(p.Rows) - len(p.last) + start
	for i, row := range seen {
		if at+i < len(p.Rows) {
			p.Rows[at+i] = row.Row
		} else {
			p.Rows = append(p.Rows, row.Row)
		}
	}
	if at+len(seen) == len(p.Rows) {
		p.last = seen
	}
	return len(p.Rows) - before
}

// allStillShow reports whether the page's rows so far are all still there. New ones may then stand anywhere among them, as in columns.
func (p *pile) allStillShow(seen []sighting) bool {
	texts := make(map[int]string, len(seen))
	for _, row := range seen {
		texts[row.element] = row.Text
	}
	return len(seen) > len(p.last) && len(p.last) == len(p.Rows)-p.pageStart &&
		!slices.ContainsFunc(p.last, func(row sighting) bool { return texts[row.element] != row.Text })
}

// hasTurnedAlike reports whether all of a set reads the same in a list that has not, as stand-ins do while it is scrolled.
func (p *pile) hasTurnedAlike(set *rows.Set) bool {
	first := set.Rows[0].Text
	return len(set.Rows) > 3 && len(p.Rows) > 0 && first != p.Rows[len(p.Rows)-1].Text &&
		!slices.ContainsFunc(set.Rows, func(row rows.Row) bool { return row.Text != first })
}

// detached lets go of the tree that a row was read from, of which there is one for each step.
func detached(row rows.Row) rows.Row {
	cells := make(map[string]string, len(row.Cells))
	for key, cell := range row.Cells {
		cells[key] = strings.Clone(cell)
	}
	return rows.Row{
		Cells: cells,
		Text:  strings.Clone(row.Text),
		Href:  strings.Clone(row.Href),
		Aria:  strings.Clone(row.Aria),
		Index: row.Index,
	}
}

func isNumbered(seen []sighting) bool {
	indexes := map[int]bool{}
	for _, row := range seen {
		indexes[row.Index] = true
	}
	return len(indexes) == len(seen) && !indexes[0]
}

// addNumbered also joins the cells of a row whose columns show a few at a time.
func (p *pile) addNumbered(seen []sighting) {
	if p.byIndex == nil {
		p.byIndex = map[int]int{}
	}
	for _, row := range seen {
		at, known := p.byIndex[row.Index]
		switch {
		case !known:
			p.byIndex[row.Index], p.Rows = len(p.Rows), append(p.Rows, row.Row)
		case p.IsTable:
			maps.DeleteFunc(row.Cells, func(key, cell string) bool { return cell == "" && p.Rows[at].Cells[key] != "" })
			maps.Copy(p.Rows[at].Cells, row.Cells)
		default:
			p.Rows[at] = row.Row
		}
	}
	p.last = seen
}

// sortPage orders numbered rows, and counts the numbers that are missing among them.
func (p *pile) sortPage() {
	if p.byIndex == nil {
		return
	}
	page := p.Rows[p.pageStart:]
	slices.SortFunc(page, func(a, b rows.Row) int { return a.Index - b.Index })
	for i := 1; i < len(page); i++ {
		if page[i].Index != page[i-1].Index+1 {
			p.gaps++
		}
	}
	p.byIndex = nil
}

// same allows for a row that has changed where it stands, as when its picture or its text has arrived.
func same(a, b sighting) bool {
	return a.Text == b.Text && a.Href == b.Href || a.element == b.element && abs(a.top-b.top) <= 1 ||
		abs(a.top-b.top) <= 1 && isPlaceholder(a)
}

func isPlaceholder(row sighting) bool { return placeholder.MatchString(row.Text) }

var placeholder = regexp.MustCompile(`(?i)^(?:loading\b.{0,20}|…|\.\.\.)$`)

func abs(n int) int { return max(n, -n) }

// join finds where what shows overlaps what showed last: seen[known] is last[start]. With no overlap, start is past the end.
// Where equal rows fit in several ways, it takes the one in which they have moved least.
func (p *pile) join(seen []sighting) (start, known int) {
	start = len(p.last)
	least := math.MaxInt
	try := func(inLast, inSeen int) {
		count := min(len(p.last)-inLast, len(seen)-inSeen)
		moved := abs(p.last[inLast].top - seen[inSeen].top)
		if p.last[inLast].element == seen[inSeen].element && p.last[inLast].Text == seen[inSeen].Text && moved > 1 &&
			isKept(p.last[inLast:], seen[inSeen:]) {
			moved = 2
		}
		if moved < least && slices.EqualFunc(p.last[inLast:inLast+count], seen[inSeen:inSeen+count], same) {
			start = inLast
			known = inSeen
			least = moved
		}
	}
	for inLast := 0; inLast < len(p.last) && len(seen) > 0; inLast++ {
		try(inLast, 0)
	}
	// It may also begin with rows from before the last ones.
	for inSeen := 1; inSeen < len(seen) && len(p.last) > 0; inSeen++ {
		try(0, inSeen)
	}
	if start == len(p.last) {
		return p.joinLoosely(seen)
	}
	return start, known
}

// isKept reports whether rows differ among themselves, so that an element that has moved with its text is the same row and not a reused one.
func isKept(last, seen []sighting) bool {
	return len(last) > 1 && len(seen) > 1 && last[0].Text != last[1].Text
}

// joinLoosely is for a list that has changed in the middle, or lost the sign of work at its end. It goes on from the last row that is still there.
func (p *pile) joinLoosely(seen []sighting) (start, known int) {
	for inLast, old := range slices.Backward(p.last) {
		for inSeen, row := range slices.Backward(seen) {
			if old.Text == row.Text && old.Href == row.Href &&
				(old.element == row.element || abs(old.top-row.top) <= 1) {
				// What followed it has been replaced.
				p.Rows = p.Rows[:len(p.Rows)-(len(p.last)-inLast-1)]
				p.last = p.last[:inLast+1]
				return inLast, inSeen
			}
		}
	}
	if last := len(
		p.last,
	) - 1; last > 0 && len(seen) > 0 &&
		seen[0].top-p.last[last].top > (p.last[last].top-p.last[0].top)*3/(2*last)+1 {
		p.gaps++
	}
	return len(p.last), 0
}
