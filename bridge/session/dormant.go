package session

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"time"
	"weak"

	"gateway/bridge/internal/panics"
	"gateway/bridge/security/policy"
	"gateway/libs/catalog"
)

// A session without tabs is kept for a while, because its steps may still be saved as a recipe.
const (
	maxDormant    = 100
	maxDormantAge = 24 * time.Hour
)

// releaseDormantLocked frees the dormant sessions that exceed maxDormant or maxDormantAge. Blank sessions go first,
// because freeing them loses nothing.
func (m *Manager) releaseDormantLocked() {
	maps.DeleteFunc(m.released, func(_ policy.Caller, s weak.Pointer[Session]) bool { return s.Value() == nil })
	var blank, others []*Session
	for _, s := range m.sessions {
		if !s.isDormantLocked() {
			continue
		}
		if s.isBlankLocked() {
			blank = append(blank, s)
		} else {
			others = append(others, s)
		}
	}
	oldestFirst := func(a, b *Session) int { return a.usedAt.Compare(b.usedAt) }
	slices.SortFunc(blank, oldestFirst)
	slices.SortFunc(others, oldestFirst)
	excess := len(blank) + len(others) - maxDormant
	for i, s := range slices.Concat(blank, others) {
		if i < excess || time.Since(s.usedAt) > maxDormantAge {
			m.releaseLocked(s)
		}
	}
}

// releaseLocked leaves a session to the garbage collector. While a call, a task or the HUD still holds the session,
// the weak pointer finds the session again, so a name never has two sessions at once.
func (m *Manager) releaseLocked(s *Session) {
	delete(m.sessions, s.Caller)
	m.released[s.Caller] = weak.Make(s)
	if m.onRelease != nil {
		m.onRelease(s.Caller)
	}
	running := m.supervisor.Running()
	if running == nil || s.partition == "" {
		return
	}
	panics.Go("freeing a session", func() {
		ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
		defer cancel()
		_ = s.dropPartition(ctx, running) // The host removes the files when it ends.
	})
}

// isDormantLocked reports whether the session has no tab, expects no tab back, has no work in progress, and is not held
// by a remote agent.
func (s *Session) isDormantLocked() bool {
	expectsTabs := len(s.disconnected) > 0 || s.lossCause != ""
	if len(s.tabs) > 0 || expectsTabs || s.borrowed || s.Recording.RecordsPerson() || s.isConfined() {
		return false
	}
	for _, tab := range s.manager.tabs.background {
		if tab.session == s {
			return false
		}
	}
	return !s.Caller.Isolated || !s.Downloads.InProgress()
}

// isBlankLocked reports whether a dormant session holds nothing that a new session would lack.
func (s *Session) isBlankLocked() bool {
	hasSetup := len(s.setup.Rules) > 0 || !reflect.DeepEqual(s.setup.Emulation, catalog.Emulation{})
	return !hasSetup && s.partition == "" && len(s.notices) == 0 && s.Recording.IsEmpty()
}
