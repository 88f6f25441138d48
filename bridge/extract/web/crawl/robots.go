package crawl

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"sync"
	"time"

	"github.com/temoto/robotstxt"

	"gateway/bridge/extract/web"
	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/tab/page"
	"gateway/libs/problem"
)

const (
	// userAgent is the name under which the crawler looks for its rules in robots.txt.
	userAgent = "Gateway"
	// maxRobotsBytes is the size after which RFC 9309 allows a crawler to stop reading.
	maxRobotsBytes = 500 << 10

	singlePageHint = "read_url can still read a single page that a person has asked for"
)

// politeness makes one job obey each origin's robots.txt, and spaces out its requests to each host.
type politeness struct {
	// delay is the least time between two requests to a host. A longer Crawl-delay in robots.txt overrides it.
	delay time.Duration

	mu sync.Mutex
	// robots caches each origin's robots.txt.
	robots map[string]*robotsFile
	// next holds the earliest time of the next request to each host.
	next map[string]time.Time
}

// robotsFile is an origin's robots.txt, or the error from loading it. The first tab that needs the file loads it.
type robotsFile struct {
	once  sync.Once
	rules *robotstxt.RobotsData
	err   error
}

func newPoliteness(delay time.Duration) *politeness {
	return &politeness{delay: delay, robots: map[string]*robotsFile{}, next: map[string]time.Time{}}
}

// disallowedError is the error for a URL that robots.txt disallows.
type disallowedError struct{ error }

func (d disallowedError) Unwrap() error { return d.error }

// admit waits until url may be requested. It returns an error if robots.txt disallows url or cannot be loaded.
func (p *politeness) admit(ctx context.Context, visitor *web.Visitor, url string) error {
	robots, err := p.robotsFor(ctx, visitor, urlmatch.Origin(url))
	if err != nil {
		return err
	}
	if !robots.TestAgent("/"+urlmatch.AfterOrigin(url), userAgent) {
		return disallowedError{
			problem.New(problem.FetchBlocked, "robots.txt does not allow %.300s", url).
				Try(singlePageHint),
		}
	}
	return p.awaitTurn(ctx, url, max(p.delay, robots.FindGroup(userAgent).CrawlDelay))
}

// awaitTurn waits until the next request to the host of url is due, and makes the following one due after delay.
func (p *politeness) awaitTurn(ctx context.Context, url string, delay time.Duration) error {
	host := urlmatch.Host(url)
	for {
		p.mu.Lock()
		wait := time.Until(p.next[host])
		if wait <= 0 {
			p.next[host] = time.Now().Add(delay)
		}
		p.mu.Unlock()
		if wait <= 0 {
			return context.Cause(ctx)
		}
		if err := page.Sleep(ctx, wait); err != nil {
			return err
		}
	}
}

func (p *politeness) robotsFor(
	ctx context.Context,
	visitor *web.Visitor,
	origin string,
) (*robotstxt.RobotsData, error) {
	p.mu.Lock()
	if p.robots[origin] == nil {
		p.robots[origin] = &robotsFile{}
	}
	file := p.robots[origin]
	p.mu.Unlock()
	file.once.Do(func() { file.rules, file.err = readRobots(ctx, visitor, origin) })
	return file.rules, file.err
}

// nonASCII matches the characters that a browser percent-encodes. A rule must be encoded the same way to match a URL.
var nonASCII = regexp.MustCompile(`[^[:ascii:]]+`)

// readRobots loads and parses an origin's robots.txt.
func readRobots(ctx context.Context, visitor *web.Visitor, origin string) (*robotstxt.RobotsData, error) {
	response, err := visitor.Visit(ctx, web.Request{URL: origin + "/robots.txt", Raw: true, MaxBytes: maxRobotsBytes})
	if problem.Is(err, problem.NotSupported) {
		return nil, err
	}
	if err != nil {
		return nil, problem.From(err).
			Try("a site is crawled only once its robots.txt has been asked for: check the address")
	}
	return parseRobots(response)
}

// parseRobots follows RFC 9309: a server error forbids all crawling, and a missing file allows it. Any other status but
// 200 counts as a missing file, and so does an HTML page.
func parseRobots(response *web.Response) (*robotstxt.RobotsData, error) {
	if response.Status >= http.StatusInternalServerError {
		const message = "%s answered %d, which bars crawling"
		return nil, problem.New(problem.FetchBlocked, message, response.URL, response.Status).Try("try again later")
	}
	if response.Status != http.StatusOK || response.IsHTML() {
		return robotstxt.FromString("")
	}
	// The library rejects a file with rules before its first group. Crawlers ignore such rules, so give them a group.
	const unusedGroup = "User-agent: nobody\nDisallow:\n"
	rules, err := robotstxt.FromString(unusedGroup + nonASCII.ReplaceAllStringFunc(response.Text(), url.PathEscape))
	if err != nil {
		return nil, problem.New(problem.FetchBlocked, "%s cannot be understood: %.200v", response.URL, err).
			Try(singlePageHint)
	}
	return rules, nil
}
