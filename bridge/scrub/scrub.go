// Package scrub takes out of text what must not leave the host: secrets, terminal escapes and invisible characters.
package scrub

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

	"gateway/libs/catalog"
)

const (
	// Mask stands where a secret was.
	Mask = "[secret]"
	// Anything shorter would also be found in ordinary text, and hiding it there would tell what it is.
	shortest  = 6
	mostTyped = 200
)

// Scrubber knows the secrets. The zero value knows none.
type Scrubber struct {
	mu            sync.Mutex
	stored, typed []string
	keys          []string
	// kept hides the stored ones, and all the typed ones too.
	kept, all Filter
}

// SetStored replaces the secrets that the person keeps.
func (s *Scrubber) SetStored(values []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stored = values
	s.refilter()
}

func (s *Scrubber) refilter() {
	s.kept, s.all = newFilter(slices.Concat(s.stored, s.keys)), newFilter(slices.Concat(s.stored, s.keys, s.typed))
}

// AddKey adds the key of a model's API.
func (s *Scrubber) AddKey(key string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.keys, key) {
		s.keys = append(s.keys, key)
		s.refilter()
	}
}

// AddTyped adds a password that a caller has typed.
func (s *Scrubber) AddTyped(value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.typed, value) {
		s.typed = append(s.typed[max(0, len(s.typed)+1-mostTyped):], value)
		s.all = newFilter(slices.Concat(s.stored, s.keys, s.typed))
	}
}

// Filter returns what hides the stored secrets, and if asked the typed ones.
func (s *Scrubber) Filter(typed bool) Filter {
	s.mu.Lock()
	defer s.mu.Unlock()
	if typed {
		return s.all
	}
	return s.kept
}

// Text cleans a text of everything.
func (s *Scrubber) Text(text string) string { return s.Filter(true).Text(text) }

// Filter holds every form of some secrets, longest first.
type Filter struct{ forms []form }

type form struct {
	// sign is in any text that pattern matches, and is quicker to look for.
	sign    string
	pattern func() *regexp.Regexp
}

func newFilter(values []string) (f Filter) {
	var texts []string
	for _, value := range values {
		if value = plain(value); utf8.RuneCountInString(value) >= shortest {
			texts = append(texts, formsOf(value)...)
		}
	}
	slices.SortFunc(texts, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	for _, text := range slices.Compact(texts) {
		f.forms = append(f.forms, form{longestRun(text), sync.OnceValue(func() *regexp.Regexp { return patternOf(text) })})
	}
	return f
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
func (f Filter) Text(text string) string {
	text = plain(text)
	for _, form := range f.forms {
		if strings.Contains(text, form.sign) {
			text = form.pattern().ReplaceAllLiteralString(text, Mask)
		}
	}
	return text
}

// patternOf finds a text however a URL, HTML, JSON, CSV or Markdown has escaped it. Digits count only where they stand alone.
func patternOf(form string) *regexp.Regexp {
	if strings.Trim(form, "0123456789") == "" {
		return regexp.MustCompile(`\b` + form + `\b`)
	}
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
	return regexp.MustCompile(pattern.String())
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
	escapes := slices.ContainsFunc([]string{`\u`, `\b`, `\f`, `\r`}, func(escape string) bool { return bytes.Contains(data, []byte(escape)) })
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
		out, data = append(out, data[:start]...), data[end+1:]
		var text string
		// A field's name stays, though a password may be that very word.
		if isName := bytes.HasPrefix(data, []byte(":")) && fieldName.Match(token); !isName && f.suspects(token) && json.Unmarshal(token, &text) == nil {
			token = []byte(catalog.Quote(f.Text(text)))
		}
		out = append(out, token...)
	}
	return append(out, data...)
}

var fieldName = regexp.MustCompile(`^"[a-z][a-zA-Z_]{0,19}"$`)
