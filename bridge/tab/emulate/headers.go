package emulate

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/internal/urlmatch"
	"gateway/libs/catalog"
)

// This file adds the rules' headers to requests, and keeps the responses out of the cache that all sessions share.

// firstOrigin limits a rule that was given no URL, while no page was open, to the origin of the next page.
type firstOrigin struct{ origin atomic.Pointer[string] }

func (f *firstOrigin) get() string {
	if origin := f.origin.Load(); origin != nil {
		return *origin
	}
	return ""
}

func (f *firstOrigin) matches(url string) bool {
	return f.get() != "" && f.get() == urlmatch.Origin(url)
}

// pin gives a page's origin to the rules that are waiting for one.
func (rules Rules) pin(pageURL string) {
	origin := urlmatch.Origin(pageURL)
	for _, r := range rules {
		if r.first != nil && origin != "" {
			r.first.origin.CompareAndSwap(nil, &origin)
		}
	}
}

// Accepting returns the rules and one that asks every server for a type of content. Its responses may be cached.
func (rules Rules) Accepting(accept string) (Rules, error) {
	with, err := rules.With(catalog.Route{URL: "http*", Headers: map[string]string{"Accept": accept}})
	if err == nil {
		with[len(with)-1].isPublic = true
	}
	return with, err
}

// addsHeadersTo ignores the query unless the pattern is about it, since other hosts' queries often quote a page's URL.
func (r rule) addsHeadersTo(url string) bool {
	if !strings.ContainsAny(r.URL, "?=") {
		url, _, _ = strings.Cut(url, "?")
	}
	return len(r.Headers) > 0 && r.matches(url)
}

// addHeaders adds to a request's headers. It reports whether it has, and whether the response is the session's alone.
func (rules Rules) addHeaders(url string, sent map[string]string) (added, isPrivate bool) {
	for _, r := range rules {
		if !r.addsHeadersTo(url) {
			continue
		}
		for name, value := range r.Headers {
			sent[http.CanonicalHeaderKey(name)] = value
		}
		r.hits.Add(1)
		added = true
		isPrivate = isPrivate || !r.isPublic
	}
	return added, isPrivate
}

// answer blocks, mocks or sends a paused request.
func (w *Watcher) answer(session *cdp.Session, paused fetch.EventRequestPaused) {
	rules := w.current().Rules
	url := paused.Request.URL
	isPage := paused.ResourceType == "Document" && string(paused.FrameID) == string(w.tab.Target)
	if isPage {
		rules.pin(url)
	}
	sent := map[string]string{}
	for name, value := range paused.Request.Headers {
		sent[http.CanonicalHeaderKey(name)] = fmt.Sprint(value)
	}
	last := rules.ending(url)
	w.noteMock(paused, isPage, last)
	if last != nil {
		if !last.Block {
			w.tab.NoteMocked(paused)
		}
		last.hits.Add(1)
		last.end(session, paused, sent)
		return
	}
	params := fetch.ContinueRequestParams{RequestID: paused.RequestID}
	added, isPrivate := rules.addHeaders(url, sent)
	if isPrivate && paused.Request.Method == http.MethodGet {
		w.keepFromCache(paused, sent)
	}
	if added {
		params.Headers = entries(sent)
	}
	cdp.Post(session, fetch.ContinueRequest, params)
}

// keepFromCache is needed because a tab whose cache is disabled reads nothing from it, but still writes to it.
//
// Chromium's cache leaves alone a request that has If-Range, and a server must ignore that header where there is no
// Range (RFC 9110, section 13.1.5). Where the header would do harm, because there is a Range or because CORS would
// have to allow it, the cache is emptied once the response has come.
func (w *Watcher) keepFromCache(paused fetch.EventRequestPaused, sent map[string]string) {
	isCrossOrigin := sent["Origin"] != "" && sent["Origin"] != urlmatch.Origin(paused.Request.URL)
	if sent["Range"] == "" && !isCrossOrigin {
		sent["If-Range"] = `"uncached"`
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.cached = append(w.cached[max(0, len(w.cached)+1-mostCached):], paused.NetworkID)
}

// mostCached bounds the requests that keepFromCache waits for, some of which never get a response.
const mostCached = 500

// evictIfPrivate empties the cache if a response is one that keepFromCache is waiting for.
func (w *Watcher) evictIfPrivate(session *cdp.Session, event *cdp.Event) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.cached) == 0 {
		return
	}
	id := cdp.Params[struct {
		ID network.RequestID `json:"requestId"`
	}](event).ID
	if at := slices.Index(w.cached, id); at >= 0 {
		w.cached = slices.Delete(w.cached, at, at+1)
		cdp.Post(session, network.ClearBrowserCache, protocol.Empty{})
	}
}
