package e2e

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"gateway/libs/catalog"
)

func TestEmulation(t *testing.T) {
	u := newHostOwner(t)
	u.serveEcho()
	const report = `<script>document.write([innerWidth, navigator.language, (1234.5).toLocaleString(),
		new Date(0).getHours(), matchMedia("(prefers-color-scheme: dark)").matches].join(" "))</script>`
	u.site.Serve("/inner", report)
	page := `<p>` + report + `</p><iframe src="{{OTHER}}/inner"></iframe><a href=/inner target=_blank>Pop</a>`
	u.equal(u.do("browser emulate --width 500 --height 400 --locale de_DE --timezone Asia/Tokyo --color-scheme dark"),
		"emulating: viewport 500x400, dark colour scheme, locale de-DE, time zone Asia/Tokyo")
	u.has(u.open(page), "500 de-DE 1.234,5 9 true", "300 de-DE 1.234,5 9 true")
	u.has(u.eval(`(await fetch("/echo?h=Accept-Language")).text()`), "got:de-DE")
	u.do("act click @Pop")
	u.has(u.do("browser switch 2"), "500 de-DE 1.234,5 9 true")
	u.has(u.with("GW_SESSION=other").open(page), "1280 en-US 1,234.5 0 false")

	u.has(u.refused("BAD_REQUEST", "browser emulate --timezone Mars/Olympus --width 9 --height 9"), "time zone")
	u.has(u.refused("BAD_REQUEST", "browser emulate --device 'iPhon 15'"), "did you mean iPhone 15")
	u.equal(u.eval("[innerWidth, new Date(0).getHours()]"), "[500,9]")

	u.do("browser emulate --latitude -33.9 --longitude 151.2 --offline")
	const locate = `new Promise((ok, no) => navigator.geolocation.getCurrentPosition((p) => ok(p.coords.latitude), no))`
	u.equal(u.eval(locate), "-33.9")
	u.equal(u.eval(`[navigator.onLine, await fetch("/echo").then(() => "sent", () => "failed")]`), `[false,"failed"]`)
	u.has(u.refused("NAVIGATION_FAILED", "browser open", u.site.URL+"/inner?again"), "offline")
	u.do("browser emulate --offline=false")
	u.do("browser open", u.site.Other+"/inner")
	u.equal(u.eval(locate), "-33.9")

	u.equal(u.do("browser emulate --reset"), "nothing is emulated")
	u.has(u.open(page), "1280 en-US 1,234.5 0 false")
	u.equal(u.eval(`(await navigator.permissions.query({name: "geolocation"})).state`), "prompt")
}

func TestActingOnAPhone(t *testing.T) {
	each(t, map[string]string{
		"a page made for it":     `<meta name=viewport content="width=device-width">`,
		"a page that it shrinks": "",
		"a page that overflows": `<meta name=viewport content="width=device-width,initial-scale=1">` +
			`<div style="width:900px;height:9px"></div>`,
	}, func(u *user, head string) {
		u.do("browser emulate --device 'pixel 5'")
		u.open(head + `<p style="height:2500px"></p>` +
			`<p style="text-align:right"><input aria-label=Name> <button onclick="log('bought')">Buy</button>`)
		u.do("act batch 'fill --name Name Ada' 'click --name Buy'")
		u.logged("bought")
		value := u.eval("[screen.width, devicePixelRatio, navigator.maxTouchPoints > 0, " +
			"/Android/.test(navigator.userAgent)]")
		u.equal(value, "[393,3,true,true]")
	})
}

func TestRoutes(t *testing.T) {
	u := newUser(t)
	u.serveEcho()
	get := func(url string) string {
		return u.eval(`fetch(` + url + `).then(async (r) => r.status + " " + await r.text(), () => "failed")`)
	}
	u.site.Serve("/inner", `<script>fetch("/report?e=frame").then(() => document.body.append("frame sent"),
		() => document.body.append("frame blocked"))</script><body>`)
	u.do("browser route /report --block")
	u.do(`browser route '*/api/user' --body '{"name":"Ada"}' --status 201`)
	u.do("browser route", u.site.URL, "--headers", "X-Team: blue")
	u.has(u.open(`<iframe src="{{OTHER}}/inner"></iframe>`), "frame blocked")
	u.equal(get(`"/report?e=top"`), "failed")
	u.equal(get(`"http://api.invalid/api/user?x", {method: "PUT", headers: {"X-Odd": 1}, credentials: "include"}`),
		`201 {"name":"Ada"}`)
	u.equal(get(`"/echo?h=X-Team"`), "200 got:blue")
	u.equal(get(`"`+u.site.Other+`/echo?h=X-Team"`), "200 got:")
	u.has(u.do("browser open --new-tab", u.site.URL+"/echo?h=X-Team"), "got:blue")
	u.has(u.refused("NAVIGATION_FAILED", "browser open", u.site.URL+"/report?e=page"), "blocked")
	u.has(u.view(), "got:blue")
	u.equal(fmt.Sprint(u.site.Events()), "[]")
	listed := u.do("browser route")
	u.has(listed, "/report: block (3 so far)", "answer 201 application/json", "add X-Team")
	u.lacks(listed, "blue")

	u.refused("BAD_REQUEST", "browser route --headers", "X-A: 1\r\nX-B: 2")
	u.refused("BAD_REQUEST", "browser route '/(/' --block")
	u.refused("NOT_FOUND", "browser route /absent --remove")
	u.equal(u.do("browser route --remove"), "no rules")
	u.equal(get(`"/report?e=free"`), "200 ")
}

