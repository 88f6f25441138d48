package llm

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/openai/openai-go/v3/responses"

	"gateway/bridge/model/llm/llmtest"
	"gateway/bridge/security/policy"
	"gateway/libs/problem"
)

// Connect makes no request, so this test contacts no server.
func TestConnectFindsTheKey(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "usual")
	t.Setenv("OWN_KEY", " own\n")
	t.Setenv("EMPTY_KEY", "")
	t.Setenv("TWO_KEYS", "one\ntwo")
	const otherServer = "http://127.0.0.1:1/v1"
	for _, c := range []struct {
		name, url, keyEnv, wantKey string
		wantError                  bool
	}{
		{"the provider's URL", "", "", "usual", false},
		{"another server does not get the provider's key", otherServer, "", "", false},
		{"a named variable", otherServer, "OWN_KEY", "own", false},
		{"an empty variable", otherServer, "EMPTY_KEY", "", true},
		{"two lines", otherServer, "TWO_KEYS", "one\ntwo", true},
	} {
		service := policy.Service{Backend: policy.OpenAI, Model: "m", URL: c.url, KeyEnv: c.keyEnv}
		redacted := ""
		client, err := Connect(service, "tasks", func(key string) { redacted = key })
		if client.Key != c.wantKey || redacted != c.wantKey || (err != nil) != c.wantError {
			t.Errorf("%s: got the key %q, redacted %q, and the error %v", c.name, client.Key, redacted, err)
		}
	}
}

func TestAskFailsOnAnUnusableReply(t *testing.T) {
	openAI := func(text, reason string) string {
		return fmt.Sprintf(`{"choices": [{"message": {"content": %q}, "finish_reason": %q}]}`, text, reason)
	}
	anthropic := func(text, reason string) string {
		return fmt.Sprintf(`{"content": [{"type": "text", "text": %q}], "stop_reason": %q}`, text, reason)
	}
	for _, c := range []struct {
		backend         string
		status          int
		body, wantError string
	}{
		{policy.OpenAI, http.StatusOK, openAI("hello", "stop"), ""},
		{policy.OpenAI, http.StatusOK, openAI(" ", "stop"), "empty"},
		{policy.OpenAI, http.StatusOK, openAI("hel", "length"), "cut short"},
		{policy.OpenAI, http.StatusOK, openAI("", "content_filter"), "refused"},
		{policy.OpenAI, http.StatusOK, `{"choices": []}`, "no choices"},
		{policy.OpenAI, http.StatusUnauthorized, `{"error": {"message": "bad key"}}`, "HTTP 401: bad key"},
		{policy.Anthropic, http.StatusOK, anthropic("hello", "end_turn"), ""},
		{policy.Anthropic, http.StatusOK, anthropic("hel", "max_tokens"), "cut short"},
		{policy.Anthropic, http.StatusOK, anthropic("", "refusal"), "refused"},
		{policy.Anthropic, http.StatusNotFound, `{}`, "HTTP 404"},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		}))
		client := Client{Service: policy.Service{Backend: c.backend, URL: server.URL, Model: "m"}, Key: "key"}
		client.Timeout.Duration = time.Minute
		reply, err := client.Ask(t.Context(), Request{Turns: []*Turn{{Text: "hi"}}})
		server.Close()
		if c.wantError == "" {
			if err != nil || reply.Text != "hello" {
				t.Errorf("%s: got %+v (%v)", c.body, reply, err)
			}
			continue
		}
		if !problem.Is(err, problem.ModelFailed) || !strings.Contains(err.Error(), c.wantError) {
			t.Errorf("%s: got the error %v, want %q", c.body, err, c.wantError)
		}
	}
}

func TestOpenAIItselfIsRecognized(t *testing.T) {
	for url, want := range map[string]bool{
		providers[policy.OpenAI].url:        true,
		"https://eu.api.openai.com/v1/":     true,
		"https://api.openai.com.example/v1": false,
		"http://127.0.0.1:8080/v1":          false,
	} {
		if isOpenAIItself(url) != want {
			t.Errorf("%s: want %v", url, want)
		}
	}
}

