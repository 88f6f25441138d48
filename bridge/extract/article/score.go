package article

import (
	"strconv"

	readability "codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Readability is asked only where the article is. Its own output lacks lists, tables and headings that we want.

const indexAttribute = "data-text"

// chosenText returns, for each element, the length of the text under it that Readability takes for the article.
func chosenText(page *html.Node) (chosen map[*html.Node]int) {
	chosen = map[*html.Node]int{}
	// A failure in the library means only that it chose nothing.
	defer func() { _ = recover() }()

	o := outliner{sizes: measure(page)}
	body := element(atom.Body)
	o.outline(body, page)
	doc := &html.Node{Type: html.DocumentNode}
	doc.AppendChild(element(atom.Html, element(atom.Head), body))

	parser := readability.NewParser()
	parser.CharThresholds = paragraph
	parser.KeepClasses = true
	result, err := parser.ParseAndMutate(doc, nil)
	if err != nil || result.Node == nil {
		return chosen
	}
	for node := range result.Node.Descendants() {
		if index := attr(node, indexAttribute); index != "" {
			i, _ := strconv.Atoi(index)
			length := textLength(o.texts[i].Data)
			for holder := range o.texts[i].Ancestors() {
				chosen[holder] += length
			}
		}
	}
	return chosen
}

// outliner copies only what Readability scores, which is quicker for it, and numbers the text to trace it back.
type outliner struct {
	sizes sizes
	texts []*html.Node
}

func (o *outliner) outline(parent, source *html.Node) {
	for node := range source.ChildNodes() {
		s := o.sizes[node]
		switch {
		case node.Type == html.TextNode:
			o.text(parent, node)
		case node.DataAtom == atom.Br:
			parent.AppendChild(element(atom.Br))
		case s.text == 0:
		case node.DataAtom == atom.A && s.blocks == 0 && s.links > 0:
			parent.AppendChild(element(atom.A, textNode(writeText(node))))
		case !blocks[node.DataAtom] && s.blocks == 0 && s.text < substantial:
			o.outline(parent, node)
		default:
			twin := &html.Node{Type: html.ElementNode, DataAtom: node.DataAtom, Data: node.Data}
			twin.Attr = []html.Attribute{{Key: "class", Val: names(node)}, {Key: "role", Val: attr(node, "role")}}
			parent.AppendChild(twin)
			o.outline(twin, node)
		}
	}
}

func (o *outliner) text(parent, node *html.Node) {
	switch length := textLength(node.Data); {
	case length >= sentence/4:
		span := element(atom.Span, textNode(node.Data))
		setAttr(span, indexAttribute, strconv.Itoa(len(o.texts)))
		o.texts = append(o.texts, node)
		parent.AppendChild(span)
	case length > 0:
		parent.AppendChild(textNode(node.Data))
	}
}
