package e2e

import (
	"bytes"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestMCPServesTheCoreLoop(t *testing.T) {
	u := newUser(t)
	c := u.connectMCP()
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
		u.has(c.mustCall(call.tool, call.arguments), call.want)
	}
	u.equal(u.do("observe"), c.mustCall("observe", nil))

	picture := c.result("take_screenshot", nil).Content[1].(*sdk.ImageContent)
	size, format, err := image.DecodeConfig(bytes.NewReader(picture.Data))
	if err != nil || "image/"+format != picture.MIMEType || size.Width != 768 {
		t.Errorf("the picture is a %s of %v: %v", format, size, err)
	}
}

func TestMCPFlagsEveryFailure(t *testing.T) {
	c := newUser(t).connectMCP()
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

// Each client gets its own session, and a later client with the same name takes over a released one.
func TestMCPClientsLeaseSessions(t *testing.T) {
	u := newHostOwner(t).with("GW_SESSION=")
	first := u.connectMCP()
	second := u.connectMCP()
	first.mustCall("navigate_to", args{"url": u.site.Page("<title>First's page</title>")})
	u.has(first.mustCall("bridge_health", nil), "session: test-client-1")
	u.has(second.mustCall("bridge_health", nil), "session: test-client-2")
	u.equal(second.mustCall("list_tabs", nil), "no tabs")

	if err := first.session.Close(); err != nil {
		t.Errorf("gw-mcp did not exit cleanly when its input closed: %v", err)
	}
	u.has(u.connectMCP().mustCall("list_tabs", nil), "First's page")
}
