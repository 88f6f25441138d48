package replay

import (
	"regexp"
	"slices"
	"strings"

	"gateway/bridge/extract/format"
)

var (
	total = regexp.MustCompile(`(?i)^(?:(?:grand |sub-?)?totals?|sum):?$`)
	// A hint in brackets is not a number, which accountants put in brackets when it is negative.
	bracketedHint = regexp.MustCompile(`^(?:\(\D*\d?\)|\[\D*\d?\]|\(\pL.*\)|\[\pL.*\])$`)
	unitSign      = regexp.MustCompile(`^(?:\p{Sc}|%|°[CF]?)$`)
	// startsWithNumber matches amounts and dates, but not a unit such as m2.
	startsWithNumber = regexp.MustCompile(`^[-+−(]?\p{Sc}? ?[-−]?[.,]?\d`)
	formulaError     = regexp.MustCompile(`^#(?:N/A|(?:DIV/0|REF|VALUE|NUM|NULL|SPILL|CALC)!|NAME\?)$`)
)

// refuseNonData keeps what a sheet has besides its records from being entered as one: units, totals, the header again,
// and the errors of formulas. used has the indexes of the columns that are variables.
func refuseNonData(table format.Table, used []int, path string) error {
	for i, row := range table.Rows {
		filled := slices.DeleteFunc(slices.Clone(row), func(cell string) bool { return cell == "" })
		switch {
		case len(filled) == 0 || len(table.Rows) == 1:
		case i == 0 && isUnitsRow(row, table.Rows[1:]):
			return bad("row 1 of %s looks like units or hints, and not like data: %.60q", path, filled[0]).
				Try("take that row out; if it is data, move it down")
		case i > 0 && isTotalsRow(filled):
			return bad(
				"row %d of %s looks like a total, and not like data: %.60q",
				i+1,
				path,
				filled[0],
			).Try("take that row out")
		case len(row) > 1 && slices.Equal(row, table.Headers):
			return bad("row %d of %s repeats the header", i+1, path).Try("take that row out")
		}
		for _, column := range used {
			if formulaError.MatchString(row[column]) {
				return bad("row %d of %s has the error %s under %.60q", i+1, path, row[column], table.Headers[column]).
					Try("mend the formula, or empty the cell")
			}
		}
	}
	return nil
}

func isTotalsRow(filled []string) bool {
	lacksDigits := func(cell string) bool { return !strings.ContainsAny(cell, "0123456789") }
	return total.MatchString(filled[0]) && !slices.ContainsFunc(filled[1:], lacksDigits)
}

// isUnitsRow reports whether every cell that a row fills is a hint in brackets, or a word above a column of numbers.
func isUnitsRow(row []string, below [][]string) bool {
	hints := 0
	words := 0
	gaps := 0
	for column, cell := range row {
		filled, numbers := countColumn(below, column)
		switch {
		case cell == "" && filled > 0:
			gaps++
		case cell == "":
		case bracketedHint.MatchString(cell) || unitSign.MatchString(cell) && numbers*2 > filled:
			hints++
		case !startsWithNumber.MatchString(cell) && numbers*2 > filled:
			words++
		default:
			return false
		}
	}
	// One word with nothing else to go by may be a value, as XL is among sizes.
	return hints > 0 || words > 1 || words == 1 && gaps > 0
}

// countColumn counts the cells of a column that are not empty, and those of them that begin with a number.
func countColumn(rows [][]string, column int) (filled, numbers int) {
	for _, row := range rows {
		if row[column] != "" {
			filled++
		}
		if startsWithNumber.MatchString(row[column]) {
			numbers++
		}
	}
	return filled, numbers
}
