package mcp

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"gateway/libs/catalog"
	"gateway/libs/client/clienttest"
	"gateway/libs/home"
)

// echoHost answers every call with one mark, whose text is the call's session, tool and arguments.
func echoHost(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	text := fmt.Sprintf("%s %s %s", r.Header.Get(catalog.SessionHeader), path.Base(r.URL.Path), body)
	_ = json.NewEncoder(w).Encode(catalog.Found{Status: catalog.Status{OK: true}, Count: 1, Total: 1, Body: text})
}

func startServer(t *testing.T, options Options) *server {
	t.Helper()
	s, err := newServer(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.connections.cleanups.Wait)
	return s
}

// connect adds an MCP client named "editor" to a server, in memory.
func connect(t *testing.T, s *server) *sdk.ClientSession {
	t.Helper()
	serverEnd, clientEnd := sdk.NewInMemoryTransports()
	if _, err := s.Connect(t.Context(), serverEnd, nil); err != nil {
		t.Fatal(err)
	}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "editor"}, nil).Connect(t.Context(), clientEnd, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

func callTool(t *testing.T, session *sdk.ClientSession, name, arguments string) (text string, isError bool) {
	t.Helper()
	result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
	if err != nil {
		t.Fatal(err)
	}
	return result.Content[0].(*sdk.TextContent).Text, result.IsError
}

func listedTools(t *testing.T, session *sdk.ClientSession) []string {
	t.Helper()
	var names []string
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		names = append(names, tool.Name)
	}
	return names
}

func TestCalls(t *testing.T) {
	clienttest.StartHost(t, echoHost)
	session := connect(t, startServer(t, Options{Tools: "core", Session: "work"}))
	tests := []struct {
		name, tool, arguments string
		want                  string
		wantError             bool
	}{
		{
			"a listed tool",
			"find",
			`{"name":"Pay"}`,
			"<page_content>\nwork find {\"name\":\"Pay\"}\n</page_content>",
			false,
		},
		{"through call_tool", "call_tool", `{"name":"find","arguments":{"tag":"a"}}`, `work find {"tag":"a"}`, false},
		{"an unlisted tool", "list_downloads", `{}`, "no downloads", false},
		{"a mistyped tool", "obsreve", `{}`, "did you mean observe", true},
		{"a call of the person's", "set_secret", `{}`, "UNKNOWN_TOOL", true},
		{"help for a tool", "help", `{"tool":"press_key"}`, "key (string; required)", false},
		{"help for a category", "help", `{"category":"tabs"}`, "new_tab: ", false},
		{"help for no such category", "help", `{"category":"tbas"}`, "BAD_REQUEST", true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			text, isError := callTool(t, session, test.tool, test.arguments)
			if !strings.Contains(text, test.want) || isError != test.wantError {
				t.Errorf("got %q, isError %v; want %q, %v", text, isError, test.want, test.wantError)
			}
		})
	}
}

func TestEachClientGetsASessionOfItsOwn(t *testing.T) {
	clienttest.StartHost(t, echoHost)
	s := startServer(t, Options{Tools: "core"})
	for _, want := range []string{"editor-1 find", "editor-2 find"} {
		if text, _ := callTool(t, connect(t, s), "find", `{}`); !strings.Contains(text, want) {
			t.Errorf("got %q, want %q", text, want)
		}
	}
}

func TestTheVideoToolsFollowThePersonsSwitch(t *testing.T) {
	dir := clienttest.StartHost(t, echoHost)
	s := startServer(t, Options{Tools: "all"})
	if got, want := len(listedTools(t, connect(t, s))), len(catalog.All())+2; got != want {
		t.Errorf("%d tools are listed, want %d", got, want)
	}
	if err := os.WriteFile(dir.Path(home.ConfigFile), []byte("[switches]\nrecording = \"deny\"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if slices.Contains(listedTools(t, connect(t, s)), "record_start") {
		t.Error("record_start is still listed")
	}
}

func TestAReplyTooLargeForClientsBecomesAnError(t *testing.T) {
	huge := &catalog.MessageResult{Status: catalog.Status{OK: true}, Message: strings.Repeat("a", maxReplyBytes+1)}
	result := toToolResult(huge)
	if text := result.Content[0].(*sdk.TextContent).Text; !result.IsError || !strings.Contains(text, "at most 4 MiB") {
		t.Errorf("got %.100q, isError %v", text, result.IsError)
	}
}

func TestHTTPGuards(t *testing.T) {
	handler := startServer(t, Options{Tools: "core"}).httpHandler(8931, "secret", "the test")
	tests := []struct {
		name   string
		change func(*http.Request)
		want   int
	}{
		{"a valid request reaches the protocol", func(*http.Request) {}, http.StatusMethodNotAllowed},
		{"a wrong token", func(r *http.Request) { r.Header.Set("Authorization", "Bearer x") }, http.StatusUnauthorized},
		{"a web page", func(r *http.Request) { r.Header.Set("Origin", "null") }, http.StatusForbidden},
		{"a rebound name", func(r *http.Request) { r.Host = "evil.example:8931" }, http.StatusForbidden},
		{"a large body", func(r *http.Request) { r.ContentLength = 9 << 20 }, http.StatusRequestEntityTooLarge},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			request := httptest.NewRequest(http.MethodPut, "http://127.0.0.1:8931/mcp", nil)
			request.Header.Set("Authorization", "Bearer secret")
			test.change(request)
			response := httptest.NewRecorder()
			handler(response, request)
			if response.Code != test.want {
				t.Errorf("got %d %s, want %d", response.Code, response.Body, test.want)
			}
		})
	}
}

func TestOnlyLoopbackIsServed(t *testing.T) {
	for address, want := range map[string]string{
		"8931": "8931", ":8931": "8931", "localhost:8931": "8931", "127.0.0.1:0": "0",
		"0.0.0.0:8931": "", "[::]:80": "",
	} {
		if got, err := loopbackPort(address); got != want || (err == nil) != (want != "") {
			t.Errorf("loopbackPort(%q) = %q, %v; want %q", address, got, err, want)
		}
	}
}
