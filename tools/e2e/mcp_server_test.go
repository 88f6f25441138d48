package e2e

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"gateway/bridge/browsertest"
	"gateway/libs/catalog"
)

// The list of tools stays small, and help and call_tool reach the tools that the core set leaves out.
func TestMCPListsLittle(t *testing.T) {
	u := newUser(t)
	all, _ := u.connectMCP().listTools()
	if len(all) != len(catalog.All())+2 || all["click_mark"] != nil {
		t.Errorf("%d tools are listed", len(all))
	}
	cases := map[string]string{
		"observe":        "true <nil>",
		"navigate_to":    "false false",
		"act":            "false true",
		"context_delete": "false true",
	}
	for name, want := range cases {
		hints := all[name].Annotations
		destructive := "<nil>"
		if hints.DestructiveHint != nil {
			destructive = fmt.Sprint(*hints.DestructiveHint)
		}
		u.equal(fmt.Sprint(hints.ReadOnlyHint, " ", destructive), want)
	}

	c := u.connectMCP("--tools", "core")
	core, size := c.listTools()
	if len(core) != 10 || size > 8000 {
		t.Errorf("%d core tools in %d bytes", len(core), size)
	}
	guide := c.mustCall("help", nil)
	for name := range all {
		u.has(guide+" help call_tool", name)
		u.has(c.mustCall("help", args{"tool": name}), name+": ")
	}
	u.has(c.mustCall("help", args{"category": "network"}), "export_har: ", "include_secrets (boolean)")
	u.equal(c.mustCall("call_tool", args{"name": "evaluate_javascript", "arguments": args{"script": "6*7"}}), "42")
	u.equal(c.mustCall("evaluate_javascript", args{"script": "6*7"}), "42")
	badCalls := map[string]args{
		"UNKNOWN_TOOL: there is no tool \"screenshot\"\nhint: did you mean take_screenshot": {"name": "screenshot"},
		"did you mean markdown?": {"name": "observe", "arguments": `{"as": "markdwn"}`},
	}
	for want, call := range badCalls {
		text, ok := c.call("call_tool", call)
		u.has(text, want)
		if ok {
			t.Errorf("%v succeeded", call)
		}
	}
	text, _ := c.call("navigate", nil)
	u.has(text, "did you mean navigate_to")
}

func TestMCPServesItsResources(t *testing.T) {
	c := newUser(t).connectMCP()
	list, err := c.session.ListResources(t.Context(), nil)
	if err != nil || len(list.Resources) != 8 {
		t.Fatal(list, err)
	}
	all := c.do("mcp skill")
	for _, resource := range list.Resources {
		read, err := c.session.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: resource.URI})
		if err != nil || !strings.HasPrefix(resource.URI, "gateway://") || len(read.Contents[0].Text) < 400 {
			t.Fatalf("%s: %v, %v", resource.URI, read, err)
		}
		all += read.Contents[0].Text
	}
	c.has(all, "---\nname: gateway-browser\n", `"uri":"gateway://okf/partitions/selector-and-som"`)
	// Every snake_case name in the resources must be a tool or an argument.
	known := "call_tool last_action"
	for _, tool := range catalog.All() {
		known += fmt.Sprint(" ", tool.Name, tool.AllParams())
	}
	for _, name := range regexp.MustCompile("`([a-z]+_[a-z_]+)`").FindAllStringSubmatch(all, -1) {
		c.has(known, name[1])
	}
}

func TestMCPReportsProgressAndCancels(t *testing.T) {
	u := newUser(t)
	u.open(`<button onclick="log('clicked')">Go</button>`)
	progress := make(chan string, 100)
	c := u.connectMCPOver(&sdk.CommandTransport{
		Command: u.command(filepath.Join(binaries, "gw-mcp")),
	}, &sdk.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, note *sdk.ProgressNotificationClientRequest) {
			progress <- note.Params.Message
		},
	})
	// This call holds the tab for five minutes. The next is answered only if the host learns of the cancellation.
	params := &sdk.CallToolParams{
		Name:      "act",
		Arguments: args{"name": "Go", "await_conditions": args{"text": "never"}, "timeout_ms": 290_000},
	}
	params.SetProgressToken("mine")
	ctx, cancel := context.WithCancel(t.Context())
	go func() { _, _ = c.session.CallTool(ctx, params) }()
	u.has(<-progress, "act (")
	browsertest.Eventually(t, "the click", func() bool {
		return decode[catalog.Health](u, "browser status").LastActionAt > 0 && len(progress) > 1
	})
	cancel()
	var answered atomic.Bool
	go func() { answered.Store(u.try("observe").status == 0) }()
	browsertest.Eventually(t, "the tab being free", answered.Load)
}

