package page

import (
	"context"
	"maps"
	"slices"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/chromium/cdp"
)

// A script cannot see a node's event listeners, the DevTools ID of an iframe, or a closed shadow root. The host finds
// them with DevTools commands, and passes them to the page script.

const maxNodesPerCall = 1000

// nodeFacts holds one fact about each node, for gateway.learn in script/main.ts. A fact is an int with the node's
// listener kinds, the protocol.FrameID of a frame element, or nil for a closed shadow root.
type nodeFacts map[protocol.BackendNodeID]any

// syncedNodes is the state that the page script already has, so that SyncNodes sends only changes.
type syncedNodes struct {
	listeners map[protocol.BackendNodeID]int
	frames    map[protocol.FrameID]bool
}

// SyncNodes tells the page script which nodes have event listeners, and which frame each frame element holds. It also
// supplies the style sheets that the script lacks.
func (d *Doc) SyncNodes(ctx context.Context) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	d.supplySheets(ctx)
	listeners, err := d.findListeners(ctx)
	if err != nil {
		return err
	}
	facts := changedListeners(d.synced.listeners, listeners)
	frames := map[protocol.FrameID]bool{}
	for _, id := range d.childFrames() {
		if d.synced.frames[id] {
			frames[id] = true
			continue
		}
		owner, err := cdp.Call(ctx, d.session, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: id})
		if err != nil {
			continue // The frame has just been removed.
		}
		facts[owner.BackendNodeID] = id
		frames[id] = true
	}
	if err := d.sendNodeFacts(ctx, facts); err != nil {
		return err
	}
	d.synced = syncedNodes{listeners: listeners, frames: frames}
	return nil
}

// changedListeners returns the current listener kinds of each node whose listeners have changed.
func changedListeners(before, now map[protocol.BackendNodeID]int) nodeFacts {
	facts := nodeFacts{}
	for node := range before {
		if now[node] == 0 {
			facts[node] = 0
		}
	}
	for node, kinds := range now {
		if before[node] != kinds {
			facts[node] = kinds
		}
	}
	return facts
}

// sendNodeFacts passes the nodes and their facts to the page script.
func (d *Doc) sendNodeFacts(ctx context.Context, facts nodeFacts) error {
	for nodes := range slices.Chunk(slices.Collect(maps.Keys(facts)), maxNodesPerCall) {
		// A read that was sent ahead has not known these facts.
		d.ahead = sentAhead{}
		resolving := make([]*cdp.Pending, len(nodes))
		for i, node := range nodes {
			resolving[i] = cdp.Post(d.session, dom.ResolveNode, dom.ResolveNodeParams{
				BackendNodeID:      node,
				ExecutionContextID: d.contextID,
				ObjectGroup:        objectGroup,
			})
		}
		var values []any
		var objects []*runtime.CallArgument
		for i, pending := range resolving {
			var resolved dom.ResolveNodeResult
			err := pending.Wait(ctx, &resolved)
			if err != nil || resolved.Object == nil || resolved.Object.ObjectID == "" {
				continue // The node has been removed, or belongs to another origin.
			}
			values = append(values, facts[nodes[i]])
			objects = append(objects, &runtime.CallArgument{ObjectID: resolved.Object.ObjectID})
		}
		reply := d.invoke("learn", runtime.CallFunctionOnParams{}, append(Arguments(values), objects...))
		d.Release()
		if _, err := awaitResult[any](ctx, reply); err != nil {
			return err
		}
	}
	return nil
}

// openClosedRoots checks the elements that the script suspects of having a closed shadow root, and passes the roots to
// the script. It reports whether it found any.
func (d *Doc) openClosedRoots(ctx context.Context) (bool, error) {
	suspects, err := d.Element(ctx, "suspects")
	if err != nil {
		return false, err
	}
	defer d.Release()
	properties, err := cdp.Call(ctx, d.session, runtime.GetProperties, runtime.GetPropertiesParams{
		ObjectID:      suspects,
		OwnProperties: new(true),
	})
	if err != nil {
		return false, goneIfRejected(err)
	}
	var describing []*cdp.Pending
	for _, property := range properties.Result {
		if value := property.Value; value != nil && value.Subtype == "node" {
			describing = append(describing, cdp.Post(d.session, dom.DescribeNode, describeOnly(value.ObjectID)))
		}
	}
	roots := nodeFacts{}
	for _, pending := range describing {
		var described dom.DescribeNodeResult
		if err := pending.Wait(ctx, &described); err != nil {
			return false, goneIfRejected(err)
		}
		// A player's controls are in the browser's own shadow root.
		isPlayer := described.Node.LocalName == "video" || described.Node.LocalName == "audio"
		for _, root := range described.Node.ShadowRoots {
			if root.ShadowRootType == "closed" || isPlayer {
				roots[root.BackendNodeID] = nil
			}
		}
	}
	return len(roots) > 0, d.sendNodeFacts(ctx, roots)
}

// describeOnly returns the parameters that describe a node without its children.
func describeOnly(node runtime.RemoteObjectID) dom.DescribeNodeParams {
	return dom.DescribeNodeParams{ObjectID: node, Depth: new(int64(0))}
}
