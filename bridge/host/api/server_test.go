package api

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gateway/bridge/host/hosttest"
	"gateway/bridge/host/tools"
	"gateway/bridge/person/pairing"
	"gateway/bridge/security/policy"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// fixture is a Server whose dispatcher is the fixture itself. It remembers the calls that get through.
type fixture struct {
	*hosttest.Env
	server *Server
	calls  []tools.Call
	// handle, if set, produces each call's result.
	handle func() (catalog.Result, error)
	stops  []bool
	inUse  bool
}

func (f *fixture) Dispatch(_ context.Context, call tools.Call, _ *catalog.Entry, _ []byte) (catalog.Result, error) {
	f.calls = append(f.calls, call)
	if f.handle != nil {
		return f.handle()
	}
	return &catalog.MessageResult{Message: "done"}, nil
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{Env: hosttest.New(t, "")}
	personCall := func(ctx context.Context, call tools.Call, args []byte) (catalog.Result, error) {
		return f.Dispatch(ctx, call, nil, args)
	}
	f.server = &Server{
		Port:                4000,
		Token:               "agent-token",
		PersonKey:           "person-key",
		Dispatcher:          f,
		PersonCalls:         tools.Table{"confirm": personCall},
		Sessions:            f.Manager,
		Supervisor:          f.Supervisor,
		Policy:              f.Policy,
		Redactor:            f.Redactor,
		Remotes:             &pairing.Remotes{},
		PauseBackgroundJobs: func() func() { return func() {} },
		InUse:               func() bool { return f.inUse },
		Stop:                func(requested bool) { f.stops = append(f.stops, requested) },
	}
	f.server.Remotes.Policy = f.Policy
	return f
}

type headers = map[string]string

// newRequest returns a request for a line such as "POST /v1/stop". It is served in memory, and uses no socket.
func newRequest(line, token string, extra headers) *http.Request {
	method, path, _ := strings.Cut(line, " ")
	r := httptest.NewRequest(method, "http://127.0.0.1:4000"+path, nil)
	r.Host = cmp.Or(extra["Host"], r.Host)
	if token != "" {
		r.Header.Set("Authorization", "Bearer "+token)
	}
	for name, value := range extra {
		r.Header.Set(name, value)
	}
	return r
}

func serve(handler http.HandlerFunc, r *http.Request) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	handler(w, r)
	return w
}

const (
	callTool   = "POST /v1/tools/list_tabs"
	callPerson = "POST /v1/person/confirm"
)

func TestGuards(t *testing.T) {
	f := newFixture(t)
	for _, tc := range []struct {
		name, line, token string
		headers           headers
		want              int
	}{
		{"a tool", callTool, "agent-token", nil, 200},
		{"the host as localhost", callTool, "agent-token", headers{"Host": "localhost:4000"}, 200},
		{"another host name", callTool, "agent-token", headers{"Host": "rebound.test:4000"}, 403},
		{"another port", callTool, "agent-token", headers{"Host": "127.0.0.1:4001"}, 403},
		{"a page's Origin", callTool, "agent-token", headers{"Origin": "http://127.0.0.1:4000"}, 403},
		{"a browser's fetch", callTool, "agent-token", headers{"Sec-Fetch-Site": "none"}, 403},
		{"health from a page", "GET /health", "", headers{"Origin": "null"}, 403},
		{"no token", callTool, "", nil, 401},
		{"a wrong token", callTool, "agent-token2", nil, 401},
		{"the person's key for a tool", callTool, "person-key", nil, 401},
		{"the person's call", callPerson, "person-key", nil, 200},
		{"the person's call by an agent", callPerson, "agent-token", nil, 401},
		{"the person's call as a tool", "POST /v1/tools/confirm", "agent-token", nil, 404},
		{"an unknown call of the person's", "POST /v1/person/list_tabs", "person-key", nil, 404},
		{"stop without a token", "POST /v1/stop", "", nil, 401},
		{"a tool by GET", "GET /v1/tools/list_tabs", "agent-token", nil, 404},
		{"a bad session name", callTool, "agent-token", headers{catalog.SessionHeader: "../x"}, 400},
		{"a badly encoded folder", callTool, "agent-token", headers{catalog.FolderHeader: "/100%"}, 400},
	} {
		f.calls = nil
		f.Audit.Reset()
		w := serve(f.server.ServeHTTP, newRequest(tc.line, tc.token, tc.headers))
		if w.Code != tc.want || (len(f.calls) > 0) != (tc.want == 200) {
			t.Errorf("%s: status %d after %d calls, want %d: %s", tc.name, w.Code, len(f.calls), tc.want, w.Body)
		}
		if isStranger := tc.want == 401 || tc.want == 403; isStranger != (f.Audit.Len() > 0) {
			t.Errorf("%s: audit log = %q", tc.name, f.Audit)
		}
	}
	if len(f.stops) > 0 {
		t.Error("a refused request stopped the host")
	}
	if w := serve(f.server.ServeHTTP, newRequest("GET /health", "", nil)); w.Code != 200 {
		t.Errorf("health without a token: status %d, want 200", w.Code)
	}
}

