package rows

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"gateway/bridge/extract/dom"
)

func kindOf(n *html.Node) string {
	class, _, _ := strings.Cut(strings.TrimSpace(dom.Attr(n, "class")), " ")
	return n.Data + "." + class
}

// skeleton says what an element is made of, whatever its own classes.
func skeleton(n *html.Node) (parts string) {
	for child := range dom.Children(n) {
		parts += " " + kindOf(child)
	}
	return parts
}

// withKin adds the siblings that are built like an item, and differ only in class, as sent and received messages do.
func withKin(items []*html.Node) (all []*html.Node) {
	isItem := map[*html.Node]bool{}
	skeletons := map[string]bool{}
	for _, item := range items {
		isItem[item], skeletons[item.Data+skeleton(item)] = true, item.FirstChild != nil && skeleton(item) != ""
	}
	done := map[*html.Node]bool{}
	for _, item := range items {
		if done[item.Parent] {
			continue
		}
		done[item.Parent] = true
		for sibling := range dom.Children(item.Parent) {
			if isItem[sibling] || skeletons[sibling.Data+skeleton(sibling)] {
				all = append(all, sibling)
			}
		}
	}
	return all
}

const mostParts = 4

// joinParts makes one element of a record that is several siblings, as a headline's row and its byline's are, or a term and its definition.
func joinParts(items []*html.Node) []*html.Node {
	siblings := slices.Collect(dom.Children(items[0].Parent))
	if len(items) < 3 || items[len(items)-1].Parent != items[0].Parent {
		return items
	}
	first := slices.Index(siblings, items[0])
	period := slices.Index(siblings, items[1]) - first
	for i, item := range items {
		if at := first + i*period; period < 2 || period > mostParts || at >= len(siblings) || siblings[at] != item {
			return items
		}
	}
	start := first
	for start > 0 && first-start < period-1 && kindOf(siblings[start-1]) == kindOf(siblings[start-1+period]) && skeleton(siblings[start-1]) == skeleton(siblings[start-1+period]) {
		start--
	}
	records := make([]*html.Node, len(items))
	for i := range records {
		at := start + i*period
		records[i] = siblings[at]
		for j := at + 1; j < min(at+period, len(siblings)) && kindOf(siblings[j]) == kindOf(siblings[start+j-at]); j++ {
			siblings[j].Parent.RemoveChild(siblings[j])
			records[i].AppendChild(siblings[j])
		}
	}
	return records
}
