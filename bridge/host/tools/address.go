package tools

import (
	"net/url"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"

	"gateway/bridge/internal/urlmatch"
	"gateway/libs/problem"
)

// schemePrefix matches "https:", but not "localhost:3000".
var schemePrefix = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]+):(?:\D|\d+[^\d/?#]|$)`)

// ParseAddress turns a URL, a bare host name or a file's path into a URL. A relative path is resolved against folder.
// It checks only the form: Access.URL also applies the person's limits.
func ParseAddress(given, folder string) (string, error) {
	text := strings.TrimSpace(given)
	refuse := func(why string) error {
		return problem.New(problem.BadRequest, "%.200q is not a URL that can be opened: %s", given, why).
			Try("give one such as https://example.com/, or a file's path such as ./page.html")
	}
	if isFilePath(text, runtime.GOOS) {
		return fileURL(text, folder), nil
	}
	scheme := ""
	if match := schemePrefix.FindStringSubmatch(text); match != nil {
		scheme = strings.ToLower(match[1])
	}
	switch scheme {
	case "data":
		return text, nil
	case "about":
		if text != "about:blank" {
			return "", refuse("the browser's own pages are not for tools")
		}
		return text, nil
	case "":
		text = urlmatch.WithScheme(strings.TrimPrefix(text, "//"))
	case "http", "https", "file":
	default:
		return "", refuse("the " + scheme + ": scheme is not supported")
	}
	// Browsers accept a bare % in a path or query, and Go does not, so parse only the part before the first one.
	head, _, _ := strings.Cut(text, "%")
	parsed, err := url.Parse(head)
	if err != nil {
		return "", refuse(strings.TrimPrefix(err.Error(), "parse "+strconv.Quote(head)+": "))
	}
	port, _ := strconv.Atoi(parsed.Port()) // Without a port, it is 0.
	switch {
	case scheme == "file":
		return text, nil
	case port > 65535:
		return "", refuse("its port is over 65535")
	case parsed.Hostname() == "":
		return "", refuse("it has no host")
	}
	return text, nil
}

var (
	// unixPath matches /a, ./a and ../a, but not //a, which is a URL without its scheme.
	unixPath = regexp.MustCompile(`^(?:/(?:[^/]|$)|\.\.?/)`)
	// windowsPath matches C:\a, C:/a, \\server\a, .\a and ../a.
	windowsPath = regexp.MustCompile(`^(?:[a-zA-Z]:[\\/]|\\\\|\.\.?[\\/])`)
)

// isFilePath reports whether a text is the path of a file on an operating system, rather than a URL or a host name.
func isFilePath(text, goos string) bool {
	if goos == "windows" {
		return windowsPath.MatchString(text)
	}
	return unixPath.MatchString(text)
}

func fileURL(path, folder string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(folder, path)
	}
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}