func TestBodyLimit(t *testing.T) {
	f := newFixture(t)
	body := make([]byte, catalog.MaxArgsBytes+1)
	for _, tc := range []struct {
		name           string
		size, declared int64
		want           int
	}{
		{"at the limit", catalog.MaxArgsBytes, catalog.MaxArgsBytes, 200},
		{"over it, undeclared", catalog.MaxArgsBytes + 1, -1, 400},
		{"declared to be over it", 2, catalog.MaxArgsBytes + 1, 400},
	} {
		r := newRequest(callTool, "agent-token", nil)
		r.Body = io.NopCloser(bytes.NewReader(body[:tc.size]))
		r.ContentLength = tc.declared
		w := serve(f.server.ServeHTTP, r)
		if closed := w.Header().Get("Connection") == "close"; w.Code != tc.want || closed != (tc.want == 400) {
			t.Errorf("%s: status %d, connection closed %v; want %d", tc.name, w.Code, closed, tc.want)
		}
	}
}

func TestHeadersDescribeTheCall(t *testing.T) {
	f := newFixture(t)
	serve(f.server.ServeHTTP, newRequest(callTool, "agent-token", headers{
		catalog.SessionHeader:  "shop",
		catalog.IsolatedHeader: "1",
		catalog.FolderHeader:   "/my%20work",
		catalog.RootHeader:     "/data",
		catalog.TypedHeader:    "1",
	}))
	call := f.calls[0]
	if want := (policy.Caller{Session: "shop", Isolated: true}); call.Session.Caller != want {
		t.Errorf("caller = %+v, want %+v", call.Session.Caller, want)
	}
	want := policy.Folders{Work: "/my work", Roots: []string{"/data"}, Typed: true}
	if !reflect.DeepEqual(call.Folders, want) {
		t.Errorf("folders = %+v, want %+v", call.Folders, want)
	}
}

