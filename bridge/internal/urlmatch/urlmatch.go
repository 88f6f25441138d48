// Package urlmatch compiles the patterns with which callers select URLs, and takes web URLs apart. A web URL has the
// scheme http, https, ws or wss.
package urlmatch

import (
	"net"
	"net/url"
	"regexp"
	"strings"

	"gateway/libs/problem"
)

// Compile returns a function that reports whether a URL matches pattern. The pattern is read as the first of these
// that fits:
//   - /REGEX/, if it has regular expression syntax in it, so /api/ is only part of a path;
//   - a glob for the whole URL, where * matches anything; the scheme and the query may be left out;
//   - the start of a URL, whose origin must then match exactly;
//   - any part of a URL.
func Compile(pattern string) (func(url string) bool, error) {
	switch {
	case isRegexp(pattern):
		compiled, err := regexp.Compile(pattern[1 : len(pattern)-1])
		if err != nil {
			return nil, problem.New(problem.BadRequest, "%v", err).Try("correct it, or give a glob or part of the URL")
		}
		return compiled.MatchString, nil
	case strings.Contains(pattern, "*"):
		return compileGlob(pattern).MatchString, nil
	case Origin(pattern) != "":
		origin := Origin(pattern)
		rest := AfterOrigin(pattern)
		return func(url string) bool { return Origin(url) == origin && strings.HasPrefix(AfterOrigin(url), rest) }, nil
	}
	return func(url string) bool { return strings.Contains(url, pattern) }, nil
}

func isRegexp(pattern string) bool {
	hasSlashes := len(pattern) > 2 && pattern[0] == '/' && pattern[len(pattern)-1] == '/'
	hasSyntax := strings.ContainsAny(pattern, `\^$|([+?{`) || strings.Contains(pattern, ".*")
	return hasSlashes && hasSyntax
}

func compileGlob(glob string) *regexp.Regexp {
	start := `^(?:\w+://)?`
	if glob[0] == '/' {
		start = "" // A path matches under any origin.
	}
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(glob, "\ufffd"))
	return regexp.MustCompile(start + strings.ReplaceAll(quoted, `\*`, ".*") + `(?:[?#].*)?$`)
}

var schemeAndAuthority = regexp.MustCompile(`^(?i:https?|wss?)://[^/?#]+`)

// AfterOrigin returns a web URL's path, query and fragment, without the leading slash.
func AfterOrigin(address string) string {
	rest := address[len(schemeAndAuthority.FindString(address)):]
	return strings.TrimPrefix(rest, "/")
}

// Origin returns a web URL's scheme, host and port as a browser writes them. For any other URL it returns "".
func Origin(address string) string {
	parsed, err := url.Parse(strings.ToLower(schemeAndAuthority.FindString(address)))
	if err != nil || parsed.Hostname() == "" {
		return ""
	}
	defaultPort := ":80"
	if parsed.Scheme == "https" || parsed.Scheme == "wss" {
		defaultPort = ":443"
	}
	return parsed.Scheme + "://" + strings.TrimSuffix(parsed.Host, defaultPort)
}

// Host returns a web URL's host name, without the port. For any other URL it returns "".
func Host(address string) string {
	if parsed, err := url.Parse(Origin(address)); err == nil {
		return parsed.Hostname()
	}
	return ""
}

// WithScheme completes an address that has no scheme. It gets https, except on this machine, where a server seldom has
// a certificate.
func WithScheme(address string) string {
	host := Host("https://" + address)
	if host == "localhost" || strings.HasSuffix(host, ".localhost") || net.ParseIP(host).IsLoopback() {
		return "http://" + address
	}
	return "https://" + address
}

// Canonical normalises an http or https URL, so that two URLs of the same page are equal. For any other URL it
// returns "". The fragment is dropped unless it is a single-page app's route, such as #/cart or #!cart.
func Canonical(address string) string {
	origin := Origin(address)
	if !strings.HasPrefix(origin, "http") {
		return ""
	}
	rest, fragment, _ := strings.Cut(AfterOrigin(address), "#")
	if strings.HasPrefix(fragment, "/") || strings.HasPrefix(fragment, "!") {
		rest += "#" + fragment
	}
	return origin + "/" + rest
}
