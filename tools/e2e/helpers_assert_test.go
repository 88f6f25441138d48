package e2e

import (
	"encoding/json"
	"strconv"
	"strings"
)

// equal checks that got equals want, ignoring one line break at the end of got.
func (u *user) equal(got, want string) {
	u.Helper()
	if strings.TrimSuffix(got, "\n") != want {
		u.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

// has checks that text contains every part.
func (u *user) has(text string, parts ...string) {
	u.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			u.Errorf("%q is not in:\n%.3000s", part, text)
		}
	}
}

// lacks checks that text contains none of the parts.
func (u *user) lacks(text string, parts ...string) {
	u.Helper()
	for _, part := range parts {
		at := strings.Index(text, part)
		if at >= 0 {
			u.Errorf("%q is in:\n%.3000s", part, text[max(0, at-100):])
		}
	}
}

// must ends the test if err is not nil.
func (u *user) must(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

// parseInt returns the value of a decimal number, or 0 for other text.
func parseInt(text string) int {
	value, _ := strconv.Atoi(text)
	return value
}

func toJSON(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

func mapStrings(items []string, change func(string) string) (out []string) {
	for _, item := range items {
		out = append(out, change(item))
	}
	return out
}
