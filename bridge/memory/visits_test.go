package memory

import (
	"testing"

	"gateway/bridge/memory/store"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/page/pagetest"
)

// storedText returns the text of the only page in the memory, or "" if there is none.
func storedText(t *testing.T, m *Memory) (text string) {
	err := m.withStore(func(s *store.Store) error {
		for _, stored := range must(s.Pages(store.Filter{}, 0)) {
			text += joinPassages(must(s.PassagesOf(stored.ID)))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestWhichTextOfAVisitIsStored(t *testing.T) {
	const url = "https://a.test/tides"
	b := pagetest.New(t)
	b.Emit("Network.responseReceived", `{"requestId": %[1]q, "loaderId": %[1]q, "frameId": %[2]q, "type": "Document",
		"response": {"url": %[1]q, "status": 200}}`, url, pagetest.MainFrame)
	top := b.Navigate(url)
	visits := &Visits{Memory: newMemory(t), Tab: b.Tab, Caller: agent}
	current := &visit{top: top, url: url, parts: map[*page.Doc]*part{top: {}}}

	// The replies arrive in this order, during one visit.
	for _, step := range []struct {
		name  string
		reply textReply
		want  string
	}{
		{"a partial text", textReply{URL: url, Text: "Sea and"}, "Sea and"},
		{"a longer text", textReply{URL: url, Text: "Sea and moon"}, "Sea and moon"},
		{"a shorter partial text", textReply{URL: url, Text: "Sea"}, "Sea and moon"},
		{"a shorter rough text", textReply{URL: url, Text: "Sea", Done: true, Rough: true}, "Sea and moon"},
		{"a shorter exact text", textReply{URL: url, Text: "Ebb \n\n flow", Done: true}, "Ebb\nflow"},
		{"another URL's text", textReply{URL: url + "/2", Text: "Ferry times", Done: true}, "Ebb\nflow"},
		{"a password field", textReply{URL: url, Text: "Sign in", Done: true, HasPassword: true}, ""},
	} {
		current.update(top, step.reply)
		if err := visits.write(current); err != nil {
			t.Fatalf("%s: %v", step.name, err)
		}
		if got := storedText(t, visits.Memory); got != step.want {
			t.Errorf("after %s: the memory has %q, want %q", step.name, got, step.want)
		}
	}
}
