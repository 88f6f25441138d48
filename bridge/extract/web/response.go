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

// Response is what a URL gave: a page that has been run, or else a body.
type Response struct {
	URL, Type string
	Status    int
	Header    http.Header
	Page      *dom.Page
	Body      []byte
	// Unstorable is set if the server forbids keeping a copy, or a rule has answered in its place.
	Unstorable bool
}

// IsHTML reports whether it is a web page.
func (r *Response) IsHTML() bool { return r.Type == "text/html" || r.Type == "application/xhtml+xml" }

// Failure returns the error for a status that is one.
func (r *Response) Failure() error {
	switch r.Status {
	case http.StatusUnauthorized,
		http.StatusForbidden,
		http.StatusTooManyRequests,
		http.StatusUnavailableForLegalReasons:
		return problem.New(problem.FetchBlocked, "%.300s answered %d %s", r.URL, r.Status, http.StatusText(r.Status)).
			Try("open it in a tab: it may want a sign-in, or a person")
	}
	if r.Status >= http.StatusBadRequest {
		return problem.New(problem.NavigationFailed, "%.300s answered %d %s", r.URL, r.Status, http.StatusText(r.Status)).
			Try("check the address")
	}
	return nil
}

// Size is that of the whole body, as far as it is known.
func (r *Response) Size() int {
	declared, _ := strconv.Atoi(r.Header.Get("Content-Length")) // It is often missing.
	return max(declared, len(r.Body))
}

// Filename is what the body would be saved as.
func (r *Response) Filename() string {
	if _, params, _ := mime.ParseMediaType(r.Header.Get("Content-Disposition")); params["filename"] != "" {
		return path.Base(params["filename"])
	}
	name := "page"
	if parsed, err := url.Parse(r.URL); err == nil && path.Base(parsed.Path) != "/" {
		name = path.Base(parsed.Path)
	}
	if ending := map[string]string{"text/csv": ".csv", "text/tab-separated-values": ".tsv", "text/markdown": ".md", "text/html": ".html"}[r.Type]; path.Ext(
		name,
	) != ending {
		name += ending
	}
	return name
}
