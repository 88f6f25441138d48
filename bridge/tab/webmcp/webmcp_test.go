package webmcp

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"gateway/bridge/tab/page/pagetest"
	"gateway/libs/problem"
)

// newTools returns a page that offers "order" and "help", with a frame that offers "help" too.
func newTools(t *testing.T) (*Tools, *pagetest.Browser) {
	tools := &Tools{}
	b := pagetest.New(t, tools)
	b.Emit("WebMCP.toolsAdded", `{"tools": [
		{"name": "order", "frameId": "main", "inputSchema": {"properties": {"item": {}}, "required": ["item"]}},
		{"name": "help", "frameId": "main"},
		{"name": "help", "frameId": "ad"}]}`)
	b.Handle("WebMCP.invokeTool", func(command pagetest.Command) (string, error) {
		if strings.Contains(command.Params, `"toolId"`) == strings.Contains(command.Params, `"toolName"`) {
			return "", errors.New("exactly one of toolId and toolName must be specified")
		}
		return `{"invocationId": "1"}`, nil
	})
	return tools, b
}

func TestEventsChangeTheList(t *testing.T) {
	for name, c := range map[string]struct{ method, params, want string }{
		"added again": {
			"WebMCP.toolsAdded", `{"tools": [{"name": "order", "frameId": "main"}]}`, "help help order",
		},
		"removed":           {"WebMCP.toolsRemoved", `{"tools": [{"name": "help", "frameId": "main"}]}`, "order help"},
		"a new page":        {"Page.frameNavigated", `{"frame": {"id": "main"}}`, ""},
		"a frame navigates": {"Page.frameNavigated", `{"frame": {"id": "ad", "parentId": "main"}}`, "order help"},
		"a frame goes":      {"Page.frameDetached", `{"frameId": "ad", "reason": "remove"}`, "order help"},
		"a frame swaps":     {"Page.frameDetached", `{"frameId": "ad", "reason": "swap"}`, "order help help"},
	} {
		t.Run(name, func(t *testing.T) {
			tools, b := newTools(t)
			b.Emit(c.method, "%s", c.params)
			var got []string
			for _, tool := range tools.List() {
				got = append(got, tool.Name)
			}
			if !slices.Equal(got, strings.Fields(c.want)) {
				t.Errorf("tools = %v, want %s", got, c.want)
			}
		})
	}
}

func TestFindFailures(t *testing.T) {
	tools, _ := newTools(t)
	for name, want := range map[string]problem.Code{
		"order":  problem.BadRequest,
		"help":   problem.Ambiguous,
		"refund": problem.NoTarget,
	} {
		if _, err := tools.Find(name, nil); !problem.Is(err, want) {
			t.Errorf("Find(%q) without arguments gave %v, want %s", name, err, want)
		}
	}
}

func TestCall(t *testing.T) {
	const failed = "SCRIPT_ERROR: the page's tool order failed: "
	for name, c := range map[string]struct {
		// response is "" if the caller gives up first.
		response, want string
		wantCancels    int
		hasID          bool
	}{
		"output":            {response: `"status": "Completed", "output": {"id":7}`, want: `{"id":7}`},
		"a tool with an ID": {response: `"status": "Completed", "output": 7`, want: "7", hasID: true},
		"an error result": {
			response: `"status": "Completed", "output": {"isError":true}`, want: failed + `{"isError":true}`,
		},
		"an exception":        {response: `"exception": {"description": "No stock\n at f"}`, want: failed + "No stock"},
		"the caller gives up": {want: "context canceled", wantCancels: 1},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				tools, b := newTools(t)
				if c.hasID {
					b.Emit("WebMCP.toolsAdded", `{"tools": [{"name": "order", "frameId": "main", "toolId": "t1"}]}`)
				}
				args := json.RawMessage(`{"item": "tea"}`)
				tool, err := tools.Find("order", args)
				if err != nil {
					t.Fatal(err)
				}
				ctx, cancel := context.WithCancel(t.Context())
				result := make(chan string, 1)
				go func() {
					output, err := tools.Call(ctx, tool, args)
					if err != nil {
						output = []byte(err.Error())
					}
					result <- string(output)
				}()
				synctest.Wait()
				b.Emit("WebMCP.toolResponded", `{"invocationId": "another", "status": "Completed", "output": 0}`)
				if c.response != "" {
					b.Emit("WebMCP.toolResponded", `{"invocationId": "1", %s}`, c.response)
				}
				synctest.Wait()
				cancel()
				got := <-result
				cancels := len(b.TakeCommands("WebMCP.cancelInvocation"))
				if got != c.want || cancels != c.wantCancels {
					t.Errorf("got %s with %d cancellations, want %s with %d", got, cancels, c.want, c.wantCancels)
				}
			})
		})
	}
}
