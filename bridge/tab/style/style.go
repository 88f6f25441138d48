// Package style explains an element's computed styles: which declaration wins the cascade for each property, and where
// the developer wrote it. The browser's CSS domain is enabled only during a call.
package style

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/script"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/spelling"
)

// facts is the result of script.StyleFacts.
type facts struct {
	// Chain has the element and then its ancestors.
	Chain []level `json:"chain"`
	// Longhands has an empty list for a name that is no property.
	Longhands map[string][]string `json:"longhands"`
	Values    map[string]string   `json:"values"`
	// Known are the browser's longhands.
	Known []string `json:"known"`
	// ViteClient is the URL of the script of Vite's development server, and Resources are what such a page has loaded.
	ViteClient string   `json:"viteClient"`
	Resources  []string `json:"resources"`
}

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
	blocks := blocksByLevel(found, moving)

	names := propertyNames(properties)
	known, err := readFacts(ctx, session, element, slices.Concat(names, mainProperties, boxProperties, namesIn(blocks)))
	if err != nil {
		return nil, err
	}
	if err := known.checkNames(names); err != nil {
		return nil, err
	}
	sheets.vite = findViteServer(known.ViteClient, known.Resources)
	r := report{cascade: newCascade(found, blocks, known), facts: known, sheets: sheets}
	styles := r.build(ctx, names)
	// The command fails for an element that is not laid out.
	var box dom.GetBoxModelResult
	if session.Start(dom.GetBoxModel.Method, ofNode).Wait(ctx, &box) == nil && box.Model != nil {
		styles.BoxModel = known.boxModel(box.Model)
	}
	return styles, context.Cause(ctx)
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

func readFacts(
	ctx context.Context,
	session *cdp.Session,
	element runtime.RemoteObjectID,
	names []string,
) (*facts, error) {
	called, err := cdp.Call(ctx, session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: script.StyleFacts,
		ObjectID:            element,
		Arguments:           page.Arguments(names),
		ReturnByValue:       new(true),
	})
	if err != nil {
		return nil, err
	}
	if called.ExceptionDetails != nil {
		return nil, errors.New("the styles cannot be read: " + page.ExceptionText(called.ExceptionDetails))
	}
	var known facts
	return &known, cdp.Unmarshal(called.Result.Value, &known)
}

// checkNames refuses a name that is no CSS property.
func (f *facts) checkNames(names []string) error {
	for _, name := range names {
		if name == "all" {
			return problem.New(problem.BadRequest, `"all" has no value of its own`).
				Try("name no property to get the main ones, and the names of the others that are set")
		}
		if len(f.Longhands[name]) > 0 {
			continue
		}
		hint := "write a name such as width, margin-top or --brand"
		valid := slices.Concat(mainProperties, []string{"background", "border", "font"}, f.Known)
		if at := slices.IndexFunc(valid, func(other string) bool { return spelling.IsTypo(name, other) }); at >= 0 {
			hint = fmt.Sprintf("did you mean %s?", valid[at])
		}
		return problem.New(problem.BadRequest, "unknown CSS property %.80q", name).Try("%s", hint)
	}
	return nil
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
