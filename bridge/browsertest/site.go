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

// Site serves pages on loopback and records what they report.
//
//	/report?e=EVENT        records an event
//	/slow?ms=N&body=TEXT   answers after N ms
//	/late?ms=N&body=TEXT   sends JSON headers at once and the body after N ms
//	/hang                  sends headers and never ends
//	/status?code=N&body=   answers with that status
//	/download?name=FILE    is an attachment
//	/cases/NAME/FILE       is a file of the gauntlet
//
// In pages, {{OTHER}} becomes a second, cross-site origin of the same server.
type Site struct {
	URL, Other string
	Mux        *http.ServeMux

	mu     sync.Mutex
	events []string
	pages  int
}

// NewSite starts a site that lasts as long as the test.
func NewSite(t *testing.T) *Site {
	s := &Site{Mux: http.NewServeMux()}
	server := httptest.NewServer(s.Mux)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL, s.Other = server.URL, strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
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
	return s
}

// handle adds a route that ends its answer with the body that the query gives.
func (s *Site) handle(route string, begin http.HandlerFunc) {
	s.Mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		begin(w, r)
		_, _ = io.WriteString(w, r.FormValue("body"))
	})
}

func (s *Site) serveCase(w http.ResponseWriter, r *http.Request) {
	name := "gauntlet/" + strings.TrimPrefix(r.URL.Path, "/cases/")
	content, err := fs.ReadFile(gauntlet, name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", cmp.Or(mime.TypeByExtension(path.Ext(name)), "text/plain"))
	headers, _ := fs.ReadFile(gauntlet, name+".headers")
	for line := range strings.Lines(string(headers)) {
		key, value, _ := strings.Cut(line, ":")
		w.Header().Set(key, strings.TrimSpace(value))
	}
	_, _ = io.WriteString(w, strings.ReplaceAll(string(content), "{{OTHER}}", s.Other))
}

// Serve puts a page at a path.
func (s *Site) Serve(path, html string) {
	s.Mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, "<!doctype html>"+strings.ReplaceAll(html, "{{OTHER}}", s.Other))
	})
}

// Page serves a page at a new path, and returns its URL.
func (s *Site) Page(html string) string {
	s.mu.Lock()
	s.pages++
	path := fmt.Sprintf("/page%d", s.pages)
	s.mu.Unlock()
	s.Serve(path, html)
	return s.URL + path
}

// Events lists what has been reported so far.
func (s *Site) Events() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.events)
}

// Eventually waits for a condition, and fails the test if it never holds.
func Eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never happened: %s", what)
		}
	}
}
