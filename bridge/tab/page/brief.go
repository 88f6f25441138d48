package page

import (
	"cmp"
	"context"
	"maps"
	"slices"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/domdebugger"
	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/chromium/cdp"
)

const (
	objectGroup = "gateway"
	nodesAtOnce = 1000
)

// Kinds of listener, as bits. script/dom/listeners.ts has the same values.
const (
	hearsPress = 1 << iota
	hearsHover
	hearsKey
	hearsDrop
	hearsWheel
	hearsFocus
	// hearsEdit is for every other event that pointing at a field or editing it sends.
	hearsEdit
)

var listenerKinds = map[string]int{
	"click":           hearsPress,
	"dblclick":        hearsPress,
	"auxclick":        hearsPress,
	"contextmenu":     hearsPress,
	"mousedown":       hearsPress,
	"mouseup":         hearsPress,
	"pointerdown":     hearsPress,
	"pointerup":       hearsPress,
	"mouseenter":      hearsHover,
	"mouseover":       hearsHover,
	"pointerenter":    hearsHover,
	"pointerover":     hearsHover,
	"keydown":         hearsKey,
	"keypress":        hearsKey,
	"keyup":           hearsKey,
	"drop":            hearsDrop,
	"wheel":           hearsWheel,
	"mousewheel":      hearsWheel,
	"focus":           hearsFocus,
	"input":           hearsEdit,
	"beforeinput":     hearsEdit,
	"textInput":       hearsEdit,
	"change":          hearsEdit,
	"select":          hearsEdit,
	"selectionchange": hearsEdit,
	"focusin":         hearsEdit,
	"focusout":        hearsEdit,
	"blur":            hearsEdit,
	"mousemove":       hearsEdit,
	"pointermove":     hearsEdit,
}

// knowledge is what the script has been told.
type knowledge struct {
	// document and window are those of the page's own world.
	document, window runtime.RemoteObjectID
	documentNode     protocol.BackendNodeID
	listeners        map[protocol.BackendNodeID]int
	frames           map[protocol.FrameID]bool
}

// Brief tells the script what has changed among the things that it cannot see: which nodes have
// listeners, and which frame each frame element holds.
func (d *Doc) Brief(ctx context.Context) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	listeners, err := d.listeners(ctx)
	if err != nil {
		return err
	}
	facts := map[protocol.BackendNodeID]any{}
	for node := range d.known.listeners {
		if listeners[node] == 0 {
			facts[node] = 0
		}
	}
	for node, kinds := range listeners {
		if d.known.listeners[node] != kinds {
			facts[node] = kinds
		}
	}
	frames := map[protocol.FrameID]bool{}
	for _, id := range d.childFrames() {
		frames[id] = d.known.frames[id]
		if frames[id] {
			continue
		}
		// It fails for a frame that has just gone.
		if owner, err := cdp.Call(ctx, d.session, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: id}); err == nil {
			facts[owner.BackendNodeID], frames[id] = id, true
		}
	}
	if err := d.teach(ctx, facts); err != nil {
		return err
	}
	d.known.listeners = listeners
	d.known.frames = frames
	return nil
}

// listeners counts the window's as the document's.
func (d *Doc) listeners(ctx context.Context) (map[protocol.BackendNodeID]int, error) {
	if d.known.window == "" {
		if err := d.findPageWorld(ctx); err != nil {
			return nil, goneIfRefused(err)
		}
	}
	kinds := map[protocol.BackendNodeID]int{}
	for _, asked := range []*cdp.Pending{
		cdp.Post(d.session, domdebugger.GetEventListeners, domdebugger.GetEventListenersParams{ObjectID: d.known.document, Depth: new(int64(-1)), Pierce: new(true)}),
		cdp.Post(d.session, domdebugger.GetEventListeners, domdebugger.GetEventListenersParams{ObjectID: d.known.window}),
	} {
		var found domdebugger.GetEventListenersResult
		if err := asked.Wait(ctx, &found); err != nil {
			return nil, goneIfRefused(err)
		}
		for _, listener := range found.Listeners {
			if kind := listenerKinds[listener.Type]; kind != 0 {
				kinds[cmp.Or(listener.BackendNodeID, d.known.documentNode)] |= kind
			}
		}
	}
	return kinds, nil
}

