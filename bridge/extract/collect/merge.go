package collect

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"gateway/bridge/extract/rows"
)

// sample is a row as one read found it.
type sample struct {
	rows.Row
	// nodeID identifies the row's element. A virtual list reuses its elements for other rows.
	nodeID int
	// top is the row's offset in the scrolled content, in pixels.
	top int
}

// merger joins successive, overlapping reads of a list into the whole list. It does not deduplicate by content,
// because a list may contain equal rows. It aligns the reads by ARIA row number, or else by content and position.
type merger struct {
	rows.Set
	// last is the previous read. In a list without row numbers it corresponds to the end of Rows.
	last []sample
	// pageStart is the index in Rows of the current page's first row.
	pageStart int
	// byIndex maps a row number of the current page to an index in Rows. It is nil if the rows have no numbers.
	byIndex map[int]int
	// gaps counts the places where rows may have been skipped.
	gaps int
}

// startPage begins a new page, whose rows are all new even if they equal earlier rows.
func (m *merger) startPage() {
	m.sortPage()
	m.last = nil
	m.byIndex = nil
	m.pageStart = len(m.Rows)
}

// add merges a read, which has the columns of set and the rows current, and returns the number of new rows.
func (m *merger) add(set *rows.Set, current []sample) int {
	m.IsTable = set.IsTable
	m.Caption = set.Caption
	m.Declared = set.Declared
	for _, column := range set.Columns {
		m.AddColumn(column)
	}
	for i := range current {
		current[i].Row = cloneRow(current[i].Row)
	}
	before := len(m.Rows)
	if isNumbered(current) {
		m.addNumbered(current)
	} else {
		m.addUnnumbered(current)
	}
	return len(m.Rows) - before
}

// addUnnumbered overwrites the rows that current shares with the previous read, and appends the rest.
func (m *merger) addUnnumbered(current []sample) {
	if m.keepsAllRows(current) {
		m.Rows = m.Rows[:len(m.Rows)-len(m.last)]
		m.last = nil
	}
	inLast, inCurrent := m.findOverlap(current)
	current = current[inCurrent:]
	at := len(m.Rows) - len(m.last) + inLast
	for i, row := range current {
		if at+i < len(m.Rows) {
			m.Rows[at+i] = row.Row
		} else {
			m.Rows = append(m.Rows, row.Row)
		}
	}
	if at+len(current) == len(m.Rows) {
		m.last = current
	}
}

// keepsAllRows reports whether current has every row of this page so far, and more. current can then replace those
// rows, which matters when new rows appear among the old ones, as in a layout with several columns.
func (m *merger) keepsAllRows(current []sample) bool {
	texts := make(map[int]string, len(current))
	for _, row := range current {
		texts[row.nodeID] = row.Text
	}
	return len(current) > len(m.last) && len(m.last) == len(m.Rows)-m.pageStart &&
		!slices.ContainsFunc(m.last, func(row sample) bool { return texts[row.nodeID] != row.Text })
}

// isAllPlaceholders reports whether set has more than three rows, all with the same text, which differs from that of
// the last collected row. Some virtual lists show such placeholders while they scroll.
func (m *merger) isAllPlaceholders(set *rows.Set) bool {
	first := set.Rows[0].Text
	return len(set.Rows) > 3 && len(m.Rows) > 0 && first != m.Rows[len(m.Rows)-1].Text &&
		!slices.ContainsFunc(set.Rows, func(row rows.Row) bool { return row.Text != first })
}

