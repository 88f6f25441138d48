package redact

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// rule finds one form of a secret in text, and replaces it.
type rule struct {
	// literal is part of every match of pattern, and is much faster to search for.
	literal string
	// pattern compiles on first use, since most texts do not contain the literal.
	pattern     func() *regexp.Regexp
	replacement string
	// length is that of the text that the rule finds. Longer rules are applied first.
	length int
}

func newRule(literal, pattern, replacement string) rule {
	compile := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return rule{literal: literal, pattern: compile, replacement: replacement}
}

// ruleForText returns the rule that finds a text anywhere. A number is found only where it is not part of a longer
// word, and a long number is found however its digits are grouped.
func ruleForText(text string) rule {
	digits := Digits(text)
	if len(digits) >= minDistinctiveDigits {
		anyGrouping := strings.Join(strings.Split(digits, ""), `(?:[ +-]|%20)?`)
		// The literal is only three digits, since a separator may follow the first group.
		return newRule(digits[:3], `\b`+anyGrouping+`\b`, Mask)
	}
	if digits == text {
		return newRule(text, `\b`+text+`\b`, Mask)
	}
	return newRule(longestUnescapableRun(text), anyEscapingPattern(text), Mask)
}

// ruleForParameter returns the rule that finds name=value in a URL, which is where a GET form puts a field's value.
func ruleForParameter(name, value string) rule {
	names := regexp.QuoteMeta(name) + `|` + regexp.QuoteMeta(url.QueryEscape(name))
	pattern := `((?:[?&#]|&amp;)(?:` + names + `)=)` + anyEscapingPattern(value) + `($|[^\w%+-])`
	return newRule(longestUnescapableRun(value), pattern, "${1}"+Mask+"${2}")
}

// withBase64Forms returns a secret, and the forms that it takes inside longer base64, as in a Basic header. Base64
// encodes groups of three bytes, so the form depends on the secret's offset in a group. Each form leaves out the
// characters that also depend on the bytes before or after the secret.
func withBase64Forms(secret string) []string {
	forms := []string{secret}
	// 0, 1 or 2 bytes before the secret affect the first 0, 2 or 3 characters. Each byte fills 4/3 of a character.
	for offset, start := range []int{0, 2, 3} {
		encoded := base64.RawStdEncoding.EncodeToString([]byte(strings.Repeat(" ", offset) + secret))
		end := (offset + len(secret)) * 4 / 3
		forms = append(forms, encoded[start:end])
	}
	return slices.DeleteFunc(forms, func(form string) bool { return len(form) < MinSecretLength })
}

// anyEscapingPattern returns a pattern that matches text however a URL, HTML, JSON, CSV or Markdown has escaped it.
func anyEscapingPattern(text string) string {
	var pattern strings.Builder
	for _, r := range text {
		if isEscapable(r) {
			pattern.WriteString(escapedRunePattern(r))
		} else {
			pattern.WriteRune(r)
		}
	}
	return pattern.String()
}

func escapedRunePattern(r rune) string {
	var percentEncoded, jsonEscaped string
	for _, b := range []byte(string(r)) {
		percentEncoded += fmt.Sprintf(`%%(?:25)*%02x`, b) // Each "25" is another round of encoding.
	}
	for _, unit := range utf16.Encode([]rune{r}) {
		jsonEscaped += fmt.Sprintf(`\\+u%04x`, unit)
	}
	const htmlEntity = `&#?\w+;`
	alternatives := []string{htmlEntity, percentEncoded, jsonEscaped}
	switch r {
	case ' ':
		alternatives = append(alternatives, `\s+`, `\+`, `%2b`)
	case '"':
		alternatives = append(alternatives, `""`)
	}
	afterAnyBackslashes := `(?:\\|%5c)*(?:` + regexp.QuoteMeta(string(r)) + `|` + percentEncoded + `)`
	alternatives = append(alternatives, afterAnyBackslashes)
	return `(?i:` + strings.Join(alternatives, "|") + `)`
}

// isEscapable reports whether some format may escape r, which is true of all but ASCII letters and digits.
func isEscapable(r rune) bool {
	return r >= utf8.RuneSelf || (!unicode.IsLetter(r) && !unicode.IsDigit(r))
}

// longestUnescapableRun returns the longest part of text that no escaping changes.
func longestUnescapableRun(text string) (longest string) {
	for run := range strings.FieldsFuncSeq(text, isEscapable) {
		if len(run) > len(longest) {
			longest = run
		}
	}
	return longest
}
