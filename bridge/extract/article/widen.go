package article

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// fragments are parts of a text, never the whole of one.
var fragments = set(
	atom.P,
	atom.Pre,
	atom.Code,
	atom.Blockquote,
	atom.Ul,
	atom.Ol,
	atom.Li,
	atom.Dl,
	atom.Dd,
	atom.Table,
	atom.Tbody,
	atom.Tr,
)

// wholeDocument climbs from a list, a table or one section of a manual to the text that it is part of.
func wholeDocument(core *html.Node, all sizes) *html.Node {
	whole := core
	for node := core; node.Parent != nil && node.DataAtom != atom.Article && !isMain(node); node = node.Parent {
		inner, outer := all[node], all[node.Parent]
		addsCode := outer.code > inner.code
		addedLinks := outer.linked - inner.linked
		if addedLinks > sentence && 2*addedLinks > outer.text-inner.text && !addsCode {
			break
		}
		isReference := inner.tables+inner.code > 0 || inner.text < substantial
		if node == whole && fragments[node.DataAtom] || addsCode || isAmongSections(node) ||
			isReference && isSection(node.Parent) {
			whole = node.Parent
		}
	}
	return whole
}

func isMain(node *html.Node) bool { return node.DataAtom == atom.Main || attr(node, "role") == "main" }

// isSection reports whether node opens with a subheading that is not a link to another page.
func isSection(node *html.Node) bool {
	opening := first(node, func(n *html.Node) bool {
		return headings[n.DataAtom] || n.Type == html.TextNode && strings.TrimSpace(n.Data) != ""
	})
	return opening != nil && headings[opening.DataAtom] && opening.DataAtom != atom.H1 &&
		(node.DataAtom == atom.Section || strings.Contains(attr(node, "class"), "sect")) && first(opening, leadsAway) == nil
}

func leadsAway(node *html.Node) bool {
	return attr(node, "href") != "" && !strings.Contains(attr(node, "href"), "#")
}

func isAmongSections(node *html.Node) bool {
	if !isSection(node) {
		return false
	}
	for sibling := range node.Parent.ChildNodes() {
		if sibling != node && isAlike(sibling, node) && isSection(sibling) {
			return true
		}
	}
	return false
}

func isAlike(a, b *html.Node) bool { return a.Data == b.Data && attr(a, "class") == attr(b, "class") }

// withOtherParts finds the rest of an article that advertisements or pictures have cut into like boxes.
func withOtherParts(core *html.Node, all sizes) []*html.Node {
	const maxLevels = 4
	var path []*html.Node
	named := false
	for node := core; node.Parent != nil && node.DataAtom != atom.Article && len(path) < maxLevels; node = node.Parent {
		path = slices.Insert(path, 0, node)
		named = named || attr(node, "class") != ""
		if parts := follow(node.Parent, path, all); named && len(parts) > 1 && slices.Contains(parts, core) {
			return parts
		}
	}
	return []*html.Node{core}
}

// follow returns the boxes of prose that are reached from parent through elements like those of path.
func follow(parent *html.Node, path []*html.Node, all sizes) (parts []*html.Node) {
	for child := range parent.ChildNodes() {
		switch s := all[child]; {
		case !isAlike(child, path[0]):
		case len(path) > 1:
			parts = append(parts, follow(child, path[1:], all)...)
		case child == path[0] || s.prose >= sentence && s.linkShare() < 0.3 && s.h1s == 0 && hasParagraph(child):
			parts = append(parts, child)
		}
	}
	return parts
}

func hasParagraph(node *html.Node) bool {
	for child := range node.ChildNodes() {
		if child.DataAtom == atom.P || child.Type == html.TextNode && textLength(child.Data) >= sentence {
			return true
		}
	}
	return false
}
