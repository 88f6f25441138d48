package document

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	separators = "\t;|,"
	// oneColumn is the separator of a file that has none. It is a Unicode noncharacter, which text does not contain.
	oneColumn    = '\U0010ffff'
	sampledBytes = 1 << 20
)

// layout is the start of a file as one separator would split it.
type layout struct {
	separator rune
	// titles are the records above the header, and rows those below. None is empty.
	titles []record
	header record
	rows   []record
}

// layoutFor returns nil if the header does not have the separator.
func (r *reader) layoutFor(sample string, separator rune) *layout {
	var all []record
	var grid [][]string
	for row, err := range records(sample, separator, 1) {
		// A wrong separator may well break the quotes.
		if err != nil || len(all) == sampledLines {
			break
		}
		trimCells(row.cells)
		if filled(row.cells) > 0 {
			all = append(all, row)
			grid = append(grid, row.cells)
		}
	}
	if len(all) == 0 {
		return nil
	}
	at := r.headerIndex(grid)
	if len(grid[at]) < 2 {
		return nil
	}
	return &layout{separator, all[:at], all[at], all[at+1:]}
}

// separatorOf returns the separator of the header line, or oneColumn if that line has none.
// It fails if the file can be read in two ways and nothing in it speaks for either.
func (r *reader) separatorOf(text string) (rune, error) {
	sample := text[:min(len(text), sampledBytes)]
	var candidates []*layout
	for _, separator := range separators {
		if l := r.layoutFor(sample, separator); l != nil && r.headerVerdict(l) != isValues {
			candidates = append(candidates, l)
		}
	}
	if len(candidates) == 0 {
		return oneColumn, nil
	}
	slices.SortStableFunc(candidates, func(a, b *layout) int { return r.compare(b, a) })
	best := candidates[0]
	switch {
	case len(candidates) > 1 && r.compare(best, candidates[1]) == 0:
		return 0, unreadable(r.name, "is ambiguous: both %q and %q split line %d and the lines below it evenly",
			best.separator, candidates[1].separator, best.header.line).
			Try("name the separator in a new first line, such as sep=%c", best.separator)
	case len(candidates) == 1 && r.headerVerdict(best) == isUnclear:
		first := best.titles[0]
		return 0, unreadable(
			r.name,
			"is ambiguous: line %d, %.60q, may be the header of one column, or a title above the header %.60q",
			first.line,
			first.text,
			best.header.text,
		).
			Try("if it is a title, delete it or add a first line sep=%c; if it is the header, put the values in quotes", best.separator)
	case len(best.rows) > 0 && best.isPunctuation() && best.isDecimalComma(best.rows...) && r.expectedColumns(best.header.cells) < 2:
		return 0, unreadable(r.name, "is ambiguous: %.60q may be one number under the header %.60q, or two cells",
			best.rows[0].text, best.header.text).
			Try("add a first line: sep=; for one column, or sep=, for two")
	}
	return best.separator, nil
}

