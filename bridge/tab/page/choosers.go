package page

import (
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"gateway/bridge/chromium/cdp"
)

// Chooser identifies the file input that has opened a file chooser.
type Chooser struct {
	Frame protocol.FrameID
	Input protocol.BackendNodeID
}

// personsChoosers is a tab's state concerning the file choosers that the person opens from the HUD. The tab's lock
// guards it.
type personsChoosers struct {
	areHeld bool
	newest  *Chooser
}

// HoldPersonsChoosers sets whether a file chooser that opens outside a tool call is kept for TakePersonsChooser. The
// browser would show it on its own desktop, which the person may be far from.
func (t *Tab) HoldPersonsChoosers(hold bool) {
	t.mu.Lock()
	isChange := t.choosers.areHeld != hold
	if isChange {
		t.choosers = personsChoosers{areHeld: hold}
	}
	t.mu.Unlock()
	if isChange {
		t.updateChooserInterception()
	}
}

// TakePersonsChooser returns and forgets the file chooser that is being held for the person, or nil.
func (t *Tab) TakePersonsChooser() *Chooser {
	t.mu.Lock()
	defer t.mu.Unlock()
	chooser := t.choosers.newest
	t.choosers.newest = nil
	return chooser
}

// updateChooserInterception has the browser hold back file choosers while someone is there to take them. In a visible
// browser, the person must be able to use file choosers at other times. A headless tab intercepts them all the time.
func (t *Tab) updateChooserInterception() {
	if t.Headless {
		return
	}
	params := page.SetInterceptFileChooserDialogParams{
		Enabled: locked(t, func() bool { return t.activity != nil || t.choosers.areHeld }),
	}
	for _, doc := range t.Docs() {
		cdp.Post(doc.session, page.SetInterceptFileChooserDialog, params)
	}
}

// onChooserOpened runs with the tab locked.
func (t *Tab) onChooserOpened(opened page.EventFileChooserOpened) {
	chooser := &Chooser{Frame: opened.FrameID, Input: opened.BackendNodeID}
	if t.activity != nil {
		t.activity.chooser = chooser
	} else if t.choosers.areHeld {
		t.choosers.newest = chooser
	}
}
