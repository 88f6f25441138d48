package browser

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
)

// serve returns the URL of a loopback server that gives every request the same response.
func serve(t *testing.T, status int, body string) *url.URL {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
	t.Cleanup(server.Close)
	address, err := url.Parse(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	return address
}

func TestParseAddress(t *testing.T) {
	// An empty want stands for an error.
	tests := []struct{ name, address, want string }{
		{"port", "9222", "http://127.0.0.1:9222"},
		{"colon and port", " :9222 ", "http://127.0.0.1:9222"},
		{"host and port", "box.test:9222", "http://box.test:9222"},
		{"URL", "ws://box.test/devtools/browser/1", "ws://box.test/devtools/browser/1"},
		{"other scheme", "ftp://box.test", ""},
		{"no host", "http://", ""},
	}
	for _, test := range tests {
		got := ""
		if parsed, err := parseAddress(test.address, "http", "ws"); err == nil {
			got = parsed.String()
		}
		if got != test.want {
			t.Errorf("%s: parseAddress(%q) = %q, want %q", test.name, test.address, got, test.want)
		}
	}
}

func TestFetchSocketPath(t *testing.T) {
	tests := []struct {
		name       string
		status     int
		body, want string
	}{
		{"a browser", 200, `{"webSocketDebuggerUrl":"ws://inner.test/devtools/browser/7"}`, "/devtools/browser/7"},
		{"a browser without the page", 404, "", "/devtools/browser"},
		{"another server", 200, "<html>", ""},
	}
	for _, test := range tests {
		got, err := fetchSocketPath(t.Context(), serve(t, test.status, test.body))
		if got != test.want || (err != nil) != (test.want == "") {
			t.Errorf("%s: got %q, %v, want %q", test.name, got, err, test.want)
		}
	}
}

func TestHubStatus(t *testing.T) {
	tests := []struct {
		name          string
		status        int
		body, wantErr string
	}{
		{"a Grid with no free node", 200, `{"value":{"ready":false}}`, ""},
		{"another server", 200, `{}`, "the server there is not a Selenium Grid"},
		{"a Grid's error", 500, `{"value":{"message":"no nodes\nHost info: box"}}`, "HTTP 500 no nodes"},
	}
	for _, test := range tests {
		got := ""
		if err := (hub{serve(t, test.status, test.body)}).checkStatus(t.Context()); err != nil {
			got = err.Error()
		}
		if got != test.wantErr {
			t.Errorf("%s: error = %q, want %q", test.name, got, test.wantErr)
		}
	}
}

func TestProxySetting(t *testing.T) {
	tests := []struct {
		name, setting, wantServer string
		wantErr                   bool
	}{
		{name: "not set"},
		{name: "host and port", setting: "proxy.test:3128", wantServer: "http://proxy.test:3128"},
		{name: "with an account", setting: "https://ann:hunter2@proxy.test", wantServer: "https://proxy.test"},
		{name: "SOCKS with an account", setting: "socks5://ann:hunter2@proxy.test", wantErr: true},
		{name: "unknown scheme", setting: "ftp://ann:hunter2@proxy.test", wantErr: true},
		{name: "no host", setting: "http://ann:hunter2@", wantErr: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Setenv("GW_PROXY", test.setting)
			proxy, err := ProxySetting()
			if proxy.Server != test.wantServer || (err != nil) != test.wantErr {
				t.Errorf("got %q, %v, want %q", proxy.Server, err, test.wantServer)
			}
			shown := strings.Join(launchPlan{proxy: proxy}.agentArgs("profile", false), " ")
			if err != nil {
				shown = err.Error()
			}
			if strings.Contains(shown, "hunter2") {
				t.Errorf("the password is in %q", shown)
			}
		})
	}
}
