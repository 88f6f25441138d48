package emulate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/chromedp/cdproto/fetch"
	"golang.org/x/net/http/httpguts"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/internal/urlmatch"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	mostRules    = 200
	answeredKept = 100
)

type rule struct {
	catalog.Route
	matches func(url string) bool
	hits    *atomic.Int64
	// first is set for a rule that was given no URL.
	first *firstOrigin
	// isPublic is set if the responses to its headers are fit for any session.
	isPublic bool
}

// Rules are a session's, oldest first. The latest that blocks or mocks a request decides.
type Rules []rule

// With returns the rules and one more, which replaces any of its kind for the same URLs.
// Headers without a URL are for the origin of the next page that is opened.
func (rules Rules) With(route catalog.Route) (Rules, error) {
	if len(route.Headers) == 0 {
		route.URL = cmp.Or(route.URL, "*")
	}
	matches, err := urlmatch.Compile(route.URL)
	if err != nil {
		return nil, err
	}
	if route.Username != "" && (urlmatch.Origin(route.URL) == "" || strings.Contains(route.URL, "*")) {
		return nil, problem.New(problem.BadRequest, "credentials are for one origin, and %.100q names none", route.URL).
			Try("give a url such as https://example.com")
	}
	for name, value := range route.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) ||
			slices.Contains(browserHeaders, strings.ToLower(name)) {
			return nil, problem.New(problem.BadRequest, "the header %.60q cannot be sent", name).
				Try("it has a line break or a bad name, or is one that the browser sets; for cookies use the cookies tool")
		}
	}
	if route.Mocks() {
		route.Body, route.HTTPStatus = cmp.Or(
			route.Body,
			new(catalog.JSONText),
		), cmp.Or(
			route.HTTPStatus,
			http.StatusOK,
		)
		if body := []byte(*route.Body); route.ContentType == "" && json.Valid(body) {
			route.ContentType = "application/json"
		} else if route.ContentType == "" {
			route.ContentType = http.DetectContentType(body)
		}
	}
	added := rule{Route: route, matches: matches, hits: new(atomic.Int64)}
	if route.URL == "" {
		added.first = &firstOrigin{}
		added.matches = added.first.matches
	}
	kept := slices.DeleteFunc(slices.Clone(rules), func(old rule) bool {
		return old.pattern() == route.URL && (old.ends() && added.ends() || old.Does() == route.Does())
	})
	if len(kept) >= mostRules {
		return nil, problem.New(problem.BadRequest, "a session has at most %d rules", mostRules).Try("remove some")
	}
	return append(kept, added), nil
}

// The browser refuses a request that is given one of these, or drops the header.
var browserHeaders = []string{
	"host",
	"content-length",
	"connection",
	"transfer-encoding",
	"upgrade",
	"keep-alive",
	"te",
	"trailer",
	"cookie",
	"proxy-authorization",
}

// pattern is the rule's URL, or the origin that it has been limited to. It is empty while the rule waits for one.
func (r rule) pattern() string {
	if r.first != nil {
		return r.first.get()
	}
	return r.URL
}

func (r rule) ends() bool { return r.Block || r.Mocks() }

// Without returns the rules but those for a pattern, or for "" none.
func (rules Rules) Without(pattern string) (Rules, error) {
	kept := slices.DeleteFunc(
		slices.Clone(rules),
		func(old rule) bool { return pattern == "" || old.pattern() == pattern },
	)
	if pattern != "" && len(kept) == len(rules) {
		return nil, problem.New(problem.NotFound, "there is no rule for %.100q", pattern).
			Try("route with no arguments lists them")
	}
	return kept, nil
}

// Routes returns what With would make the same rules of.
func (rules Rules) Routes() (routes []catalog.Route) {
	for _, r := range rules {
		r.URL = r.pattern()
		routes = append(routes, r.Route)
	}
	return routes
}

