package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/html"

	"gateway/bridge/extract/web"
	"gateway/bridge/internal/urlmatch"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

const (
	defaultDepth = 2
	defaultPages = 5
	maxPages     = 1000
	// maxQueuedURLs bounds the memory that a crawl uses. Further links are ignored.
	maxQueuedURLs = 20 * maxPages
)

var (
	// nonTextURL matches the URLs of images, scripts, media, archives and programs, which are not crawled.
	nonTextURL = regexp.MustCompile(`(?i)\.(?:png|jpe?g|gif|webp|avif|svg|ico|css|m?js|woff2?|ttf|mp[34]|webm|mov|` +
		`wav|ogg|zip|t?gz|bz2|xz|7z|tar|epub|exe|dmg|msi|deb|rpm|iso|apk)(?:\?|$)`)

	errAlreadySeen = errors.New("it redirects to a page that the crawl reads anyway")
	errOtherOrigin = errors.New("it redirects to another origin")
)

// siteCrawl holds the state of one call to Site.
type siteCrawl struct {
	*pool
	args catalog.CrawlArgs
	// patterns holds the caller's URL patterns. If there are any, a link must match one.
	patterns []func(string) bool
	result   catalog.Crawled

	// mu guards result and the fields below while the tabs are working.
	mu     sync.Mutex
	origin string
	// seen holds every URL that has been queued or reached by a redirect.
	seen map[string]bool
	// skippedActions holds the links that were skipped because loading them may change something (see web.MayAct).
	skippedActions map[string]bool
	// disallowedCount counts the URLs that robots.txt disallowed, and visitedCount those that were read or failed.
	disallowedCount, visitedCount int
}

// Site crawls breadth first from args.URL. If ctx ends, it returns the pages read so far. It fails if the first page
// gives neither text nor links.
func (j Job) Site(ctx context.Context, args catalog.CrawlArgs) (*catalog.Crawled, error) {
	s, err := j.newSiteCrawl(args)
	if err != nil {
		return nil, err
	}
	defer s.close()
	urls := []string{urlmatch.Canonical(args.URL)}
	for depth := 0; len(urls) > 0 && !s.result.Truncated; depth++ {
		urls, err = s.crawlLevel(ctx, depth, urls)
		if err != nil {
			return nil, err
		}
	}
	s.addNotes(ctx)
	return &s.result, s.writeErr
}

// newSiteCrawl applies the defaults and limits to args, and compiles its patterns.
func (j Job) newSiteCrawl(args catalog.CrawlArgs) (*siteCrawl, error) {
	delay := defaultDelay
	if args.DelayMs != nil {
		delay = time.Duration(*args.DelayMs) * time.Millisecond
	}
	start := urlmatch.Canonical(args.URL)
	s := &siteCrawl{
		pool:           j.newPool(delay),
		args:           args,
		result:         catalog.Crawled{StartURL: args.URL, Pages: []catalog.Visit{}, Notes: []string{}},
		origin:         urlmatch.Origin(start),
		seen:           map[string]bool{start: true},
		skippedActions: map[string]bool{},
	}
	if args.MaxPages > maxPages {
		s.note(fmt.Sprintf("max_pages is at most %d", maxPages))
	}
	s.args.MaxPages = min(cmp.Or(args.MaxPages, defaultPages), maxPages)
	s.args.MaxDepth = cmp.Or(args.MaxDepth, new(defaultDepth))
	for _, pattern := range args.Patterns {
		matches, err := compilePattern(pattern)
		if err != nil {
			return nil, err
		}
		s.patterns = append(s.patterns, matches)
	}
	return s, nil
}

// compilePattern compiles a URL pattern. In a crawl, a pattern between slashes is a regular expression unless it has a
// glob's *. The added parentheses keep urlmatch from taking a simple one, such as /docs/, for a path.
func compilePattern(pattern string) (func(string) bool, error) {
	betweenSlashes := len(pattern) > 2 && strings.HasPrefix(pattern, "/") && strings.HasSuffix(pattern, "/")
	hasGlob := strings.Contains(strings.ReplaceAll(pattern, ".*", ""), "*")
	if betweenSlashes && !hasGlob {
		pattern = "/(" + pattern[1:len(pattern)-1] + ")/"
	}
	return urlmatch.Compile(pattern)
}

func (s *siteCrawl) note(text string) { s.result.Notes = append(s.result.Notes, text) }

// crawlLevel reads the pages of one depth, and returns the new links on those pages, in order.
func (s *siteCrawl) crawlLevel(ctx context.Context, depth int, urls []string) (next []string, startErr error) {
	// A batch is as many pages as may still be read. Skipped pages do not count, so another batch may follow.
	for len(urls) > 0 {
		batch := urls[:min(len(urls), s.args.MaxPages-len(s.result.Pages))]
		s.result.Truncated = len(batch) == 0 || ctx.Err() != nil
		if s.result.Truncated {
			break
		}
		visits := make([]*catalog.Visit, len(batch))
		links := make([][]string, len(batch))
		panicked := s.forEach(ctx, len(batch), func(visitor *web.Visitor, i int) {
			var err error
			visits[i], links[i], err = s.visit(ctx, visitor, batch[i], depth)
			if depth == 0 && len(links[i]) == 0 && ctx.Err() == nil {
				startErr = err
			}
		})
		for i, visit := range visits {
			if panicked[i] != nil {
				visit = &catalog.Visit{URL: batch[i], Depth: depth, Error: panicked[i].Error()}
			}
			if visit != nil {
				s.result.Pages = append(s.result.Pages, *visit)
				s.result.DepthReached = depth
			}
			for _, link := range links[i] {
				if !s.seen[link] && len(s.seen) < maxQueuedURLs {
					s.seen[link] = true
					next = append(next, link)
				}
			}
		}
		urls = urls[len(batch):]
		s.result.Truncated = ctx.Err() != nil
	}
	return next, startErr
}

