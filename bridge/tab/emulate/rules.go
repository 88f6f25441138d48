package emulate

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/net/http/httpguts"

	"gateway/bridge/internal/urlmatch"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const maxRules = 200

// forbiddenHeaders are set by the browser. It would drop such a header from a rule, or refuse the whole request.
var forbiddenHeaders = []string{
	"host", "content-length", "connection", "transfer-encoding", "upgrade", "keep-alive", "te", "trailer", "cookie",
	"proxy-authorization",
}

// rule is a route that has been checked and compiled. Copies of a rule share the values that it points to.
type rule struct {
	catalog.Route
	matches func(url string) bool
	// hits counts the requests that the rule has applied to.
	hits *atomic.Int64
	// nextOrigin takes the place of the URL in a rule that adds headers and was given no URL.
	nextOrigin *lateOrigin
	// isCacheable is true if responses to the rule's headers are not private, and so may stay in the shared HTTP cache.
	isCacheable bool
}

// Rules are a session's rules for requests, oldest first. If several block or mock a request, the newest wins.
// The methods never modify the list, and return a new list instead.
type Rules []rule

// With returns the rules plus a new rule, which replaces any rule of the same kind for the same URL pattern.
// A route without a URL applies to all URLs, unless it adds headers: those go only to the next page's origin.
func (rules Rules) With(route catalog.Route) (Rules, error) {
	added, err := compile(route)
	if err != nil {
		return nil, err
	}
	kept := slices.DeleteFunc(slices.Clone(rules), added.replaces)
	if len(kept) >= maxRules {
		return nil, problem.New(problem.BadRequest, "a session has at most %d rules", maxRules).
			Try("remove some rules with the route tool")
	}
	return append(kept, added), nil
}

// compile checks a route, fills in its defaults, and returns it as a rule.
func compile(route catalog.Route) (rule, error) {
	if len(route.Headers) == 0 {
		route.URL = cmp.Or(route.URL, "*")
	}
	matches, err := urlmatch.Compile(route.URL)
	if err != nil {
		return rule{}, err
	}
	if err := checkRoute(route); err != nil {
		return rule{}, err
	}
	if route.Mocks() {
		route.Body = cmp.Or(route.Body, new(catalog.JSONText))
		route.HTTPStatus = cmp.Or(route.HTTPStatus, http.StatusOK)
		if route.ContentType == "" {
			route.ContentType = detectContentType([]byte(*route.Body))
		}
	}
	compiled := rule{Route: route, matches: matches, hits: new(atomic.Int64)}
	if route.URL == "" {
		compiled.nextOrigin = &lateOrigin{}
		compiled.matches = compiled.nextOrigin.matches
	}
	return compiled, nil
}

// checkRoute rejects credentials that could reach more than one origin, and headers that the browser would not send.
func checkRoute(route catalog.Route) error {
	namesOneOrigin := urlmatch.Origin(route.URL) != "" && !strings.Contains(route.URL, "*")
	if route.Username != "" && !namesOneOrigin {
		return problem.New(problem.BadRequest, "credentials are for one origin, and %.100q is not one", route.URL).
			Try("give a url such as https://example.com")
	}
	for name, value := range route.Headers {
		isValid := httpguts.ValidHeaderFieldName(name) && httpguts.ValidHeaderFieldValue(value)
		if !isValid || slices.Contains(forbiddenHeaders, strings.ToLower(name)) {
			return problem.New(problem.BadRequest, "the header %.60q cannot be sent", name).
				Try("it has a line break or a bad name, or the browser sets it; for cookies use the cookies tool")
		}
	}
	return nil
}

func detectContentType(body []byte) string {
	if json.Valid(body) {
		return "application/json"
	}
	return http.DetectContentType(body)
}

// replaces reports whether adding r removes the old rule. Blocking and mocking count as the same kind of rule.
func (r rule) replaces(old rule) bool {
	sameKind := (old.blocksOrMocks() && r.blocksOrMocks()) || old.Summary() == r.Summary()
	return sameKind && old.pattern() == r.URL
}

// pattern returns the rule's URL pattern, or the origin that the rule has been bound to. It is "" while the rule is
// waiting for an origin.
func (r rule) pattern() string {
	if r.nextOrigin != nil {
		return r.nextOrigin.get()
	}
	return r.URL
}

func (r rule) blocksOrMocks() bool { return r.Block || r.Mocks() }

// Without returns the rules except those for a URL pattern. The pattern "" removes all the rules.
func (rules Rules) Without(pattern string) (Rules, error) {
	isRemoved := func(r rule) bool { return pattern == "" || r.pattern() == pattern }
	kept := slices.DeleteFunc(slices.Clone(rules), isRemoved)
	if pattern != "" && len(kept) == len(rules) {
		return nil, problem.New(problem.NotFound, "there is no rule for %.100q", pattern).
			Try("route with no arguments lists them")
	}
	return kept, nil
}

// Routes returns the routes from which With can rebuild the rules, for saving a session.
func (rules Rules) Routes() []catalog.Route {
	var routes []catalog.Route
	for _, r := range rules {
		route := r.Route
		route.URL = r.pattern()
		routes = append(routes, route)
	}
	return routes
}

// List describes the rules for the caller.
func (rules Rules) List() []catalog.Rule {
	listed := []catalog.Rule{}
	for _, r := range rules {
		url := cmp.Or(r.pattern(), "the next page's origin")
		listed = append(listed, catalog.Rule{URL: url, Does: r.Summary(), Hits: int(r.hits.Load())})
	}
	return listed
}

// findBlockOrMock returns the newest rule that blocks or mocks a URL, or nil.
func (rules Rules) findBlockOrMock(url string) *rule {
	for _, r := range slices.Backward(rules) {
		if r.blocksOrMocks() && r.matches(url) {
			return &r
		}
	}
	return nil
}

// Mocks reports whether a mock would answer a request for the URL instead of the server.
func (rules Rules) Mocks(url string) bool {
	r := rules.findBlockOrMock(url)
	return r != nil && !r.Block
}

// CheckNavigation returns an error if a rule blocks the web page at url. Checking before navigating lets the tab keep
// its current page.
func (rules Rules) CheckNavigation(url string) error {
	r := rules.findBlockOrMock(url)
	if r == nil || !r.Block || urlmatch.Origin(url) == "" {
		return nil
	}
	r.hits.Add(1)
	return problem.New(problem.NavigationFailed, "%.300s is blocked by the rule for %.100q", url, r.URL).
		Try("remove the rule with the route tool")
}