func TestBasicAuth(t *testing.T) {
	u := newUser(t)
	u.site.Mux.HandleFunc("/private", func(w http.ResponseWriter, r *http.Request) {
		name, password, _ := r.BasicAuth()
		if name+password != "adap:w é" {
			w.Header().Set("WWW-Authenticate", `Basic realm="x"`)
			http.Error(w, "Who?", http.StatusUnauthorized)
			return
		}
		fmt.Fprint(w, "Welcome")
	})
	u.refused("BAD_REQUEST", "browser route private --username ada")
	u.do("browser route --username ada --password wrong", u.site.URL)
	u.has(u.do("browser open", u.site.URL+"/private"), "HTTP 401")
	u.lacks(u.run("p:w é\n", "browser", "route", u.site.URL, "--username", "ada", "--password", "-").String(), "p:w")
	u.has(u.do("browser open", u.site.URL+"/private"), "Welcome")
	u.has(u.do("browser open", u.site.Other+"/private"), "HTTP 401")
}

func TestProxy(t *testing.T) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Proxy-Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte("ada:p@ss")) {
			w.Header().Set("Proxy-Authenticate", `Basic realm="x"`)
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		fmt.Fprint(w, "proxied ", r.URL)
	}))
	t.Cleanup(proxy.Close)
	owner := newHostOwner(t)
	owner.lacks(owner.with("GW_PROXY=ftp://ada:hush@x").refused("NO_BROWSER", "browser open about:blank"), "hush")
	owner.do("browser stop")
	u := owner.with("GW_PROXY="+strings.Replace(proxy.URL, "//", "//ada:p%40ss@", 1), "GW_PROXY_BYPASS=direct.invalid")
	u.has(u.do("browser open http://shop.invalid/tea"), "proxied http://shop.invalid/tea")
	u.refused("NAVIGATION_FAILED", "browser open http://direct.invalid/")
}

func TestCookiesAndStorage(t *testing.T) {
	u := newHostOwner(t)
	u.serveEcho()
	u.refused("BAD_REQUEST", "browser cookies get")
	u.refused("NOT_SUPPORTED", "browser storage get")
	u.do("browser cookies set far 1 --url", u.site.Other)
	u.open("<p>Shop")
	u.do("browser cookies set sid 'a=b' --http-only")
	u.do("browser cookies set theme dark --expires 4102444800 --same-site lax")
	u.equal(u.eval(`[document.cookie, await (await fetch("/echo?h=Cookie")).text()]`),
		`["theme=dark","got:sid=a=b; theme=dark"]`)
	u.has(u.do("browser cookies get"), "sid=a=b; 127.0.0.1/; HttpOnly\ntheme=dark; 127.0.0.1/; until 20")
	u.refused("BAD_REQUEST", "browser cookies set bad 'a;b'")
	u.equal(u.do("browser cookies clear theme"), "cleared 1 cookie")
	u.equal(u.do("browser cookies clear"), "cleared 1 cookie")
	u.equal(u.do("browser cookies get --all"), "far=1; localhost/")

	u.do("browser storage set length", `"); alert(1); ("`)
	u.do("browser storage set step 2 --area session")
	u.equal(u.eval(`localStorage.getItem("length") + sessionStorage.step`), `"); alert(1); ("2`)
	u.equal(fmt.Sprint(decode[catalog.StorageResult](u, "browser storage get").Items), `map[length:"); alert(1); ("]`)
	u.equal(u.do("browser storage clear"), "cleared 1 item from localStorage")
	u.equal(u.do("browser storage get step --area session"), "step=2")
}

func TestClipboard(t *testing.T) {
	u := newHostOwner(t)
	u.open(`<textarea aria-label=Note></textarea>` +
		`<button onclick="navigator.clipboard.writeText('from the page')">Copy</button>`)
	u.equal(u.do("browser clipboard", "é\n😀"), "the clipboard holds 3 characters")
	u.has(u.do("act press @Note Control+v"), `value="é\n😀"`)
	u.do("act click @Copy")
	u.equal(u.do("browser clipboard"), "from the page")
	u.equal(u.eval(`(await navigator.permissions.query({name: "clipboard-read"})).state`), "prompt")
	u.equal(fmt.Sprint(len(decode[catalog.Tabs](u, "browser tabs").Tabs)), "1")
}

func TestHumanPace(t *testing.T) {
	u := newUser(t)
	const page = `<input aria-label=Name><button style="margin:400px"
		onclick="log(moves > 8, keys.join(''))">Send</button>
		<script>let moves = 0, keys = []; addEventListener("pointermove", () => moves++);
		addEventListener("keydown", (e) => keys.push(e.key))</script>`
	for pace, want := range map[string]string{"instant": "false Ada", "human": "true Ada"} {
		u.do("browser emulate --pace", pace)
		u.open(page)
		u.do("act batch 'fill --name Name Ada' 'click --name Send'")
		u.logged(want)
	}
}

// The pointer's path from a menu's button to its item stays inside the menu.
func TestHumanPaceKeepsAMenuOpen(t *testing.T) {
	each(t, map[string]string{"after a hover": "hover", "after a click": "click"}, func(u *user, verb string) {
		u.do("browser emulate --pace human")
		u.open(`<style>li{display:inline-block;position:relative;padding:6px 20px}` +
			`li div{display:none;position:absolute;top:100%;left:0;width:700px}li:hover div{display:block}` +
			`div button{margin-left:600px}</style>
			<ul><li><button onclick="log('menu')">Products</button>` +
			`<div><button onclick="log('tea')">Tea</button></div><li><button>Support</button></ul>`)
		u.do("act " + verb + " --name Products")
		u.do("act click --name Tea")
		u.has(u.eval("logs"), "tea")
	})
}
