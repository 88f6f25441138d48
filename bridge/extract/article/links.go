package article

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// This file removes the content that mainly leads to other pages: teasers, and lists and boxes of links.

// removeTeasers removes rows of previews of other articles, provided that the page has an article of its own.
func removeTeasers(page *html.Node) {
	teasers, ownLength := findTeasers(page)
	if ownLength > paragraphLength {
		for _, teaser := range teasers {
			detach(teaser)
		}
	}
}

// findTeasers returns the previews of other articles that stand in rows. If there are any, it also returns the length of
// the prose in the longest article that is no preview.
func findTeasers(page *html.Node) (teasers []*html.Node, ownLength int) {
	const minTeasersInRow = 3
	var articles []*html.Node
	for node := range page.Descendants() {
		if node.DataAtom == atom.Article {
			articles = append(articles, node)
		}
	}
	if len(articles) < minTeasersInRow {
		return nil, 0
	}
	measured := measure(page)
	teasersByParent := map[*html.Node][]*html.Node{}
	for _, node := range articles {
		s := measured[node]
		isTeaser := s.h1s == 0 && s.links > 0 && s.prose < 2*articleLength && opensWithLink(node)
		if isTeaser {
			teasersByParent[node.Parent] = append(teasersByParent[node.Parent], node)
		} else {
			ownLength = max(ownLength, s.prose)
		}
	}
	for _, row := range teasersByParent {
		if len(row) >= minTeasersInRow {
			teasers = append(teasers, row...)
		}
	}
	return teasers, ownLength
}

// opensWithLink reports whether node has a link to another page before any text that is longer than a label.
func opensWithLink(node *html.Node) bool {
	opening := findFirst(node, func(n *html.Node) bool {
		return linksToOtherPage(n) || (isText(n) && textLength(n.Data) > labelLength)
	})
	return opening != nil && opening.Type == html.ElementNode
}

// linksToOtherPage reports whether node is a link without a fragment.
func linksToOtherPage(node *html.Node) bool {
	href := attr(node, "href")
	return href != "" && !strings.Contains(href, "#")
}

// removeLinkBlocks removes the lists and boxes in body that consist mostly of links, if each has under two fifths of
// the text. It leaves a manual or an index unchanged.
func removeLinkBlocks(body *html.Node) {
	measured := measure(body)
	total := measured[body]
	// A manual's links are its table of contents and cross-references, and an index's links are its content.
	isIndex := total.linkShare() > 0.6
	if total.isManual() || isIndex {
		return
	}
	walk(body, func(node *html.Node) bool {
		s := measured[node]
		if isCode(node) || node.DataAtom == atom.Blockquote || isDataTable(node, s, total) {
			return false
		}
		isList := hasTag(node, atom.Ul, atom.Ol)
		isLinkList := isList && s.linkShare() > 0.8
		isLinkBox := wrapperTags[node.DataAtom] && !s.hasRichContent() && s.linkShare() > 0.6
		isMinor := 5*s.text < 2*total.text
		if isMinor && (isLinkList || isLinkBox) {
			removeLabelOf(node, measured)
			detach(node)
			return false
		}
		return !isList
	})
}

// isDataTable reports whether node is a table with under half of the article's text. A larger table is probably layout.
func isDataTable(node *html.Node, s, total stats) bool {
	return node.DataAtom == atom.Table && 2*s.text < total.text
}

// removeLabelOf removes the short heading, or line ending in a colon, that introduces a block of several links.
func removeLabelOf(node *html.Node, measured statsByNode) {
	label := node.PrevSibling
	if isBlank(label) {
		label = label.PrevSibling
	}
	if label == nil || label.Type != html.ElementNode || measured[label].text > labelLength ||
		measured[node].links < 2 {
		return
	}
	if headingTags[label.DataAtom] || strings.HasSuffix(oneLine(label), ":") {
		detach(label)
	}
}
