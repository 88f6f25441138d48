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
	robotName = "Gateway"
	// RFC 9309 lets a crawler stop reading there.
	robotsBytes = 500 << 10
)

// manners keeps one job to each origin's robots.txt, and to a delay between its requests to a host.
type manners struct {
	delay time.Duration

	mu     sync.Mutex
	robots map[string]*robotsFile
	next   map[string]time.Time
}

type robotsFile struct {
	once  sync.Once
	rules *robotstxt.RobotsData
	err   error
}

func newManners(delay time.Duration) *manners {
	return &manners{delay: delay, robots: map[string]*robotsFile{}, next: map[string]time.Time{}}
}

// disallowed is the failure for a URL that robots.txt keeps crawlers from.
type disallowed struct{ error }

func (d disallowed) Unwrap() error { return d.error }

// admit returns once it is a URL's turn, or says why it may not be loaded.
func (m *manners) admit(ctx context.Context, visitor *web.Visitor, url string) error {
	robots, err := m.robotsFor(ctx, visitor, urlmatch.Origin(url))
	if err != nil {
		return err
	}
	if !robots.TestAgent("/"+urlmatch.AfterOrigin(url), robotName) {
		return disallowed{
			problem.New(problem.FetchBlocked, "robots.txt does not allow %.300s", url).
				Try("read_url reads one page at a person's wish"),
		}
	}
	return m.awaitTurn(ctx, url, max(m.delay, robots.FindGroup(robotName).CrawlDelay))
}

func (m *manners) awaitTurn(ctx context.Context, url string, delay time.Duration) error {
	host := urlmatch.Host(url)
	for {
		m.mu.Lock()
		wait := time.Until(m.next[host])
		if wait <= 0 {
			m.next[host] = time.Now().Add(delay)
		}
		m.mu.Unlock()
		if wait <= 0 {
			return context.Cause(ctx)
		}
		if err := page.Sleep(ctx, wait); err != nil {
			return err
		}
	}
}

func (m *manners) robotsFor(ctx context.Context, visitor *web.Visitor, origin string) (*robotstxt.RobotsData, error) {
	m.mu.Lock()
	if m.robots[origin] == nil {
		m.robots[origin] = &robotsFile{}
	}
	file := m.robots[origin]
	m.mu.Unlock()
	file.once.Do(func() { file.rules, file.err = readRobots(ctx, visitor, origin) })
	return file.rules, file.err
}

// A browser percent-encodes these, so a rule that has them would match nothing.
var beyondASCII = regexp.MustCompile(`[^[:ascii:]]+`)

func readRobots(ctx context.Context, visitor *web.Visitor, origin string) (*robotstxt.RobotsData, error) {
	got, err := visitor.Visit(ctx, web.Request{URL: origin + "/robots.txt", Raw: true, Most: robotsBytes})
	switch {
	case problem.Is(err, problem.NotSupported):
		return nil, err
	case err != nil:
		return nil, problem.From(err).
			Try("a site is crawled only once its robots.txt has been asked for: check the address")
	case got.Status >= http.StatusInternalServerError:
		return nil, problem.New(problem.FetchBlocked, "%s answered %d, which bars crawling", got.URL, got.Status).
			Try("try again later")
	case got.Status != http.StatusOK || got.IsHTML():
		return robotstxt.FromString("")
	}
	// The library refuses a whole file for rules that come before any group, which crawlers pass over.
	rules, err := robotstxt.FromString(
		"User-agent: nobody\nDisallow:\n" + beyondASCII.ReplaceAllStringFunc(got.Text(), url.PathEscape),
	)
	if err != nil {
		return nil, problem.New(problem.FetchBlocked, "%s cannot be understood: %.200v", got.URL, err).
			Try("read_url reads one page at a person's wish")
	}
	return rules, nil
}
