package page

import (
	"context"
	"slices"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/cdp"
)

// frame is the state of the main frame or of an iframe. It is guarded by the tab's lock.
type frame struct {
	parent  protocol.FrameID
	session *cdp.Session
	// doc is nil until the page script's world exists in the frame's current document.
	doc *Doc
	url string
	// isErrorPage is true if the browser shows its own page in place of url.
	isErrorPage bool
	// isPDF is true if the document holds the browser's PDF viewer.
	isPDF bool
	// method is that of the document's request, or "" if it is unknown.
	method string
	// load describes how the current document was loaded. It is nil if that happened before the tab was attached.
	load *load
	// pendingURL is the destination of the navigation in progress, or "".
	pendingURL string
	// navigationRequestedAt is when the page asked for a navigation that has not finished, or zero.
	navigationRequestedAt time.Time
	loading               bool
}

// endNavigation records that the frame's navigation has finished or was abandoned.
func (f *frame) endNavigation() {
	f.pendingURL = ""
	f.navigationRequestedAt = time.Time{}
}

// mainFrameID relies on Chromium giving the main frame the same ID as the tab's target.
func (t *Tab) mainFrameID() protocol.FrameID { return protocol.FrameID(t.Target) }

func (t *Tab) mainFrame() *frame { return t.ensureFrame(t.mainFrameID()) }

// ensureFrame returns the frame with the ID, and adds it to the tab if it is new.
func (t *Tab) ensureFrame(id protocol.FrameID) *frame {
	if t.frames[id] == nil {
		t.frames[id] = &frame{session: t.Session}
	}
	return t.frames[id]
}

// frameParams holds the fields that the tab needs from the Page domain's frame events.
type frameParams struct {
	FrameID        protocol.FrameID `json:"frameId"`
	ParentFrameID  protocol.FrameID `json:"parentFrameId"`
	URL            string           `json:"url"`
	Reason         string           `json:"reason"`
	Disposition    string           `json:"disposition"`
	NavigationType string           `json:"navigationType"`
}

// onFrameEvent handles the events that add and remove frames and their documents.
func (t *Tab) onFrameEvent(session *cdp.Session, event *cdp.Event) {
	params := cdp.Params[frameParams](event)
	switch string(event.Method) {
	case page.FrameAttached.Method:
		attached := t.ensureFrame(params.FrameID)
		attached.parent = params.ParentFrameID
		attached.session = session
	case page.FrameDetached.Method:
		// A swapped frame has only moved to another process.
		if params.Reason != "swap" {
			t.removeFrame(params.FrameID)
		}
	case page.DomContentEventFired.Method:
		if session == t.Session {
			t.firstPageParsed = t.firstPageParsed || t.mainFrame().url != ""
			t.activity.noteParsed()
		}
	case page.FrameNavigated.Method:
		navigated := cdp.Params[page.EventFrameNavigated](event)
		if navigated.Type == "BackForwardCacheRestore" {
			t.onRestored(session, navigated.Frame)
		} else {
			t.onNavigated(session, navigated.Frame)
		}
	case runtime.ExecutionContextCreated.Method:
		t.onContextCreated(session, cdp.Params[runtime.EventExecutionContextCreated](event).Context)
	case runtime.ExecutionContextDestroyed.Method:
		id := cdp.Params[runtime.EventExecutionContextDestroyed](event).ExecutionContextUniqueID
		t.dropDocs(func(doc *Doc) bool { return doc.uniqueID == id })
	case runtime.ExecutionContextsCleared.Method:
		t.dropDocs(func(doc *Doc) bool { return doc.session == session })
	case target.DetachedFromTarget.Method:
		id := cdp.Params[target.EventDetachedFromTarget](event).SessionID
		t.dropDocs(func(doc *Doc) bool { return doc.session.ID() == id })
	default:
		t.onNavigationProgress(string(event.Method), params)
	}
}

// onNavigationProgress handles the events that report how far a frame's navigation has got.
func (t *Tab) onNavigationProgress(method string, params frameParams) {
	f := t.frames[params.FrameID]
	if f == nil {
		f = &frame{} // The event may still matter to the activity.
	}
	switch method {
	case page.FrameRequestedNavigation.Method:
		if params.Disposition == "currentTab" {
			f.navigationRequestedAt = time.Now()
		} else if params.Disposition != "download" {
			t.expectTab()
		}
	case page.FrameStartedNavigating.Method:
		if params.NavigationType != "sameDocument" && params.NavigationType != "historySameDocument" {
			f.pendingURL = params.URL
			t.activity.followFrame(params.FrameID)
		}
	case page.FrameStartedLoading.Method:
		f.loading = true
	case page.FrameStoppedLoading.Method:
		f.loading = false
		f.pendingURL = ""
		if params.FrameID == t.mainFrameID() {
			t.firstPageLoaded = t.firstPageParsed
			t.activity.noteParsed()
		}
	case page.NavigatedWithinDocument.Method:
		f.url = params.URL
		f.navigationRequestedAt = time.Time{}
		t.activity.noteNavigation()
	}
}

