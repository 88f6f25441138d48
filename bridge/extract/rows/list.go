package rows

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"gateway/bridge/extract/dom"
)

// This file finds the items of a list, by the scores in group.go or by their likeness to a list that was found earlier.

// shape identifies an element by its position in the markup. A list's items have the same shape on all its pages.
type shape struct {
	// path lists the tags from the element up to its own document's body, as in "li<ul<main<body".
	path  string
	class string
}

func shapeOf(n *html.Node, class string) shape {
	var tags []string
	for ; n != nil && n.Type == html.ElementNode; n = n.Parent {
		tag := cmp.Or(dom.Attr(n, "gw-was"), n.Data)
		if tag == "html" {
			break
		}
		tags = append(tags, tag)
	}
	return shape{strings.Join(tags, "<"), class}
}

// findList finds and reads the best list in roots. It returns nil if there is no list with content.
func findList(p *dom.Page, roots []*html.Node, query Query) *Set {
	items, class := findItems(p, roots, query)
	if len(items) == 0 {
		return nil
	}
	set := &Set{shape: shapeOf(items[0], class)}
	callerChoseItems := query.Narrowed && items[0] == roots[0]
	if !callerChoseItems {
		items = mergeRecordParts(withSimilarSiblings(items))
	}
	set.Container = items[0].Parent
	for !dom.Contains(set.Container, items[len(items)-1]) {
		set.Container = set.Container.Parent
	}
	for _, item := range items {
		row := set.readItem(p, item, query.Fields)
		isSpacer := row.Text == "" && !hasImage(item)
		if !isSpacer {
			set.Rows = append(set.Rows, row)
			set.Declared = max(set.Declared, intAttr(item, "aria-setsize"))
		}
	}
	if len(set.Rows) == 0 {
		return nil
	}
	return set
}

// findItems returns the items of the best list in roots, and the class by which they were grouped. If there are
// several roots, the roots themselves are the items.
func findItems(p *dom.Page, roots []*html.Node, query Query) (items []*html.Node, class string) {
	if like := query.Like; like != nil {
		rootsAreItems := query.Narrowed && (len(roots) > 1 || shapeOf(roots[0], "") == like.shape)
		if rootsAreItems {
			return roots, ""
		}
		return itemsLike(roots, like), like.shape.class
	}
	if len(roots) > 1 {
		return roots, ""
	}
	root := roots[0]
	bestScore := 0.0
	for _, g := range groupsUnder(root) {
		if score := g.score(p, query.Fields); score > bestScore {
			items = g.items
			class = g.class
			bestScore = score
		}
	}
	if !query.Narrowed {
		return items, class
	}

	// The selector matched one element, which is either a list's container or its only item.
	isItemWithoutList := items == nil && (isSemanticItem(root) || isRow(root))
	isOneRecord := len(query.Fields) > 0 && fieldFit(root, query.Fields) == 1
	switch {
	case isItemWithoutList || isOneRecord:
		return roots, ""
	case items == nil:
		return slices.Collect(dom.Children(root)), ""
	}
	return items, class
}

// itemsLike finds the items of a previously found list by their shape. Unlike scoring, this also works on a last page
// with a single item.
func itemsLike(roots []*html.Node, like *Set) (items []*html.Node) {
	tag, _, _ := strings.Cut(like.shape.path, "<")
	class := like.shape.class
	isItem := func(n *html.Node) bool {
		if n.Data != tag {
			return false
		}
		hasClass := class == "" || slices.Contains(strings.Fields(dom.Attr(n, "class")), class)
		return hasClass && shapeOf(n, class) == like.shape && dom.Closest(n, like.resemblesContainer) != nil
	}
	for _, root := range roots {
		items = append(items, dom.All(root, isItem)...)
	}
	return items
}

// resemblesContainer reports whether n could be the set's container in another read of the page. It distinguishes the
// list from other lists whose items have the same shape.
func (s *Set) resemblesContainer(n *html.Node) bool {
	inSiteChrome := func(el *html.Node) bool { return dom.Closest(el, isSiteChrome) != nil }
	return tagAndClass(n) == tagAndClass(s.Container) &&
		shapeOf(n, "") == shapeOf(s.Container, "") &&
		inSiteChrome(n) == inSiteChrome(s.Container)
}

// containerAround returns the closest table around a control, or the closest container of a list of three or more items
// of which one holds the control. It returns the control itself if the control contains a list, as a listbox does, or
// if there is no such table or list.
func containerAround(p *dom.Page, control *html.Node) *html.Node {
	containsControl := func(item *html.Node) bool { return dom.Contains(item, control) }
	container := dom.Closest(control, func(n *html.Node) bool {
		if isTable(n) {
			return true
		}
		items, _ := findItems(p, []*html.Node{n}, Query{})
		if n == control {
			return len(items) > 0
		}
		return len(items) > 2 && slices.ContainsFunc(items, containsControl)
	})
	return cmp.Or(container, control)
}
