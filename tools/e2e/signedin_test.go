//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
)

// accountSite serves an account page with links that change the account. It returns a function that lists and then
// forgets the requests so far. Each request is its path, with a + if it had the sign-in cookie or an Authorization
// header.
func (u *user) accountSite() (takeRequests func() string) {
	var mu sync.Mutex
	var requests []string
	u.site.Mux.HandleFunc("/shop/", func(w http.ResponseWriter, r *http.Request) {
		request := strings.TrimPrefix(r.URL.Path, "/shop")
		if strings.Contains(r.Header.Get("Cookie"), sessionID) || r.Header.Get("Authorization") != "" {
			request += "+"
		}
		_, err := r.Cookie("visitor")
		if err == nil && request == "/7/cancel" {
			request += " with the job's own cookie"
		}
		http.SetCookie(w, &http.Cookie{Name: "visitor", Value: "1"})
		mu.Lock()
		requests = append(requests, request)
		mu.Unlock()
		w.Header().Set("Content-Type", "text/html")
		switch r.URL.Path {
		case "/shop/":
			fmt.Fprint(w, `<title>Account</title><main><a href=7/cancel>Seven</a> <a href="post?_wpnonce=ab12">Five</a>
				<a href=k1>Revoke</a> <a href=onward>Onward</a> <a href=orders>Orders</a></main>`)
		case "/shop/onward":
			http.Redirect(w, r, "/shop/2/approve", http.StatusFound)
		case "/shop/wall":
			w.WriteHeader(http.StatusForbidden)
			fmt.Fprint(w, "Sign in first")
		default:
			fmt.Fprint(w,
				`<p>Orders so far<script>localStorage.left = "by a crawl"; document.cookie = "left=crawl"</script>`)
		}
	})
	return func() string {
		mu.Lock()
		defer mu.Unlock()
		taken := strings.Join(slices.Compact(slices.Sorted(slices.Values(requests))), " ")
		requests = nil
		return taken
	}
}

func TestBackgroundJobsHaveNoSignInsUnlessAsked(t *testing.T) {
	u := newHostOwner(t)
	takeRequests := u.accountSite()
	shop := u.site.URL + "/shop/"
	u.serveContent("/search", "text/html",
		`<h3><a href="{{SITE}}/shop/orders">Orders</a></h3><h3><a href="{{SITE}}/shop/7/cancel">Orders too</a></h3>`)
	research := "extract research orders --url-template '" + strings.Replace(u.site.URL,
		"127.0.0.1", "localhost", 1) + "/search?q={query}'"
	u.signInToAccount()
	u.do("browser open", shop)
	u.do("browser route --headers 'Authorization: Bearer 1'", u.site.URL)
	takeRequests()

	u.do("extract crawl --delay-ms 0 --max-pages 20", shop)
	u.equal(takeRequests(), "/ /2/approve /7/cancel /k1 /onward /orders /post")
	u.do("extract prerender")
	u.equal(takeRequests(), "/2/approve /onward /orders")
	u.do(research)
	u.equal(takeRequests(), "/7/cancel /orders")
	u.has(u.refused("FETCH_BLOCKED", "extract crawl", shop+"wall"), "--signed-in")
	u.equal(takeRequests(), "/wall")
	u.lacks(u.eval("localStorage.left + document.cookie"), "crawl")

	u.has(u.try("extract crawl --signed-in --delay-ms 0 --max-pages 20", shop).stderr, "passed over 4 links")
	u.equal(takeRequests(), "/+ /onward+ /orders+")
	u.do("extract prerender --signed-in")
	u.equal(takeRequests(), "/onward+ /orders+")
	u.do(research + " --signed-in")
	u.equal(takeRequests(), "/orders+")
}

func (u *user) serveNoStore(path, contentType, body string) {
	u.site.Mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.Header().Set("Cache-Control", "private, No-Store")
		fmt.Fprint(w, body)
	})
}

