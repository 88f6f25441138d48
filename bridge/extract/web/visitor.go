// Package web loads URLs in background tabs, and reads the resulting pages and documents. Every request goes through
// the browser, so it uses the browser's proxy and obeys the host's network rules.
package web

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/fetch"

	"gateway/bridge/extract/dom"
	"gateway/bridge/session"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/libs/problem"
)

const (
	visitTimeout = 45 * time.Second
	// visitsPerTab is the number of visits after which a Visitor replaces its tab, because a tab's process retains
	// memory from each page.
	visitsPerTab = 12
)

// Opener opens a background tab.
type Opener func(context.Context) (*session.BackgroundTab, error)

// Visitor loads one URL at a time in a background tab, which it opens on first use. It is not safe for concurrent use.
type Visitor struct {
	Open Opener

	tab    *session.BackgroundTab
	visits int
}

// Close closes the visitor's tab. A later Visit opens a new one.
func (v *Visitor) Close() {
	if v.tab != nil {
		v.tab.Close()
	}
	v.tab = nil
}

// AwaitLoaded waits up to timeout for the last visited page to finish loading.
func (v *Visitor) AwaitLoaded(ctx context.Context, timeout time.Duration) {
	if v.tab != nil {
		v.tab.Await(ctx, timeout, func() bool { return !v.tab.Loading() })
	}
}

// Request says which URL to load, and how.
type Request struct {
	URL string
	// Accept, if set, replaces the browser's Accept header.
	Accept string
	// Raw returns HTML as bytes instead of rendering it.
	Raw bool
	// MaxBytes, if not 0, stops reading a body once that many bytes have arrived.
	MaxBytes int
	// Selector chooses the elements that the page's Matched method returns.
	Selector string
	// Allow, if set, is called with the target of each redirect. An error stops the visit, and Visit returns that
	// error.
	Allow func(url string) error
}

// Visit loads a URL. An HTTP error status is not an error here: see Response.Failure.
func (v *Visitor) Visit(ctx context.Context, request Request) (response *Response, err error) {
	v.visits++
	if v.visits%visitsPerTab == 0 {
		v.Close()
	}
	if v.tab == nil {
		v.tab, err = v.Open(ctx)
		if err != nil {
			return nil, err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, visitTimeout)
	defer cancel()
	mocksBefore := v.tab.MockCount()
	response, err = v.visit(ctx, request)
	if response != nil {
		response.Unstorable = v.tab.MockCount() > mocksBefore || v.forbidsStoring(response)
	}
	// Close a tab that is stuck or has crashed, so that it does not fail the next visit too.
	if problem.Is(err, problem.PageBusy) {
		v.Close()
		return response, problem.New(problem.PageBusy, "a script keeps the page busy, so it was not read").
			Try("open it in a tab, where you can wait for the script or stop it")
	}
	tabGone := problem.Is(err, problem.TabCrashed) || problem.Is(err, problem.NoTab)
	if tabGone || problem.Is(err, problem.Timeout) || ctx.Err() != nil {
		v.Close()
	}
	return response, err
}

// forbidsStoring reports whether the response or one of its frames has Cache-Control: no-store. Frames are ignored in
// an anonymous tab, where they hold nothing private, because the frames of videos and advertisements often say
// no-store.
func (v *Visitor) forbidsStoring(response *Response) bool {
	if page.ForbidsStoring(strings.Join(response.Header.Values("Cache-Control"), ",")) {
		return true
	}
	return response.Page != nil && !v.tab.IsAnonymous &&
		slices.ContainsFunc(v.tab.Docs(), func(doc *page.Doc) bool { return !doc.Storable() })
}

// visit navigates the open tab, and returns either the intercepted body or the rendered page.
func (v *Visitor) visit(ctx context.Context, request Request) (*Response, error) {
	tab := v.tab
	// 0 asks for the shortest busy timeout, so that the visit does not wait for a script that keeps the page busy.
	ctx, cancel := tab.Watch(ctx, 0)
	defer cancel()
	release, err := tab.Enqueue(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	intercept := &interceptor{Request: request, session: tab.Session}
	tab.HoldResponses(func(paused fetch.EventRequestPaused) { intercept.handle(ctx, paused) })
	if err := tab.Prepare(ctx, request.Accept); err != nil {
		return nil, err
	}
	// The view that Open returns is not used, so its budget is one character.
	opened, err := tab.Actor.Open(ctx, request.URL, 1)
	response, aborted, abortErr := intercept.result()
	if aborted {
		// The navigation has failed, but on purpose, so its error is of no interest.
		return &response, abortErr
	}
	if err != nil {
		return &response, err
	}
	response.loadNotes = opened.Notes
	responsive, cancel := tab.WhileResponsive(ctx)
	defer cancel()
	response.Page, err = view.RetryIfGone(func() (*dom.Page, error) {
		return dom.Read(responsive, tab.Reader, dom.ReadOptions{Selector: request.Selector})
	})
	response.URL = tab.URL()
	response.Type = "text/html"
	response.Status = cmp.Or(tab.HTTPStatus(), response.Status)
	return &response, err
}
