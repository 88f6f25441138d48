// Package dom represents a web page as one HTML tree, so that extractors work the same way on a live tab (Read) and
// on a saved file (Parse). It also has the functions with which extractors search that tree.
//
// Facts that only a browser knows are stored in the tree as extra attributes:
//
//	gw-match    the element matches the caller's selector or mark
//	gw-control  the element is interactive
//	gw-checked  the state of a checkbox or radio button
//	gw-struck   the element's text is struck through by a style
//	gw-frame    the element is a frame; the value is the frame's ID
//	gw-was      the original tag of a frame's html or body element, which has become a div
package dom

import (
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"gateway/bridge/extract/article"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// Page is the HTML tree of a live or saved page.
type Page struct {
	Root *html.Node
	// Address is the page's URL, or "" if unknown.
	Address string
	// Base is the URL that relative links resolve against, or nil if unknown.
	Base *url.URL
	// HasPassword is true if a live page has a password field, visible or not.
	HasPassword bool

	// live links the tree's elements to the browser's documents. It is empty for a saved page.
	live []liveDoc
}

// setBase sets Base to address, if address is an absolute URL.
func (p *Page) setBase(address string) {
	parsed, err := url.Parse(address)
	if err == nil && parsed.IsAbs() {
		p.Base = parsed
	}
}

// Resolve returns link as an absolute URL. A link that is empty or invalid is only trimmed, and so is every link of a
// page whose base URL is unknown.
func (p *Page) Resolve(link string) string {
	link = strings.TrimSpace(link)
	parsed, err := url.Parse(link)
	if err != nil || p.Base == nil || link == "" {
		return link
	}
	return p.Base.ResolveReference(parsed).String()
}

// Title returns the text of the page's title element, or "".
func (p *Page) Title() string {
	if title := First(p.Root, Tagged("title")); title != nil {
		return Text(title)
	}
	return ""
}

// Matched returns the elements that match the caller's selector or mark, without matches nested in other matches.
func (p *Page) Matched() (found []*html.Node) {
	Walk(p.Root, func(n *html.Node) bool {
		matches := Has(n, "gw-match")
		if matches {
			found = append(found, n)
		}
		return !matches
	})
	return found
}

// Article returns the page's main text and metadata. If narrowed is true, the article's body consists of the Matched
// elements instead, which are moved out of the page's tree.
func (p *Page) Article(narrowed bool) (article.Article, error) {
	found := article.Find(p.Root, p.Base)
	if narrowed {
		found.PageStructure = catalog.PageStructure{}
		found.LacksContent = false
		found.Body = &html.Node{Type: html.ElementNode, Data: "div", DataAtom: atom.Div}
		for _, n := range p.Matched() {
			n.Parent.RemoveChild(n)
			found.Body.AppendChild(n)
		}
		if Text(found.Body) == "" {
			return found, problem.New(problem.NoTarget, "no visible text matches the selector").
				Try("correct the selector, or leave it out")
		}
	}
	if found.Body == nil {
		return found, problem.New(problem.NoTarget, "the page has no text").
			Try("if scripts draw the text, open the page in a tab and wait for it; for pictures, use take_screenshot")
	}
	return found, nil
}
