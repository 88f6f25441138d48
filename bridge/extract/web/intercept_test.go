package web

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"gateway/bridge/tab/page/pagetest"
)

const site = "https://site.test"

// paused returns the event for a response from a path of site. headers alternates between names and values.
func paused(path string, status int64, headers ...string) fetch.EventRequestPaused {
	event := fetch.EventRequestPaused{Request: &network.Request{URL: site + path}, ResponseStatusCode: status}
	for pair := range slices.Chunk(headers, 2) {
		event.ResponseHeaders = append(event.ResponseHeaders, &fetch.HeaderEntry{Name: pair[0], Value: pair[1]})
	}
	return event
}

func TestWhichResponseAVisitReturns(t *testing.T) {
	type events = []fetch.EventRequestPaused
	page := func(path string) fetch.EventRequestPaused { return paused(path, 200, "Content-Type", "text/html") }
	redirect := func(to string) fetch.EventRequestPaused { return paused("/old", 302, "Location", to) }
	file := paused("/file", 200, "Content-Type", "text/csv")
	attachment := paused("/file", 200, "Content-Type", "text/html", "Content-Disposition", "attachment")
	truncated := paused("/file", 200, "Content-Length", "99")
	compressed := paused("/file", 200, "Content-Length", "99", "Content-Encoding", "gzip")
	huge := paused("/file", 200, "Content-Length", "999999999")
	allow := func(url string) error {
		if url == site+"/private" {
			return errors.New("refused")
		}
		return nil
	}

	for name, c := range map[string]struct {
		raw                 bool
		events              events
		path, body, failure string
		aborted             bool
	}{
		"a page":              {events: events{page("/a")}, path: "/a"},
		"a raw page":          {raw: true, events: events{page("/a")}, path: "/a", body: "a,b", aborted: true},
		"a file":              {events: events{file}, path: "/file", body: "a,b", aborted: true},
		"an HTML attachment":  {events: events{attachment}, path: "/file", body: "a,b", aborted: true},
		"a compressed file":   {events: events{compressed}, path: "/file", body: "a,b", aborted: true},
		"a truncated file":    {events: events{truncated}, path: "/file", failure: "broke off", aborted: true},
		"a huge file":         {events: events{huge}, path: "/file", failure: "over the limit", aborted: true},
		"an allowed redirect": {events: events{redirect("/b"), page("/b")}, path: "/b"},
		"a refused redirect": {
			events: events{redirect("/private")}, path: "/old", failure: "refused", aborted: true,
		},
		"a download by the page": {events: events{page("/a"), file}, path: "/a"},
		"a refused navigation by the page": {
			events: events{page("/a"), page("/private")}, path: "/private", failure: "refused", aborted: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := pagetest.New(t)
			b.Reply("IO.read", `{"data": "YSxi", "base64Encoded": true, "eof": true}`)
			intercept := &interceptor{Request: Request{Raw: c.raw, Allow: allow}, session: b.Tab.Session}
			for _, event := range c.events {
				intercept.handle(t.Context(), event)
			}
			response, aborted, err := intercept.result()
			if response.URL != site+c.path || string(response.Body) != c.body || aborted != c.aborted {
				t.Errorf("got %s with the body %q (aborted: %t)", response.URL, response.Body, aborted)
				t.Errorf("want %s with the body %q (aborted: %t)", c.path, c.body, c.aborted)
			}
			if (err == nil) != (c.failure == "") || (err != nil && !strings.Contains(err.Error(), c.failure)) {
				t.Errorf("got the error %v, want %q", err, c.failure)
			}
		})
	}
}
