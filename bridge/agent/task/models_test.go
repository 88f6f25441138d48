package task

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"
	"time"

	"gateway/bridge/model/llm"
	"gateway/bridge/model/llm/llmtest"
	"gateway/bridge/security/policy"
	"gateway/libs/catalog"
)

func screenshotOf(width, height int) *catalog.Captured {
	var data bytes.Buffer
	_ = png.Encode(&data, image.NewGray(image.Rect(0, 0, width, height))) // A buffer takes every write.
	shot := &catalog.Screenshot{Width: width, Height: height, MimeType: "image/png", Image: data.Bytes()}
	return &catalog.Captured{Screenshot: shot}
}

// pageSession answers take_screenshot with a tall picture, observe with the longest result, and the rest with a line.
type pageSession struct{ fakeSession }

func (*pageSession) Call(_ context.Context, tool *catalog.Entry, _ []byte) catalog.Result {
	switch tool {
	case catalog.TakeScreenshot.Entry:
		return screenshotOf(20, 2500)
	case catalog.Observe.Entry:
		return &catalog.Captured{Note: strings.Repeat("x", maxResultLength)}
	}
	return &catalog.Captured{Note: "result of " + tool.Name}
}

// vendors has the back end for each model that the mocks know.
var vendors = map[string]string{
	"claude":   policy.Anthropic,
	"gpt":      policy.OpenAI,
	"gemini":   policy.OpenAI,
	"deepseek": policy.OpenAI,
}

// messageFor returns a message to a task that the real client sends to a mock.
func messageFor(model string, script *llmtest.Script) Message {
	service := policy.Service{Backend: vendors[model], URL: script.URL, Model: model}
	service.Timeout.Duration = time.Minute
	limits := policy.Tasks{Service: service, MaxSteps: 50, MaxTokens: 1}
	return Message{Text: "do it", Model: llm.Client{Service: service, Key: "key"}.Ask, Limits: limits}
}

// converse gives a new task the messages one after another, and requires that the model answers each.
func converse(t *testing.T, messages ...Message) {
	t.Helper()
	var registry Registry
	defer registry.Close()
	var owner policy.Caller
	task, err := registry.Start(owner, "a task", messages[0], func() Session { return &pageSession{} })
	for i, message := range messages {
		if i > 0 {
			err = task.Send(message)
		}
		if err != nil {
			t.Fatal(err)
		}
		if state, err := task.Await(t.Context(), func(string) {}); err != nil || state.Answer != "done" {
			t.Fatalf("message %d to %s: got %+v (%v)", i+1, message.Limits.Model, state, err)
		}
	}
}

var doneTurn = llmtest.Turn{Text: "done"}

// callingTurn has the white space that models often put before their calls.
func callingTurn(tools ...string) llmtest.Turn { return llmtest.Turn{Text: "\n\n", Tools: tools} }

func TestEachVendorGetsItsReasoningBackAndSeesScreenshots(t *testing.T) {
	for model, want := range map[string][]string{
		"claude":   {`"max_tokens":32000`, "clear_tool_uses", `"text":"do it","cache_control"`, `"image/png"`},
		"gpt":      {`"store":false`, `"strict":false`, "data:image/png"},
		"gemini":   {"data:image/png"},
		"deepseek": {"You cannot see this picture"},
	} {
		t.Run(model, func(t *testing.T) {
			script := llmtest.NewScript(t,
				callingTurn("take_screenshot", "list_tabs"), callingTurn("find"), doneTurn, doneTurn)
			first := messageFor(model, script)
			first.URL = "http://shop.example"
			converse(t, first, messageFor(model, script))
			last := script.Requests()[3]
			for _, text := range append(want, "signature-1", "signature-2", "signature-3", "result of navigate_to") {
				if !strings.Contains(last, text) {
					t.Errorf("the last request lacks %s", text)
				}
			}
		})
	}
}

func TestALongTaskStaysValidAndSmall(t *testing.T) {
	const steps = 18
	for model := range vendors {
		t.Run(model, func(t *testing.T) {
			turns := slices.Repeat([]llmtest.Turn{callingTurn("observe")}, steps)
			script := llmtest.NewScript(t, append(turns, doneTurn)...)
			converse(t, messageFor(model, script))
			limit := maxHistorySize
			if model == "claude" {
				limit = maxSignedHistorySize
			}
			requests := script.Requests()
			for i, request := range requests {
				// Each step adds a few hundred bytes besides its result.
				if len(request) > len(requests[0])+limit+i*600 {
					t.Errorf("request %d has %d bytes", i+1, len(request))
				}
			}
			if !strings.Contains(requests[10], `"signature-1"`) || !strings.Contains(requests[steps], "signature-18") {
				t.Error("the model's reasoning has been lost")
			}
		})
	}
}

func TestAnotherModelCanTakeOver(t *testing.T) {
	var messages []Message
	var script *llmtest.Script
	for _, model := range []string{"claude", "gemini", "deepseek", "gpt", "claude"} {
		script = llmtest.NewScript(t, callingTurn("take_screenshot", "list_tabs"), doneTurn)
		messages = append(messages, messageFor(model, script))
	}
	converse(t, messages...)
	if request := script.Requests()[0]; !strings.Contains(request, "result of list_tabs") {
		t.Errorf("the last model is not told the earlier results: %s", request)
	}
}

func TestLargeScreenshotsAreScaledAndSplit(t *testing.T) {
	for _, c := range []struct {
		width, height int
		want          []image.Point
		wantNote      string
	}{
		{2000, 10, []image.Point{{2000, 10}}, ""},
		{2500, 10, []image.Point{{2000, 8}}, "part 1 of 1"},
		{10, 2001, []image.Point{{10, 1024}, {10, 1025}}, "part 2 of 2"},
		{10, 9000, slices.Repeat([]image.Point{{10, 1540}}, 4), "You see only those parts"},
	} {
		var call llm.Call
		attachImages(&call, screenshotOf(c.width, c.height))
		var got []image.Point
		for _, part := range call.Images {
			size, _, _ := image.DecodeConfig(bytes.NewReader(part.Data))
			got = append(got, image.Pt(size.Width, size.Height))
		}
		hasRightNote := strings.Contains(call.Result, c.wantNote) && (call.Result == "") == (c.wantNote == "")
		if !slices.Equal(got, c.want) || !hasRightNote {
			t.Errorf("%dx%d: got %v and %q, want %v and %q", c.width, c.height, got, call.Result, c.want, c.wantNote)
		}
	}
}
