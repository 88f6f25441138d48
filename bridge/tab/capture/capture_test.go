package capture

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"gateway/bridge/tab/page/pagetest"
)

const shop = "https://shop.example/"

// newLog returns a log that is attached to a fake browser.
func newLog(t *testing.T) (*Log, *pagetest.Browser) {
	log := New()
	return log, pagetest.New(t, log)
}

func sendRequest(b *pagetest.Browser, method, url, postData string) {
	b.Emit("Network.requestWillBeSent", `{"requestId": "1", "type": "Fetch", "timestamp": 10,
		"request": {"method": %q, "url": %q, "postData": %q, "hasPostData": %t}}`,
		method, url, postData, postData != "")
}

func sendResponse(b *pagetest.Browser, fields string) {
	b.Emit(
		"Network.responseReceived",
		`{"requestId": "1", "type": "Fetch", "timestamp": 10.25, "response": {%s}}`,
		fields,
	)
}

func TestBufferEvictsItsOldestItems(t *testing.T) {
	for name, c := range map[string]struct {
		// Each item is its own size. The item 2 then grows by growth.
		added  []int
		growth int
		want   []int
	}{
		"within the limits": {added: []int{1, 2, 7}, want: []int{1, 2, 7}},
		"too many items":    {added: []int{1, 2, 3, 4}, want: []int{2, 3, 4}},
		"too many bytes":    {added: []int{1, 2, 9}, want: []int{9}},
		"an item grows":     {added: []int{1, 2, 3}, growth: 5, want: []int{2, 3}},
		"an oversized item": {added: []int{1, 11}, growth: 5},
	} {
		b := buffer[int]{maxItems: 3, maxBytes: 10}
		for _, item := range c.added {
			b.add(item, item)
		}
		b.grow(2, c.growth)
		if !slices.Equal(b.items, c.want) {
			t.Errorf("%s: items = %v, want %v", name, b.items, c.want)
		}
	}
}

