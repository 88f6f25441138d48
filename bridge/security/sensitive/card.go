package sensitive

import (
	"regexp"
	"strings"
)

const (
	minCardDigits, maxCardDigits = 13, 19
	// minGroupDigits is the size of the smallest group in which a card's number is printed, except for the last group.
	minGroupDigits = 4
)

var (
	groupedDigits = regexp.MustCompile(`\d+(?:[ \x{a0}\x{2009}\x{202f}-]\d+)*`)
	digitGroup    = regexp.MustCompile(`\d+`)
)

// redactCards returns the replacement for a match of groupedDigits. A card's number may be only some of the groups, as
// when its expiry date follows.
func redactCards(before, text string) string {
	// Digits after a decimal point are a fraction, and not a card's number.
	if len(text) < minCardDigits || endsInDecimalPoint(before) {
		return text
	}
	groups := digitGroup.FindAllStringIndex(text, -1)
	var out strings.Builder
	copied := 0
	for len(groups) > 0 {
		count := countCardGroups(text, groups)
		if count == 0 {
			groups = groups[1:]
			continue
		}
		out.WriteString(text[copied:groups[0][0]] + Redacted)
		copied = groups[count-1][1]
		groups = groups[count:]
	}
	return out.String() + text[copied:]
}

func endsInDecimalPoint(text string) bool {
	whole, hasPoint := strings.CutSuffix(text, ".")
	return hasPoint && whole != "" && hasDigit(whole[len(whole)-1:])
}

// countCardGroups returns how many of the first groups make a card's number, or 0. Each group is a span of text.
func countCardGroups(text string, groups [][]int) int {
	digits := ""
	for i, span := range groups {
		group := text[span[0]:span[1]]
		digits += group
		if IsCardNumber(digits) {
			return i + 1
		}
		if len(group) < minGroupDigits || len(digits) >= maxCardDigits {
			break
		}
	}
	return 0
}

// IsCardNumber reports whether a string of digits could be a payment card's number. It checks the length, the first
// digit, which is 2 to 6 for payment cards, and the Luhn check digit.
func IsCardNumber(digits string) bool {
	if len(digits) < minCardDigits || len(digits) > maxCardDigits || digits[0] < '2' || digits[0] > '6' {
		return false
	}
	// Products' bar codes have 13 digits too. Only Visa, whose numbers begin with 4, has issued cards that short.
	if len(digits) == minCardDigits && digits[0] != '4' {
		return false
	}
	sum := 0
	for fromRight := range len(digits) {
		digit := int(digits[len(digits)-1-fromRight] - '0')
		if fromRight%2 == 1 {
			doubled := digit * 2
			digit = doubled/10 + doubled%10
		}
		sum += digit
	}
	return sum%10 == 0
}
