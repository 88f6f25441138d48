package hudserver

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"gateway/bridge/host/hosttest"
	"gateway/bridge/host/tools"
	"gateway/bridge/person/pairing"
	"gateway/hud"
	"gateway/libs/catalog"
)

// newTestServer returns a Server whose HUD has the call "settings", and whose side panel has the call "marks".
func newTestServer(t *testing.T) *Server {
	env := hosttest.New(t, "")
	succeed := func(context.Context, tools.Call, []byte) (catalog.Result, error) { return nil, nil }
	registry := tools.NewRegistry()
	registry.HUD["settings"] = succeed
	registry.Extension["marks"] = succeed
	registry.Agent["act"] = succeed
	extension := &pairing.Extension{Home: env.Home}
	extension.Policy = env.Policy
	if err := extension.Start(); err != nil {
		t.Fatal(err)
	}
	return New(Config{
		Port:      4000,
		Registry:  registry,
		Sessions:  env.Manager,
		Enforcer:  env.Enforcer,
		Policy:    env.Policy,
		Secrets:   env.Secrets,
		Redactor:  env.Redactor,
		Extension: extension,
	})
}

// request is served in memory, and uses no socket.
type request struct {
	// line is such as "GET /live".
	line                               string
	host, origin, cookie, bearer, body string
}

func (r request) send(handler http.Handler) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(r.line, " ")
	req := httptest.NewRequest(method, path, strings.NewReader(r.body))
	req.Host = r.host
	req.Header.Set("Origin", r.origin)
	req.Header.Set("Cookie", cookieName+"="+r.cookie)
	req.Header.Set("Authorization", "Bearer "+r.bearer)
	w := httptest.NewRecorder()
	handler.ServeHTTP(w, req)
	return w
}

func TestALinkWorksOnce(t *testing.T) {
	s := newTestServer(t)
	link, err := url.Parse(s.NewLink())
	if err != nil {
		t.Fatal(err)
	}
	open := request{line: "GET " + link.RequestURI(), host: link.Host}
	first := open.send(s)
	cookie, err := http.ParseSetCookie(first.Header().Get("Set-Cookie"))
	if first.Code != 200 || err != nil {
		t.Fatalf("opening a link: status %d, cookie error %v", first.Code, err)
	}
	if cookie.Value != s.cookie || !cookie.HttpOnly || cookie.SameSite != http.SameSiteStrictMode {
		t.Errorf("cookie = %s, want the server's, HttpOnly and SameSite=Strict", cookie)
	}
	if again := open.send(s); again.Code != 401 {
		t.Errorf("opening the link again: status %d, want 401", again.Code)
	}
	s.links.Store("old", time.Now().Add(-time.Second))
	if expired := (request{line: "GET /?key=old", host: link.Host}).send(s); expired.Code != 401 {
		t.Errorf("opening an expired link: status %d, want 401", expired.Code)
	}
}

