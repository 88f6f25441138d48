package dom

import (
	"iter"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// Attr returns the value of the named attribute, or "".
func Attr(n *html.Node, name string) string {
	for _, attribute := range n.Attr {
		if attribute.Key == name {
			return attribute.Val
		}
	}
	return ""
}

// Has reports whether n has the named attribute.
func Has(n *html.Node, name string) bool {
	return slices.ContainsFunc(n.Attr, func(attribute html.Attribute) bool { return attribute.Key == name })
}

// Is reports whether n is an element with one of the given tags. n may be nil.
func Is(n *html.Node, tags ...string) bool {
	return n != nil && n.Type == html.ElementNode && slices.Contains(tags, n.Data)
}

// Tagged returns a predicate that matches elements with one of the given tags.
func Tagged(tags ...string) func(*html.Node) bool {
	return func(n *html.Node) bool { return Is(n, tags...) }
}

// HasRole reports whether the role attribute of n is one of the given roles.
func HasRole(n *html.Node, roles ...string) bool {
	return len(n.Attr) > 0 && slices.Contains(roles, Attr(n, "role"))
}

// Children yields the child elements of n.
func Children(n *html.Node) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) {
		for child := n.FirstChild; child != nil; child = child.NextSibling {
			if child.Type == html.ElementNode && !yield(child) {
				return
			}
		}
	}
}

// Walk calls visit for n and its descendant elements in document order. If visit returns false, Walk skips that
// element's descendants.
func Walk(n *html.Node, visit func(*html.Node) bool) {
	descend := n.Type == html.DocumentNode || (n.Type == html.ElementNode && visit(n))
	if !descend {
		return
	}
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		Walk(child, visit)
	}
}

// All returns the matching elements among n and its descendants, in document order.
func All(n *html.Node, matches func(*html.Node) bool) (found []*html.Node) {
	Walk(n, func(el *html.Node) bool {
		if matches(el) {
			found = append(found, el)
		}
		return true
	})
	return found
}

// First returns the first matching element among n and its descendants, or nil.
func First(n *html.Node, matches func(*html.Node) bool) (found *html.Node) {
	Walk(n, func(el *html.Node) bool {
		if found == nil && matches(el) {
			found = el
		}
		return found == nil
	})
	return found
}

// Closest returns the nearest matching element among n and its ancestors, or nil.
func Closest(n *html.Node, matches func(*html.Node) bool) *html.Node {
	for ; n != nil; n = n.Parent {
		if n.Type == html.ElementNode && matches(n) {
			return n
		}
	}
	return nil
}

// Contains reports whether inner is outer or a descendant of outer.
func Contains(outer, inner *html.Node) bool {
	for inner != nil && inner != outer {
		inner = inner.Parent
	}
	return inner != nil
}

// Describe returns a short CSS selector for an element: its tag with its ID, or else with its first two classes.
func Describe(n *html.Node) string {
	if id := Attr(n, "id"); id != "" {
		return n.Data + "#" + id
	}
	classes := strings.Fields(Attr(n, "class"))
	classes = classes[:min(len(classes), 2)]
	return strings.Join(append([]string{n.Data}, classes...), ".")
}
