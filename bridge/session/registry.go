package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"
	"weak"

	"gateway/bridge/chromium/download"
	"gateway/bridge/internal/panics"
	"gateway/bridge/security/policy"
	"gateway/libs/catalog"
	"gateway/libs/home"
)

// A session without tabs is kept for a while, since its steps may still be saved as a recipe.
const (
	mostDormant  = 100
	dormantLimit = 24 * time.Hour
)

// Session returns a caller's session, which begins to exist by being asked for.
// A caller who has only ever asked for isolation keeps it without asking again, until it closes its last tab.
func (m *Manager) Session(who policy.Caller) *Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	who.Isolated = who.Isolated || m.staysIsolated(who.Session)
	return m.session(who)
}

// Exactly returns a caller's session, and never its isolated twin.
func (m *Manager) Exactly(who policy.Caller) *Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.session(who)
}

// Sessions lists those that have tabs, or will have them again, by name.
func (m *Manager) Sessions() []*Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	sessions := slices.DeleteFunc(slices.Collect(maps.Values(m.sessions)), func(s *Session) bool {
		return len(s.tabs) == 0 && s.lost == ""
	})
	slices.SortFunc(sessions, func(a, b *Session) int {
		return strings.Compare(fmt.Sprint(a.Caller), fmt.Sprint(b.Caller))
	})
	return sessions
}

// session finds or makes a session. Like the rest of this file's unexported methods, it runs with the manager locked.
func (m *Manager) session(who policy.Caller) *Session {
	s := cmp.Or(m.sessions[who], m.released[who].Value())
	if s == nil {
		m.releaseDormant()
		s = m.newSession(who)
	}
	m.register(s)
	return s
}

func (m *Manager) newSession(who policy.Caller) *Session {
	s := &Session{Name: who.Session, Caller: who, manager: m, Outputs: m.home, Downloads: m.downloads}
	if !who.Isolated {
		s.marks = m.counters.counter(s.Name+"/marks", markBlock)
		s.tabIDs = m.counters.counter(s.Name+"/tabs", tabBlock)
		return s
	}
	s.Outputs = home.Dir(m.home.Path(home.IsolatedFolder, rand.Text()))
	s.Downloads = download.In(s.Outputs)
	s.marks = m.isolatedMarks
	s.tabIDs = new(ownNumbers)
	if m.home.IsIsolated(s.Name) {
		s.notices = []string{stillIsolatedNotice}
	}
	return s
}

// register records that a session is in use, and takes it back if it had been released.
func (m *Manager) register(s *Session) {
	s.usedAt = time.Now()
	m.sessions[s.Caller] = s
	delete(m.released, s.Caller)
}

// releaseDormant frees the sessions without tabs that are too many or too old. Those with nothing to lose go first.
func (m *Manager) releaseDormant() {
	maps.DeleteFunc(m.released, func(_ policy.Caller, s weak.Pointer[Session]) bool { return s.Value() == nil })
	var blank, others []*Session
	for _, s := range m.sessions {
		switch {
		case !s.isDormant():
		case s.isBlank():
			blank = append(blank, s)
		default:
			others = append(others, s)
		}
	}
	oldestFirst := func(a, b *Session) int { return a.usedAt.Compare(b.usedAt) }
	slices.SortFunc(blank, oldestFirst)
	slices.SortFunc(others, oldestFirst)
	excess := len(blank) + len(others) - mostDormant
	for i, s := range slices.Concat(blank, others) {
		if i < excess || time.Since(s.usedAt) > dormantLimit {
			m.release(s)
		}
	}
}

// release leaves a session to the garbage collector. While a call, a task or the HUD still holds the session,
// the weak pointer finds it again, so a name never has two sessions at once.
func (m *Manager) release(s *Session) {
	delete(m.sessions, s.Caller)
	m.released[s.Caller] = weak.Make(s)
	m.Memory.DropSession(s.Caller)
	if m.OnRelease != nil {
		m.OnRelease(s.Caller)
	}
	if running := m.browser; running != nil && s.partition != "" {
		panics.Go("freeing a session", func() {
			ctx, cancel := context.WithTimeout(context.Background(), closeLimit)
			defer cancel()
			_ = s.dropPartition(ctx, running) // The host removes the files when it ends.
		})
	}
}

// isDormant reports whether the session has no tab, expects none back, and has nothing going on.
func (s *Session) isDormant() bool {
	if len(s.tabs) > 0 || len(s.strays) > 0 || s.lost != "" || s.borrowed || s.Trail.IncludesPerson.Load() {
		return false
	}
	if domains := s.scope.Load(); domains != nil && *domains != nil {
		return false
	}
	for _, errand := range s.manager.errands {
		if errand.session == s {
			return false
		}
	}
	return !s.Caller.Isolated || !s.Downloads.Going()
}

// isBlank reports whether a new session would be the same as this dormant one.
func (s *Session) isBlank() bool {
	hasSetup := len(s.setup.Rules) > 0 || !reflect.DeepEqual(s.setup.Emulation, catalog.Emulation{})
	return !hasSetup && s.partition == "" && len(s.notices) == 0 && s.Trail.IsEmpty()
}
