package session

import (
	"context"
	"maps"
	"slices"
	"time"

	"gateway/bridge/tab/page"
)

// The host asks the questions in this file before it exits for being idle or outdated.

const (
	// A script that has kept its page busy for longer is assumed to be endless, and does not keep the host alive.
	maxScriptTime = time.Hour
	// unsentTextTimeout is how long pages have to say whether their fields hold unsent text.
	unsentTextTimeout = 2 * time.Second
)

// HasRunningWork reports whether ending the host now would interrupt a download or a running script.
// If countIsolated is true, an isolated session with open tabs also counts, because it cannot be restored.
func (m *Manager) HasRunningWork(countIsolated bool) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, tab := range m.tabs.owned {
		if busy := tab.BusyFor(); busy > 0 && busy < maxScriptTime {
			return true
		}
	}
	for _, s := range m.sessions {
		hasIsolatedTabs := s.Caller.Isolated && len(s.tabs) > 0
		if s.Downloads.InProgress() || (countIsolated && hasIsolatedTabs) {
			return true
		}
	}
	return false
}

// HasUnsavedWork reports whether ending the host would lose the downloads of an isolated session that has tabs, a
// recipe that the person is recording, or text that a page still holds in a field.
func (m *Manager) HasUnsavedWork(ctx context.Context) bool {
	m.mu.Lock()
	sessions := slices.Collect(maps.Values(m.sessions))
	tabs := slices.Collect(maps.Values(m.tabs.owned))
	m.mu.Unlock()
	if slices.ContainsFunc(tabs, (*Tab).hasIsolatedDownloads) {
		return true
	}
	if slices.ContainsFunc(sessions, func(s *Session) bool { return s.Recording.RecordsPerson() }) {
		return true
	}
	return hasUnsentText(ctx, tabs)
}

// hasIsolatedDownloads reports whether the tab's session has downloads that are deleted when the host ends.
func (t *Tab) hasIsolatedDownloads() bool {
	return t.session.Caller.Isolated && len(t.session.Downloads.List(t.session.Name)) > 0
}

// hasUnsentText reports whether a field in any of the tabs holds text that has not been submitted.
func hasUnsentText(ctx context.Context, tabs []*Tab) bool {
	ctx, cancel := context.WithTimeout(ctx, unsentTextTimeout)
	defer cancel()
	// All documents are asked first, so that a busy document does not use up the time of the others.
	pending := map[*Tab][]page.Reply{}
	for _, tab := range tabs {
		for _, doc := range tab.Docs() {
			pending[tab] = append(pending[tab], doc.StartUnqueued("hasUnsentText"))
		}
	}
	for tab, replies := range pending {
		for _, reply := range replies {
			unsent, err := page.Receive[bool](ctx, reply)
			if unsent || (err != nil && tab.mayHoldText()) {
				return true
			}
		}
	}
	return false
}

// mayHoldText guesses for a page that cannot answer, as behind a dialog. The page may hold text if the person can
// see the tab or if a tool has typed in the tab.
func (t *Tab) mayHoldText() bool {
	return !t.Headless || t.session.Recording.HasEnteredText(t.ID())
}
