package document

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/nfp"
)

// formatKind is what a cell's number format makes of its number.
type formatKind int

const (
	// A quantity's format only dresses the number, and may round it.
	quantity formatKind = iota
	percentage
	// A notation's format gives the number its meaning, as that of a date, a time or a telephone number does.
	notation
)

// numberFormats has the kind of format of each style that has been looked up.
type numberFormats map[int]formatKind

func (known numberFormats) of(w *worksheet, cell string) formatKind {
	id, _ := w.book.GetCellStyle(w.name, cell) // It then has the default style.
	if _, found := known[id]; !found {
		known[id] = quantity
		if style, err := w.book.GetStyle(id); err == nil && style.CustomNumFmt != nil {
			known[id] = customKind(*style.CustomNumFmt)
		} else if err == nil {
			known[id] = builtInKind(style.NumFmt)
		}
	}
	return known[id]
}

// builtInKind classifies the formats that ECMA-376 part 1, section 18.8.30, knows by number.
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
				// Text between the digits makes a telephone number, and leading zeros a code such as INV-0042.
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

// significant rounds to the 15 digits that a spreadsheet keeps, so that 0.1+0.2 is 0.3.
func significant(number float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(number, 'e', 14, 64), 64) // It has just been written.
	return rounded
}

// exactValue returns what a person would type for a cell: its number unrounded, without grouping or a currency sign.
// shown is the cell as the sheet shows it, and stored as the file has it.
func exactValue(shown, stored string, kind formatKind) string {
	number, err := strconv.ParseFloat(stored, 64)
	isTruthValue := shown == "TRUE" || shown == "FALSE"
	if err != nil || math.IsInf(number, 0) || math.IsNaN(number) || isTruthValue || kind == notation {
		return shown
	}
	suffix := ""
	if kind == percentage {
		number = number * 100
		suffix = "%"
	} else if integer.MatchString(stored) && !plainNumber.MatchString(shown) {
		// A program may have stored more digits than a float has.
		return stored
	}
	number = significant(number)
	// Zeros that the sheet shows, as in 12.50, stay.
	digits := strings.TrimSuffix(strings.TrimSpace(shown), suffix)
	if value, err := strconv.ParseFloat(digits, 64); err == nil && plainNumber.MatchString(digits) && value == number {
		return digits + suffix
	}
	return strconv.FormatFloat(number, 'f', -1, 64) + suffix
}
