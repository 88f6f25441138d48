package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"gateway/libs/catalog"
)

const apiKey = "sk-test-0123456789abcdef"

// modelServer answers each request with the next of its script. A line is a body, or a status and a body, or "hang".
type modelServer struct {
	url      string
	mu       sync.Mutex
	script   []string
	requests []string
}

func (u *user) serveModel(table, backend, more string) *modelServer {
	m := &modelServer{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		m.mu.Lock()
		m.requests = append(m.requests,
			fmt.Sprintln(r.URL.Path, r.Header.Get("Authorization")+r.Header.Get("X-Api-Key"), string(body)))
		line := "400 the script has ended"
		if len(m.script) > 0 {
			line, m.script = m.script[0], m.script[1:]
		}
		m.mu.Unlock()
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Retry-After", "0")
		status, rest, _ := strings.Cut(line, " ")
		if line == "hang" {
			<-r.Context().Done()
		} else if number(status) > 0 {
			w.WriteHeader(number(status))
			line = rest
		}
		_, _ = io.WriteString(w, line)
	}))
	u.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	m.url = server.URL + map[string]string{"openai": "/v1"}[backend]
	u.configure(fmt.Sprintf("[%s]\nbackend = %q\nurl = %q\nmodel = 'small'\nkey_file = %q\n%s",
		table, backend, m.url, u.write("key", apiKey+"\r\n"), more))
	return m
}

func (m *modelServer) will(lines ...string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script, m.requests = lines, nil
}

func (m *modelServer) got() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.requests
}

func (m *modelServer) last() string { return m.got()[len(m.got())-1] }

