// Package redact takes out of text what must not leave the host: secrets, terminal escapes and invisible characters.
package redact

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"gateway/libs/textfmt"
)

const (
	// Mask stands where a secret was.
	Mask = "[secret]"
	// MaskNotice tells a caller that what it is given differs from the page or the file.
	MaskNotice = Mask + " has been put where the text had a stored secret or a typed password"
	// Anything shorter would also be found in ordinary text, and hiding it there would tell what it is.
	shortest                  = 6
	mostEntries, longestEntry = 200, 4096
)

// Scrubber knows the secrets. The zero value knows none.
type Scrubber struct {
	mu           sync.Mutex
	stored, keys []string
	storedFilter Filter
	// typed and ordinary are the latest entries that are secret, and that are not. They are replaced, never changed.
	typed, ordinary []knownEntry
}

// SetStored replaces the secrets that the person keeps.
func (s *Scrubber) SetStored(values []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stored = values
	s.storedFilter = NewFilter(slices.Concat(s.stored, s.keys)...)
}

// AddKey adds the key of a model's API.
func (s *Scrubber) AddKey(key string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.keys, key) {
		s.keys = append(s.keys, key)
		s.storedFilter = NewFilter(slices.Concat(s.stored, s.keys)...)
	}
}

// Stored returns the filter for the stored secrets and the keys, which no caller may learn.
func (s *Scrubber) Stored() Filter {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.storedFilter
}

// Text cleans a text that is to be kept or passed on. See ForRecords.
func (s *Scrubber) Text(text string) string { return s.ForRecords().Text(text) }

// HasMasked reports whether cleaning a text has hidden something in it.
func HasMasked(original, clean string) bool {
	return original != clean && strings.Count(clean, Mask) > strings.Count(original, Mask)
}

// Filter holds every form of some secrets, longest first.
type Filter struct{ forms []form }

type form struct {
	// sign is in any text that pattern matches, and is quicker to look for.
	sign        string
	pattern     func() *regexp.Regexp
	replacement string
	length      int
}

func newForm(sign, pattern, replacement string) form {
	compile := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return form{sign: sign, pattern: compile, replacement: replacement}
}

// NewFilter returns a filter that hides some values wherever they stand.
func NewFilter(values ...string) (f Filter) {
	var texts []string
	for _, value := range values {
		value = plain(value)
		if utf8.RuneCountInString(value) >= shortest {
			texts = append(texts, formsOf(value)...)
		}
	}
	slices.SortFunc(texts, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	for _, text := range slices.Compact(texts) {
		found := formOf(text)
		found.length = len(text)
		f.forms = append(f.forms, found)
	}
	return f
}

// formOf finds a text. Digits count only where they stand alone, and a long number however it is grouped.
func formOf(text string) form {
	switch digits := Digits(text); {
	case len(digits) >= shortestNumber:
		return newForm(digits[:3], `\b`+strings.Join(strings.Split(digits, ""), `(?:[ +-]|%20)?`)+`\b`, Mask)
	case digits == text:
		return newForm(text, `\b`+text+`\b`, Mask)
	}
	return newForm(longestRun(text), spellings(text), Mask)
}

// formsOf lists a text, and its base64 from each of the three places where it may begin, as in a Basic header.
func formsOf(value string) []string {
	forms := []string{value}
	for shift := range 3 {
		encoded := base64.RawStdEncoding.EncodeToString([]byte(strings.Repeat(" ", shift) + value))
		forms = append(forms, encoded[[]int{0, 2, 3}[shift]:(shift+len(value))*4/3])
	}
	return slices.DeleteFunc(forms, func(form string) bool { return len(form) < shortest })
}

// Text returns valid Unicode that is safe for a terminal, without the secrets.
// If the text is JSON or JSON Lines, it stays so.
func (f Filter) Text(text string) string { return f.Hide(plain(text)) }

// Hide is like Text, but changes nothing except the secrets.
func (f Filter) Hide(text string) string {
	if !slices.ContainsFunc(f.forms, func(form form) bool { return strings.Contains(text, form.sign) }) {
		return text
	}
	if isJSON(text) {
		return string(f.JSON([]byte(text)))
	}
	for _, form := range f.forms {
		if strings.Contains(text, form.sign) {
			text = form.pattern().ReplaceAllString(text, form.replacement)
		}
	}
	return text
}

// isJSON reports whether a text is one or more JSON objects or arrays.
func isJSON(text string) bool {
	for decoder := json.NewDecoder(strings.NewReader(text)); ; {
		rest := strings.TrimSpace(text[decoder.InputOffset():])
		if rest == "" {
			return decoder.InputOffset() > 0
		}
		var value json.RawMessage
		if rest[0] != '{' && rest[0] != '[' || decoder.Decode(&value) != nil {
			return false
		}
	}
}

// spellings is a pattern for a text however a URL, HTML, JSON, CSV or Markdown has escaped it.
func spellings(form string) string {
	var pattern strings.Builder
	for _, r := range form {
		own := regexp.QuoteMeta(string(r))
		if !isEscapable(r) {
			pattern.WriteString(own)
			continue
		}
		percent, unit := "", ""
		for _, b := range []byte(string(r)) {
			percent += fmt.Sprintf(`%%(?:25)*%02x`, b)
		}
		for _, code := range utf16.Encode([]rune{r}) {
			unit += fmt.Sprintf(`\\+u%04x`, code)
		}
		also := map[rune]string{' ': `\s+|\+|%2b|`, '"': `""|`}[r]
		fmt.Fprintf(&pattern, `(?i:&#?\w+;|%s|%s|%s(?:\\|%%5c)*(?:%s|%[1]s))`, percent, unit, also, own)
	}
	return pattern.String()
}

func isEscapable(r rune) bool {
	return r >= utf8.RuneSelf || !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

// longestRun is the longest part of a text that no escaping changes.
func longestRun(text string) (longest string) {
	for run := range strings.FieldsFuncSeq(text, isEscapable) {
		if len(run) > len(longest) {
			longest = run
		}
	}
	return longest
}

func (f Filter) suspects(data []byte) bool {
	if slices.ContainsFunc(f.forms, func(form form) bool { return bytes.Contains(data, []byte(form.sign)) }) {
		return true
	}
	escapes := slices.ContainsFunc(
		[]string{`\u`, `\b`, `\f`, `\r`},
		func(escape string) bool { return bytes.Contains(data, []byte(escape)) },
	)
	return escapes || !utf8.Valid(data) || bytes.ContainsFunc(data, isUnwanted)
}

// JSON cleans each string of valid JSON, and leaves all else as it is written.
func (f Filter) JSON(data []byte) []byte {
	if !f.suspects(data) {
		return data
	}
	var out []byte
	for start := bytes.IndexByte(data, '"'); start >= 0; start = bytes.IndexByte(data, '"') {
		end := start + 1
		for ; data[end] != '"'; end++ {
			if data[end] == '\\' {
				end++
			}
		}
		token := data[start : end+1]
		out = append(out, data[:start]...)
		data = data[end+1:]
		var text string
		// A field's name stays, though a password may be that very word.
		if isName := bytes.HasPrefix(data, []byte(":")) &&
			fieldName.Match(token); !isName && f.suspects(token) &&
			json.Unmarshal(token, &text) == nil {
			token = []byte(textfmt.Quote(f.Text(text)))
		}
		out = append(out, token...)
	}
	return append(out, data...)
}

var fieldName = regexp.MustCompile(`^"[a-z][a-zA-Z_]{0,19}"$`)
