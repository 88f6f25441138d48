package session

import (
	"slices"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/browser"
)

const (
	// A new tab without an opener, as from a Ctrl-click, is attributed to a tab that was active within this time.
	openerWindow = 3 * time.Second
	// In an attached browser, a tab that appears within this time after a page asked for a tab is that page's popup.
	popupWindow = time.Second
)

// tabTable lists every tab that the browser has reported. The state lock guards it.
type tabTable struct {
	// owned holds the tabs of all sessions.
	owned map[target.ID]*Tab
	// background holds the tabs that work for a session but are not listed in it.
	background map[target.ID]*Tab
	// spare is the blank tab that the browser started with, until a session takes it.
	spare *Tab
	// covers holds each partition's cover, in a browser that needs them. See cover.go.
	covers map[browser.Partition]*Tab
	// unclaimed holds the tabs that appeared while a tab was being created, so that their owner is not known yet.
	unclaimed []*Tab
	// pendingClaims counts the calls that are waiting for the browser to create or hand over a tab.
	pendingClaims int
	// beingTaken holds the existing tabs that are being given to a session. Their openers are ignored.
	beingTaken map[target.ID]bool
	// anonymous holds the partitions of the anonymous profiles.
	anonymous map[browser.Partition]bool
}

func newTabTable() *tabTable {
	return &tabTable{
		owned:      map[target.ID]*Tab{},
		background: map[target.ID]*Tab{},
		covers:     map[browser.Partition]*Tab{},
		beingTaken: map[target.ID]bool{},
		anonymous:  map[browser.Partition]bool{},
	}
}

// findFrameLocked returns the tab that contains a frame, or nil, and whether that tab is a background tab.
func (t *tabTable) findFrameLocked(frame protocol.FrameID) (_ *Tab, isBackground bool) {
	for _, tab := range t.owned {
		if tab.HasFrame(frame) {
			return tab, false
		}
	}
	for _, tab := range t.background {
		if tab.HasFrame(frame) {
			return tab, true
		}
	}
	return nil, false
}

// likelyOpenerLocked guesses which tab of a partition has opened a tab that names no opener. It prefers a tab whose
// page has just asked for a new tab to a tab that has just received input. It returns nil if there is neither.
func (t *tabTable) likelyOpenerLocked(partition browser.Partition) *Tab {
	if tab := t.mostRecentLocked(partition, (*Tab).AskedForTabAt); tab != nil {
		return tab
	}
	return t.mostRecentLocked(partition, (*Tab).ActedAt)
}

// mostRecentLocked returns the partition's tab with the latest eventTime within openerWindow, or nil.
func (t *tabTable) mostRecentLocked(partition browser.Partition, eventTime func(*Tab) time.Time) *Tab {
	var latest *Tab
	for _, tab := range t.owned {
		if tab.Partition != partition || time.Since(eventTime(tab)) >= openerWindow {
			continue
		}
		if latest == nil || eventTime(tab).After(eventTime(latest)) {
			latest = tab
		}
	}
	return latest
}

// expectsTabLocked reports whether a session's page has just asked for a new tab.
func (t *tabTable) expectsTabLocked() bool {
	for _, tab := range t.owned {
		if time.Since(tab.AskedForTabAt()) < popupWindow {
			return true
		}
	}
	return false
}

// takeUnclaimedLocked removes a tab from the unclaimed tabs and returns it. It returns nil if the tab is not there.
func (t *tabTable) takeUnclaimedLocked(id target.ID) *Tab {
	i := slices.IndexFunc(t.unclaimed, func(tab *Tab) bool { return tab.Target == id })
	if i < 0 {
		return nil
	}
	tab := t.unclaimed[i]
	t.unclaimed = slices.Delete(t.unclaimed, i, i+1)
	return tab
}

// takeSpareLocked returns the spare tab, which is then no longer spare. It returns nil if the partition has none.
func (t *tabTable) takeSpareLocked(partition browser.Partition) *Tab {
	if partition != "" {
		return nil
	}
	tab := t.spare
	t.spare = nil
	return tab
}

// dropUnclaimedLocked forgets the tabs that have no owner, including the spare tab and the covers.
func (t *tabTable) dropUnclaimedLocked() {
	t.unclaimed = nil
	clear(t.covers)
	t.spare = nil
}
