package web

import (
	"mime"
	"net/http"
	"net/url"
	"path"
	"strconv"

	"gateway/bridge/extract/dom"
	"gateway/libs/problem"
)

// Response is the result of a Visit. It has a Page if the tab rendered it, and otherwise a Body.
type Response struct {
	// URL is the final URL, after redirects. Type is the media type without parameters.
	URL, Type string
	Status    int
	Header    http.Header
	Page      *dom.Page
	Body      []byte
	// Unstorable is true if the memory must not store the content: the server forbids it, or a mock supplied it.
	Unstorable bool

	// loadNotes has the remarks on the loading of Page, such as that its way onward was refused.
	loadNotes []string
}

// IsHTML reports whether the response's media type is that of a web page.
func (r *Response) IsHTML() bool { return r.Type == "text/html" || r.Type == "application/xhtml+xml" }

// Failure returns an error if the response has an HTTP error status. The code is FetchBlocked for the statuses with
// which sites turn visitors away, and NavigationFailed for the others.
func (r *Response) Failure() error {
	if r.Status < http.StatusBadRequest {
		return nil
	}
	code, hint := problem.NavigationFailed, "check the address"
	switch r.Status {
	case http.StatusUnauthorized,
		http.StatusForbidden,
		http.StatusTooManyRequests,
		http.StatusUnavailableForLegalReasons:
		code, hint = problem.FetchBlocked, "open it in a tab: it may want a sign-in, or a person"
	}
	return problem.New(code, "%.300s answered %d %s", r.URL, r.Status, http.StatusText(r.Status)).Try("%s", hint)
}

// Size returns the size of the whole body in bytes: the Content-Length, or the bytes read if those are more.
func (r *Response) Size() int {
	declared, _ := strconv.Atoi(r.Header.Get("Content-Length")) // A missing header gives 0.
	return max(declared, len(r.Body))
}

// extensionByType has the file extensions of the media types that cannot reliably be detected from their content.
var extensionByType = map[string]string{
	"text/csv":                  ".csv",
	"text/tab-separated-values": ".tsv",
	"text/markdown":             ".md",
	"text/html":                 ".html",
}

// Filename returns a file name for the body, from the Content-Disposition header or else from the URL and media type.
func (r *Response) Filename() string {
	_, params, _ := mime.ParseMediaType(r.Header.Get("Content-Disposition"))
	if params["filename"] != "" {
		return path.Base(params["filename"])
	}
	name := "page"
	parsed, err := url.Parse(r.URL)
	if err == nil && path.Base(parsed.Path) != "/" {
		name = path.Base(parsed.Path)
	}
	if extension := extensionByType[r.Type]; path.Ext(name) != extension {
		name += extension
	}
	return name
}
