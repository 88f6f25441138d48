package session

import (
	"context"
	"sync"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/internal/panics"
	"gateway/bridge/security/policy"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
)

// Recorder records what is done in sessions, so that the steps can be saved as a recipe.
// Its methods run with the state lock held.
type Recorder interface {
	// NewRecording returns the empty recording of a new session.
	NewRecording() Recording
	// NewTabRecorder returns the recorder of a tab that has just opened and has no session yet.
	NewTabRecorder() TabRecorder
}

// Recording holds the recorded steps of one session. Its methods may run with the state lock held.
type Recording interface {
	// IsEmpty reports whether no step has been recorded.
	IsEmpty() bool
	// RecordsPerson reports whether the person's own input is being recorded.
	RecordsPerson() bool
	// HasEnteredText reports whether a recorded step has typed text or chosen an option in the given tab.
	HasEnteredText(tabID string) bool
	// Clear drops all steps.
	Clear()
}

// TabRecorder records the steps that are taken in one tab.
type TabRecorder interface {
	page.Watcher
	// Start is called, with the state lock held, when the tab joins the session that owns the recording.
	// The tab has its Actor by then.
	Start(Recording, *Tab)
}

// VisitListener is told about the pages and files that tools have worked on. Its methods must not wait, because they
// run with the state lock held or on the connection's reader.
type VisitListener interface {
	// TabAdded is called when a tab joins a session. It returns the listener for that tab's pages.
	TabAdded(*Session, *Tab) TabVisits
	// LastTabClosed is called when a session has no tab left.
	LastTabClosed(policy.Caller)
	// Downloaded is called when a download has finished that a tool started on the page at pageURL.
	// It is not called for a file that must stay private.
	Downloaded(caller policy.Caller, pageURL string, file catalog.Download)
}

// TabVisits is told about the pages of one tab.
type TabVisits interface {
	// Seen reports that a tool has just worked on the current page. It does not wait for the page.
	Seen()
	// Leave reports that a tool is about to leave the current page. It may read the page briefly.
	Leave(context.Context)
	// Finish returns when everything that was reported with Seen has been read.
	Finish(context.Context)
}

// FinishVisits waits until the visit listener has read every page that tools have worked on.
func (m *Manager) FinishVisits(ctx context.Context) {
	m.forEachTabVisits(func(visits TabVisits) { visits.Finish(ctx) })
}

// forEachTabVisits calls work for all tabs of all sessions in parallel, and waits for the calls.
func (m *Manager) forEachTabVisits(work func(TabVisits)) {
	var group sync.WaitGroup
	m.mu.Lock()
	for _, tab := range m.tabs.owned {
		group.Go(func() {
			defer panics.Log("reading a page for the memory")
			work(tab.Visits)
		})
	}
	m.mu.Unlock()
	group.Wait()
}

// noRecorder is the default Recorder, Recording and TabRecorder. It records nothing.
type noRecorder struct{}

func (noRecorder) NewRecording() Recording         { return noRecorder{} }
func (noRecorder) NewTabRecorder() TabRecorder     { return noRecorder{} }
func (noRecorder) IsEmpty() bool                   { return true }
func (noRecorder) RecordsPerson() bool             { return false }
func (noRecorder) HasEnteredText(string) bool      { return false }
func (noRecorder) Clear()                          {}
func (noRecorder) Start(Recording, *Tab)           {}
func (noRecorder) Prepare(*page.Tab, *cdp.Session) {}
func (noRecorder) Event(*cdp.Session, *cdp.Event)  {}

// noVisits is the default VisitListener and TabVisits. It ignores everything.
type noVisits struct{}

func (noVisits) TabAdded(*Session, *Tab) TabVisits                  { return noVisits{} }
func (noVisits) LastTabClosed(policy.Caller)                        {}
func (noVisits) Downloaded(policy.Caller, string, catalog.Download) {}
func (noVisits) Seen()                                              {}
func (noVisits) Leave(context.Context)                              {}
func (noVisits) Finish(context.Context)                             {}
