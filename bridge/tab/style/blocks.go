package style

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/css"
)

// origin is where a block of declarations comes from. For normal declarations, a later origin wins.
type origin int

const (
	browserDefault origin = iota
	htmlAttribute
	author
	animation
	transition
)

// block is a list of declarations that applies to an element: a rule, a style attribute or an animation.
type block struct {
	style  *style
	origin origin
	// rule is nil outside a style sheet, and name then says what the block is.
	rule     *rule
	name     string
	selector string
	// tree counts the shadow trees and the document from the inside out, and layer counts a tree's cascade layers from
	// the weakest.
	tree, layer int
}

// style is css.Style with a property's "parsedOk", whose absence means true.
type style struct {
	StyleSheetID string `json:"styleSheetId"`
	Properties   []struct {
		Name      string           `json:"name"`
		Value     string           `json:"value"`
		Important bool             `json:"important"`
		ParsedOK  *bool            `json:"parsedOk"`
		Disabled  bool             `json:"disabled"`
		Range     *css.SourceRange `json:"range"`
	} `json:"cssProperties"`
	Shorthands []*css.ShorthandEntry `json:"shorthandEntries"`
}

// atRule is an at-rule around a style rule.
type atRule struct {
	Text         string          `json:"text"`
	Condition    string          `json:"conditionText"`
	Name         string          `json:"name"`
	StyleSheetID string          `json:"styleSheetId"`
	Range        css.SourceRange `json:"range"`
}

// rule is a style rule. Its lists of enclosing rules have the innermost first.
type rule struct {
	SelectorList css.SelectorList `json:"selectorList"`
	Nesting      []string         `json:"nestingSelectors"`
	Origin       string           `json:"origin"`
	Style        *style           `json:"style"`
	Tree         int              `json:"originTreeScopeNodeId"`
	Media        []atRule         `json:"media"`
	Containers   []atRule         `json:"containerQueries"`
	Supports     []atRule         `json:"supports"`
	Layers       []atRule         `json:"layers"`
	Scopes       []atRule         `json:"scopes"`
	// StartingStyles is set for a rule that applies only before the element's first transition.
	StartingStyles []atRule `json:"startingStyles"`
}

// matched is what the browser has matched to one element. The rules are in the order of the cascade for normal
// declarations, weakest first.
type matched struct {
	Inline     *style `json:"inlineStyle"`
	Attributes *style `json:"attributesStyle"`
	Rules      []struct {
		Rule      *rule `json:"rule"`
		Selectors []int `json:"matchingSelectors"`
	} `json:"matchedCSSRules"`
	// Inherited has the ancestors, nearest first.
	Inherited     []matched                   `json:"inherited"`
	PropertyRules []registeredProperty        `json:"cssPropertyRules"`
	Registrations []*css.PropertyRegistration `json:"cssPropertyRegistrations"`
}

type registeredProperty struct {
	Name  css.Value `json:"propertyName"`
	Style style     `json:"style"`
}

// animated is what animations and transitions currently set on one element.
type animated struct {
	Animations []struct {
		Name  string `json:"name"`
		Style *style `json:"style"`
	} `json:"animationStyles"`
	Transitions *style     `json:"transitionsStyle"`
	Inherited   []animated `json:"inherited"`
}

