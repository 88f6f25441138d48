package redact

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestFilterFindsSecretsInAnyEncoding(t *testing.T) {
	filter := NewFilter(`a_b"c dé`, "hunter22", "hunter22-extra", "123456", "4111111111111111", "abc")
	checkTexts(t, filter.Text, []textCase{
		{"as it is", `x a_b"c dé y`, "x [secret] y"},
		{"URL", "?q=a_b%22c+d%C3%A9", "?q=[secret]"},
		{"URL in a URL", "?q=a_b%2522c%2Bd%25C3%25A9", "?q=[secret]"},
		{"HTML", "a_b&quot;c d&#233;", "[secret]"},
		{"JSON", `a_b\"c d\u00e9`, "[secret]"},
		{"CSV", `a_b""c dé`, "[secret]"},
		{"Markdown", `a\_b"c dé`, "[secret]"},
		{"base64 of ada:hunter22", "Basic YWRhOmh1bnRlcjIy", "Basic YWRhOm[secret]"},
		{"secret that contains another", "hunter22-extra", "[secret]"},
		{"split by an escape", "hunt\x1b[0mer22", "[secret]"},
		{"short number", "123456 91234567", "[secret] 91234567"},
		{"grouped number", "4111-1111 1111%201111", "[secret]"},
		{"too short to redact", "abc", "abc"},
	})
}

func TestFilterKeepsJSONValid(t *testing.T) {
	filter := NewFilter("content", "120000")
	checkTexts(t, filter.Text, []textCase{
		{"names and numbers stay", `{"content":"content","n":120000}`, `{"content":"[secret]","n":120000}`},
		{"JSON in a string", `["{\"n\":120000,\"s\":\"120000\"}"]`, `["{\"n\":120000,\"s\":\"[secret]\"}"]`},
		{"JSON Lines", "{\"n\":120000}\n{\"n\":\"a 120000\"}", "{\"n\":120000}\n{\"n\":\"a [secret]\"}"},
		{"text that begins with a bracket", `{"body":"[#1 link] 120000"}`, `{"body":"[#1 link] [secret]"}`},
	})
}

func TestFilterStripsControls(t *testing.T) {
	const scotland = blackFlag + "\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F"
	checkTexts(t, Filter{}.Text, []textCase{
		{"colour", "\x1b[31mred\x1b[0m", "red"},
		{"window title", "a\x1b]0;title\x07b", "ab"},
		{"direction override", "a\u202eb", "ab"},
		{"invisible tags", "a\U000E0068\U000E0069b", "ab"},
		{"flag", scotland, scotland},
		{"line ends", "a\rb\r\nc\td", "a\nb\r\nc\td"},
		{"invalid UTF-8", "a\xffb", "a\ufffdb"},
	})
}

func FuzzJSON(f *testing.F) {
	f.Add("hunter22", "a hunter22\x1b[0m\"\\")
	f.Fuzz(func(t *testing.T, secret, text string) {
		data, _ := json.Marshal([]string{text})
		var got []string
		if err := json.Unmarshal(NewFilter(secret).JSON(data), &got); err != nil {
			t.Fatalf("the result is not JSON: %v", err)
		}
		if !utf8.ValidString(got[0]) || strings.ContainsAny(got[0], "\x1b\x07\u009b") {
			t.Errorf("%q is not safe for a terminal", got[0])
		}
	})
}
