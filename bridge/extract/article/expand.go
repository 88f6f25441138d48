package article

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// This file widens the element that locate.go has picked, which is called the core, to the whole article.

// fragmentTags lists the elements that are always part of a larger text.
var fragmentTags = tagSet("p pre code blockquote ul ol li dl dd table tbody tr")

// expandToDocument returns core, or the ancestor of core that holds the whole text. In a manual, Readability often
// picks only a list, a table or one section. The search stops at an article or main element, or where an ancestor adds
// mostly links and no code block.
func expandToDocument(core *html.Node, measured statsByNode) *html.Node {
	whole := core
	for node := core; node.Parent != nil && node.DataAtom != atom.Article && !isMain(node); node = node.Parent {
		inner, outer := measured[node], measured[node.Parent]
		addsCode := outer.code > inner.code
		addedLinkText := outer.linked - inner.linked
		addsMostlyLinks := addedLinkText > sentenceLength && 2*addedLinkText > outer.text-inner.text
		if addsMostlyLinks && !addsCode {
			break
		}
		isFragment := node == whole && fragmentTags[node.DataAtom]
		// A core with a table or code, or with little text, is taken for a part of the section around it.
		isReference := inner.tables+inner.code > 0 || inner.text < articleLength
		if isFragment || addsCode || isAmongSections(node) || (isReference && isSection(node.Parent)) {
			whole = node.Parent
		}
	}
	return whole
}

func isMain(node *html.Node) bool { return node.DataAtom == atom.Main || attr(node, "role") == "main" }

// isSection reports whether node is marked up as a section and opens with a subheading. A heading that links to another
// page belongs to a teaser instead.
func isSection(node *html.Node) bool {
	if node.DataAtom != atom.Section && !strings.Contains(attr(node, "class"), "sect") {
		return false
	}
	opening := findFirst(node, func(n *html.Node) bool { return headingTags[n.DataAtom] || isWords(n) })
	isSubheading := opening != nil && headingTags[opening.DataAtom] && opening.DataAtom != atom.H1
	return isSubheading && findFirst(opening, linksToOtherPage) == nil
}

// isAmongSections reports whether node is a section with a sibling section of the same tag and class.
func isAmongSections(node *html.Node) bool {
	if !isSection(node) {
		return false
	}
	for sibling := range node.Parent.ChildNodes() {
		if sibling != node && sameTagAndClass(sibling, node) && isSection(sibling) {
			return true
		}
	}
	return false
}

func sameTagAndClass(a, b *html.Node) bool {
	return a.Data == b.Data && attr(a, "class") == attr(b, "class")
}

// withOtherParts returns core and the boxes with the same markup, for an article that advertisements or pictures have
// split into several boxes. It searches up to maxLevels ancestors. Markup without any class is too common to count.
func withOtherParts(core *html.Node, measured statsByNode) []*html.Node {
	const maxLevels = 4
	// path leads from a child of the current ancestor down to core.
	var path []*html.Node
	pathHasClass := false
	for node := core; node.Parent != nil && node.DataAtom != atom.Article && len(path) < maxLevels; node = node.Parent {
		path = slices.Insert(path, 0, node)
		pathHasClass = pathHasClass || attr(node, "class") != ""
		parts := partsAlong(node.Parent, path, measured)
		if pathHasClass && len(parts) > 1 && slices.Contains(parts, core) {
			return parts
		}
	}
	return []*html.Node{core}
}

// partsAlong returns the boxes of prose that are reached from parent through elements with the tags and classes of
// path.
func partsAlong(parent *html.Node, path []*html.Node, measured statsByNode) (parts []*html.Node) {
	for child := range parent.ChildNodes() {
		switch {
		case !sameTagAndClass(child, path[0]):
		case len(path) > 1:
			parts = append(parts, partsAlong(child, path[1:], measured)...)
		case child == path[0] || isProseBox(child, measured[child]):
			parts = append(parts, child)
		}
	}
	return parts
}

// isProseBox reports whether node can be a part of an article: it has a paragraph with at least a sentence of prose,
// under 30% link text, and no h1.
func isProseBox(node *html.Node, s stats) bool {
	return s.prose >= sentenceLength && s.linkShare() < 0.3 && s.h1s == 0 && hasParagraph(node)
}

// hasParagraph reports whether node directly contains a paragraph or a sentence of text.
func hasParagraph(node *html.Node) bool {
	for child := range node.ChildNodes() {
		if child.DataAtom == atom.P || (isText(child) && textLength(child.Data) >= sentenceLength) {
			return true
		}
	}
	return false
}
