package session

import (
	"context"
	"os"
	"slices"

	"gateway/bridge/chromium/browser"
	"gateway/bridge/security/policy"
	"gateway/libs/catalog"
)

// An isolated session keeps its cookies and storage in a partition that is only in memory. The same name can have an
// isolated session and an ordinary session. While the name has only the isolated session, every call under that name
// is isolated, so that a caller who forgets the flag does not get the profile's sign-ins.

const (
	isolatedTabsLostNotice = "the browser had ended, and this isolated session's tabs and sign-ins with it"
	stillIsolatedNotice    = "the host had ended, and this isolated session's tabs and sign-ins with it. " +
		"The session stays isolated until it is closed"
)

// staysIsolatedLocked reports whether a call under this name is isolated even if the call does not ask for isolation.
func (m *Manager) staysIsolatedLocked(name string) bool {
	isolated := m.sessions[policy.Caller{Session: name, Isolated: true}]
	if isolated != nil && isolated.hasHadTab && !m.hasOrdinaryTabsLocked(name) {
		_ = isolated.persistIsolationLocked() // This host does not need the file, and the next call tries again.
		return true
	}
	return m.home.IsIsolated(name)
}

// hasOrdinaryTabsLocked reports whether the ordinary session of this name has tabs, open or waiting to be restored.
func (m *Manager) hasOrdinaryTabsLocked(name string) bool {
	ordinary := m.sessions[policy.Caller{Session: name}]
	return m.saver.store.HasTabs(name) || (ordinary != nil && len(ordinary.tabs) > 0)
}

// persistIsolationLocked records on disk that the session's name is isolated, so that the next host knows too.
func (s *Session) persistIsolationLocked() error {
	if !s.Caller.Isolated || s.borrowed || s.manager.hasOrdinaryTabsLocked(s.Name) {
		return nil
	}
	return s.manager.home.MarkIsolated(s.Name)
}

// endIsolation makes the name of an isolated session ordinary again if the session has no tab left. It reports
// whether the name was isolated. Only the caller's own request to close ends the isolation: a page that closes itself
// must not bring the profile's sign-ins back.
func (s *Session) endIsolation() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	dir := s.manager.home
	if !s.Caller.Isolated || len(s.tabs) > 0 || !dir.IsIsolated(s.Name) {
		return false
	}
	dir.UnmarkIsolated(s.Name)
	s.hasHadTab = false
	s.notices = slices.DeleteFunc(s.notices, func(notice string) bool { return notice == stillIsolatedNotice })
	return true
}

// CloseWithoutTabs ends an isolated session whose tabs have closed by themselves. For any other session it does
// nothing and returns false.
func (s *Session) CloseWithoutTabs(ctx context.Context) (bool, error) {
	if !s.endIsolation() {
		return false, nil
	}
	if running := s.manager.supervisor.Running(); running != nil {
		return true, s.dropPartition(ctx, running)
	}
	return true, nil
}

// ensurePartition returns the browser and the partition for the session's tabs, and creates both if needed.
// An ordinary session uses the profile, whose partition is "". On a Grid every session has a partition.
func (s *Session) ensurePartition(ctx context.Context) (browser.Browser, browser.Partition, error) {
	running, err := s.manager.supervisor.Browser(ctx)
	if err != nil {
		return nil, "", err
	}
	if !s.Caller.Isolated && !running.Traits().BrowserPerSession {
		return running, "", nil
	}
	s.partitionMu.Lock()
	defer s.partitionMu.Unlock()
	s.mu.Lock()
	s.manager.touchLocked(s)
	partition := s.partition
	s.mu.Unlock()
	if partition != "" {
		return running, partition, nil
	}

	downloadFolder := ""
	if s.Caller.Isolated {
		downloadFolder, err = s.Downloads.Restart()
		if err != nil {
			return nil, "", err
		}
	}
	partition, err = running.NewPartition(context.WithoutCancel(ctx), downloadFolder)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.partition = partition
	return running, partition, err
}

// dropPartition discards the partition of a session that has no tab left. An isolated session also loses its recorded
// steps and its files.
func (s *Session) dropPartition(ctx context.Context, running browser.Browser) error {
	s.partitionMu.Lock()
	defer s.partitionMu.Unlock()
	s.mu.Lock()
	partition := s.partition
	if len(s.tabs) > 0 || partition == "" {
		s.mu.Unlock()
		return nil
	}
	s.partition = ""
	s.mu.Unlock()
	// This fails only if the browser has gone, and then the partition has gone too.
	_ = running.DropPartition(ctx, partition)
	if !s.Caller.Isolated {
		return nil
	}
	s.Recording.Clear()
	return os.RemoveAll(string(s.Outputs))
}

// partitionOwnerLocked returns the session that owns a partition. For any other partition it returns the default
// session, which also receives the tabs that the person opens.
func (m *Manager) partitionOwnerLocked(partition browser.Partition) *Session {
	for _, s := range m.sessions {
		if s.partition != "" && s.partition == partition {
			return s
		}
	}
	return m.sessionLocked(policy.Caller{Session: catalog.DefaultSession})
}
