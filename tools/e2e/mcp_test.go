package e2e

import (
	"bytes"
	"context"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

type args = map[string]any

type mcpClient struct {
	*user
	session *sdk.ClientSession
}

func (u *user) connect(flags ...string) *mcpClient {
	return u.connectBy(&sdk.CommandTransport{Command: u.command(filepath.Join(binaries, "gw-mcp"), flags...)}, nil)
}

func (u *user) connectBy(transport sdk.Transport, options *sdk.ClientOptions) *mcpClient {
	session, err := sdk.NewClient(&sdk.Implementation{
		Name: "Test Client",
	}, options).Connect(context.Background(), transport, nil)
	if err != nil {
		u.Fatal(err)
	}
	u.Cleanup(func() { _ = session.Close() })
	return &mcpClient{u, session}
}

func (c *mcpClient) result(tool string, arguments args) *sdk.CallToolResult {
	c.Helper()
	result, err := c.session.CallTool(c.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		c.Fatal(err)
	}
	called.Store(tool, true)
	return result
}

var delimiters = strings.NewReplacer("<page_content>\n", "", "\n</page_content>", "")

// call leaves the delimiters out.
func (c *mcpClient) call(tool string, arguments args) (text string, ok bool) {
	c.Helper()
	text, ok = c.raw(tool, arguments)
	return delimiters.Replace(text), ok
}

func (c *mcpClient) raw(tool string, arguments args) (text string, ok bool) {
	c.Helper()
	result := c.result(tool, arguments)
	text = result.Content[0].(*sdk.TextContent).Text
	c.Logf("%s %v\n%.1500s", tool, arguments, text)
	return text, !result.IsError
}

func (c *mcpClient) must(tool string, arguments args) string {
	c.Helper()
	text, ok := c.call(tool, arguments)
	if !ok {
		c.Fatalf("%s failed", tool)
	}
	return text
}

func TestMCPServesTheCoreLoop(t *testing.T) {
	u := newUser(t)
	c := u.connect()
	url := u.site.Page(`<title>Shop</title><input id=q aria-label=Query>` +
		`<button onclick="confirm('Sure?')">Buy</button><p style="height:3000px">`)
	calls := []struct {
		tool      string
		arguments args
		want      string
	}{
		{"navigate_to", args{"url": url}, `[#2 button "Buy"]`},
		{"observe", args{"as": "text"}, "Buy"},
		{"find", args{"role": "button"}, `[#2 button "Buy"]`},
		{"page_state", nil, "2 marks"},
		{"fill_form", args{"fields": args{"#q": "tea"}}, `value="tea"`},
		{"press_key", args{"key": "s"}, `value="teas"`},
		{"diff", nil, `value="teas"`},
		{"act", args{"markId": "2"}, `confirm "Sure?"`},
		{"handle_dialog", args{"accept": false}, "dismissed"},
		{"scroll_page", nil, "down 400 px"},
		{"wait_for", args{"conditions": []args{{"selector": "#q"}}}, "READY"},
		{"expect", args{"conditions": []args{{"text": "Buy"}}}, "PASS"},
		{"evaluate_javascript", args{"code": "scrollY"}, "400"},
		{"take_screenshot", nil, "(768x480)"},
		{"navigate_history", args{"direction": "reload"}, "Shop"},
		{"new_tab", nil, "tab_2"},
		{"list_tabs", nil, "tab_1 Shop"},
		{"switch_tab", args{"tab_id": 1}, "Shop"},
		{"close_tab", args{"tab": "tab_2"}, "closed tab_2"},
		{"bridge_health", nil, "active: tab_1"},
	}
	for _, call := range calls {
		u.has(c.must(call.tool, call.arguments), call.want)
	}
	u.equal(u.do("observe"), c.must("observe", nil))

	picture := c.result("take_screenshot", nil).Content[1].(*sdk.ImageContent)
	size, format, err := image.DecodeConfig(bytes.NewReader(picture.Data))
	if err != nil || "image/"+format != picture.MIMEType || size.Width != 768 {
		t.Errorf("the picture is a %s of %v: %v", format, size, err)
	}
}

func TestMCPFlagsEveryFailure(t *testing.T) {
	c := newUser(t).connect()
	cases := map[string]func() (string, bool){
		"STALE_REF: ":   func() (string, bool) { return c.call("act", args{"mark_id": 7}) },
		"BAD_REQUEST: ": func() (string, bool) { return c.call("observe", args{"bugdet": 7}) },
		"FAIL": func() (string, bool) {
			return c.call("expect", args{"conditions": []args{{"text": "absent"}}})
		},
		"TIMED OUT": func() (string, bool) {
			return c.call("wait_for", args{"conditions": []args{{"text": "absent"}}, "timeout_ms": 1})
		},
	}
	for want, call := range cases {
		text, ok := call()
		if ok || !strings.HasPrefix(text, want) {
			t.Errorf("got %q with success %v, want %s", text, ok, want)
		}
	}
}

func TestMCPClientsLeaseSessions(t *testing.T) {
	u := newOwner(t).with("GW_SESSION=")
	first := u.connect()
	second := u.connect()
	first.must("navigate_to", args{"url": u.site.Page("<title>First's page</title>")})
	u.has(first.must("bridge_health", nil), "session: test-client-1")
	u.has(second.must("bridge_health", nil), "session: test-client-2")
	u.equal(second.must("list_tabs", nil), "no tabs")

	if err := first.session.Close(); err != nil {
		t.Errorf("gw-mcp did not exit cleanly when its input closed: %v", err)
	}
	u.has(u.connect().must("list_tabs", nil), "First's page")
}