// blocksOf returns the blocks that apply to an element, in the order of the cascade for normal declarations.
func blocksOf(found matched, moving animated) []*block {
	var blocks []*block
	var previous *block
	// The style attribute belongs to the element's own tree, and is above all of that tree's layers.
	attribute := &block{style: found.Inline, origin: author, name: "style attribute", layer: len(found.Rules) + 1}
	var fromOuterTrees []*block
	for _, match := range found.Rules {
		if len(match.Rule.StartingStyles) > 0 {
			continue
		}
		b := &block{style: match.Rule.Style, rule: match.Rule, selector: match.Rule.matchingSelector(match.Selectors)}
		if match.Rule.Origin == "user-agent" {
			b.name = "browser default"
			blocks = append(blocks, b)
			continue
		}
		b.origin = author
		b.placeAfter(previous)
		previous = b
		switch {
		case strings.Contains(b.selector, "::part("):
			fromOuterTrees = append(fromOuterTrees, b)
			continue
		case b.isFromInnerTree():
			attribute.tree = b.tree + 1
		default:
			attribute.tree = b.tree
		}
		blocks = append(blocks, b)
	}
	for _, b := range fromOuterTrees {
		b.tree += attribute.tree + 1
	}
	blocks = append(blocks, &block{style: found.Attributes, origin: htmlAttribute, name: "HTML attribute"}, attribute)
	blocks = append(blocks, fromOuterTrees...)
	for _, running := range moving.Animations {
		name := strings.TrimSpace("animation " + running.Name)
		blocks = append(blocks, &block{style: running.Style, origin: animation, name: name})
	}
	blocks = append(blocks, &block{style: moving.Transitions, origin: transition, name: "running transition"})
	return slices.DeleteFunc(blocks, func(b *block) bool { return b.style == nil })
}

// placeAfter numbers a rule's tree and layer, given the rule before it in the cascade.
func (b *block) placeAfter(previous *block) {
	if previous == nil {
		return
	}
	b.tree, b.layer = previous.tree, previous.layer
	if b.rule.Tree != previous.rule.Tree {
		b.tree++
	}
	if b.rule.layerPath() != previous.rule.layerPath() {
		b.layer++
	}
}

var (
	innermostParentheses = regexp.MustCompile(`\([^()]*\)`)
	innerTreeSubject     = regexp.MustCompile(`(:host|:host-context|::slotted)$`)
)

// isFromInnerTree reports whether a rule styles a shadow tree's host or the elements in its slots.
func (b *block) isFromInnerTree() bool {
	selector := b.selector
	if strings.HasPrefix(selector, "&") && !strings.ContainsAny(selector, " >+~") && len(b.rule.Nesting) > 0 {
		selector = b.rule.Nesting[0]
	}
	for innermostParentheses.MatchString(selector) {
		selector = innermostParentheses.ReplaceAllString(selector, "")
	}
	return innerTreeSubject.MatchString(selector)
}

// layerPath identifies the rule's cascade layer. An anonymous layer is known by its place.
func (r *rule) layerPath() string {
	var names []string
	for _, layer := range slices.Backward(r.Layers) {
		names = append(names, cmp.Or(layer.Text, fmt.Sprint(layer.StyleSheetID, layer.Range)))
	}
	return strings.Join(names, ".")
}

// matchingSelector returns the most specific of the selectors with these indexes.
func (r *rule) matchingSelector(indexes []int) string {
	text := r.SelectorList.Text
	var highest []int64
	for _, index := range indexes {
		if index >= len(r.SelectorList.Selectors) {
			continue
		}
		selector := r.SelectorList.Selectors[index]
		specificity := cmp.Or(selector.Specificity, &css.Specificity{})
		if rank := []int64{specificity.A, specificity.B, specificity.C}; slices.Compare(rank, highest) > 0 {
			text, highest = selector.Text, rank
		}
	}
	return text
}

// within returns the headings of the at-rules and the rules around a rule.
func (r *rule) within() (headings []string) {
	add := func(keyword string, rules []atRule) {
		for _, outer := range slices.Backward(rules) {
			condition := cmp.Or(outer.Condition, strings.TrimSpace(outer.Name+" "+outer.Text))
			// A sheet's media attribute is often "all", which says nothing.
			if keyword != "@media" || condition != "all" {
				headings = append(headings, strings.TrimSpace(keyword+" "+condition))
			}
		}
	}
	add("@layer", r.Layers)
	add("@supports", r.Supports)
	add("@media", r.Media)
	add("@container", r.Containers)
	add("@scope", r.Scopes)
	nesting := r.Nesting
	// Declarations that follow a nested rule are reported as a rule that is nested in itself.
	if len(nesting) > 0 && nesting[0] == r.SelectorList.Text {
		nesting = nesting[1:]
	}
	for _, selector := range slices.Backward(nesting) {
		headings = append(headings, selector)
	}
	return headings
}
