package dom

import (
	"strings"

	"golang.org/x/net/html"
)

// Text returns the text of n and its descendants on one line, with a space at each block boundary.
func Text(n *html.Node) string { return TextWithout(n, nil) }

// TextWithout is like Text, but omits the elements for which skip returns true. skip may be nil.
func TextWithout(n *html.Node, skip func(*html.Node) bool) string {
	var text strings.Builder
	writeText(&text, n, skip)
	return strings.Join(strings.Fields(text.String()), " ")
}

func writeText(text *strings.Builder, n *html.Node, skip func(*html.Node) bool) {
	isElement := n.Type == html.ElementNode
	switch {
	case n.Type == html.TextNode:
		text.WriteString(n.Data)
	case Is(n, "head"), isElement && skip != nil && skip(n):
		return
	case Is(n, "sup") && endsInDigit(text.String()) && n.FirstChild != nil && endsInDigit(n.FirstChild.Data):
		// 19<sup>99</sup> must not read as 1999.
		text.WriteByte('^')
	}
	isBlock := isElement && !isInline(n.Data)
	if isBlock {
		text.WriteByte(' ')
	}
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		writeText(text, child, skip)
	}
	if isBlock {
		text.WriteByte(' ')
	}
}

func isInline(tag string) bool {
	switch tag {
	case "a", "abbr", "b", "bdi", "bdo", "cite", "code", "data", "del", "dfn", "em", "font", "i", "ins", "kbd", "label",
		"mark", "q", "s", "samp", "slot", "small", "span", "strike", "strong", "sub", "sup", "time", "tt", "u", "var",
		"wbr":
		return true
	}
	return false
}

func endsInDigit(text string) bool {
	return text != "" && strings.ContainsAny(text[len(text)-1:], "0123456789")
}
