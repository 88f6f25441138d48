package emulate

import (
	"slices"
	"strings"
	"testing"

	"gateway/bridge/tab/page/pagetest"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

var (
	blockAPI   = catalog.Route{URL: "/api", Block: true}
	mockAPI    = catalog.Route{URL: "/api", Body: new(catalog.JSONText(`{}`))}
	addToken   = catalog.Route{URL: "shop.example", Headers: map[string]string{"x-token": "t"}}
	signInShop = catalog.Route{URL: "https://shop.example", Username: "ada", Password: "pw"}
)

func rulesOf(t *testing.T, routes ...catalog.Route) Rules {
	var rules Rules
	for _, route := range routes {
		var err error
		rules, err = rules.With(route)
		if err != nil {
			t.Fatal(err)
		}
	}
	return rules
}

// pause pauses a GET request of the main frame, and returns the watcher's answer as its method and parameters.
func pause(t *testing.T, b *pagetest.Browser, resourceType, url, headers string) string {
	t.Helper()
	b.Emit("Fetch.requestPaused", `{"requestId": "1", "networkId": "n", "frameId": "main", "resourceType": %q,
		"request": {"method": "GET", "url": %q, "headers": {%s}}}`, resourceType, url, headers)
	return onlyAnswer(t, b)
}

func onlyAnswer(t *testing.T, b *pagetest.Browser) string {
	t.Helper()
	answers := b.TakeCommands("Fetch.")
	if len(answers) != 1 {
		t.Fatalf("got the answers %v, want one", answers)
	}
	return answers[0].Method + " " + answers[0].Params
}

func TestANewRuleReplacesOnlyItsOwnKind(t *testing.T) {
	for name, c := range map[string]struct {
		routes []catalog.Route
		want   []string
	}{
		"a mock replaces a block": {[]catalog.Route{blockAPI, mockAPI}, []string{"/api: answer 200 application/json"}},
		"another pattern":         {[]catalog.Route{blockAPI, {Block: true}}, []string{"/api: block", "*: block"}},
		"the same header":         {[]catalog.Route{addToken, addToken}, []string{"shop.example: add x-token"}},
		"another kind": {
			[]catalog.Route{addToken, {URL: "shop.example", Block: true}},
			[]string{"shop.example: add x-token", "shop.example: block"},
		},
	} {
		var got []string
		for _, listed := range rulesOf(t, c.routes...).List() {
			got = append(got, listed.URL+": "+listed.Does)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestBadRoutesAreRejected(t *testing.T) {
	for name, route := range map[string]catalog.Route{
		"credentials for every URL": {Username: "ada"},
		"credentials for a glob":    {URL: "https://*.example", Username: "ada"},
		"a line break in a header":  {Headers: map[string]string{"X-A": "1\nX-B: 2"}},
		"one of the browser's own":  {Headers: map[string]string{"Cookie": "id=1"}},
	} {
		if _, err := (Rules{}).With(route); !problem.Is(err, problem.BadRequest) {
			t.Errorf("%s: got %v, want BAD_REQUEST", name, err)
		}
	}
}

func TestWithout(t *testing.T) {
	rules := rulesOf(t, blockAPI, addToken)
	for pattern, want := range map[string]int{"/api": 1, "": 0} {
		if left, err := rules.Without(pattern); len(left) != want || err != nil {
			t.Errorf("Without(%q) leaves %d rules and gives %v, want %d", pattern, len(left), err, want)
		}
	}
	if _, err := rules.Without("/other"); !problem.Is(err, problem.NotFound) {
		t.Errorf("removing an unknown rule gave %v, want NOT_FOUND", err)
	}
}

func TestPausedRequests(t *testing.T) {
	const unchanged = `Fetch.continueRequest {"requestId":"1"}`
	for name, c := range map[string]struct {
		route              catalog.Route
		url, headers, want string
	}{
		"no match":    {blockAPI, shop + "page", "", unchanged},
		"blocked":     {blockAPI, shop + "api", "", `"errorReason":"BlockedByClient"`},
		"mocked":      {mockAPI, shop + "api", "", `"body":"e30="`},
		"a preflight": {mockAPI, shop + "api", `"access-control-request-method": "PUT"`, `"responseCode":204`},
		"a header, kept out of the cache": {
			addToken, shop, "", `[{"name":"If-Range","value":"\"uncached\""},{"name":"X-Token","value":"t"}]`,
		},
		"a header with a range": {
			addToken, shop, `"range": "bytes=1-"`, `[{"name":"Range","value":"bytes=1-"},{"name":"X-Token"`,
		},
		"a query that quotes the site": {addToken, "https://ads.example/?from=shop.example", "", unchanged},
	} {
		t.Run(name, func(t *testing.T) {
			_, b := newWatcher(t, c.route)
			if got := pause(t, b, "Fetch", c.url, c.headers); !strings.Contains(got, c.want) {
				t.Errorf("got %s, want %s in it", got, c.want)
			}
		})
	}
}

func TestAPrivateCrossOriginResponseEmptiesTheCache(t *testing.T) {
	_, b := newWatcher(t, addToken)
	pause(t, b, "Fetch", shop, `"origin": "https://app.example"`)
	for _, step := range []struct {
		requestID string
		want      int
	}{{"other", 0}, {"n", 1}, {"n", 0}} {
		b.Emit("Network.responseReceived", `{"requestId": %q}`, step.requestID)
		if got := len(b.TakeCommands("Network.clearBrowserCache")); got != step.want {
			t.Errorf("the response to %q emptied the cache %d times, want %d", step.requestID, got, step.want)
		}
	}
}

func TestHeadersWithoutAURLGoOnlyToTheNextPagesOrigin(t *testing.T) {
	_, b := newWatcher(t, catalog.Route{Headers: addToken.Headers})
	for _, step := range []struct {
		resourceType, url string
		want              bool
	}{
		{"Fetch", "https://ads.example/", false},
		{"Document", shop, true},
		{"Document", "https://ads.example/", false},
		{"Fetch", shop + "api", true},
	} {
		answer := pause(t, b, step.resourceType, step.url, "")
		if got := strings.Contains(answer, "X-Token"); got != step.want {
			t.Errorf("%s %s: has the header = %v, want %v", step.resourceType, step.url, got, step.want)
		}
	}
}

func TestCredentialsAreGivenOnceAndOnlyToTheirOrigin(t *testing.T) {
	_, b := newWatcher(t, signInShop)
	const cancelled = `{"response":"CancelAuth"}`
	for _, step := range []struct{ name, requestID, source, url, want string }{
		{"the rule's origin", "1", "Server", shop, `"username":"ada","password":"pw"`},
		{"the same request again", "1", "Server", shop, cancelled},
		{"another origin", "2", "Server", "https://ads.example/", cancelled},
		{"a proxy", "3", "Proxy", shop, cancelled},
	} {
		b.Emit("Fetch.authRequired", `{"requestId": %q, "authChallenge": {"source": %q}, "request": {"url": %q}}`,
			step.requestID, step.source, step.url)
		if got := onlyAnswer(t, b); !strings.Contains(got, step.want) {
			t.Errorf("%s: got %s, want %s in it", step.name, got, step.want)
		}
	}
}

func TestMockedCodeIsTrackedAcrossPages(t *testing.T) {
	w, b := newWatcher(t, mockAPI)
	for _, step := range []struct {
		name string
		do   func()
		want bool
	}{
		{"mocked data", func() { pause(t, b, "Fetch", shop+"api", "") }, false},
		{"a mocked script", func() { pause(t, b, "Script", shop+"api", "") }, true},
		{"the next page", func() { b.Navigate(shop) }, false},
		{"a mocked page is requested", func() { pause(t, b, "Document", shop+"api", "") }, false},
		{"the mocked page arrives", func() { b.Navigate(shop + "api") }, true},
		{"a real page", func() { b.Navigate(shop) }, false},
		{"a restored page", func() { w.noteNewPage(true) }, true},
	} {
		step.do()
		if got := w.RunsMockedCode(); got != step.want {
			t.Errorf("after %s: RunsMockedCode = %v, want %v", step.name, got, step.want)
		}
	}
}
