package redact

import "testing"

func TestTypedSecretsAreHiddenOnlyWhereTheyWent(t *testing.T) {
	var s Scrubber
	hasLeft := false
	for _, value := range []string{"postgres", "plum-otter-41", "4111111111111111", "admin123"} {
		s.Note(
			Entry{
				Value:   value,
				Secret:  true,
				Names:   []string{"pw"},
				Session: "a",
				Tab:     "tab_1",
				Gone:    func() bool { return hasLeft },
			},
		)
	}
	s.Note(Entry{Value: "admin123", Session: "a", Tab: "tab_1"})
	const text = "postgres admin123 /in?user=postgres&pw=postgres plum-otter-41 4111 1111 1111 1111"
	const inURL = "postgres admin123 /in?user=postgres&pw=[secret] plum-otter-41 4111 1111 1111 1111"
	const echoed = "postgres admin123 /in?user=postgres&pw=[secret] [secret] [secret]"
	check := func(name string, filter Filter, want string) {
		if got := filter.Text(text); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
	check("its own document", s.ForReply("a", "tab_1"), echoed)
	check("another tab", s.ForReply("a", "tab_2"), inURL)
	check("another session", s.ForReply("b", "tab_1"), text)
	check("data", s.Stored(), text)
	hasLeft = true
	check("the next page", s.ForReply("a", "tab_1"), inURL)
	check("logs", s.ForRecords(), echoed)
}

func TestJSONInAStringStaysJSON(t *testing.T) {
	filter := NewFilter("120000")
	for text, want := range map[string]string{
		`{"asked":"{\"timeout_ms\":120000,\"name\":\"120000\"}"}`: `{"asked":"{\"timeout_ms\":120000,\"name\":\"[secret]\"}"}`,
		`{"content":"{\"n\":120000}\n{\"n\":\"a 120000\"}"}`:      `{"content":"{\"n\":120000}\n{\"n\":\"a [secret]\"}"}`,
		`{"body":"[#1 link] 120000"}`:                             `{"body":"[#1 link] [secret]"}`,
	} {
		if got := string(filter.JSON([]byte(text))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
