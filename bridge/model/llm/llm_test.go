package llm

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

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

func TestAnthropicRolesAlternate(t *testing.T) {
	turns := []*Turn{
		{Text: "first"},
		{Text: "a correction"},
		{FromModel: true, Calls: []*Call{{ID: "1"}, {ID: "2"}}},
		{Text: "a message after the results"},
		{FromModel: true, Text: "the answer"},
	}
	var got []string
	for _, message := range anthropicMessages(turns) {
		got = append(got, fmt.Sprintf("%s:%d", message.Role, len(message.Content)))
	}
	if want := "user:2 assistant:2 user:3 assistant:1"; strings.Join(got, " ") != want {
		t.Errorf("the roles and their numbers of blocks are %s, want %s", got, want)
	}
}
