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

// maxSpan is the largest colspan or rowspan that is honoured. A huge span would fill memory with empty cells.
const maxSpan = 50

// Markdown returns the visible content of node as CommonMark with tables and strikethrough. URLs are resolved against
// address, which may be nil. It does not change node.
func Markdown(node *html.Node, address *url.URL) string {
	if node == nil {
		return ""
	}
	root := visibleCopy(node, address)
	walk(root, adaptForMarkdown)
	text, err := newConverter().ConvertNode(root)
	if err != nil {
		return Text(node)
	}
	return string(text)
}

func newConverter() *converter.Converter {
	return converter.NewConverter(converter.WithPlugins(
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
	))
}

// adaptForMarkdown is a visitor for walk. It rewrites the elements that Markdown cannot express.
func adaptForMarkdown(node *html.Node) bool {
	switch node.DataAtom {
	case atom.Dl, atom.Dt, atom.Dd:
		rename(node, atom.Div)
	case atom.Button:
		node.AppendChild(textNode(" "))
	case atom.Table:
		if isLayoutTable(node) {
			rename(node, atom.Div)
			walk(node, tablePartToDiv)
		}
	case atom.Td, atom.Th:
		for _, key := range []string{"colspan", "rowspan"} {
			if span, _ := strconv.Atoi(attr(node, key)); span > maxSpan {
				setAttr(node, key, "1")
			}
		}
		walk(node, flattenForCell)
	case atom.Pre:
		// The library would put spaces around emphasis in code.
		code := preformatted(node)
		language := codeLanguage(node)
		removeChildren(node)
		node.AppendChild(textNode(code))
		node.Attr = nil
		if language != "" {
			setAttr(node, "class", "language-"+language)
		}
	}
	return true
}

// isLayoutTable reports whether a table is marked as layout, or contains a table or code block, which a Markdown table
// cannot hold. A table without header cells is also layout if it contains a heading or quotation.
func isLayoutTable(node *html.Node) bool {
	if attr(node, "role") == "presentation" || hasDescendant(node, atom.Table, atom.Pre) {
		return true
	}
	isArticlePart := func(n *html.Node) bool { return headingTags[n.DataAtom] || n.DataAtom == atom.Blockquote }
	return !hasDescendant(node, atom.Th) && findFirst(node, isArticlePart) != nil
}

// tablePartToDiv is a visitor for walk. It turns the sections, rows and cells of a layout table into divs.
func tablePartToDiv(node *html.Node) bool {
	switch node.DataAtom {
	case atom.Thead, atom.Tbody, atom.Tfoot, atom.Tr, atom.Td, atom.Th, atom.Caption:
		rename(node, atom.Div)
		return true
	}
	return false
}

// flattenForCell is a visitor for walk. It turns blocks into inline text, since a Markdown cell is one line.
func flattenForCell(node *html.Node) bool {
	if blockTags[node.DataAtom] {
		if node.DataAtom == atom.Li {
			node.InsertBefore(textNode("• "), node.FirstChild)
		}
		rename(node, atom.Span)
		node.AppendChild(textNode(" "))
	}
	return true
}

// codeLanguage returns the language in the class that a highlighter has put on a code block or its wrappers, or "".
func codeLanguage(pre *html.Node) string {
	const maxLevels = 4
	node := cmp.Or(findFirst(pre, isCode), pre)
	for level := 0; node != nil && level < maxLevels; level++ {
		for class := range strings.FieldsSeq(attr(node, "class")) {
			for _, prefix := range []string{"language-", "lang-", "highlight-source-", "highlight-"} {
				language, found := strings.CutPrefix(class, prefix)
				if found && language != "default" && language != "none" {
					return language
				}
			}
		}
		node = node.Parent
	}
	return ""
}

// Markdown returns the article as Markdown, under its title, author and date. URLs are resolved against address.
func (a Article) Markdown(address *url.URL) string {
	head := element(atom.Div)
	if a.Title != "" && !beginsWithHeading(a.Body, a.Title) {
		head.AppendChild(element(atom.H1, textNode(a.Title)))
	}
	byline := strings.Trim(a.Author+" · "+a.Date, " ·")
	head.AppendChild(element(atom.P, textNode(byline)))
	return strings.TrimSpace(Markdown(head, nil) + "\n\n" + Markdown(a.Body, address))
}

// beginsWithHeading reports whether body starts with an h1 that repeats the title.
func beginsWithHeading(body *html.Node, title string) bool {
	if body == nil {
		return false
	}
	opening := findFirst(body, func(n *html.Node) bool { return n.DataAtom == atom.H1 || isWords(n) })
	return opening != nil && opening.DataAtom == atom.H1 && strings.HasPrefix(Text(opening), title)
}
