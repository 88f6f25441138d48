package format

import (
	"regexp"
	"strings"
	"unicode"
)

// signedNumber is what begins with a sign and yet can only be read as a number or an amount.
var signedNumber = regexp.MustCompile(`^[-+]\p{Sc}?(?:\d+(?:[.,]\d+)*|\.\d+)(?:[eE][-+]?\d+)? ?(?:%|\p{Sc})?$`)

// needsApostrophe reports whether a spreadsheet would run a cell as a formula. The cell's own leading apostrophes are
// ignored, so that '=1 is written with two, and Restore can tell it from =1.
func needsApostrophe(cell string) bool {
	cell = strings.TrimLeft(cell, "'")
	start := strings.TrimLeft(cell, " \t\r\n")
	if start == "" || start == "-" {
		return false
	}
	startsFormula := strings.ContainsAny(start[:1], "=+-@") || strings.HasPrefix(start, "＝")
	return startsFormula && !signedNumber.MatchString(cell)
}

// defuse keeps a spreadsheet from running a cell as a formula.
func defuse(cell string) string {
	if needsApostrophe(cell) {
		return "'" + cell
	}
	return cell
}

// Restore removes the apostrophe that keeps a cell of a CSV file from being a formula. Any other apostrophe stays.
func Restore(cell string) string {
	if value, marked := strings.CutPrefix(cell, "'"); marked && needsApostrophe(value) {
		return value
	}
	return cell
}

// csv quotes more than encoding/csv can be made to. Readers take the separator from the header, or with one column from
// the values, so there the other usual separators are quoted too.
func (t Table) csv() string {
	lines := make([]string, 0, len(t.Rows)+1)
	for i, row := range append([][]string{t.Headers}, t.Rows...) {
		special := ",\"\r\n"
		if i == 0 || len(row) == 1 {
			special += ";|\t"
		}
		lines = append(lines, join(row, ",", func(cell string) string {
			cell = defuse(cell)
			if strings.ContainsAny(cell, special) || strings.TrimLeftFunc(cell, unicode.IsSpace) != cell {
				return `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
			}
			return cell
		}))
	}
	return strings.Join(lines, "\n")
}
