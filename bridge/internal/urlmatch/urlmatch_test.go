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
		matches, err := Compile(c.pattern)
		if err != nil {
			t.Fatalf("Compile(%q): %v", c.pattern, err)
		}
		if got := matches(c.url); got != c.want {
			t.Errorf("%q matches %q = %v, want %v", c.pattern, c.url, got, c.want)
		}
	}
	if _, err := Compile("/(a/"); err == nil {
		t.Error("an invalid regular expression is accepted")
	}
}

func TestPartsOfAURL(t *testing.T) {
	for _, c := range []struct{ url, origin, host, canonical string }{
		{"HTTPS://A.example:443/X?q#top", "https://a.example", "a.example", "https://a.example/X?q"},
		{"http://a.example:443", "http://a.example:443", "a.example", "http://a.example:443/"},
		{"http://ada:pw@a.example/#/cart", "http://a.example", "a.example", "http://a.example/#/cart"},
		{"ws://[::1]:80/feed", "ws://[::1]", "::1", ""},
		{"about:blank", "", "", ""},
	} {
		got := [3]string{Origin(c.url), Host(c.url), Canonical(c.url)}
		if want := [3]string{c.origin, c.host, c.canonical}; got != want {
			t.Errorf("origin, host and canonical form of %s = %q, want %q", c.url, got, want)
		}
	}
}

func FuzzPatterns(f *testing.F) {
	f.Add("*/api/*", "https://example.com:443/api/a?b")
	f.Add("/(a/", "HTTP://[::1]")
	f.Fuzz(func(t *testing.T, pattern, url string) {
		matches, err := Compile(pattern)
		if err != nil || !matches(url) {
			return
		}
		isOrigin := pattern != "" && Origin(pattern) == pattern && !strings.Contains(pattern, "*")
		if isOrigin && Origin(url) != pattern {
			t.Errorf("the origin %q matches %q, which has another origin", pattern, url)
		}
	})
}
