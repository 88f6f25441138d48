package e2e

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"gateway/bridge/browsertest"
	"gateway/libs/catalog"
)

// requestHUD sends a request such as "GET /" to the listener of a link. It connects to 127.0.0.1, because only browsers
// resolve the HUD's host name. The body of the response is already closed.
func (u *user) requestHUD(link *url.URL, request string, headers ...string) *http.Response {
	method, path, _ := strings.Cut(request, " ")
	asked, _ := http.NewRequestWithContext(u.Context(),
		method, "http://"+net.JoinHostPort("127.0.0.1", link.Port())+path, strings.NewReader("{}"))
	asked.Host = link.Host
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		asked.Header.Set(name, value)
		if name == "Host" {
			asked.Host = value
		}
	}
	response, err := http.DefaultClient.Do(asked)
	if err != nil {
		u.Fatal(err)
	}
	_ = response.Body.Close()
	return response
}

func TestOnlyThePersonGetsIntoTheHUD(t *testing.T) {
	u := newHostOwner(t)
	link, _ := url.Parse(strings.TrimSpace(u.do("browser hud --no-open")))
	first := u.requestHUD(link, "GET "+link.RequestURI()) //nolint:bodyclose // requestHUD closes it.
	u.has(first.Header.Get("Set-Cookie"), "HttpOnly", "SameSite=Strict")
	u.has(first.Header.Get("Content-Security-Policy"), "default-src 'none'", "script-src 'self';")
	cookie := "Cookie: gateway=" + first.Cookies()[0].Value
	origin := "Origin: http://" + link.Host
	token := "Authorization: Bearer " + u.hostInfo().Token
	tools, _ := url.Parse(u.hostInfo().URL)
	cases := []struct {
		at      *url.URL
		request string
		headers []string
		status  int
	}{
		{link, "GET /", []string{cookie}, 200},
		{link, "POST /api/settings", []string{cookie, origin}, 200},
		{link, "GET " + link.RequestURI(), nil, 401},
		{link, "POST /api/settings", []string{token, origin}, 401},
		{link, "POST /api/settings", []string{cookie}, 403},
		{link, "POST /api/settings", []string{cookie, "Origin: " + u.site.URL}, 403},
		{link, "GET /live", []string{cookie, "Origin: " + u.site.URL}, 403},
		{link, "GET /", []string{cookie, "Host: localhost:" + link.Port()}, 403},
		{link, "POST /api/hud", []string{cookie, origin}, 404},
		{link, "GET /recordings/..%2Fhost.json", []string{cookie}, 404},
		{tools, "POST /v1/person/hud", []string{token}, 401},
		{tools, "POST /v1/tools/hud", []string{token}, 404},
		{tools, "POST /v1/tools/settings", []string{token}, 404},
	}
	for _, c := range cases {
		got := u.requestHUD(c.at, c.request, c.headers...).StatusCode //nolint:bodyclose // requestHUD closes it.
		if got != c.status {
			t.Errorf("%s %v: %d, want %d", c.request, c.headers, got, c.status)
		}
	}
	u.refused("FORBIDDEN", "browser open", strings.TrimSpace(u.do("browser hud --no-open")))
}

func TestTheHUDShowsWhatTheAgentDoes(t *testing.T) {
	u := newHostOwner(t)
	p := u.openHUD()
	p.sees("No page is open")
	const markup = `<img src=x id=planted>`
	u.open(`<title>&lt;img src=x id=planted></title><body style="background:red"><p>&lt;img src=x id=planted> is tea</p>
		<button onclick="document.body.style.background='blue'; this.after('Painted');
		console.error('<img src=x id=planted> failed'); fetch('/status?code=503')">Paint</button>
		<a href="/download?name=bill.txt&body=paid">Bill</a>`)
	p.showsColour(0)
	p.sees(markup + " is tea")
	u.do("act click @Paint")
	p.showsColour(2)
	p.sees(`clicked [#1 button "Paint"]`)
	p.do("observe wait --timeout 20s --selector", ".entry img")
	u.refused("STALE_REF", "act click 99")
	p.sees("STALE_REF")
	u.do("act click @Bill")
	cases := map[string]string{"Console": markup + " failed", "Network": "503", "Downloads": "bill.txt"}
	for pane, text := range cases {
		p.press(pane)
		p.repeatUntil(text, "observe --as text --region #pane")
	}
	p.press("Bookmark this page")
	p.press("Memory")
	p.do("act batch", "fill --name 'Search the memory' tea", "press Enter")
	p.repeatUntil("is tea", "observe --as text --region #pane")
	u.has(u.do("memory bookmark list"), u.site.URL)
	p.equal(p.eval(`document.querySelector("#planted")`), "null")

	u.do("browser open --new-tab", u.site.Page(`<body style="background:lime">`))
	p.showsColour(1)
	p.do("act click --selector", ".tab:first-child > button:first-child")
	p.showsColour(2)
	u.has(u.do("observe"), "tab_2")
	other := u.with("GW_SESSION=second")
	other.open(`<body style="background:red">`)
	p.repeatUntil("second", "observe find --name Session")
	p.do("act select --name Session second")
	p.showsColour(0)
	if u.heldByPerson() || other.heldByPerson() {
		t.Error("looking has taken a session over")
	}
	p.lacks(p.do("observe console"), "error")
}