func encoded(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

// choices is an answer of the typesafe protocol, from "QUESTION CHOICE [CONFIDENCE]". Other questions of a drive get a target that is not there.
func choices(lines ...string) string {
	answers := args{}
	for _, line := range append([]string{"click_target 999", "type_text_target 999", "select_target 999"}, lines...) {
		words := append(strings.Fields(line), "0.9")
		answers[words[0]] = args{"type": "choice", "choice": words[1], "confidence": json.RawMessage(words[2])}
	}
	return encoded(args{"model": "small-1", "answers": answers, "usage": args{}})
}

func completion(message args, finish string) string {
	message["role"] = "assistant"
	return encoded(args{
		"model":   "small-1",
		"choices": []args{{"message": message, "finish_reason": finish}},
		"usage":   args{"prompt_tokens": 90, "completion_tokens": 10},
	})
}

func TestDecideWithNoDownload(t *testing.T) {
	u := newUser(t)
	u.has(u.do("decide ask 'Which team?' billing shipping --state 'The parcel has not been shipped'"),
		"answer: shipping (")
	got := u.run(`{"state": "The refund has been sent", "questions": {"sent": {"type": "noul",
		"instructions": "Is the refund sent?"}, "rain": {"type": "noul", "instructions": "Is it raining?"},
		"stage": {"type": "score", "criteria": ["asked", "approved", "sent"]}}}`, "decide", "ask", "--json")
	var result catalog.Decided
	if json.Unmarshal([]byte(got.stdout), &result) != nil || *result.Answers["sent"].Yes < 0.6 ||
		*result.Answers["rain"].Yes > 0.4 || *result.Answers["stage"].Score < 1.5 {
		u.Fatal(got)
	}
	u.refused("BAD_REQUEST", `browser call decide '{"questions": {"q": {"type": "choice"}}}'`)
	u.has(u.refused("NOT_CONFIGURED", "decide task 'Buy tea'"), "[tasks]", "backend")
}

func TestRank(t *testing.T) {
	u := newUser(t)
	const step = `{"goal": "Open the pricing page", "history": [], "extra": 1, "candidates": [{"mark": "A", "tag": ` +
		`"a", "text": "Blog"}, {"mark": 7, "tag": "a", "text": "Pricing"}]}`
	got := u.run("\ufeff"+step+"\r\n\r\n{oops\r\n"+`{"goal": "x", "candidates": []}`+"\r\n"+step, "decide", "rank")
	lines := strings.Split(strings.TrimSpace(got.stdout), "\n")
	if got.status != 2 || len(lines) != 4 || lines[0] != lines[3] {
		u.Fatal(got)
	}
	u.has(lines[0], `{"mark":7,"confidence":0.`)
	u.has(lines[1], `"mark":null`, "line 3")
}

func TestTheGuard(t *testing.T) {
	u := newOwner(t)
	m := u.serveModel("decide", "typesafe", "")
	ask := func(more string, script ...string) catalog.Decided {
		m.will(script...)
		return decode[catalog.Decided](u, "browser call decide",
			`{"questions": {"operation": {"type": "choice", "options": ["click", "type_text", "done"]},
			"click_target": {"type": "choice", "options": ["1", "2", "3"]},
				"type_text_target": {"type": "choice", "options": ["1", "2", "3"]}},
			"guard": {"components": [{"id": 1, "actions": ["click"]}, {"id": 2, "actions": ["type"]}]}`+more+"}")
	}
	cases := map[string]string{
		"":               choices("operation done"),
		"unknown target": choices("operation click", "click_target 3"),
		"impossible":     choices("operation type_text", "type_text_target 1"),
		"is under 0.45":  choices("operation click", "click_target 1 0.2"),
	}
	for want, answer := range cases {
		got := ask("", answer)
		u.has(strings.Join(got.Reasons, ""), want)
		if got.Accepted != (want == "") {
			u.Fatalf("%s: %+v", want, got.Guarded)
		}
	}
	got := ask(`, "eliminate": {}`, choices("operation click", "click_target 2"), choices("operation click",
		"click_target 1"))
	u.equal(fmt.Sprint(got.Accepted, got.Attempts, got.Removed), "true 2 [2]")
	u.has(m.last(), "/v1/systemone Bearer "+apiKey, `"criteria":{"1":"","3":""}`)
	u.lacks(m.last(), `"options"`)

	u.open(captcha)
	got = ask("")
	u.equal(fmt.Sprint(got.Error.Code, got.Gate, len(m.got())), "HUMAN_REQUIREDcaptcha0")
	u.equal(decode[catalog.Driven](u, "decide drive Continue").State, "human_required")
	u.has(u.do("browser answer"), "CAPTCHA")
}

func TestAFailingModelCausesNoAction(t *testing.T) {
	cases := map[string]string{
		"typesafe": choices("operation done"),
		"openai": completion(args{
			"content": `{"operation": {"choice": "done", "confidence": 0.9}, "click_target": {"choice": "1", ` +
				`"confidence": 0.1}}`,
		}, "stop"),
	}
	for backend, good := range cases {
		t.Run(backend, func(t *testing.T) {
			u := newOwner(t)
			m := u.serveModel("decide", backend, "timeout = '3s'")
			u.open(stock)
			m.will("429 {}", "503 {}", good)
			u.has(u.refused("NOT_DONE", "decide drive 'Look at it'"), "unconfirmed")
			scripts := [][]string{
				{"500 {}", "502 {}", "503 {}"},
				{`401 {"error": {"message": "bad key ` + apiKey + `"}}`},
				{good[:len(good)/2]},
				{"<html>"},
				{"{}"},
				{choices("operation click 7")},
				{completion(args{"content": `{"operation": {"choice": "cl`}, "length")},
				{"hang"},
			}
			for _, script := range scripts {
				m.will(script...)
				reply := u.refused(cmp.Or(map[string]string{
					"hang": "TIMEOUT",
				}[script[0]], "MODEL_FAILED"), "decide drive 'Delete the teapot'")
				u.lacks(reply, apiKey)
			}
			u.logged("")
			u.lacks(u.do("decide log"), apiKey)
			u.equal(strings.Join(u.onDisk(apiKey), ""), "")
		})
	}
}

func TestDriveByAHostedModel(t *testing.T) {
	u := newOwner(t)
	m := u.serveModel("decide", "typesafe", "")
	u.open(`<label>Name <input id=who></label><label>Size <select id=size><option>S<option>L</select></label>` +
		`<button onclick="log(who.value, size.value); this.after('Sent')">Go</button>`)
	typing := choices("operation type_text", "type_text_target "+u.mark("Name"))
	click := choices("operation click", "click_target "+u.mark("Go"))
	m.will(typing)
	u.equal(decode[catalog.Driven](u, "decide drive Order").Field.Name, "Name")
	m.will(typing, choices("operation select", "select_target "+u.mark("Size")), choices("option L"),
		choices("operation click"), click, choices("operation done"))
	u.do("decide drive Order --value name=Lovelace --await-text Sent")
	u.logged("Lovelace L")
	u.lacks(m.got()[0], "Lovelace")
	u.open(`<button>Go</button>`)
	click = choices("operation click", "click_target "+u.mark("Go"))
	m.will(click, click, click)
	u.has(u.refused("NOT_DONE", "decide drive Order"), "loop")
	p := u.watch()
	p.press("Decisions")
	p.sees("drive by small")
}
