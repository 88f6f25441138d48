package page

import (
	"context"
	"errors"
	"slices"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/script"
)

const (
	// A navigation that a page asks for may never begin, as with a mailto: link.
	navigationStartLimit = 300 * time.Millisecond
	scriptStartLimit     = 250 * time.Millisecond
)

type frame struct {
	parent  protocol.FrameID
	session *cdp.Session
	doc     *Doc
	url     string
	// load is that of its present document, or nil if that came before the tab was followed.
	load *load
	// leaving is the URL that the frame is on its way to.
	leaving string
	askedAt time.Time
	loading bool
}

func (f *frame) rest() {
	f.leaving = ""
	f.askedAt = time.Time{}
}

func (t *Tab) frameOf(id protocol.FrameID) *frame {
	if t.frames[id] == nil {
		t.frames[id] = &frame{session: t.Session}
	}
	return t.frames[id]
}

// frameParams holds the fields that the Page domain's events about frames share.
type frameParams struct {
	FrameID        protocol.FrameID `json:"frameId"`
	ParentFrameID  protocol.FrameID `json:"parentFrameId"`
	URL            string           `json:"url"`
	Reason         string           `json:"reason"`
	Disposition    string           `json:"disposition"`
	NavigationType string           `json:"navigationType"`
}

func (t *Tab) onFrameEvent(session *cdp.Session, event *cdp.Event) {
	params := cdp.Params[frameParams](event)
	known := t.frames[params.FrameID]
	if known == nil {
		known = &frame{}
	}
	switch string(event.Method) {
	case page.FrameAttached.Method:
		attached := t.frameOf(params.FrameID)
		attached.parent = params.ParentFrameID
		attached.session = session
	case page.FrameDetached.Method:
		if params.Reason != "swap" {
			t.removeFrame(params.FrameID)
		}
	case page.FrameRequestedNavigation.Method:
		if params.Disposition == "currentTab" {
			known.askedAt = time.Now()
		} else if params.Disposition != "download" {
			t.expectTab()
		}
	case page.FrameStartedNavigating.Method:
		if params.NavigationType != "sameDocument" && params.NavigationType != "historySameDocument" {
			known.leaving = params.URL
			t.activity.follow(params.FrameID)
		}
	case page.FrameStartedLoading.Method:
		known.loading = true
	case page.FrameStoppedLoading.Method:
		known.loading, known.leaving = false, ""
		if params.FrameID == t.mainFrame() {
			t.activity.parsed()
		}
	case page.NavigatedWithinDocument.Method:
		known.url = params.URL
		known.askedAt = time.Time{}
		t.activity.moved()
	case page.DomContentEventFired.Method:
		if session == t.Session {
			t.parsedOnce = t.parsedOnce || t.frameOf(t.mainFrame()).url != ""
			t.activity.parsed()
		}
	case page.FrameNavigated.Method:
		navigated := cdp.Params[page.EventFrameNavigated](event)
		if navigated.Type == "BackForwardCacheRestore" {
			t.onRestored(session, navigated.Frame)
		} else {
			t.onNavigated(session, navigated.Frame)
		}
	case runtime.ExecutionContextCreated.Method:
		t.onContext(session, cdp.Params[runtime.EventExecutionContextCreated](event).Context)
	case runtime.ExecutionContextDestroyed.Method:
		id := cdp.Params[runtime.EventExecutionContextDestroyed](event).ExecutionContextUniqueID
		t.dropDocs(func(doc *Doc) bool { return doc.uniqueID == id })
	case runtime.ExecutionContextsCleared.Method:
		t.dropDocs(func(doc *Doc) bool { return doc.session == session })
	case target.DetachedFromTarget.Method:
		id := cdp.Params[target.EventDetachedFromTarget](event).SessionID
		t.dropDocs(func(doc *Doc) bool { return doc.session.ID() == id })
	}
}

func (t *Tab) onNavigated(session *cdp.Session, info *protocol.Frame) {
	if info == nil {
		return
	}
	f := t.frameOf(info.ID)
	f.rest()
	f.session = session
	f.url = info.URL + info.URLFragment
	f.load = t.loads.of(string(info.LoaderID))
	if info.UnreachableURL != "" {
		f.url = info.UnreachableURL
	}
	for id, child := range t.frames {
		if child.parent == info.ID {
			t.removeFrame(id)
		}
	}
	t.activity.follow(info.ID)
	t.activity.moved()
	if info.ID == t.mainFrame() {
		t.crashed = false
		t.httpStatus = t.network.newPage(string(info.LoaderID))
		if t.activity != nil {
			t.activity.newPage(info.UnreachableURL != "")
		}
	}
}

func (t *Tab) onContext(session *cdp.Session, created *runtime.ExecutionContextDescription) {
	var about frameParams
	if created == nil || created.Name != WorldName || cdp.Unmarshal(created.AuxData, &about) != nil {
		return
	}
	f := t.frameOf(about.FrameID)
	if f.doc != nil && f.doc.uniqueID == created.UniqueID {
		return
	}
	t.dropDocs(func(doc *Doc) bool { return doc == f.doc })
	f.session = session
	f.doc = &Doc{
		Tab:       t,
		Frame:     about.FrameID,
		session:   session,
		contextID: created.ID,
		uniqueID:  created.UniqueID,
		load:      t.loadOf(f),
	}
}

