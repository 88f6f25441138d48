// Package urlmatch reads the patterns that callers choose URLs by.
package urlmatch

import (
	"net/url"
	"regexp"
	"strings"

	"gateway/libs/problem"
)

// Compile reads a pattern, which is the first of these that fits:
//   - /REGEX/, if it has a sign of being one: /api/ is only part of a path;
//   - a glob for the whole URL, where * is anything; the scheme and the query may be left out;
//   - the start of a URL, whose origin must then be exactly that;
//   - any part of a URL.
func Compile(pattern string) (func(url string) bool, error) {
	switch {
	case len(pattern) > 2 && pattern[0] == '/' && pattern[len(pattern)-1] == '/' && (strings.ContainsAny(pattern, `\^$|([+?{`) || strings.Contains(pattern, ".*")):
		compiled, err := regexp.Compile(pattern[1 : len(pattern)-1])
		if err != nil {
			return nil, problem.New(problem.BadRequest, "%v", err).Try("correct it, or give a glob or part of the URL")
		}
		return compiled.MatchString, nil
	case strings.Contains(pattern, "*"):
		start := `^(?:\w+://)?`
		if pattern[0] == '/' {
			start = ""
		}
		return regexp.MustCompile(
			start + strings.ReplaceAll(
				regexp.QuoteMeta(strings.ToValidUTF8(pattern, "\ufffd")),
				`\*`,
				".*",
			) + `(?:[?#].*)?$`,
		).MatchString, nil
	case Origin(pattern) != "":
		origin := Origin(pattern)
		rest := AfterOrigin(pattern)
		return func(url string) bool { return Origin(url) == origin && strings.HasPrefix(AfterOrigin(url), rest) }, nil
	}
	return func(url string) bool { return strings.Contains(url, pattern) }, nil
}

var head = regexp.MustCompile(`^(?i:https?|wss?)://[^/?#]+`)

// AfterOrigin returns what follows a web URL's origin and its slash.
func AfterOrigin(address string) string {
	return strings.TrimPrefix(address[len(head.FindString(address)):], "/")
}

// Origin returns a web URL's scheme, host and port as a browser writes them, or "".
func Origin(address string) string {
	parsed, err := url.Parse(strings.ToLower(head.FindString(address)))
	if err != nil || parsed.Hostname() == "" {
		return ""
	}
	usualPort := ":80"
	if parsed.Scheme == "https" || parsed.Scheme == "wss" {
		usualPort = ":443"
	}
	return parsed.Scheme + "://" + strings.TrimSuffix(parsed.Host, usualPort)
}

// Host returns a web URL's host name, or "".
func Host(address string) string {
	if parsed, err := url.Parse(Origin(address)); err == nil {
		return parsed.Hostname()
	}
	return ""
}

// Canonical writes a web address so that two for one page are equal, and returns "" for anything else.
// A fragment stays only if it is an app's route.
func Canonical(address string) string {
	origin := Origin(address)
	if origin == "" || !strings.HasPrefix(origin, "http") {
		return ""
	}
	rest, fragment, _ := strings.Cut(AfterOrigin(address), "#")
	if strings.HasPrefix(fragment, "/") || strings.HasPrefix(fragment, "!") {
		rest += "#" + fragment
	}
	return origin + "/" + rest
}
