package source

import (
	"net/url"
	"path"
	"regexp"
	"strings"
	"unicode/utf16"

	"gateway/bridge/internal/urlmatch"
	"gateway/libs/textfmt"
)

const (
	maxPathLength = 200
	// maxExcerptLength limits the text of a line. Of a longer line, excerptLead characters are before the column.
	maxExcerptLength = 120
	excerptLead      = 40
	// minMinifiedLength is the length of a line that no person has written.
	minMinifiedLength = 500
)

// bundlerPrefix matches the start of the made-up URL that a bundler gives a source, such as webpack://shop/./ or
// turbopack:///[project]/. What follows is a path in the project.
var bundlerPrefix = regexp.MustCompile(`^[a-z][a-z-]*://[^/]*/(?:\([\w-]+\)/|\[project\]/)?`)

// resolveURL resolves a reference against a URL. A source may be any text, which is then returned as it is.
func resolveURL(base, reference string) string {
	baseURL, baseErr := url.Parse(strings.TrimPrefix(base, "blob:"))
	referenceURL, err := url.Parse(reference)
	if baseErr != nil || err != nil || referenceURL.IsAbs() {
		return reference
	}
	return baseURL.ResolveReference(referenceURL).String()
}

func isFetchable(address string) bool {
	return strings.HasPrefix(address, "http:") || strings.HasPrefix(address, "https:") ||
		strings.HasPrefix(address, "file:")
}

// displayPath shortens the URL of a file to what a developer calls it. A file of another site keeps its origin.
func displayPath(address, pageURL string) string {
	shown, _, _ := strings.Cut(address, "#")
	shown, _, _ = strings.Cut(shown, "?")
	origin := urlmatch.Origin(pageURL)
	switch {
	case address == "":
		return "<anonymous>"
	case strings.HasPrefix(shown, "file://"):
		shown = strings.TrimPrefix(shown, "file://")
	case origin != "" && strings.HasPrefix(shown, origin+"/") && shown != origin+"/":
		shown = strings.TrimPrefix(shown, origin+"/")
	case !isFetchable(shown) && bundlerPrefix.MatchString(shown) && !strings.HasPrefix(shown, "chrome"):
		shown = path.Clean(bundlerPrefix.ReplaceAllString(shown, ""))
	}
	if unescaped, err := url.PathUnescape(shown); err == nil {
		shown = unescaped
	}
	return textfmt.Truncate(shown, maxPathLength)
}

func isLibraryPath(address string) bool {
	return strings.Contains(address, "/node_modules/") || strings.HasPrefix(address, "node_modules/")
}

// lineOf returns a line of a text, counted from 0, or "" if the text is shorter.
func lineOf(text string, number int) string {
	for line := range strings.Lines(text) {
		if number == 0 {
			return line
		}
		number--
	}
	return ""
}

func isMinified(text string, line int) bool {
	return len(lineOf(text, line)) >= minMinifiedLength && !looksLikePage(text)
}

// excerpt returns a line of a text without its indentation, or the part of a long line that is around a column.
func excerpt(text string, line, column int) string {
	whole := lineOf(text, line)
	if trimmed := strings.TrimSpace(whole); len(trimmed) <= maxExcerptLength {
		return trimmed
	}
	units := utf16.Encode([]rune(whole))
	start := min(max(0, column-excerptLead), len(units))
	end := min(start+maxExcerptLength, len(units))
	part := strings.TrimSpace(string(utf16.Decode(units[start:end])))
	if strings.TrimSpace(string(utf16.Decode(units[:start]))) != "" {
		part = "…" + part
	}
	if strings.TrimSpace(string(utf16.Decode(units[end:]))) != "" {
		part += "…"
	}
	return part
}
