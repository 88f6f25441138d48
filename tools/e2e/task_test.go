package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"gateway/bridge/browsertest"
	"gateway/libs/catalog"
)

// dialect builds a model's replies in the format of one API.
type dialect struct {
	pathAndKey     string
	toolCall       func(tool, arguments string) string
	textReply      func(text string) string
	truncatedReply string
}

func anthropicMessage(block args, stop string) string {
	return toJSON(args{
		"type":        "message",
		"role":        "assistant",
		"model":       "small-1",
		"content":     []args{block},
		"stop_reason": stop,
		"usage":       args{"input_tokens": 90, "output_tokens": 10},
	})
}

var dialects = map[string]dialect{
	"openai": {
		pathAndKey: "/v1/chat/completions Bearer " + apiKey,
		toolCall: func(tool, arguments string) string {
			return completion(args{
				"tool_calls": []args{
					{"id": "c1", "type": "function", "function": args{"name": tool, "arguments": arguments}},
				},
			}, "tool_calls")
		},
		textReply:      func(text string) string { return completion(args{"content": text}, "stop") },
		truncatedReply: completion(args{"content": "It is"}, "length"),
	},
	"anthropic": {
		pathAndKey: "/v1/messages " + apiKey,
		toolCall: func(tool, arguments string) string {
			return anthropicMessage(args{
				"type":  "tool_use",
				"id":    "c1",
				"name":  tool,
				"input": json.RawMessage(arguments),
			}, "tool_use")
		},
		textReply: func(text string) string {
			return anthropicMessage(args{"type": "text", "text": text}, "end_turn")
		},
		truncatedReply: anthropicMessage(args{"type": "text", "text": "It is"}, "max_tokens"),
	},
}

func TestATask(t *testing.T) {
	for backend, d := range dialects {
		t.Run(backend, func(t *testing.T) {
			u := newHostOwner(t)
			m := u.serveModel("tasks", backend, "max_steps = 4")
			u.open("<h1>Mine</h1>")
			visit := func(text string) string {
				return d.toolCall("navigate_to", toJSON(args{"url": u.site.Page(text)}))
			}
			m.willReply("429 {}", d.toolCall("act", `{"name": "Price"}`), "500 {}",
				d.toolCall("call_tool", `{"name": "browser_start", "arguments": {"task": "more"}}`),
				d.textReply("It costs 12."))
			first := decode[catalog.TaskState](u, "decide task 'What does it cost?' --context 'in euros' --url",
				u.site.Page(`<p>Shelf one</p><button onclick="this.after('12 euros')">Price</button>`))
			u.equal(fmt.Sprintln(first.State, first.Answer, first.TotalSteps, first.Tokens, len(first.ID)),
				"complete It costs 12. 3 300 8")
			u.has(m.lastRequest(), d.pathAndKey, "in euros", "Shelf one", "12 euros", "page_content",
				"a task cannot call browser_start")
			u.has(u.view(), "Mine")
			u.has(u.read(decode[catalog.Captured](u, "decide screenshot", first.ID).Screenshot.FilePath), "PNG")

			m.willReply(visit(`Shelf two<div style="height: 5000px"></div>`),
				d.toolCall("take_screenshot", `{"full_page": true}`), d.textReply("Nothing more."))
			u.has(u.do("decide message", first.ID, "And elsewhere?"), "Nothing more.")
			u.has(m.lastRequest(), "It costs 12.", "Shelf two")
			u.equal(fmt.Sprint(strings.Count(m.lastRequest(), "image/jpeg")), "2")

			otherSession := u.with("GW_SESSION=stranger")
			otherSession.equal(otherSession.do("decide status"), "no tasks")
			for _, line := range []string{"status", "stop", "screenshot"} {
				otherSession.refused("NOT_FOUND", "decide "+line, first.ID)
			}
			for _, line := range []string{d.truncatedReply, "{", `401 {"error": {"message": "` + apiKey + `"}}`} {
				m.willReply(line)
				u.lacks(u.refused("MODEL_FAILED", "decide message", first.ID, "Again"), apiKey)
			}
			look := d.toolCall("observe", "{}")
			m.willReply(look, look, look, look, look)
			u.has(u.refused("OVER_BUDGET", "decide message", first.ID, "Again"), "4 steps")
			u.has(u.do("decide status", first.ID), "error")
			u.do("decide stop --remove", first.ID)
			u.equal(u.do("decide status"), "no tasks")
			u.equal(strings.Join(u.stateFilesContaining(apiKey), ""), "")
		})
	}
}

// A task keeps running after its call has timed out, within the limits on tasks, tokens and idle time.
func TestTasksOutlastTheirCalls(t *testing.T) {
	u := newHostOwner(t)
	d := dialects["openai"]
	m := u.serveModel("tasks", "openai", "max_tokens = 150")
	m.willReply("hang", "hang", "hang", "hang", "hang")
	var last catalog.TaskState
	for range 5 {
		last = decode[catalog.TaskState](u, "decide task Wait --timeout 0")
		u.equal(last.State+string(last.Error.Code), "timeoutTIMEOUT")
	}
	u.refused("BUSY", "decide task Wait")
	browsertest.Eventually(t, "five requests", func() bool { return len(m.received()) == 5 })
	u.has(u.do("decide status", last.ID), "running")
	u.has(u.do("decide stop", last.ID), "stopped")
	p := u.openHUD()
	p.press("Decisions")
	p.sees("task " + last.ID + ": stopped")

	m.willReply(d.toolCall("act", `{"name": `), d.toolCall("list_tabs", "{}"))
	u.has(u.refused("OVER_BUDGET", "decide message", last.ID, "Go on"), "200 tokens")
	u.has(m.lastRequest(), "not a JSON object")

	m = u.serveModel("tasks", "openai", "idle = '50ms'")
	m.willReply(d.textReply("Done."))
	u.do("decide message", last.ID, "Finish")
	browsertest.Eventually(t, "its expiry", func() bool { return !strings.Contains(u.do("decide status"), last.ID) })
}
