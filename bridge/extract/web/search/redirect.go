package search

import (
	"encoding/base64"
	"net/url"
	"regexp"
	"strings"

	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/tab/storage"
)

// This file recognises the redirects with which engines count clicks. Most name their target. An opaque one, such as
// Google's /goto?url=CAES…, has a token instead, which only the engine can resolve.

var (
	// redirectPath matches the path of a redirect, and captures a token in the path. /ck/a is Bing's.
	redirectPath = regexp.MustCompile(`^/(?:goto|go|url|link|redirect|out|l|r|ck/a)(?:/([^/]*))?$`)
	opaqueToken  = regexp.MustCompile(`^[\w+=-][\w+/=.~-]{7,}$`)
	// advertisementPath matches the paths that count the clicks on advertisements at Google, Bing and DuckDuckGo.
	advertisementPath = regexp.MustCompile(`^/(?:aclk|aclick|y\.js|pagead/.*)$`)
)

// namedTarget returns the URL that a redirect names, or "". A target on the engine's own site may be only a path.
func namedTarget(redirect *url.URL) string {
	// These are the parameters in which engines put the target. uddg is DuckDuckGo's.
	for _, name := range []string{"uddg", "url", "q", "u"} {
		value := redirect.Query().Get(name)
		// Bing writes the target as "a1" followed by base64.
		encoded, isBings := strings.CutPrefix(value, "a1")
		decoded, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(encoded, "="))
		if err == nil && (isBings || urlmatch.Canonical(string(decoded)) != "") {
			value = string(decoded)
		}
		if urlmatch.Canonical(value) != "" {
			return value
		}
		path, err := redirect.Parse(value)
		if err == nil && strings.HasPrefix(value, "/") && redirectPath.MatchString(redirect.Path) {
			return path.String()
		}
	}
	return ""
}

// isOpaqueRedirect reports whether address is a redirect on an engine's site that does not name its target. engineURL
// is any URL of the engine.
func isOpaqueRedirect(address, engineURL string) bool {
	parsed, err := url.Parse(address)
	if err != nil || !sameSite(address, engineURL) {
		return false
	}
	inPath := redirectPath.FindStringSubmatch(parsed.Path)
	if inPath == nil || namedTarget(parsed) != "" {
		return false
	}
	for _, values := range parsed.Query() {
		if opaqueToken.MatchString(values[0]) {
			return true
		}
	}
	return opaqueToken.MatchString(inPath[1])
}

// IsPublicRedirect reports whether address is an opaque redirect of one of the public engines.
func IsPublicRedirect(address string) bool {
	for _, template := range templates {
		if isOpaqueRedirect(address, template) {
			return true
		}
	}
	return false
}

func sameSite(a, b string) bool {
	return storage.Site(urlmatch.Host(a)) == storage.Site(urlmatch.Host(b))
}
