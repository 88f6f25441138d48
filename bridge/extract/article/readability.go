package article

import (
	"strconv"

	readability "codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// indexAttribute numbers the pieces of text given to Readability, so that its output can be traced back to the page.
const indexAttribute = "data-text"

// chosenText returns, for each element, the length of the text under it that Readability considers part of the article.
// Readability is used only to locate the article, because its own output drops lists, tables and headings.
func chosenText(page *html.Node) (chosen map[*html.Node]int) {
	chosen = map[*html.Node]int{}
	// A panic in the library counts as choosing nothing.
	defer func() { _ = recover() }()

	o := outliner{measured: measure(page)}
	body := element(atom.Body)
	o.outline(body, page)
	doc := &html.Node{Type: html.DocumentNode}
	doc.AppendChild(element(atom.Html, element(atom.Head), body))

	parser := readability.NewParser()
	// If its result is shorter than this, Readability tries again with looser rules.
	parser.CharThresholds = paragraphLength
	parser.KeepClasses = true
	result, err := parser.ParseAndMutate(doc, nil)
	if err != nil || result.Node == nil {
		return chosen
	}
	for node := range result.Node.Descendants() {
		if index := attr(node, indexAttribute); index != "" {
			i, _ := strconv.Atoi(index)
			length := textLength(o.texts[i].Data)
			for ancestor := range o.texts[i].Ancestors() {
				chosen[ancestor] += length
			}
		}
	}
	return chosen
}

// outliner makes a reduced copy of a page for Readability, which is faster without the markup that it does not score.
type outliner struct {
	measured statsByNode
	// texts holds the page's text nodes, indexed by the values of indexAttribute.
	texts []*html.Node
}

// outline appends a reduced copy of the children of source to parent. It drops empty elements, flattens links, and
// unwraps short inline elements.
func (o *outliner) outline(parent, source *html.Node) {
	for node := range source.ChildNodes() {
		s := o.measured[node]
		switch {
		case node.Type == html.TextNode:
			o.text(parent, node)
		case node.DataAtom == atom.Br:
			parent.AppendChild(element(atom.Br))
		case s.text == 0:
		case node.DataAtom == atom.A && s.blocks == 0 && s.links > 0:
			parent.AppendChild(element(atom.A, textNode(writeText(node))))
		case !blockTags[node.DataAtom] && s.blocks == 0 && s.text < articleLength:
			o.outline(parent, node)
		default:
			clone := &html.Node{Type: html.ElementNode, DataAtom: node.DataAtom, Data: node.Data}
			clone.Attr = []html.Attribute{{Key: "class", Val: classAndID(node)}, {Key: "role", Val: attr(node, "role")}}
			parent.AppendChild(clone)
			o.outline(clone, node)
		}
	}
}

// text appends a copy of a text node to parent. Very short texts get no index, since they do not locate an article.
func (o *outliner) text(parent, node *html.Node) {
	length := textLength(node.Data)
	switch {
	case length >= sentenceLength/4:
		span := element(atom.Span, textNode(node.Data))
		setAttr(span, indexAttribute, strconv.Itoa(len(o.texts)))
		o.texts = append(o.texts, node)
		parent.AppendChild(span)
	case length > 0:
		parent.AppendChild(textNode(node.Data))
	}
}
