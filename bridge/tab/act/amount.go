package act

import (
	"regexp"
	"strings"
	"unicode"
)

// noDecimalMark says that a field has been seen to add no decimals, so that a mark before three digits groups thousands.
const noDecimalMark rune = 0

var (
	// A sign and a currency may stand before the digits in either order, and a unit after them.
	amountPattern = regexp.MustCompile(
		`^([-−+]?) ?(\p{L}{0,3}\p{Sc}|\p{Lu}{3} |\p{L}{2}\.? )? ?([-−]?)([.,]?\d(?:[\d.,'’ ]*\d)?)[.,]?_* ?([\p{L}\p{Sc}%°][\p{L}\p{Sc}%°²³/. ]{0,11})?$`,
	)
	// Thousands come in threes, and in India the groups before the last one in twos.
	groupedDigits = regexp.MustCompile(`^\d{1,3}(?:(?:,\d{2,3})*,\d{3}|(?:\.\d{3})+|(?: \d{3})+|(?:['’]\d{3})+)$`)
	// One mark before three digits may be a decimal mark or group thousands.
	ambiguousDigits = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
)

// amount is a number as people and masks write it. Its digits stay text, since a float cannot tell long numbers apart.
type amount struct {
	negative        bool
	whole, fraction string
	// unit is a currency or a unit of measure.
	unit string
}

// parseNumber reads a text that is one number. The page's decimal mark decides what 1,234 and 1.234 mean.
func parseNumber(text string, decimalMark rune) (amount, bool) {
	parts := amountPattern.FindStringSubmatch(collapseSpace(text))
	if parts == nil {
		return amount{}, false
	}
	number := amount{
		negative: strings.ContainsAny(parts[1]+parts[3], "-−"),
		whole:    parts[4],
		unit:     strings.ToLower(strings.TrimSpace(parts[2] + parts[5])),
	}
	if at := decimalMarkIn(number.whole, decimalMark); at >= 0 {
		number.whole, number.fraction = number.whole[:at], number.whole[at+1:]
	}
	if groupedDigits.MatchString(number.whole) {
		number.whole = strings.Map(keepDigit, number.whole)
	}
	digits := number.whole + number.fraction
	return number, digits == strings.Map(keepDigit, digits)
}

// decimalMarkIn returns the position of the decimal mark among a number's digits and marks, or -1.
func decimalMarkIn(digits string, decimalMark rune) int {
	if ambiguousDigits.MatchString(digits) {
		return strings.IndexRune(digits, decimalMark)
	}
	at := strings.LastIndexAny(digits, ".,")
	if at < 0 || strings.IndexByte(digits, digits[at]) < at {
		return -1
	}
	return at
}

func keepDigit(r rune) rune {
	if r < '0' || r > '9' {
		return -1
	}
	return r
}

// isWhole reports whether the number could as well be a code.
func (a amount) isWhole() bool { return !a.negative && a.fraction == "" }

// isKeptBy reports whether a field that was given the number, and shows held, has kept its value.
func (a amount) isKeptBy(held amount) bool {
	// A field may show its currency beside itself. It may not drop a word, as from "5k", or put another unit in its place.
	dropsSymbol := held.unit == "" && !strings.ContainsFunc(a.unit, unicode.IsLetter)
	if a.unit != "" && a.unit != held.unit && !dropsSymbol {
		return false
	}
	// A code that has lost its leading zeros is another code.
	if len(a.whole) > 1 && a.whole[0] == '0' && a.whole != held.whole {
		return false
	}
	return a.negative == held.negative &&
		strings.TrimLeft(a.whole, "0") == strings.TrimLeft(held.whole, "0") &&
		strings.TrimRight(a.fraction, "0") == strings.TrimRight(held.fraction, "0")
}
