package browsertest

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// Site is a web server on loopback. It serves a test's pages, and records the events that they report. It also has
// these routes:
//
//	/report?e=EVENT        records an event
//	/slow?ms=N&body=TEXT   answers after N ms
//	/late?ms=N&body=TEXT   sends JSON headers at once and the body after N ms
//	/hang                  sends headers and never ends
//	/status?code=N&body=   answers with status N
//	/download?name=FILE    answers with an attachment
//	/cases/NAME/FILE       serves a file of the gauntlet
//
// In a page's source, {{OTHER}} is replaced by Other.
type Site struct {
	// URL is the server's origin. Other is a second origin of the same server, which the browser treats as another
	// site.
	URL, Other string
	// Mux lets a test add its own routes.
	Mux *http.ServeMux

	mu        sync.Mutex
	events    []string
	pageCount int
}

// NewSite starts a site that is closed when the test ends.
func NewSite(t *testing.T) *Site {
	s := &Site{Mux: http.NewServeMux()}
	server := httptest.NewServer(s.Mux)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL = server.URL
	s.Other = strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	s.addRoutes(t)
	return s
}

// addRoutes adds the routes that Site's comment lists.
func (s *Site) addRoutes(t *testing.T) {
	pause := func(r *http.Request, duration time.Duration) {
		select {
		case <-time.After(duration):
		case <-r.Context().Done():
		case <-t.Context().Done():
		}
	}
	number := func(r *http.Request, name string) int {
		value, _ := strconv.Atoi(r.FormValue(name))
		return value
	}
	s.handle("/favicon.ico", func(http.ResponseWriter, *http.Request) {})
	s.handle("/report", func(_ http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.events = append(s.events, r.FormValue("e"))
	})
	s.handle("/slow", func(_ http.ResponseWriter, r *http.Request) {
		pause(r, time.Duration(number(r, "ms"))*time.Millisecond)
	})
	s.handle("/late", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.(http.Flusher).Flush()
		pause(r, time.Duration(number(r, "ms"))*time.Millisecond)
	})
	s.handle("/hang", func(w http.ResponseWriter, r *http.Request) {
		w.(http.Flusher).Flush()
		pause(r, time.Hour)
	})
	s.handle("/status", func(w http.ResponseWriter, r *http.Request) { w.WriteHeader(number(r, "code")) })
	s.handle("/download", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename="+r.FormValue("name"))
	})
	s.Mux.HandleFunc("/cases/", s.serveCase)
}

// handle adds a route that any origin may call. The route runs begin, and then writes the query's body parameter.
func (s *Site) handle(route string, begin http.HandlerFunc) {
	s.Mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		begin(w, r)
		_, _ = io.WriteString(w, r.FormValue("body"))
	})
}

// serveCase serves a file of the gauntlet, with any headers that a file of the same name plus ".headers" lists.
func (s *Site) serveCase(w http.ResponseWriter, r *http.Request) {
	name := "gauntlet/" + strings.TrimPrefix(r.URL.Path, "/cases/")
	content, err := fs.ReadFile(gauntlet, name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", cmp.Or(mime.TypeByExtension(path.Ext(name)), "text/plain"))
	headers, _ := fs.ReadFile(gauntlet, name+".headers") // Most files have no extra headers.
	for line := range strings.Lines(string(headers)) {
		key, value, _ := strings.Cut(line, ":")
		w.Header().Set(key, strings.TrimSpace(value))
	}
	_, _ = io.WriteString(w, strings.ReplaceAll(string(content), "{{OTHER}}", s.Other))
}

// Serve serves an HTML page at a path.
func (s *Site) Serve(path, html string) {
	s.Mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, "<!doctype html>"+strings.ReplaceAll(html, "{{OTHER}}", s.Other))
	})
}

// Page serves an HTML page at a new path, and returns the page's URL.
func (s *Site) Page(html string) string {
	s.mu.Lock()
	s.pageCount++
	path := fmt.Sprintf("/page%d", s.pageCount)
	s.mu.Unlock()
	s.Serve(path, html)
	return s.URL + path
}

// Events returns the events that pages have sent to /report so far, oldest first.
func (s *Site) Events() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.events)
}