// findPageWorld gets the document and the window as the page's own world has them. Asked for listeners through an
// isolated world's, Chromium corrupts its wrappers and crashes at a later collection.
func (d *Doc) findPageWorld(ctx context.Context) error {
	own, err := d.Element(ctx, "document")
	if err != nil {
		return err
	}
	described, err := cdp.Call(
		ctx,
		d.session,
		dom.DescribeNode,
		dom.DescribeNodeParams{ObjectID: own, Depth: new(int64(0))},
	)
	if err != nil {
		return err
	}
	// In no object group, or the browser would wrap every handler for us.
	resolved, err := cdp.Call(
		ctx,
		d.session,
		dom.ResolveNode,
		dom.ResolveNodeParams{BackendNodeID: described.Node.BackendNodeID},
	)
	if err != nil {
		return err
	}
	window, err := cdp.Call(
		ctx,
		d.session,
		runtime.CallFunctionOn,
		runtime.CallFunctionOnParams{ObjectID: resolved.Object.ObjectID, FunctionDeclaration: "() => window"},
	)
	if err == nil {
		d.known.document = resolved.Object.ObjectID
		d.known.documentNode = described.Node.BackendNodeID
		d.known.window = window.Result.ObjectID
	}
	return err
}

// teach hands nodes to the script, each with a fact about it.
func (d *Doc) teach(ctx context.Context, facts map[protocol.BackendNodeID]any) error {
	for nodes := range slices.Chunk(slices.Collect(maps.Keys(facts)), nodesAtOnce) {
		resolving := make([]*cdp.Pending, len(nodes))
		for i, node := range nodes {
			resolving[i] = cdp.Post(
				d.session,
				dom.ResolveNode,
				dom.ResolveNodeParams{BackendNodeID: node, ExecutionContextID: d.contextID, ObjectGroup: objectGroup},
			)
		}
		var told []any
		var objects []*runtime.CallArgument
		for i, pending := range resolving {
			var resolved dom.ResolveNodeResult
			// It fails for a node that has gone, or that is another origin's.
			if pending.Wait(ctx, &resolved) == nil && resolved.Object != nil && resolved.Object.ObjectID != "" {
				told = append(told, facts[nodes[i]])
				objects = append(objects, &runtime.CallArgument{ObjectID: resolved.Object.ObjectID})
			}
		}
		reply := d.invoke("learn", runtime.CallFunctionOnParams{}, append(Arguments(told), objects...))
		d.Release()
		if _, err := wait[any](ctx, reply); err != nil {
			return err
		}
	}
	return nil
}

// CallInPage calls a function, given as its source, in the page's own world. The document must have been read.
func (d *Doc) CallInPage(function string) *cdp.Pending {
	return cdp.Post(
		d.session,
		runtime.CallFunctionOn,
		runtime.CallFunctionOnParams{
			ObjectID:            d.known.window,
			FunctionDeclaration: function,
			ReturnByValue:       new(true),
			AwaitPromise:        new(true),
		},
	)
}

// Release lets go of the remote objects that Element returned.
func (d *Doc) Release() {
	cdp.Post(d.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: objectGroup})
}

// openClosedRoots asks the browser about the elements that the script suspects, and reports whether any had a root.
func (d *Doc) openClosedRoots(ctx context.Context) (bool, error) {
	list, err := d.Element(ctx, "suspects")
	if err != nil {
		return false, err
	}
	defer d.Release()
	members, err := cdp.Call(
		ctx,
		d.session,
		runtime.GetProperties,
		runtime.GetPropertiesParams{ObjectID: list, OwnProperties: new(true)},
	)
	if err != nil {
		return false, goneIfRefused(err)
	}
	var describing []*cdp.Pending
	for _, member := range members.Result {
		if member.Value != nil && member.Value.Subtype == "node" {
			describing = append(
				describing,
				cdp.Post(
					d.session,
					dom.DescribeNode,
					dom.DescribeNodeParams{ObjectID: member.Value.ObjectID, Depth: new(int64(0))},
				),
			)
		}
	}
	roots := map[protocol.BackendNodeID]any{}
	for _, pending := range describing {
		var host dom.DescribeNodeResult
		if err := pending.Wait(ctx, &host); err != nil {
			return false, goneIfRefused(err)
		}
		for _, root := range host.Node.ShadowRoots {
			if root.ShadowRootType == "closed" {
				roots[root.BackendNodeID] = nil
			}
		}
	}
	return len(roots) > 0, d.teach(ctx, roots)
}
