package home

import (
	"net/url"
	"path/filepath"
)

// FilePath returns the absolute local path that a file: URL names. It reports false for any other URL.
func FilePath(address string) (string, bool) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "file" {
		return "", false
	}
	if parsed.Host != "" && parsed.Host != "localhost" {
		return "", false
	}
	path := filepath.FromSlash(parsed.Path)
	// On Windows the URL's path is /C:/folder.
	if len(path) > 1 && filepath.VolumeName(path[1:]) != "" {
		path = path[1:]
	}
	return path, filepath.IsAbs(path)
}
