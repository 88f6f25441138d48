package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"gateway/bridge/security/sensitive"
)

// These are the lengths from which a text is distinctive.
const (
	minDistinctiveDigits  = 12 // Only digits.
	minDistinctiveLetters = 20 // Only letters and spaces.
	minDistinctiveMixed   = 8  // Anything else.
)

// IsDistinctive reports whether a text is too unusual to occur by chance, so that every occurrence is a copy of it.
// A short number is not distinctive, and nor is a word, such as the password "postgres".
func IsDistinctive(text string) bool {
	if digits := Digits(text); digits != "" {
		return len(digits) >= minDistinctiveDigits
	}
	length := utf8.RuneCountInString(text)
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && r != ' ' }) {
		return length >= minDistinctiveMixed
	}
	return length >= minDistinctiveLetters
}

var groupSeparators = strings.NewReplacer(" ", "", "-", "", "/", "")

// Digits returns the digits of a number that may be written in groups, such as "12/29". For other text it returns "".
func Digits(text string) string {
	digits := groupSeparators.Replace(text)
	if strings.Trim(digits, "0123456789") != "" {
		return ""
	}
	return digits
}

// IsCardNumber reports whether a whole value is a payment card's number. Only the two usual lengths count, because
// values are often ids or times in milliseconds, and one in ten of those has a valid checksum.
func IsCardNumber(text string) bool {
	digits := Digits(text)
	return (len(digits) == 15 || len(digits) == 16) && sensitive.IsCardNumber(digits)
}
