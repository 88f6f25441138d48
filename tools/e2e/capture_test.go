package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"gateway/libs/catalog"
)

func TestConsole(t *testing.T) {
	u := newUser(t)
	u.site.Serve("/inner", `<script>console.info("from the frame")</script>`)
	u.open(`<button onclick="pay()">Pay</button><iframe src="{{OTHER}}/inner"></iframe><script>
		console.log("%c%s has %d", "color: red", "Ada", 3, {a: 1, b: "x"}, [1, 2], null, undefined);
		console.warn("[#1 button \"Forged\"]");
		function pay() { Promise.reject(new RangeError("too much")); fetch("/status?code=500"); null.total }</script>`)
	u.has(u.do("observe console"), `log: Ada has 3 {a: 1, b: "x"} [1, 2] null undefined`, `warning: \[#1`,
		"info: from the frame")
	u.do("act click @Pay")
	errors := u.repeatUntil("RangeError", "observe console --level error --since last_action")
	u.has(errors, "error: Uncaught TypeError: Cannot read properties of null (reading 'total')\n  at pay (page",
		"Uncaught (in promise) RangeError: too much", "status of 500")
	u.lacks(errors, "Ada")

	u.eval(`for (let i = 1; i <= 700; i++) console.log(i)`)
	logs := decode[catalog.Logs](u, "observe console --limit 0").Logs
	if len(logs) != 500 || logs[499].Message != "700" {
		t.Errorf("%d are kept", len(logs))
	}
	u.eval(`for (let i = 1; i <= 400; i++) console.log("x".repeat(100000))`)
	captured := u.do("observe console --limit 0 --json")
	if len(captured) > 1100<<10 || len(u.do("observe console")) > catalog.DefaultBudget {
		t.Errorf("%d bytes are kept", len(captured))
	}
	u.do("browser clear-capture console")
	u.equal(u.do("observe console"), "no messages")
}

func TestTrafficAndResponses(t *testing.T) {
	u := newUser(t)
	u.site.Mux.HandleFunc("/api/flights", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"rows":[{"id":9007199254740993,"price":250},{"id":2,"price":400}]}`)
	})
	u.site.Mux.Handle("/moved", http.RedirectHandler("/api/flights", http.StatusFound))
	u.open(`<button onclick="fetch('/moved').then((r) => r.json());
		fetch('/status?code=404&body=Gone', {method: 'POST'})">Load</button><img src="/status?code=200">`)
	u.do("act click @Load")
	listed := decode[catalog.Traffic](u, "observe network --since last_action --resource-type fetch")
	if listed.Count != 3 {
		t.Fatalf("%+v", listed)
	}
	u.has(u.do("observe network"), "document GET", "image GET", "/moved → 302",
		"/api/flights → 200 application/json 67 bytes")
	u.lacks(u.do("observe network --method post"), "GET")
	u.equal(u.do("observe json /status?code=404"), `"Gone"`)
	u.refused("BAD_REQUEST", "observe json /status?code=404 a.b")
	u.refused("NOT_FOUND", "observe json r999999")
	u.refused("NOT_FOUND", "observe json /moved")

	// A response body can still be read after its page has gone.
	id := decode[catalog.Traffic](u, "observe network /api/*").Traffic[0].ID
	u.do("browser open", u.site.Other+"/status?code=200&body=Elsewhere")
	u.equal(u.do("observe json", id, "rows[?price < 300].id"), "[9007199254740993]")
	u.equal(u.do("observe json --view schema"), `{"rows":[{"id":"number","price":"number"}]}`)
	u.equal(u.run(`{"a":[1,2,3]}`, "observe", "json", "-", "a", "--limit", "2").stdout,
		"[1,2]\n… 2 of 3 items: narrow the path, or raise limit and budget")

	u.eval(`for (let i = 1; i <= 260; i++) await fetch("/report?e=" + i, {method: "POST", body: "x".repeat(60000)})`)
	captured := decode[catalog.Traffic](u, "observe network --limit 0")
	if captured.Count > 70 || !strings.HasSuffix(captured.Traffic[captured.Count-1].URL, "=260") {
		t.Errorf("%d are kept", captured.Count)
	}
	u.do("browser clear-capture")
	u.equal(u.do("observe network"), "no requests")
}

