package pagetools

import (
	"strings"
	"testing"

	"gateway/bridge/host/tools"
	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

func TestWhichStepsMayPaste(t *testing.T) {
	press := func(key string, modifiers ...string) catalog.Step {
		return catalog.Step{Action: "press", Text: &key, Modifiers: modifiers}
	}
	for _, tc := range []struct {
		name string
		step catalog.Step
		want bool
	}{
		{"Control+v", press("Control+v"), true},
		{"a separate modifier", press("KeyV", "Meta"), true},
		{"Shift+Insert", press("Shift+Insert"), true},
		{"the Paste key", press("Paste"), true},
		{"a middle click", catalog.Step{Action: "click", Button: "middle"}, true},
		{"a plain v", press("v"), false},
		{"Control+a", press("Control+a"), false},
		{"typing the word", catalog.Step{Action: "type", Text: new("paste")}, false},
	} {
		if got := mayPaste(tc.step); got != tc.want {
			t.Errorf("%s: mayPaste = %v, want %v", tc.name, got, tc.want)
		}
	}
}

func TestASnapshotIsCutBetweenLines(t *testing.T) {
	content := strings.Repeat("[#123 link]\n", 10)
	for _, tc := range []struct {
		name, format string
		budget       int
		want         string
	}{
		{"no budget", "ax_tree", 0, content},
		{"an exact fit", "ax_tree", len(content), content},
		{"over the budget", "ax_tree", 60, "[#123 link]\n[#123 link]"},
		{"HTML is cut anywhere", "html", 60, textfmt.Truncate(content, 30)},
	} {
		got, truncated := truncateSnapshot(content, tc.format, tc.budget)
		if got != tc.want || truncated != (tc.want != content) {
			t.Errorf("%s: got %q, %v; want %q", tc.name, got, truncated, tc.want)
		}
	}
}

func TestALoneResultMustMatchAWholeIdentifier(t *testing.T) {
	production := catalog.Mark{Name: "Delete shop-db-production"}
	for _, tc := range []struct {
		name, query string
		marks       []catalog.Mark
		demoted     bool
	}{
		{"part of the identifier", "shop-db", []catalog.Mark{production}, true},
		{"all of it", "shop-db-production", []catalog.Mark{production}, false},
		{"several results", "shop-db", []catalog.Mark{production, production}, false},
	} {
		if got := partialIdentifierMatch(tc.marks, tc.query) != nil; got != tc.demoted {
			t.Errorf("%s: demoted = %v, want %v", tc.name, got, tc.demoted)
		}
	}
}

func TestRecipesGetFullURLsAndWaits(t *testing.T) {
	registry := tools.NewRegistry()
	(&Tools{}).Register(registry)
	const waiting = `{"action": "click", "mark_id": 1, "await_conditions": [{"text": "Saved"}]}`
	for _, tc := range []struct {
		tool   *catalog.Entry
		args   string
		result catalog.Result
		want   string
	}{
		{catalog.NavigateTo.Entry, `{"url": "a.test"}`, &catalog.Navigated{}, `navigate_to {"url":"https://a.test"}`},
		{catalog.NewTab.Entry, `{"url": "a.test"}`, &catalog.Navigated{}, `new_tab {"url":"https://a.test"}`},
		{catalog.NewTab.Entry, `{}`, &catalog.Navigated{}, `new_tab {}`},
		{catalog.Act.Entry, waiting, &catalog.Acted{Awaited: &catalog.Awaited{}}, `wait_for {"conditions":[{`},
	} {
		tool, args, _ := registry.RecipeStep(tools.Call{}, tc.tool, []byte(tc.args), tc.result)
		if got := tool.Name + " " + string(args); !strings.HasPrefix(got, tc.want) {
			t.Errorf("%s %s is recorded as %s, want %s", tc.tool.Name, tc.args, got, tc.want)
		}
	}
}
