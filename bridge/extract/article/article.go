// Package article finds the main text of any page, and writes HTML as Markdown or plain text.
//
// Find works on a copy of the page's visible content. The model in package maintext decides what type of page it is,
// and which blocks are its main text. For a thread, a listing or a product, the page's structure then completes that
// verdict. For an article, Readability's choice is trimmed by rules (rules.go), which find its edges more exactly than
// the model does, and is used if the model agrees with it. scripts/maintext scores the result on pages whose main text
// is known.
package article

import (
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"gateway/bridge/extract/maintext"
	"gateway/libs/catalog"
)

// Article is a page's main text and its metadata.
type Article struct {
	Title, Author string
	// Date is the publication date as 2031-03-14, or in RFC 3339 form if the page gives a time and zone.
	Date string
	// Body is nil if the page has no text.
	Body *html.Node
	catalog.PageStructure
	// LacksContent is set if the page has only menus, links and forms. Body then has all of its text.
	LacksContent bool
}

// Find returns the main text of doc, without changing doc. address is the page's URL, and may be nil.
func Find(doc *html.Node, address *url.URL) Article {
	return FindWith(maintext.Trained(), doc, address)
}

// FindWith is Find with another model than the built-in one.
func FindWith(model *maintext.Model, doc *html.Node, address *url.URL) Article {
	if doc == nil {
		return Article{}
	}
	source := NewSource(doc, address)
	meta := source.meta
	found := Article{
		Title:  meta.title(source.root, address),
		Author: meta.author(source.root),
		Date:   meta.date(source.root),
	}
	chosen := newSelection(source, model.Judge(source.Page))
	if chosen.Type == maintext.Listing && isArticleWithTeasers(source.root) {
		chosen.Type = maintext.Article
	}
	found.PageType = chosen.Type.String()
	switch {
	case source.HasOnlyNavigation():
		found.Body = source.root
		found.LacksContent = true
	case chosen.Type == maintext.Article:
		found.Body = chosen.cutByRules(found)
		if found.Body == nil {
			// The rules have changed the tree.
			found.Body = NewSource(doc, address).cut(chosen.IsMain)
		}
	default:
		found.Body = chosen.cutByStructure(&found.PageStructure)
	}

	length := measure(found.Body)[found.Body].text
	if length < articleLength && textLength(meta.jsonLD.body) > 3*length {
		// The page shows only a stub, but its JSON-LD has the text.
		found.Body = paragraphs(meta.jsonLD.body)
		found.LacksContent = false
	} else if length == 0 {
		found.Body = nil
	}
	return found
}

// cutByStructure cuts the tree down to its main text, and fills in the parts that a page of its type has.
func (s *selection) cutByStructure(structure *catalog.PageStructure) *html.Node {
	switch s.Type {
	case maintext.Forum:
		posts := s.findPosts()
		s.cut(s.IsMain)
		structure.Posts = finishPosts(posts)
	case maintext.Listing, maintext.Collection:
		items := s.findItems()
		offers := s.findOtherOffers(items)
		s.cut(s.IsMain)
		structure.Entries = append(s.finishItems(items), offers...)
		s.root.AppendChild(label(listOfEntries(offers)))
	case maintext.Product:
		structure.Product = s.findProduct()
		s.cut(s.IsMain)
		if structure.Product != nil {
			finishProduct(s.root, structure.Product)
		}
	default:
		s.cut(s.IsMain)
	}
	return s.root
}

// labelRole marks what Find adds to a body for a reader, such as a post's byline. Markdown has it, and Text does not.
const labelRole = "gateway-label"

func label(children ...*html.Node) *html.Node {
	node := element(atom.Div, children...)
	setAttr(node, "role", labelRole)
	return node
}

// paragraphs returns a div with a paragraph for each non-empty line of text.
func paragraphs(text string) *html.Node {
	body := element(atom.Div)
	for line := range strings.Lines(text) {
		line = cleanText(line)
		if line != "" {
			body.AppendChild(element(atom.P, textNode(line)))
		}
	}
	return body
}
