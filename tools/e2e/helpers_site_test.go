package e2e

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"gateway/bridge/browsertest"
)

// serveContent serves a body of any content type, in which {{SITE}} stands for the URL of the site.
func (u *user) serveContent(path, contentType, body string) {
	u.site.Mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		fmt.Fprint(w, strings.ReplaceAll(body, "{{SITE}}", u.site.URL))
	})
}

func (u *user) serveScript(path, source string) {
	u.site.Mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprint(w, source)
	})
}

func (u *user) serveRedirect(path, to string) {
	u.site.Mux.Handle(path, http.RedirectHandler(to, http.StatusFound))
}

// serveEcho serves /echo?h=NAME, which answers with "got:" and the value of the request header NAME.
func (u *user) serveEcho() {
	u.site.Mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		fmt.Fprint(w, "got:", r.Header.Get(r.FormValue("h")))
	})
}

// openChangingPage opens a page, and returns a function that replaces the HTML served at its address.
func (u *user) openChangingPage(html string) (change func(html string)) {
	var page atomic.Pointer[string]
	page.Store(&html)
	u.site.Mux.HandleFunc("/changing", func(w http.ResponseWriter, _ *http.Request) {
		content := strings.ReplaceAll(*page.Load(), "{{OTHER}}", u.site.Other)
		_, _ = io.WriteString(w, "<!doctype html><meta charset=utf-8>"+prelude+content)
	})
	u.do("browser open", u.site.URL+"/changing")
	return func(html string) { page.Store(&html) }
}

// awaitEvent waits until a page has requested /report?e=EVENT.
func (u *user) awaitEvent(event string) {
	u.Helper()
	browsertest.Eventually(u.T, event, func() bool { return slices.Contains(u.site.Events(), event) })
}

// sortedEvents returns the events that pages have reported so far, sorted and joined by spaces.
func (u *user) sortedEvents() string {
	return strings.Join(slices.Sorted(slices.Values(u.site.Events())), " ")
}

// freePort returns a loopback port that was unused a moment ago.
func (u *user) freePort() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	u.must(err)
	defer listener.Close()
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}

// tunnel forwards TCP connections from a new address to another. Calling cut closes the open connections, and later
// ones are still accepted.
func (u *user) tunnel(to string) (address string, cut func()) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	u.must(err)
	var open sync.Map
	cut = func() {
		for conn := range open.Range {
			_ = conn.(net.Conn).Close()
		}
	}
	u.Cleanup(func() {
		_ = listener.Close()
		cut()
	})
	copyAndClose := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		_ = to.Close()
	}
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			far, err := net.Dial("tcp", to)
			if err != nil {
				continue
			}
			open.Store(near, nil)
			go copyAndClose(far, near)
			go copyAndClose(near, far)
		}
	}()
	return listener.Addr().String(), cut
}
