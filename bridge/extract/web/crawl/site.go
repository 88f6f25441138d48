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
	mostPages    = 1000
	// Links past this many are not remembered, so that a crawl's memory has a bound.
	mostWaiting = 20 * mostPages
)

var (
	notText = regexp.MustCompile(
		`(?i)\.(?:png|jpe?g|gif|webp|avif|svg|ico|css|m?js|woff2?|ttf|mp[34]|webm|mov|wav|ogg|zip|t?gz|bz2|xz|7z|tar|epub|exe|dmg|msi|deb|rpm|iso|apk)(?:\?|$)`,
	)
	errSeen = errors.New("it leads to a page that is read anyway")
	errAway = errors.New("it leads to another origin")
)

type site struct {
	*team
	args     catalog.CrawlArgs
	patterns []func(string) bool
	result   catalog.Crawled

	mu     sync.Mutex
	origin string
	// seen holds every URL that has been queued or reached.
	seen          map[string]bool
	barred, begun int
	// actions holds the links that were passed over because they may act.
	actions map[string]bool
}

// Site crawls breadth first. It returns what it has when ctx ends.
func (j Job) Site(ctx context.Context, args catalog.CrawlArgs) (*catalog.Crawled, error) {
	delay := defaultDelay
	if args.DelayMs != nil {
		delay = time.Duration(*args.DelayMs) * time.Millisecond
	}
	start := urlmatch.Canonical(args.URL)
	s := &site{team: j.team(delay), args: args, origin: urlmatch.Origin(start), seen: map[string]bool{start: true}}
	s.actions = map[string]bool{}
	defer s.close()
	s.result = catalog.Crawled{StartURL: args.URL, Pages: []catalog.Visit{}, Notes: []string{}}
	if err := s.prepare(); err != nil {
		return nil, err
	}
	level := []string{start}
	for depth := 0; len(level) > 0 && !s.result.Truncated; depth++ {
		var err error
		level, err = s.level(ctx, depth, level)
		if err != nil {
			return nil, err
		}
	}
	s.conclude(ctx)
	return &s.result, s.failure
}

func (s *site) prepare() error {
	if s.args.MaxPages > mostPages {
		s.result.Notes = append(s.result.Notes, fmt.Sprintf("max_pages is at most %d", mostPages))
	}
	s.args.MaxPages, s.args.MaxDepth = min(
		cmp.Or(s.args.MaxPages, defaultPages),
		mostPages,
	), cmp.Or(
		s.args.MaxDepth,
		new(defaultDepth),
	)
	for _, pattern := range s.args.Patterns {
		// Here a pattern between slashes is always a regular expression.
		if len(pattern) > 2 && pattern[0] == '/' && strings.HasSuffix(pattern, "/") &&
			!strings.Contains(strings.ReplaceAll(pattern, ".*", ""), "*") {
			pattern = "/(" + pattern[1:len(pattern)-1] + ")/"
		}
		matches, err := urlmatch.Compile(pattern)
		if err != nil {
			return err
		}
		s.patterns = append(s.patterns, matches)
	}
	return nil
}