func TestMCPSpeaksOnlyJSONAndExitsWithItsInput(t *testing.T) {
	u := newUser(t)
	server := u.command(filepath.Join(binaries, "gw-mcp"))
	input, _ := server.StdinPipe()
	output, _ := server.StdoutPipe()
	// Standard error is a full pipe that nobody reads, so any write to it blocks.
	unread, full, _ := os.Pipe()
	defer unread.Close()
	go func() { _, _ = full.Write(make([]byte, 1<<20)) }()
	server.Stderr = full
	if server.Start() != nil {
		t.Fatal("it did not start")
	}
	lines := bufio.NewScanner(output)
	ask := func(id int, method, params string) string {
		fmt.Fprintf(input, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", id, method, params)
		if !lines.Scan() || !json.Valid(lines.Bytes()) {
			t.Fatalf("it wrote %q", lines.Text())
		}
		return lines.Text()
	}
	reply := ask(1,
		"initialize", `{"protocolVersion":"2024-11-05","capabilities":{},"clientInfo":{"name":"raw","version":"1"}}`)
	u.has(reply, `"name":"gateway"`)
	u.has(ask(2, "tools/call", `{"name":"nothing"}`), `"isError":true`)
	reply = ask(3, "tools/call", `{"name":"wait_for","arguments":{"conditions":[{"text":"never"}`+
		`],"timeout_ms":290000},"_meta":{"progressToken":1}}`)
	u.has(reply, "notifications/progress")
	_ = input.Close()
	var exited atomic.Bool
	go func() { exited.Store(server.Wait() == nil) }()
	browsertest.Eventually(t, "its exit", exited.Load)
}

func TestFlightSearch(t *testing.T) {
	u := newUser(t)
	u.has(u.node("../../recipes/flight-search.mjs"), `option "Liverpool (LPL)"`, "+ ## HT 205", "PASS")
}

// serveMCP starts gw-mcp --http, and returns its URL.
func (u *user) serveMCP() string {
	server := u.command(filepath.Join(binaries, "gw-mcp"), "--http", "0")
	stderr, _ := server.StderrPipe()
	if err := server.Start(); err != nil {
		u.Fatal(err)
	}
	u.Cleanup(func() {
		_ = server.Process.Signal(os.Interrupt)
		if err := server.Wait(); err != nil {
			u.Error(err)
		}
	})
	line, _ := bufio.NewReader(stderr).ReadString('\n')
	return regexp.MustCompile(`http://\S+/mcp`).FindString(line)
}

// bearer is an HTTP transport that sends itself as a bearer token.
type bearer string

func (token bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r.Header.Set("Authorization", "Bearer "+string(token))
	return http.DefaultTransport.RoundTrip(r)
}

func TestMCPOverHTTP(t *testing.T) {
	u := newHostOwner(t).with("GW_SESSION=")
	url := u.serveMCP()
	token := strings.TrimSpace(u.read(filepath.Join(u.home, "mcp-token")))
	cases := map[int]http.Header{
		401: {"Authorization": {"Bearer wrong"}},
		403: {"Authorization": {"Bearer " + token}, "Origin": {u.site.URL}},
	}
	for want, header := range cases {
		request, _ := http.NewRequest(http.MethodPost, url, strings.NewReader("{}"))
		request.Header = header
		response, err := http.DefaultClient.Do(request)
		if err != nil || response.Body.Close() != nil || response.StatusCode != want {
			t.Errorf("%v got %v, %v", header, response, err)
		}
	}
	u.refused("BAD_REQUEST", "mcp --http example.com:80")

	connect := func() *mcpClient {
		return u.connectMCPOver(&sdk.StreamableClientTransport{
			Endpoint:   url,
			HTTPClient: &http.Client{Transport: bearer(token)},
		}, nil)
	}
	first := connect()
	second := connect()
	first.mustCall("navigate_to", args{"url": u.site.Page("<title>First's page</title>")})
	u.equal(second.mustCall("list_tabs", nil), "no tabs")
	u.has(first.mustCall("list_tabs", nil), "First's page")

	// This client exits without closing its session, and gets the same tab on its second run.
	for range 2 {
		u.has(u.with("GW_MCP_TOKEN="+token).node("../../recipes/flight-search.mjs", url),
			"flights.html · tab_1", "PASS")
	}
	u.has(u.do("browser tabs --session flight-search-1"), "Flights")
	u.equal(u.do("browser tabs --session flight-search-2"), "no tabs")
}

func TestMCPSetup(t *testing.T) {
	u := newUser(t).with("GW_SESSION=")
	program := filepath.Join(binaries, "gw-mcp")
	cases := map[string]string{
		"claude-code":    "mcpServers",
		"Claude Desktop": "mcpServers",
		"cursor":         "mcpServers",
		"gemini":         "mcpServers",
		"VS Code":        "servers",
		"opencode":       "mcp",
	}
	for client, key := range cases {
		var settings map[string]map[string]any
		if err := json.Unmarshal([]byte(u.do("mcp setup --tools core", client)), &settings); err != nil {
			t.Error(err)
		}
		u.has(fmt.Sprint(settings[key]["gateway"]), program, "--tools core", "GW_HOME:"+u.home)
	}
	u.has(u.do("mcp setup codex"), "[mcp_servers.gateway]\ncommand = \""+program+"\"\n", "env.GW_HEADLESS = \"1\"")
	u.has(u.refused("BAD_REQUEST", "mcp setup cursr"), "did you mean cursor?")
}

func TestMCPRefusesAReplyThatWouldEndTheConnection(t *testing.T) {
	c := newUser(t).connectMCP()
	got, err := c.session.CallTool(t.Context(), &sdk.CallToolParams{
		Name:      "evaluate_javascript",
		Arguments: args{"script": `"x".repeat(5e6)`, "budget": 0},
	})
	if err != nil || !got.IsError {
		t.Fatal(err)
	}
	c.has(got.Content[0].(*sdk.TextContent).Text, "at most 4 MiB")
}
