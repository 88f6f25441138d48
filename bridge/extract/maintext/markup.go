package maintext

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// IsBlock reports whether an element is laid out as a block by default.
func IsBlock(node *html.Node) bool {
	switch node.DataAtom {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Caption, atom.Center, atom.Dd, atom.Details,
		atom.Dialog, atom.Div, atom.Dl, atom.Dt, atom.Fieldset, atom.Figcaption, atom.Figure, atom.Footer, atom.Form,
		atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Header, atom.Hgroup, atom.Hr, atom.Legend, atom.Li,
		atom.Main, atom.Menu, atom.Nav, atom.Ol, atom.P, atom.Pre, atom.Section, atom.Summary, atom.Table, atom.Tbody,
		atom.Td, atom.Tfoot, atom.Th, atom.Thead, atom.Tr, atom.Ul:
		return true
	}
	return false
}

// isDataRow reports whether an element is a table's row of values, which would be wrong without one of its cells. A
// row that lays out a page has many blocks or line breaks in its cells.
func isDataRow(node *html.Node) bool {
	if node.DataAtom != atom.Tr {
		return false
	}
	const maxBlocksPerCell = 2
	cells, blocks := 0, 0
	for inner := range node.Descendants() {
		switch {
		case inner.DataAtom == atom.Table:
			return false
		case inner.DataAtom == atom.Td || inner.DataAtom == atom.Th:
			cells++
		case inner.DataAtom == atom.Br || IsBlock(inner):
			blocks++
		}
	}
	return blocks <= maxBlocksPerCell*cells && cells > 1
}

// regionSet is a set of the kinds of region that the standard tags and roles declare.
type regionSet uint32

const (
	inNav regionSet = 1 << iota
	inHeader
	inFooter
	inAside
	inMain
	inArticle
	inForm
	inButton
	inDialog
	inTable
	inList
	inFigure
	inCaption
	inQuote
	inCode
	inDetails
	inDefinitions
	inParagraph
	inHeading
	inH1
	inH2
	inLink
	inAnchorLink
	inBold
	inItalic
	inUnspoken
	inSection
	// regionCount is the number of kinds.
	regionCount = iota
)

func (s regionSet) has(region regionSet) bool { return s&region != 0 }

var regionsByTag = map[atom.Atom]regionSet{
	atom.Nav: inNav, atom.Menu: inNav, atom.Header: inHeader, atom.Footer: inFooter, atom.Aside: inAside,
	atom.Main: inMain, atom.Article: inArticle, atom.Form: inForm, atom.Button: inButton, atom.Label: inButton,
	atom.Dialog: inDialog, atom.Table: inTable, atom.Li: inList, atom.Figure: inFigure, atom.Figcaption: inCaption,
	atom.Blockquote: inQuote, atom.Pre: inCode, atom.Details: inDetails, atom.Dl: inDefinitions, atom.P: inParagraph,
	atom.H1: inHeading | inH1, atom.H2: inHeading | inH2, atom.H3: inHeading, atom.H4: inHeading, atom.H5: inHeading,
	atom.H6: inHeading, atom.B: inBold, atom.Strong: inBold, atom.I: inItalic, atom.Em: inItalic,
	atom.Section: inSection,
}

var regionsByRole = map[string]regionSet{
	"navigation": inNav, "menu": inNav, "menubar": inNav, "banner": inHeader, "contentinfo": inFooter,
	"complementary": inAside, "main": inMain, "article": inArticle, "search": inForm, "button": inButton,
	"tab": inButton, "dialog": inDialog, "alertdialog": inDialog, "tooltip": inDialog, "heading": inHeading,
}

func regionsOf(node *html.Node) regionSet {
	regions := regionsByTag[node.DataAtom]
	for _, attribute := range node.Attr {
		switch {
		case attribute.Key == "role":
			regions |= regionsByRole[attribute.Val]
		case attribute.Key == "aria-hidden" && attribute.Val == "true":
			regions |= inUnspoken
		case attribute.Key == "href" && strings.Contains(attribute.Val, "#"):
			regions |= inLink | inAnchorLink
		case attribute.Key == "href":
			regions |= inLink
		}
	}
	return regions
}

// maxMarkupWords limits the words of one attribute. Utility classes run to dozens.
const maxMarkupWords = 12

// describeMarkup gives an element its words and its shape.
func (s *splitter) describeMarkup(el *element) {
	tag := tokenOf("<" + el.node.Data)
	el.shape = tag
	el.words = append(make([]Token, 0, 4), tag)
	for _, attribute := range el.node.Attr {
		switch attribute.Key {
		case "class":
			words, isKnown := s.wordsByClass[attribute.Val]
			if !isKnown {
				words = markupWords(attribute.Val)
				s.wordsByClass[attribute.Val] = words
			}
			el.words = append(el.words, words...)
			firstClass, _, _ := strings.Cut(strings.TrimSpace(attribute.Val), " ")
			el.shape = tag.with(tokenOf(strings.TrimRight(firstClass, "0123456789")))
		case "id", "role", "itemprop", "itemtype", "rel", "data-testid":
			el.words = append(el.words, markupWords(attribute.Val)...)
		}
	}
	if el.node.DataAtom == 0 {
		// The name of a custom element says what a class would.
		el.words = append(el.words, markupWords(el.node.Data)...)
	}
}

// markupWords splits classes or an ID into words, and pairs of neighbouring words in one name: "post-shareBar_2" gives
// post, share, post share, bar, and share bar.
func markupWords(names string) []Token {
	var words []Token
	word, previous := emptyToken, emptyToken
	length, count := 0, 0
	afterLower := false
	for i := 0; i <= len(names) && count < maxMarkupWords; i++ {
		char := byte(' ')
		if i < len(names) {
			char = names[i]
		}
		isUpper, isLower := char >= 'A' && char <= 'Z', char >= 'a' && char <= 'z'
		if !isLower && (!isUpper || afterLower) {
			if length > 1 {
				count++
				words = append(words, word)
				if previous != emptyToken {
					words = append(words, previous.with(word))
				}
				previous = word
			}
			word, length = emptyToken, 0
		}
		if char == ' ' {
			previous = emptyToken
		}
		if isUpper || isLower {
			const lowerCaseBit = 0x20
			word = word.append(rune(char | lowerCaseBit))
			length++
		}
		afterLower = isLower
	}
	return words
}