func TestThePersonWorksThePageThroughThePicture(t *testing.T) {
	u := newHostOwner(t)
	u.open(stillCaret + `<input aria-label=Name style="position:absolute;left:100px;top:100px;width:400px;height:100px">
		<button onclick="this.textContent = prompt('Who?')"
		style="position:fixed;left:700px;top:100px;width:200px;height:100px">Ask</button><p style="height:5000px">`)
	field := u.mark("Name")
	p := u.openHUD()
	p.do("act click", p.pointInPicture(300, 150))
	p.sees("You have control")
	got := u.try("act fill", field, "Mallory")
	if got.status != 4 {
		t.Errorf("the agent's action exited with %d", got.status)
	}
	u.has(u.try("browser open about:blank").stderr, "HUMAN_IN_PROGRESS")
	p.do("act batch 'press A' 'press d' 'press x' 'press Backspace' 'press a' 'press .'")
	p.do("browser clipboard", " Løvelace")
	p.do("act press Control+v")
	u.repeatUntil(`value="Ada. Løvelace"`, "observe")
	p.eval(`document.querySelector("canvas").dispatchEvent(new WheelEvent("wheel", {deltaY: 30, clientX: 400, ` +
		`clientY: 400}))`)
	browsertest.Eventually(t,
		"the scroll", func() bool { return decode[catalog.PageStateResult](u, "observe state").State.ScrollY == 30 })
	p.do("act click", p.pointInPicture(800, 150))
	p.sees("Who?")
	p.do("act fill --name 'Your answer' Grace")
	p.press("OK")
	p.press("Hand back")
	p.sees("Idle")
	u.has(u.try("browser tabs").stderr, "the person had this session", `value="Ada. Løvelace"`, `button "Grace"`)
	u.do("act fill", field, "Ada")

	second := u.site.Page("<title>Second</title>")
	p.do("act batch", "fill --name Address "+second, "press Enter")
	u.repeatUntil("Second", "browser tabs")
	p.press("Back")
	u.repeatUntil(`"Name"`, "observe")
	p.press("New tab")
	u.repeatUntil("tab_2", "browser tabs")
	p.press("Close tab_2")
	p.do("observe wait --timeout 20s --gone", "[aria-label='Close tab_2']")
	// Closing the HUD hands the session back.
	p.do("browser close")
	browsertest.Eventually(t, "the release", func() bool { return !u.heldByPerson() })
}

func TestPausingStopsAnActionThatIsGoingOn(t *testing.T) {
	u := newUser(t)
	u.open(`<button onclick="fetch('/report?e=clicked')">Go</button>`)
	acted := u.runInBackground("act", "click", "--name", "Go", "--await-text", "never", "--timeout", "100s")
	browsertest.Eventually(t, "the click", func() bool { return len(u.site.Events()) > 0 })
	u.do("browser pause")
	u.has(acted().stderr, "HUMAN_IN_PROGRESS", "part of it may have been done")
	u.has(u.try("act click @Go").stderr, "paused this session")
	u.has(u.try("browser eval 1").stderr, "HUMAN_IN_PROGRESS")
	other := userWithHome(t, sharedHome)
	t.Cleanup(other.closeTabs)
	other.open("Others go on")
	u.do("browser resume")
	u.has(u.try("act click --name Go").stderr, "nothing changed")
	u.equal(fmt.Sprint(u.site.Events()), "[clicked clicked]")
}

func TestThePersonAnswersInTheHUD(t *testing.T) {
	u := newHostOwner(t)
	u.configure("# mine\n[confirm]\ncontrols = ['pay'] # money\n")
	u.open(`<button onclick="this.after('Paid')">Pay</button>
		<label style="position:absolute;left:100px;top:100px;padding:60px"><input type=checkbox
		onchange="this.parentNode.replaceWith('Welcome')">I am not a robot</label>`)
	p := u.openHUD()
	p.sees("This page has a CAPTCHA")
	asked := u.runInBackground("browser", "ask", "Pass the <b>check</b>")
	p.sees("Pass the <b>check</b>")
	p.do("act click", p.pointInPicture(200, 170))
	u.repeatUntil("Welcome", "observe")
	p.do("act fill --name 'Note for the agent' 'All yours'")
	p.press("Done")
	u.has(asked().stdout, "the person has finished", `"All yours"`, "Welcome")
	asked = u.runInBackground("browser", "ask", "Once more")
	p.do("observe wait --timeout 20s --name 'Request h2'")
	p.press("Cancel")
	u.has(asked().stderr, "CANCELLED: the person has cancelled")

	u.has(u.try("act click @Pay").stderr, "HUMAN_REQUIRED", "c1")
	u.refused("NOT_FOUND", "browser call resolve_human_intervention", `{"id":"c1"}`)
	u.has(u.try("act click @Pay").stderr, "HUMAN_REQUIRED")
	p.press("Allow once")
	p.do("observe wait --timeout 20s --no-text 'needs your confirmation'")
	u.has(u.do("act click @Pay"), "Paid")
	u.has(u.do("browser notify 'Tea is ready'"), "HUD")
	p.sees("Gateway: Tea is ready")
	p.press("Decisions")
	p.repeatUntil("All yours", "observe --as text --region #pane")

	p.press("Settings")
	p.sees("Denied domains")
	p.do("act batch", "select --name 'Run scripts' deny", "click --selector '[aria-label^=What] button'")
	p.sees("Saved: what agents may do")
	u.refused("FORBIDDEN", "browser eval 1")
	u.equal(u.read(filepath.Join(u.home, "config.toml")),
		"# mine\n[confirm]\ncontrols = ['pay'] # money\n\n[switches]\nevaluation = 'deny'")
}

