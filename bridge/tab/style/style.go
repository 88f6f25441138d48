// Package style explains an element's computed styles: which declaration wins the cascade for each property, and where
// the developer wrote it. The browser's CSS domain is enabled only during a call.
package style

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/chromium/cdp"
	"gateway/libs/catalog"
)

// Read returns an element's box model and the values of some properties, or of the main ones if none is named. The
// caller holds the tab's queue.
func Read(
	ctx context.Context,
	session *cdp.Session,
	element runtime.RemoteObjectID,
	properties []string,
	sources Sources,
) (*catalog.Styles, error) {
	sheets := &sheets{session: session, Sources: sources}
	defer session.Start(dom.Disable.Method, struct{}{})
	defer session.Start(css.Disable.Method, struct{}{})
	if err := sheets.enable(ctx); err != nil {
		return nil, err
	}
	node, err := cdp.Call(ctx, session, dom.RequestNode, dom.RequestNodeParams{ObjectID: element})
	if err != nil {
		return nil, err
	}
	ofNode := map[string]any{"nodeId": node.NodeID}
	var found matched
	if err := session.Start(css.GetMatchedStylesForNode.Method, ofNode).Wait(ctx, &found); err != nil {
		return nil, err
	}
	var moving animated
	_ = session.Start(css.GetAnimatedStylesForNode.Method, ofNode).Wait(ctx, &moving) // Older browsers lack it.

	names := propertyNames(properties)
	declared := namesIn(blocksByLevel(found, moving))
	known, err := readFacts(ctx, session, element, slices.Concat(names, mainProperties, boxProperties, declared))
	if err != nil {
		return nil, err
	}
	if err := known.checkNames(names); err != nil {
		return nil, err
	}
	sheets.vite = findViteServer(known.ViteClient, known.Resources)
	addAttributeStyles(ctx, session, found.Inherited, known.ancestors)
	r := report{cascade: newCascade(found, blocksByLevel(found, moving), known), facts: known, sheets: sheets}
	styles := r.build(ctx, names)
	// The command fails for an element that is not laid out.
	var box dom.GetBoxModelResult
	if session.Start(dom.GetBoxModel.Method, ofNode).Wait(ctx, &box) == nil && box.Model != nil {
		styles.BoxModel = known.boxModel(box.Model)
	}
	return styles, context.Cause(ctx)
}

// addAttributeStyles fills in what the ancestors' attributes set, such as dir or fill, which the browser has left out.
// An ancestor that the page has removed in the meantime stays as it is.
func addAttributeStyles(
	ctx context.Context,
	session *cdp.Session,
	inherited []matched,
	ancestors []runtime.RemoteObjectID,
) {
	if len(inherited) != len(ancestors) {
		return
	}
	pending := make([]*cdp.Pending, len(ancestors))
	for i, ancestor := range ancestors {
		pending[i] = cdp.Post(session, dom.RequestNode, dom.RequestNodeParams{ObjectID: ancestor})
	}
	for i := range pending {
		var node dom.RequestNodeResult
		_ = pending[i].Wait(ctx, &node)
		pending[i] = cdp.Post(
			session,
			css.GetInlineStylesForNode,
			css.GetInlineStylesForNodeParams{NodeID: node.NodeID},
		)
	}
	for i := range pending {
		var own matched
		_ = pending[i].Wait(ctx, &own)
		inherited[i].Attributes = own.Attributes
	}
}

// blocksByLevel returns the blocks of the element, and then those of each ancestor.
func blocksByLevel(found matched, moving animated) [][]*block {
	levels := [][]*block{blocksOf(found, moving)}
	for i, ancestor := range found.Inherited {
		var inherited animated
		if i < len(moving.Inherited) {
			inherited = moving.Inherited[i]
		}
		levels = append(levels, blocksOf(ancestor, inherited))
	}
	return levels
}

// namesIn returns the standard properties that the blocks name.
func namesIn(levels [][]*block) []string {
	names := map[string]bool{}
	for _, b := range slices.Concat(levels...) {
		for _, property := range b.style.Properties {
			names[canonicalName(property.Name)] = true
		}
		for _, shorthand := range b.style.Shorthands {
			names[shorthand.Name] = true
		}
	}
	return slices.DeleteFunc(slices.Collect(maps.Keys(names)), isCustom)
}

func newCascade(found matched, blocks [][]*block, known *facts) *cascade {
	c := &cascade{registered: map[string]bool{}}
	for _, rule := range found.PropertyRules {
		for _, descriptor := range rule.Style.Properties {
			if descriptor.Name == "inherits" {
				c.registered[rule.Name.Text] = strings.EqualFold(descriptor.Value, "true")
			}
		}
	}
	for _, registration := range found.Registrations {
		c.registered[registration.PropertyName] = registration.Inherits
	}
	// Scripts cannot see the slots of a closed shadow tree, so the ancestors may not line up with the browser's.
	hasAllAncestors := len(known.Chain) == len(blocks)
	for depth := range blocks {
		l := level{flow: known.Chain[0].flow, Label: "an ancestor"}
		if depth == 0 || hasAllAncestors {
			l = known.Chain[depth]
		}
		c.add(l, blocks[depth], known.Longhands)
	}
	return c
}
