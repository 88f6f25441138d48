package session

import (
	"fmt"
	"strings"
	"sync"

	browserdomain "github.com/chromedp/cdproto/browser"

	"gateway/bridge/chromium/browser"
	"gateway/bridge/chromium/cdp"
	"gateway/bridge/chromium/download"
	"gateway/bridge/internal/panics"
	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/security/policy"
	"gateway/bridge/session/supervisor"
	"gateway/libs/catalog"
)

// downloadRouter gives each download to the session whose tab started it, or cancels the download.
type downloadRouter struct {
	policy     *policy.Policy
	supervisor *supervisor.Supervisor
	visits     VisitListener
	// shared is the download folder of all sessions that are not isolated.
	shared *download.Folder

	// mu is the state lock. It guards the fields below.
	mu       *sync.Mutex
	sessions sessionMap
	tabs     *tabTable
	// ownerLocked returns the session that owns a partition, or else the default session.
	ownerLocked func(browser.Partition) *Session
}

// DownloadBegan implements browser.Observer.
func (r *downloadRouter) DownloadBegan(event browserdomain.EventDownloadWillBegin) {
	r.mu.Lock()
	defer r.mu.Unlock()
	running := r.supervisor.Running()
	if running == nil {
		return
	}
	source, isBackground := r.tabs.findFrameLocked(event.FrameID)
	if source == nil && r.supervisor.IsAttached() {
		// In an attached browser, a download from an unknown frame is the person's, unless a popup has started it.
		mayBeFromPopup := r.tabs.expectsTabLocked() && running.Root() != nil
		if !mayBeFromPopup {
			return
		}
	}
	// A download without a likely source in the profile (the partition "") goes to the default session.
	owner := r.ownerLocked("")
	if source == nil {
		source = r.tabs.likelyOpenerLocked("")
	}
	if source != nil {
		owner = source.session
	}

	if isBackground {
		cancelDownloadLocked(event.GUID, running, owner, source)
		return
	}
	if err := r.check(event, owner, source); err != nil {
		refused := refusal{err: err, kind: "download", tab: source, frame: event.FrameID, failsAction: true}
		refused.reportLocked(r.policy.Audit)
		cancelDownloadLocked(event.GUID, running, owner, source)
		return
	}
	r.acceptLocked(event, owner, source)
}

// check returns an error if the owner may not download the file. source may be nil.
func (r *downloadRouter) check(event browserdomain.EventDownloadWillBegin, owner *Session, source *Tab) error {
	if err := owner.RefuseIfConfined("a download"); err != nil {
		return err
	}
	origin := urlmatch.Origin(strings.TrimPrefix(event.URL, "blob:"))
	summary := fmt.Sprintf("download %q from %s", event.SuggestedFilename, origin)
	// The confirmation names the tab, but is not bound to the state of its page: many downloads start in a popup
	// that closes at once.
	var readPageState policy.PageStateReader
	if source != nil {
		readPageState = func() (policy.PageState, error) {
			return policy.PageState{TabID: source.ID(), URL: source.URL()}, nil
		}
	}
	return r.policy.CheckSwitch(owner.Caller, policy.Downloads, summary, readPageState)
}

// cancelDownloadLocked asks the browser to cancel a download, without waiting. source may be nil.
func cancelDownloadLocked(id string, running browser.Browser, owner *Session, source *Tab) {
	root := running.Root()
	partition := owner.partition
	if source != nil {
		root = source.Session.Browser()
		partition = source.Partition
	}
	params := browserdomain.CancelDownloadParams{GUID: id, BrowserContextID: partition}
	cdp.Post(root, browserdomain.CancelDownload, params)
}

// acceptLocked adds a download to the owner's folder and reports it to the tab that started it. source may be nil.
func (r *downloadRouter) acceptLocked(event browserdomain.EventDownloadWillBegin, owner *Session, source *Tab) {
	onFinished := func(catalog.Download) {}
	// A file that the person downloads in a tab of their own is not for the agent to find.
	if source != nil && source.usedByToolLocked() && source.mayStoreDownloadLocked(event.URL) {
		pageURL := source.URL()
		onFinished = func(file catalog.Download) { r.visits.Downloaded(owner.Caller, pageURL, file) }
	}
	file := owner.Downloads.Begin(event.GUID, owner.Name, event.URL, event.SuggestedFilename, onFinished)
	if source == nil {
		return
	}
	source.NoteDownload(event.FrameID, file)
	// A link to a download may open a popup that closes as soon as the download begins.
	if source.opener != nil {
		source.opener.NoteDownload(event.FrameID, file)
	}
}

// usedByToolLocked reports whether a tool is using the tab, or has sent input to the tab or to its opener.
func (t *Tab) usedByToolLocked() bool {
	openerHadInput := t.opener != nil && !t.opener.ActedAt().IsZero()
	return !t.ActedAt().IsZero() || t.InUse() || openerHadInput
}

// mayStoreDownloadLocked reports whether the memory may keep the text of a file from this tab. A file from a page
// that may not be stored, such as a bank's statement, is as private as that page.
func (t *Tab) mayStoreDownloadLocked(url string) bool {
	for _, tab := range []*Tab{t, t.opener} {
		if tab == nil || isBlankURL(tab.URL()) {
			continue
		}
		if top := tab.Current(); top != nil && !top.Storable() {
			return false
		}
	}
	return !t.CameWithNoStore(url) && !t.session.setup.Rules.Mocks(url)
}

// DownloadProgressed implements browser.Observer. The event does not name a session, so every folder is told.
func (r *downloadRouter) DownloadProgressed(event browserdomain.EventDownloadProgress) {
	r.mu.Lock()
	defer r.mu.Unlock()
	folders := map[*download.Folder]bool{r.shared: true}
	for _, s := range r.sessions {
		folders[s.Downloads] = true
	}
	received := int64(event.ReceivedBytes)
	// An attached browser saves the file at a path of its own, from which it must be copied.
	savedElsewhere := event.State == "completed" && event.FilePath != ""
	for folder := range folders {
		if savedElsewhere {
			panics.Go("copying a download", func() { folder.CompleteFrom(event.GUID, event.FilePath, received) })
		} else {
			folder.Progress(event.GUID, string(event.State), received, int64(event.TotalBytes))
		}
	}
}
