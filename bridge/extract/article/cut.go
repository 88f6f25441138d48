package article

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// This file cuts the blocks that are not main text out of a page's tree.

// cutter removes from a tree whatever has no text that is kept.
type cutter struct {
	isKept map[*html.Node]bool
	// imageIsKept has the pictures that stand among kept text.
	imageIsKept map[*html.Node]bool
}

// cut removes the other blocks from the source's tree, and returns that tree.
func (s *Source) cut(isMain []bool) *html.Node {
	c := cutter{isKept: map[*html.Node]bool{}, imageIsKept: map[*html.Node]bool{}}
	for i, block := range s.Blocks {
		for _, text := range block.Texts {
			c.isKept[text] = isMain[i]
		}
	}
	c.chooseImages(s.root)
	c.prune(s.root)
	return s.root
}

// chooseImages keeps each picture that has kept text before it and after it. A figure's caption does not count as such
// text. If the caption is dropped, it describes a picture that has no description.
func (c cutter) chooseImages(root *html.Node) {
	var pending []*html.Node
	followsKeptText := false
	walk(root, func(node *html.Node) bool {
		switch {
		case node.DataAtom == atom.Img && followsKeptText:
			pending = append(pending, node)
		case node.DataAtom == atom.Figcaption && !c.isKept[findFirst(node, isWords)]:
			if len(pending) > 0 && attr(pending[len(pending)-1], "alt") == "" {
				setAttr(pending[len(pending)-1], "alt", oneLine(node))
			}
			return false
		case isWords(node):
			followsKeptText = c.isKept[node]
			for _, image := range pending {
				c.imageIsKept[image] = followsKeptText
			}
			pending = nil
		}
		return true
	})
}

// prune removes the content of an element that is not kept, and reports whether any is left.
func (c cutter) prune(parent *html.Node) (hasContent bool) {
	for node := parent.FirstChild; node != nil; {
		next := node.NextSibling
		isContent := c.isKept[node] || c.imageIsKept[node] || (node.FirstChild != nil && c.prune(node))
		hasContent = hasContent || isContent
		switch {
		case isContent || isBlank(node) || node.DataAtom == atom.Br:
		case hasTag(node, atom.Td, atom.Th):
			// The other cells must stay in their columns.
			removeChildren(node)
		case blockTags[node.DataAtom] && node.DataAtom != atom.Hr && hasInlineNeighbours(node):
			removeChildren(node)
			rename(node, atom.Div)
		case node.Type == html.ElementNode && !blockTags[node.DataAtom] && isBlank(node.FirstChild):
			// White space inside an inline element still separates the words around it.
		default:
			detach(node)
		}
		node = next
	}
	return hasContent
}

// hasInlineNeighbours reports whether a block stands between two pieces of text, which would join without it.
func hasInlineNeighbours(block *html.Node) bool {
	isInline := func(node *html.Node) bool { return node != nil && !blockTags[node.DataAtom] }
	return isInline(block.PrevSibling) && isInline(block.NextSibling)
}