// level reads the pages of one depth, and returns the links that they add, in the pages' order.
func (s *site) level(ctx context.Context, depth int, urls []string) (next []string, failure error) {
	for len(urls) > 0 {
		// Some of a batch may turn out to be barred, or to lead to a page that is read anyway.
		batch := urls[:min(len(urls), s.args.MaxPages-len(s.result.Pages))]
		s.result.Truncated = len(batch) == 0 || ctx.Err() != nil
		if s.result.Truncated {
			break
		}
		visits := make([]*catalog.Visit, len(batch))
		links := make([][]string, len(batch))
		panicked := s.each(ctx, len(batch), func(visitor *web.Visitor, i int) {
			var err error
			visits[i], links[i], err = s.visit(ctx, visitor, batch[i], depth)
			if depth == 0 && len(links[i]) == 0 && ctx.Err() == nil {
				failure = err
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
				if !s.seen[link] && len(s.seen) < mostWaiting {
					s.seen[link], next = true, append(next, link)
				}
			}
		}
		urls, s.result.Truncated = urls[len(batch):], ctx.Err() != nil
	}
	return next, failure
}

// visit returns no record for a page that was passed over.
func (s *site) visit(
	ctx context.Context,
	visitor *web.Visitor,
	url string,
	depth int,
) (*catalog.Visit, []string, error) {
	got, err := s.load(
		ctx,
		visitor,
		web.Request{URL: url, Selector: s.args.Selector},
		func(to string) error { return s.follow(url, to, depth) },
	)
	visit := &catalog.Visit{URL: url, Depth: depth}
	var links []string
	if err == nil && got.Failure() == nil && depth < *s.args.MaxDepth && !got.Forbids("nofollow") {
		links = s.linksOf(got, depth)
	}
	if err == nil {
		var reading *web.Reading
		reading, err = s.read(ctx, visitor, got)
		if err == nil {
			visit.URL, visit.Title, visit.Via, visit.Indexed = got.URL, strings.Clone(
				reading.Title,
			), reading.Via, reading.Remembered
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch _, barred := errors.AsType[disallowed](err); {
	case barred:
		s.barred++
		return nil, nil, err
	case errors.Is(err, errMayAct):
		s.actions[url] = true
		return nil, nil, err
	case err == nil:
		s.result.PageCount++
		if visit.Indexed {
			s.result.Indexed++
		}
	case ctx.Err() != nil || errors.Is(err, errSeen) || errors.Is(err, errAway):
		return nil, nil, err
	default:
		visit.Error = problem.From(err).Message
	}
	s.begun++
	s.Progress(fmt.Sprintf("%d of at most %d pages: %s", s.begun, s.args.MaxPages, url))
	return visit, links, err
}

// follow judges a redirect. The first page may lead anywhere, as to https or www, and the site is where it ends.
func (s *site) follow(from, to string, depth int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case depth == 0:
		s.origin = urlmatch.Origin(to)
	case !s.stays(to):
		return errAway
	case s.seen[to] && to != from:
		return errSeen
	}
	s.seen[to] = true
	return nil
}

func (s *site) stays(url string) bool {
	return s.args.SameOrigin != nil && !*s.args.SameOrigin || urlmatch.Origin(url) == s.origin
}

func (s *site) linksOf(got *web.Response, depth int) (links []string) {
	var roots []*html.Node
	if got.Page != nil && s.args.Selector == "" {
		roots = []*html.Node{got.Page.Root}
	} else if got.Page != nil {
		roots = got.Page.Matched()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(roots) == 0 && got.Page != nil && depth == 0 {
		s.result.Notes = append(s.result.Notes, "nothing that shows on the first page matches the selector")
	}
	own := map[string]bool{}
	found := got.Links(roots...)
	for _, link := range found {
		if s.SignedIn && link.MayAct && !s.seen[link.URL] && s.stays(link.URL) && len(s.actions) < mostWaiting {
			s.actions[link.URL] = true
		}
	}
	for _, one := range found {
		link := one.URL
		if s.actions[link] || s.SignedIn && one.MayAct {
			continue
		}
		wanted := len(s.patterns) == 0 ||
			slices.ContainsFunc(s.patterns, func(matches func(string) bool) bool { return matches(link) })
		if wanted && !own[link] && !s.seen[link] && s.stays(link) && !notText.MatchString(link) {
			own[link], links = true, append(links, link)
		}
	}
	return links
}

func (s *site) conclude(ctx context.Context) {
	if s.barred > 0 {
		s.result.Notes = append(s.result.Notes, "robots.txt kept the crawl from "+textfmt.Count(s.barred, "link"))
	}
	if len(s.actions) > 0 {
		s.result.Notes = append(
			s.result.Notes,
			"passed over "+textfmt.Count(len(s.actions), "link")+" with a token or the look of an action",
		)
	}
	if failed := len(s.result.Pages) - s.result.PageCount; failed > 0 {
		s.result.Notes = append(s.result.Notes, textfmt.Count(failed, "page")+" could not be read")
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		s.result.Notes = append(s.result.Notes, "the crawl stopped when its time was up")
	} else if s.result.Truncated && ctx.Err() == nil {
		s.result.Notes = append(
			s.result.Notes,
			fmt.Sprintf("the crawl stopped at max_pages, %d, with links left", s.args.MaxPages),
		)
	}
}