func (t *Tab) removeFrame(id protocol.FrameID) {
	t.dropDocs(func(doc *Doc) bool { return doc.Frame == id })
	t.network.drop(func(r *request) bool { return r.frame == id })
	delete(t.frames, id)
	for childID, child := range t.frames {
		if child.parent == id {
			t.removeFrame(childID)
		}
	}
}

func (t *Tab) dropDocs(gone func(*Doc) bool) {
	for _, f := range t.frames {
		if f.doc != nil && gone(f.doc) {
			for _, number := range f.doc.numbers {
				delete(t.marks, number)
			}
			t.Messages.End(&f.doc.speaker, time.Now())
			f.doc.numbers = nil
			f.doc.gone = true
			f.doc = nil
		}
	}
}

// URL is where the tab is.
func (t *Tab) URL() string { return locked(t, func() string { return t.frameOf(t.mainFrame()).url }) }

// Loading reports whether the browser would show its loading sign.
func (t *Tab) Loading() bool {
	return locked(t, func() bool { return t.frameOf(t.mainFrame()).loading })
}

// Leaving returns the URL that the tab is on its way to, or "".
func (t *Tab) Leaving() string {
	return locked(t, func() string { return t.frameOf(t.mainFrame()).leaving })
}

// AwaitFirstPage waits until a tab that a page has opened has something to show, or cannot have.
func (t *Tab) AwaitFirstPage(ctx context.Context, limit time.Duration) {
	t.Await(ctx, limit, func() bool {
		return locked(t, func() bool {
			main := t.frameOf(t.mainFrame())
			return t.parsedOnce || t.closed || t.dialog != nil ||
				main.doc != nil && main.url == "about:blank" && main.leaving == "" && !main.loading
		})
	})
}

// Current returns the document of the tab's main frame, or nil if it has none just now.
func (t *Tab) Current() *Doc { return locked(t, func() *Doc { return t.frameOf(t.mainFrame()).doc }) }

// Top returns the document of the tab's main frame.
func (t *Tab) Top(ctx context.Context) (*Doc, error) {
	for {
		doc, err := t.Doc(ctx, t.mainFrame())
		if refused := t.Admitted(); refused != nil {
			return nil, refused
		}
		if !errors.Is(err, ErrGone) {
			return doc, err
		}
		if err := Sleep(ctx, 10*time.Millisecond); err != nil {
			return nil, err
		}
	}
}

// Doc returns a frame's document.
func (t *Tab) Doc(ctx context.Context, id protocol.FrameID) (*Doc, error) {
	var f frame
	look := func() bool {
		t.mu.Lock()
		defer t.mu.Unlock()
		f = (frame{})
		if t.frames[id] != nil {
			f = *t.frames[id]
		}
		return f.doc != nil || f.session == nil
	}
	if !look() && !t.Await(ctx, scriptStartLimit, look) {
		// A frame's first, empty document gets the script only on demand.
		world, err := cdp.Call(
			ctx,
			f.session,
			page.CreateIsolatedWorld,
			page.CreateIsolatedWorldParams{FrameID: id, WorldName: WorldName},
		)
		if err == nil {
			_, err = cdp.Call(
				ctx,
				f.session,
				runtime.Evaluate,
				runtime.EvaluateParams{Expression: script.Bundle, ContextID: world.ExecutionContextID},
			)
		}
		if err != nil {
			return nil, goneIfRefused(err)
		}
		look()
	}
	if f.doc == nil {
		return nil, ErrGone
	}
	return f.doc, nil
}

// Docs returns every frame's document, in no order.
func (t *Tab) Docs() []*Doc {
	t.mu.Lock()
	defer t.mu.Unlock()
	var docs []*Doc
	for _, f := range t.frames {
		if f.doc != nil {
			docs = append(docs, f.doc)
		}
	}
	return docs
}

// Sessions returns the tab's session and those of its frames in other processes.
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

// URL is where the document's frame is.
func (d *Doc) URL() string {
	return locked(d.Tab, func() string {
		if f := d.Tab.frames[d.Frame]; f != nil {
			return f.url
		}
		return ""
	})
}

// Parent returns the document that holds this one's frame, or nil for the top one.
func (d *Doc) Parent() *Doc {
	return locked(d.Tab, func() *Doc {
		if f := d.Tab.frames[d.Frame]; f != nil && d.Tab.frames[f.parent] != nil {
			return d.Tab.frames[f.parent].doc
		}
		return nil
	})
}

func (d *Doc) childFrames() []protocol.FrameID {
	d.Tab.mu.Lock()
	defer d.Tab.mu.Unlock()
	var ids []protocol.FrameID
	for id, f := range d.Tab.frames {
		if f.parent == d.Frame {
			ids = append(ids, id)
		}
	}
	return ids
}
