package redact

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"gateway/libs/textfmt"
)

const (
	// Mask replaces a secret in text.
	Mask = "[secret]"
	// MaskNotice tells a caller that the text it received differs from the page or the file.
	MaskNotice = Mask + " has been put where the text had a stored secret or a typed password"
	// MinSecretLength is the length of the shortest secret that is redacted. A shorter one would also be found in
	// ordinary words, and the masks there would give it away.
	MinSecretLength = 6
)

// HasMasked reports whether redacted has more masks than original, which means that a secret was removed from it.
func HasMasked(original, redacted string) bool {
	return original != redacted && strings.Count(redacted, Mask) > strings.Count(original, Mask)
}

// Filter redacts a fixed set of secrets. It is immutable, and the zero value knows no secrets.
type Filter struct {
	// rules are sorted longest first, so that a secret that is part of another does not break the longer one up.
	rules []rule
}

// NewFilter returns a filter that redacts the given secrets wherever they occur, also when escaped or in base64.
// It ignores secrets of fewer than six characters.
func NewFilter(secrets ...string) Filter {
	var texts []string
	for _, secret := range secrets {
		secret = stripControls(secret)
		if utf8.RuneCountInString(secret) >= MinSecretLength {
			texts = append(texts, withBase64Forms(secret)...)
		}
	}
	slices.SortFunc(texts, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	var filter Filter
	for _, text := range slices.Compact(texts) {
		textRule := ruleForText(text)
		textRule.length = len(text)
		filter.rules = append(filter.rules, textRule)
	}
	return filter
}

// Text redacts the secrets, and makes the text valid UTF-8 that is safe to print on a terminal. JSON and JSON Lines
// stay valid.
func (f Filter) Text(text string) string { return f.SecretsOnly(stripControls(text)) }

// SecretsOnly is like Text, but leaves control characters in place. The exception is JSON that may hold a secret: its
// strings go through Text.
func (f Filter) SecretsOnly(text string) string {
	if !slices.ContainsFunc(f.rules, func(r rule) bool { return strings.Contains(text, r.literal) }) {
		return text
	}
	if isJSON(text) {
		return string(f.JSON([]byte(text)))
	}
	for _, r := range f.rules {
		if strings.Contains(text, r.literal) {
			text = r.pattern().ReplaceAllString(text, r.replacement)
		}
	}
	return text
}

// isJSON reports whether text consists of one or more JSON objects or arrays.
func isJSON(text string) bool {
	decoder := json.NewDecoder(strings.NewReader(text))
	for {
		rest := strings.TrimSpace(text[decoder.InputOffset():])
		if rest == "" {
			return decoder.InputOffset() > 0
		}
		if rest[0] != '{' && rest[0] != '[' {
			return false
		}
		var value json.RawMessage
		if decoder.Decode(&value) != nil {
			return false
		}
	}
}

// fieldName matches a quoted name such as our own replies use for their members.
var fieldName = regexp.MustCompile(`^"[a-z][a-zA-Z_]{0,19}"$`)

// JSON applies Text to each string in data, which must be valid JSON, except for member names that match fieldName. All
// other bytes stay as they are.
func (f Filter) JSON(data []byte) []byte {
	if !f.mayChange(data) {
		return data
	}
	var out []byte
	for {
		before, quoted, after := cutJSONString(data)
		out = append(out, before...)
		if quoted == nil {
			return out
		}
		// A member's name stays, even if a password happens to be the same word.
		isFieldName := bytes.HasPrefix(after, []byte(":")) && fieldName.Match(quoted)
		var text string
		if !isFieldName && f.mayChange(quoted) && json.Unmarshal(quoted, &text) == nil {
			quoted = []byte(textfmt.Quote(f.Text(text)))
		}
		out = append(out, quoted...)
		data = after
	}
}

// cutJSONString splits valid JSON around its first string, which keeps its quotes. If there is no string, all of the
// data is returned as before.
func cutJSONString(data []byte) (before, quoted, after []byte) {
	start := bytes.IndexByte(data, '"')
	if start < 0 {
		return data, nil, nil
	}
	end := start + 1
	for data[end] != '"' {
		if data[end] == '\\' {
			end++
		}
		end++
	}
	return data[:start], data[start : end+1], data[end+1:]
}

// mayChange is a fast test of encoded JSON. If it returns false, Text would change none of the strings in it.
func (f Filter) mayChange(data []byte) bool {
	if slices.ContainsFunc(f.rules, func(r rule) bool { return bytes.Contains(data, []byte(r.literal)) }) {
		return true
	}
	// These escapes may stand for characters that stripControls changes.
	for _, escape := range []string{`\u`, `\b`, `\f`, `\r`} {
		if bytes.Contains(data, []byte(escape)) {
			return true
		}
	}
	return !utf8.Valid(data) || bytes.ContainsFunc(data, isUnsafeRune)
}