func TestGuardsOfTheHUD(t *testing.T) {
	s := newTestServer(t)
	host := s.hostname + ":4000"
	origin := "http://" + host
	tunnel := s.hostname + ":9000"
	own := func(line, body string) request {
		return request{line: line, host: host, origin: origin, cookie: s.cookie, body: body}
	}
	const call = "POST /api/settings"
	for _, tc := range []struct {
		name    string
		request request
		want    int
	}{
		{"a call", own(call, ""), 200},
		{"the page", request{line: "GET /", host: host, cookie: s.cookie}, 200},
		{"through a tunnel", request{line: call, host: tunnel, origin: "http://" + tunnel, cookie: s.cookie}, 200},
		{"no cookie", request{line: call, host: host, origin: origin}, 401},
		{"a wrong cookie", request{line: call, host: host, origin: origin, cookie: "guess"}, 401},
		{"plain localhost", request{line: "GET /", host: "localhost:4000", cookie: s.cookie}, 403},
		{"another port's page", request{line: call, host: host, origin: "http://" + tunnel, cookie: s.cookie}, 403},
		{"a read by another page", request{line: "GET /", host: host, origin: "https://a.test", cookie: s.cookie}, 403},
		{"a call without Origin", request{line: call, host: host, cookie: s.cookie}, 403},
		{"the socket without Origin", request{line: "GET /live", host: host, cookie: s.cookie}, 403},
		{"an agent's tool", own("POST /api/act", ""), 404},
		{"a closed tab", own(call+"?tab=tab_7", ""), 400},
		{"a body at the limit", own(call, strings.Repeat(" ", maxBodyBytes)), 200},
		{"a body over the limit", own(call, strings.Repeat(" ", maxBodyBytes+1)), 400},
		{"a file that is no video", own("GET /recordings/notes.txt", ""), 404},
	} {
		w := tc.request.send(s)
		if w.Code != tc.want {
			t.Errorf("%s: status %d, want %d: %.200s", tc.name, w.Code, tc.want, w.Body)
		}
		if !strings.Contains(w.Header().Get("Content-Security-Policy"), "frame-ancestors 'none'") {
			t.Errorf("%s: the reply may be framed", tc.name)
		}
	}
}

func TestGuardsOfTheExtension(t *testing.T) {
	s := newTestServer(t)
	handler := s.ExtensionHandler()
	s.Extension.Handler = handler
	code, err := s.Extension.NewCode()
	if err != nil {
		t.Fatal(err)
	}
	_, code, _ = strings.Cut(code, "-")
	own := func(line, bearer string) request {
		return request{line: line, origin: hud.ExtensionOrigin, bearer: bearer}
	}
	token := own("POST /pair", code).send(handler).Body.String()
	oversized := own("POST /api/marks", token)
	oversized.body = strings.Repeat(" ", maxBodyBytes+1)
	for _, tc := range []struct {
		name    string
		request request
		want    int
	}{
		{"a call", own("POST /api/marks", token), 200},
		{"a body over the limit", oversized, 400},
		{"a preflight", own("OPTIONS /api/marks", ""), 200},
		{"no token", own("POST /api/marks", ""), 401},
		{"the code again", own("POST /pair", code), 401},
		{"a page with the token", request{line: "POST /api/marks", origin: "https://a.test", bearer: token}, 403},
		{"no Origin", request{line: "POST /api/marks", bearer: token}, 403},
		{"a call of the HUD's", own("POST /api/settings", token), 404},
		{"the relay without the token", own("GET /relay", ""), 401},
		{"the terminal with the token", own("GET /terminal", token), 401},
		{"the terminal with a ticket", own("GET /terminal", s.Extension.NewTicket()), http.StatusUpgradeRequired},
	} {
		if w := tc.request.send(handler); w.Code != tc.want {
			t.Errorf("%s: status %d, want %d: %s", tc.name, w.Code, tc.want, w.Body)
		}
	}
}

func TestGestures(t *testing.T) {
	for _, tc := range []struct {
		message, method, eventType string
		takesOver                  bool
	}{
		{"move", "Input.dispatchMouseEvent", "mouseMoved", false},
		{"wheel", "Input.dispatchMouseEvent", "mouseWheel", false},
		{"down", "Input.dispatchMouseEvent", "mousePressed", true},
		{"keydown", "Input.dispatchKeyEvent", "keyDown", true},
		{"keyup", "Input.dispatchKeyEvent", "keyUp", false},
		{"insert", "Input.insertText", "", true},
		{"unknown", "", "", false},
	} {
		m := message{Type: tc.message}
		method, params := m.inputCommand()
		eventType, _ := params["type"].(string)
		if method != tc.method || eventType != tc.eventType || m.takesOver() != tc.takesOver {
			t.Errorf("got %s %s, taking over: %v; want %+v", method, eventType, m.takesOver(), tc)
		}
	}
}
