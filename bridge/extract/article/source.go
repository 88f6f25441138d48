package article

import (
	"net/url"

	"golang.org/x/net/html"

	"gateway/bridge/extract/maintext"
)

// maxShellLength is the most text outside links that a page has around content that it has not drawn.
const maxShellLength = 2000

// Source is a copy of a page's visible content, split into blocks for the model.
type Source struct {
	*maintext.Page
	root    *html.Node
	meta    embedded
	address *url.URL
}

// NewSource copies what is visible of doc. address is the page's URL, and may be nil.
func NewSource(doc *html.Node, address *url.URL) *Source {
	meta := readEmbedded(doc)
	base := meta.resolveBase(address)
	root := visibleCopy(doc, base)
	if length := proseLength(root); length < maxShellLength {
		if content := undrawnContent(doc, length); content != nil {
			root.AppendChild(visibleCopy(content, base))
		}
	}
	hints := maintext.Hints{
		Address:      address,
		Title:        meta.titleTag + " " + meta.meta["og:title"],
		Description:  meta.meta["description"] + " " + meta.meta["og:description"],
		Declarations: meta.declarations(),
		Embedded:     meta.jsonLDText(),
	}
	return &Source{Page: maintext.Split(root, hints), root: root, meta: meta, address: address}
}
