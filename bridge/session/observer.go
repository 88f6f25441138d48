package session

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	browserdomain "github.com/chromedp/cdproto/browser"
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/browser"
	"gateway/bridge/chromium/cdp"
	"gateway/bridge/chromium/download"
	"gateway/bridge/internal/panics"
	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/security/policy"
	"gateway/bridge/session/restore"
	"gateway/bridge/tab/capture"
	"gateway/bridge/tab/emulate"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/webmcp"
	"gateway/libs/catalog"
)

// A tab with no opener, as from a Ctrl-click, belongs to a session that has acted this recently.
const recentAction = 3 * time.Second

// TabOpened implements browser.Observer.
func (m *Manager) TabOpened(session *cdp.Session, info *target.Info) {
	m.mu.Lock()
	defer m.mu.Unlock()
	isGuest := m.guests[info.BrowserContextID]
	if m.errands[info.OpenerID] != nil {
		cdp.Post(session, runtime.RunIfWaitingForDebugger, protocol.Empty{})
		cdp.Post(session.Browser(), target.CloseTarget, target.CloseTargetParams{TargetID: info.TargetID})
		return
	}
	opener := m.tabs[info.OpenerID]
	partition := m.ownerOf(info.BrowserContextID).partition
	if isGuest {
		partition = info.BrowserContextID
	}
	if opener == nil && m.creating == 0 {
		opener = m.likelyOpener(partition)
	} else if m.taking[info.TargetID] {
		opener = nil
	}
	// A tab that a page opens must have its session's setup before its first request.
	var setup emulate.Setup
	if opener != nil {
		setup = opener.session.setup
	}
	tab := &Tab{
		Capture:     capture.New(),
		PageTools:   &webmcp.Tools{},
		environment: emulate.New(setup, m.Policy),
		journal:     restore.Watcher{Local: &m.keeper.local, Stir: m.stir},
	}
	watchers := []page.Watcher{
		tab.Capture,
		tab.PageTools,
		tab.environment,
		&tab.visited,
		&tab.Cast,
		&tab.hand,
		socketLog{m, tab},
	}
	if m.foreign() {
		tab.environment.Screener = m
	} else if partition == "" {
		watchers = append(watchers, &tab.journal)
	}
	tab.Tab = page.Attach(session, info, m.headless(), m.Attachment().Via, partition, watchers...)
	switch {
	case opener != nil:
		opener.session.adopt(tab, opener, "")
	case m.browser == nil && m.spare == nil:
		m.spare = tab
	default:
		m.unclaimed = append(m.unclaimed, tab)
		m.shareOut()
	}
}

// likelyOpener is the tab whose page has just asked for a new one, or else the one that was last acted on.
func (m *Manager) likelyOpener(partition browser.Partition) (latest *Tab) {
	for _, when := range []func(*Tab) time.Time{(*Tab).AskedForTabAt, (*Tab).ActedAt} {
		for _, tab := range m.tabs {
			if tab.Partition == partition && time.Since(when(tab)) < recentAction &&
				(latest == nil || when(tab).After(when(latest))) {
				latest = tab
			}
		}
		if latest != nil {
			break
		}
	}
	return latest
}

// framing finds the tab that has a frame, and says whether it is an errand. It runs with the manager locked.
func (m *Manager) framing(frame protocol.FrameID) (_ *Tab, errand bool) {
	for i, tabs := range []map[target.ID]*Tab{m.tabs, m.errands} {
		for _, tab := range tabs {
			if tab.HasFrame(frame) {
				return tab, i > 0
			}
		}
	}
	return nil, false
}

// shareOut finds owners for unclaimed tabs, once none of them can be one that a session is creating.
func (m *Manager) shareOut() {
	if m.creating > 0 {
		return
	}
	for _, tab := range m.unclaimed {
		if m.guests[tab.Partition] {
			// A guest's page has opened it.
			cdp.Post(tab.Session.Browser(), target.CloseTarget, target.CloseTargetParams{TargetID: tab.Target})
		} else if opener := m.likelyOpener(tab.Partition); opener != nil {
			opener.session.adopt(tab, opener, "")
		} else {
			// The person has opened it.
			m.ownerOf(tab.Partition).adopt(tab, nil, "")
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
	delete(m.workers, id)
	if errand := m.errands[id]; errand != nil {
		delete(m.errands, id)
		errand.MarkClosed()
	}
	if tab := m.tabs[id]; tab != nil {
		delete(m.tabs, id)
		tab.environment.Close()
		tab.session.drop(tab)
		tab.MarkClosed()
		m.stir()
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
	if m.browser == nil {
		return
	}
	from, errand := m.framing(event.FrameID)
	if from == nil && m.foreign() && (!m.expectsTab() || m.browser.Root() == nil) {
		// It is the person's own.
		return
	}
	owner := m.ownerOf("")
	from = cmp.Or(from, m.likelyOpener(""))
	if from != nil {
		owner = from.session
	}
	var refused error
	if !errand {
		refused = owner.Confined("a download")
		if refused == nil {
			what := fmt.Sprintf(
				"download %q from %s",
				event.SuggestedFilename,
				urlmatch.Origin(strings.TrimPrefix(event.URL, "blob:")),
			)
			refused = m.Policy.Switched(owner.Caller, policy.Downloads, what, sceneOfDownload(from))
		}
		m.refuse(from, event.FrameID, true, "download", refused)
	}
	if errand || refused != nil {
		root := m.browser.Root()
		partition := owner.partition
		if from != nil {
			root = from.Session.Browser()
			partition = from.Partition
		}
		cdp.Post(
			root,
			browserdomain.CancelDownload,
			browserdomain.CancelDownloadParams{GUID: event.GUID, BrowserContextID: partition},
		)
		return
	}
	source, asked := event.URL, false
	if from != nil {
		source, asked = from.URL(), !from.ActedAt().IsZero() || from.Busy() ||
			from.opener != nil && !from.opener.ActedAt().IsZero()
		asked = asked && from.mayStoreDownload(event.URL)
	}
	file := owner.Downloads.Begin(
		event.GUID,
		owner.Name,
		event.URL,
		event.SuggestedFilename,
		func(whole catalog.Download) {
			// What the person downloads in a tab of their own is not the agent's to find.
			if asked {
				m.Memory.Download(owner.Caller, source, whole)
			}
		},
	)
	if from == nil {
		return
	}
	// A link to a download may open a tab that lasts only until the download begins.
	from.NoteDownload(event.FrameID, file)
	if from.opener != nil {
		from.opener.NoteDownload(event.FrameID, file)
	}
}

// DownloadProgressed implements browser.Observer.
func (m *Manager) DownloadProgressed(event browserdomain.EventDownloadProgress) {
	m.mu.Lock()
	defer m.mu.Unlock()
	folders := map[*download.Folder]bool{m.downloads: true}
	for _, s := range m.sessions {
		folders[s.Downloads] = true
	}
	for folder := range folders {
		if event.State == "completed" && event.FilePath != "" {
			panics.Go(
				"fetching a download",
				func() { folder.Fetch(event.GUID, event.FilePath, int64(event.ReceivedBytes)) },
			)
		} else {
			folder.Progress(event.GUID, string(event.State), int64(event.ReceivedBytes), int64(event.TotalBytes))
		}
	}
}
