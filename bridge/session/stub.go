package session

import (
	"cmp"
	"context"
	"html"
	"slices"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	pagedomain "github.com/chromedp/cdproto/page"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/emulate"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	stubPath    = "/gateway-stub"
	stubTimeout = 10 * time.Second
)

// OpenStub loads an empty page of an origin without contacting the origin's server. The returned document gives
// access to the origin's storage. If topOrigin is not "", the stub is a frame inside an empty page of topOrigin.
func (t *Tab) OpenStub(ctx context.Context, origin, topOrigin string) (*page.Doc, error) {
	stubURL := origin + stubPath
	// Both routes are valid, so With cannot fail.
	rules, _ := emulate.Rules{}.With(catalog.Route{HTTPStatus: 200, ContentType: "text/html"})
	if topOrigin != "" {
		body := catalog.JSONText(`<iframe src="` + html.EscapeString(stubURL) + `"></iframe>`)
		rules, _ = rules.With(catalog.Route{URL: topOrigin + stubPath, Body: &body, ContentType: "text/html"})
	}
	waitForRules := t.environment.Set(emulate.Setup{Rules: rules})
	if err := waitForRules(ctx); err != nil {
		return nil, err
	}

	previous := t.Current()
	navigation := pagedomain.NavigateParams{URL: cmp.Or(topOrigin, origin) + stubPath}
	if _, err := cdp.Call(ctx, t.Session, pagedomain.Navigate, navigation); err != nil {
		return nil, err
	}
	var stub *page.Doc
	t.Await(ctx, stubTimeout, func() bool {
		docs := t.Docs()
		i := slices.IndexFunc(docs, func(doc *page.Doc) bool { return doc.URL() == stubURL })
		if i >= 0 && t.Current() != previous && !t.Loading() {
			stub = docs[i]
		}
		return stub != nil
	})
	if stub != nil {
		return stub, nil
	}
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	return nil, problem.New(problem.NavigationFailed, "the storage of %s cannot be reached", origin).
		Try("open a page of that origin first")
}

// LeaveStub makes a session's tab blank again, restores the tab's setup, and removes the stubs from its history.
func (t *Tab) LeaveStub(ctx context.Context) error {
	waitForSetup := t.environment.Set(t.session.Setup())
	setupErr := waitForSetup(ctx)
	// The view is not used, so its budget is one character.
	_, openErr := t.Actor.Open(ctx, "about:blank", 1)
	cdp.Post(t.Session, pagedomain.ResetNavigationHistory, protocol.Empty{})
	return cmp.Or(setupErr, openErr)
}
