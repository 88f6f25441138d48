package session

import (
	"fmt"
	"io"
	"runtime"
	"testing"
	"time"

	"gateway/bridge/recipe/record"
	"gateway/bridge/security/policy"
	"gateway/bridge/security/redact"
	"gateway/bridge/security/secret"
	"gateway/libs/home"
)

func newTestManager(t *testing.T) *Manager {
	dir := home.Dir(t.TempDir())
	scrubber := &redact.Scrubber{}
	limits := policy.New(dir, &policy.Audit{Out: io.Discard, Clean: scrubber.Text})
	return NewManager(dir, limits, &secret.Store{Home: dir, Scrubber: scrubber})
}

func named(name string) policy.Caller { return policy.Caller{Session: name} }

func useManySessions(m *Manager) {
	for i := range 10 * mostDormant {
		m.Session(named(fmt.Sprint("passing-", i)))
	}
	runtime.GC()
	m.Session(named("last"))
}

func TestDormantSessionsAreFreed(t *testing.T) {
	m := newTestManager(t)
	useManySessions(m)
	if kept := len(m.sessions) + len(m.released); kept > mostDormant+2 {
		t.Errorf("%d sessions are kept", kept)
	}
}

func TestFreeingLosesNothingInUse(t *testing.T) {
	m := newTestManager(t)
	held := m.Session(named("held"))
	m.Session(named("steps")).Trail.Add(&record.Step{})
	m.Session(named("recording")).RecordHand(t.Context(), true)
	m.Session(named("recording")).usedAt = time.Now().Add(-2 * dormantLimit)
	mark := m.Session(named("marks")).marks.Next()
	useManySessions(m)

	if m.Session(named("held")) != held {
		t.Error("a session that is still held has been replaced")
	}
	if m.Session(named("steps")).Trail.IsEmpty() {
		t.Error("a session's steps went before the blank sessions")
	}
	if !m.Session(named("recording")).Trail.IncludesPerson.Load() {
		t.Error("a recording was lost")
	}
	if next := m.Session(named("marks")).marks.Next(); next != mark+1 {
		t.Errorf("mark %d follows mark %d", next, mark)
	}
}

func TestAnOldSessionIsFreedWithItsSteps(t *testing.T) {
	m := newTestManager(t)
	var released []policy.Caller
	m.OnRelease = func(who policy.Caller) { released = append(released, who) }
	m.Session(named("old")).Trail.Add(&record.Step{})
	m.Session(named("old")).usedAt = time.Now().Add(-2 * dormantLimit)
	m.Session(named("new"))
	if len(released) != 1 || released[0] != named("old") {
		t.Errorf("released %v", released)
	}
}
