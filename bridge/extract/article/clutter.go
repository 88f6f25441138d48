package article

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Clutter is the content of a page that is not part of the article, such as menus, comments and share buttons.
var (
	clutterTags  = tagSet("nav aside footer dialog button menu")
	clutterRoles = set(strings.Fields(
		"navigation complementary contentinfo banner dialog alertdialog menu menubar search tooltip")...)
	// metadataProps lists the itemprop values that describe an article rather than belong to its text.
	metadataProps = set("author", "datePublished", "dateModified", "headline", "keywords", "caption", "publisher")
)

func isCode(node *html.Node) bool { return node.DataAtom == atom.Pre || node.DataAtom == atom.Code }

// removePageClutter removes the clutter that Readability could mistake for the article. Since classes can mislead, it
// keeps any element that has an h1. It also keeps an element with two fifths or more of the page's prose, unless that
// element is readers' comments after an article.
func removePageClutter(page *html.Node) {
	measured := measure(page)
	proseSoFar := 0
	walk(page, func(node *html.Node) bool {
		if isText(node) {
			proseSoFar += measured.add(node).prose
		}
		if node.Type != html.ElementNode || isCode(node) {
			return false
		}
		s := measured[node]
		isRemovable := s.h1s == 0 && (s.blocks > 0 || clutterTags[node.DataAtom])
		if isRemovable {
			categories := categoryOf(node)
			isMinor := 5*s.prose < 2*measured[page].prose || s.prose == 0
			isClutter := isClutterLandmark(node) || (categories.has(outsideArticle) && s.code == 0)
			isTrailingComments := categories.has(categoryComments) && proseSoFar > articleLength
			if (isMinor && isClutter) || isTrailingComments {
				detach(node)
				return false
			}
		}
		return node.DataAtom != atom.A
	})
}

// isClutterLandmark reports whether the tag or role of node marks it as clutter. A note in an aside is content, and so
// is a child of a quotation or heading, such as a quotation's footer.
func isClutterLandmark(node *html.Node) bool {
	role := attr(node, "role")
	isNote := node.DataAtom == atom.Aside && (strings.Contains(attr(node, "class"), "note") || role == "note")
	if isNote || node.Parent.DataAtom == atom.Blockquote || headingTags[node.Parent.DataAtom] {
		return false
	}
	return clutterTags[node.DataAtom] || clutterRoles[role]
}

// removeArticleClutter removes the clutter and the captions of images inside the article. It never removes an element
// that contains a code block, or over two fifths of the text. It keeps a figure's images, tables that are not mostly
// links, and quotations that are not within comments or promotions.
func removeArticleClutter(body *html.Node) {
	measured := measure(body)
	walk(body, func(node *html.Node) bool {
		if node.Type != html.ElementNode || isCode(node) {
			return false
		}
		s := measured[node]
		isMajor := 5*s.text > 2*measured[body].text
		if isMajor || s.code > 0 {
			return true
		}
		categories := categoryOf(node)
		isFigure := categories == categoryCaption || node.DataAtom == atom.Figcaption ||
			(node.DataAtom == atom.Figure && s.images > 0)
		switch {
		case s.tables > 0 && s.linkShare() < 0.5:
			return node.DataAtom != atom.Table
		case node.DataAtom == atom.Blockquote:
			return false
		case s.quotes > 0 && !categories.has(outsideArticle), isInSentence(node, s):
			return true
		case categories.has(outsideArticle | categoryDecoration), hasClutterMarkup(node, s):
			detach(node)
		case isFigure:
			if belongsToImage(node, measured) {
				keepOnlyImages(node)
			}
		default:
			return true
		}
		return false
	})
}

// hasClutterMarkup reports whether an element inside the article is metadata, hidden text, a form or the title block.
func hasClutterMarkup(node *html.Node, s stats) bool {
	isHiddenText := attr(node, "aria-hidden") == "true" && s.images == 0
	isTitleBlock := node.DataAtom == atom.Header && s.h1s > 0
	return isHiddenText || isTitleBlock || node.DataAtom == atom.Form || metadataProps[attr(node, "itemprop")]
}

// belongsToImage reports whether a figure or caption is for an image. The caption of a code listing or a table is
// part of the text.
func belongsToImage(node *html.Node, measured statsByNode) bool {
	s, parent := measured[node], measured[node.Parent]
	wrapsImage := node.DataAtom != atom.Figcaption && s.images > 0
	noCodeOrTableNearby := parent.code+parent.tables == 0
	isBesideImage := node.Parent.DataAtom != atom.Figure && s.images == 0 && parent.images > 0 && parent.code == 0
	return wrapsImage || noCodeOrTableNearby || isBesideImage
}

// isInSentence reports whether node is a few words within running text, which would be broken without them.
func isInSentence(node *html.Node, s stats) bool {
	isInline := !blockTags[node.DataAtom] && s.blocks == 0 && s.images == 0
	// A single character is not counted as a word.
	isFewWords := s.text >= 2 && s.text <= sentenceLength
	hasText := func(n *html.Node) bool { return isText(n) && textLength(n.Data) > 0 }
	return isInline && isFewWords && (hasText(node.PrevSibling) || hasText(node.NextSibling))
}

// keepOnlyImages removes everything from a figure but its images. A single image without alt text gets the caption.
func keepOnlyImages(figure *html.Node) {
	words := oneLine(figure)
	var images []*html.Node
	for node := range figure.Descendants() {
		if node.DataAtom == atom.Img {
			images = append(images, node)
		}
	}
	removeChildren(figure)
	for _, image := range images {
		if len(images) == 1 && attr(image, "alt") == "" {
			setAttr(image, "alt", words)
		}
		figure.AppendChild(detach(image))
	}
}
