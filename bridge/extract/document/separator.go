package document

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file detects the separator of a CSV file. It splits the file's start by each candidate, and compares the
// results.

const (
	separators = "\t;|,"
	// oneColumn stands for the separator of a file that has none. It is a Unicode noncharacter, so text never has it.
	oneColumn = '\U0010ffff'
	// sampledBytes is how much of a file's start is used to detect the separator.
	sampledBytes = 1 << 20
)

// layout is the start of a file as one candidate separator splits it.
type layout struct {
	separator rune
	// titles are the records above the header, and rows those below. None is empty.
	titles []record
	header record
	rows   []record
}

// layoutFor splits sample by separator. It returns nil if the header would have fewer than two cells.
func (r *reader) layoutFor(sample string, separator rune) *layout {
	var all []record
	var grid [][]string
	for row, err := range records(sample, separator, 1) {
		// A wrong separator often causes a quoting error, so judge it by the records so far.
		if err != nil || len(all) == sampledLines {
			break
		}
		trimCells(row.cells)
		if countFilled(row.cells) > 0 {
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

// separatorOf detects the separator of a CSV file, and returns oneColumn if its header has none. It fails if two
// interpretations fit equally well, since a wrong guess would silently corrupt the data.
func (r *reader) separatorOf(text string) (rune, error) {
	sample := text[:min(len(text), sampledBytes)]
	var candidates []*layout
	for _, separator := range separators {
		l := r.layoutFor(sample, separator)
		if l != nil && r.headerVerdict(l) != verdictValues {
			candidates = append(candidates, l)
		}
	}
	if len(candidates) == 0 {
		return oneColumn, nil
	}
	slices.SortStableFunc(candidates, func(a, b *layout) int { return r.compare(b, a) })
	if err := r.checkUnambiguous(candidates); err != nil {
		return 0, err
	}
	return candidates[0].separator, nil
}

// checkUnambiguous returns an error unless the first of the sorted candidates is clearly right.
func (r *reader) checkUnambiguous(candidates []*layout) error {
	best := candidates[0]
	if len(candidates) > 1 && r.compare(best, candidates[1]) == 0 {
		const message = "is ambiguous: both %q and %q split line %d and the lines below it evenly"
		return unreadable(r.name, message, best.separator, candidates[1].separator, best.header.line).
			Try("name the separator in a new first line, such as sep=%c", best.separator)
	}
	if len(candidates) == 1 && r.headerVerdict(best) == verdictUnclear {
		const (
			message = "is ambiguous: line %d, %.60q, may be the header of one column, or a title above the header %.60q"
			hint    = "if it is a title, delete it or add a first line sep=%c; " +
				"if it is the header, put the values in quotes"
		)
		first := best.titles[0]
		return unreadable(r.name, message, first.line, first.text, best.header.text).Try(hint, best.separator)
	}
	// Under a header such as "Price, EUR", the row "1,5" may be one number. Two expected columns settle the doubt.
	mayBeDecimals := best.isPunctuation() && best.isDecimalComma(best.rows...)
	if mayBeDecimals && r.expectedColumns(best.header.cells) < 2 {
		const message = "is ambiguous: %.60q may be one number under the header %.60q, or two cells"
		return unreadable(r.name, message, best.rows[0].text, best.header.text).
			Try("add a first line: sep=; for one column, or sep=, for two")
	}
	return nil
}

// preferTrue compares two booleans, with true greater than false.
func preferTrue(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// compare is positive if a is the better way to split the file, negative if b is, and 0 for a tie. The criteria are in
// order of importance.
func (r *reader) compare(a, b *layout) int {
	return cmp.Or(
		cmp.Compare(r.expectedColumns(a.header.cells), r.expectedColumns(b.header.cells)),
		// The values may be full of another separator, but a header that the rows fit stays the header.
		preferTrue(a.precedes(b), b.precedes(a)),
		cmp.Compare(a.evenRows(), b.evenRows()),
		preferTrue(a.separator == '\t', b.separator == '\t'),
		preferTrue(!a.isPunctuation(), !b.isPunctuation()),
		preferTrue(!a.isDecimalComma(a.rows...), !b.isDecimalComma(b.rows...)),
		cmp.Compare(len(a.header.cells), len(b.header.cells)),
	)
}

// precedes reports whether the header line of other is an ordinary, full row in l.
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

// verdict says whether the line that a layout takes for its header really is the header.
type verdict int

const (
	verdictHeader verdict = iota
	// verdictValues means that the file has a single column, and the line is one of its values.
	verdictValues
	verdictUnclear
)

// headerVerdict decides between a title above a table and the header of a single column. Both are a line without the
// separator above lines that have it.
func (r *reader) headerVerdict(l *layout) verdict {
	if len(l.titles) == 0 || r.expectedColumns(l.header.cells) > 0 {
		return verdictHeader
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
		// A spreadsheet has padded the title's row with separators, or has quoted a single cell of the header.
		return verdictHeader
	case r.expectedColumns(first.cells) > 0 || !hasRows || l.isDecimalComma(l.header):
		return verdictValues
	case l.separator == '\t' || l.hasWordsAboveNumbers():
		return verdictHeader
	case l.isPunctuation():
		return verdictValues
	case isSetApart:
		return verdictHeader
	case isRagged || l.headerRecurs():
		return verdictValues
	case l.headerStandsOut() || looksLikeTitle(first.text):
		return verdictHeader
	}
	return verdictUnclear
}

// column returns the non-empty cells of a column, below the header.
func (l *layout) column(index int) (cells []string) {
	for _, row := range l.rows {
		if index < len(row.cells) && row.cells[index] != "" {
			cells = append(cells, row.cells[index])
		}
	}
	return cells
}

// shape is a coarse class of a cell's text. The order matters: isWord accepts the last two classes.
type shape int

const (
	numeric shape = iota
	withDigits
	emailOrURL
	capitalised
	otherText
)

func shapeOf(cell string) shape {
	first, _ := utf8.DecodeRuneInString(cell)
	hasDigits := strings.ContainsFunc(cell, unicode.IsDigit)
	switch {
	case strings.Contains(cell, "@") || strings.Contains(cell, "://"):
		return emailOrURL
	case hasDigits && !strings.ContainsFunc(cell, unicode.IsLetter):
		return numeric
	case hasDigits:
		return withDigits
	case unicode.IsUpper(first):
		return capitalised
	}
	return otherText
}

// isWord reports whether a cell has no digits and is not an address, like most column names.
func isWord(cell string) bool { return shapeOf(cell) >= capitalised }

func allNumeric(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return shapeOf(cell) != numeric })
}

// hasWordsAboveNumbers reports whether some column is all numbers or dates under a header that is a word.
func (l *layout) hasWordsAboveNumbers() bool {
	for i, name := range l.header.cells {
		cells := l.column(i)
		if len(cells) > 0 && allNumeric(cells) && name != "" && isWord(name) {
			return true
		}
	}
	return false
}

// headerStandsOut reports whether some header is a word whose shape differs from that of every cell below it.
func (l *layout) headerStandsOut() bool {
	for i, name := range l.header.cells {
		cells := l.column(i)
		hasSameShape := slices.ContainsFunc(cells, func(cell string) bool { return shapeOf(cell) == shapeOf(name) })
		if len(cells) > 0 && !hasSameShape && name != "" && isWord(name) {
			return true
		}
	}
	return false
}

// headerRecurs reports whether the header looks like a data row: one of its cells recurs below, or none is a word.
func (l *layout) headerRecurs() bool {
	for i, name := range l.header.cells {
		if slices.Contains(l.column(i), name) {
			return true
		}
	}
	return !slices.ContainsFunc(l.header.cells, isWord)
}

var year = regexp.MustCompile(`\b(?:19|20)\d\d\b`)

// looksLikeTitle reports whether a line is a comment, a label, a line with a year, or a phrase of over three words,
// rather than a column's name.
func looksLikeTitle(line string) bool {
	return strings.HasPrefix(line, "#") || strings.Contains(line, ":") || year.MatchString(line) ||
		len(strings.Fields(line)) > 3
}
