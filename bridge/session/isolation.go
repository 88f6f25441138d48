package session

import (
	"context"
	"os"

	"gateway/bridge/browser"
	"gateway/bridge/policy"
	"gateway/libs/catalog"
)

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

// endIsolation forgets all that an isolated session has, if it has no tab left.
func (s *Session) endIsolation(ctx context.Context, running browser.Browser) error {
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
	if _ = running.DropPartition(ctx, partition); !s.Caller.Isolated {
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
