package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"

	"gateway/bridge/model/llm/llmtest"
)

const apiKey = "sk-test-0123456789abcdef"

// modelServer is a mock of a hosted model. It answers each request with the next line of its script: a body, a status
// followed by a body, or "hang" for no answer. A request that the real API would refuse is refused here too.
type modelServer struct {
	url      string
	mu       sync.Mutex
	script   []string
	requests []string
}

// serveModel starts a modelServer, and points a table of config.toml at it. The settings in more are added to the
// table.
func (u *user) serveModel(table, backend, more string) *modelServer {
	m := &modelServer{}
	server := httptest.NewServer(llmtest.Strict(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		m.mu.Lock()
		m.requests = append(m.requests,
			fmt.Sprintln(r.URL.Path, r.Header.Get("Authorization")+r.Header.Get("X-Api-Key"), string(body)))
		line := "400 the script has ended"
		if len(m.script) > 0 {
			line = m.script[0]
			m.script = m.script[1:]
		}
		m.mu.Unlock()
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Retry-After", "0")
		status, rest, _ := strings.Cut(line, " ")
		if line == "hang" {
			<-r.Context().Done()
		} else if parseInt(status) > 0 {
			w.WriteHeader(parseInt(status))
			line = rest
		}
		_, _ = io.WriteString(w, line)
	})))
	u.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	m.url = server.URL
	if backend == "openai" {
		m.url += "/v1"
	}
	u.configure(fmt.Sprintf("[%s]\nbackend = %q\nurl = %q\nmodel = 'small'\nkey_file = %q\n%s",
		table, backend, m.url, u.write("key", apiKey+"\r\n"), more))
	return m
}

// willReply replaces the script, and forgets the requests so far.
func (m *modelServer) willReply(lines ...string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script = lines
	m.requests = nil
}

// received returns the requests since willReply, each as its path, its key and its body.
func (m *modelServer) received() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.requests
}

func (m *modelServer) lastRequest() string { return m.received()[len(m.received())-1] }

// choices builds a reply of the typesafe protocol from lines of the form "QUESTION CHOICE [CONFIDENCE]". The other
// target questions of a drive are answered with a mark that does not exist.
func choices(lines ...string) string {
	answers := args{}
	defaults := []string{"click_target 999", "type_text_target 999", "select_target 999"}
	for _, line := range append(defaults, lines...) {
		words := append(strings.Fields(line), "0.9")
		answers[words[0]] = args{"type": "choice", "choice": words[1], "confidence": json.RawMessage(words[2])}
	}
	return toJSON(args{"model": "small-1", "answers": answers, "usage": args{}})
}

// completion builds a reply of OpenAI's chat completions API.
func completion(message args, finish string) string {
	message["role"] = "assistant"
	return toJSON(args{
		"model":   "small-1",
		"choices": []args{{"message": message, "finish_reason": finish}},
		"usage":   args{"prompt_tokens": 90, "completion_tokens": 10},
	})
}
