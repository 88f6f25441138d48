package session

import (
	"fmt"
	"slices"
	"testing"

	"github.com/chromedp/cdproto/target"

	"gateway/bridge/tab/emulate"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

func TestWhoGetsANewTab(t *testing.T) {
	// Each case starts with one tab in each of the sessions a and b. aTab is the tab of session a.
	tests := []struct {
		name      string
		appear    func(h *testHost, aTab *Tab) target.ID
		wantOwner string
	}{
		{"a popup goes to its opener's session", func(h *testHost, aTab *Tab) target.ID {
			return h.browser.openTab(aTab.Target, "")
		}, "a"},
		{"a tab without an opener goes to the page that just asked for one", func(h *testHost, aTab *Tab) target.ID {
			h.browser.emit(aTab, "Page.windowOpen", object{})
			return h.browser.openTab("", "")
		}, "a"},
		{"the latest request for a tab wins", func(h *testHost, aTab *Tab) target.ID {
			h.browser.emit(aTab, "Page.windowOpen", object{})
			passTime(openerWindow / 2)
			h.browser.emit(h.session("b").ActiveTab(), "Page.windowOpen", object{})
			return h.browser.openTab("", "")
		}, "b"},
		{"an old request for a tab does not count", func(h *testHost, aTab *Tab) target.ID {
			h.browser.emit(aTab, "Page.windowOpen", object{})
			passTime(openerWindow)
			return h.browser.openTab("", "")
		}, catalog.DefaultSession},
		{"the person's tab is not taken for the one being created", func(h *testHost, _ *Tab) (id target.ID) {
			h.browser.duringNewTab = func() { id = h.browser.openTab("", "") }
			h.open(h.session("b"))
			return id
		}, catalog.DefaultSession},
		{"a requested tab is not taken for a popup", func(h *testHost, aTab *Tab) target.ID {
			h.browser.emit(aTab, "Page.windowOpen", object{})
			return h.open(h.session("b")).Target
		}, "b"},
		{"a tab in a partition goes to that partition's session", func(h *testHost, aTab *Tab) target.ID {
			partition := h.open(h.isolated("private")).Partition
			h.browser.emit(aTab, "Page.windowOpen", object{})
			return h.browser.openTab("", partition)
		}, "private"},
	}
	for _, test := range tests {
		withHost(t, test.name, func(t *testing.T, h *testHost) {
			aTab := h.open(h.session("a"))
			h.open(h.session("b"))
			if got := h.ownerOf(test.appear(h, aTab)); got != test.wantOwner {
				t.Errorf("the tab went to session %q, want %q", got, test.wantOwner)
			}
		})
	}
}

func TestBackgroundTabs(t *testing.T) {
	withHost(t, "a background tab is unlisted and its popups are closed", func(t *testing.T, h *testHost) {
		tab, err := h.session("a").OpenBackgroundTab(t.Context())
		h.must(err)
		popup := h.browser.openTab(tab.Target, "")
		wantTabs(t, h.session("a"), "")
		if h.ownerOf(popup) != "" || !h.browser.wasSent("Target.closeTarget", string(popup)) {
			t.Error("the popup was not closed")
		}
	})
	withHost(t, "an anonymous profile has one partition until it is closed", func(t *testing.T, h *testHost) {
		profile := h.session("a").NewAnonymousProfile()
		first, err := profile.OpenBackgroundTab(t.Context())
		h.must(err)
		second, err := profile.OpenBackgroundTab(t.Context())
		h.must(err)
		if first.Partition == "" || second.Partition != first.Partition {
			t.Errorf("the tabs are in the partitions %q and %q", first.Partition, second.Partition)
		}
		popup := h.browser.openTab("", first.Partition)
		if !h.browser.wasSent("Target.closeTarget", string(popup)) {
			t.Error("a tab that a page opened in the profile was not closed")
		}
		profile.Close()
		if len(h.browser.partitions) > 0 {
			t.Error("the partition was not dropped")
		}
	})
}

func TestWithoutCredentials(t *testing.T) {
	rules := make(emulate.Rules, 1)
	rules[0].URL = "*.test"
	rules[0].Username = "ann"
	rules[0].Password = "hunter2"
	stripped := withoutCredentials(rules)[0]
	if stripped.Username != "" || stripped.Password != "" || stripped.URL != "*.test" || rules[0].Password == "" {
		t.Errorf("the copy is %+v and the original %+v", stripped, rules[0])
	}
}

func TestActiveTabAfterClosing(t *testing.T) {
	// Each case starts with tab_1 to tab_3, and tab_4 as a popup of tab_1.
	tests := []struct {
		name, active         string
		close                []string
		wantTabs, wantNotice string
	}{
		{"an inactive tab", "2", []string{"3"}, "tab_1 *tab_2 tab_4", ""},
		{"a popup gives way to its opener", "4", []string{"4"}, "*tab_1 tab_2 tab_3", "the active tab is tab_1"},
		{"another tab gives way to the newest", "2", []string{"2"}, "tab_1 tab_3 *tab_4", "the active tab is tab_4"},
		{"a popup whose opener has closed", "4", []string{"1", "4"}, "tab_2 *tab_3", "the active tab is tab_3"},
	}
	for _, test := range tests {
		withHost(t, test.name, func(t *testing.T, h *testHost) {
			s := h.session("a")
			first := h.open(s)
			h.open(s)
			h.open(s)
			h.browser.openTab(first.Target, "")
			find := func(id string) *Tab {
				tab, err := s.FindTab(id)
				h.must(err)
				return tab
			}
			h.must(s.SwitchTo(t.Context(), find(test.active)))
			for _, id := range test.close {
				h.must(s.CloseTab(t.Context(), find(id)))
			}
			wantTabs(t, s, test.wantTabs)
			wantNotice(t, s, test.wantNotice)
		})
	}
}

func TestSessionsAreSeparate(t *testing.T) {
	withHost(t, "each session numbers and finds only its own tabs", func(t *testing.T, h *testHost) {
		a, b := h.session("a"), h.session("b")
		h.open(a)
		inactive, err := a.OpenInactiveTab(t.Context())
		h.must(err)
		h.open(b)
		wantTabs(t, a, "*tab_1 tab_2")
		wantTabs(t, b, "*tab_1")
		if a.LastUsedTab() != inactive {
			t.Error("the tab that was opened last is not the last used tab")
		}
		if _, err := b.FindTab("tab_2"); !problem.Is(err, problem.NoTab) {
			t.Errorf("looking for another session's tab returned %v", err)
		}
		if h.launches != 1 {
			t.Errorf("%d browsers were launched, want 1", h.launches)
		}
	})
	withHost(t, "a borrowed session is not lent twice", func(t *testing.T, h *testHost) {
		first, giveBack := h.session("a").Borrow(false)
		second, _ := h.session("a").Borrow(true)
		giveBack()
		third, _ := h.session("a").Borrow(false)
		got := []string{first.Name, second.Name, third.Name}
		if want := []string{"a.1", "a.2", "a.1"}; !slices.Equal(got, want) || !second.Caller.Isolated {
			t.Errorf("borrowed %q, want %q with the second isolated", got, want)
		}
	})
}

func TestNotices(t *testing.T) {
	withHost(t, "only the latest notices are kept", func(t *testing.T, h *testHost) {
		s := h.session("a")
		for i := range 100 {
			s.Notify(fmt.Sprint(i))
		}
		s.NotifyOnce("99")
		got := s.TakeNotices()
		if len(got) != maxNotices+1 || got[len(got)-1] != "99" || got[len(got)-2] != "98" {
			t.Errorf("notices = %q", got)
		}
		wantNotice(t, s, "")
	})
}

func TestTabChanges(t *testing.T) {
	tab := func(id, url string) catalog.Tab { return catalog.Tab{ID: id, URL: url} }
	before := []catalog.Tab{tab("compared", "a"), tab("moves", "a"), tab("stays", "a"), tab("closes", "a")}
	after := []catalog.Tab{tab("compared", "b"), tab("moves", "b"), tab("stays", "a"), tab("opens", "a")}
	want := []string{"now: " + after[1].String(), "new tab: " + after[3].String(), "closed: " + before[3].String()}
	if got := tabChanges(before, after, "compared"); !slices.Equal(got, want) {
		t.Errorf("changes = %q, want %q", got, want)
	}
}
