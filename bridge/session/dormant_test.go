package session

import (
	"fmt"
	"runtime"
	"slices"
	"testing"

	"gateway/bridge/security/policy"
)

// useManySessions creates enough blank sessions to push the dormant sessions out.
func (h *testHost) useManySessions() {
	for i := range 3 * maxDormant {
		h.session(fmt.Sprint("passing-", i))
	}
	runtime.GC()
	h.session("last")
}

func TestWhichOldSessionsAreReleased(t *testing.T) {
	tests := []struct {
		name         string
		prepare      func(*testHost, *Session)
		wantReleased bool
	}{
		{"blank", func(*testHost, *Session) {}, true},
		{"with recorded steps", func(_ *testHost, s *Session) { recordingOf(s).hasSteps = true }, true},
		{"with a tab", func(h *testHost, s *Session) { h.open(s) }, false},
		{"recording the person", func(_ *testHost, s *Session) { recordingOf(s).recordsPerson = true }, false},
		{"confined", func(h *testHost, s *Session) { s.Confine(h.t.Context(), []policy.Domain{}) }, false},
		{"with a background tab", func(h *testHost, s *Session) {
			_, err := s.OpenBackgroundTab(h.t.Context())
			h.must(err)
		}, false},
	}
	for _, test := range tests {
		withHost(t, test.name, func(t *testing.T, h *testHost) {
			old := h.session("old")
			test.prepare(h, old)
			passTime(2 * maxDormantAge)
			h.session("new")
			if got := slices.Contains(h.released, old.Caller); got != test.wantReleased {
				t.Errorf("released = %v, want %v", got, test.wantReleased)
			}
		})
	}
}

func TestReleasingExcessSessions(t *testing.T) {
	withHost(t, "few sessions are kept, and nothing in use is lost", func(t *testing.T, h *testHost) {
		held := h.session("held")
		recordingOf(h.session("steps")).hasSteps = true
		mark := h.session("marks").marks.Next()
		passTime(saveInterval)
		h.useManySessions()

		if kept := len(h.Manager.sessions) + len(h.Manager.released); kept > maxDormant+3 {
			t.Errorf("%d sessions are kept, want about %d", kept, maxDormant)
		}
		if h.session("held") != held {
			t.Error("a session that is still held has been replaced")
		}
		if h.session("steps").Recording.IsEmpty() {
			t.Error("a session with steps was freed before the blank sessions")
		}
		if next := h.session("marks").marks.Next(); next != mark+1 {
			t.Errorf("mark %d follows mark %d", next, mark)
		}
	})
}
