package terminal

import (
	"testing"
)

func TestPastedTextCannotRun(t *testing.T) {
	for _, tc := range []struct{ name, text, want string }{
		{"a substitution", "$(date)", "'$(date)' "},
		{"a closing quote", "a'; date; '", "'a’; date; ’' "},
		{"a backslash before the closing quote", `a\`, "'a⧵' "},
		{"Enter and control keys", "a\r\n\x03\x1bb", "'a    b' "},
	} {
		if got := quoteForShell(tc.text); got != tc.want {
			t.Errorf("%s: got %q, want %q", tc.name, got, tc.want)
		}
	}
}
