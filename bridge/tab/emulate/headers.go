package emulate

import (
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

// This file adds the rules' headers to requests. Those headers often carry credentials, so it also keeps the responses
// out of the HTTP cache, which all sessions share.

// maxPrivateRequests limits Watcher.privateRequests, since some requests never get a response.
const maxPrivateRequests = 500

// lateOrigin is the origin of a rule that adds headers and was given no URL. The next page that is opened supplies the
// origin.
type lateOrigin struct{ origin atomic.Pointer[string] }

// get returns the origin, or "" if no page has been opened yet.
func (o *lateOrigin) get() string {
	if origin := o.origin.Load(); origin != nil {
		return *origin
	}
	return ""
}

func (o *lateOrigin) matches(url string) bool {
	origin := o.get()
	return origin != "" && origin == urlmatch.Origin(url)
}

// bindOrigin gives a page's origin to the rules that are still waiting for an origin.
func (rules Rules) bindOrigin(pageURL string) {
	origin := urlmatch.Origin(pageURL)
	for _, r := range rules {
		if r.nextOrigin != nil && origin != "" {
			r.nextOrigin.origin.CompareAndSwap(nil, &origin)
		}
	}
}

// WithAccept returns the rules plus a rule that sends an Accept header to every server. That header is no credential,
// so the responses may be cached.
func (rules Rules) WithAccept(accept string) (Rules, error) {
	extended, err := rules.With(catalog.Route{URL: "http*", Headers: map[string]string{"Accept": accept}})
	if err != nil {
		return nil, err
	}
	extended[len(extended)-1].isCacheable = true
	return extended, nil
}

// addsHeadersTo reports whether the rule has headers for a URL. The URL's query is ignored unless the pattern refers to
// a query (it has a "?" or an "="), because requests to other hosts often quote the page's URL in their query.
func (r rule) addsHeadersTo(url string) bool {
	if !strings.ContainsAny(r.URL, "?=") {
		url, _, _ = strings.Cut(url, "?")
	}
	return len(r.Headers) > 0 && r.matches(url)
}

// addHeaders adds the rules' headers for a URL to headers. It reports whether it added any, and whether they make the
// response private to the session.
func (rules Rules) addHeaders(url string, headers map[string]string) (added, isPrivate bool) {
	for _, r := range rules {
		if !r.addsHeadersTo(url) {
			continue
		}
		for name, value := range r.Headers {
			headers[http.CanonicalHeaderKey(name)] = value
		}
		r.hits.Add(1)
		added = true
		isPrivate = isPrivate || !r.isCacheable
	}
	return added, isPrivate
}

// continueRequest sends a paused request, with the rules' headers added to its own.
func (w *Watcher) continueRequest(
	session *cdp.Session,
	paused fetch.EventRequestPaused,
	rules Rules,
	headers map[string]string,
) {
	added, isPrivate := rules.addHeaders(paused.Request.URL, headers)
	if isPrivate && paused.Request.Method == http.MethodGet {
		w.keepOutOfCache(paused, headers)
	}
	params := fetch.ContinueRequestParams{RequestID: paused.RequestID}
	if added {
		params.Headers = headerEntries(headers)
	}
	cdp.Post(session, fetch.ContinueRequest, params)
}

// keepOutOfCache keeps the response to a request from staying in the HTTP cache. Disabling the cache is not enough: a
// tab then reads nothing from the cache, but still writes to it.
//
// Chromium does not cache a request that has If-Range, and a server must ignore that header if there is no Range
// (RFC 9110, section 13.1.5). Where If-Range would do harm, because there is a Range or because CORS would have to
// allow the header, the whole cache is emptied once the response has arrived.
func (w *Watcher) keepOutOfCache(paused fetch.EventRequestPaused, headers map[string]string) {
	isCrossOrigin := headers["Origin"] != "" && headers["Origin"] != urlmatch.Origin(paused.Request.URL)
	if headers["Range"] == "" && !isCrossOrigin {
		headers["If-Range"] = `"uncached"`
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	excess := max(0, len(w.privateRequests)+1-maxPrivateRequests)
	w.privateRequests = append(w.privateRequests[excess:], paused.NetworkID)
}

// evictIfPrivate empties the HTTP cache if the event ends one of the requests that keepOutOfCache has listed.
func (w *Watcher) evictIfPrivate(session *cdp.Session, event *cdp.Event) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.privateRequests) == 0 {
		return
	}
	type requestParams struct {
		ID network.RequestID `json:"requestId"`
	}
	id := cdp.Params[requestParams](event).ID
	if i := slices.Index(w.privateRequests, id); i >= 0 {
		w.privateRequests = slices.Delete(w.privateRequests, i, i+1)
		cdp.Post(session, network.ClearBrowserCache, protocol.Empty{})
	}
}
