package page

import (
	"context"
	"errors"
	"strings"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/script"
	"gateway/libs/problem"
)

const (
	// scriptStartTimeout is how long to wait for the browser to start the page script before injecting it.
	scriptStartTimeout = 250 * time.Millisecond
	// topRetryDelay is the pause between attempts to get the top document while it is being replaced.
	topRetryDelay = 10 * time.Millisecond
)

// ErrGone is the error of a call to a document that has been replaced or removed.
var ErrGone = problem.New(problem.StaleRef, "the page changed during the call").Try("view it again")

// Doc is one document in one frame, and the handle for calling the page script there. When the frame navigates to
// another document, it gets a new Doc and the old Doc is gone.
type Doc struct {
	Tab   *Tab
	Frame protocol.FrameID

	session *cdp.Session
	// contextID and uniqueID both identify the page script's execution context. Different commands take different IDs.
	contextID     runtime.ExecutionContextID
	uniqueID      string
	messageSource messageSource

	// The tab's lock guards these fields. markNumbers maps a ref's ID to its mark number.
	markNumbers map[int]int
	gone        bool
	load        *load
	// hadPersonsInput is set once the document has had a click or a key that no tool has sent.
	hadPersonsInput bool

	// The tab's queue guards these fields. prepended holds the calls to send along with the next call.
	pageWorld pageWorld
	synced    syncedNodes
	prepended []scriptCall
	ahead     sentAhead
	// missingSheets has the URLs of the style sheets that the script has last asked for.
	missingSheets []string
}

// Session returns the DevTools session that the document's frame belongs to.
func (d *Doc) Session() *cdp.Session { return d.session }

// Gone reports whether the document has been replaced or removed.
func (d *Doc) Gone() bool { return locked(d.Tab, func() bool { return d.gone }) }

// URL returns the current URL of the document's frame, or "" if the frame has been removed.
func (d *Doc) URL() string {
	d.Tab.mu.Lock()
	defer d.Tab.mu.Unlock()
	if f := d.Tab.frames[d.Frame]; f != nil {
		return f.url
	}
	return ""
}

// Parent returns the document that contains this document's frame, or nil for the top document.
func (d *Doc) Parent() *Doc {
	d.Tab.mu.Lock()
	defer d.Tab.mu.Unlock()
	f := d.Tab.frames[d.Frame]
	if f == nil || d.Tab.frames[f.parent] == nil {
		return nil
	}
	return d.Tab.frames[f.parent].doc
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

// Facts holds a document's URL, title and dimensions. Lengths are in CSS pixels.
type Facts struct {
	URL   string `json:"url"`
	Title string `json:"title"`
	// Stamp increases whenever the document changes.
	Stamp int `json:"stamp"`
	Nodes int `json:"nodes"`
	// Width and Height are the size of the viewport.
	Width      float64 `json:"width"`
	Height     float64 `json:"height"`
	PixelRatio float64 `json:"pixelRatio"`
	ScrollX    float64 `json:"scrollX"`
	ScrollY    float64 `json:"scrollY"`
	// PageWidth and PageHeight are the size of the whole scrollable page.
	PageWidth  float64 `json:"pageWidth"`
	PageHeight float64 `json:"pageHeight"`
}

// Facts reads the document's URL, title and dimensions. On the browser's error page, the URL is the one that failed.
func (d *Doc) Facts(ctx context.Context) (Facts, error) {
	facts, err := Call[Facts](ctx, d, "facts")
	if strings.HasPrefix(facts.URL, "chrome-error:") {
		facts.URL = d.Tab.URL()
	}
	return facts, err
}

// Current returns the main frame's document without waiting. It returns nil between two documents.
func (t *Tab) Current() *Doc { return locked(t, func() *Doc { return t.mainFrame().doc }) }

// Top returns the main frame's document, and waits for it if necessary. It fails if tools may not see the page.
func (t *Tab) Top(ctx context.Context) (*Doc, error) {
	for {
		doc, err := t.Doc(ctx, t.mainFrameID())
		if refused := t.CheckAllowed(); refused != nil {
			return nil, refused
		}
		if !errors.Is(err, ErrGone) {
			return doc, err
		}
		if err := Sleep(ctx, topRetryDelay); err != nil {
			return nil, err
		}
	}
}

// Doc returns a frame's document, and starts the page script there if necessary. It returns ErrGone if the frame has
// been removed or its document is being replaced.
func (t *Tab) Doc(ctx context.Context, id protocol.FrameID) (*Doc, error) {
	doc, session := t.lookUpFrame(id)
	hasDocOrIsRemoved := func() bool {
		doc, session = t.lookUpFrame(id)
		return doc != nil || session == nil
	}
	awaitsScript := doc == nil && session != nil
	if awaitsScript && !t.Await(ctx, scriptStartTimeout, hasDocOrIsRemoved) {
		// The browser does not start the script in a frame's initial empty document.
		if err := injectScript(ctx, session, id); err != nil {
			return nil, goneIfRejected(err)
		}
		doc, _ = t.lookUpFrame(id)
	}
	if doc == nil {
		return nil, ErrGone
	}
	return doc, nil
}

// lookUpFrame returns a frame's document and DevTools session. Both are nil if the tab has no such frame.
func (t *Tab) lookUpFrame(id protocol.FrameID) (*Doc, *cdp.Session) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if f := t.frames[id]; f != nil {
		return f.doc, f.session
	}
	return nil, nil
}

// injectScript creates the isolated world in a frame, and runs the page script in it.
func injectScript(ctx context.Context, session *cdp.Session, id protocol.FrameID) error {
	world, err := cdp.Call(ctx, session, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{
		FrameID:   id,
		WorldName: WorldName,
	})
	if err != nil {
		return err
	}
	_, err = cdp.Call(ctx, session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: script.Bundle,
		ContextID:  world.ExecutionContextID,
	})
	return err
}

// Docs returns the documents of all the tab's frames, in no particular order.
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
