package session

import (
	"context"
	"maps"
	"slices"
	"time"

	"gateway/bridge/recipe/record"
	"gateway/bridge/tab/page"
)

const unsentTextLimit = 2 * time.Second

// HasUnsavedWork reports whether ending the host would lose text that a page still holds in a field,
// a recipe that is being recorded, or an isolated session's downloads.
func (m *Manager) HasUnsavedWork(ctx context.Context) bool {
	m.mu.Lock()
	sessions := slices.Collect(maps.Values(m.sessions))
	tabs := slices.Collect(maps.Values(m.tabs))
	m.mu.Unlock()
	if slices.ContainsFunc(tabs, (*Tab).hasIsolatedDownloads) {
		return true
	}
	if slices.ContainsFunc(sessions, func(s *Session) bool { return s.Trail.IncludesPerson.Load() }) {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, unsentTextLimit)
	defer cancel()
	// All documents are asked first, so that a busy one does not use up the others' time.
	asked := map[*Tab][]page.Reply{}
	for _, tab := range tabs {
		for _, doc := range tab.Docs() {
			asked[tab] = append(asked[tab], doc.Aside("hasUnsentText"))
		}
	}
	for tab, replies := range asked {
		for _, reply := range replies {
			unsent, err := page.Receive[bool](ctx, reply)
			if unsent || err != nil && tab.mayHoldText() {
				return true
			}
		}
	}
	return false
}

// mayHoldText judges a tab whose page cannot answer, as behind a dialog, by who could have typed in it.
func (t *Tab) mayHoldText() bool {
	if !t.Headless {
		return true
	}
	steps, _ := t.session.Trail.Steps()
	return slices.ContainsFunc(steps, func(step record.Step) bool {
		return step.Tab == t.ID() && len(step.Entered()) > 0
	})
}

// hasIsolatedDownloads reports whether the tab's session has files that are deleted when the host ends.
func (t *Tab) hasIsolatedDownloads() bool {
	return t.session.Caller.Isolated && len(t.session.Downloads.List(t.session.Name)) > 0
}