func TestTheHUDIsAccessible(t *testing.T) {
	axe, err := os.ReadFile(filepath.Join(nodeModules, "axe-core/axe.min.js"))
	browsertest.Need(t, "npm ci", err)
	u := newHostOwner(t)
	p := u.openHUD()
	p.sees("No page is open")
	p.run(string(axe)+";0", "browser", "eval", "-")
	check := func(what string) {
		p.Helper()
		found := p.eval(`axe.run({preload: false}).then((got) => got.violations.map((one) => one.id + " " ` +
			`+ one.nodes.map((node) => node.target)).join("; "))`)
		wide := p.eval("document.documentElement.scrollWidth > innerWidth")
		if found != "" || wide != "false" {
			t.Errorf("%s: %s; too wide: %s", what, found, wide)
		}
	}
	check("empty")
	u.open(`<title>Shop</title><button onclick="console.error('no'); this.after('Done')">Go</button>`)
	u.do("act click @Go")
	u.refused("STALE_REF", "act click 99")
	u.configure("[confirm]\ncontrols = ['pay']")
	u.open(transferPage)
	u.askedConfirmation("act click @Pay")
	asked := u.runInBackground("browser", "ask", "Look at this")
	p.sees("Look at this")
	cases := map[string][]string{
		"--width 1280 --height 800 --color-scheme light": {"Console", "Memory", "Settings", "Manual", "Live"},
		"--width 400 --height 800 --color-scheme dark":   {"Network", "Recordings", "Settings", "Manual", "Live"},
	}
	for look, names := range cases {
		p.do("browser emulate " + look)
		for _, name := range names {
			p.press(name)
			check(name + " with " + look)
		}
	}
	p.do("act batch", "focus --selector canvas", "press Enter", "press Tab", "press Shift+Escape")
	p.equal(p.eval("document.activeElement.tagName"), "CANVAS")
	p.do("act batch", "focus --name 'Last read'", "press End")
	p.equal(p.eval("document.activeElement.textContent"), "Recordings")
	p.do("act press --name Done Enter")
	u.has(asked().stdout, "the person has finished")
}

// HUD connections that stop reading block no action, and leak no goroutines.
func TestAStalledViewerHoldsNothingUp(t *testing.T) {
	u := newHostOwner(t)
	u.open(`<button onclick="this.textContent++">0</button><p id=clock>` +
		`<script>setInterval(() => $("clock").textContent = Date.now(), 10)</script>`)
	link, _ := url.Parse(strings.TrimSpace(u.do("browser hud --no-open")))
	//nolint:bodyclose // requestHUD closes it.
	cookie := u.requestHUD(link, "GET "+link.RequestURI()).Header.Get("Set-Cookie")
	goroutines := func() int { return decode[catalog.Health](u, "browser status").Resources.Goroutines }
	before := goroutines()
	watch, _ := json.Marshal(args{
		"type":   "watch",
		"serial": 1,
		"query":  "tab=tab_1&session=" + decode[catalog.Health](u, "browser status").Session,
	})
	var viewers []*websocket.Conn
	for range 10 {
		//nolint:bodyclose // The library closes it.
		viewer, _, err := websocket.Dial(t.Context(), "ws://127.0.0.1:"+link.Port()+"/live", &websocket.DialOptions{
			Host:       link.Host,
			HTTPHeader: http.Header{"Cookie": {strings.Split(cookie, ";")[0]}, "Origin": {"http://" + link.Host}},
		})
		if err != nil || viewer.Write(t.Context(), websocket.MessageText, watch) != nil {
			t.Fatal(err)
		}
		viewer.SetReadLimit(-1)
		// Each viewer reads one picture, and then stops reading.
		for kind := websocket.MessageText; kind != websocket.MessageBinary && err == nil; {
			kind, _, err = viewer.Read(t.Context())
		}
		viewers = append(viewers, viewer)
	}
	for count := range 5 {
		u.has(u.do("act click --role button"), fmt.Sprintf(`button "%d"`, count+1))
	}
	for _, viewer := range viewers {
		_ = viewer.CloseNow()
	}
	browsertest.Eventually(t,
		"the viewers' goroutines ending", func() bool { return goroutines() < before+len(viewers) })
}
