package extracttools

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/net/html"

	"gateway/bridge/extract/dom"
	"gateway/bridge/extract/web"
	"gateway/bridge/host/tools"
	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/session"
	"gateway/bridge/tab/wait"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

const (
	maxPrerendered = 3
	// defaultPrerenderIdle is how long each page stays open after it has loaded.
	defaultPrerenderIdle = 500 * time.Millisecond
)

// prerenderLinks loads a few URLs in the background. Without URLs, it chooses among the links of the call's page.
func (t *Tools) prerenderLinks(
	ctx context.Context,
	call tools.Call,
	args catalog.PrerenderArgs,
) (result *catalog.Prerendered, err error) {
	urls := args.URLs
	if len(urls) == 0 {
		links, err := tools.ReadingPage(t.Tabs, linksToPrerender)(ctx, call, args.Selector)
		if err != nil {
			return nil, err
		}
		urls = *links
	}
	urls = urls[:min(len(urls), cmp.Or(args.MaxPages, maxPrerendered), maxPrerendered)]
	for i := range urls {
		urls[i], err = t.webURL(call, urls[i])
		if err != nil {
			return nil, err
		}
	}
	result = &catalog.Prerendered{}
	job, end := t.newJob(call, catalog.CrawlKind, args.SignedIn, args.Index, &result.Status)
	defer end()
	result.Pages = job.Warm(ctx, urls, wait.Millis(args.IdleMs, defaultPrerenderIdle))
	if len(urls) < len(args.URLs) {
		result.Note("only the first " + textfmt.Count(len(urls), "URL") + " were loaded")
	}
	if !slices.ContainsFunc(result.Pages, func(visit catalog.Visit) bool { return visit.Error == "" }) {
		return result, problem.New(problem.NavigationFailed, "none of the pages could be loaded").
			Try("check the addresses")
	}
	return result, context.Cause(ctx)
}

// linksToPrerender lists the links that a selector names. Without a selector it lists links to the page's own origin,
// starting with those in the main text.
//
// It leaves out links that look like actions: the page may be signed in, and a link with a token in it acts even
// without cookies.
func linksToPrerender(ctx context.Context, _ tools.Call, tab *session.Tab, selector string) (*[]string, error) {
	p, err := dom.Read(ctx, tab.Reader, dom.ReadOptions{Selector: selector})
	if err != nil {
		return nil, err
	}
	roots := p.Matched()
	if selector == "" {
		mainText, _ := p.Article(false) // A page that is all links has no main text.
		roots = []*html.Node{cmp.Or(mainText.Body, p.Root), p.Root}
	}
	links := (&web.Response{Page: p}).Links(roots...)
	excluded := map[string]bool{urlmatch.Canonical(p.Address): true}
	for _, link := range links {
		if link.MayAct {
			excluded[link.URL] = true
		}
	}
	var urls []string
	for _, link := range links {
		inScope := selector != "" || urlmatch.Origin(link.URL) == urlmatch.Origin(p.Address)
		if inScope && !excluded[link.URL] && !slices.Contains(urls, link.URL) && len(urls) < maxPrerendered {
			urls = append(urls, link.URL)
		}
	}
	if len(urls) == 0 {
		return nil, problem.New(problem.NoTarget, "there is no link to load, other than any that look like actions").
			Try("give urls, or another selector")
	}
	return &urls, nil
}