// visit reads one page, and returns its entry for the result and the links to follow. The entry is nil if the page was
// skipped, and has an Error if the page failed.
func (s *siteCrawl) visit(
	ctx context.Context,
	visitor *web.Visitor,
	url string,
	depth int,
) (*catalog.Visit, []string, error) {
	visit := &catalog.Visit{URL: url, Depth: depth}
	links, err := s.readPage(ctx, visitor, visit)
	_, isDisallowed := errors.AsType[disallowedError](err)

	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case isDisallowed:
		s.disallowedCount++
		return nil, nil, err
	case errors.Is(err, errMayAct):
		s.skippedActions[url] = true
		return nil, nil, err
	case err == nil:
		s.result.PageCount++
		if visit.Indexed {
			s.result.Indexed++
		}
	case ctx.Err() != nil || errors.Is(err, errAlreadySeen) || errors.Is(err, errOtherOrigin):
		return nil, nil, err
	default:
		visit.Error = problem.From(err).Message
	}
	s.visitedCount++
	s.Progress(fmt.Sprintf("%d of at most %d pages: %s", s.visitedCount, s.args.MaxPages, url))
	return visit, links, err
}

// readPage loads visit.URL and fills in visit. A page with links but no text gives both its links and an error.
func (s *siteCrawl) readPage(ctx context.Context, visitor *web.Visitor, visit *catalog.Visit) ([]string, error) {
	checkRedirect := func(to string) error { return s.checkRedirect(visit.URL, to, visit.Depth) }
	response, err := s.load(ctx, visitor, web.Request{URL: visit.URL, Selector: s.args.Selector}, checkRedirect)
	if err != nil {
		return nil, err
	}
	var links []string
	if response.Failure() == nil && visit.Depth < *s.args.MaxDepth && !response.HasRobotsDirective("nofollow") {
		links = s.linksToFollow(response, visit.Depth)
	}
	reading, err := s.read(ctx, visitor, response)
	if err != nil {
		return links, err
	}
	visit.URL = response.URL
	visit.Title = strings.Clone(reading.Title) // A substring would keep the whole page in memory.
	visit.Via = reading.Via
	visit.Indexed = reading.Remembered
	return links, nil
}

// checkRedirect returns an error if a redirect leaves the site or leads to a known page. The first page may redirect
// anywhere, as it does to https or www, and its final origin becomes the site's origin.
func (s *siteCrawl) checkRedirect(from, to string, depth int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case depth == 0:
		s.origin = urlmatch.Origin(to)
	case !s.inScope(to):
		return errOtherOrigin
	case s.seen[to] && to != from:
		return errAlreadySeen
	}
	s.seen[to] = true
	return nil
}

// inScope reports whether url is on the site's origin, or the caller has allowed other origins.
func (s *siteCrawl) inScope(url string) bool {
	anyOrigin := s.args.SameOrigin != nil && !*s.args.SameOrigin
	return anyOrigin || urlmatch.Origin(url) == s.origin
}

func (s *siteCrawl) matchesPatterns(url string) bool {
	matches := func(pattern func(string) bool) bool { return pattern(url) }
	return len(s.patterns) == 0 || slices.ContainsFunc(s.patterns, matches)
}

// linksToFollow returns the distinct new links of a response that the crawl should read.
func (s *siteCrawl) linksToFollow(response *web.Response, depth int) (urls []string) {
	var roots []*html.Node
	if response.Page != nil {
		roots = []*html.Node{response.Page.Root}
		if s.args.Selector != "" {
			roots = response.Page.Matched()
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(roots) == 0 && response.Page != nil && depth == 0 {
		s.note("nothing that shows on the first page matches the selector")
	}
	links := response.Links(roots...)
	isNew := func(url string) bool { return !s.seen[url] && s.inScope(url) }
	// Actions are recorded first, so that a URL is skipped even if only one of its links looks like an action.
	for _, link := range links {
		if s.SignedIn && link.MayAct && isNew(link.URL) && len(s.skippedActions) < maxQueuedURLs {
			s.skippedActions[link.URL] = true
		}
	}
	added := map[string]bool{}
	for _, link := range links {
		url := link.URL
		isAction := s.skippedActions[url] || (s.SignedIn && link.MayAct)
		if !isAction && !added[url] && isNew(url) && s.matchesPatterns(url) && !nonTextURL.MatchString(url) {
			added[url] = true
			urls = append(urls, url)
		}
	}
	return urls
}

// addNotes explains in the result which pages the crawl has left out.
func (s *siteCrawl) addNotes(ctx context.Context) {
	if s.disallowedCount > 0 {
		s.note("robots.txt kept the crawl from " + textfmt.Count(s.disallowedCount, "link"))
	}
	if skipped := len(s.skippedActions); skipped > 0 {
		s.note("passed over " + textfmt.Count(skipped, "link") + " with a token or the look of an action")
	}
	if failed := len(s.result.Pages) - s.result.PageCount; failed > 0 {
		s.note(textfmt.Count(failed, "page") + " could not be read")
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		s.note("the crawl stopped when its time was up")
	} else if s.result.Truncated && ctx.Err() == nil {
		s.note(fmt.Sprintf("the crawl stopped at max_pages, %d, with links left", s.args.MaxPages))
	}
}
