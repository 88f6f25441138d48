package article

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var (
	furnitureTags  = set(atom.Nav, atom.Aside, atom.Footer, atom.Dialog, atom.Button, atom.Menu)
	furnitureRoles = set(
		"navigation",
		"complementary",
		"contentinfo",
		"banner",
		"dialog",
		"alertdialog",
		"menu",
		"menubar",
		"search",
		"tooltip",
	)
	detailProps = set("author", "datePublished", "dateModified", "headline", "keywords", "caption", "publisher")
)

func isCode(node *html.Node) bool { return node.DataAtom == atom.Pre || node.DataAtom == atom.Code }

// removePageFurniture removes what could be mistaken for the article.
func removePageFurniture(page *html.Node) {
	all := measure(page)
	proseBefore := 0
	walk(page, func(node *html.Node) bool {
		if node.Type == html.TextNode {
			proseBefore += all.add(node).prose
		}
		if node.Type != html.ElementNode || isCode(node) {
			return false
		}
		s := all[node]
		k := kindOf(node)
		if s.h1s > 0 || s.blocks == 0 && !furnitureTags[node.DataAtom] {
			return node.DataAtom != atom.A
		}
		isMinor := 5*s.prose < 2*all[page].prose || s.prose == 0
		if isMinor && (isLandmark(node) || k&(box|discussion) != 0 && s.code == 0) ||
			k&discussion != 0 && proseBefore > substantial {
			detach(node)
			return false
		}
		return node.DataAtom != atom.A
	})
}

func isLandmark(node *html.Node) bool {
	if node.DataAtom == atom.Aside && (strings.Contains(attr(node, "class"), "note") || attr(node, "role") == "note") ||
		node.Parent.DataAtom == atom.Blockquote || headings[node.Parent.DataAtom] {
		return false
	}
	return furnitureTags[node.DataAtom] || furnitureRoles[attr(node, "role")]
}

// removeArticleFurniture removes the named boxes and captions inside the article. Pictures stay.
func removeArticleFurniture(body *html.Node) {
	all := measure(body)
	walk(body, func(node *html.Node) bool {
		s := all[node]
		if node.Type != html.ElementNode || isCode(node) {
			return false
		}
		if 5*s.text > 2*all[body].text || s.code > 0 {
			return true
		}
		switch k := kindOf(node); {
		case s.tables > 0 && s.linkShare() < 0.5:
			return node.DataAtom != atom.Table
		case node.DataAtom == atom.Blockquote:
			return false
		case s.quotes > 0 && k&(box|discussion) == 0, isInSentence(node, all):
			return true
		case k&^caption != 0, detailProps[attr(node, "itemprop")], attr(node, "aria-hidden") == "true" && s.images == 0,
			node.DataAtom == atom.Form, node.DataAtom == atom.Header && s.h1s > 0:
			detach(node)
		case k == caption, node.DataAtom == atom.Figure && s.images > 0, node.DataAtom == atom.Figcaption:
			if around := all[node.Parent]; node.DataAtom != atom.Figcaption && s.images > 0 ||
				around.code+around.tables == 0 ||
				node.Parent.DataAtom != atom.Figure && s.images == 0 && around.images > 0 && around.code == 0 {
				keepOnlyImages(node)
			}
		default:
			return true
		}
		return false
	})
}

// isInSentence reports whether node is a few words within running text, which would be broken without them.
func isInSentence(node *html.Node, all sizes) bool {
	if blocks[node.DataAtom] || all[node].blocks > 0 || all[node].images > 0 || all[node].text < 2 ||
		all[node].text > sentence {
		return false
	}
	return slices.ContainsFunc([]*html.Node{node.PrevSibling, node.NextSibling}, func(n *html.Node) bool {
		return n != nil && n.Type == html.TextNode && textLength(n.Data) > 0
	})
}

// keepOnlyImages moves a caption into the description of a picture that has none.
func keepOnlyImages(figure *html.Node) {
	words := oneLine(figure)
	var images []*html.Node
	for node := range figure.Descendants() {
		if node.DataAtom == atom.Img {
			images = append(images, node)
		}
	}
	empty(figure)
	for _, image := range images {
		if len(images) == 1 && attr(image, "alt") == "" {
			setAttr(image, "alt", words)
		}
		figure.AppendChild(detach(image))
	}
}
