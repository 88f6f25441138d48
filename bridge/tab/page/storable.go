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

const mostLoadsKept = 500

// loads holds what the tab's latest documents were made of, by the browser's id of each load.
// A page that comes back from the back/forward cache has its old id.
type loads struct {
	byID  map[string]*load
	order []string
	// mocks counts the requests that a rule has answered.
	mocks int
	// noStoreURL is that of the latest document response with no-store, which may have become a download.
	noStoreURL string
}

type load struct {
	// unstorable is set once the document, or data that it has fetched, was mocked or marked no-store.
	unstorable bool
}

func (l *loads) of(id string) *load {
	if l.byID[id] == nil {
		if l.byID == nil {
			l.byID = map[string]*load{}
		}
		if len(l.order) >= mostLoadsKept {
			delete(l.byID, l.order[0])
			l.order = l.order[1:]
		}
		l.byID[id], l.order = &load{}, append(l.order, id)
	}
	return l.byID[id]
}

// Storable reports whether a copy of the document's text may be kept. It may not if the server has forbidden that,
// if a rule has made some of it up, or if the document came before anyone listened, so that neither is known.
func (d *Doc) Storable() bool {
	return locked(d.Tab, func() bool { return d.load != nil && !d.load.unstorable })
}

// Mocks counts the tab's pages, scripts and data that a rule has answered in the server's place.
func (t *Tab) Mocks() int { return locked(t, func() int { return t.loads.mocks }) }

// CameWithNoStore reports whether the latest navigation to a URL was answered with no-store.
func (t *Tab) CameWithNoStore(url string) bool {
	return locked(t, func() bool { return t.loads.noStoreURL == url })
}

// NoteMocked says that a rule is about to answer a request.
func (t *Tab) NoteMocked(paused fetch.EventRequestPaused) {
	if !slices.Contains([]string{"Document", "XHR", "Fetch", "EventSource", "Script"}, string(paused.ResourceType)) {
		return
	}
	t.update(func() {
		t.loads.mocks++
		if paused.ResourceType == "Document" {
			// A document's request has the id of its load.
			t.loads.of(string(paused.NetworkID)).unstorable = true
		} else {
			t.markUnstorable(paused.FrameID)
		}
	})
}

func (t *Tab) markUnstorable(id protocol.FrameID) {
	if made := t.loadOf(t.frames[id]); made != nil {
		made.unstorable = true
	}
}

// loadOf returns the load of a frame's document. A frame that has loaded nothing is written by its parent.
func (t *Tab) loadOf(f *frame) *load {
	if f == nil {
		return nil
	} else if f.load == nil {
		return t.loadOf(t.frames[f.parent])
	}
	return f.load
}

// ForbidsStoring reports whether a Cache-Control header has the directive no-store.
func ForbidsStoring(cacheControl string) bool {
	directives := strings.FieldsFunc(
		strings.ToLower(cacheControl),
		func(r rune) bool { return strings.ContainsRune(", \t\n", r) },
	)
	return slices.Contains(directives, "no-store")
}

func headerValue(headers map[string]string, wanted string) string {
	for name, value := range headers {
		if strings.EqualFold(name, wanted) {
			return value
		}
	}
	return ""
}

// noteCacheControl judges a response. An app's page may be a shell that anyone may cache, with the private part in
// data that it fetches. So data counts too, if it was fetched from the page's site with a sign-in.
func (t *Tab) noteCacheControl(r *request, params networkParams) {
	response := params.Response
	if !ForbidsStoring(headerValue(response.Headers, "Cache-Control")) {
		return
	}
	if r.document {
		t.loads.of(params.LoaderID).unstorable = true
		t.loads.noStoreURL = r.url
		return
	}
	isFetched := params.Type == "XHR" || params.Type == "Fetch"
	isData := strings.Contains(response.MimeType, "json") || response.MimeType == "text/html"
	f := t.frames[r.frame]
	if isFetched && isData && response.Status == http.StatusOK && f != nil && sameSite(r.url, f.url) {
		r.noStoreData = true
		t.judgeData(r)
	}
}

// noteCredentials takes a request's headers. Its cookies are reported apart, before or after its other events.
func (t *Tab) noteCredentials(params networkParams, headers map[string]string) {
	if headerValue(headers, "Cookie") == "" && headerValue(headers, "Authorization") == "" {
		return
	}
	if len(t.network.signedIn) >= mostTracked {
		clear(t.network.signedIn)
	}
	t.network.signedIn[params.ID] = true
	if r := t.network.requests[params.ID]; r != nil {
		t.judgeData(r)
	}
}

func (t *Tab) judgeData(r *request) {
	if r.noStoreData && t.network.signedIn[r.id] {
		t.markUnstorable(r.frame)
	}
}

func sameSite(one, other string) bool {
	site := func(url string) string {
		host := urlmatch.Host(url)
		if domain, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
			return domain
		}
		return host
	}
	return site(one) == site(other)
}
