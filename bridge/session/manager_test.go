package session

import (
	"testing"

	"gateway/bridge/tab/emulate"
	"gateway/libs/problem"
)

func TestWhichSessionIsBorrowed(t *testing.T) {
	// Each case starts with the session "a.1" on loan.
	tests := []struct {
		name string
		then func(h *testHost, spare *Session, giveBack func())
		want string
	}{
		{"it is still on loan", func(*testHost, *Session, func()) {}, "a.2"},
		{"it was given back", func(_ *testHost, _ *Session, giveBack func()) { giveBack() }, "a.1"},
		{"it was given back with a tab", func(h *testHost, spare *Session, giveBack func()) {
			h.open(spare)
			giveBack()
		}, "a.2"},
		{"it was given back after closing its tabs", func(h *testHost, spare *Session, giveBack func()) {
			h.open(spare)
			spare.SaveState()
			spare.CloseAllTabs(h.t.Context())
			giveBack()
		}, "a.1"},
		{"an isolated session of its name has a tab", func(h *testHost, _ *Session, giveBack func()) {
			giveBack()
			h.open(h.isolated("a.1"))
		}, "a.2"},
	}
	for _, test := range tests {
		withHost(t, test.name, func(t *testing.T, h *testHost) {
			spare, giveBack := h.session("a").Borrow(false)
			test.then(h, spare, giveBack)
			if next, _ := h.session("a").Borrow(false); next.Name != test.want {
				t.Errorf("borrowed %q, want %q", next.Name, test.want)
			}
		})
	}
}

func TestBorrowedSessionTakesAfterItsOwner(t *testing.T) {
	withHost(t, "isolation and setup", func(t *testing.T, h *testHost) {
		owner := h.isolated("a")
		h.must(owner.ChangeSetup(t.Context(), nil, func(setup *emulate.Setup) error {
			setup.Emulation.Pace = "human"
			return nil
		}))
		spare, _ := owner.Borrow(false)
		if pace := spare.Setup().Emulation.Pace; !spare.Caller.Isolated || pace != "human" {
			t.Errorf("the spare session has isolated = %v and the pace %q", spare.Caller.Isolated, pace)
		}
		h.open(spare)
		if h.dir.IsIsolated(spare.Name) {
			t.Error("the spare session's name would stay isolated in the next host")
		}
	})
}

func TestSessionsWithABrowserEach(t *testing.T) {
	withHost(t, "one session loses its browser", func(t *testing.T, h *testHost) {
		_, err := h.Supervisor.Browser(t.Context())
		h.must(err)
		h.browser.perSession = true
		unlucky, other := h.session("a"), h.session("b")
		lost := h.open(unlucky).Partition
		h.open(other)
		h.browser.lostPartition = lost

		h.must(other.CheckOwnBrowser(t.Context()))
		if err := unlucky.CheckOwnBrowser(t.Context()); !problem.Is(err, problem.NodeLost) {
			t.Errorf("the first check returned %v, want NODE_LOST", err)
		}
		h.must(unlucky.CheckOwnBrowser(t.Context()))
		wantTabs(t, unlucky, "")
		wantTabs(t, other, "*tab_1")
		if next := h.open(unlucky).Partition; next == "" || next == lost {
			t.Errorf("the next tab is in the partition %q, and the lost partition was %q", next, lost)
		}
	})
}
