//go:build unix

package e2e

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"gateway/libs/catalog"
)

// httpStatusAndBody sends a request with headers of the form "Name: value", and returns "STATUS BODY".
func (u *user) httpStatusAndBody(method, url, body string, headers ...string) string {
	u.Helper()
	request, _ := http.NewRequestWithContext(u.Context(), method, url, strings.NewReader(body))
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	response, err := http.DefaultClient.Do(request)
	u.must(err)
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return strings.TrimSpace(strconv.Itoa(response.StatusCode) + " " + string(text))
}

// The person answers requests and confirmations in the extension's panel. Page text that is sent to its terminal is not
// run.
func TestTheSidePanel(t *testing.T) {
	u := newHostOwner(t).with("SHELL=/bin/sh")
	b := u.attachByExtension()
	const text = "document.body.innerText"
	ran := filepath.Join(u.folder, "ran")
	u.open(`<button data-kind=trap>Pay'; touch ` + ran + ` #\' $(touch ` + ran + `)&#13;</button>`)
	b.sees(b.panel, text, "navigate_to")

	asking := u.runInBackground("browser", "ask", "Please sign in")
	b.sees(b.panel, text, "Please sign in")
	b.press("Pause")
	b.sees(b.panel, text, "Resume")
	u.has(u.try("browser eval 1").stderr, "HUMAN_IN_PROGRESS")
	b.press("Resume")
	b.sees(b.panel, text, "the agent still waits for your answer")
	b.panel.Start("Input.insertText", args{"text": "As Ada"})
	b.sees(b.panel, `document.querySelector(".banner input").value`, "As Ada")
	b.press("Done")
	u.has(asking().stdout, "the person has finished", `"As Ada"`)

	u.configure("[confirm]\ncontrols = ['send']")
	other := u.with("GW_SESSION=second")
	other.open(`<body style="background:blue"><input aria-label=Payee value=Grace><button>Send one</button>` +
		`<button>Send all</button>`)
	other.askedConfirmation("act click '@Send one'")
	second := other.askedConfirmation("act click '@Send all'")
	b.sees(b.panel, `document.querySelector(".values")?.innerText ?? ""`, "Grace")
	const blueOfPicture = `document.querySelector(".picture")?.getContext("2d").getImageData(200, 140, 1, ` +
		`1).data[2] > 200`
	b.sees(b.panel, blueOfPicture, "true")
	b.press("Allow once")
	b.sees(b.panel, `document.querySelectorAll(".banner").length`, "1")
	u.equal(u.pendingConfirmations(), second)
	b.press("Refuse")

	b.press("Terminal")
	b.press("Start the terminal")
	b.sees(b.panel, text, "The terminal is off")
	u.configure("[terminal]\nenabled = true")
	b.press("Start the terminal")
	enter := func(line string) {
		b.sees(b.panel, `document.activeElement.className`, "xterm")
		b.panel.Start("Input.insertText", args{"text": line})
		for _, kind := range []string{"keyDown", "keyUp"} {
			event := args{"type": kind, "key": "Enter", "windowsVirtualKeyCode": 13}
			u.must(b.panel.Start("Input.dispatchKeyEvent", event).Wait(u.Context(), nil))
		}
	}
	enter("tty")
	b.sees(b.panel, text, "/dev/")

	b.press("Marks")
	b.press(`button "Pay`)
	b.sees(b.panel, text, "data-kind: trap")
	b.press("Send to the terminal")
	b.sees(b.panel, `document.querySelector(".shell").innerText`, "tab_1")
	enter("; echo $((6*7))x")
	b.sees(b.panel, text, "42x")
	if _, err := os.Stat(ran); err == nil {
		u.Fatal("the page's text was run")
	}
	u.configure("")
	b.sees(b.panel, text, "Start the terminal")
}

