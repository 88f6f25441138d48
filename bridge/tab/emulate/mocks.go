package emulate

import "github.com/chromedp/cdproto/fetch"

// noteMock keeps track of whether the tab's page runs code that a caller has written. ending is the rule that answers
// the request, or nil.
func (w *Watcher) noteMock(paused fetch.EventRequestPaused, isPage bool, ending *rule) {
	isCode := paused.ResourceType == "Document" || paused.ResourceType == "Script"
	if !isCode || ending == nil || ending.Block || *ending.Body == "" {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if isPage {
		w.nextPageIsMocked = true
	} else {
		w.runsMockedCode = true
	}
}

// noteNewPage is called when the tab's page has been replaced.
func (w *Watcher) noteNewPage(isRestored bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.hasRunMockedCode = w.hasRunMockedCode || w.runsMockedCode
	// A page from the back-forward cache makes no requests that would tell what it is.
	w.runsMockedCode = w.nextPageIsMocked || isRestored && w.hasRunMockedCode
	w.nextPageIsMocked = false
}

// RunsMockedCode reports whether a mock has given the tab's page, one of its frames or one of its scripts.
func (w *Watcher) RunsMockedCode() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.runsMockedCode
}

// Mocks reports whether a rule answers a URL in the server's place.
func (rules Rules) Mocks(url string) bool {
	last := rules.ending(url)
	return last != nil && !last.Block
}
