package page

import (
	"net/http"
	"slices"
	"strings"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"golang.org/x/net/publicsuffix"

	"gateway/bridge/internal/urlmatch"
)

// This file tracks whether a copy of a document's text may be stored, which depends on how the document was loaded.

const maxLoads = 500

// contentTypes are the resource types whose responses can end up in a page's text.
var contentTypes = []string{"Document", "XHR", "Fetch", "EventSource", "Script"}

// loads records whether the text of the tab's recent documents may be stored. It is guarded by the tab's lock.
type loads struct {
	// byLoaderID is keyed by the browser's loader ID, which a page keeps when it returns from the back/forward cache.
	byLoaderID map[string]*load
	// order lists the loader IDs, oldest first.
	order []string
	// mockCount counts the requests that a mock has answered.
	mockCount int
	// noStoreURL is the URL of the latest document response with no-store, which may have become a download.
	noStoreURL string
}

// load describes how one document was loaded.
type load struct {
	// unstorable is true once the document, or data that it fetched, was mocked or marked no-store.
	unstorable bool
}

// ensure returns the load with the loader ID. If the load is new, ensure adds it and may evict the oldest load.
func (l *loads) ensure(loaderID string) *load {
	if known := l.byLoaderID[loaderID]; known != nil {
		return known
	}
	if l.byLoaderID == nil {
		l.byLoaderID = map[string]*load{}
	}
	if len(l.order) >= maxLoads {
		delete(l.byLoaderID, l.order[0])
		l.order = l.order[1:]
	}
	l.byLoaderID[loaderID] = &load{}
	l.order = append(l.order, loaderID)
	return l.byLoaderID[loaderID]
}

// Storable reports whether a copy of the document's text may be stored. It is false if the server sent no-store, if a
// mock supplied part of the content, or if the document loaded before the tab was attached, so that neither is known.
func (d *Doc) Storable() bool {
	return locked(d.Tab, func() bool { return d.load != nil && !d.load.unstorable })
}

// MockCount returns how many of the tab's requests for documents, scripts and data a mock has answered.
func (t *Tab) MockCount() int { return locked(t, func() int { return t.loads.mockCount }) }

// CameWithNoStore reports whether url is that of the tab's latest document response with Cache-Control: no-store.
func (t *Tab) CameWithNoStore(url string) bool {
	return locked(t, func() bool { return t.loads.noStoreURL == url })
}

// NoteMocked records that a mock is about to answer the request, which makes the requesting document unstorable.
func (t *Tab) NoteMocked(paused fetch.EventRequestPaused) {
	if !slices.Contains(contentTypes, string(paused.ResourceType)) {
		return
	}
	t.update(func() {
		t.loads.mockCount++
		if paused.ResourceType == "Document" {
			// The request for a document has the ID of its loader.
			t.loads.ensure(string(paused.NetworkID)).unstorable = true
		} else {
			t.markUnstorable(paused.FrameID)
		}
	})
}

func (t *Tab) markUnstorable(id protocol.FrameID) {
	if l := t.loadOf(t.frames[id]); l != nil {
		l.unstorable = true
	}
}

// loadOf returns the load of a frame's document, or nil. A frame that has loaded nothing gets its content from its
// parent, and so shares the parent's load.
func (t *Tab) loadOf(f *frame) *load {
	if f == nil {
		return nil
	}
	if f.load == nil {
		return t.loadOf(t.frames[f.parent])
	}
	return f.load
}

// ForbidsStoring reports whether the value of a Cache-Control header has the directive no-store.
func ForbidsStoring(cacheControl string) bool {
	isSeparator := func(r rune) bool { return strings.ContainsRune(", \t\n", r) }
	directives := strings.FieldsFunc(strings.ToLower(cacheControl), isSeparator)
	return slices.Contains(directives, "no-store")
}

// headerValue returns the value of a header, whatever the case of its name, or "".
func headerValue(headers map[string]string, wanted string) string {
	for name, value := range headers {
		if strings.EqualFold(name, wanted) {
			return value
		}
	}
	return ""
}

// noteCacheControl makes a document unstorable if a response has no-store. An app's page may be a cacheable shell whose
// private content arrives as fetched data. So besides the document's own response, only JSON or HTML counts, which a
// script has fetched from the same site with credentials and status 200.
func (t *Tab) noteCacheControl(r *request, params networkParams) {
	response := params.Response
	if !ForbidsStoring(headerValue(response.Headers, "Cache-Control")) {
		return
	}
	if r.isDocument {
		t.loads.ensure(params.LoaderID).unstorable = true
		t.loads.noStoreURL = r.url
		return
	}
	isData := strings.Contains(response.MimeType, "json") || response.MimeType == "text/html"
	f := t.frames[r.frame]
	if params.isFromScript() && isData && response.Status == http.StatusOK && f != nil && sameSite(r.url, f.url) {
		r.isNoStoreData = true
		t.checkPrivateData(r)
	}
}

// noteCredentials records whether a request's headers carry credentials. The browser reports cookies in a separate
// event, which may come before or after the request's other events.
func (t *Tab) noteCredentials(requestID string, headers map[string]string) {
	if headerValue(headers, "Cookie") == "" && headerValue(headers, "Authorization") == "" {
		return
	}
	if len(t.network.hasCredentials) >= maxTrackedRequests {
		clear(t.network.hasCredentials)
	}
	t.network.hasCredentials[requestID] = true
	if r := t.network.requests[requestID]; r != nil {
		t.checkPrivateData(r)
	}
}

// checkPrivateData makes the requesting document unstorable if the request had credentials and got no-store data.
func (t *Tab) checkPrivateData(r *request) {
	if r.isNoStoreData && t.network.hasCredentials[r.id] {
		t.markUnstorable(r.frame)
	}
}

// sameSite reports whether two URLs have the same registrable domain.
func sameSite(a, b string) bool {
	site := func(url string) string {
		host := urlmatch.Host(url)
		if domain, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
			return domain
		}
		return host
	}
	return site(a) == site(b)
}
