package article

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Text returns the visible content of node as plain text, with a blank line between paragraphs. It does not change
// node.
func Text(node *html.Node) string {
	if node == nil {
		return ""
	}
	root := visibleCopy(node, nil)
	walk(root, func(inner *html.Node) bool {
		if attr(inner, "role") == labelRole {
			removeChildren(inner)
		}
		return true
	})
	return writeText(root)
}

// writeText is like Text, for a tree that is known to have only visible content.
func writeText(node *html.Node) string {
	var w textWriter
	w.node(node)
	return w.out.String()
}

// gap is the white space between two pieces of text. Where several gaps meet, the widest wins.
type gap int

const (
	noGap gap = iota
	wordGap
	cellGap
	lineGap
	paragraphGap
)

var gapText = [...]string{"", " ", "\t", "\n", "\n\n"}

// textWriter holds back each gap until more text follows, so the output has no leading, trailing or repeated gaps.
type textWriter struct {
	out     strings.Builder
	pending gap
}

func (w *textWriter) node(node *html.Node) {
	switch {
	case node.Type == html.TextNode:
		w.words(node.Data)
	case node.DataAtom == atom.Br && w.pending >= lineGap:
		w.pending = paragraphGap
	case node.DataAtom == atom.Pre:
		w.pending = paragraphGap
		if code := strings.Trim(preformatted(node), "\n"); code != "" {
			w.flush()
			w.out.WriteString(code)
		}
		w.pending = paragraphGap
	default:
		around := gapAround(node.DataAtom)
		w.pending = max(w.pending, around)
		for child := range node.ChildNodes() {
			w.node(child)
		}
		w.pending = max(w.pending, around)
	}
}

// gapAround returns the gap before and after an element with the given tag.
func gapAround(tag atom.Atom) gap {
	switch tag {
	case atom.Button:
		return wordGap
	case atom.Td, atom.Th:
		return cellGap
	case atom.Br, atom.Li, atom.Tr, atom.Dt, atom.Dd, atom.Thead, atom.Tbody, atom.Tfoot:
		return lineGap
	}
	if blockTags[tag] {
		return paragraphGap
	}
	return noGap
}

func (w *textWriter) words(text string) {
	for _, r := range text {
		if unicode.IsSpace(r) {
			w.pending = max(w.pending, wordGap)
		} else {
			w.flush()
			w.out.WriteRune(r)
		}
	}
}

// flush writes the pending gap.
func (w *textWriter) flush() {
	if w.pending != noGap && w.out.Len() > 0 {
		w.out.WriteString(gapText[w.pending])
	}
	w.pending = noGap
}

// preformatted returns the text of an element with its white space intact, and a line break for each br and block.
func preformatted(pre *html.Node) string {
	var code strings.Builder
	for node := range pre.Descendants() {
		switch {
		case node.Type == html.TextNode:
			code.WriteString(node.Data)
		case node.DataAtom == atom.Br, blockTags[node.DataAtom] && !strings.HasSuffix(code.String(), "\n"):
			code.WriteByte('\n')
		}
	}
	return code.String()
}
