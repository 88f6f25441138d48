// Package dom gives a page, live or saved, as one HTML tree of what shows.
package dom

import (
	"iter"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// Page is a tree, and where its nodes came from.
type Page struct {
	// HasPassword is set for a live page with such a field, shown or not.
	HasPassword bool
	Root        *html.Node
	// Address is where it is from, or "". Base is what its links are relative to, or nil.
	Address string
	Base    *url.URL

	live []liveDoc
}

// Attr returns an attribute's value, or "".
func Attr(n *html.Node, name string) string {
	for _, attribute := range n.Attr {
		if attribute.Key == name {
			return attribute.Val
		}
	}
	return ""
}

// Has reports whether an element has an attribute.
func Has(n *html.Node, name string) bool {
	return slices.ContainsFunc(n.Attr, func(attribute html.Attribute) bool { return attribute.Key == name })
}

// Is reports whether a node is an element with one of some tags.
func Is(n *html.Node, tags ...string) bool {
	return n != nil && n.Type == html.ElementNode && slices.Contains(tags, n.Data)
}

// HasRole reports whether an element states one of some roles.
func HasRole(n *html.Node, roles ...string) bool {
	return len(n.Attr) > 0 && slices.Contains(roles, Attr(n, "role"))
}

// Children yields the elements directly inside n.
func Children(n *html.Node) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) {
		for child := n.FirstChild; child != nil; child = child.NextSibling {
			if child.Type == html.ElementNode && !yield(child) {
				return
			}
		}
	}
}

// Walk visits n and the elements in it, in order, and goes into those for which visit returns true.
func Walk(n *html.Node, visit func(*html.Node) bool) {
	if n.Type == html.DocumentNode || n.Type == html.ElementNode && visit(n) {
		for child := n.FirstChild; child != nil; child = child.NextSibling {
			Walk(child, visit)
		}
	}
}

// All returns the elements that pass a test, n included.
func All(n *html.Node, test func(*html.Node) bool) (found []*html.Node) {
	Walk(n, func(el *html.Node) bool {
		if test(el) {
			found = append(found, el)
		}
		return true
	})
	return found
}

// First returns the first element that passes a test, n included, or nil.
func First(n *html.Node, test func(*html.Node) bool) (found *html.Node) {
	Walk(n, func(el *html.Node) bool {
		if found == nil && test(el) {
			found = el
		}
		return found == nil
	})
	return found
}

// Closest returns the nearest of n and its ancestors that passes a test, or nil.
func Closest(n *html.Node, test func(*html.Node) bool) *html.Node {
	for n != nil && (n.Type != html.ElementNode || !test(n)) {
		n = n.Parent
	}
	return n
}

// Contains reports whether inner is outer or lies in it.
func Contains(outer, inner *html.Node) bool {
	for inner != nil && inner != outer {
		inner = inner.Parent
	}
	return inner != nil
}

// Tagged is a test for some tags.
func Tagged(tags ...string) func(*html.Node) bool {
	return func(n *html.Node) bool { return Is(n, tags...) }
}

var inline = map[string]bool{}

func init() {
	for tag := range strings.FieldsSeq("a abbr b bdi bdo cite code data del dfn em font i ins kbd label mark q s samp slot small span strike strong sub sup time tt u var wbr") {
		inline[tag] = true
	}
}

// Text returns the text in a node on one line.
func Text(n *html.Node) string { return TextWithout(n, nil) }

// TextWithout is like Text, but leaves out the elements that pass a test.
func TextWithout(n *html.Node, leave func(*html.Node) bool) string {
	var text strings.Builder
	var write func(*html.Node)
	write = func(n *html.Node) {
		switch {
		case n.Type == html.TextNode:
			text.WriteString(n.Data)
		case Is(n, "head") || leave != nil && n.Type == html.ElementNode && leave(n):
			return
		case Is(n, "sup") && endsInDigit(text.String()) && n.FirstChild != nil && endsInDigit(n.FirstChild.Data):
			// 19 with a raised 99 is not 1999.
			text.WriteByte('^')
		}
		apart := n.Type == html.ElementNode && !inline[n.Data]
		if apart {
			text.WriteByte(' ')
		}
		for child := n.FirstChild; child != nil; child = child.NextSibling {
			write(child)
		}
		if apart {
			text.WriteByte(' ')
		}
	}
	write(n)
	return strings.Join(strings.Fields(text.String()), " ")
}

func endsInDigit(text string) bool {
	return text != "" && strings.ContainsAny(text[len(text)-1:], "0123456789")
}

// Resolve makes a link absolute, if the page's address is known.
func (p *Page) Resolve(link string) string {
	link = strings.TrimSpace(link)
	if parsed, err := url.Parse(link); err == nil && p.Base != nil && link != "" {
		return p.Base.ResolveReference(parsed).String()
	}
	return link
}

// Title is that of the page.
func (p *Page) Title() string {
	if title := First(p.Root, Tagged("title")); title != nil {
		return Text(title)
	}
	return ""
}

// Matched returns the outermost of the elements that the caller's selector or mark named.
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

// Describe names an element as a selector would.
func Describe(n *html.Node) string {
	if id := Attr(n, "id"); id != "" {
		return n.Data + "#" + id
	}
	classes := strings.Fields(Attr(n, "class"))
	return strings.Join(append([]string{n.Data}, classes[:min(len(classes), 2)]...), ".")
}
