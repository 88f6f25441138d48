package article

import (
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// The lengths, as textLength counts them, that separate one kind of text from the next.
const (
	labelLength     = 30
	sentenceLength  = 60
	paragraphLength = 200
	articleLength   = 500
)

// textLength counts the characters of text other than white space. A Chinese, Japanese or Korean character counts as
// three, since it carries about as much as three letters.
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

// stats measures an element together with its descendants.
type stats struct {
	// text is the length of all the text, and linked the length of the text inside links.
	text, linked int
	// prose is the length of the text outside links that comes in runs of at least labelLength.
	prose int
	// These fields count elements. blocks counts only descendants, and code counts pre elements.
	links, images, blocks, code, tables, quotes, h1s int
}

// linkShare returns the fraction of the text that is inside links.
func (s stats) linkShare() float64 { return float64(s.linked) / float64(max(s.text, 1)) }

// hasRichContent reports whether the element contains a code block, a table or a quotation.
func (s stats) hasRichContent() bool { return s.code+s.tables+s.quotes > 0 }

// isManual reports whether the element is taken for a technical manual, because it has several code blocks. The rules
// for news articles do not suit such a text.
func (s stats) isManual() bool { return s.code > 1 }

func (s *stats) include(child stats) {
	s.text += child.text
	s.linked += child.linked
	s.prose += child.prose
	s.links += child.links
	s.images += child.images
	s.blocks += child.blocks
	s.code += child.code
	s.tables += child.tables
	s.quotes += child.quotes
	s.h1s += child.h1s
}

// statsByNode holds the stats of a tree's elements. It has no entries for text nodes.
type statsByNode map[*html.Node]stats

// measure returns the stats of root and of every element under root.
func measure(root *html.Node) statsByNode {
	measured := statsByNode{}
	measured.add(root)
	return measured
}

// add measures node and its descendants, and returns the stats of node.
func (measured statsByNode) add(node *html.Node) (s stats) {
	if node.Type == html.TextNode {
		s.text = textLength(node.Data)
		if s.text >= labelLength {
			s.prose = s.text
		}
		return s
	}
	for child := range node.ChildNodes() {
		s.include(measured.add(child))
		if blockTags[child.DataAtom] {
			s.blocks++
		}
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
	measured[node] = s
	return s
}
