package session

import (
	"context"
	"sync"

	"gateway/bridge/internal/panics"
	"gateway/bridge/memory"
)

// Seen says that a tool has worked on the tab's page, which the memory then stores, and whose notes the session is shown.
func (t *Tab) Seen() {
	t.Visits.Seen()
	for _, note := range t.session.manager.Memory.Notes.Unseen(t.session.Caller, t.URL()) {
		t.session.Notify(note)
	}
}

// FinishVisits has the memory take in all that has been seen.
func (m *Manager) FinishVisits(ctx context.Context) {
	m.eachVisit(func(visits *memory.Visits) { visits.Finish(ctx) })
}

func (m *Manager) eachVisit(work func(*memory.Visits)) {
	var group sync.WaitGroup
	m.mu.Lock()
	for _, tab := range m.tabs {
		group.Go(func() {
			defer panics.Log("reading a page for the memory")
			work(tab.Visits)
		})
	}
	m.mu.Unlock()
	group.Wait()
}

// mayStoreDownload reports whether the memory may keep the text of a file from this tab.
// A file from a page that may not be stored, such as a bank's statement, is as private as that page.
func (t *Tab) mayStoreDownload(url string) bool {
	for _, tab := range []*Tab{t, t.opener} {
		if tab == nil || tab.URL() == "" || tab.URL() == "about:blank" {
			continue
		}
		if top := tab.Current(); top != nil && !top.Storable() {
			return false
		}
	}
	return !t.CameWithNoStore(url) && !t.session.setup.Rules.Mocks(url)
}
