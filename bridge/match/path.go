package match

import (
	"net/url"
	"slices"
	"strings"
)

// PathOf returns the part of a URL that identifies the page: its path, plus any single-page app route after the "#".
func PathOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	path := parsed.Path
	route, _, _ := strings.Cut(strings.TrimPrefix(parsed.Fragment, "!"), "?")
	if strings.HasPrefix(route, "/") {
		path = strings.TrimSuffix(path, "/") + route
	}
	return path
}

// PathFits reports whether a path ends with the segments of a pattern. A pattern that begins with a slash must match
// the whole path, and "*" matches any one segment. Case and punctuation are ignored, since sites make paths of titles.
func PathFits(path, pattern string) bool {
	parts := func(text string) []string { return strings.FieldsFunc(text, func(r rune) bool { return r == '/' }) }
	actual := parts(path)
	wanted := parts(pattern)
	if !strings.HasPrefix(pattern, "/") {
		actual = actual[max(0, len(actual)-len(wanted)):]
	}
	return slices.EqualFunc(actual, wanted, func(part, want string) bool {
		return want == "*" || Normalize(part) == Normalize(want)
	})
}
