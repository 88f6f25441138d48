package tools

import (
	"testing"
)

func TestParseAddress(t *testing.T) {
	for _, tc := range []struct{ given, want string }{ // An empty want means a refusal.
		{" example.com/a b?q=100% ", "https://example.com/a b?q=100%"},
		{"example.com:8443/x", "https://example.com:8443/x"},
		{"//example.com", "https://example.com"},
		{"localhost:3000", "http://localhost:3000"},
		{"https://localhost:3000", "https://localhost:3000"},
		{"[::1]:80/", "http://[::1]:80/"},
		{"HTTP://example.com", "HTTP://example.com"},
		{"data:text/html,<p>", "data:text/html,<p>"},
		{"about:blank", "about:blank"},
		{"./a b.html", "file:///project/a%20b.html"},
		{"", ""},
		{"two words", ""},
		{"http://a:99999", ""},
		{"chrome://settings", ""},
		{"about:flags", ""},
		{"mailto:a@b.c", ""},
	} {
		got, err := ParseAddress(tc.given, "/project")
		if got != tc.want || (err != nil) != (tc.want == "") {
			t.Errorf("ParseAddress(%q) = %q, %v; want %q", tc.given, got, err, tc.want)
		}
	}
}

func TestWhatIsAPathOnEachSystem(t *testing.T) {
	for _, tc := range []struct {
		text              string
		onUnix, onWindows bool
	}{
		{"./page.html", true, true},
		{"../page.html", true, true},
		{`.\page.html`, false, true},
		{`..\site\page.html`, false, true},
		{`C:\site\page.html`, false, true},
		{"c:/site/page.html", false, true},
		{`\\server\share\page.html`, false, true},
		{"/site/page.html", true, false},
		{"//example.com", false, false},
		{"example.com/a", false, false},
	} {
		onUnix, onWindows := isFilePath(tc.text, "linux"), isFilePath(tc.text, "windows")
		if onUnix != tc.onUnix || onWindows != tc.onWindows {
			t.Errorf("%s is a path on Linux: %v, and on Windows: %v", tc.text, onUnix, onWindows)
		}
	}
}
