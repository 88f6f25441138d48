package act

import (
	"regexp"
	"strings"
	"unicode"
)

// noDecimalMark stands in for the decimal mark of a field that has been seen to add no decimals. In such a field, a
// full stop or a comma before three digits groups thousands.
const noDecimalMark rune = 0

var (
	// numberPattern matches a number. A sign and a currency may stand before the digits in either order.
	numberPattern = regexp.MustCompile(`^` +
		`([-−+]?) ?` + // 1: a sign
		`(\p{L}{0,3}\p{Sc}|\p{Lu}{3} |\p{L}{2}\.? )? ?` + // 2: a currency, such as "R$", "CHF " or "kr. "
		`([-−]?)` + // 3: a sign
		`([.,]?\d(?:[\d.,'’ ]*\d)?)` + // 4: the digits, with their marks
		`[.,]?_* ?` + // a mask's empty places
		`([\p{L}\p{Sc}%°][\p{L}\p{Sc}%°²³/. ]{0,11})?$`) // 5: a unit or a currency
	// groupedDigits matches digits with thousands separators. In India, the groups before the last have two digits.
	groupedDigits = regexp.MustCompile(`^\d{1,3}(?:(?:,\d{2,3})*,\d{3}|(?:\.\d{3})+|(?: \d{3})+|(?:['’]\d{3})+)$`)
	// ambiguousDigits matches one mark before three digits, which may be a decimal mark or a thousands separator.
	ambiguousDigits = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
)

// number is a number as people and masks write it. Its digits stay text, since a float cannot tell long numbers apart.
type number struct {
	negative        bool
	whole, fraction string
	// unit is a currency or a unit of measure, in lower case.
	unit string
}

// parseNumber reads a text that is one number. The page's decimal mark decides what 1,234 and 1.234 mean.
func parseNumber(text string, decimalMark rune) (number, bool) {
	parts := numberPattern.FindStringSubmatch(collapseSpace(text))
	if parts == nil {
		return number{}, false
	}
	n := number{
		negative: strings.ContainsAny(parts[1]+parts[3], "-−"),
		whole:    parts[4],
		unit:     strings.ToLower(strings.TrimSpace(parts[2] + parts[5])),
	}
	if at := decimalMarkIndex(n.whole, decimalMark); at >= 0 {
		n.fraction = n.whole[at+1:]
		n.whole = n.whole[:at]
	}
	if groupedDigits.MatchString(n.whole) {
		n.whole = onlyDigits(n.whole)
	}
	return n, isAllDigits(n.whole + n.fraction)
}

// decimalMarkIndex returns the position of the decimal mark among a number's digits and marks, or -1.
func decimalMarkIndex(digits string, decimalMark rune) int {
	if ambiguousDigits.MatchString(digits) {
		return strings.IndexRune(digits, decimalMark)
	}
	last := strings.LastIndexAny(digits, ".,")
	if last < 0 {
		return -1
	}
	// A mark that occurs twice groups thousands.
	if strings.IndexByte(digits, digits[last]) < last {
		return -1
	}
	return last
}

// onlyDigits removes everything but the ASCII digits.
func onlyDigits(text string) string {
	return strings.Map(func(char rune) rune {
		if char < '0' || char > '9' {
			return -1
		}
		return char
	}, text)
}

func isAllDigits(text string) bool { return text == onlyDigits(text) }

// isWhole reports whether the number has no sign and no fraction, so that it could as well be a code.
func (n number) isWhole() bool { return !n.negative && n.fraction == "" }

// isKeptBy reports whether a field that was given the number, and now shows held, has kept the number's value.
func (n number) isKeptBy(held number) bool {
	// A field may drop a currency symbol that it shows beside itself. It may not drop a word, as from "5k", or put
	// another unit in its place.
	dropsSymbol := held.unit == "" && !strings.ContainsFunc(n.unit, unicode.IsLetter)
	if n.unit != "" && n.unit != held.unit && !dropsSymbol {
		return false
	}
	// A code that has lost its leading zeros is another code.
	hasLeadingZero := len(n.whole) > 1 && n.whole[0] == '0'
	if hasLeadingZero && n.whole != held.whole {
		return false
	}
	return n.negative == held.negative &&
		strings.TrimLeft(n.whole, "0") == strings.TrimLeft(held.whole, "0") &&
		strings.TrimRight(n.fraction, "0") == strings.TrimRight(held.fraction, "0")
}
