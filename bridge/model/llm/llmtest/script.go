package llmtest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
)

// Turn is what a scripted model says next.
type Turn struct {
	Text string
	// Tools are called in parallel, without arguments.
	Tools []string
}

// Script is a model that gives prepared turns, through whichever API it is asked. Each reply has reasoning in the form
// that the API's vendor uses, with the signature "signature-N" for the Nth reply.
type Script struct {
	// URL is the address of its server, which is Strict.
	URL string

	mu       sync.Mutex
	turns    []Turn
	requests []string
}

// NewScript starts a Script's server, which is closed when the test ends.
func NewScript(t *testing.T, turns ...Turn) *Script {
	script := &Script{turns: turns}
	server := httptest.NewServer(Strict(script))
	t.Cleanup(server.Close)
	script.URL = server.URL
	return script
}

// Requests returns the bodies of the requests that the server has accepted.
func (s *Script) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests
}

// ServeHTTP implements http.Handler.
func (s *Script) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // Strict has read it into memory.
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.requests) == len(s.turns) {
		http.Error(w, "the script has ended", http.StatusGone)
		return
	}
	turn := s.turns[len(s.requests)]
	s.requests = append(s.requests, string(body))
	signature := fmt.Sprint("signature-", len(s.requests))
	var reply object
	switch path.Base(r.URL.Path) {
	case "messages":
		reply = turn.asMessage(signature)
	case "responses":
		reply = turn.asResponse(signature)
	default:
		reply = turn.asCompletion(signature, gjson.GetBytes(body, "model").Str)
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(reply) // The client may have gone.
}

func callID(signature string, index int) string {
	return fmt.Sprint(strings.Replace(signature, "signature", "call", 1), "-", index)
}

func (t Turn) asMessage(signature string) object {
	content := []object{{"type": "thinking", "thinking": "", "signature": signature}, {"type": "text", "text": t.Text}}
	stopReason := "end_turn"
	for i, tool := range t.Tools {
		content = append(
			content,
			object{"type": "tool_use", "id": callID(signature, i), "name": tool, "input": object{}},
		)
		stopReason = "tool_use"
	}
	return object{"type": "message", "role": "assistant", "content": content, "stop_reason": stopReason}
}

func (t Turn) asResponse(signature string) object {
	text := []object{{"type": "output_text", "text": t.Text, "annotations": []object{}}}
	output := []object{
		{"type": "reasoning", "id": "rs_1", "summary": []object{}, "encrypted_content": signature},
		{"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": text},
	}
	for i, tool := range t.Tools {
		id := callID(signature, i)
		call := object{"type": "function_call", "id": "fc_" + id, "call_id": id, "name": tool, "arguments": "{}"}
		output = append(output, call)
	}
	return object{"status": "completed", "output": output}
}

func (t Turn) asCompletion(signature, model string) object {
	message := object{"role": "assistant", "content": t.Text}
	var calls []object
	for i, tool := range t.Tools {
		function := object{"name": tool, "arguments": "{}"}
		calls = append(calls, object{"id": callID(signature, i), "type": "function", "function": function})
	}
	message["tool_calls"] = calls
	signed := message
	if len(calls) > 0 {
		signed = calls[0]
	}
	if strings.HasPrefix(model, "gemini") {
		signed["extra_content"] = object{"google": object{"thought_signature": signature}}
	} else {
		message["reasoning_content"] = signature
	}
	return object{"choices": []object{{"message": message, "finish_reason": "stop"}}}
}
