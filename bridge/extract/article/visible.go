package article

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxDepth limits the depth of a copied tree, because the libraries take time in proportion to depth times size. Deeper
// elements are replaced by their text.
const maxDepth = 64

var (
	// invisibleTags lists the elements whose content is not text for a reader.
	invisibleTags = tagSet(`head title meta link script style noscript template svg iframe object embed canvas audio
		video source select datalist input textarea noframes annotation`)
	copiedAttributes = set(strings.Fields(
		"class id role itemprop rel href alt title datetime content colspan rowspan align start aria-hidden itemtype data-testid gw-struck",
	)...)
	hidingStyle = regexp.MustCompile(`(?i)display\s*:\s*none|visibility\s*:\s*hidden`)
)

// visibleCopy returns a div with a copy of the visible content of node. Visibility is judged by the markup alone: tags,
// the hidden attribute and inline styles. URLs are resolved against base, unless base is nil.
func visibleCopy(node *html.Node, base *url.URL) *html.Node {
	root := element(atom.Div)
	(&copier{base: base, source: node}).copyInto(root, node, 0)
	return root
}

// copier copies the visible content of source.
type copier struct {
	base   *url.URL
	source *html.Node
	// streamed is the result of streamedParts, once a template has been met.
	streamed map[*html.Node]*html.Node
}

// copyStreamed appends the content that belongs in place of a template, if there is any.
func (c *copier) copyStreamed(parent, template *html.Node, depth int) {
	if c.streamed == nil {
		c.streamed = streamedParts(c.source)
	}
	part := c.streamed[template]
	if part == nil {
		return
	}
	delete(c.streamed, template)
	for child := range part.ChildNodes() {
		c.copyInto(parent, child, depth+1)
	}
}

// copyInto appends a copy of the visible content of node to parent. The root, at depth 0, is copied even if hidden.
func (c *copier) copyInto(parent, node *html.Node, depth int) {
	switch {
	case node.Type == html.TextNode:
		parent.AppendChild(textNode(node.Data))
		return
	case node.Type == html.DocumentNode || node.DataAtom == atom.Html || node.DataAtom == atom.Body:
		// Only the children are copied. Some pages hide these elements until their scripts have run.
	case node.DataAtom == atom.Template:
		c.copyStreamed(parent, node, depth)
		return
	case node.Type != html.ElementNode, invisibleTags[node.DataAtom], depth > 0 && isHidden(node), isPermalink(node):
		return
	case depth >= maxDepth:
		parent.AppendChild(textNode(flatText(node)))
		return
	default:
		clone := &html.Node{Type: html.ElementNode, DataAtom: node.DataAtom, Data: node.Data}
		copyAttributes(clone, node, c.base)
		parent.AppendChild(clone)
		parent = clone
	}
	for child := range node.ChildNodes() {
		c.copyInto(parent, child, depth+1)
	}
	joinTexts(parent)
}

// joinTexts merges adjacent text nodes among the children of parent. Left to merge them itself, the Markdown library
// would take quadratic time.
func joinTexts(parent *html.Node) {
	for node := parent.FirstChild; node != nil; node = node.NextSibling {
		if isText(node) && isText(node.NextSibling) {
			run := []string{node.Data}
			for isText(node.NextSibling) {
				run = append(run, detach(node.NextSibling).Data)
			}
			node.Data = strings.Join(run, "")
		}
	}
}

func isHidden(node *html.Node) bool {
	for _, a := range node.Attr {
		if (a.Key == "hidden" && a.Val != "until-found") || (a.Key == "style" && hidingStyle.MatchString(a.Val)) {
			return true
		}
	}
	return false
}

// isPermalink reports whether node is the ¶, # or § link that a manual shows beside a heading on hover.
func isPermalink(node *html.Node) bool {
	symbol := node.FirstChild
	if node.DataAtom != atom.A || symbol == nil || symbol != node.LastChild {
		return false
	}
	return symbol.Data == "¶" || symbol.Data == "#" || symbol.Data == "§"
}

func copyAttributes(clone, node *html.Node, base *url.URL) {
	for _, a := range node.Attr {
		if a.Key == "href" {
			a.Val = absolute(a.Val, base)
		}
		if copiedAttributes[a.Key] {
			clone.Attr = append(clone.Attr, a)
		}
	}
	if node.DataAtom == atom.Img {
		// A lazy image has a placeholder in src.
		source := cmp.Or(attr(node, "data-src"), attr(node, "data-lazy-src"), attr(node, "src"))
		setAttr(clone, "src", absolute(source, base))
	}
}

// absolute resolves address against base, which may be nil. It returns "" for a data: or javascript: URL.
func absolute(address string, base *url.URL) string {
	address = strings.TrimSpace(address)
	scheme, _, hasScheme := strings.Cut(address, ":")
	if hasScheme && (strings.EqualFold(scheme, "data") || strings.EqualFold(scheme, "javascript")) {
		return ""
	}
	if base == nil || address == "" || strings.HasPrefix(address, "https://") {
		return address
	}
	if resolved, err := base.Parse(address); err == nil {
		return resolved.String()
	}
	return address
}

// flatText returns the visible text under root, with a space at each end and at the start of each block.
func flatText(root *html.Node) string {
	var text strings.Builder
	text.WriteByte(' ')
	walk(root, func(node *html.Node) bool {
		if node.Type == html.TextNode {
			text.WriteString(node.Data)
		} else if blockTags[node.DataAtom] || node.DataAtom == atom.Br {
			text.WriteByte(' ')
		}
		return !invisibleTags[node.DataAtom] && !isHidden(node)
	})
	return text.String() + " "
}
