package spelling

import (
	"strings"
	"testing"
)

func TestSuggest(t *testing.T) {
	valid := []string{"mark_id", "selector", "timeout_ms", "x"}
	const listing = "use one of: mark_id, selector, timeout_ms, x"
	for _, c := range []struct{ name, given, want string }{
		{"a typo", "selecter", "did you mean selector? Otherwise " + listing},
		{"another case and separator", "Mark-Ids", "did you mean mark_id? Otherwise " + listing},
		{"a shared word", "page_timeout", "did you mean timeout_ms? Otherwise " + listing},
		{"an unrelated word", "colour", listing},
		{"a name that is as short as its edits", "q", listing},
		{"a text too long for a name", strings.Repeat("selector ", 8), listing},
	} {
		if got := Suggest(c.given, valid); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestIsTypo(t *testing.T) {
	for _, c := range []struct {
		name, a, b string
		want       bool
	}{
		{"swapped letters", "role", "rloe", true},
		{"one edit in four letters", "name", "nane", true},
		{"one edit in three letters", "url", "uri", false},
		{"two edits in five letters", "email", "emoji", false},
		{"two edits in eight letters", "selector", "salecter", true},
	} {
		if got := IsTypo(c.a, c.b); got != c.want {
			t.Errorf("%s: IsTypo(%q, %q) = %v, want %v", c.name, c.a, c.b, got, c.want)
		}
	}
}
