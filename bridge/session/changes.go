package session

import (
	"context"
	"slices"
	"strings"
	"time"

	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
)

const (
	// observeTimeout bounds one observation. Half of that time may be spent waiting for the page to load.
	observeTimeout = 2 * time.Second
	// changesBudget limits the size of the text that lists a page's changed lines.
	changesBudget = 4000
)

// observation is the state of a session's tabs, and of one tab's page, at one moment.
type observation struct {
	tabs []catalog.Tab
	// tab is the tab whose page was read. It is nil if the session has no tab.
	tab  *Tab
	page catalog.Page
	// snapshot is nil if the page could not be read.
	snapshot *view.Snapshot
}

// TrackChanges observes the session now, and returns a function that describes what has changed since. The page that
// is compared is the page of tab. If tab is nil or has closed, it is the page of the active tab.
func (s *Session) TrackChanges(ctx context.Context, tab *Tab) (describe func(context.Context) string) {
	before := s.observe(ctx, tab, view.SnapshotOptions{})
	return func(ctx context.Context) string {
		after := s.observe(ctx, tab, view.SnapshotOptions{After: true})
		lines := tabChanges(before.tabs, after.tabs, after.page.TabID)
		if after.tab != nil {
			lines = append(lines, pageChanges(before, after)...)
		}
		if len(lines) == 0 {
			return "nothing changed"
		}
		return strings.Join(lines, "\n")
	}
}

func (s *Session) observe(ctx context.Context, tab *Tab, moment view.SnapshotOptions) observation {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), observeTimeout)
	defer cancel()
	seen := observation{tabs: s.ListTabs(ctx)}
	if tab == nil || tab.Closed() {
		tab = s.ActiveTab()
	}
	if tab == nil {
		return seen
	}
	tab.Await(ctx, observeTimeout/2, func() bool { return !moment.After || !tab.Loading() })
	seen.tab = tab
	seen.page = catalog.Page{URL: tab.URL(), TabID: tab.ID()}

	ctx, stopWatching := tab.WhileResponsive(ctx)
	defer stopWatching()
	release, err := tab.Enqueue(ctx)
	if err != nil {
		return seen
	}
	defer release()
	header, _, err := tab.Reader.Page(ctx)
	if err != nil {
		return seen
	}
	seen.page = header
	seen.snapshot, _ = tab.Reader.Snapshot(ctx, moment) // Without a snapshot the description is only shorter.
	return seen
}

// tabChanges lists the tabs that have opened, navigated or closed. The navigation of the tab comparedID is left to
// pageChanges.
func tabChanges(before, after []catalog.Tab, comparedID string) []string {
	indexOf := func(tabs []catalog.Tab, id string) int {
		return slices.IndexFunc(tabs, func(tab catalog.Tab) bool { return tab.ID == id })
	}
	var lines []string
	for _, tab := range after {
		i := indexOf(before, tab.ID)
		if i < 0 {
			lines = append(lines, "new tab: "+tab.String())
		} else if tab.ID != comparedID && before[i].URL != tab.URL {
			lines = append(lines, "now: "+tab.String())
		}
	}
	for _, tab := range before {
		if indexOf(after, tab.ID) < 0 {
			lines = append(lines, "closed: "+tab.String())
		}
	}
	return lines
}

// pageChanges describes how the compared page differs between two observations.
func pageChanges(before, after observation) []string {
	var lines []string
	if dialog := after.tab.Dialog(); dialog != nil {
		lines = append(lines, "dialog open: "+dialog.String())
	}
	if prompts := after.tab.ReportPrompts(); len(prompts) > 0 {
		lines = append(lines, prompts.Lines())
	}
	if line := after.tab.Reader.Gate().Line(); line != "" {
		lines = append(lines, line)
	}
	sameDocument := after.document() != nil && before.document() == after.document()
	if !sameDocument {
		return append(lines, "now: "+after.page.Header(), "observe it for its marks")
	}
	if before.page.Header() != after.page.Header() {
		lines = append(lines, "now: "+after.page.Header())
	}
	lines = append(lines, view.Compare(before.snapshot.Lines, after.snapshot.Lines).Render(changesBudget)...)
	if !after.snapshot.Whole {
		lines = append(lines, "the page is large, and only one screen of it was compared")
	}
	return lines
}

// document returns the top-level document that was read, or nil.
func (o observation) document() *page.Doc {
	if o.snapshot == nil {
		return nil
	}
	return o.snapshot.Top
}
