package rows

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"gateway/bridge/extract/dom"
)

// shape is where an element lies in its document and what it is. It is the same for a list's items on all its pages.
type shape struct{ path, class string }

func shapeOf(n *html.Node, class string) shape {
	var tags []string
	for ; n != nil && !dom.Is(n, "html") && dom.Attr(n, "gw-was") != "html" && n.Type == html.ElementNode; n = n.Parent {
		tags = append(tags, cmp.Or(dom.Attr(n, "gw-was"), n.Data))
	}
	return shape{strings.Join(tags, "<"), class}
}

// ownsItsKind reports whether an element is an item whatever its classes.
func ownsItsKind(n *html.Node) bool {
	return dom.Is(n, "li", "article") || dom.HasRole(n, "listitem", "article", "option", "row", "treeitem")
}

// group is the elements that lie alike in the tree, also under different parents, as the cards of a grid's rows do.
type group struct {
	items []*html.Node
	class string
	// repeats is set if two of them are siblings.
	repeats  bool
	children map[string]*group
}

// groupsUnder sorts every element into its group. An element is known by the class that most of its siblings share.
func groupsUnder(root *html.Node) (all []*group) {
	var visit func(*html.Node, *group)
	visit = func(parent *html.Node, outer *group) {
		shared := map[string]int{}
		for child := range dom.Children(parent) {
			for class := range strings.FieldsSeq(dom.Attr(child, "class")) {
				shared[child.Data+"."+class]++
			}
		}
		for child := range dom.Children(parent) {
			if dom.Is(child, "head", "svg", "select", "pre", "br", "hr") {
				continue
			}
			class, most := "", 0
			for each := range strings.FieldsSeq(dom.Attr(child, "class")) {
				if count := shared[child.Data+"."+each]; count > most && !ownsItsKind(child) && !isVariant(each) {
					class, most = each, count
				}
			}
			g := outer.children[child.Data+"."+class]
			if g == nil {
				g = &group{class: class, children: map[string]*group{}}
				outer.children[child.Data+"."+class], all = g, append(all, g)
			}
			g.repeats = g.repeats || len(g.items) > 0 && g.items[len(g.items)-1].Parent == parent
			g.items = append(g.items, child)
			visit(child, g)
		}
	}
	visit(root, &group{children: map[string]*group{}})
	return all
}

var variant = regexp.MustCompile(
	`(?i)(?:^|[-_])(?:odd|even|first|last|active|selected)$|(?-i:[a-z](?:Odd|Even))$|[-_]\d+$`,
)

// isVariant reports whether a class tells items of one list apart.
func isVariant(class string) bool { return variant.MatchString(class) }

func isFurniture(n *html.Node) bool {
	return dom.Is(n, "nav", "footer", "aside", "header") ||
		dom.HasRole(n, "navigation", "contentinfo", "complementary", "banner", "menu", "menubar", "tablist")
}

const mostSampled = 30

// score grows with how many items there are, and how much of a record each is.
func (g *group) score(p *dom.Page, fields []Field) (score float64) {
	if !g.repeats || g.onlyArranges() ||
		isCell(g.items[0]) &&
			!slices.ContainsFunc(g.items, func(n *html.Node) bool { return dom.First(n, dom.Tagged("img")) != nil }) {
		return 0
	}
	step := (len(g.items) + mostSampled - 1) / mostSampled
	filled := 0
	for i := 0; i < len(g.items); i += step {
		item := g.items[i]
		length := len(dom.Text(item))
		richness := 1.0
		if dom.First(item, dom.Tagged("img")) != nil {
			length = length + 10
			richness = richness + 0.5
		}
		if linkIn(p, item) != "" {
			richness += 0.5
		}
		if length > 0 {
			filled += step
		}
		richness += 0.5 * float64(min(len(textHolders(item, 5)), 5)-1)
		score += math.Pow(float64(min(length, 300)), 0.75) * richness * fit(item, fields) * float64(step)
	}
	first := g.items[0]
	switch {
	case filled < 2:
		return 0
	case dom.Is(first, "p", "h1", "h2", "h3", "h4", "b", "i", "em", "strong", "code", "section", "thead", "tbody") && g.class == "" || dom.Is(first, "a", "span") && isInProse(first):
		// These are the parts of a text. Only fields or a selector make them a list.
		if len(fields) == 0 {
			return 0
		}
	case !ownsItsKind(first) && !isRow(first) && g.class == "" && !alike(g.items):
		return 0
	case dom.Closest(first, isFurniture) != nil:
		score /= 8
	case ownsItsKind(first):
		score *= 1.2
	}
	return score
}

