package action

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	plainNumber = regexp.MustCompile(`^-?\d+(\.\d+)?$`)
	// A number as a mask may dress it: a sign, a currency or unit, groups, and a decimal point or comma.
	dressedNumber = regexp.MustCompile(`^[^\d-]{0,4}(-?)\D{0,4}?(\d[\d., '\x{a0}\x{202f}]*)\D{0,6}$`)
	dialPrefix    = regexp.MustCompile(`^\+ ?\d{1,3}`)
)

// skeleton is what is left of text without the case and the separators that a mask may change.
func skeleton(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Sc, r) || strings.ContainsRune(`-–()./,:+_%'’"“”`, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

// reformats reports whether a field that was given text and now holds value has taken it,
// allowing for what masks do to it and for nothing that changes its sense.
func reformats(text, value string) bool {
	if text == value {
		return true
	}
	if sameNumber(text, value) {
		return true
	}
	want, got := skeleton(text), skeleton(value)
	// Without its point or its sign, a number is another number.
	if plainNumber.MatchString(text) && (text[0] == '-' || strings.Contains(text, ".") || strings.HasPrefix(value, "-")) || want == "" && text != "" {
		return false
	}
	return want == got || want != "" && strings.HasSuffix(got, want) && strings.HasPrefix(skeleton(dialPrefix.FindString(value)), strings.TrimSuffix(got, want))
}

func sameNumber(text, value string) bool {
	parts := dressedNumber.FindStringSubmatch(value)
	if parts == nil || !plainNumber.MatchString(text) {
		return false
	}
	want, _ := strconv.ParseFloat(text, 64) // The pattern has checked it.
	for _, point := range ".," {
		digits := strings.Map(func(r rune) rune {
			if r == point {
				return '.'
			} else if !unicode.IsDigit(r) {
				return -1
			}
			return r
		}, parts[2])
		// A code that has lost its leading zeros is not the same code, and a float cannot tell long ones apart.
		intact := text[0] != '0' || strings.HasPrefix(text, "0.") || text == "0"
		if got, err := strconv.ParseFloat(parts[1]+digits, 64); err == nil && got == want && intact && len(text) < 16 {
			return true
		}
	}
	return false
}

// holds reports whether a field of some kind has taken the text.
func holds(kind, text, value string) bool {
	switch kind {
	case "code":
		return strings.TrimRight(unixLines(value), "\n") == strings.TrimRight(text, "\n")
	case "rich":
		return skeleton(text) == skeleton(value) && (text == "" || strings.TrimSpace(value) != "" || strings.TrimSpace(text) == "")
	}
	return reformats(text, value)
}

func unixLines(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
}

func length(text string) int { return utf8.RuneCountInString(text) }
