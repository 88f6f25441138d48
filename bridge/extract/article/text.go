package article

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Text writes a tree as plain text, with a blank line between paragraphs. It does not change node.
func Text(node *html.Node) string {
	if node == nil {
		return ""
	}
	return writeText(visibleCopy(node, nil))
}

func writeText(node *html.Node) string {
	var w textWriter
	w.node(node)
	return w.out.String()
}

// gap is what separates two pieces of text. Where several meet, the widest wins.
type gap int

const (
	noGap gap = iota
	wordGap
	cellGap
	lineGap
	paragraphGap
)

var gapText = [...]string{"", " ", "\t", "\n", "\n\n"}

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

func gapAround(tag atom.Atom) gap {
	switch tag {
	case atom.Button:
		return wordGap
	case atom.Td, atom.Th:
		return cellGap
	case atom.Br, atom.Li, atom.Tr, atom.Dt, atom.Dd, atom.Thead, atom.Tbody, atom.Tfoot:
		return lineGap
	}
	if blocks[tag] {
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

func (w *textWriter) flush() {
	if w.pending != noGap && w.out.Len() > 0 {
		w.out.WriteString(gapText[w.pending])
	}
	w.pending = noGap
}

func preformatted(pre *html.Node) string {
	var code strings.Builder
	for node := range pre.Descendants() {
		switch {
		case node.Type == html.TextNode:
			code.WriteString(node.Data)
		case node.DataAtom == atom.Br, blocks[node.DataAtom] && !strings.HasSuffix(code.String(), "\n"):
			code.WriteByte('\n')
		}
	}
	return code.String()
}
