package source

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

// loadedMap is a file's source map, or the reason that it has none that can be used.
type loadedMap struct {
	*sourceMap
	err error
}

// mapComment matches the comment that names a source map, if only other such comments follow it.
var mapComment = regexp.MustCompile(`^/[/*][#@] ?sourceMappingURL=([^\s'"]+?)\s*(?:\*/)?(?:\s+//[^\n]*)*\s*$`)

// FindMapURL returns the address that the comment at the end of a script or a style sheet gives for its source map.
func FindMapURL(text string) string {
	const longestOpening = len("//# ")
	at := strings.LastIndex(text, "sourceMappingURL=")
	for start := max(0, at-longestOpening); start < at; start++ {
		if match := mapComment.FindStringSubmatch(text[start:]); match != nil {
			return match[1]
		}
	}
	return ""
}

func (r *Resolver) mapOf(ctx context.Context, file *File) loadedMap {
	loaded, isLoaded := r.maps[file]
	if !isLoaded {
		loaded.sourceMap, loaded.err = r.loadMap(ctx, file)
		r.maps[file] = loaded
	}
	return loaded
}

func (r *Resolver) loadMap(ctx context.Context, file *File) (*sourceMap, error) {
	if strings.HasPrefix(file.MapURL, "data:") {
		data, err := decodeDataURL(file.MapURL)
		if err != nil {
			return nil, errors.New("its inline source map is malformed")
		}
		return parseMap(data, file.URL, "its inline source map")
	}
	address := resolveURL(file.URL, file.MapURL)
	name := "its source map " + textfmt.Truncate(displayPath(address, r.pageURL), maxPathLength)
	data, err := r.files.Fetch(ctx, address)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %s", name, problem.From(err).Message)
	}
	if looksLikePage(string(data)) {
		return nil, fmt.Errorf("%s is missing: the server answers with a page", name)
	}
	if r.hasBeenRebuilt(ctx, file) {
		return nil, errors.New("the file has been built again since it was loaded, so its source map does not fit")
	}
	return parseMap(data, address, name)
}

// hasBeenRebuilt reports whether the server now has another text for a file. A bundler that watches for changes
// rewrites the file and its map under the same names.
func (r *Resolver) hasBeenRebuilt(ctx context.Context, file *File) bool {
	if isLibraryPath(file.URL) {
		return false
	}
	data, err := r.files.Fetch(ctx, file.URL)
	current := string(data)
	// An inline script or style is only a part of the page at its URL.
	if err != nil || current == file.Text || looksLikePage(current) {
		return false
	}
	// The browser has decoded its text, and this one is not decoded.
	asciiOnly := func(char rune) rune {
		if char > '~' || char == '\r' {
			return -1
		}
		return char
	}
	return strings.Map(asciiOnly, file.Text) != strings.Map(asciiOnly, current)
}

func decodeDataURL(address string) ([]byte, error) {
	header, content, _ := strings.Cut(address, ",")
	if strings.HasSuffix(header, ";base64") {
		return base64.RawStdEncoding.DecodeString(strings.TrimRight(content, "="))
	}
	text, err := url.PathUnescape(content)
	return []byte(text), err
}
