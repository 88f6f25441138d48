package memory

import (
	"bytes"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"gateway/bridge/memory/store"
	"gateway/bridge/security/policy"
	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/problem"
)

var agent = policy.Caller{Session: "agent"}

func redactSecret(text string) string { return strings.ReplaceAll(text, "hunter2", "[secret]") }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// newMemory returns an empty memory with the default policy and no embedding model.
func newMemory(t *testing.T) *Memory {
	dir := home.Dir(t.TempDir())
	m := New(dir, policy.New(dir, nil), redactSecret)
	t.Cleanup(m.Close)
	return m
}

// withPages returns a memory with three pages, which were read 3, 2 and 1 days ago.
func withPages(t *testing.T) *Memory {
	m := newMemory(t)
	daysAgo := func(days int) time.Time { return time.Now().Add(-time.Duration(days) * 24 * time.Hour) }
	err := m.Add(
		Entry{
			URL:   "https://a.test/tides",
			Kind:  catalog.PageKind,
			Title: "Tides",
			Text:  "Sea and moon.",
			At:    daysAgo(3),
		},
		Entry{
			URL:   "https://x.a.test/",
			Kind:  catalog.PageKind,
			Title: "Ferry",
			Text:  "Awaits the tide.",
			At:    daysAgo(2),
		},
		Entry{URL: "https://b.test/", Kind: catalog.PageKind, Title: "Lunch", Text: "Soup at noon.", At: daysAgo(1)},
	)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func historyTitles(m *Memory) string {
	var titles []string
	for _, page := range must(m.History(catalog.MemoryFilter{}, 0)).History {
		titles = append(titles, page.Title)
	}
	return strings.Join(titles, " ")
}

func TestRecallByWords(t *testing.T) {
	m := withPages(t)
	for i, test := range []struct {
		name, query string
		span        catalog.MemoryFilter
		want        string
	}{
		{"stemmed, title first", "tide", catalog.MemoryFilter{}, "Tides Ferry"},
		{"operators are plain words", `soup NOT "noon`, catalog.MemoryFilter{}, "Lunch"},
		{"no match", "volcano", catalog.MemoryFilter{}, ""},
		{"domain with subdomains", "tide soup", catalog.MemoryFilter{Domain: "a.test"}, "Tides Ferry"},
		{"unknown domain", "tide", catalog.MemoryFilter{Domain: "c.test"}, ""},
		{"since", "tide", catalog.MemoryFilter{Since: "60h"}, "Ferry"},
		{"before", "tide", catalog.MemoryFilter{Before: "60h"}, "Tides"},
	} {
		result := must(m.Recall(t.Context(), "agent", test.query, test.span, 9))
		var titles []string
		for _, page := range result.Results {
			titles = append(titles, page.Title)
		}
		if got := strings.Join(titles, " "); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
		if hasNote := len(result.Notices) > 0; hasNote != (i == 0) {
			t.Errorf("%s: got the notes %q; only the first search should mention the model", test.name, result.Notices)
		}
	}
}

func TestBookmarksKeepTheirFieldsAndSurviveForget(t *testing.T) {
	m := withPages(t)
	first := must(m.Bookmark(catalog.BookmarkArgs{URL: "https://b.test/", Tags: []string{"food"}}))
	second := must(m.Bookmark(catalog.BookmarkArgs{URL: "https://b.test/", Notes: "Good bread"}))
	if second.ID != first.ID || second.Title != "Lunch" || len(second.Tags) != 1 {
		t.Errorf("got %+v, want the ID and tags of %+v and the page's title", second, first)
	}
	const want = "forgot 1 page, and kept 1 bookmark"
	if got := must(
		m.Forget("b.test", catalog.MemoryFilter{}),
	).Message; got != want ||
		historyTitles(m) != "Ferry Tides" {
		t.Errorf("got %q and the history %q, want %q and Ferry Tides", got, historyTitles(m), want)
	}
	for _, test := range []struct {
		query, tag string
		want       int
	}{{"BREAD lunch", "food", 1}, {"bread soup", "", 0}, {"", "sea", 0}} {
		if got := len(must(m.Bookmarks(test.query, test.tag, 0))); got != test.want {
			t.Errorf("query %q, tag %q: got %d bookmarks, want %d", test.query, test.tag, got, test.want)
		}
	}
	if err := m.DeleteBookmark(first.ID); err != nil {
		t.Error(err)
	}
	if err := m.DeleteBookmark(first.ID); !problem.Is(err, problem.NotFound) {
		t.Errorf("a second deletion gave %v, want NotFound", err)
	}
}

func TestAnExportCanBeImported(t *testing.T) {
	var exported, again bytes.Buffer
	must(withPages(t).Export(t.Context(), "jsonl", &exported))
	m := newMemory(t)
	lines := append(strings.Split(exported.String(), "\n"), "not JSON")
	result := must(m.Import(agent, catalog.MemoryAddArgs{Lines: lines, First: 1}))
	if result.Added != 3 || len(result.Refused) != 1 || result.Refused[0].Line != 5 {
		t.Errorf("got %+v, want 3 added and line 5 refused", result)
	}
	must(m.Export(t.Context(), "jsonl", &again))
	if again.String() != exported.String() {
		t.Errorf("got\n%swant\n%s", &again, &exported)
	}
	if _, err := m.Import(policy.Caller{Isolated: true}, catalog.MemoryAddArgs{}); !problem.Is(err, problem.Forbidden) {
		t.Errorf("an isolated session's import gave %v, want Forbidden", err)
	}
}

func TestRefusedLines(t *testing.T) {
	for line, want := range map[string]string{
		`3`:                      "not a JSON object",
		`{"url":3}`:              "url cannot be a JSON number",
		`{"title":"t"}`:          "no url",
		`{"url":"u","text":" "}`: "neither title nor text",
		`{"url":"u","text":"t","visitedAt":2031}`: "visitedAt cannot be 2031",
	} {
		if _, err := parseLine(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", line, err, want)
		}
	}
}

func TestRedaction(t *testing.T) {
	const card = "4111 1111 1111 1111"
	m := &Memory{redact: redactSecret}
	for _, verbatim := range []bool{false, true} {
		page := m.prepare(Entry{
			URL: "https://a.test/hunter2", Title: "hunter2", Tags: []string{"hunter2"}, Text: "hunter2 " + card,
			Verbatim: verbatim,
		})
		stored := page.URL + page.Title + page.Tags[0] + page.Passages[0]
		if strings.Contains(stored, "hunter2") || strings.Contains(stored, card) != verbatim {
			t.Errorf("with Verbatim %v, stored %q; want no secret, and the card only if verbatim", verbatim, stored)
		}
	}
}

func TestHybridRanking(t *testing.T) {
	// Passage IDs have their page's ID in the high bits.
	const both, meaningOnly, wordsOnly, unembedded, unrelated = 1 << 16, 2 << 16, 3 << 16, 4 << 16, 5 << 16
	found := map[int64]candidate{}
	for id, wordScore := range map[int64]float64{both: 1, both + 1: 0.9, wordsOnly: 1, unembedded: 0.8} {
		found[id] = candidate{id: id, wordScore: wordScore}
	}
	addCosines(found, []store.Passage{
		{ID: both, Vector: []float32{0.8, 0.6}},
		{ID: meaningOnly, Vector: []float32{1, 0}},
		{ID: wordsOnly, Vector: []float32{-1, 0}},
		{ID: unembedded},
		{ID: unrelated, Vector: []float32{0, 1}},
	}, []float32{1, 0})

	want := []struct {
		id      int64
		score   float64
		matched string
	}{{both, 0.88, "both"}, {unembedded, 0.8, "words"}, {meaningOnly, 0.6, "meaning"}, {wordsOnly, 0.4, "words"}}
	ranking := rankPages(found, true)
	if len(ranking) != len(want) {
		t.Fatalf("got %+v, want %+v", ranking, want)
	}
	for i, match := range ranking {
		result := match.result(store.Page{}, "text", "query")
		if match.id != want[i].id || result.Score != want[i].score || result.Matched != want[i].matched {
			t.Errorf("place %d: got %d, %v, %s; want %+v", i+1, match.id, result.Score, result.Matched, want[i])
		}
	}
}

func TestTimeArguments(t *testing.T) {
	const hour, day = 3_600_000, 24 * 3_600_000
	for text, want := range map[string]int64{
		"90m": hour * 3 / 2, "1.5 Hours": hour * 3 / 2, "2w ago": 14 * day, "1mo": 30 * day,
	} {
		if got, ok := parseAgeMillis(text); !ok || got != want {
			t.Errorf("the age %q is %d, %v; want %d", text, got, ok, want)
		}
	}
	for text, want := range map[string]int64{"": 0, "1931212800000": 1931212800000, "1970-01-02T01:00:00+01:00": day} {
		if got, err := ParseTime("since", text); err != nil || got != want {
			t.Errorf("the time %q is %d, %v; want %d", text, got, err, want)
		}
	}
	for _, text := range []string{"500ms", "2031", "soon"} {
		if _, err := ParseTime("since", text); !problem.Is(err, problem.BadRequest) {
			t.Errorf("%q gave %v, want a BadRequest", text, err)
		}
	}
}

func TestAPanicWhileStoringLosesOnlyThatEntry(t *testing.T) {
	laterStored := false
	m := &Memory{queue: []func() error{
		func() error { panic("a parser's fault") },
		func() error { laterStored = true; return nil },
	}}
	m.drain()
	notes := strings.Join(m.TakeErrorNotes(), "")
	if !laterStored || !strings.Contains(notes, "a parser's fault") {
		t.Errorf("the later entry was stored: %v; the notes are %q", laterStored, notes)
	}
}

func TestAnExportHidesASecretThatWasAddedLater(t *testing.T) {
	const phrase = "correct horse. Battery staple"
	var isSecret atomic.Bool
	dir := home.Dir(t.TempDir())
	m := New(dir, policy.New(dir, nil), func(text string) string {
		if isSecret.Load() {
			return strings.ReplaceAll(text, phrase, "[secret]")
		}
		return text
	})
	t.Cleanup(m.Close)
	// The only sentence breaks are inside the phrase, so the passages are cut there.
	text := strings.Repeat(strings.Repeat("word ", 50)+phrase+" ", 20)
	entry := Entry{URL: "https://a.test/", Kind: catalog.AddedKind, Text: text, Tags: []string{phrase}}
	if err := m.Add(entry); err != nil {
		t.Fatal(err)
	}
	isSecret.Store(true)
	var export strings.Builder
	if count, err := m.Export(t.Context(), "jsonl", &export); count != 1 || err != nil {
		t.Fatalf("exported %d pages: %v", count, err)
	}
	if leaks := strings.Count(export.String(), phrase); leaks > 0 {
		t.Errorf("the export has the secret %d times", leaks)
	}
}
