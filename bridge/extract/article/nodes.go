package article

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// This file has the package's helpers for building, searching and changing HTML trees.

// set returns its arguments as the keys of a map.
func set[T comparable](members ...T) map[T]bool {
	isMember := make(map[T]bool, len(members))
	for _, member := range members {
		isMember[member] = true
	}
	return isMember
}

// tagSet returns the set of the tags in a space-separated list.
func tagSet(list string) map[atom.Atom]bool {
	tags := map[atom.Atom]bool{}
	for tag := range strings.FieldsSeq(list) {
		known := atom.Lookup([]byte(tag))
		if known == 0 {
			// The zero atom would match every text node.
			panic("article: unknown tag " + tag)
		}
		tags[known] = true
	}
	return tags
}

var (
	headingTags = tagSet("h1 h2 h3 h4 h5 h6")
	blockTags   = tagSet(`address article aside blockquote caption center dd details dialog div dl dt fieldset
		figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p pre section
		summary table tbody td tfoot th thead tr ul`)
)

func element(tag atom.Atom, children ...*html.Node) *html.Node {
	node := &html.Node{Type: html.ElementNode, DataAtom: tag, Data: tag.String()}
	for _, child := range children {
		node.AppendChild(child)
	}
	return node
}

func textNode(text string) *html.Node { return &html.Node{Type: html.TextNode, Data: text} }

// rename changes the tag of an element.
func rename(node *html.Node, tag atom.Atom) {
	node.DataAtom = tag
	node.Data = tag.String()
}

func attr(node *html.Node, key string) string {
	for _, a := range node.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

func hasAttr(node *html.Node, key string) bool {
	return slices.ContainsFunc(node.Attr, func(a html.Attribute) bool { return a.Key == key })
}

func setAttr(node *html.Node, key, value string) {
	node.Attr = slices.DeleteFunc(node.Attr, func(a html.Attribute) bool { return a.Key == key })
	node.Attr = append(node.Attr, html.Attribute{Key: key, Val: value})
}

// detach removes node from its parent, if it has one, and returns node.
func detach(node *html.Node) *html.Node {
	if node.Parent != nil {
		node.Parent.RemoveChild(node)
	}
	return node
}

func removeChildren(node *html.Node) {
	for node.FirstChild != nil {
		node.RemoveChild(node.FirstChild)
	}
}

// walk calls visit for each descendant of root, including text nodes, in document order. If visit returns false, walk
// skips that node's descendants. visit may detach the node that it is given.
func walk(root *html.Node, visit func(*html.Node) bool) {
	for child := root.FirstChild; child != nil; {
		next := child.NextSibling
		if visit(child) {
			walk(child, visit)
		}
		child = next
	}
}

// findFirst returns the first matching descendant of root, or nil.
func findFirst(root *html.Node, matches func(*html.Node) bool) (found *html.Node) {
	walk(root, func(node *html.Node) bool {
		if found == nil && matches(node) {
			found = node
		}
		return found == nil
	})
	return found
}

// hasTag reports whether node is an element with one of the given tags.
func hasTag(node *html.Node, tags ...atom.Atom) bool { return slices.Contains(tags, node.DataAtom) }

// hasDescendant reports whether a descendant of root has one of the given tags.
func hasDescendant(root *html.Node, tags ...atom.Atom) bool {
	return findFirst(root, func(node *html.Node) bool { return hasTag(node, tags...) }) != nil
}

// contains reports whether inner is outer or a descendant of outer.
func contains(outer, inner *html.Node) bool {
	for inner != nil && inner != outer {
		inner = inner.Parent
	}
	return inner != nil
}

func isText(node *html.Node) bool { return node != nil && node.Type == html.TextNode }

// isBlank reports whether node is a text node with only white space.
func isBlank(node *html.Node) bool { return isText(node) && strings.TrimSpace(node.Data) == "" }

// isWords reports whether node is a text node with more than white space.
func isWords(node *html.Node) bool { return isText(node) && !isBlank(node) }

func collapseSpace(text string) string { return strings.Join(strings.Fields(text), " ") }

// oneLine returns the text of node on one line.
func oneLine(node *html.Node) string { return collapseSpace(writeText(node)) }