func TestRemoteAgents(t *testing.T) {
	f := newFixture(t)
	granted := f.Session("granted", 0)
	scope := catalog.PairArgs{Domains: []string{"a.test"}}
	paired, err := f.server.Remotes.Issue(t.Context(), f.Manager, granted, scope)
	if err != nil {
		t.Fatal(err)
	}
	impersonation := headers{catalog.SessionHeader: "other", catalog.FolderHeader: "/", catalog.TypedHeader: "1"}
	for _, tc := range []struct {
		name, line, token string
		headers           headers
		want              int
	}{
		{"a page tool", "POST /v1/tools/observe", paired.Token, nil, 200},
		{"through a tunnel", callTool, paired.Token, headers{"Host": "tunnel.test"}, 200},
		{"with headers for another session", callTool, paired.Token, impersonation, 200},
		{"scripts", "POST /v1/tools/evaluate_javascript", paired.Token, nil, 403},
		{"cookies", "POST /v1/tools/cookies", paired.Token, nil, 403},
		{"files", "POST /v1/tools/read_download", paired.Token, nil, 403},
		{"an unknown tool", "POST /v1/tools/nothing", paired.Token, nil, 403},
		{"the person's call", callPerson, paired.Token, nil, 403},
		{"stop", "POST /v1/stop", paired.Token, nil, 403},
		{"GET", "GET /v1/tools/observe", paired.Token, nil, 403},
		{"from a page", callTool, paired.Token, headers{"Origin": "https://a.test"}, 403},
		{"the local token", callTool, "agent-token", nil, 401},
		{"no token", callTool, "", nil, 401},
	} {
		f.calls = nil
		w := serve(f.server.ServeRemote, newRequest(tc.line, tc.token, tc.headers))
		if w.Code != tc.want || (len(f.calls) > 0) != (tc.want == 200) {
			t.Errorf("%s: status %d after %d calls, want %d: %s", tc.name, w.Code, len(f.calls), tc.want, w.Body)
		}
		for _, call := range f.calls {
			if call.Session != granted || !reflect.ValueOf(call.Folders).IsZero() {
				t.Errorf("%s: ran in session %s with folders %+v", tc.name, call.Session.Name, call.Folders)
			}
		}
	}
	if w := serve(f.server.ServeHTTP, newRequest(callTool, paired.Token, nil)); w.Code != 401 {
		t.Errorf("the remote token on the main listener: status %d, want 401", w.Code)
	}
	if err := f.server.Remotes.Revoke(paired.ID); err != nil {
		t.Fatal(err)
	}
	if w := serve(f.server.ServeRemote, newRequest(callTool, paired.Token, nil)); w.Code != 401 {
		t.Errorf("a revoked token: status %d, want 401", w.Code)
	}
	if err := granted.RefuseIfConfined("a file"); err != nil {
		t.Errorf("the session is still confined after the revocation: %v", err)
	}
}

func TestReplies(t *testing.T) {
	f := newFixture(t)
	f.Redactor.AddKey("sk-0123456789abcdef")
	leaky := &catalog.MessageResult{Message: "sk-0123456789abcdef"}
	timedOut := problem.New(problem.Timeout, "too slow")
	for _, tc := range []struct {
		name     string
		handle   func() (catalog.Result, error)
		want     int
		contains string
	}{
		{"a failure", func() (catalog.Result, error) { return nil, timedOut }, 400, "TIMEOUT"},
		{
			"an ended wait",
			func() (catalog.Result, error) { return &catalog.MessageResult{}, timedOut },
			200,
			`"evidence":true`,
		},
		{"a panic", func() (catalog.Result, error) { panic("on purpose") }, 500, "list_tabs failed: on purpose"},
		{"a secret", func() (catalog.Result, error) { return leaky, nil }, 200, `"ok":true`},
	} {
		f.handle = tc.handle
		w := serve(f.server.ServeHTTP, newRequest(callTool, "agent-token", nil))
		body := w.Body.String()
		if w.Code != tc.want || !strings.Contains(body, tc.contains) || strings.Contains(body, "0123456789") {
			t.Errorf("%s: got %d %s, want %d with %s", tc.name, w.Code, body, tc.want, tc.contains)
		}
	}
}

func TestRetiring(t *testing.T) {
	f := newFixture(t)
	retire := func() { serve(f.server.ServeHTTP, newRequest("POST /v1/retire", "agent-token", nil)) }
	f.handle = func() (catalog.Result, error) {
		retire()
		return nil, nil
	}
	serve(f.server.ServeHTTP, newRequest(callTool, "agent-token", nil))
	if len(f.stops) > 0 {
		t.Fatal("the host retired during a call")
	}
	f.inUse = true
	retire()
	if len(f.stops) > 0 {
		t.Fatal("the host retired while the person was using it")
	}
	f.inUse = false
	retire()
	if !slices.Equal(f.stops, []bool{false}) {
		t.Fatalf("stops = %v, want one that keeps the sessions", f.stops)
	}
	w := serve(f.server.ServeHTTP, newRequest(callTool, "agent-token", nil))
	if w.Header().Get(catalog.LeavingHeader) == "" || len(f.calls) != 1 {
		t.Errorf("a stopping host took a call, or did not send it on to the next host: %s", w.Body)
	}
}
