package session

import (
	"slices"
	"time"

	browserdomain "github.com/chromedp/cdproto/browser"
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"gateway/bridge/browser"
	"gateway/bridge/capture"
	"gateway/bridge/cdp"
	"gateway/bridge/environment"
	"gateway/bridge/page"
	"gateway/bridge/webmcp"
	"gateway/libs/catalog"
)

// A tab with no opener, as from a Ctrl-click, belongs to a session that has acted this recently.
const recentAction = 3 * time.Second

// TabOpened implements browser.Observer.
func (m *Manager) TabOpened(session *cdp.Session, info *target.Info) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.errands[info.OpenerID] != nil {
		cdp.Post(session, runtime.RunIfWaitingForDebugger, protocol.Empty{})
		cdp.Post(session.Browser(), target.CloseTarget, target.CloseTargetParams{TargetID: info.TargetID})
		return
	}
	opener := m.tabs[info.OpenerID]
	if opener == nil && m.creating == 0 {
		opener = m.latestActor()
	}
	// A tab that a page opens must have its session's setup before its first request.
	var setup environment.Setup
	if opener != nil {
		setup = opener.session.setup
	}
	tab := &Tab{Capture: capture.New(), PageTools: &webmcp.Tools{}, environment: environment.New(setup)}
	tab.Tab = page.Attach(session, info, browser.Headless(), tab.Capture, tab.PageTools, tab.environment, &tab.visited)
	switch {
	case opener != nil:
		opener.session.adopt(tab, opener)
	case m.browser == nil && m.spare == nil:
		m.spare = tab
	default:
		m.unclaimed = append(m.unclaimed, tab)
		m.shareOut()
	}
}

func (m *Manager) latestActor() (latest *Tab) {
	for _, tab := range m.tabs {
		if time.Since(tab.ActedAt()) < recentAction && (latest == nil || tab.ActedAt().After(latest.ActedAt())) {
			latest = tab
		}
	}
	return latest
}

// shareOut finds owners for unclaimed tabs, once none of them can be one that a session is creating.
func (m *Manager) shareOut() {
	if m.creating > 0 {
		return
	}
	for _, tab := range m.unclaimed {
		if opener := m.latestActor(); opener != nil {
			opener.session.adopt(tab, opener)
		} else {
			// The person has opened it.
			m.session(catalog.DefaultSession).adopt(tab, nil)
		}
	}
	m.unclaimed = nil
}

// TabClosed implements browser.Observer.
func (m *Manager) TabClosed(id target.ID) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.unclaimed = slices.DeleteFunc(m.unclaimed, func(tab *Tab) bool { return tab.Target == id })
	if m.spare != nil && m.spare.Target == id {
		m.spare = nil
	}
	if errand := m.errands[id]; errand != nil {
		delete(m.errands, id)
		errand.MarkClosed()
	}
	if tab := m.tabs[id]; tab != nil {
		delete(m.tabs, id)
		tab.environment.Close()
		tab.session.drop(tab)
		tab.MarkClosed()
		// One of them may have shared a permission with it.
		for _, other := range tab.session.tabs {
			other.environment.Set(tab.session.setup)
		}
	}
}

// DownloadBegan implements browser.Observer.
func (m *Manager) DownloadBegan(event browserdomain.EventDownloadWillBegin) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, errand := range m.errands {
		if errand.HasFrame(event.FrameID) {
			cdp.Post(errand.Session.Browser(), browserdomain.CancelDownload, browserdomain.CancelDownloadParams{GUID: event.GUID})
			return
		}
	}
	from, owner := m.latestActor(), catalog.DefaultSession
	for _, tab := range m.tabs {
		if tab.HasFrame(event.FrameID) {
			from = tab
		}
	}
	if from != nil {
		owner = from.session.Name
	}
	file := m.Downloads.Begin(event.GUID, owner, event.URL, event.SuggestedFilename)
	if from == nil {
		return
	}
	// A link to a download may open a tab that lasts only until the download begins.
	if from.NoteDownload(event.FrameID, file); from.opener != nil {
		from.opener.NoteDownload(event.FrameID, file)
	}
}

// DownloadProgressed implements browser.Observer.
func (m *Manager) DownloadProgressed(event browserdomain.EventDownloadProgress) {
	m.Downloads.Progress(event.GUID, string(event.State), int64(event.ReceivedBytes), int64(event.TotalBytes))
}
