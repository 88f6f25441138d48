package rows

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"gateway/bridge/extract/dom"
)

// This file completes a list's items with their siblings: items that the grouping missed, and further parts of an item.

// tagAndClass returns an element's tag and first class, as in "div.card".
func tagAndClass(n *html.Node) string {
	class, _, _ := strings.Cut(strings.TrimSpace(dom.Attr(n, "class")), " ")
	return n.Data + "." + class
}

// childSignature lists the tagAndClass of each child element. Elements with equal signatures have the same structure.
func childSignature(n *html.Node) string {
	var signature strings.Builder
	for child := range dom.Children(n) {
		signature.WriteString(" " + tagAndClass(child))
	}
	return signature.String()
}

// withSimilarSiblings returns the items together with the siblings that have the same tag and structure as an item.
// Such siblings differ only in their own class, as the sent and received messages of a chat do.
func withSimilarSiblings(items []*html.Node) (all []*html.Node) {
	isItem := map[*html.Node]bool{}
	itemStructures := map[string]bool{}
	for _, item := range items {
		isItem[item] = true
		if signature := childSignature(item); signature != "" {
			itemStructures[item.Data+signature] = true
		}
	}
	visitedParents := map[*html.Node]bool{}
	for _, item := range items {
		if visitedParents[item.Parent] {
			continue
		}
		visitedParents[item.Parent] = true
		for sibling := range dom.Children(item.Parent) {
			if isItem[sibling] || itemStructures[sibling.Data+childSignature(sibling)] {
				all = append(all, sibling)
			}
		}
	}
	return all
}

// maxRecordParts is the largest number of consecutive siblings that can form one record.
const maxRecordParts = 4

// mergeRecordParts handles lists in which a record is several consecutive siblings, such as a dt and its dd, or a
// headline's row and its byline's row. If three or more items recur at a fixed interval of 2 to maxRecordParts
// siblings, it moves the parts of each record into the record's first part, and returns those first parts. Otherwise it
// returns items unchanged.
func mergeRecordParts(items []*html.Node) []*html.Node {
	if len(items) < 3 || items[len(items)-1].Parent != items[0].Parent {
		return items
	}
	siblings := slices.Collect(dom.Children(items[0].Parent))
	first := slices.Index(siblings, items[0])
	period := slices.Index(siblings, items[1]) - first
	if period < 2 || period > maxRecordParts {
		return items
	}
	for i, item := range items {
		at := first + i*period
		if at >= len(siblings) || siblings[at] != item {
			return items
		}
	}

	// The items may be a later part of their records, so go back over the siblings that recur at the same interval.
	start := first
	for start > 0 && first-start < period-1 && sameStructure(siblings[start-1], siblings[start-1+period]) {
		start--
	}
	records := make([]*html.Node, len(items))
	for i := range records {
		at := start + i*period
		records[i] = siblings[at]
		for offset := 1; offset < period && at+offset < len(siblings); offset++ {
			part := siblings[at+offset]
			if tagAndClass(part) != tagAndClass(siblings[start+offset]) {
				break
			}
			part.Parent.RemoveChild(part)
			records[i].AppendChild(part)
		}
	}
	return records
}

func sameStructure(a, b *html.Node) bool {
	return tagAndClass(a) == tagAndClass(b) && childSignature(a) == childSignature(b)
}
