package match

import (
	"net/url"
	"slices"
	"strings"
)

// PathOf is the part of a URL that says which page it is: its path, with an app's route after the hash.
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

// PathFits reports whether a path ends with a pattern's parts, or for a pattern that begins with a slash has no others.
// Case and punctuation do not count, since sites make paths out of titles.
func PathFits(path, pattern string) bool {
	parts := func(text string) []string { return strings.FieldsFunc(text, func(r rune) bool { return r == '/' }) }
	had := parts(path)
	wanted := parts(pattern)
	if !strings.HasPrefix(pattern, "/") {
		had = had[max(0, len(had)-len(wanted)):]
	}
	return slices.EqualFunc(had, wanted, func(part, want string) bool {
		return want == "*" || Plain(part) == Plain(want)
	})
}
