// Package web reads pages and documents in background tabs. Every request goes through the browser, with its proxy and rules.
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
	visitLimit = 45 * time.Second
	// A tab's process keeps much of each page that it has shown, so a long job takes new ones.
	visitsPerTab = 12
)

// Opener opens a background tab.
type Opener func(context.Context) (*session.BackgroundTab, error)

// Visitor loads one URL at a time, in a tab that it opens when it needs one.
type Visitor struct {
	Open Opener

	tab    *session.BackgroundTab
	visits int
}

// Close closes its tab. It may be used again.
func (v *Visitor) Close() {
	if v.tab != nil {
		v.tab.Close()
	}
	v.tab = nil
}

// AwaitLoaded lets the page that it shows finish loading.
func (v *Visitor) AwaitLoaded(ctx context.Context, limit time.Duration) {
	if v.tab != nil {
		v.tab.Await(ctx, limit, func() bool { return !v.tab.Loading() })
	}
}

// Request says what to load.
type Request struct {
	URL string
	// Accept replaces the browser's header.
	Accept string
	// Raw takes even HTML as bytes, without running it.
	Raw bool
	// Most is how many bytes are enough, or 0 for all.
	Most int
	// Selector names the elements that the page's Matched is to return.
	Selector string
	// Allow, if set, can refuse where a redirect leads.
	Allow func(url string) error
}

// Visit loads a URL. A status such as 404 is no error.
func (v *Visitor) Visit(ctx context.Context, request Request) (got *Response, err error) {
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
	ctx, cancel := context.WithTimeout(ctx, visitLimit)
	defer cancel()
	// A tab that is stuck or has crashed must not fail the next page too.
	mocksBefore := v.tab.Mocks()
	got, err = v.visit(ctx, request)
	if got != nil {
		got.Unstorable = v.tab.Mocks() > mocksBefore || v.forbidsStoring(got)
	}
	if problem.Is(err, problem.PageBusy) {
		v.Close()
		return got, problem.New(problem.PageBusy, "a script keeps the page busy, so it was not read").
			Try("open it in a tab, where you can wait for the script or stop it")
	}
	if problem.Is(err, problem.TabCrashed) || problem.Is(err, problem.NoTab) || problem.Is(err, problem.Timeout) ||
		ctx.Err() != nil {
		v.Close()
	}
	return got, err
}

// forbidsStoring reports whether a response, or a frame of its page, came with no-store.
// Without sign-ins a frame has nothing private, and those of videos and advertisements often say no-store.
func (v *Visitor) forbidsStoring(got *Response) bool {
	if page.ForbidsStoring(strings.Join(got.Header.Values("Cache-Control"), ",")) {
		return true
	}
	return got.Page != nil && !v.tab.IsAnonymous &&
		slices.ContainsFunc(v.tab.Docs(), func(doc *page.Doc) bool { return !doc.Storable() })
}

func (v *Visitor) visit(ctx context.Context, request Request) (*Response, error) {
	tab := v.tab
	ctx, cancel := tab.Watch(ctx, 0)
	defer cancel()
	release, err := tab.Enqueue(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	l := &load{Request: request, session: tab.Session}
	tab.HoldResponses(func(paused fetch.EventRequestPaused) { l.hold(ctx, paused) })
	if err := tab.Prepare(ctx, request.Accept); err != nil {
		return nil, err
	}
	_, err = tab.Actor.Open(ctx, request.URL, 1)
	l.mu.Lock()
	got := l.latest
	taken := l.taken
	refusal := l.refusal
	l.mu.Unlock()
	if taken || err != nil {
		return &got, map[bool]error{true: refusal, false: err}[taken]
	}
	responsive, cancel := tab.Responsive(ctx)
	defer cancel()
	got.Page, err = view.Steadily(func() (*dom.Page, error) {
		return dom.Read(responsive, tab.Reader, dom.Wanted{Selector: request.Selector})
	})
	got.URL, got.Type, got.Status = tab.URL(), "text/html", cmp.Or(tab.HTTPStatus(), got.Status)
	return &got, err
}
