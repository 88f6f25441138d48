package emulate

import "github.com/chromedp/cdproto/fetch"

// mockedCode tracks which of a tab's pages run HTML or scripts that a mock supplied, or an init script. A tool's caller
// wrote that code, although the page has the real site's origin.
type mockedCode struct {
	inCurrentPage bool
	// inNextPage is for the page whose navigation is in progress.
	inNextPage    bool
	inEarlierPage bool
}

// noteMockedCode records that a mock is answering a request, in case the response is code. isPage is true for the main
// frame's document.
func (w *Watcher) noteMockedCode(paused fetch.EventRequestPaused, isPage bool, mock *rule) {
	isCode := paused.ResourceType == "Document" || paused.ResourceType == "Script"
	if !isCode || *mock.Body == "" {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if isPage {
		w.mockedCode.inNextPage = true
	} else {
		w.mockedCode.inCurrentPage = true
	}
}

// noteInitScripts records that the current page, or any frame that it loads from now on, may run an init script.
func (w *Watcher) noteInitScripts() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.mockedCode.inCurrentPage = true
}

// noteNewPage records that the tab has a new page. isRestored is true for a page from the back/forward cache.
func (w *Watcher) noteNewPage(isRestored bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	mocked := &w.mockedCode
	mocked.inEarlierPage = mocked.inEarlierPage || mocked.inCurrentPage
	// A restored page makes no requests, so it could be any of the earlier pages.
	mayBeMockedAgain := isRestored && mocked.inEarlierPage
	mocked.inCurrentPage = mocked.inNextPage || mayBeMockedAgain
	mocked.inNextPage = false
}

// RunsMockedCode reports whether a mock supplied the tab's page, one of its frames or one of its scripts, or
// whether an init script may have run there.
func (w *Watcher) RunsMockedCode() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.mockedCode.inCurrentPage
}
