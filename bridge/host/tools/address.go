package tools

import (
	"cmp"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"gateway/libs/home"
	"gateway/libs/problem"
)

// scheme matches "https:" but not "localhost:3000".
var scheme = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]+):(?:\D|\d+[^\d/?#]|$)`)

// address turns what a caller gives into a URL that it may open. A file's neighbours come with it, for its styles and links.
func (c Call) address(given string) (string, error) {
	url, err := address(given, c.Folders.Work)
	if err == nil {
		err = cmp.Or(c.Session.CheckScope(url), c.Policy.CheckRequest(c.Folders, url))
	}
	path, isFile := home.FilePath(url)
	if err != nil || !isFile {
		return url, err
	} else if err := c.sharesFiles("opening a file"); err != nil {
		return "", err
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", problem.New(problem.NavigationFailed, "the file cannot be opened: %v", err).Try("check the path")
	}
	c.Session.AllowFiles(c.Folders.Own()...)
	if c.Folders.Typed {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			// The file is allowed by itself too, since it may be a hidden one.
			c.Session.AllowFiles(resolved)
			if !info.IsDir() {
				c.Session.AllowFiles(filepath.Dir(resolved))
			}
		}
	}
	return url, nil
}

func address(given, folder string) (string, error) {
	text := strings.TrimSpace(given)
	refuse := func(why string) error {
		return problem.New(problem.BadRequest, "%.200q is not a URL that can be opened: %s", given, why).
			Try("give one such as https://example.com/, or a file's path such as ./page.html")
	}
	if filepath.IsAbs(text) && !strings.HasPrefix(text, "//") || strings.HasPrefix(text, "./") ||
		strings.HasPrefix(text, "../") {
		return fileAddress(text, folder), nil
	}
	kind := ""
	if match := scheme.FindStringSubmatch(text); match != nil {
		kind = strings.ToLower(match[1])
	}
	switch kind {
	case "data":
		return text, nil
	case "about":
		if text != "about:blank" {
			return "", refuse("the browser's own pages are not for tools")
		}
		return text, nil
	case "":
		text = "https://" + strings.TrimPrefix(text, "//")
	case "http", "https", "file":
	default:
		return "", refuse("the " + kind + ": scheme is not supported")
	}
	// Only the part before the path is held to Go's rules: browsers take a bare % in the rest.
	head, _, _ := strings.Cut(text, "%")
	parsed, err := url.Parse(head)
	if err != nil {
		return "", refuse(strings.TrimPrefix(err.Error(), "parse "+strconv.Quote(head)+": "))
	}
	if kind == "file" {
		return text, nil
	}
	host := parsed.Hostname()
	if port, _ := strconv.Atoi(parsed.Port()); port > 65535 {
		return "", refuse("its port is over 65535")
	} else if host == "" {
		return "", refuse("it has no host")
	}
	// A server on this machine seldom has a certificate.
	if kind == "" && (host == "localhost" || strings.HasSuffix(host, ".localhost") || net.ParseIP(host).IsLoopback()) {
		return "http://" + strings.TrimPrefix(text, "https://"), nil
	}
	return text, nil
}

func fileAddress(path, folder string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(folder, path)
	}
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}