// onNavigated handles a frame that has received a new document.
func (t *Tab) onNavigated(session *cdp.Session, info *protocol.Frame) {
	if info == nil {
		return
	}
	f := t.ensureFrame(info.ID)
	f.endNavigation()
	f.session = session
	f.url = info.URL + info.URLFragment
	f.load = t.loads.ensure(string(info.LoaderID))
	f.isPDF = isPDFType(info.MimeType)
	f.method = ""
	if request := t.network.requests[string(info.LoaderID)]; request != nil {
		f.method = request.method
	}
	f.isErrorPage = info.UnreachableURL != ""
	if f.isErrorPage {
		f.url = info.UnreachableURL
	}
	t.removeChildFrames(info.ID)
	t.activity.followFrame(info.ID)
	t.activity.noteNavigation()
	if info.ID == t.mainFrameID() {
		t.crashed = false
		t.httpStatus = t.network.startPage(string(info.LoaderID))
		t.updateUnheld(string(info.LoaderID))
		t.activity.noteNewPage(f.isErrorPage)
	}
}

// onContextCreated gives a frame a new Doc when the page script's world is created in it.
func (t *Tab) onContextCreated(session *cdp.Session, created *runtime.ExecutionContextDescription) {
	if created == nil || created.Name != WorldName {
		return
	}
	var auxData frameParams
	if err := cdp.Unmarshal(created.AuxData, &auxData); err != nil {
		return
	}
	f := t.ensureFrame(auxData.FrameID)
	if f.doc != nil && f.doc.uniqueID == created.UniqueID {
		return
	}
	t.dropDocs(func(doc *Doc) bool { return doc == f.doc })
	f.session = session
	f.doc = &Doc{
		Tab:       t,
		Frame:     auxData.FrameID,
		session:   session,
		contextID: created.ID,
		uniqueID:  created.UniqueID,
		load:      t.loadOf(f),
	}
}

// removeFrame forgets a frame with its document, its requests and the frames inside it.
func (t *Tab) removeFrame(id protocol.FrameID) {
	t.dropDocs(func(doc *Doc) bool { return doc.Frame == id })
	t.network.drop(func(r *request) bool { return r.frame == id })
	delete(t.frames, id)
	t.removeChildFrames(id)
}

func (t *Tab) removeChildFrames(parent protocol.FrameID) {
	for id, child := range t.frames {
		if child.parent == parent {
			t.removeFrame(id)
		}
	}
}

// dropDocs marks the documents for which isGone is true as gone, and ends their marks, messages and prompts.
func (t *Tab) dropDocs(isGone func(*Doc) bool) {
	for _, f := range t.frames {
		if f.doc == nil || !isGone(f.doc) {
			continue
		}
		for _, number := range f.doc.markNumbers {
			delete(t.marks, number)
		}
		t.Messages.End(&f.doc.messageSource, time.Now())
		t.dropPromptsOf(f.doc)
		f.doc.markNumbers = nil
		f.doc.gone = true
		f.doc = nil
	}
}

// URL returns the URL of the tab's page. On the browser's error page, that is the URL that failed to load.
func (t *Tab) URL() string { return locked(t, func() string { return t.mainFrame().url }) }

// Loading reports whether the browser would show the tab's loading indicator.
func (t *Tab) Loading() bool { return locked(t, func() bool { return t.mainFrame().loading }) }

// PendingURL returns the destination of the tab's navigation in progress, or "" if there is none.
func (t *Tab) PendingURL() string {
	return locked(t, func() string { return t.mainFrame().pendingURL })
}

// HasFrame reports whether the frame belongs to this tab.
func (t *Tab) HasFrame(id protocol.FrameID) bool {
	return locked(t, func() bool { return t.frames[id] != nil })
}

// AwaitFirstPage waits until a tab that another page opened has parsed its first page. It also returns if the tab
// closes, opens a dialog or stays blank, and when the timeout passes.
func (t *Tab) AwaitFirstPage(ctx context.Context, timeout time.Duration) {
	t.Await(ctx, timeout, func() bool {
		t.mu.Lock()
		defer t.mu.Unlock()
		main := t.mainFrame()
		staysBlank := main.doc != nil && main.url == "about:blank" && main.pendingURL == "" && !main.loading
		return t.firstPageParsed || t.closed || t.dialog != nil || staysBlank
	})
}

// AwaitFirstLoad waits until a tab whose first page has been parsed has also loaded it, or cannot go on.
func (t *Tab) AwaitFirstLoad(ctx context.Context, timeout time.Duration) {
	t.Await(ctx, timeout, func() bool {
		t.mu.Lock()
		defer t.mu.Unlock()
		return !t.firstPageParsed || t.firstPageLoaded || t.closed || t.dialog != nil
	})
}

// Sessions returns the DevTools sessions of the main frame and of the out-of-process frames, in that order.
func (t *Tab) Sessions() []*cdp.Session {
	t.mu.Lock()
	defer t.mu.Unlock()
	sessions := []*cdp.Session{t.Session}
	for _, f := range t.frames {
		if !slices.Contains(sessions, f.session) {
			sessions = append(sessions, f.session)
		}
	}
	return sessions
}
