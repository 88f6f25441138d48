package session

import (
	"os"
	"testing"
)

func TestWhenANameStaysIsolated(t *testing.T) {
	// Each case starts with one tab in the isolated session "a". It returns the host that gets the next call.
	tests := []struct {
		name         string
		happen       func(h *testHost, tab *Tab) *testHost
		wantIsolated bool
	}{
		{"while the tab is open", func(h *testHost, _ *Tab) *testHost { return h }, true},
		{"after the caller closes the tab", func(h *testHost, tab *Tab) *testHost {
			h.must(tab.session.CloseTab(h.t.Context(), tab))
			return h
		}, false},
		{"after the page closes itself", func(h *testHost, tab *Tab) *testHost {
			h.Manager.TabClosed(tab.Target)
			return h
		}, true},
		{"after the page closes itself and the caller closes the session", func(h *testHost, tab *Tab) *testHost {
			h.Manager.TabClosed(tab.Target)
			_, err := tab.session.CloseWithoutTabs(h.t.Context())
			h.must(err)
			return h
		}, false},
		{"after the browser exits", func(h *testHost, _ *Tab) *testHost {
			h.crashBrowser()
			return h
		}, true},
		{"in the next host", func(h *testHost, _ *Tab) *testHost {
			h.Close(false)
			return startHost(h.t, h.dir)
		}, true},
	}
	for _, test := range tests {
		withHost(t, test.name, func(t *testing.T, h *testHost) {
			next := test.happen(h, h.open(h.isolated("a")))
			if got := next.session("a").Caller.Isolated; got != test.wantIsolated {
				t.Errorf("a call without the flag is isolated = %v, want %v", got, test.wantIsolated)
			}
		})
	}
}

func TestIsolatedSessions(t *testing.T) {
	withHost(t, "an ordinary session with tabs keeps its name", func(t *testing.T, h *testHost) {
		ordinary := h.session("a")
		h.open(ordinary)
		h.open(h.isolated("a"))
		if h.session("a") != ordinary {
			t.Error("the isolated session has taken over the name")
		}
	})
	withHost(t, "each isolated session has its own partition", func(t *testing.T, h *testHost) {
		a, b := h.open(h.isolated("a")).Partition, h.open(h.isolated("b")).Partition
		aAgain := h.open(h.isolated("a")).Partition
		if a == "" || b == "" || a == b || aAgain != a {
			t.Errorf("the partitions are %q and %q for a, and %q for b", a, aAgain, b)
		}
	})
	withHost(t, "closing the last tab leaves nothing behind", func(t *testing.T, h *testHost) {
		s := h.isolated("a")
		first, last := h.open(s), h.open(s)
		recordingOf(s).hasSteps = true
		h.must(s.CloseTab(t.Context(), first))
		if len(h.browser.partitions) != 1 {
			t.Fatal("the partition was dropped while a tab was left")
		}
		h.must(s.CloseTab(t.Context(), last))
		_, statErr := os.Stat(string(s.Outputs))
		if len(h.browser.partitions) > 0 || !s.Recording.IsEmpty() || statErr == nil {
			t.Errorf(
				"left: partitions %v, steps %v, files %v",
				h.browser.partitions,
				!s.Recording.IsEmpty(),
				statErr == nil,
			)
		}
	})
	withHost(t, "open isolated tabs count as running work only on request", func(t *testing.T, h *testHost) {
		h.open(h.isolated("a"))
		if !h.Manager.HasRunningWork(true) || h.Manager.HasRunningWork(false) {
			t.Error("HasRunningWork should be true only if isolated sessions count")
		}
	})
}
