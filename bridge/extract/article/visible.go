package article

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxDepth bounds the libraries, whose work grows with depth times size. Deeper elements become their text.
const maxDepth = 64

var (
	unseen = set(
		atom.Head,
		atom.Title,
		atom.Meta,
		atom.Link,
		atom.Script,
		atom.Style,
		atom.Noscript,
		atom.Template,
		atom.Svg,
		atom.Iframe,
		atom.Object,
		atom.Embed,
		atom.Canvas,
		atom.Audio,
		atom.Video,
		atom.Source,
		atom.Select,
		atom.Datalist,
		atom.Input,
		atom.Textarea,
		atom.Noframes,
		atom.Annotation,
	)
	usefulAttributes = set(
		"class",
		"id",
		"role",
		"itemprop",
		"rel",
		"href",
		"src",
		"alt",
		"title",
		"datetime",
		"content",
		"colspan",
		"rowspan",
		"align",
		"start",
		"aria-hidden",
	)
	hidingStyle = regexp.MustCompile(`(?i)display\s*:\s*none|visibility\s*:\s*hidden`)
)

// visibleCopy returns a div that holds a copy of what a reader would see of node, with absolute addresses.
func visibleCopy(node *html.Node, base *url.URL) *html.Node {
	root := element(atom.Div)
	copyInto(root, node, base, 0)
	return root
}

func copyInto(parent, node *html.Node, base *url.URL, depth int) {
	switch {
	case node.Type == html.TextNode:
		parent.AppendChild(textNode(node.Data))
		return
	case node.Type == html.DocumentNode || node.DataAtom == atom.Html || node.DataAtom == atom.Body:
		// Pages hide these until their scripts have run, so their attributes say nothing.
	case node.Type != html.ElementNode || unseen[node.DataAtom] || depth > 0 && isHidden(node) || isPermalink(node):
		return
	case depth >= maxDepth:
		parent.AppendChild(textNode(flatText(node)))
		return
	default:
		twin := &html.Node{Type: html.ElementNode, DataAtom: node.DataAtom, Data: node.Data}
		copyAttributes(twin, node, base)
		parent.AppendChild(twin)
		parent = twin
	}
	for child := range node.ChildNodes() {
		copyInto(parent, child, base, depth+1)
	}
	joinTexts(parent)
}

// joinTexts makes one node of neighbouring texts, which the Markdown library would do in quadratic time.
func joinTexts(parent *html.Node) {
	isText := func(node *html.Node) bool { return node != nil && node.Type == html.TextNode }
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
		if a.Key == "hidden" && a.Val != "until-found" || a.Key == "style" && hidingStyle.MatchString(a.Val) {
			return true
		}
	}
	return false
}

// isPermalink reports whether node is the mark that a manual shows beside a heading under the pointer.
func isPermalink(node *html.Node) bool {
	mark := node.FirstChild
	return node.DataAtom == atom.A && mark != nil && mark == node.LastChild &&
		(mark.Data == "¶" || mark.Data == "#" || mark.Data == "§")
}

func copyAttributes(twin, node *html.Node, base *url.URL) {
	for _, a := range node.Attr {
		if !usefulAttributes[a.Key] {
			continue
		}
		switch a.Key {
		case "href":
			a.Val = absolute(a.Val, base)
		case "src":
			continue
		}
		twin.Attr = append(twin.Attr, a)
	}
	if node.DataAtom == atom.Img {
		// An image that loads late has a placeholder in src.
		setAttr(
			twin,
			"src",
			absolute(cmp.Or(attr(node, "data-src"), attr(node, "data-lazy-src"), attr(node, "src")), base),
		)
	}
}

// absolute returns "" for an address that leads nowhere: a script, or inline data.
func absolute(address string, base *url.URL) string {
	address = strings.TrimSpace(address)
	if scheme, _, found := strings.Cut(
		address,
		":",
	); found &&
		(strings.EqualFold(scheme, "data") || strings.EqualFold(scheme, "javascript")) {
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

func flatText(root *html.Node) string {
	var text strings.Builder
	text.WriteByte(' ')
	walk(root, func(node *html.Node) bool {
		if node.Type == html.TextNode {
			text.WriteString(node.Data)
		} else if blocks[node.DataAtom] || node.DataAtom == atom.Br {
			text.WriteByte(' ')
		}
		return !unseen[node.DataAtom] && !isHidden(node)
	})
	return text.String() + " "
}
