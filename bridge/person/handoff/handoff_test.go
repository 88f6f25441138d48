package handoff

import (
	"context"
	"errors"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"gateway/bridge/security/policy"
	"gateway/bridge/security/secret"
	"gateway/bridge/session"
	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/problem"
)

// newSessions returns two sessions without tabs, so that no browser starts.
func newSessions(t *testing.T) (a, b *session.Session) {
	dir := home.Dir(t.TempDir())
	services := session.New(session.Config{Home: dir, Policy: policy.New(dir, nil), Secrets: &secret.Store{Home: dir}})
	return services.Manager.Session(policy.Caller{Session: "a"}), services.Manager.Session(policy.Caller{Session: "b"})
}

func TestAHoldStopsOnlyItsOwnSession(t *testing.T) {
	c := New()
	held, other := newSessions(t)
	heldCall, _, _ := c.BeginCall(t.Context(), held)
	otherCall, _, _ := c.BeginCall(t.Context(), other)
	c.Hold(t.Context(), held, catalog.Paused)
	if !errors.Is(context.Cause(heldCall), ErrTaken) || otherCall.Err() != nil {
		t.Errorf("the held session's call ended with %v, and the other's with %v", heldCall.Err(), otherCall.Err())
	}
	if _, _, err := c.BeginCall(t.Context(), held); !problem.Is(err, problem.HumanInProgress) {
		t.Errorf("a new call in the held session: %v, want %s", err, problem.HumanInProgress)
	}
	c.Hold(t.Context(), held, catalog.TakenOver)
	if c.Release(t.Context(), held, true, catalog.TakenOver) {
		t.Error("ending a take-over also ended the pause")
	}
	if !c.Release(t.Context(), held, true, catalog.Paused) || len(held.TakeNotices()) != 1 {
		t.Error("the session was not handed back with a notice")
	}
}

func TestClosingTheLastHUDEndsATakeOver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // The clock is simulated.
		c := New()
		takenOver, paused := newSessions(t)
		closeHUD := c.AddViewer()
		c.Hold(t.Context(), takenOver, catalog.TakenOver)
		c.Hold(t.Context(), paused, catalog.Paused)
		closeHUD()
		closeHUD = c.AddViewer()
		// A second reload is under way when the first one's delay ends.
		time.Sleep(releaseDelay - time.Second)
		closeHUD()
		time.Sleep(2 * time.Second)
		closeHUD = c.AddViewer()
		time.Sleep(2 * releaseDelay)
		if c.HoldMode(takenOver) == "" {
			t.Error("reloading the HUD handed the session back")
		}
		closeHUD()
		time.Sleep(2 * releaseDelay)
		if c.HoldMode(takenOver) != "" || c.HoldMode(paused) == "" {
			t.Errorf("modes = %q and %q, want only the pause", c.HoldMode(takenOver), c.HoldMode(paused))
		}
	})
}

func TestHowARequestEnds(t *testing.T) {
	s, other := newSessions(t)
	ctx := t.Context()
	type reaction func(c *Coordinator, id string)
	answer := func(cancel bool) reaction {
		return func(c *Coordinator, id string) { _ = c.Answer(ctx, catalog.AnswerArgs{ID: id, Cancel: cancel}) }
	}
	withdrawAs := func(agent *session.Session) reaction {
		return func(c *Coordinator, _ string) { c.Withdraw(agent, "", "") }
	}
	askAgain := func(c *Coordinator, _ string) { c.Ask(ctx, s, "", 0, func(catalog.HelpRequest) {}) }
	for _, tc := range []struct {
		name      string
		react     reaction
		state, by string
	}{
		{"answered", answer(false), catalog.Resolved, "person"},
		{"cancelled", answer(true), catalog.Declined, "person"},
		{"withdrawn", withdrawAs(s), catalog.Resolved, "agent"},
		{"another session withdraws", withdrawAs(other), catalog.TimedOut, ""},
		{"replaced", askAgain, catalog.Declined, "agent"},
		{"the host stops", func(c *Coordinator, _ string) { c.DeclineAll() }, catalog.Declined, ""},
	} {
		c := New()
		// With no time at all, each case also shows that an answer wins over a simultaneous timeout.
		ending := c.Ask(ctx, s, "sign in", 0, func(r catalog.HelpRequest) { tc.react(c, r.ID) })
		if ending.State != tc.state || ending.By != tc.by || len(c.Requests(nil)) > 0 {
			t.Errorf("%s: ended as %+v with %v open, want %s by %q", tc.name, ending, c.Requests(nil), tc.state, tc.by)
		}
	}
}

func TestTheTimelineReportsChangesAndStaysShort(t *testing.T) {
	var timeline Timeline
	s := &session.Session{Name: "a"}
	first := timeline.BeginCall(s, "first", []byte(`{"text": "hunter2"}`))
	timeline.BeginCall(s, "second", nil)
	_, version := timeline.Since(0)
	timeline.EndCall(first, nil, "done", nil, nil)
	changed, _ := timeline.Since(version)
	if len(changed) != 1 || changed[0].Text != "done" || changed[0].Detail != `{"text":"…"}` {
		t.Errorf("changed = %+v, want only the first call, ended and redacted", changed)
	}
	for range maxEventsPerList - 1 {
		timeline.Add(Notice, s, "later", "")
	}
	if all, _ := timeline.Since(0); len(all) != maxEventsPerList || all[0].Name != "second" {
		t.Errorf("%d events from %q on, want %d from the second on", len(all), all[0].Name, maxEventsPerList)
	}
}

func TestBusySessionsLeaveAQuietOneItsTimeline(t *testing.T) {
	var timeline Timeline
	quiet := &session.Session{Name: "quiet"}
	timeline.BeginCall(quiet, "only call", nil)
	timeline.Add(Decision, &session.Session{Name: "0"}, "only decision", "")
	for i := range 3 * maxEvents {
		timeline.BeginCall(&session.Session{Name: strconv.Itoa(i % 20)}, "busy", nil)
	}
	if all, _ := timeline.Since(
		0,
	); len(all) != maxEvents || all[0].Name != "only call" ||
		all[1].Name != "only decision" {
		t.Errorf(
			"%d events from %q and %q on, want %d with the first two",
			len(all),
			all[0].Name,
			all[1].Name,
			maxEvents,
		)
	}
}

func TestRedactArgs(t *testing.T) {
	for _, tc := range []struct{ name, args, want string }{
		{"harmless", `{"url":"a.test"}`, `{"url":"a.test"}`},
		{"any case", `{"Password":"p"}`, `{"Password":"…"}`},
		{"nested", `{"steps":[{"mark_id":1,"text":"p"}]}`, `{"steps":[{"mark_id":1,"text":"…"}]}`},
		{"JSON in a string", `{"steps":"[{\"text\":\"p\"}]"}`, `{"steps":"[{\"text\":\"…\"}]"}`},
		{"not JSON", `{"text":"p`, ``},
	} {
		if got := redactArgs(tc.args); got != tc.want {
			t.Errorf("%s: got %s, want %s", tc.name, got, tc.want)
		}
	}
}
