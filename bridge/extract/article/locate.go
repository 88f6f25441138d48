package article

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var wrappers = set(atom.Div, atom.Section, atom.Article, atom.Header, atom.Form)

// locate takes the article out of page.
func locate(page *html.Node) *html.Node {
	all := measure(page)
	chosen := chosenText(page)
	core := holderOf(page, chosen)
	if marked := markedBody(page, all); marked != nil && overrules(marked, core, all, chosen) {
		core = marked
	} else if main := first(page, isMain); all[main].text > 0 && chosen[main] == 0 && chosen[page] < substantial {
		core = main
	} else {
		dropUnchosen(core, all, chosen)
	}
	dropUnchosenFurniture(core, all, chosen)
	body := element(atom.Div)
	for _, part := range withOtherParts(wholeDocument(core, all), all) {
		body.AppendChild(detach(part))
	}
	return body
}

// holderOf returns the deepest element that holds all the chosen text.
func holderOf(page *html.Node, chosen map[*html.Node]int) *html.Node {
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

// dropUnchosen removes the boxes that Readability left out, unless they hold what it is known to undervalue.
func dropUnchosen(core *html.Node, all sizes, chosen map[*html.Node]int) {
	if chosen[core] == 0 || all[core].code > 1 || isSection(core) && all[core].images == 0 {
		return
	}
	walk(core, func(node *html.Node) bool {
		s := all[node]
		if wrappers[node.DataAtom] && chosen[node] == 0 && s.text-s.linked >= sentence/2 &&
			s.code+s.tables+s.quotes == 0 && !isSection(node) && (s.blocks > 1 || s.images > 0) {
			detach(node)
			return false
		}
		return chosen[node] > 0
	})
}

// dropUnchosenFurniture removes a gallery or the like, however long, if its name and Readability both rule it out.
func dropUnchosenFurniture(core *html.Node, all sizes, chosen map[*html.Node]int) {
	if chosen[core] < substantial {
		return
	}
	walk(core, func(node *html.Node) bool {
		if s := all[node]; 10*chosen[node] < s.text && s.text > substantial && s.code+s.tables == 0 &&
			kindOf(node) != 0 {
			detach(node)
			return false
		}
		return true
	})
}

// markedBody returns the longest element that the page declares to be an article's body.
func markedBody(page *html.Node, all sizes) (marked *html.Node) {
	walk(page, func(node *html.Node) bool {
		if strings.Contains(attr(node, "itemprop"), "articleBody") &&
			all[node].prose > max(all[marked].prose, paragraph) {
			marked = node
		}
		return true
	})
	return marked
}

// overrules reports whether Readability missed the marked body, or took only a part of it.
func overrules(marked, core *html.Node, all sizes, chosen map[*html.Node]int) bool {
	if contains(core, marked) && chosen[marked] > 0 {
		return core != marked && 2*chosen[marked] > chosen[core]
	}
	return !contains(marked, core) || 2*all[marked].prose > 3*all[core].prose
}
