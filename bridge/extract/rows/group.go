package rows

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"gateway/bridge/extract/dom"
)

// This file sorts a page's elements into groups of similar elements, and scores each group as the page's main list.

// group is a candidate for a list: the elements that are reached from the root by the same path of tags and classes.
// They may have different parents, as the cards in the rows of a grid do.
type group struct {
	items []*html.Node
	// class is the class that the items share, or "".
	class string
	// repeats is true if at least two of the items are siblings.
	repeats bool
	// children holds the groups of the items' child elements, keyed by "tag.class".
	children map[string]*group
}

// groupsUnder sorts the descendants of root into groups.
func groupsUnder(root *html.Node) []*group {
	top := &group{children: map[string]*group{}}
	return top.addChildren(root, nil)
}

// addChildren sorts the descendants of parent, which is an item of g, into the groups below g. It appends each group
// that it creates to all.
func (g *group) addChildren(parent *html.Node, all []*group) []*group {
	classCounts := map[string]int{}
	for child := range dom.Children(parent) {
		for class := range strings.FieldsSeq(dom.Attr(child, "class")) {
			classCounts[child.Data+"."+class]++
		}
	}
	for child := range dom.Children(parent) {
		if dom.Is(child, "head", "svg", "select", "pre", "br", "hr") {
			continue
		}
		class := groupingClass(child, classCounts)
		key := child.Data + "." + class
		inner := g.children[key]
		if inner == nil {
			inner = &group{class: class, children: map[string]*group{}}
			g.children[key] = inner
			all = append(all, inner)
		} else if inner.items[len(inner.items)-1].Parent == parent {
			inner.repeats = true
		}
		inner.items = append(inner.items, child)
		all = inner.addChildren(child, all)
	}
	return all
}

// variantClass matches the classes that distinguish items within one list, such as "row-odd" and "post-123".
var variantClass = regexp.MustCompile(
	`(?i)(?:^|[-_])(?:odd|even|first|last|active|selected)$|(?-i:[a-z](?:Odd|Even))$|[-_]\d+$`,
)

// groupingClass returns the class by which n is grouped: the class that n shares with the most siblings, other than a
// variantClass. It returns "" if there is none, or if n is an item by its tag or role. classCounts counts the siblings
// by "tag.class".
func groupingClass(n *html.Node, classCounts map[string]int) (best string) {
	if isSemanticItem(n) {
		return ""
	}
	bestCount := 0
	for class := range strings.FieldsSeq(dom.Attr(n, "class")) {
		count := classCounts[n.Data+"."+class]
		if count > bestCount && !variantClass.MatchString(class) {
			best = class
			bestCount = count
		}
	}
	return best
}

// isSemanticItem reports whether the tag or role of n says that it is an item, whatever its classes are.
func isSemanticItem(n *html.Node) bool {
	return dom.Is(n, "li", "article") || dom.HasRole(n, "listitem", "article", "option", "row", "treeitem")
}

// isSiteChrome reports whether n surrounds the page's content, as navigation, headers, footers and sidebars do.
func isSiteChrome(n *html.Node) bool {
	return dom.Is(n, "nav", "footer", "aside", "header") ||
		dom.HasRole(n, "navigation", "contentinfo", "complementary", "banner", "menu", "menubar", "tablist")
}

// score rates the group as the page's main list. It is 0 if the group is not a list at all.
func (g *group) score(p *dom.Page, fields []Field) float64 {
	if !g.repeats || g.isLayout() {
		return 0
	}
	first := g.items[0]
	// Table cells are items only in a gallery that is laid out as a table.
	if isCell(first) && !slices.ContainsFunc(g.items, hasImage) {
		return 0
	}
	score, nonEmpty := g.contentScore(p, fields)
	switch {
	case nonEmpty < 2:
		return 0
	case g.isProse():
		// The parts of a text are a list only if the caller defines fields for them.
		if len(fields) == 0 {
			return 0
		}
	case !isSemanticItem(first) && !isRow(first) && g.class == "" && !startAlike(g.items):
		return 0
	case dom.Closest(first, isSiteChrome) != nil:
		// A list in a menu, header, footer or sidebar wins only if it is far richer than the others.
		score /= 8
	case isSemanticItem(first):
		// Markup that declares its items wins a close contest.
		score *= 1.2
	}
	return score
}

// contentScore sums how much each item looks like a record, and counts the items that have text or an image. For a
// large group it estimates both numbers from an evenly spaced sample.
func (g *group) contentScore(p *dom.Page, fields []Field) (score float64, nonEmpty int) {
	const (
		maxSampled = 30
		// An item earns nothing for text beyond maxLength bytes or maxPieces pieces. An image counts as imageLength
		// bytes.
		maxLength   = 300
		maxPieces   = 5
		imageLength = 10
		// bonus is added to an item's richness for an image, for a link, and for each piece of text after the first.
		bonus = 0.5
	)
	step := (len(g.items) + maxSampled - 1) / maxSampled
	for i := 0; i < len(g.items); i += step {
		item := g.items[i]
		length := len(dom.Text(item))
		richness := 1.0
		if hasImage(item) {
			length += imageLength
			richness += bonus
		}
		if linkURL(p, item) != "" {
			richness += bonus
		}
		if length > 0 {
			nonEmpty += step
		}
		richness += bonus * float64(len(textElements(item, maxPieces))-1)
		// The exponent below 1 favours many items over the few wrappers that hold the same text.
		lengthScore := math.Pow(float64(min(length, maxLength)), 0.75)
		score += lengthScore * richness * fieldFit(item, fields) * float64(step)
	}
	return score, nonEmpty
}

// isLayout reports whether the group's elements are only the rows or columns in which the real items are laid out.
func (g *group) isLayout() bool {
	if len(g.children) != 1 {
		return false
	}
	inner := slices.Collect(maps.Values(g.children))[0]
	if !inner.repeats {
		return false
	}
	first := inner.items[0]
	startsWithHeading := first.FirstChild != nil && dom.First(first.FirstChild, isHeading) != nil
	return dom.Is(first, "li", "article") || startsWithHeading
}

// isProse reports whether the group's elements are parts of a text, such as paragraphs or links within a sentence.
func (g *group) isProse() bool {
	first := g.items[0]
	if dom.Is(first, "a", "span") {
		return isWords(first.PrevSibling) || isWords(first.NextSibling)
	}
	return g.class == "" &&
		dom.Is(first, "p", "h1", "h2", "h3", "h4", "b", "i", "em", "strong", "code", "section", "thead", "tbody")
}

func isWords(n *html.Node) bool { return n != nil && n.Type == html.TextNode && hasLetter(n.Data) }

// startAlike reports whether there are at least three items, of which two thirds have the same kind of first child.
// The items of a list do, and the classless boxes that lay out a page do not.
func startAlike(items []*html.Node) bool {
	counts := map[string]int{}
	commonest := 0
	for _, item := range items {
		start := ""
		for child := range dom.Children(item) {
			start = child.Data + "." + dom.Attr(child, "class")
			break
		}
		counts[start]++
		commonest = max(commonest, counts[start])
	}
	return len(items) > 2 && commonest*3 >= len(items)*2
}
