package catalog

import (
	"fmt"
	"slices"
	"testing"
)

func TestSplitTab(t *testing.T) {
	for raw, want := range map[string]string{
		``:                                    ` `,
		`{"name": "Pay"}`:                     ` {"name": "Pay"}`,
		`{"name": "Pay", "tab_id": "tab_2"}`:  `tab_2 {"name":"Pay"}`,
		`{"tabId": 2}`:                        `2 {}`,
		`{"tab": "tab_2", "tab_id": null}`:    `tab_2 {}`,
		`{"args": {"tab": "tab_2", "x": 1}}`:  `tab_2 {"x":1}`,
		`{"tab": "tab_1", "tab_id": "tab_2"}`: `refused`,
		`{"tab_id": ["tab_2"]}`:               `refused`,
	} {
		tabID, rest, err := Act.SplitTab([]byte(raw))
		got := tabID + " " + string(rest)
		if err != nil {
			got = "refused"
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", raw, got, want)
		}
	}
}

func TestReferences(t *testing.T) {
	for _, c := range []struct {
		tool      *Entry
		raw, want string
	}{
		{Act.Entry, `{"steps": [{"name": "Pay"}, {"action": "drag", "mark": 3, "to_mark_id": 4}]}`, "{[3 4] }"},
		{Observe.Entry, `{"region": "#7", "cursor": "c2-1"}`, "{[7] c2-1}"},
		{Observe.Entry, `{"region": "#main"}`, "{[] }"},
		{Extract.Entry, `{"ref": 5}`, "{[5] }"},
	} {
		if got := fmt.Sprint(c.tool.References([]byte(c.raw))); got != c.want {
			t.Errorf("%s %s: got %s, want %s", c.tool.Name, c.raw, got, c.want)
		}
	}
}

func TestEveryMarkArgumentSaysItsTab(t *testing.T) {
	for _, tool := range All() {
		for _, param := range tool.Params() {
			if param.Name != "mark_id" && param.Name != "ref" {
				continue
			}
			marks := tool.References(fmt.Appendf(nil, `{%q: 9}`, param.Name)).Marks
			if !tool.OnTab || !slices.Equal(marks, []int{9}) {
				t.Errorf("the %s of %s does not find its tab", param.Name, tool.Name)
			}
		}
	}
}
