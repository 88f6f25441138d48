package format

import (
	"regexp"
	"strings"
	"unicode"
)

// signedNumber matches a number or amount with a leading sign, such as "-4.5%", which is safe to leave unescaped.
var signedNumber = regexp.MustCompile(`^[-+]\p{Sc}?(?:\d+(?:[.,]\d+)*|\.\d+)(?:[eE][-+]?\d+)? ?(?:%|\p{Sc})?$`)

// needsApostrophe reports whether a spreadsheet would run a cell as a formula. It ignores the cell's own leading
// apostrophes, so that '=1 is written with two and UnescapeFormula can tell it from =1.
func needsApostrophe(cell string) bool {
	cell = strings.TrimLeft(cell, "'")
	start := strings.TrimLeft(cell, " \t\r\n")
	if start == "" || start == "-" {
		return false
	}
	startsFormula := strings.ContainsAny(start[:1], "=+-@") || strings.HasPrefix(start, "＝")
	return startsFormula && !signedNumber.MatchString(cell)
}

// escapeFormula puts an apostrophe before a cell that a spreadsheet would otherwise run as a formula.
func escapeFormula(cell string) string {
	if needsApostrophe(cell) {
		return "'" + cell
	}
	return cell
}

// UnescapeFormula removes the apostrophe that the CSV writer puts before a formula. Other apostrophes stay.
func UnescapeFormula(cell string) string {
	if value, marked := strings.CutPrefix(cell, "'"); marked && needsApostrophe(value) {
		return value
	}
	return cell
}

// csv returns the table as CSV. Readers guess the separator from the header, or from the values if there is only one
// column, so in those places the other common separators are quoted too. encoding/csv cannot be made to do that.
func (t Table) csv() string {
	lines := make([]string, 0, len(t.Rows)+1)
	for i, row := range t.allRows() {
		special := ",\"\r\n"
		if i == 0 || len(row) == 1 {
			special += ";|\t"
		}
		lines = append(lines, joinCells(row, ",", func(cell string) string {
			cell = escapeFormula(cell)
			if strings.ContainsAny(cell, special) || strings.TrimLeftFunc(cell, unicode.IsSpace) != cell {
				return `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
			}
			return cell
		}))
	}
	return strings.Join(lines, "\n")
}
