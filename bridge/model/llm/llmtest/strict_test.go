package llmtest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// The other tests show that Strict accepts Gateway's requests. This one shows that it could have refused them.
func TestStrictRefuses(t *testing.T) {
	server := Strict(&Script{turns: []Turn{{Text: "Hi"}, {Text: "Bye"}}})
	conversation := func(first, reply string) string {
		return fmt.Sprintf(
			`{"max_tokens": 9, "messages": [{"role": "user", "content": [{"type": "text", "text": %q}]}%s]}`,
			first,
			reply,
		)
	}
	const thought = `, {"role": "assistant", "content": [{"type": "thinking", "thinking": "", "signature": "signature-1"}]},
		{"role": "user", "content": [{"type": "text", "text": "More"}]}`
	const bareCall = `"messages": [{"role": "assistant", "tool_calls": [{"id": "1", "function": {"arguments": "{}"}}]}]}`
	var options []string
	for i := range 256 {
		options = append(options, fmt.Sprintf(`"%d": null`, i))
	}
	choice := `{"state": "", "questions": {"q": {"type": "choice", "criteria": {` + strings.Join(options, ",") + `}}}}`
	enum := `{"text": {"format": {"schema": {"properties": {"q": {"enum": [` + strings.Repeat("1,", 1000) + `1]}}}}}}`
	for _, c := range []struct{ api, request, wantRefusal string }{
		{"messages", conversation("Hello", ""), ""},
		{"messages", conversation("Hello", thought), ""},
		{"messages", conversation("Edited", thought), "different conversation"},
		{"messages", conversation("\n", ""), "non-whitespace"},
		{"completions", `{"model": "gemini", ` + bareCall, "thought_signature"},
		{"completions", `{"model": "deepseek", ` + bareCall, "reasoning_content"},
		{"completions", `{"model": "gpt", "tools": [{}]}`, "use /v1/responses"},
		{"responses", `{"input": [{"type": "function_call", "id": "fc_1"}]}`, "without its reasoning"},
		{"responses", `{"input": [{"content": [{"image_url": "data:image/png;base64,AAAA"}]}]}`, "image is invalid"},
		{"responses", enum, "too large"},
		{"systemone", choice, "at most 255"},
	} {
		reply := httptest.NewRecorder()
		server.ServeHTTP(reply, httptest.NewRequest(http.MethodPost, "/v1/"+c.api, strings.NewReader(c.request)))
		if (reply.Code == http.StatusOK) != (c.wantRefusal == "") ||
			!strings.Contains(reply.Body.String(), c.wantRefusal) {
			t.Errorf("%.200s: got %d %s, want the refusal %q", c.request, reply.Code, reply.Body, c.wantRefusal)
		}
	}
}
