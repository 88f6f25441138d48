package document

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/nfp"
)

// This file recovers the exact value of a worksheet's cell, which the cell's number format may round or decorate.

// formatKind classifies a cell's number format by how it affects the value that a person would type.
type formatKind int

const (
	// A quantity format only decorates the number, and may round it.
	quantity formatKind = iota
	percentage
	// A notation format gives the number its meaning, as the format of a date, a time or a telephone number does.
	notation
)

// formatCache maps a style's ID to the kind of its number format.
type formatCache map[int]formatKind

// kindOf returns the kind of a cell's number format.
func (cache formatCache) kindOf(w *worksheet, cell string) formatKind {
	id, _ := w.book.GetCellStyle(w.name, cell) // On failure, id is that of the default style.
	if kind, ok := cache[id]; ok {
		return kind
	}
	style, err := w.book.GetStyle(id)
	switch {
	case err != nil:
		cache[id] = quantity
	case style.CustomNumFmt != nil:
		cache[id] = customKind(*style.CustomNumFmt)
	default:
		cache[id] = builtInKind(style.NumFmt)
	}
	return cache[id]
}

// builtInKind classifies a built-in format by its number in ECMA-376 part 1, section 18.8.30.
func builtInKind(id int) formatKind {
	switch {
	case id == 9, id == 10, id == 67, id == 68:
		return percentage
	case id >= 14 && id <= 22, id >= 27 && id <= 36, id >= 45 && id <= 47, id >= 50 && id <= 58, id >= 71 && id <= 81:
		return notation
	}
	return quantity
}

// customKind classifies a format code, such as #,##0.00 or 000-00-0000.
func customKind(code string) formatKind {
	parser := nfp.NumberFormatParser()
	for _, section := range parser.Parse(code) {
		var afterDigits, afterLiteral, isMask, isQuantity bool
		for _, token := range section.Items {
			switch token.TType {
			case nfp.TokenTypeDateTimes, nfp.TokenTypeElapsedDateTimes:
				return notation
			case nfp.TokenTypePercent:
				return percentage
			case nfp.TokenTypeDecimalPoint,
				nfp.TokenTypeThousandsSeparator,
				nfp.TokenTypeFraction,
				nfp.TokenTypeExponential:
				isQuantity = true
			case nfp.TokenTypeLiteral:
				afterLiteral = afterDigits
			case nfp.TokenTypeZeroPlaceHolder, nfp.TokenTypeHashPlaceHolder:
				// A mask has text between its digits, as a telephone number does, or leading zeros, as INV-0042 does.
				isMask = isMask || afterLiteral || strings.HasPrefix(token.TValue, "00")
				afterDigits = true
			}
		}
		if isMask && !isQuantity {
			return notation
		}
	}
	return quantity
}

var (
	plainNumber = regexp.MustCompile(`^-?\d+(?:\.\d+)?$`)
	integer     = regexp.MustCompile(`^-?\d+$`)
)

// roundToSpreadsheet rounds to the 15 significant digits that a spreadsheet keeps, so that 0.1+0.2 is 0.3.
func roundToSpreadsheet(number float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(number, 'e', 14, 64), 64) // A formatted float always parses.
	return rounded
}

// exactValue returns what a person would type for a cell: its number unrounded, without grouping or a currency sign.
// shown is the cell's displayed text, and stored is its raw value in the file.
func exactValue(shown, stored string, kind formatKind) string {
	number, err := strconv.ParseFloat(stored, 64)
	isTruthValue := shown == "TRUE" || shown == "FALSE"
	if err != nil || math.IsInf(number, 0) || math.IsNaN(number) || isTruthValue || kind == notation {
		return shown
	}
	suffix := ""
	if kind == percentage {
		number *= 100
		suffix = "%"
	} else if integer.MatchString(stored) && !plainNumber.MatchString(shown) {
		// A program may have stored more digits than a float has.
		return stored
	}
	number = roundToSpreadsheet(number)
	// Zeros that the sheet shows, as in 12.50, stay.
	digits := strings.TrimSuffix(strings.TrimSpace(shown), suffix)
	value, err := strconv.ParseFloat(digits, 64)
	if err == nil && plainNumber.MatchString(digits) && value == number {
		return digits + suffix
	}
	return strconv.FormatFloat(number, 'f', -1, 64) + suffix
}
