package view_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gateway/bridge/browsertest"
	"gateway/bridge/tab/view"
	"gateway/libs/textfmt"
)

// markStart matches an escaped "[#", a button's whole mark, or any other "[#". According to docs/view.md, the view has
// none of the last kind.
var markStart = regexp.MustCompile(`\\\[#|\[#(?:\d+ button ("(?:[^"\\]|\\.)*")\])?`)

// buttonNames returns the names in a view's marks. It fails if anything else in the view begins like a mark.
func buttonNames(r *rapid.T, body string) []string {
	var names []string
	for _, found := range markStart.FindAllStringSubmatch(body, -1) {
		if found[0] == `\[#` {
			continue
		}
		var name string
		if err := json.Unmarshal([]byte(found[1]), &name); err != nil {
			r.Fatalf("some text begins like a mark in:\n%s", body)
		}
		names = append(names, name)
	}
	return names
}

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
		evaluate(t, tab, "document.body.innerHTML = "+textfmt.Quote(html))
		whole := observe(t, tab, view.Request{}).Body
		if got := buttonNames(r, whole); !slices.Equal(got, names) {
			r.Fatalf("got the names %q, want %q, in:\n%s", got, names, whole)
		}

		joined := ""
		budget := rapid.IntRange(300, 600).Draw(r, "budget")
		for cursor := new("0"); cursor != nil; {
			part := observe(t, tab, view.Request{Budget: budget, Cursor: *cursor})
			joined += " " + part.Body
			cursor = part.NextCursor
		}
		if !slices.Equal(strings.Fields(joined), strings.Fields(whole)) {
			r.Fatalf("the joined pages differ:\npaged: %s\nwhole: %s", joined, whole)
		}
	})
}
