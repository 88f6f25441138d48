package memory

import (
	"gateway/bridge/security/policy"
	"gateway/bridge/session"
	"gateway/libs/catalog"
)

// Listener is a session.VisitListener that stores the pages and downloads that tools have worked on. It also shows a
// session the site notes for each page.
type Listener struct{ Memory *Memory }

// TabAdded implements session.VisitListener.
func (l Listener) TabAdded(owner *session.Session, tab *session.Tab) session.TabVisits {
	visits := &Visits{Memory: l.Memory, Tab: tab.Tab, Caller: owner.Caller}
	return tabListener{Visits: visits, owner: owner}
}

// LastTabClosed implements session.VisitListener. The session is shown the site notes again in its next tab.
func (l Listener) LastTabClosed(caller policy.Caller) { l.Memory.Notes.ResetShown(caller) }

// Downloaded implements session.VisitListener.
func (l Listener) Downloaded(caller policy.Caller, pageURL string, file catalog.Download) {
	l.Memory.AddDownload(caller, pageURL, file)
}

// tabListener implements session.TabVisits for one tab.
type tabListener struct {
	*Visits
	owner *session.Session
}

// Seen stores the tab's page, and queues the page's site notes that the session has not been shown yet.
func (l tabListener) Seen() {
	l.Visits.Seen()
	for _, note := range l.Memory.Notes.Unseen(l.owner.Caller, l.Tab.URL()) {
		l.owner.Notify(note)
	}
}
