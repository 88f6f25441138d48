package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"gateway/bridge/browsertest"
	"gateway/libs/catalog"
)

// dialect writes a model's turns as one API has them.
type dialect struct {
	path string
	call func(tool, arguments string) string
	say  func(text string) string
	cut  string
}

func anthropicMessage(block args, stop string) string {
	return encoded(args{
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
		path: "/v1/chat/completions Bearer " + apiKey,
		call: func(tool, arguments string) string {
			return completion(args{
				"tool_calls": []args{
					{"id": "c1", "type": "function", "function": args{"name": tool, "arguments": arguments}},
				},
			}, "tool_calls")
		},
		say: func(text string) string { return completion(args{"content": text}, "stop") },
		cut: completion(args{"content": "It is"}, "length"),
	},
	"anthropic": {
		path: "/v1/messages " + apiKey,
		call: func(tool, arguments string) string {
			return anthropicMessage(args{
				"type":  "tool_use",
				"id":    "c1",
				"name":  tool,
				"input": json.RawMessage(arguments),
			}, "tool_use")
		},
		say: func(text string) string { return anthropicMessage(args{"type": "text", "text": text}, "end_turn") },
		cut: anthropicMessage(args{"type": "text", "text": "It is"}, "max_tokens"),
	},
}

func TestATask(t *testing.T) {
	for backend, d := range dialects {
		t.Run(backend, func(t *testing.T) {
			u := newOwner(t)
			m := u.serveModel("tasks", backend, "max_steps = 4")
			u.open("<h1>Mine</h1>")
			visit := func(text string) string { return d.call("navigate_to", encoded(args{"url": u.site.Page(text)})) }
			m.will("429 {}", d.call("act", `{"name": "Price"}`), "500 {}", d.call("call_tool",
				`{"name": "browser_start", "arguments": {"task": "more"}}`), d.say("It costs 12."))
			first := decode[catalog.TaskState](u, "decide task 'What does it cost?' --context 'in euros' --url",
				u.site.Page(`<p>Shelf one</p><button onclick="this.after('12 euros')">Price</button>`))
			u.equal(fmt.Sprintln(first.State, first.Answer, first.TotalSteps, first.Tokens, len(first.ID)),
				"complete It costs 12. 3 300 8")
			u.has(m.last(), d.path, "in euros", "Shelf one", "12 euros", "page_content",
				"a task cannot call browser_start")
			u.has(u.view(), "Mine")
			u.has(u.read(decode[catalog.Captured](u, "decide screenshot", first.ID).Screenshot.FilePath), "PNG")

			m.will(visit("Shelf two"), visit("Shelf three"), d.say("Nothing more."))
			u.has(u.do("decide message", first.ID, "And elsewhere?"), "Nothing more.")
			u.has(m.last(), "It costs 12.", "Shelf two", "Shelf three")
			u.lacks(m.last(), "Shelf one")

			stranger := u.with("GW_SESSION=stranger")
			stranger.equal(stranger.do("decide status"), "no tasks")
			for _, line := range []string{"status", "stop", "screenshot"} {
				stranger.refused("NOT_FOUND", "decide "+line, first.ID)
			}
			for _, line := range []string{d.cut, "{", `401 {"error": {"message": "` + apiKey + `"}}`} {
				m.will(line)
				u.lacks(u.refused("MODEL_FAILED", "decide message", first.ID, "Again"), apiKey)
			}
			look := d.call("observe", "{}")
			m.will(look, look, look, look, look)
			u.has(u.refused("OVER_BUDGET", "decide message", first.ID, "Again"), "4 steps")
			u.has(u.do("decide status", first.ID), "error")
			u.do("decide stop --remove", first.ID)
			u.equal(u.do("decide status"), "no tasks")
			u.equal(strings.Join(u.onDisk(apiKey), ""), "")
		})
	}
}

func TestTasksOutlastTheirCalls(t *testing.T) {
	u := newOwner(t)
	d := dialects["openai"]
	m := u.serveModel("tasks", "openai", "max_tokens = 150")
	m.will("hang", "hang", "hang", "hang", "hang")
	var last catalog.TaskState
	for range 5 {
		last = decode[catalog.TaskState](u, "decide task Wait --timeout 0")
		u.equal(last.State+string(last.Error.Code), "timeoutTIMEOUT")
	}
	u.refused("BUSY", "decide task Wait")
	browsertest.Eventually(t, "five requests", func() bool { return len(m.got()) == 5 })
	u.has(u.do("decide status", last.ID), "running")
	u.has(u.do("decide stop", last.ID), "stopped")
	p := u.watch()
	p.press("Decisions")
	p.sees("task " + last.ID + ": stopped")

	m.will(d.call("act", `{"name": `), d.call("list_tabs", "{}"))
	u.has(u.refused("OVER_BUDGET", "decide message", last.ID, "Go on"), "200 tokens")
	u.has(m.last(), "not a JSON object")

	m = u.serveModel("tasks", "openai", "idle = '50ms'")
	m.will(d.say("Done."))
	u.do("decide message", last.ID, "Finish")
	browsertest.Eventually(t, "its expiry", func() bool { return !strings.Contains(u.do("decide status"), last.ID) })
}