// onlyArranges reports whether the elements are the columns or rows that a list's items are laid out in.
func (g *group) onlyArranges() bool {
	for _, inner := range g.children {
		if first := inner.items[0]; len(g.children) == 1 && inner.repeats &&
			(dom.Is(first, "li", "article") || first.FirstChild != nil && dom.First(first.FirstChild, isHeading) != nil) {
			return true
		}
	}
	return false
}

func isInProse(n *html.Node) bool {
	return slices.ContainsFunc([]*html.Node{n.PrevSibling, n.NextSibling}, func(next *html.Node) bool {
		return next != nil && next.Type == html.TextNode && strings.ContainsFunc(next.Data, unicode.IsLetter)
	})
}

// alike reports whether most elements begin the same way, which bare boxes that only lay out a page do not.
func alike(items []*html.Node) bool {
	starts := map[string]int{}
	for _, item := range items {
		start := ""
		for child := range dom.Children(item) {
			start = child.Data + "." + dom.Attr(child, "class")
			break
		}
		starts[start]++
	}
	return len(items) > 2 && slices.Max(slices.Collect(maps.Values(starts)))*3 >= len(items)*2
}

func findList(p *dom.Page, roots []*html.Node, wanted Wanted) *Set {
	items, class := findItems(p, roots, wanted)
	if len(items) == 0 {
		return nil
	}
	set := &Set{shape: shapeOf(items[0], class)}
	if named := wanted.Narrowed && items[0] == roots[0]; !named {
		items = joinParts(withKin(items))
	}
	set.Container = items[0].Parent
	for !dom.Contains(set.Container, items[len(items)-1]) {
		set.Container = set.Container.Parent
	}
	for _, item := range items {
		// A spacer or a placeholder has nothing to read.
		if row := set.readItem(p, item, wanted.Fields); row.Text != "" || dom.First(item, dom.Tagged("img")) != nil {
			set.Rows, set.Declared = append(set.Rows, row), max(set.Declared, number(item, "aria-setsize"))
		}
	}
	if len(set.Rows) == 0 {
		return nil
	}
	return set
}

func findItems(p *dom.Page, roots []*html.Node, wanted Wanted) (items []*html.Node, class string) {
	if like := wanted.Like; like != nil {
		if wanted.Narrowed && (len(roots) > 1 || shapeOf(roots[0], "") == like.shape) {
			return roots, ""
		}
		return itemsLike(roots, like), like.shape.class
	}
	if len(roots) > 1 {
		return roots, ""
	}
	best := 0.0
	for _, g := range groupsUnder(roots[0]) {
		if score := g.score(p, wanted.Fields); score > best {
			items = g.items
			class = g.class
			best = score
		}
	}
	// The one match of a selector is an item if there is no list in it, or if it has each field just once.
	if only := roots[0]; wanted.Narrowed &&
		(items == nil && (ownsItsKind(only) || isRow(only)) || len(wanted.Fields) > 0 && fit(only, wanted.Fields) == 1) {
		return roots, ""
	} else if children := slices.Collect(
		dom.Children(only),
	); wanted.Narrowed &&
		items == nil {
		return children, ""
	}
	return items, class
}

// itemsLike finds a list's items again, however few there now are.
func itemsLike(roots []*html.Node, like *Set) (items []*html.Node) {
	tag, _, _ := strings.Cut(like.shape.path, "<")
	class := like.shape.class
	for _, root := range roots {
		items = append(items, dom.All(root, func(n *html.Node) bool {
			hasClass := class == "" || slices.Contains(strings.Fields(dom.Attr(n, "class")), class)
			return n.Data == tag && hasClass && shapeOf(n, class) == like.shape && dom.Closest(n, like.isHome) != nil
		})...)
	}
	return items
}

// isHome reports whether an element looks like the container, which tells the list from another of its shape.
func (s *Set) isHome(n *html.Node) bool {
	return kindOf(n) == kindOf(s.Container) && shapeOf(n, "") == shapeOf(s.Container, "") &&
		(dom.Closest(n, isFurniture) == nil) == (dom.Closest(s.Container, isFurniture) == nil)
}

// holderOf returns the nearest element around a control, or the control itself, that holds a table or a list that the control is part of.
func holderOf(p *dom.Page, control *html.Node) *html.Node {
	return cmp.Or(dom.Closest(control, func(n *html.Node) bool {
		items, _ := findItems(p, []*html.Node{n}, Wanted{})
		return isTable(n) || len(items) > 0 && n == control ||
			len(items) > 2 &&
				slices.ContainsFunc(items, func(item *html.Node) bool { return dom.Contains(item, control) })
	}), control)
}