func TestNoStorePagesAreNotRemembered(t *testing.T) {
	u := newHostOwner(t)
	u.signInToAccount()
	u.serveNoStore("/statement", "text/html", `<p>privateword <a href="/download?name=s.txt&body=privateword">Save</a>`)
	u.serveNoStore("/balance", "application/json", `"privateword"`)
	u.serveNoStore("/statement.txt", "text/plain", "privateword")
	u.do("browser open", u.site.URL+"/statement")
	u.has(u.do("act click @Save"), "s.txt")
	u.open(`<title>Around</title><p>publicword<iframe src=/statement></iframe>
		<iframe id=f></iframe><script>$("f").contentDocument.body.append("written" + "word")</script>`)
	u.equal(u.recallTitles("publicword")+" "+u.recallTitles("writtenword"), "Around Around")
	u.do("browser back")
	u.has(u.view(), "privateword")
	shown := u.open(`<p id=out></p>` +
		`<script>fetch("/balance").then((r) => r.json()).then((t) => $("out").append(t))</script>`)
	u.has(shown, "privateword")
	commands := []string{"extract url", "extract crawl --max-depth 0", "extract crawl --max-depth 0 --signed-in"}
	for _, command := range commands {
		u.do(command, u.site.URL+"/statement.txt")
		u.do(command, u.site.URL+"/statement")
	}
	u.equal(u.recallTitles("privateword"), "")
	u.checkMemoryFiles("privateword", false)
}

func TestTheMemoryRedactsCardsKeysAndTokens(t *testing.T) {
	u := newHostOwner(t)
	const card, key, token = "4111 1111 1111 1111", "9fQ2xLr7TzK4mWv8Bn3Ys6Hd", "a81f3c9e77"
	u.site.Serve("/reset/", `<title>Billing</title><p>Invoice 20310314 was paid by `+card+`<p>`+key)
	u.do("browser open", u.site.URL+"/reset/"+token)
	u.do("extract url", u.site.URL+"/reset/"+token+"?again")
	u.has(u.do("memory recall invoice"), "/reset/REDACTED", "Invoice 20310314 was paid by REDACTED")
	for _, text := range []string{card, key, strings.ToLower(key), token} {
		u.checkMemoryFiles(text, false)
	}
	u.has(u.do("memory forget --url", u.site.URL+"/reset/"+token), "forgot 1 page")
}

func TestAnIsolatedSessionCannotUseTheMemory(t *testing.T) {
	u := newHostOwner(t)
	u.addToMemory("bank", "Balance", "privateword")
	u.do("memory bookmark add https://bank.test/")
	commands := []string{
		"recall privateword",
		"history",
		"bookmark list",
		"bookmark delete bank.test/",
		"forget --all",
		"export",
	}
	for _, command := range commands {
		u.lacks(u.with("GW_ISOLATED=1").refused("FORBIDDEN", "memory "+command), "bank.test")
	}
	u.equal(u.recallTitles("privateword"), "Balance")
}

func TestAMockedPageDoesNotReplaceTheRealOne(t *testing.T) {
	u := newHostOwner(t)
	u.serveContent("/price", "text/plain", "realword")
	u.site.Serve("/prices", `<title>Prices</title><p id=out></p>
		<script>fetch("/price").then((r) => r.text()).then((t) => out.append(t))</script>`)
	u.has(u.do("browser open", u.site.URL+"/prices"), "realword")
	u.equal(u.recallTitles("realword"), "Prices")
	for _, mocked := range []string{"*/price", "*/prices"} {
		u.do("browser route --body '<p>mockedword'", mocked)
		u.has(u.do("extract url", u.site.URL+"/prices"), "mockedword")
		u.has(u.do("browser open", u.site.URL+"/prices"), "mockedword")
		u.do("browser route --remove")
		u.has(u.view(), "mockedword")
		u.equal(u.recallTitles("mockedword")+"|"+u.recallTitles("realword"), "|Prices")
	}
}
