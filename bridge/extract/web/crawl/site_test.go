package crawl

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"gateway/bridge/extract/dom"
	"gateway/bridge/extract/web"
	"gateway/libs/catalog"
)

const origin = "https://a.test"

func newCrawl(t *testing.T, job Job, args catalog.CrawlArgs) *siteCrawl {
	t.Helper()
	args.URL = origin + "/"
	s, err := job.newSiteCrawl(args)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestCrawlScope(t *testing.T) {
	p, err := dom.Parse([]byte(`<a href="/">Home</a><a href="/docs/a">A</a><a href="/docs/a#b">A again</a>
		<a href="/logo.png">Logo</a><a href="/7">Order</a><a href="/7">Cancel</a>
		<a href="https://b.test/">B</a>`), origin)
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		name     string
		signedIn bool
		args     catalog.CrawlArgs
		want     string
	}{
		{"new text pages of the origin", false, catalog.CrawlArgs{}, "/docs/a /7"},
		{"signed in, a URL with any action link", true, catalog.CrawlArgs{}, "/docs/a"},
		{"any origin", false, catalog.CrawlArgs{SameOrigin: new(false)}, "/docs/a /7 https://b.test/"},
		{"glob", false, catalog.CrawlArgs{Patterns: []string{"*/docs/*"}}, "/docs/a"},
		{"regular expression", false, catalog.CrawlArgs{Patterns: []string{`/\d$/`}}, "/7"},
		{"selector without a match", false, catalog.CrawlArgs{Selector: "main"}, ""},
	} {
		links := newCrawl(t, Job{SignedIn: test.signedIn}, test.args).linksToFollow(&web.Response{Page: p}, 0)
		if got := strings.ReplaceAll(strings.Join(links, " "), origin, ""); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestRedirects(t *testing.T) {
	s := newCrawl(t, Job{}, catalog.CrawlArgs{})
	// The steps depend on each other.
	for _, step := range []struct {
		name, to string
		depth    int
		want     error
	}{
		{"the first page moves the site", "https://www.a.test/", 0, nil},
		{"within the new origin", "https://www.a.test/b", 1, nil},
		{"to a known page", "https://www.a.test/b", 1, errAlreadySeen},
		{"to the old origin", origin + "/c", 1, errOtherOrigin},
	} {
		if err := s.checkRedirect(origin+"/from", step.to, step.depth); !errors.Is(err, step.want) {
			t.Errorf("%s: got %v, want %v", step.name, err, step.want)
		}
	}
}

func TestRobots(t *testing.T) {
	const blockAll = "User-agent: *\nDisallow: /"
	padding := strings.Repeat("\n", maxRobotsBytes-len(blockAll))
	for _, test := range []struct {
		name                        string
		status                      int
		mediaType, body, path, want string
	}{
		{"rule matches", 200, "text/plain", "User-agent: *\nDisallow: /a", "/a/b", "disallowed"},
		{"rule does not match", 200, "text/plain", "User-agent: *\nDisallow: /a", "/b", "allowed"},
		{"own group wins", 200, "text/plain", blockAll + "\nUser-agent: Gateway\nAllow: /", "/a", "allowed"},
		{"byte order mark", 200, "text/plain", "\ufeff" + blockAll, "/a", "disallowed"},
		{"missing", 404, "text/plain", blockAll, "/a", "allowed"},
		{"forbidden", 403, "text/plain", blockAll, "/a", "allowed"},
		{"another success", 203, "text/plain", blockAll, "/a", "disallowed"},
		{"rules with the wrong type", 200, "text/html", blockAll, "/a", "disallowed"},
		{"a web page instead", 200, "text/html", "<h1>Not found: /robots.txt</h1>", "/a", "allowed"},
		{"a query", 200, "text/plain", "User-agent: *\nDisallow: /*?s=", "/?s=1", "disallowed"},
		{"rule that ends at the size limit", 200, "text/plain", padding + blockAll + "\n#", "/a", "disallowed"},
		{"rule that the size limit cuts", 200, "text/plain", padding + blockAll + "private", "/a", "allowed"},
		{"server error", 503, "text/plain", "", "/a", "error"},
	} {
		// Fill the cache, so that admit needs no tab.
		file := &robotsFile{}
		file.once.Do(func() {
			response := &web.Response{Status: test.status, Type: test.mediaType, Body: []byte(test.body)}
			file.rules, file.err = parseRobots(response)
		})
		p := newPoliteness(0)
		p.robots[origin] = file

		err := p.admit(t.Context(), nil, origin+test.path)
		got := "allowed"
		if _, ok := errors.AsType[disallowedError](err); ok {
			got = "disallowed"
		} else if err != nil {
			got = "error"
		}
		if got != test.want {
			t.Errorf("%s: got %s (%v), want %s", test.name, got, err, test.want)
		}
	}
}

func TestHighlights(t *testing.T) {
	const text = "# Ferry tides\n\nThe ferry is red.\n\nLunch is at noon.\n\nThe ferry waits for the tides."
	for _, test := range []struct {
		name   string
		budget int
		want   []string
	}{
		{"matches in page order", 500, []string{"The ferry is red.", "The ferry waits for the tides."}},
		{"only the best fits", 60, []string{"The ferry waits for the tides."}},
	} {
		if got := highlights(text, "ferry tides", test.budget); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}
