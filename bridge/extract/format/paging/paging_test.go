package paging

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"gateway/bridge/browsertest"
	"gateway/bridge/extract/format"
	"gateway/libs/catalog"
)

func TestPagesOfTextJoin(t *testing.T) {
	browsertest.Property(t, func(t *rapid.T) {
		text := rapid.StringOfN(rapid.RuneFrom([]rune("ab \né語🙂")), 0, 2000, -1).Draw(t, "text")
		budget := rapid.IntRange(1, 300).Draw(t, "budget")
		joined := ""
		for cursor := "0"; cursor != ""; {
			page, err := Text(text, catalog.Word(cursor), budget)
			if err != nil || utf8.RuneCountInString(page.Content) > budget || (page.Content == "" && text != "") {
				t.Fatal(page, err)
			}
			joined += page.Content
			cursor = page.NextCursor
		}
		if joined != text {
			t.Fatal(joined)
		}
	})
}

func TestPagesOfRowsJoin(t *testing.T) {
	browsertest.Property(t, func(t *rapid.T) {
		table := format.Table{
			Headers: []string{"a", "b"},
			Rows:    rapid.SliceOfN(rapid.SliceOfN(rapid.String(), 2, 2), 1, 60).Draw(t, "rows"),
		}
		limit := rapid.IntRange(0, 20).Draw(t, "limit")
		budget := rapid.IntRange(0, 500).Draw(t, "budget")
		var pages []string
		for cursor := "0"; cursor != ""; {
			page, from, to, err := Rows(table, "jsonl", catalog.Word(cursor), limit, budget)
			if err != nil || to == from || (limit > 0 && to-from > limit) {
				t.Fatal(from, to, err)
			}
			pages = append(pages, page.Content)
			cursor = page.NextCursor
		}
		if strings.Join(pages, "\n") != table.Write("jsonl") {
			t.Fatal(pages)
		}
	})
}

func FuzzCursor(f *testing.F) {
	f.Add("3-beef")
	f.Add("-1")
	f.Fuzz(func(t *testing.T, cursor string) {
		text := strings.Repeat("ab é", 3)
		if page, err := Text(text, catalog.Word(cursor), 0); err == nil && !strings.HasSuffix(text, page.Content) {
			t.Error(page)
		}
	})
}
