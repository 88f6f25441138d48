package urlmatch

import (
	"strings"
	"testing"
)

func TestPatterns(t *testing.T) {
	for _, c := range []struct {
		pattern, url string
		want         bool
	}{
		{"", "https://a.example/", true},
		{"/ads/", "https://a.example/ads/1", true},
		{"/ads/", "https://a.example/downloads", false},
		{`/\.png$/`, "https://a.example/x.png", true},
		{"*.png", "https://a.example/x.png?v=2", true},
		{"*.png", "https://a.example/x.pngs", false},
		{"**/api/*", "https://a.example/v1/api/rows", true},
		{"/api/*", "https://a.example/api/rows", true},
		{"a.example/*", "https://a.example/x", true},
		{"a.example/*", "https://b.example/a.example/x", false},
		{"https://A.example:443", "https://a.example/x", true},
		{"https://a.example", "https://a.example.evil.example/", false},
		{"https://a.example", "https://a.example@evil.example/", false},
		{"https://a.example", "https://b.example/?https://a.example", false},
		{"http://127.0.0.1:80", "http://127.0.0.1:8080/", false},
		{"https://a.example/api", "https://a.example/app", false},
	} {
		if matches, err := Compile(c.pattern); err != nil || matches(c.url) != c.want {
			t.Errorf("%q on %q: want %v (%v)", c.pattern, c.url, c.want, err)
		}
	}
}

func FuzzPatterns(f *testing.F) {
	f.Add("*/api/*", "https://example.com:443/api/a?b")
	f.Add("/(a/", "HTTP://[::1]")
	f.Fuzz(func(t *testing.T, pattern, url string) {
		if matches, err := Compile(
			pattern,
		); err == nil && matches(url) && Origin(pattern) == pattern && pattern != "" && !strings.Contains(pattern, "*") &&
			Origin(url) != pattern {
			t.Errorf("%q reaches another origin in %q", pattern, url)
		}
	})
}
