package tools

import (
	"fmt"
	"strings"
	"testing"

	"gateway/bridge/host/hosttest"
	"gateway/bridge/session"
	"gateway/libs/catalog"
)

func TestChoosingATab(t *testing.T) {
	env := hosttest.New(t, "")
	tabs := &Tabs{Supervisor: env.Supervisor, Restorer: env.Restorer}
	s := env.Session("agent", 3)
	for _, tc := range []struct{ name, args, want string }{
		{"the active tab", `{}`, "tab_3"},
		{"by ID", `{"tab_id": "tab_1"}`, "tab_1"},
		{"by cursor", `{"cursor": "c2-10"}`, "tab_2"},
		{"by ID and cursor", `{"tab_id": "2", "cursor": "c2-10"}`, "tab_2"},
		{"they disagree", `{"tab_id": "tab_1", "cursor": "c2-10"}`, "is in tab_2, but tab_id is tab_1"},
		{"an unknown ID", `{"tab_id": "tab_9"}`, "no tab"},
		{"a closed tab's cursor", `{"cursor": "c9-10"}`, "a tab that is not open"},
		{"a mark that is in no tab", `{"ref": 77}`, "77"},
	} {
		call, _, err := tabs.Choose(t.Context(), Call{Session: s}, catalog.Extract.Entry, []byte(tc.args))
		got := fmt.Sprint(err)
		if err == nil {
			got = call.ExistingTab().ID()
		}
		wantsTab := strings.HasPrefix(tc.want, "tab_")
		if !strings.Contains(got, tc.want) || wantsTab != (err == nil) {
			t.Errorf("%s: got %s, want %s", tc.name, got, tc.want)
		}
	}
}

func TestACallKeepsItsTab(t *testing.T) {
	env := hosttest.New(t, "")
	tabs := &Tabs{Supervisor: env.Supervisor, Restorer: env.Restorer}
	s := env.Session("agent", 2)
	choose := func(call Call, args string) Call {
		call, _, err := tabs.Choose(t.Context(), call, catalog.Extract.Entry, []byte(args))
		if err != nil {
			t.Fatal(err)
		}
		return call
	}
	expect := func(when string, tab *session.Tab, want string) {
		t.Helper()
		if tab.ID() != want {
			t.Errorf("%s: %s, want %s", when, tab.ID(), want)
		}
	}

	outer := choose(Call{Session: s}, `{}`)
	env.Session("agent", 1)
	expect("after another caller has opened a tab", outer.ExistingTab(), "tab_2")
	expect("an inner call", choose(outer, `{}`).ExistingTab(), "tab_2")
	expect("an inner call that names a tab", choose(outer, `{"tab_id": "tab_1"}`).ExistingTab(), "tab_1")
	expect("the outer call after that", outer.ExistingTab(), "tab_2")

	named := choose(Call{Session: s}, `{"tab_id": "tab_1"}`)
	opened, err := named.OpenTab(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	expect("a call that has opened a tab", named.ExistingTab(), "tab_4")
	expect("the active tab, since the call named its own", s.ActiveTab(), "tab_3")
	if err := s.CloseTab(t.Context(), opened); err != nil {
		t.Fatal(err)
	}
	expect("once the opened tab has closed", named.ExistingTab(), "tab_1")
}
