// Package article finds the main text of a page, and writes HTML as Markdown or plain text.
package article

import (
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Article is a page's main text, and what the page says of it.
type Article struct {
	Title, Author string
	// Date is when it was published, as 2031-03-14 or in RFC 3339 if the page gives a time.
	Date string
	// Body is nil if the page has no text.
	Body *html.Node
}

// Find does not change doc. base is the page's address, and may be nil.
func Find(doc *html.Node, base *url.URL) Article {
	if doc == nil {
		return Article{}
	}
	declared := readDeclared(doc)
	page := visibleCopy(doc, declared.resolveBase(base))
	found := Article{Title: declared.title(page, base), Author: declared.author(page), Date: declared.date(page)}

	removePageFurniture(page)
	removeTeasers(page)
	body := locate(page)
	removeArticleFurniture(body)
	removeLinkBlocks(body)
	removeBoilerplate(body, found)

	length := measure(body)[body].text
	if stated := declared.linked.body; textLength(stated) > 3*length && length < substantial {
		body = paragraphs(stated)
	} else if length == 0 {
		// The rules left nothing, so the page is all links or labels, and these are its text.
		body = visibleCopy(doc, declared.resolveBase(base))
	}
	if measure(body)[body].text > 0 {
		found.Body = body
	}
	return found
}

func paragraphs(text string) *html.Node {
	body := element(atom.Div)
	for line := range strings.Lines(text) {
		line = plain(line)
		if line != "" {
			body.AppendChild(element(atom.P, textNode(line)))
		}
	}
	return body
}
