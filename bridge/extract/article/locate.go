package article

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// This file decides which elements hold the article. Readability is the algorithm of Firefox's reader view, and
// "chosen" maps each element to the length of the text under it that Readability has picked (see readability.go).

// wrapperTags lists the elements that only group other content.
var wrapperTags = tagSet("div section article header form")

// locate moves the article out of page into a new div, and returns that div. It starts from Readability's choice,
// unless the page's own markup points to something better.
func locate(page *html.Node) *html.Node {
	measured := measure(page)
	chosen := chosenText(page)
	core := commonAncestor(page, chosen)
	declared := declaredBody(page, measured)
	main := findFirst(page, isMain)
	// Readability has picked less than an article, and none of it from the page's main element.
	missedMain := measured[main].text > 0 && chosen[main] == 0 && chosen[page] < articleLength
	switch {
	case declared != nil && prefersDeclared(declared, core, measured, chosen):
		core = declared
	case missedMain:
		core = main
	default:
		dropUnchosen(core, measured, chosen)
	}
	dropUnchosenClutter(core, measured, chosen)
	body := element(atom.Div)
	for _, part := range withOtherParts(expandToDocument(core, measured), measured) {
		body.AppendChild(detach(part))
	}
	return body
}

// commonAncestor returns the deepest element that contains all the chosen text, or page if no text was chosen.
func commonAncestor(page *html.Node, chosen map[*html.Node]int) *html.Node {
	holder := page
	walk(page, func(node *html.Node) bool {
		holdsAll := chosen[page] > 0 && chosen[node] == chosen[page]
		if holdsAll {
			holder = node
		}
		return holdsAll
	})
	return holder
}

// dropUnchosen removes the boxes in core that Readability left out. It keeps the content that Readability is known to
// undervalue: code, tables, quotations and the sections of a manual.
func dropUnchosen(core *html.Node, measured statsByNode, chosen map[*html.Node]int) {
	isPlainSection := isSection(core) && measured[core].images == 0
	if chosen[core] == 0 || measured[core].isManual() || isPlainSection {
		return
	}
	walk(core, func(node *html.Node) bool {
		if chosen[node] > 0 {
			return true
		}
		s := measured[node]
		// A box groups several blocks, or has an image.
		isBox := wrapperTags[node.DataAtom] && (s.blocks > 1 || s.images > 0)
		hasUnlinkedText := s.text-s.linked >= labelLength
		if isBox && hasUnlinkedText && !s.hasRichContent() && !isSection(node) {
			detach(node)
		}
		return false
	})
}

// dropUnchosenClutter removes long elements, such as galleries, whose class suggests clutter and of whose text
// Readability has picked under a tenth. It keeps code and tables, and does nothing if Readability has picked less than
// an article.
func dropUnchosenClutter(core *html.Node, measured statsByNode, chosen map[*html.Node]int) {
	if chosen[core] < articleLength {
		return
	}
	walk(core, func(node *html.Node) bool {
		s := measured[node]
		mostlyUnchosen := 10*chosen[node] < s.text
		if mostlyUnchosen && s.text > articleLength && s.code+s.tables == 0 && categoryOf(node) != 0 {
			detach(node)
			return false
		}
		return true
	})
}

// declaredBody returns the longest element that the page's microdata marks as articleBody, or nil. Elements with no
// more than a paragraph of prose do not count.
func declaredBody(page *html.Node, measured statsByNode) (longest *html.Node) {
	maxProse := paragraphLength
	for node := range page.Descendants() {
		if strings.Contains(attr(node, "itemprop"), "articleBody") && measured[node].prose > maxProse {
			longest = node
			maxProse = measured[node].prose
		}
	}
	return longest
}

// prefersDeclared reports whether the declared body is a better article than core, which Readability chose.
func prefersDeclared(declared, core *html.Node, measured statsByNode, chosen map[*html.Node]int) bool {
	if contains(core, declared) && chosen[declared] > 0 {
		// The declared body is a tighter fit if it has most of the chosen text.
		return core != declared && 2*chosen[declared] > chosen[core]
	}
	if contains(declared, core) {
		// Assume that Readability has missed a part of the article if the declared body has over 1.5 times the prose.
		return 2*measured[declared].prose > 3*measured[core].prose
	}
	return true
}
