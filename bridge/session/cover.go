package session

import (
	"context"
	"net/url"

	pagedomain "github.com/chromedp/cdproto/page"

	"gateway/bridge/chromium/browser"
	"gateway/bridge/chromium/cdp"
)

// On Linux and macOS, a click in a window's front tab gives that window the desktop's focus, even if the click comes
// over the protocol. So each window of Gateway's own browser has a cover: a front tab that belongs to no session,
// behind which the agents work. The extension has a cover of its own, in hud/src/extension/cover.ts.

const coverPage = `<title>Gateway</title><body style="font:16px system-ui;margin:4em auto;max-width:36em">
<h1>Agents work in the other tabs</h1>
<p>They stay behind this tab, so that their clicks do not take the focus from you. Choose a tab to watch it, or run
<code>gw-browser hud</code>. When an agent needs you, its tab comes to the front.`

var coverURL = "data:text/html," + url.PathEscape(coverPage)

// needsCover reports whether a browser is Gateway's own, and has windows.
func needsCover(running browser.Browser) bool {
	traits := running.Traits()
	return !traits.Headless && traits.Via == ""
}

// ensureCoverLocked gives a partition a window with a cover, unless it has one. The state lock is released while the
// browser works.
func (m *Manager) ensureCoverLocked(ctx context.Context, running browser.Browser, partition browser.Partition) error {
	if m.tabs.covers[partition] != nil {
		return nil
	}
	cover := m.tabs.takeSpareLocked(partition)
	if cover == nil {
		var err error
		cover, err = m.createTabLocked(ctx, running, browser.InOwnWindow, partition)
		if err != nil {
			return err
		}
	}
	if m.tabs.covers[partition] != nil {
		// Another session has been quicker.
		postCloseTab(cover.Session, cover.Target)
		return nil
	}
	m.tabs.covers[partition] = cover
	cover.LeaveToPerson()
	cdp.Post(cover.Session, pagedomain.Navigate, pagedomain.NavigateParams{URL: coverURL})
	return nil
}

// closeUnusedCoverLocked closes a partition's cover if no session has a tab there any more, so that the window goes
// with the last tab. A cover in which the person has opened a page stays.
func (m *Manager) closeUnusedCoverLocked(partition browser.Partition) {
	cover := m.tabs.covers[partition]
	if cover == nil || m.tabs.pendingClaims > 0 {
		return
	}
	for _, tab := range m.tabs.owned {
		if tab.Partition == partition {
			return
		}
	}
	delete(m.tabs.covers, partition)
	if address := cover.URL(); address == coverURL || isBlankURL(address) {
		postCloseTab(cover.Session, cover.Target)
	}
}