func rank(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// compare is positive if a is the better way to split the file.
func (r *reader) compare(a, b *layout) int {
	return cmp.Or(
		cmp.Compare(r.expectedColumns(a.header.cells), r.expectedColumns(b.header.cells)),
		// The rows' values may be full of another separator, but a header that the rows fit stays the header.
		cmp.Compare(rank(a.precedes(b)), rank(b.precedes(a))),
		cmp.Compare(a.evenRows(), b.evenRows()),
		cmp.Compare(rank(a.separator == '\t'), rank(b.separator == '\t')),
		cmp.Compare(rank(b.isPunctuation()), rank(a.isPunctuation())),
		cmp.Compare(rank(b.isDecimalComma(b.rows...)), rank(a.isDecimalComma(a.rows...))),
		cmp.Compare(len(a.header.cells), len(b.header.cells)),
	)
}

// precedes reports whether l's header is above the other's, which is then just one of l's rows.
func (l *layout) precedes(other *layout) bool {
	return slices.ContainsFunc(l.rows, func(row record) bool {
		return row.line == other.header.line && len(row.cells) == len(l.header.cells) && !l.isPunctuation()
	})
}

// evenRows counts the rows that have as many cells as the header.
func (l *layout) evenRows() (count int) {
	for _, row := range l.rows {
		if len(row.cells) == len(l.header.cells) {
			count++
		}
	}
	return count
}

// isPunctuation reports whether a space follows every separator in the header, as in a sentence.
func (l *layout) isPunctuation() bool {
	sign := string(l.separator)
	return sign != "\t" && strings.Count(l.header.text, sign) == strings.Count(l.header.text, sign+" ")
}

var digitComma = regexp.MustCompile(`\d,\d`)

// isDecimalComma reports whether the separator is a comma that stands only between digits in these records.
func (l *layout) isDecimalComma(rows ...record) bool {
	return l.separator == ',' && len(rows) > 0 && !slices.ContainsFunc(rows, func(row record) bool {
		return strings.Contains(digitComma.ReplaceAllString(row.text, ""), ",")
	})
}

// verdict says what a layout's header line really is.
type verdict int

const (
	isHeader verdict = iota
	// isValues means that the line is a value in a single column, whose header is further up.
	isValues
	isUnclear
)

// headerVerdict decides between a title above a table and the header of a single column. Both are a line without the
// separator above lines that have it.
func (r *reader) headerVerdict(l *layout) verdict {
	if len(l.titles) == 0 || r.expectedColumns(l.header.cells) > 0 {
		return isHeader
	}
	first := l.titles[0]
	last := l.titles[len(l.titles)-1]
	hasRows := len(l.rows) > 0
	isSetApart := l.header.line > last.line+1
	// A footer may stand alone in the last line.
	isRagged := hasRows && slices.ContainsFunc(l.rows[:max(len(l.rows)-1, 1)], func(row record) bool {
		return len(row.cells) != len(l.header.cells)
	})
	switch {
	case len(first.cells) > 1 || strings.Contains(l.header.text, `"`+string(l.separator)):
		// A spreadsheet has filled up the title's row, or has quoted a cell by itself.
		return isHeader
	case r.expectedColumns(first.cells) > 0 || !hasRows || l.isDecimalComma(l.header):
		return isValues
	case l.separator == '\t' || l.hasWordsAboveNumbers():
		return isHeader
	case l.isPunctuation():
		return isValues
	case isSetApart:
		return isHeader
	case isRagged || l.headerRecurs():
		return isValues
	case l.headerStandsOut() || looksLikeTitle(first.text):
		return isHeader
	}
	return isUnclear
}

// column returns the cells below a header that are not empty.
func (l *layout) column(index int) (cells []string) {
	for _, row := range l.rows {
		if index < len(row.cells) && row.cells[index] != "" {
			cells = append(cells, row.cells[index])
		}
	}
	return cells
}

// shape is a coarse class of a cell's text.
type shape int

const (
	numeric shape = iota
	withDigits
	address
	capitalised
	otherText
)

func shapeOf(cell string) shape {
	first, _ := utf8.DecodeRuneInString(cell)
	switch hasDigits := strings.ContainsFunc(cell, unicode.IsDigit); {
	case strings.Contains(cell, "@") || strings.Contains(cell, "://"):
		return address
	case hasDigits && !strings.ContainsFunc(cell, unicode.IsLetter):
		return numeric
	case hasDigits:
		return withDigits
	case unicode.IsUpper(first):
		return capitalised
	}
	return otherText
}

// hasWordsAboveNumbers reports whether some column is all numbers or dates under a header that is a word.
func (l *layout) hasWordsAboveNumbers() bool {
	for i, name := range l.header.cells {
		cells := l.column(i)
		allNumeric := len(cells) > 0 &&
			!slices.ContainsFunc(cells, func(cell string) bool { return shapeOf(cell) != numeric })
		if allNumeric && name != "" && shapeOf(name) >= capitalised {
			return true
		}
	}
	return false
}

// headerStandsOut reports whether some header is a word with another shape than every cell below it.
func (l *layout) headerStandsOut() bool {
	for i, name := range l.header.cells {
		cells := l.column(i)
		hasLike := slices.ContainsFunc(cells, func(cell string) bool { return shapeOf(cell) == shapeOf(name) })
		if len(cells) > 0 && !hasLike && name != "" && shapeOf(name) >= capitalised {
			return true
		}
	}
	return false
}

// headerRecurs reports whether the header is like the rows: a cell of it comes again below, or none of it is a word.
func (l *layout) headerRecurs() bool {
	for i, name := range l.header.cells {
		if slices.Contains(l.column(i), name) {
			return true
		}
	}
	return !slices.ContainsFunc(l.header.cells, func(name string) bool { return shapeOf(name) >= capitalised })
}

var year = regexp.MustCompile(`\b(?:19|20)\d\d\b`)

// looksLikeTitle reports whether a line is unlike a column's name: it is a comment, a label, a dated line or a sentence.
func looksLikeTitle(line string) bool {
	return strings.HasPrefix(line, "#") || strings.Contains(line, ":") || year.MatchString(line) ||
		len(strings.Fields(line)) > 3
}
