package tools

import (
	"testing"
)

func TestAddress(t *testing.T) {
	for given, want := range map[string]string{
		" example.com/a b?q=100% ": "https://example.com/a b?q=100%",
		"example.com:8443/x":       "https://example.com:8443/x",
		"localhost:3000":           "http://localhost:3000",
		"[::1]:80/":                "http://[::1]:80/",
		"HTTP://example.com":       "HTTP://example.com",
		"data:text/html,<p>":       "data:text/html,<p>",
		"":                         "", "two words": "", "http://a:99999": "", "chrome://settings": "", "about:flags": "", "mailto:a@b.c": "",
	} {
		if got, err := ParseAddress(given, ""); got != want || (err != nil) != (want == "") {
			t.Errorf("%q gave %q, %v", given, got, err)
		}
	}
}
