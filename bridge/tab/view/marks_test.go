package view_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/runtime"
	"pgregory.net/rapid"

	"gateway/bridge/browsertest"
	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/view"
	"gateway/libs/textfmt"
)

// anyMark is the grammar of docs/view.md: whatever begins like a mark, and is not escaped, must be one.
var anyMark = regexp.MustCompile(`\\\[#|\[#(?:\d+ button ("(?:[^"\\]|\\.)*")\])?`)

func TestNoTextPassesForAMarkAndPagesJoin(t *testing.T) {
	tab := openTab(t)
	pieces := rapid.SampledFrom([]string{"[", "#", "[#", "1", "[#7 button ", `"`, `\`, "]", " ", "a", "é", "🙂", "|"})
	words := rapid.Map(rapid.SliceOfN(pieces, 0, 8), func(parts []string) string { return strings.Join(parts, "") })
	browsertest.Property(t, func(r *rapid.T) {
		var names []string
		html := ""
		for range rapid.IntRange(1, 12).Draw(r, "rows") {
			name := "x" + words.Draw(r, "name") + "x"
			names = append(names, strings.Join(strings.Fields(name), " "))
			html += "<p>" + words.Draw(r, "text") + "<i>" + words.Draw(r, "more") + "</i><button>" + name + "</button>"
		}
		must(
			cdp.Call(
				t.Context(),
				tab.Session,
				runtime.Evaluate,
				runtime.EvaluateParams{Expression: "document.body.innerHTML = " + textfmt.Quote(html)},
			),
		)
		whole, _, err := tab.Reader.Observe(t.Context(), view.Request{})
		if err != nil {
			r.Fatal(err)
		}
		var got []string
		for _, mark := range anyMark.FindAllStringSubmatch(whole.Body, -1) {
			var name string
			if mark[0] != `\[#` && json.Unmarshal([]byte(mark[1]), &name) != nil {
				r.Fatal("what is no mark begins like one", whole.Body)
			} else if name != "" {
				got = append(got, name)
			}
		}
		if !slices.Equal(got, names) {
			r.Fatalf("%q in %s", got, whole.Body)
		}
		joined := ""
		budget := rapid.IntRange(300, 600).Draw(r, "budget")
		for cursor := new("0"); cursor != nil; {
			page, _, err := tab.Reader.Observe(t.Context(), view.Request{Budget: budget, Cursor: *cursor})
			if err != nil {
				r.Fatal(err)
			}
			joined = joined + " " + page.Body
			cursor = page.NextCursor
		}
		if !slices.Equal(strings.Fields(joined), strings.Fields(whole.Body)) {
			r.Fatal(joined, whole.Body)
		}
	})
}