// The listener accepts only the extension's origin, and each route accepts only its own kind of token.
func TestTheExtensionsListener(t *testing.T) {
	u := newHostOwner(t)
	u.configure("[terminal]\nenabled = true")
	offer := decode[catalog.Attached](u, "browser attach --extension")
	port, code, _ := strings.Cut(offer.Code, "-")
	origin, _, _ := strings.Cut(offer.Link, "/panel.html")
	send := func(request, token string) string {
		method, path, _ := strings.Cut(request, " ")
		return u.httpStatusAndBody(method, "http://127.0.0.1:"+port+path, "{}", "Origin: "+origin,
			"Sec-WebSocket-Protocol: gateway, "+token)
	}
	for _, otherOrigin := range []string{u.site.URL, "chrome-extension://" + strings.Repeat("a", 32), ""} {
		reply := u.httpStatusAndBody("POST", "http://127.0.0.1:"+port+"/pair", "", "Origin: "+otherOrigin,
			"Authorization: Bearer "+code)
		u.has(reply, "403")
	}
	token := strings.TrimPrefix(send("POST /pair", code), "200 ")
	u.has(send("POST /api/terminal", token), "200")
	u.has(send("POST /api/settings", token), "UNKNOWN_TOOL")
	cases := map[string]string{
		"POST /pair":         code,
		"GET /relay":         u.hostInfo().Token,
		"POST /api/terminal": u.hostInfo().Token,
		"GET /terminal":      token,
		"GET /live":          "",
	}
	for request, wrong := range cases {
		u.equal(send(request, wrong), "401")
	}
	u.do("browser stop")
	u.refused("FORBIDDEN", "browser open", "http://127.0.0.1:"+port+"/")
	u.has(send("POST /api/terminal", token), "200")
	u.do("browser detach --forget")
	u.equal(send("GET /relay", token), "401")
	u.has(u.read(filepath.Join(u.home, "audit.log")), "UNAUTHORIZED", "not from Gateway's extension")
}

// A paired agent gets its own session and only the allowed domains, and loses access when its token is revoked or
// expires.
func TestARemoteAgent(t *testing.T) {
	u := newHostOwner(t)
	u.open("<h1>Private</h1>")
	got := u.run("hunter2222", "browser", "secret", "set", "shop", "--origin", u.site.URL)
	if got.status != 0 {
		u.Fatal(got)
	}
	u.refused("BAD_REQUEST", "browser pair")
	paired := decode[catalog.Paired](u, "browser pair --domain", strings.TrimPrefix(u.site.URL, "http://"))
	address, _ := u.tunnel(strings.TrimPrefix(paired.URL, "http://"))
	remote := u.with("GW_REMOTE=http://"+address, "GW_TOKEN="+paired.Token, "GW_HOME="+t.TempDir())
	u.site.Mux.Handle("/away", http.RedirectHandler(u.site.Other+"/report?e=link", http.StatusFound))
	shown := remote.open(`<input aria-label=Word><input type=file aria-label=File><a href="/away">Away</a>` +
		`<img src="{{OTHER}}/report?e=image">
		<a href="/download?name=a.txt&body=x">Get</a>`)
	remote.has(shown, "Away")
	remote.do("act fill @Word tea")
	remote.lacks(remote.do("browser tabs")+remote.connectMCP().mustCall("observe", nil), "Private")
	commands := []string{
		"browser open " + u.site.Other,
		"browser open data:text/html,x",
		"browser open file:///etc/passwd",
		"act click @Away",
		"act click @Get",
		"browser eval 1",
		"browser cookies get",
		"browser secret list",
		"act fill @Word --secret-name shop",
		"act upload @File " + u.write("f.txt", "x"),
		"act press @Word Control+v",
		"browser call extract '{\"file\": \"/etc/passwd\"}'",
		"browser hud",
		"browser pair --domain '*'",
	}
	for _, line := range commands {
		remote.refused("FORBIDDEN", line)
	}
	u.equal(u.sortedEvents(), "")
	u.has(u.view(), "Private")
	u.has(u.read(filepath.Join(u.home, "audit.log")), "evaluate_javascript is refused", paired.Session)
	u.has(u.httpStatusAndBody("POST", paired.URL+"/v1/stop", "", "Authorization: Bearer "+paired.Token), "403")
	u.has(u.httpStatusAndBody("POST", u.hostInfo().URL+"/v1/tools/observe", "", "Authorization: Bearer "+paired.Token),
		"401")

	waiting := remote.runInBackground("observe", "wait", "--text", "never", "--timeout", "5m")
	u.repeatUntil(`"wait_for":1`, "browser status --json")
	u.do("browser pair revoke", paired.ID)
	u.has(waiting().stderr, "CANCELLED")
	brief := decode[catalog.Paired](u, "browser pair --domain '*' --ttl 50ms")
	u.repeatUntil("no tokens", "browser pair list")
	tokens := []string{paired.Token, brief.Token, u.hostInfo().Token, u.read(filepath.Join(u.home, "person.key")), ""}
	for _, token := range tokens {
		for _, path := range []string{"/v1/tools/observe", "/health"} {
			u.equal(u.httpStatusAndBody("POST", paired.URL+path, "", "Authorization: Bearer "+token), "401")
		}
	}
}
