package replay

import (
	"regexp"
	"slices"
	"strings"

	"gateway/bridge/extract/format"
)

var (
	totalLabel = regexp.MustCompile(`(?i)^(?:(?:grand |sub-?)?totals?|sum):?$`)
	// bracketedHint matches "(kg)" or "[m2]", but not "(12.50)", which is how accountants write a negative number.
	bracketedHint = regexp.MustCompile(`^(?:\(\D*\d?\)|\[\D*\d?\]|\(\pL.*\)|\[\pL.*\])$`)
	unitSign      = regexp.MustCompile(`^(?:\p{Sc}|%|°[CF]?)$`)
	// startsWithNumber matches amounts and dates, but not a unit such as m2.
	startsWithNumber = regexp.MustCompile(`^[-+−(]?\p{Sc}? ?[-−]?[.,]?\d`)
	formulaError     = regexp.MustCompile(`^#(?:N/A|(?:DIV/0|REF|VALUE|NUM|NULL|SPILL|CALC)!|NAME\?)$`)
)

// rejectNonDataRows fails if a spreadsheet has something that must not be entered as data: a row of units, a total, a
// repeated header, or a formula's error in one of usedColumns.
func rejectNonDataRows(table format.Table, usedColumns []int, path string) error {
	for i, row := range table.Rows {
		if err := checkKindOfRow(table, i, path); err != nil {
			return err
		}
		for _, column := range usedColumns {
			if formulaError.MatchString(row[column]) {
				header := table.Headers[column]
				return badRequest("row %d of %s has the error %s under %.60q", i+1, path, row[column], header).
					Try("correct the formula, or empty the cell")
			}
		}
	}
	return nil
}

// checkKindOfRow fails if table.Rows[i] has units, a total or the header. The only row of a table is always data.
func checkKindOfRow(table format.Table, i int, path string) error {
	row := table.Rows[i]
	filled := slices.DeleteFunc(slices.Clone(row), func(cell string) bool { return cell == "" })
	switch {
	case len(filled) == 0 || len(table.Rows) == 1:
		return nil
	case i == 0 && isUnitsRow(row, table.Rows[1:]):
		return badRequest("row 1 of %s looks like units or hints, and not like data: %.60q", path, filled[0]).
			Try("take that row out; if it is data, move it down")
	case i > 0 && isTotalsRow(filled):
		return badRequest("row %d of %s looks like a total, and not like data: %.60q", i+1, path, filled[0]).
			Try("take that row out")
	case len(row) > 1 && slices.Equal(row, table.Headers):
		return badRequest("row %d of %s repeats the header", i+1, path).Try("take that row out")
	}
	return nil
}

// isTotalsRow reports whether a row's non-empty cells are a label such as "Total", followed only by numbers.
func isTotalsRow(filled []string) bool {
	lacksDigits := func(cell string) bool { return !strings.ContainsAny(cell, "0123456789") }
	return totalLabel.MatchString(filled[0]) && !slices.ContainsFunc(filled[1:], lacksDigits)
}

// isUnitsRow reports whether a row looks like units or hints. Each of its non-empty cells must be a hint in brackets,
// or else a unit's sign or a word above a column that is mostly numbers.
func isUnitsRow(row []string, rowsBelow [][]string) bool {
	var hints, words, gaps int
	for column, cell := range row {
		filled, numbers := countCells(rowsBelow, column)
		isAboveNumbers := numbers*2 > filled
		switch {
		case cell == "":
			if filled > 0 {
				gaps++
			}
		case bracketedHint.MatchString(cell) || (isAboveNumbers && unitSign.MatchString(cell)):
			hints++
		case isAboveNumbers && !startsWithNumber.MatchString(cell):
			words++
		default:
			return false
		}
	}
	// A single word may be a value, as XL is among sizes. It counts only if the row also lacks data that others have.
	return hints > 0 || words > 1 || (words == 1 && gaps > 0)
}

// countCells counts the non-empty cells of a column, and those among them that begin with a number.
func countCells(rows [][]string, column int) (filled, numbers int) {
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
