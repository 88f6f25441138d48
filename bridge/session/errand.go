package session

import (
	"cmp"
	"context"
	"html"
	"slices"
	"sync"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	pagedomain "github.com/chromedp/cdproto/page"

	"gateway/bridge/chromium/browser"
	"gateway/bridge/chromium/cdp"
	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/tab/emulate"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	stubPath   = "/gateway-stub"
	stubLimit  = 10 * time.Second
	mostVisits = 100
)

// Errand runs work in a tab of its own, behind the others, which no session sees.
func (s *Session) Errand(ctx context.Context, work func(*Tab) error) error {
	running, partition, err := s.place(ctx)
	if err != nil {
		return err
	}
	tab, end, err := s.openErrand(ctx, running, partition)
	if err != nil {
		return err
	}
	defer end()
	return work(tab)
}

func (s *Session) openErrand(
	ctx context.Context,
	running browser.Browser,
	partition browser.Partition,
) (tab *Tab, end func(), err error) {
	m := s.manager
	m.mu.Lock()
	tab, err = m.create(ctx, running, browser.Behind, partition)
	if err == nil {
		tab.Assign("a background tab", page.Owner{Numbers: new(ownNumbers), Notify: s.Notify, Admit: m.Policy.CheckURL})
		tab.session, m.errands[tab.Target] = s, tab
		m.register(s)
	}
	m.mu.Unlock()
	if err != nil {
		return nil, nil, err
	}
	end = func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stubLimit)
		defer cancel()
		_ = running.CloseTab(ctx, tab.Target) // It fails only if the tab has gone already.
	}
	if err := tab.AwaitPrepared(ctx); err != nil {
		end()
		return nil, nil, err
	}
	return tab, end, nil
}

// Stub shows an empty page of an origin, without asking its server, and returns its document. That reaches the origin's
// storage. With under set it is a frame in an empty page of that origin.
func (t *Tab) Stub(ctx context.Context, origin, under string) (doc *page.Doc, err error) {
	rules, _ := emulate.Rules{}.With(catalog.Route{HTTPStatus: 200, ContentType: "text/html"}) // Both rules are valid.
	if under != "" {
		framing := catalog.JSONText(`<iframe src="` + html.EscapeString(origin+stubPath) + `"></iframe>`)
		rules, _ = rules.With(catalog.Route{URL: under + stubPath, Body: &framing, ContentType: "text/html"})
	}
	if err := t.environment.Set(emulate.Setup{Rules: rules})(ctx); err != nil {
		return nil, err
	}
	old := t.Current()
	if _, err := cdp.Call(
		ctx,
		t.Session,
		pagedomain.Navigate,
		pagedomain.NavigateParams{URL: cmp.Or(under, origin) + stubPath},
	); err != nil {
		return nil, err
	}
	t.Await(ctx, stubLimit, func() bool {
		docs := t.Docs()
		if at := slices.IndexFunc(
			docs,
			func(doc *page.Doc) bool { return doc.URL() == origin+stubPath },
		); at >= 0 && t.Current() != old &&
			!t.Loading() {
			doc = docs[at]
		}
		return doc != nil
	})
	if doc == nil {
		return nil, cmp.Or[error](
			context.Cause(ctx),
			problem.New(problem.NavigationFailed, "the storage of %s cannot be reached", origin).
				Try("open a page of it first"),
		)
	}
	return doc, nil
}

// Unstub makes a session's tab blank again, with no trace of stubs in its history.
func (t *Tab) Unstub(ctx context.Context) error {
	restored := t.environment.Set(t.session.Setup())(ctx)
	_, err := t.Actor.Open(ctx, "about:blank", 1)
	cdp.Post(t.Session, pagedomain.ResetNavigationHistory, protocol.Empty{})
	return cmp.Or(restored, err)
}

// visits is a page.Watcher that keeps the latest origins that a tab has shown.
type visits struct {
	mu      sync.Mutex
	origins []string
}

func (*visits) Prepare(*page.Tab, *cdp.Session) {}

func (v *visits) Event(_ *cdp.Session, event *cdp.Event) {
	if string(event.Method) != pagedomain.FrameNavigated.Method {
		return
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if frame := cdp.Params[pagedomain.EventFrameNavigated](event).Frame; frame != nil && frame.ParentID == "" {
		if origin := urlmatch.Origin(frame.URL); origin != "" && !slices.Contains(v.origins, origin) {
			v.origins = append(v.origins[max(0, len(v.origins)-mostVisits):], origin)
		}
	}
}

// Visited returns the origins that the session's open tabs have shown.
func (s *Session) Visited() (origins []string) {
	tabs, _ := s.state()
	for _, tab := range tabs {
		tab.visited.mu.Lock()
		origins = append(origins, tab.visited.origins...)
		tab.visited.mu.Unlock()
	}
	return slices.Compact(slices.Sorted(slices.Values(origins)))
}
