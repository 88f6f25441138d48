package article

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// removeTeasers removes rows of previews of other articles, if the page has an article of its own.
func removeTeasers(page *html.Node) {
	const minRow = 3
	all := measure(page)
	rows := map[*html.Node][]*html.Node{}
	hasOwn := false
	for node := range page.Descendants() {
		switch s := all[node]; {
		case node.DataAtom != atom.Article:
		case s.h1s == 0 && s.links > 0 && s.prose < 2*substantial && opensWithLink(node):
			rows[node.Parent] = append(rows[node.Parent], node)
		case s.prose > paragraph:
			hasOwn = true
		}
	}
	for _, row := range rows {
		if hasOwn && len(row) >= minRow {
			for _, teaser := range row {
				detach(teaser)
			}
		}
	}
}

func opensWithLink(node *html.Node) bool {
	opening := first(node, func(n *html.Node) bool {
		return leadsAway(n) || n.Type == html.TextNode && textLength(n.Data) > sentence/2
	})
	return opening != nil && opening.Type == html.ElementNode
}

// removeLinkBlocks removes lists and boxes that only lead to other pages.
func removeLinkBlocks(body *html.Node) {
	all := measure(body)
	if all[body].code > 1 || all[body].linkShare() > 0.6 {
		// In a manual these are contents and cross-references, and in an index they are the text.
		return
	}
	walk(body, func(node *html.Node) bool {
		s := all[node]
		if isCode(node) || node.DataAtom == atom.Blockquote ||
			node.DataAtom == atom.Table && 2*s.text < all[body].text {
			return false
		}
		isList := node.DataAtom == atom.Ul || node.DataAtom == atom.Ol
		isBox := wrappers[node.DataAtom] && s.quotes+s.tables+s.code == 0
		if 5*s.text < 2*all[body].text && (isList && s.linkShare() > 0.8 || isBox && s.linkShare() > 0.6) {
			removeLabelOf(node, all)
			detach(node)
			return false
		}
		return !isList
	})
}

// removeLabelOf removes the short line that introduces a box.
func removeLabelOf(node *html.Node, all sizes) {
	label := node.PrevSibling
	if isBlank(label) {
		label = label.PrevSibling
	}
	if label == nil || label.Type != html.ElementNode || all[label].text > sentence/2 || all[node].links < 2 {
		return
	}
	if headings[label.DataAtom] || strings.HasSuffix(oneLine(label), ":") {
		detach(label)
	}
}
