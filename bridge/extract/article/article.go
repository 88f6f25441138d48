// Package article finds the main text of a page, and writes HTML as Markdown or plain text.
//
// Find works on a copy of the page's visible content. It removes the clutter that could be mistaken for the article,
// asks Readability where the article is, and then removes the clutter and boilerplate inside the article. The rules
// are heuristics; scripts/articles scores them on pages whose main text is known.
package article

import (
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Article is a page's main text and its metadata.
type Article struct {
	Title, Author string
	// Date is the publication date as 2031-03-14, or in RFC 3339 form if the page gives a time and zone.
	Date string
	// Body is nil if the page has no text.
	Body *html.Node
}

// Find returns the article in doc, without changing doc. address is the page's URL, and may be nil.
func Find(doc *html.Node, address *url.URL) Article {
	if doc == nil {
		return Article{}
	}
	meta := readEmbedded(doc)
	base := meta.resolveBase(address)
	page := visibleCopy(doc, base)
	found := Article{Title: meta.title(page, address), Author: meta.author(page), Date: meta.date(page)}

	removePageClutter(page)
	removeTeasers(page)
	body := locate(page)
	removeArticleClutter(body)
	removeLinkBlocks(body)
	removeBoilerplate(body, found)

	length := measure(body)[body].text
	if length < articleLength && textLength(meta.jsonLD.body) > 3*length {
		// The page shows only a stub, but its JSON-LD has the text.
		body = paragraphs(meta.jsonLD.body)
	} else if length == 0 {
		// The rules removed everything, so the page consists of links or labels. Those are its text.
		body = visibleCopy(doc, base)
	}
	if measure(body)[body].text > 0 {
		found.Body = body
	}
	return found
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
