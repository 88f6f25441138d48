package article

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxSpan keeps a wild colspan or rowspan from filling memory with empty cells.
const maxSpan = 50

// Markdown writes a tree as CommonMark with tables and strikethrough, its addresses made absolute. It does not change node.
func Markdown(node *html.Node, address *url.URL) string {
	if node == nil {
		return ""
	}
	root := visibleCopy(node, address)
	walk(root, adapt)
	text, err := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(
			commonmark.WithListEndComment(false),
			commonmark.WithLinkEmptyHrefBehavior(commonmark.LinkBehaviorSkip),
			commonmark.WithLinkEmptyContentBehavior(commonmark.LinkBehaviorSkip),
		),
		strikethrough.NewStrikethroughPlugin(),
		table.NewTablePlugin(
			table.WithHeaderPromotion(true),
			table.WithSkipEmptyRows(true),
			table.WithNewlineBehavior(table.NewlineBehaviorPreserve),
			table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal),
		),
	)).ConvertNode(root)
	if err != nil {
		return Text(node)
	}
	return string(text)
}

// adapt rewrites what Markdown has no form for.
func adapt(node *html.Node) bool {
	switch node.DataAtom {
	case atom.Dl, atom.Dt, atom.Dd:
		rename(node, atom.Div)
	case atom.Button:
		node.AppendChild(textNode(" "))
	case atom.Table:
		if isLayoutTable(node) {
			rename(node, atom.Div)
			walk(node, unmakeCell)
		}
	case atom.Td, atom.Th:
		for _, key := range []string{"colspan", "rowspan"} {
			if span, _ := strconv.Atoi(attr(node, key)); span > maxSpan {
				setAttr(node, key, "1")
			}
		}
		walk(node, fitInCell)
	case atom.Pre:
		// The library would put spaces around emphasis in code.
		code := preformatted(node)
		language := codeLanguage(node)
		empty(node)
		node.AppendChild(textNode(code))
		node.Attr = nil
		if language != "" {
			setAttr(node, "class", "language-"+language)
		}
	}
	return true
}

func isLayoutTable(node *html.Node) bool {
	hasHeader := first(node, func(n *html.Node) bool { return n.DataAtom == atom.Th }) != nil
	return attr(node, "role") == "presentation" || first(node, func(n *html.Node) bool {
		return n.DataAtom == atom.Table || n.DataAtom == atom.Pre ||
			!hasHeader && (headings[n.DataAtom] || n.DataAtom == atom.Blockquote)
	}) != nil
}

func unmakeCell(node *html.Node) bool {
	switch node.DataAtom {
	case atom.Thead, atom.Tbody, atom.Tfoot, atom.Tr, atom.Td, atom.Th, atom.Caption:
		rename(node, atom.Div)
		return true
	}
	return false
}

// fitInCell turns blocks into runs of text, since a cell is one line.
func fitInCell(node *html.Node) bool {
	if blocks[node.DataAtom] {
		if node.DataAtom == atom.Li {
			node.InsertBefore(textNode("• "), node.FirstChild)
		}
		rename(node, atom.Span)
		node.AppendChild(textNode(" "))
	}
	return true
}

// codeLanguage reads the class that highlighters put on a block of code or on its wrappers.
func codeLanguage(pre *html.Node) string {
	innermost := cmp.Or(first(pre, isCode), pre)
	for node, level := innermost, 0; node != nil && level < 4; node, level = node.Parent, level+1 {
		for class := range strings.FieldsSeq(attr(node, "class")) {
			for _, prefix := range []string{"language-", "lang-", "highlight-source-", "highlight-"} {
				if language, found := strings.CutPrefix(
					class,
					prefix,
				); found && language != "default" &&
					language != "none" {
					return language
				}
			}
		}
	}
	return ""
}

// Markdown writes the article under its title and byline.
func (a Article) Markdown(address *url.URL) string {
	head := element(atom.Div)
	if a.Title != "" && !beginsWithHeading(a.Body, a.Title) {
		head.AppendChild(element(atom.H1, textNode(a.Title)))
	}
	head.AppendChild(element(atom.P, textNode(strings.Trim(a.Author+" · "+a.Date, " ·"))))
	return strings.TrimSpace(Markdown(head, nil) + "\n\n" + Markdown(a.Body, address))
}

func beginsWithHeading(body *html.Node, title string) bool {
	if body == nil {
		return false
	}
	for n := range body.Descendants() {
		if n.DataAtom == atom.H1 {
			return strings.HasPrefix(Text(n), title)
		} else if n.Type == html.TextNode && strings.TrimSpace(n.Data) != "" {
			break
		}
	}
	return false
}
