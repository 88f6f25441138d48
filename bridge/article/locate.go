package article

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var (
	// fragments are parts of a text, never the whole of one.
	fragments = set(atom.P, atom.Pre, atom.Code, atom.Blockquote, atom.Ul, atom.Ol, atom.Li, atom.Dl, atom.Dd,
		atom.Table, atom.Tbody, atom.Tr)
	wrappers = set(atom.Div, atom.Section, atom.Article, atom.Header, atom.Form)
)

// locate takes the article out of page.
func locate(page *html.Node) *html.Node {
	all, chosen := measure(page), chosenText(page)
	core := holderOf(page, chosen)
	if marked := markedBody(page, all); marked != nil && overrules(marked, core, all, chosen) {
		core = marked
	} else {
		dropUnchosen(core, all, chosen)
	}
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
	if chosen[core] == 0 || all[core].code > 1 {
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

// markedBody returns the longest element that the page declares to be an article's body.
func markedBody(page *html.Node, all sizes) (marked *html.Node) {
	walk(page, func(node *html.Node) bool {
		if strings.Contains(attr(node, "itemprop"), "articleBody") && all[node].prose > max(all[marked].prose, paragraph) {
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

// wholeDocument climbs from a list, a table or one section of a manual to the text that it is part of.
func wholeDocument(core *html.Node, all sizes) *html.Node {
	whole := core
	for node := core; node.Parent != nil && node.DataAtom != atom.Article && !isMain(node); node = node.Parent {
		added := all[node.Parent].text - all[node].text
		if 2*(all[node.Parent].linked-all[node].linked) > added && all[node.Parent].code == all[node].code {
			break
		}
		if node == whole && fragments[node.DataAtom] || isAmongSections(node) || all[node.Parent].code > all[node].code {
			whole = node.Parent
		}
	}
	return whole
}

func isMain(node *html.Node) bool { return node.DataAtom == atom.Main || attr(node, "role") == "main" }

// isSection reports whether node opens with a subheading that is not a link to another page.
func isSection(node *html.Node) bool {
	opening := first(node, func(n *html.Node) bool {
		return headings[n.DataAtom] || n.Type == html.TextNode && strings.TrimSpace(n.Data) != ""
	})
	return opening != nil && headings[opening.DataAtom] && opening.DataAtom != atom.H1 &&
		(node.DataAtom == atom.Section || strings.Contains(attr(node, "class"), "sect")) && first(opening, leadsAway) == nil
}

func leadsAway(node *html.Node) bool {
	return attr(node, "href") != "" && !strings.Contains(attr(node, "href"), "#")
}

func isAmongSections(node *html.Node) bool {
	if !isSection(node) {
		return false
	}
	for sibling := range node.Parent.ChildNodes() {
		if sibling != node && isAlike(sibling, node) && isSection(sibling) {
			return true
		}
	}
	return false
}

func isAlike(a, b *html.Node) bool { return a.Data == b.Data && attr(a, "class") == attr(b, "class") }

// withOtherParts finds the rest of an article that advertisements or pictures have cut into like boxes.
func withOtherParts(core *html.Node, all sizes) []*html.Node {
	const maxLevels = 4
	var path []*html.Node
	named := false
	for node := core; node.Parent != nil && node.DataAtom != atom.Article && len(path) < maxLevels; node = node.Parent {
		path = slices.Insert(path, 0, node)
		named = named || attr(node, "class") != ""
		if parts := follow(node.Parent, path, all); named && len(parts) > 1 && slices.Contains(parts, core) {
			return parts
		}
	}
	return []*html.Node{core}
}

// follow returns the boxes of prose that are reached from parent through elements like those of path.
func follow(parent *html.Node, path []*html.Node, all sizes) (parts []*html.Node) {
	for child := range parent.ChildNodes() {
		switch s := all[child]; {
		case !isAlike(child, path[0]):
		case len(path) > 1:
			parts = append(parts, follow(child, path[1:], all)...)
		case child == path[0] || s.prose >= sentence && s.linkShare() < 0.3 && s.h1s == 0 && hasParagraph(child):
			parts = append(parts, child)
		}
	}
	return parts
}

func hasParagraph(node *html.Node) bool {
	for child := range node.ChildNodes() {
		if child.DataAtom == atom.P || child.Type == html.TextNode && textLength(child.Data) >= sentence {
			return true
		}
	}
	return false
}
