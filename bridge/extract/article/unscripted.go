package article

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A saved page has not run its scripts, and so may have its content out of sight. This file finds that content. A live
// page has only what is visible, so nothing here applies to it.

const (
	// A page counts as not drawn yet if one unseen element has at least minUnseenLength of text, and unseenFactor times
	// as much as all that is visible.
	minUnseenLength = 1000
	unseenFactor    = 3
)

// streamedParts maps each placeholder of a streamed page to its content. A server that streams a page out of order
// leaves an empty template where a part belongs, and sends the part later in a hidden element. Their IDs end with the
// same key, as "B:3" and "S:3" do.
func streamedParts(doc *html.Node) map[*html.Node]*html.Node {
	placeholders := map[string]*html.Node{}
	parts := map[*html.Node]*html.Node{}
	for node := range doc.Descendants() {
		if node.DataAtom != atom.Template && node.DataAtom != atom.Div {
			continue
		}
		_, key, hasKey := strings.Cut(attr(node, "id"), ":")
		switch {
		case !hasKey:
		case node.DataAtom == atom.Template && node.FirstChild == nil:
			placeholders[key] = node
		case placeholders[key] != nil && isHidden(node):
			parts[placeholders[key]] = node
			delete(placeholders, key)
		}
	}
	return parts
}

// undrawnContent returns the content of a page that shows next to nothing without its scripts: what it offers in a
// noscript element, or keeps hidden. It returns nil if the page is not such a page.
func undrawnContent(doc *html.Node, visibleLength int) *html.Node {
	var best *html.Node
	bestLength := max(minUnseenLength, unseenFactor*visibleLength)
	walk(doc, func(node *html.Node) bool {
		content := node
		switch {
		case node.DataAtom == atom.Noscript && isText(node.FirstChild) && len(node.FirstChild.Data) > bestLength:
			// The parser keeps the content of a noscript element as text.
			parsed, err := html.Parse(strings.NewReader(node.FirstChild.Data))
			if err != nil {
				return false
			}
			content = parsed
		case node.DataAtom == atom.Html || node.DataAtom == atom.Body:
			return true
		case invisibleTags[node.DataAtom] || !isHidden(node):
			return !invisibleTags[node.DataAtom]
		}
		if length := proseLength(content); length > bestLength {
			best, bestLength = content, length
		}
		return false
	})
	return best
}

// proseLength returns the length of the visible text under root that is outside links.
func proseLength(root *html.Node) (length int) {
	walk(root, func(node *html.Node) bool {
		if isText(node) {
			length += textLength(node.Data)
		}
		return node.DataAtom != atom.A && !invisibleTags[node.DataAtom] && !isHidden(node)
	})
	return length
}
