package crawl

import (
	"bytes"
	"context"
	"net/http"
	"sync"
	"time"

	"gateway/bridge/extract/web"
	"gateway/bridge/extract/web/robots"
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
	rules robots.Rules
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
	rules, err := p.robotsFor(ctx, visitor, urlmatch.Origin(url))
	if err != nil {
		return err
	}
	if !rules.Allows("/" + urlmatch.AfterOrigin(url)) {
		return disallowedError{
			problem.New(problem.FetchBlocked, "robots.txt does not allow %.300s", url).
				Try(singlePageHint),
		}
	}
	return p.awaitTurn(ctx, url, max(p.delay, rules.Delay))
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

func (p *politeness) robotsFor(ctx context.Context, visitor *web.Visitor, origin string) (robots.Rules, error) {
	p.mu.Lock()
	if p.robots[origin] == nil {
		p.robots[origin] = &robotsFile{}
	}
	file := p.robots[origin]
	p.mu.Unlock()
	file.once.Do(func() { file.rules, file.err = readRobots(ctx, visitor, origin) })
	return file.rules, file.err
}

// readRobots loads and parses an origin's robots.txt.
func readRobots(ctx context.Context, visitor *web.Visitor, origin string) (robots.Rules, error) {
	// The extra byte shows whether the file goes on after the limit.
	request := web.Request{URL: origin + "/robots.txt", Raw: true, MaxBytes: maxRobotsBytes + 1}
	response, err := visitor.Visit(ctx, request)
	if problem.Is(err, problem.NotSupported) {
		return robots.Rules{}, err
	}
	if err != nil {
		return robots.Rules{}, problem.From(err).
			Try("a site is crawled only once its robots.txt has been asked for: check the address")
	}
	return parseRobots(response)
}

// parseRobots follows RFC 9309: a server error forbids all crawling, and any other failure allows it.
func parseRobots(response *web.Response) (robots.Rules, error) {
	if response.Status >= http.StatusInternalServerError {
		const message = "%s answered %d, which bars crawling"
		return robots.Rules{}, problem.New(problem.FetchBlocked, message, response.URL, response.Status).
			Try("try again later")
	}
	if response.Status >= http.StatusMultipleChoices {
		return robots.Rules{}, nil
	}
	if len(response.Body) > maxRobotsBytes {
		// The line that the limit cuts is dropped, because half of a rule would match more than the whole.
		lastLineEnd := bytes.LastIndexAny(response.Body[:maxRobotsBytes+1], "\r\n")
		response.Body = response.Body[:lastLineEnd+1]
	}
	return robots.Parse(response.Text(), userAgent), nil
}
