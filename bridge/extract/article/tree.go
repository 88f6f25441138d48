package article

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Lengths of text, as textLength counts them.
const (
	sentence    = 60
	paragraph   = 200
	substantial = 500
)

func set[T comparable](members ...T) map[T]bool {
	all := make(map[T]bool, len(members))
	for _, member := range members {
		all[member] = true
	}
	return all
}

var (
	headings = set(atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6)
	blocks   = set(
		atom.Address,
		atom.Article,
		atom.Aside,
		atom.Blockquote,
		atom.Caption,
		atom.Center,
		atom.Dd,
		atom.Details,
		atom.Dialog,
		atom.Div,
		atom.Dl,
		atom.Dt,
		atom.Fieldset,
		atom.Figcaption,
		atom.Figure,
		atom.Footer,
		atom.Form,
		atom.H1,
		atom.H2,
		atom.H3,
		atom.H4,
		atom.H5,
		atom.H6,
		atom.Header,
		atom.Hgroup,
		atom.Hr,
		atom.Legend,
		atom.Li,
		atom.Main,
		atom.Menu,
		atom.Nav,
		atom.Ol,
		atom.P,
		atom.Pre,
		atom.Section,
		atom.Summary,
		atom.Table,
		atom.Tbody,
		atom.Td,
		atom.Tfoot,
		atom.Th,
		atom.Thead,
		atom.Tr,
		atom.Ul,
	)
)

func element(tag atom.Atom, children ...*html.Node) *html.Node {
	node := &html.Node{Type: html.ElementNode, DataAtom: tag, Data: tag.String()}
	for _, child := range children {
		node.AppendChild(child)
	}
	return node
}

func textNode(text string) *html.Node { return &html.Node{Type: html.TextNode, Data: text} }

func rename(node *html.Node, tag atom.Atom) { node.DataAtom, node.Data = tag, tag.String() }

func attr(node *html.Node, key string) string {
	for _, a := range node.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

func setAttr(node *html.Node, key, value string) {
	node.Attr = slices.DeleteFunc(node.Attr, func(a html.Attribute) bool { return a.Key == key })
	node.Attr = append(node.Attr, html.Attribute{Key: key, Val: value})
}

func detach(node *html.Node) *html.Node {
	if node.Parent != nil {
		node.Parent.RemoveChild(node)
	}
	return node
}

func empty(node *html.Node) {
	for node.FirstChild != nil {
		node.RemoveChild(node.FirstChild)
	}
}

// walk visits what is under root, and enters a node if visit returns true. visit may detach its node.
func walk(root *html.Node, visit func(*html.Node) bool) {
	for child := root.FirstChild; child != nil; {
		next := child.NextSibling
		if visit(child) {
			walk(child, visit)
		}
		child = next
	}
}

func first(root *html.Node, matches func(*html.Node) bool) (found *html.Node) {
	walk(root, func(node *html.Node) bool {
		if found == nil && matches(node) {
			found = node
		}
		return found == nil
	})
	return found
}

func contains(outer, inner *html.Node) bool {
	for inner != nil && inner != outer {
		inner = inner.Parent
	}
	return inner != nil
}

func isBlank(node *html.Node) bool {
	return node != nil && node.Type == html.TextNode && strings.TrimSpace(node.Data) == ""
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

func oneLine(node *html.Node) string { return squeeze(writeText(node)) }

// textLength leaves out spaces, and counts a Chinese, Japanese or Korean character as the three letters it is worth.
func textLength(text string) (length int) {
	const firstCJK, lastCJK = 0x2E80, 0xD7FF
	for _, r := range text {
		switch {
		case r <= ' ':
		case r <= unicode.MaxASCII:
			length++
		case r >= firstCJK && r <= lastCJK:
			length += 3
		case !unicode.IsSpace(r):
			length++
		}
	}
	return length
}

// size sums up a node and all that is under it.
type size struct {
	text, linked int
	// prose is the text that is in runs too long to be labels, and not in links.
	prose                                            int
	links, images, blocks, code, tables, quotes, h1s int
}

type sizes map[*html.Node]size

func (s size) linkShare() float64 { return float64(s.linked) / float64(max(s.text, 1)) }

func measure(root *html.Node) sizes {
	all := sizes{}
	all.add(root)
	return all
}

func (all sizes) add(node *html.Node) (s size) {
	if node.Type == html.TextNode {
		s.text = textLength(node.Data)
		if s.text >= sentence/2 {
			s.prose = s.text
		}
		return s
	}
	for child := range node.ChildNodes() {
		c := all.add(child)
		if blocks[child.DataAtom] {
			c.blocks++
		}
		s = size{s.text + c.text, s.linked + c.linked, s.prose + c.prose, s.links + c.links, s.images + c.images,
			s.blocks + c.blocks, s.code + c.code, s.tables + c.tables, s.quotes + c.quotes, s.h1s + c.h1s}
	}
	switch node.DataAtom {
	case atom.A:
		if attr(node, "href") != "" {
			s.linked = s.text
			s.prose = 0
			s.links = 1
		}
	case atom.Img:
		s.images++
	case atom.Pre:
		s.code++
	case atom.Table:
		s.tables++
	case atom.Blockquote:
		s.quotes++
	case atom.H1:
		s.h1s++
	}
	all[node] = s
	return s
}
