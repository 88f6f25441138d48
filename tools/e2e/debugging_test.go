package e2e

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
)

// cartScript is one served line, and cartMap says that it is line 42 of src/cart.ts.
const cartScript = "function total(c){return c.items.length}\n"

var cartMap = `{"version": 3, "sources": ["/src/cart.ts"], "mappings": "AAyCA",
	"sourcesContent": ["` + strings.Repeat(`\n`, 41) + `  return cart.items.length;"]}`

func TestAnErrorNamesItsSourceLine(t *testing.T) {
	const mapped = "(src/cart.ts:42:1)\n    42 | return cart.items.length;"
	inline := cartScript + "//# sourceMappingURL=data:application/json;base64," +
		base64.StdEncoding.EncodeToString([]byte(cartMap))
	const scriptTag = `<script src=/app.js></script>`
	each(t, map[string]struct{ html, script, want string }{
		"a linked map":  {scriptTag, cartScript + "//# sourceMappingURL=/app.js.map", mapped},
		"an inline map": {scriptTag, inline, mapped},
		"in eval": {
			fmt.Sprintf(
				"<script>(0, eval)(%q)</script>",
				inline+"\n//# sourceURL=webpack-internal:///./cart.ts",
			),
			"",
			mapped,
		},
		"a missing map": {
			scriptTag, cartScript + "//# sourceMappingURL=/absent.map",
			"(app.js:1:34)\n    1 | " + cartScript + "    (the served line: its source map absent.map cannot be read",
		},
		"in the page": {"\n<script>\n" + cartScript + "</script>", "", "| " + cartScript},
	}, func(u *user, c struct{ html, script, want string }) {
		u.serveScript("/app.js", c.script)
		u.serveScript("/app.js.map", cartMap)
		u.open(c.html + `<button onclick="total({})">Total</button>`)
		u.do("act batch 'click --name Total' 'click --name Total'")
		u.has(u.do("observe console"), "(reading 'length') (2 times)\n  at total ", c.want)
	})
}

func TestSourceMapsAreFetchedWithinTheLimits(t *testing.T) {
	u := newHostOwner(t)
	u.configure("[domains]\ndeny = ['localhost']")
	denied := strings.Replace(u.site.URL, "127.0.0.1", "localhost", 1) + "/report?e=fetched"
	u.site.Mux.Handle("/away.map", http.RedirectHandler(denied, http.StatusFound))
	for i, address := range []string{denied, "/away.map", "file://" + u.write("cart.map", cartMap)} {
		path := fmt.Sprintf("/app%d.js", i)
		u.serveScript(path, cartScript+"total({})\n//# sourceMappingURL="+address)
		u.open(`<script src=` + path + `></script>`)
		u.has(u.do("observe console --limit 1"), path[1:]+":1:34", "cannot be read")
	}
	u.equal(u.sortedEvents(), "")
}

func TestTheListsKeepToTheCurrentSite(t *testing.T) {
	u := newUser(t)
	u.site.Serve("/elsewhere", `<script>console.error("Other site"); fetch("/report?e=other")</script>`)
	u.open(`<a href="{{OTHER}}/elsewhere">Away</a>`)
	u.do("act click @Away")
	u.open(`<script>
		const order = {id: 7, customer: {name: "Ann", tags: ["new", {level: 2}]}, get paid() { log("getter ran") }};
		console.log("order", order, new Map([["a", 1]]));
		order.id = 8;
		for (const n of [1, 1, 2]) console.warn({page: {number: n}});
		for (let i = 0; i < 3; i++) fetch("/slow?body=tick");
		</script>`)
	u.equal(
		u.do("observe console"),
		`log: order {id: 7, customer: {name: "Ann", tags: ["new", Object]}, paid: (getter)} Map(1) {"a" => 1}
warning: {page: {number: 1}} (2 times)
warning: {page: {number: 2}}
(and 1 from other sites, which the option all lists)`,
	)
	u.logged("")
	requests := u.repeatUntil("(3 times)", "observe network")
	u.lacks(requests, "e=other")
	u.has(requests, "-- earlier page: "+u.site.URL, "-- this page: "+u.site.URL)
	u.has(u.do("observe console --all"), "Other site", "-- this page: ")
	u.lacks(u.do("observe network --all"), "times)")
}

func TestOneRequestIsShownWhole(t *testing.T) {
	u := newUser(t)
	u.site.Mux.HandleFunc("/save", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Trace", "t-77")
		w.Header().Set("Set-Cookie", "saved=cookie-value-9; Path=/save")
		w.WriteHeader(http.StatusUnprocessableEntity)
		_, _ = io.WriteString(w, `{"error": "qty must be a number", "token": "answer-token-8"}`)
	})
	u.site.Serve("/private", "Private")
	u.open(`<meta http-equiv="Content-Security-Policy" content="img-src 'none'"><img src=/logo.png><script>
		function save() {
			fetch("/save?api_key=url-key-5", {method: "POST", body: "qty=many&password=body-word-6",
				headers: {Authorization: "Bearer header-token-7"}});
		}
		save();
		fetch("{{OTHER}}/private").catch(() => {});
		</script>`)
	show := func(pattern, outcome string) string {
		listed := u.repeatUntil(outcome, "observe network --failed "+pattern)
		return u.do("observe network", regexp.MustCompile(`^r\d+`).FindString(listed))
	}
	saved := show("/save", "422")
	u.has(saved, "qty=many", "X-Trace: t-77", "qty must be a number", "timing: queued", "at save (", `| fetch("/save`)
	// The source line is the page's own code, and is shown as it is.
	saved = regexp.MustCompile(`\d+ \| .*`).ReplaceAllString(saved, "")
	u.lacks(saved, "url-key-5", "body-word-6", "header-token-7", "answer-token-8", "cookie-value-9")
	u.has(show("/private", "blocked by CORS: missing allow origin header"), "why: ", "No 'Access-Control-Allow-Origin'")
	u.has(show("logo", "blocked by the page's Content Security Policy"), "why: ", "img-src 'none'")
	u.has(u.do("observe console --level error"), "422 (Unprocessable Entity)", " · r", "at save (")
	u.refused("NOT_FOUND", "observe network r99999999")
}
