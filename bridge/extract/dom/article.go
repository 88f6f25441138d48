package dom

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"gateway/bridge/extract/article"
	"gateway/libs/problem"
)

// Article finds the page's main text. With narrowed set, the text is that of the matched elements, which it takes out of the page.
func (p *Page) Article(narrowed bool) (article.Article, error) {
	found := article.Find(p.Root, p.Base)
	if narrowed {
		found.Body = &html.Node{Type: html.ElementNode, Data: "div", DataAtom: atom.Div}
		for _, n := range p.Matched() {
			n.Parent.RemoveChild(n)
			found.Body.AppendChild(n)
		}
		if Text(found.Body) == "" {
			return found, problem.New(problem.NoTarget, "no text that shows matches the selector").
				Try("correct it, or leave it out")
		}
	}
	if found.Body == nil {
		return found, problem.New(problem.NoTarget, "the page has no text").
			Try("if scripts draw it, open it and wait until they have")
	}
	return found, nil
}