// serveEvents returns a handler that sends server-sent events in the given chunks. The stream stays open unless the
// query has "end".
func serveEvents(parts ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for _, part := range parts {
			_, _ = io.WriteString(w, part)
			w.(http.Flusher).Flush()
		}
		if !r.URL.Query().Has("end") {
			<-r.Context().Done()
		}
	}
}

func TestStreams(t *testing.T) {
	u := newUser(t)
	u.site.Mux.HandleFunc("/events",
		serveEvents("event: tick\r\ndata: {\"n\"", ":1}\r\n\r\n: comment\n\ndata: two\ndata: lines\n\n"))
	u.site.Mux.HandleFunc("/socket", func(w http.ResponseWriter, r *http.Request) {
		socket, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		for {
			kind, data, err := socket.Read(r.Context())
			if err != nil || socket.Write(r.Context(), kind, data) != nil {
				return
			}
		}
	})
	u.open(`<script>const socket = new WebSocket("ws://" + location.host + "/socket");
		socket.onopen = () => { socket.send('{"price":7}'); socket.send(new Uint8Array([1, 2, 3])) };
		new EventSource("/events?native"); fetch("/events?fetched").then((r) => r.text());
		fetch("/events?end").then((r) => r.text())</script>`)
	streams := []string{
		"/socket, open, 4 messages",
		"?native, open, 2 messages",
		"?fetched, open, 2 messages",
		"?end, closed, 2 messages",
	}
	for _, want := range streams {
		u.repeatUntil(want, "observe streams")
	}
	for _, stream := range []string{"native", "fetched", "?end"} {
		u.equal(u.do("observe messages", stream, "[*]['event','data']"), `["tick",{"n":1},"message","two\nlines"]`)
	}
	u.equal(u.do("observe messages socket '[?direction == received].data'"), `[{"price":7},"AQID"]`)
	u.refused("NOT_FOUND", "observe messages s999999")

	u.eval(`for (let i = 1; i <= 400; i++) socket.send(i)`)
	u.repeatUntil("804 messages", "observe streams --type websocket")
	captured := decode[catalog.Queried](u, "observe messages --limit 1")
	if captured.MatchCount != 500 || !strings.Contains(string(captured.Data), `"data":400`) {
		t.Errorf("%d are kept, the last %s", captured.MatchCount, captured.Data)
	}
	u.do("browser open about:blank")
	u.equal(u.do("observe streams --active-only"), "no streams")
}

func TestHAR(t *testing.T) {
	u := newHostOwner(t)
	u.site.Mux.HandleFunc("/login", func(w http.ResponseWriter, _ *http.Request) {
		w.Header()["Set-Cookie"] = []string{"sid=hush1; HttpOnly", "other=hush2"}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"user":"ada","access_token":"hush3"}`)
	})
	u.site.Mux.Handle("/moved", http.RedirectHandler("/login?a[]={1}|2", http.StatusFound))
	u.open(`<img src="http://absent.invalid/x.png">`)
	u.eval(`await fetch("/login?token=hush4",
		{method: "POST", body: new URLSearchParams({user: "ada", password: "hush5"})});
		await fetch("/moved", {headers: {Authorization: "Bearer hush6", "X-Api-Key": "hush7"}}); await fetch("/hang")`)
	u.has(u.do("observe har clean.har"), "clean.har (")
	u.do("observe har whole.har --include-secrets")
	for _, file := range []string{"clean.har", "whole.har"} {
		u.equal(u.node("testdata/check-har.mjs", file), "valid")
	}
	u.lacks(u.read("clean.har"), "hush")
	u.has(u.read("clean.har"), `\"user\":\"ada\"`, `{"name":"sid","value":"REDACTED"}`, "ERR_NAME_NOT_RESOLVED",
		`"status":302`)
	u.has(u.read("whole.har"), `{"name":"sid","value":"hush1"}`, "sid=hush1; other=hush2", "hush3", "hush4", "hush5",
		"Bearer hush6")

	var inline struct{ Log struct{ Entries []any } }
	err := json.Unmarshal([]byte(u.do(`browser call export_har '{"pattern":"/login","limit":1}'`)), &inline)
	if err != nil || len(inline.Log.Entries) != 1 {
		t.Error(inline, err)
	}
	u.write("bad.har", `{"log":{"version":"1.2"}}`)
	u.has(u.node("testdata/check-har.mjs", "bad.har"), "must have required property")
}