func TestConsoleCalls(t *testing.T) {
	text := func(value string) string { return fmt.Sprintf(`{"type": "string", "value": %q}`, value) }
	const (
		seven  = `{"type": "number", "value": 7}`
		object = `{"type": "object", "preview": {"overflow": true,
			"properties": [{"name": "a", "type": "string", "value": "x"}]}}`
		array = `{"type": "object", "subtype": "array", "preview": {"subtype": "array",
			"properties": [{"name": "0", "type": "number", "value": "1"}]}}`
		thrown = `{"type": "object", "subtype": "error", "description": "Error: no\n    at origin (http://h/a.js:1:1)"}`
	)
	for name, c := range map[string]struct {
		call string
		args []string
		// want is the level, the message and the stack.
		want string
	}{
		"several arguments":    {"log", []string{text("n ="), seven}, "log|n = 7|"},
		"format specifiers":    {"info", []string{text("%d of %s"), seven}, "info|7 of %s|"},
		"a style":              {"warning", []string{text("%cBig"), text("color: red")}, "warning|Big|"},
		"objects":              {"debug", []string{object, array}, `debug|{a: "x", …} [1]|`},
		"a failed assertion":   {"assert", []string{text("no")}, "error|no| b.js:5"},
		"an Error's stack":     {"error", []string{thrown}, "error|Error: no|origin http://h/a.js:1"},
		"words after an Error": {"error", []string{thrown, text("in Cart")}, "error|Error: no\nin Cart|origin http://h/a.js:1"},
	} {
		t.Run(name, func(t *testing.T) {
			log, b := newLog(t)
			b.Emit("Runtime.consoleAPICalled",
				`{"type": %q, "args": [%s], "stackTrace": {"callFrames": [{"url": "b.js", "lineNumber": 4}]}}`,
				c.call, strings.Join(c.args, ","))
			logged := log.Console()[0]
			stack := ""
			for _, frame := range logged.Frames {
				stack += fmt.Sprintf("%s %s:%d", frame.Function, frame.URL, frame.Line+1)
			}
			if got := logged.Level + "|" + logged.Message + "|" + stack; got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestRequestOutcomes(t *testing.T) {
	for name, c := range map[string]struct {
		method, response, netError string
		wantBody                   bool
		wantError                  string
	}{
		"a body":            {method: "GET", response: `"status": 200`, wantBody: true},
		"HEAD":              {method: "HEAD", response: `"status": 200`},
		"no content":        {method: "GET", response: `"status": 204`},
		"zero length":       {method: "GET", response: `"status": 200, "headers": {"content-length": "0"}`},
		"no response":       {method: "GET", netError: "net::ERR_ABORTED", wantError: "net::ERR_ABORTED"},
		"an abandoned body": {method: "GET", response: `"status": 200`, netError: "net::ERR_ABORTED", wantBody: true},
	} {
		t.Run(name, func(t *testing.T) {
			log, b := newLog(t)
			sendRequest(b, c.method, shop, "")
			if c.response != "" {
				sendResponse(b, c.response)
			}
			if c.netError != "" {
				b.Emit("Network.loadingFailed", `{"requestId": "1", "errorText": %q}`, c.netError)
			}
			got := log.Requests()[0]
			if got.HasBody != c.wantBody || got.Error != c.wantError {
				t.Errorf("body = %v and error = %q, want %v and %q", got.HasBody, got.Error, c.wantBody, c.wantError)
			}
		})
	}
}

func TestEachHopOfARedirectHasItsOwnHeaders(t *testing.T) {
	log, b := newLog(t)
	const wireHeaders = `{"requestId": "1", "headers": {"Cookie": %q}}`
	b.Emit("Network.requestWillBeSentExtraInfo", wireHeaders, "first")
	sendRequest(b, "GET", shop+"old", "")
	b.Emit("Network.requestWillBeSent",
		`{"requestId": "1", "request": {"url": %q}, "redirectResponse": {"status": 302}}`, shop+"new")
	b.Emit("Network.requestWillBeSentExtraInfo", wireHeaders, "second")
	sendResponse(b, `"status": 200`)
	var got []string
	for _, e := range log.Requests() {
		got = append(got, fmt.Sprintf("%s %d %s", e.URL, e.HTTPStatus, e.requestHeaders["Cookie"]))
	}
	if want := []string{shop + "old 302 first", shop + "new 200 second"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEventsOfAFetchedStream(t *testing.T) {
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	for name, c := range map[string]struct {
		// The first chunk arrived before the log asked for the stream's bytes.
		chunks []string
		want   []string
	}{
		"two events":          {[]string{"data: a\n\nevent: tick\ndata: b\n\n"}, []string{"message a", "tick b"}},
		"several data lines":  {[]string{"data: a\ndata:b\n\n"}, []string{"message a\nb"}},
		"split over chunks":   {[]string{"da", "ta: a\r\n\r", "\n"}, []string{"message a"}},
		"a comment":           {[]string{": keep alive\n\n"}, nil},
		"an unfinished event": {[]string{"data: a\n"}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				log, b := newLog(t)
				b.Reply("Network.streamResourceContent", `{"bufferedData": "`+encode(c.chunks[0])+`"}`)
				sendResponse(b, `"mimeType": "text/event-stream"`)
				for _, chunk := range c.chunks[1:] {
					b.Emit("Network.dataReceived", `{"requestId": "1", "data": %q}`, encode(chunk))
				}
				synctest.Wait()
				messages, err := log.Messages("")
				var got []string
				for _, message := range messages {
					got = append(got, message.Event+" "+message.Data)
				}
				if !slices.Equal(got, c.want) || err != nil {
					t.Errorf("got %q, %v, want %q", got, err, c.want)
				}
			})
		})
	}
}

func TestWebSocketsAreFoundByIDOrURL(t *testing.T) {
	log, b := newLog(t)
	for _, name := range []string{"chat", "prices0"} {
		b.Emit("Network.webSocketCreated", `{"requestId": %q, "url": "wss://shop.example/%[1]s"}`, name)
		b.Emit("Network.webSocketFrameSent", `{"requestId": %q, "response": {"payloadData": %[1]q}}`, name)
	}
	for name, want := range map[string]string{log.Streams()[0].ID: "chat", "prices": "prices0"} {
		if got, err := log.Messages(name); len(got) != 1 || got[0].Data != want {
			t.Errorf("messages of %q = %v, %v, want only %q", name, got, err, want)
		}
	}
	if got, err := log.Messages("s0"); err == nil {
		t.Errorf("an unknown ID was taken for part of a URL, and gave %v", got)
	}

	b.Emit("Network.webSocketClosed", `{"requestId": "chat"}`)
	log.Clear("streams")
	if left := log.Streams(); len(left) != 1 || left[0].Closed || left[0].MessageCount != 0 {
		t.Errorf("streams after clearing = %+v, want only the open one, with no messages", left)
	}
}

func TestHARRedactsCredentialsUnlessAsked(t *testing.T) {
	log, b := newLog(t)
	b.Reply("Network.getResponseBody", `{"body": "{\"access_token\":\"in-response\",\"total\":5}"}`)
	sendRequest(b, "POST", shop+"login?api_key=in-query&page=2", "password=in-body&card=4111111111111111")
	b.Emit("Network.requestWillBeSentExtraInfo", `{"requestId": "1", "headers": {"cookie": "id=in-cookie"}}`)
	sendResponse(b, `"status": 200, "headers": {"set-cookie": "a=in-set-cookie\nb=2"}`)
	for _, withSecrets := range []bool{false, true} {
		har, err := json.Marshal(HAR(t.Context(), log.Requests(), withSecrets))
		if err != nil {
			t.Fatal(err)
		}
		for _, secret := range strings.Fields("in-query in-body 4111111111111111 in-cookie in-set-cookie in-response") {
			if got := strings.Contains(string(har), secret); got != withSecrets {
				t.Errorf("with secrets = %v, the file has %q = %v", withSecrets, secret, got)
			}
		}
		for _, want := range []string{`{"name":"page","value":"2"}`, `"wait":250`, `\"total\":5`, `{"name":"b",`} {
			if !strings.Contains(string(har), want) {
				t.Errorf("the file lacks %s: %s", want, har)
			}
		}
	}
}

func TestAsURI(t *testing.T) {
	for address, want := range map[string]string{
		shop + "a%20b?q=1&r=2#top": shop + "a%20b?q=1&r=2#top",
		shop + "?a[]={1}|100%":     shop + "?a%5B%5D=%7B1%7D%7C100%25",
		"http://[::1]:8080/[x]":    "http://[::1]:8080/%5Bx%5D",
	} {
		if got := asURI(address); got != want {
			t.Errorf("asURI(%q) = %q, want %q", address, got, want)
		}
	}
}

func TestExceptionsAndTheBrowsersOwnMessages(t *testing.T) {
	const thrown, logged = "Runtime.exceptionThrown", "Log.entryAdded"
	for name, c := range map[string]struct{ method, params, want string }{
		"an exception without a value": {thrown, `{"exceptionDetails": {"text": "Uncaught"}}`, "error: Uncaught"},
		"a text that repeats the value": {
			thrown,
			`{"exceptionDetails": {"text": "Uncaught Error: no", "exception": {"description": "Error: no"}}}`,
			"error: Uncaught Error: no",
		},
		"a message with a URL": {
			logged, `{"entry": {"level": "error", "text": "404", "url": "/a"}}`, "error: 404 · /a",
		},
		"a message without a URL": {logged, `{"entry": {"level": "verbose", "text": "slow"}}`, "debug: slow"},
		"a missing favicon":       {logged, `{"entry": {"level": "error", "text": "404", "url": "/favicon.ico"}}`, ""},
	} {
		log, b := newLog(t)
		b.Emit(c.method, "%s", c.params)
		got := ""
		for _, entry := range log.Console() {
			got += entry.Level + ": " + entry.Message
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