// cloneRow copies a row without its node or any substring of the read, so that each read's tree can be freed.
func cloneRow(row rows.Row) rows.Row {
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

// isNumbered reports whether every row has a distinct ARIA row number.
func isNumbered(current []sample) bool {
	indexes := map[int]bool{}
	for _, row := range current {
		indexes[row.Index] = true
	}
	return len(indexes) == len(current) && !indexes[0]
}

// addNumbered merges rows by their numbers. The cells of a table's row accumulate, because a wide grid renders only
// some of its columns at a time.
func (m *merger) addNumbered(current []sample) {
	if m.byIndex == nil {
		m.byIndex = map[int]int{}
	}
	for _, row := range current {
		at, known := m.byIndex[row.Index]
		switch {
		case !known:
			m.byIndex[row.Index] = len(m.Rows)
			m.Rows = append(m.Rows, row.Row)
		case m.IsTable:
			cells := m.Rows[at].Cells
			for key, text := range row.Cells {
				if text != "" || cells[key] == "" {
					cells[key] = text
				}
			}
		default:
			m.Rows[at] = row.Row
		}
	}
	m.last = current
}

// sortPage sorts the current page's rows if they are numbered, and counts each break in the numbers as a gap.
func (m *merger) sortPage() {
	if m.byIndex == nil {
		return
	}
	page := m.Rows[m.pageStart:]
	slices.SortFunc(page, func(a, b rows.Row) int { return a.Index - b.Index })
	for i := 1; i < len(page); i++ {
		if page[i].Index != page[i-1].Index+1 {
			m.gaps++
		}
	}
	m.byIndex = nil
}

// sameRow reports whether two samples are of one row. A row may change in place when its image or text arrives.
func sameRow(earlier, later sample) bool {
	if sameContent(earlier, later) {
		return true
	}
	return samePosition(earlier, later) && (earlier.nodeID == later.nodeID || isPlaceholder(earlier))
}

func sameContent(a, b sample) bool { return a.Text == b.Text && a.Href == b.Href }

// positionTolerance allows for the rounding of offsets, in pixels.
const positionTolerance = 1

func samePosition(a, b sample) bool { return abs(a.top-b.top) <= positionTolerance }

func isPlaceholder(row sample) bool { return placeholderText.MatchString(row.Text) }

var placeholderText = regexp.MustCompile(`(?i)^(?:loading\b.{0,20}|…|\.\.\.)$`)

func abs(n int) int { return max(n, -n) }

// findOverlap aligns current with the previous read: current[inCurrent] is the same row as m.last[inLast]. If the reads
// do not overlap, inLast is len(m.last). If equal rows allow several alignments, it picks the alignment in which the
// rows have moved least. If no alignment fits, it calls findLooseOverlap, which may drop collected rows.
func (m *merger) findOverlap(current []sample) (inLast, inCurrent int) {
	if len(m.last) == 0 || len(current) == 0 {
		return len(m.last), 0
	}
	leastShift := math.MaxInt
	try := func(i, j int) {
		earlier, later := m.last[i:], current[j:]
		count := min(len(earlier), len(later))
		shift := alignmentShift(earlier, later)
		if shift < leastShift && slices.EqualFunc(earlier[:count], later[:count], sameRow) {
			inLast, inCurrent = i, j
			leastShift = shift
		}
	}
	for i := range m.last {
		try(i, 0)
	}
	// current may also begin with rows from before the previous read.
	for j := 1; j < len(current); j++ {
		try(0, j)
	}
	if leastShift == math.MaxInt {
		return m.findLooseOverlap(current)
	}
	return inLast, inCurrent
}

// alignmentShift returns how far the rows have moved if earlier[0] and later[0] are the same row.
func alignmentShift(earlier, later []sample) int {
	a, b := earlier[0], later[0]
	shift := abs(a.top - b.top)
	// An element that has moved with its text is the same row however far it went, so it ranks just behind a row that
	// has stayed in place. That holds only if the rows differ: among equal rows, a reused element looks the same.
	rowsDiffer := len(earlier) > 1 && len(later) > 1 && a.Text != earlier[1].Text
	if rowsDiffer && a.nodeID == b.nodeID && a.Text == b.Text {
		return min(shift, positionTolerance+1)
	}
	return shift
}

// findLooseOverlap aligns the reads when the list has changed in the middle or has lost a spinner at its end. It
// aligns them at the last earlier row that is still present, and drops the collected rows after that row, which have
// been replaced. If there is no such row, it may count a gap.
func (m *merger) findLooseOverlap(current []sample) (inLast, inCurrent int) {
	for i, earlier := range slices.Backward(m.last) {
		for j, later := range slices.Backward(current) {
			if sameContent(earlier, later) && (earlier.nodeID == later.nodeID || samePosition(earlier, later)) {
				replaced := len(m.last) - (i + 1)
				m.Rows = m.Rows[:len(m.Rows)-replaced]
				m.last = m.last[:i+1]
				return i, j
			}
		}
	}
	if isGap(m.last, current[0]) {
		m.gaps++
	}
	return len(m.last), 0
}

// isGap reports whether next starts more than one and a half average rows below the last of the earlier rows.
func isGap(earlier []sample, next sample) bool {
	intervals := len(earlier) - 1
	if intervals < 1 {
		return false
	}
	lastTop := earlier[intervals].top
	maxDistance := (lastTop - earlier[0].top) * 3 / (2 * intervals)
	return next.top-lastTop > maxDistance+positionTolerance
}
