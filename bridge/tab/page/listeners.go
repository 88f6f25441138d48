package page

import (
	"cmp"
	"context"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/domdebugger"
	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/chromium/cdp"
)

// This file finds out which nodes have event listeners. nodes.go passes the result to the page script.

// The kinds of event listener, as bits. script/dom/listeners.ts has the same values.
const (
	pressListener = 1 << iota
	hoverListener
	keyListener
	dropListener
	wheelListener
	focusListener
	// editListener covers further events that are sent when a field is pointed at or edited.
	editListener
	scrollListener
)

// listenerKinds maps the event types that matter to the page script to their kind.
var listenerKinds = map[string]int{
	"click":           pressListener,
	"dblclick":        pressListener,
	"auxclick":        pressListener,
	"contextmenu":     pressListener,
	"mousedown":       pressListener,
	"mouseup":         pressListener,
	"pointerdown":     pressListener,
	"pointerup":       pressListener,
	"mouseenter":      hoverListener,
	"mouseover":       hoverListener,
	"pointerenter":    hoverListener,
	"pointerover":     hoverListener,
	"keydown":         keyListener,
	"keypress":        keyListener,
	"keyup":           keyListener,
	"drop":            dropListener,
	"wheel":           wheelListener,
	"mousewheel":      wheelListener,
	"scroll":          scrollListener,
	"scrollend":       scrollListener,
	"focus":           focusListener,
	"input":           editListener,
	"beforeinput":     editListener,
	"textInput":       editListener,
	"change":          editListener,
	"select":          editListener,
	"selectionchange": editListener,
	"focusin":         editListener,
	"focusout":        editListener,
	"blur":            editListener,
	"mousemove":       editListener,
	"pointermove":     editListener,
}

// pageWorld holds a document's objects in the page's own JavaScript world, as opposed to Gateway's isolated world.
type pageWorld struct {
	document, window runtime.RemoteObjectID
	documentNode     protocol.BackendNodeID
	// reattachments is the tab's count from before the objects were found. They are gone once it has grown.
	reattachments int64
}

// listenerQuery is a search for the listeners of a document's nodes, and of its window.
type listenerQuery struct{ onNodes, onWindow *cdp.Pending }

// queryListeners starts a search. d.pageWorld must be known.
func (d *Doc) queryListeners() *listenerQuery {
	// A depth of -1 covers the whole tree, and Pierce includes shadow roots and frames.
	wholeTree := domdebugger.GetEventListenersParams{
		ObjectID: d.pageWorld.document,
		Depth:    new(int64(-1)),
		Pierce:   new(true),
	}
	window := domdebugger.GetEventListenersParams{ObjectID: d.pageWorld.window}
	return &listenerQuery{
		onNodes:  cdp.Post(d.session, domdebugger.GetEventListeners, wholeTree),
		onWindow: cdp.Post(d.session, domdebugger.GetEventListeners, window),
	}
}

// findListeners returns the kinds of listener that each node has. The window's listeners count as the document's.
func (d *Doc) findListeners(ctx context.Context) (map[protocol.BackendNodeID]int, error) {
	for {
		reattachments := d.Tab.reattachments.Load()
		if d.pageWorld.reattachments != reattachments {
			d.pageWorld = pageWorld{}
			d.ahead.listeners = nil
		}
		kinds, err := d.receiveListeners(ctx)
		d.pageWorld.reattachments = reattachments
		if err == nil || d.Tab.reattachments.Load() == reattachments {
			return kinds, err
		}
	}
}

// receiveListeners is one attempt of findListeners.
func (d *Doc) receiveListeners(ctx context.Context) (map[protocol.BackendNodeID]int, error) {
	if d.pageWorld.window == "" {
		if err := d.findPageWorld(ctx); err != nil {
			return nil, goneIfRejected(err)
		}
	}
	query := d.ahead.listeners
	d.ahead.listeners = nil
	if query == nil {
		query = d.queryListeners()
	}
	kinds := map[protocol.BackendNodeID]int{}
	for _, pending := range []*cdp.Pending{query.onNodes, query.onWindow} {
		var found domdebugger.GetEventListenersResult
		if err := pending.Wait(ctx, &found); err != nil {
			return nil, goneIfRejected(err)
		}
		for _, listener := range found.Listeners {
			if kind, ok := listenerKinds[listener.Type]; ok {
				node := cmp.Or(listener.BackendNodeID, d.pageWorld.documentNode)
				kinds[node] |= kind
			}
		}
	}
	return kinds, nil
}

// findPageWorld fills in d.pageWorld. Listeners must be requested through the page's own objects: given an object of an
// isolated world, Chromium corrupts its wrappers and crashes in a later garbage collection.
func (d *Doc) findPageWorld(ctx context.Context) error {
	isolated, err := d.Element(ctx, "document")
	if err != nil {
		return err
	}
	described, err := cdp.Call(ctx, d.session, dom.DescribeNode, describeOnly(isolated))
	if err != nil {
		return err
	}
	node := described.Node.BackendNodeID
	// The object is in no object group. In a group, the browser would create a remote object for every listener too.
	document, err := cdp.Call(ctx, d.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node})
	if err != nil {
		return err
	}
	window, err := cdp.Call(ctx, d.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		ObjectID:            document.Object.ObjectID,
		FunctionDeclaration: "() => window",
	})
	if err != nil {
		return err
	}
	d.pageWorld = pageWorld{document: document.Object.ObjectID, window: window.Result.ObjectID, documentNode: node}
	return nil
}

// CallInPage calls a function, given as source code, in the page's own JavaScript world. Read or SyncNodes must have
// been called on the document before.
func (d *Doc) CallInPage(function string) *cdp.Pending {
	params := returnByValue()
	params.ObjectID = d.pageWorld.window
	params.FunctionDeclaration = function
	return cdp.Post(d.session, runtime.CallFunctionOn, params)
}