// Each case has one reply with a call, and what the next request must have of that reply.
func TestRepliesGoBackInAFormThatIsAccepted(t *testing.T) {
	chat := func(message string) string { return `{"choices": [{"message": {` + message + `}}]}` }
	const functionCall = `{"type": "function_call", "id": "fc_1", "call_id": "1", "name": "f", "arguments": "{}"}`
	for _, c := range []struct {
		name        string
		ask         func(Client, context.Context, Request) (Reply, error)
		reply, want string
	}{
		{
			"empty reasoning", Client.askChat,
			chat(`"reasoning_content": "", "tool_calls": [{"function": {"name": "f"}}]`), `"reasoning_content":""`,
		},
		{
			"a router's reasoning", Client.askChat,
			chat(`"reasoning_details": [{"data": "x"}], "tool_calls": [{"id": "1"}]`), `"reasoning_details":[{"data":"x"}]`,
		},
		{
			"arguments that are not a string", Client.askChat,
			chat(`"tool_calls": [{"function": {"arguments": {"a": 1}}}]`), `"arguments":"{\"a\":1}"`,
		},
		{
			"reasoning that is not encrypted", Client.askResponses,
			`{"output": [{"type": "reasoning", "id": "rs_1"}, ` + functionCall + `]}`, `"name":"f"`,
		},
		{
			"redacted thinking", Client.askAnthropic,
			`{"stop_reason": "tool_use", "content": [{"type": "redacted_thinking", "data": "secret"},
				{"type": "tool_use", "id": "1", "name": "f", "input": {}}]}`, `"data":"secret"`,
		},
	} {
		requests := make(chan string, 2)
		server := httptest.NewServer(llmtest.Strict(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			requests <- string(body)
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, c.reply)
		})))
		defer server.Close()
		client := Client{Service: policy.Service{URL: server.URL, Model: "m", MaxOutputTokens: 777}, Key: "key"}
		client.Timeout.Duration = time.Minute
		request := Request{System: "rules", Turns: []*Turn{{Text: "hi"}}}
		var last string
		for range 2 {
			reply, err := c.ask(client, t.Context(), request)
			if err != nil {
				t.Fatalf("%s: %v", c.name, err)
			}
			reply.FromModel = true
			reply.Calls[0].Result = "ok"
			request.Turns = append(request.Turns, &reply.Turn)
			last = <-requests
		}
		if !strings.Contains(last, c.want) || !strings.Contains(last, `_tokens":777`) {
			t.Errorf("%s: the request lacks %s or the limit on tokens: %s", c.name, c.want, last)
		}
	}
}

func TestAResponseIsRead(t *testing.T) {
	message := func(phase, part string) string {
		return fmt.Sprintf(`{"type": "message", "phase": %q, "content": [%s]}`, phase, part)
	}
	for body, want := range map[string]string{
		`"output": [` + message("commentary", `{"text": "Let me see."}`) + "," +
			message("final_answer", `{"text": "12"}`) + `], "usage": {"input_tokens": 9, "output_tokens": 1}`: "12 10 <nil>",
		`"output": [` + message("", `{"refusal": "No"}`) + `]`:                       "it has refused: No",
		`"status": "incomplete", "incomplete_details": {"reason": "content_filter"}`: "it has refused",
		`"status": "incomplete"`:                                 "cut short",
		`"status": "failed", "error": {"message": "overloaded"}`: "overloaded",
	} {
		var response responses.Response
		if err := response.UnmarshalJSON([]byte("{" + body + "}")); err != nil {
			t.Fatal(err)
		}
		reply, err := replyOfResponse(&response)
		if got := fmt.Sprintln(
			reply.Text,
			reply.Tokens,
			err,
		); !strings.Contains(got, want) ||
			strings.Contains(got, "Let") {
			t.Errorf("%s: got %s, want %s", body, got, want)
		}
	}
}

func TestADecisionGoesThroughTheResponsesAPI(t *testing.T) {
	script := llmtest.NewScript(t, llmtest.Turn{Text: "{}"})
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 1, 1))); err != nil {
		t.Fatal(err)
	}
	request := Request{
		Turns:       []*Turn{{Text: "hi", Images: []Image{{MimeType: "image/png", Data: picture.Bytes()}}}},
		ReplySchema: []byte(`{"enum": [7]}`),
	}
	reply, err := Client{Service: policy.Service{URL: script.URL}}.askResponses(t.Context(), request)
	if err != nil || reply.Text != "{}" {
		t.Fatalf("got %+v (%v)", reply, err)
	}
	for _, want := range []string{`"type":"json_schema"`, `"schema":{"enum":[7]}`, `"type":"input_image"`} {
		if sent := script.Requests()[0]; !strings.Contains(sent, want) {
			t.Errorf("the request lacks %s: %s", want, sent)
		}
	}
}