// List describes the rules.
func (rules Rules) List() []catalog.Rule {
	listed := []catalog.Rule{}
	for _, r := range rules {
		listed = append(
			listed,
			catalog.Rule{URL: cmp.Or(r.pattern(), "the next page's origin"), Does: r.Does(), Hits: int(r.hits.Load())},
		)
	}
	return listed
}

// ending returns the rule that blocks or mocks a URL, or nil.
func (rules Rules) ending(url string) *rule {
	for _, r := range slices.Backward(rules) {
		if r.ends() && r.matches(url) {
			return &r
		}
	}
	return nil
}

// Refuse returns the failure for opening a URL that is blocked, so that the tab can keep its page.
func (rules Rules) Refuse(url string) error {
	if last := rules.ending(url); last != nil && last.Block && urlmatch.Origin(url) != "" {
		last.hits.Add(1)
		return problem.New(problem.NavigationFailed, "%.300s is blocked by the rule for %.100q", url, last.URL).
			Try("route can remove it")
	}
	return nil
}

func (r rule) end(session *cdp.Session, paused fetch.EventRequestPaused, sent map[string]string) {
	if r.Block {
		cdp.Post(
			session,
			fetch.FailRequest,
			fetch.FailRequestParams{RequestID: paused.RequestID, ErrorReason: "BlockedByClient"},
		)
		return
	}
	// A mock of another origin is of no use unless the page may read it.
	headers := map[string]string{
		"Content-Type":                     r.ContentType,
		"Access-Control-Allow-Origin":      cmp.Or(sent["Origin"], "*"),
		"Access-Control-Allow-Credentials": "true",
	}
	status := r.HTTPStatus
	body := []byte(*r.Body)
	if method := sent["Access-Control-Request-Method"]; method != "" {
		headers["Access-Control-Allow-Methods"], headers["Access-Control-Allow-Headers"] = method, sent["Access-Control-Request-Headers"]
		status = http.StatusNoContent
		body = []byte{}
	}
	session.Start(fetch.FulfillRequest.Method, map[string]any{
		"requestId":       paused.RequestID,
		"responseCode":    status,
		"responsePhrase":  cmp.Or(http.StatusText(status), "Mocked"),
		"responseHeaders": entries(headers),
		"body":            body,
	})
}

func entries(headers map[string]string) (list []*fetch.HeaderEntry) {
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		list = append(list, &fetch.HeaderEntry{Name: name, Value: headers[name]})
	}
	return list
}

// authenticate gives a challenge its credentials once. Without any, it is left to the person, where there is one.
func (w *Watcher) authenticate(session *cdp.Session, asked fetch.EventAuthRequired) {
	if asked.AuthChallenge == nil || asked.Request == nil {
		return
	}
	answer := &fetch.AuthChallengeResponse{Response: "Default"}
	if account := w.proxy.Account; asked.AuthChallenge.Source == "Proxy" && account != nil {
		answer.Username = account.Username()
		answer.Password, _ = account.Password()
	}
	for _, r := range w.current().Rules {
		if asked.AuthChallenge.Source != "Proxy" && r.Username != "" && r.matches(asked.Request.URL) {
			r.hits.Add(1)
			answer.Username = r.Username
			answer.Password = r.Password
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if key := fmt.Sprint(
		asked.RequestID,
		asked.AuthChallenge.Source,
	); slices.Contains(w.answered, key) ||
		answer.Username == "" && w.tab.Headless {
		answer = &fetch.AuthChallengeResponse{Response: "CancelAuth"}
	} else if answer.Username != "" {
		answer.Response = "ProvideCredentials"
		w.answered = append(w.answered[max(0, len(w.answered)-answeredKept):], key)
	}
	cdp.Post(
		session,
		fetch.ContinueWithAuth,
		fetch.ContinueWithAuthParams{RequestID: asked.RequestID, AuthChallengeResponse: answer},
	)
}
