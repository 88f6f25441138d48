//go:build linux

package e2e

import (
	"bytes"
	"context"
	"image"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"gateway/bridge/browsertest"
)

func TestMCPSendsALongPageInParts(t *testing.T) {
	c := newUser(t).connectMCP()
	c.open(`<body style="margin: 0"><div style="height: 7800px"></div><button>Last</button>`)
	first := c.result("take_screenshot", args{"full_page": true, "marks": true})
	text := first.Content[0].(*sdk.TextContent).Text
	c.has(text, `button "Last"`, "part 1 of 6", `{"name":"screenshot_parts","arguments":{"id":"s1","from":5}}`)
	rest := c.result("call_tool", args{"name": "screenshot_parts", "arguments": args{"id": "s1", "from": 5}})
	images := slices.Concat(first.Content[1:], rest.Content[1:])
	for _, content := range images {
		size, _, err := image.DecodeConfig(bytes.NewReader(content.(*sdk.ImageContent).Data))
		if err != nil || size.Width < 1200 || max(size.Width, size.Height) > 2000 {
			t.Errorf("a part is %dx%d: %v", size.Width, size.Height, err)
		}
	}
	file, _, err := image.DecodeConfig(strings.NewReader(c.read(regexp.MustCompile(`/\S+\.png`).FindString(text))))
	if err != nil || file.Height < 7800 || len(images) != 6 {
		t.Errorf("%d parts, and the file is %d px high: %v", len(images), file.Height, err)
	}
}

func TestMCPKeepsARequestForHelpOpen(t *testing.T) {
	u := newHostOwner(t)
	u.open(`<button>Go</button>`)
	hasRequest := func(id string) func() bool {
		return func() bool { return strings.Contains(u.do("browser answer"), id+" (") }
	}

	c := u.connectMCP("--pending-after", "50ms")
	c.refuses("PENDING", "request_human_intervention", args{"reason": "Sign in"})
	browsertest.Eventually(t, "the request", hasRequest("h1"))
	c.refuses("PENDING", "request_human_intervention", args{"reason": "Sign in"})
	u.do("browser answer h1 --note welcome")
	browsertest.Eventually(t, "the answer", func() bool {
		text, ok := c.call("await_call", nil)
		return ok && strings.Contains(text, "welcome")
	})

	// This client gives up while a row of a recipe waits for the person.
	asking := make(chan struct{}, 100)
	c = u.connectMCPOver(
		&sdk.CommandTransport{Command: u.command(filepath.Join(binaries, "gw-mcp"))},
		&sdk.ClientOptions{
			ProgressNotificationHandler: func(_ context.Context, note *sdk.ProgressNotificationClientRequest) {
				if strings.HasPrefix(note.Params.Message, "waiting for the person") {
					asking <- struct{}{}
				}
			},
		},
	)
	u.writeRecipe("vars:\n  user:\nsteps:\n  - ask: Sign in as ${user}\n")
	u.write("users.csv", "user\nada\n")
	params := &sdk.CallToolParams{
		Name:      "recipe",
		Arguments: args{"action": "run", "name": "r.yaml", "data": "users.csv"},
	}
	params.SetProgressToken("mine")
	ctx, cancel := context.WithCancel(t.Context())
	go func() { _, _ = c.session.CallTool(ctx, params) }()
	browsertest.Eventually(t, "the recipe's request", func() bool { return len(asking) > 0 })
	cancel()
	browsertest.Eventually(t, "the call being kept", func() bool {
		text, _ := c.call("await_call", args{"id": "other"})
		return strings.Contains(text, "c1 (recipe)")
	})
	u.do("browser answer h2")
}

func TestMCPFindsTheDesktopOrSaysThatThereIsNone(t *testing.T) {
	u := newHostOwner(t).with("GW_HEADLESS=")
	page := args{"url": u.site.Page("Hello")}
	c := u.connectMCP()
	u.has(c.mustCall("navigate_to", page), "warning: the browser has no window")
	if text := c.mustCall("navigate_to", page); strings.Contains(text, "warning") {
		t.Errorf("the warning is repeated: %s", text)
	}
	u.do("browser stop")

	// The shell stands for a client that has a display, and starts its servers without.
	client := u.with(startDesktop(t)).command("sh", "-c", "env -u DISPLAY gw-mcp; exit")
	c = u.connectMCPOver(&sdk.CommandTransport{Command: client}, nil)
	if text := c.mustCall("navigate_to", page); strings.Contains(text, "warning") {
		t.Errorf("got a warning: %s", text)
	}
	u.has(u.do("browser status"), "in a window")
	u.do("browser stop")
}
