package session

import (
	"context"
	"os"
	"slices"

	"gateway/bridge/chromium/browser"
	"gateway/bridge/security/policy"
	"gateway/libs/catalog"
)

const stillIsolatedNotice = "the host had ended, and this isolated session's tabs and sign-ins with it. " +
	"The session stays isolated until it is closed"

// staysIsolated reports whether a call that does not ask for isolation gets it anyway. It runs with the manager locked.
func (m *Manager) staysIsolated(name string) bool {
	if twin := m.sessions[policy.Caller{Session: name, Isolated: true}]; twin != nil && twin.used &&
		!m.hasPlainTabs(name) {
		_ = twin.markIsolated() // This host knows without the mark, and the next call tries again.
		return true
	}
	return m.home.IsIsolated(name)
}

// hasPlainTabs reports whether the session of this name that is not isolated has tabs, or will have them back.
func (m *Manager) hasPlainTabs(name string) bool {
	plain := m.sessions[policy.Caller{Session: name}]
	return len(m.keeper.records[name].Tabs) > 0 || plain != nil && len(plain.tabs) > 0
}

// markIsolated makes the isolation of a session's name outlast the host. It runs with the manager locked.
func (s *Session) markIsolated() error {
	if !s.Caller.Isolated || s.borrowed || s.manager.hasPlainTabs(s.Name) {
		return nil
	}
	return s.manager.home.MarkIsolated(s.Name)
}

// EndIsolation frees the name of an isolated session that has no tab left, and reports whether it was taken.
// Only the caller's own closing does this: a page that closes itself must not bring the profile's sign-ins back.
func (s *Session) EndIsolation() bool {
	m := s.manager
	m.mu.Lock()
	defer m.mu.Unlock()
	if !s.Caller.Isolated || len(s.tabs) > 0 || !m.home.IsIsolated(s.Name) {
		return false
	}
	m.home.UnmarkIsolated(s.Name)
	s.used = false
	s.notices = slices.DeleteFunc(s.notices, func(notice string) bool { return notice == stillIsolatedNotice })
	return true
}

// CloseWithoutTabs ends an isolated session whose tabs have gone by themselves, and reports whether it was one.
func (s *Session) CloseWithoutTabs(ctx context.Context) (bool, error) {
	if !s.EndIsolation() {
		return false, nil
	}
	if running := s.manager.Running(); running != nil {
		return true, s.dropPartition(ctx, running)
	}
	return true, nil
}

// place returns the browser, and the partition that the session's tabs go in. On a Grid each session has its own.
func (s *Session) place(ctx context.Context) (browser.Browser, browser.Partition, error) {
	m := s.manager
	running, err := m.Browser(ctx)
	if err != nil || !s.Caller.Isolated && !running.Traits().OneEach {
		return running, "", err
	}
	s.isolating.Lock()
	defer s.isolating.Unlock()
	m.mu.Lock()
	m.register(s)
	partition := s.partition
	m.mu.Unlock()
	if partition != "" {
		return running, partition, nil
	}
	partial := ""
	if s.Caller.Isolated {
		partial, err = s.Downloads.Restart()
	}
	if err == nil {
		partition, err = running.NewPartition(context.WithoutCancel(ctx), partial)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	s.partition = partition
	return running, partition, err
}

// dropPartition forgets all that an isolated session has, if it has no tab left.
func (s *Session) dropPartition(ctx context.Context, running browser.Browser) error {
	s.isolating.Lock()
	defer s.isolating.Unlock()
	s.manager.mu.Lock()
	partition := s.partition
	if len(s.tabs) > 0 || partition == "" {
		s.manager.mu.Unlock()
		return nil
	}
	s.partition = ""
	s.manager.mu.Unlock()
	// It fails only if the browser has gone, and the partition with it.
	_ = running.DropPartition(ctx, partition)
	if !s.Caller.Isolated {
		return nil
	}
	s.Trail.Clear()
	return os.RemoveAll(string(s.Outputs))
}

// ownerOf returns the isolated session that has a partition, or else the one that the person's own tabs join. It runs with the manager locked.
func (m *Manager) ownerOf(partition browser.Partition) *Session {
	for _, s := range m.sessions {
		if s.partition != "" && s.partition == partition {
			return s
		}
	}
	return m.session(policy.Caller{Session: catalog.DefaultSession})
}
