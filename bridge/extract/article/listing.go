package article

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"gateway/bridge/extract/maintext"
	"gateway/bridge/extract/prices"
	"gateway/libs/catalog"
)

// This file finds the items of a listing, each with its link.

const (
	minItemCount = 2
	// minOfferCount is the least number of priced items that are taken for a shop's list.
	minOfferCount = 4
)

// item is an item that has been found, before the tree is cut.
type item struct {
	node *html.Node
	// title is the index of the block with the item's title.
	title int
	catalog.ListEntry
}

func isLinkToPage(node *html.Node) bool {
	href := attr(node, "href")
	return node.DataAtom == atom.A && href != "" && href[0] != '#'
}

// findItems returns the items of a listing. It sees that each keeps its title, and that a list of which most is main
// text loses none of its items.
func (s *selection) findItems() []item {
	units := s.findUnits(isLinkToPage, minItemCount)
	type tally struct{ all, main int }
	byList := map[*html.Node]tally{}
	for _, u := range units {
		sums := byList[u.node.Parent]
		byList[u.node.Parent] = tally{sums.all + 1, sums.main + min(1, u.mainLength)}
	}
	isCommon := commonLabels(units)
	var items []item
	end := 0
	for _, u := range units {
		list := byList[u.node.Parent]
		isNested := u.firstBlock < end
		if isNested || (u.mainLength == 0 && 2*list.main < list.all) {
			continue
		}
		end = u.endBlock
		found := s.readItem(u, isCommon)
		s.IsMain[found.title] = true
		items = append(items, found)
	}
	return items
}

// findOtherOffers returns the items with a price and a link that are not among the known items. The model can prefer a
// shop's description of a category to the products in it.
func (s *selection) findOtherOffers(known []item) []catalog.ListEntry {
	priced := *s
	priced.IsMain = make([]bool, len(s.Blocks))
	isOutside := func(node *html.Node) bool { return hasTag(node, atom.Nav, atom.Footer, atom.Aside, atom.Dialog) }
	walk(s.root, func(node *html.Node) bool {
		if index, isInBlock := s.blockOf[node]; isInBlock && s.Blocks[index].Texts[0] == node {
			block := s.Blocks[index]
			priced.IsMain[index] = block.Length() <= sentenceLength && prices.First(blockLine(block)) != ""
		}
		return !isOutside(node)
	})
	isListed := map[string]bool{}
	for _, it := range known {
		isListed[it.URL] = true
	}
	var offers []catalog.ListEntry
	units := priced.findUnits(isLinkToPage, minOfferCount)
	isCommon := commonLabels(units)
	for _, u := range units {
		hasMainText := slices.Contains(s.IsMain[u.firstBlock:u.endBlock], true)
		if u.mainLength == 0 || hasMainText {
			continue
		}
		if offer := s.readItem(u, isCommon); !isListed[offer.URL] {
			isListed[offer.URL] = true
			offer.Text = writeText(u.node)
			offers = append(offers, offer.ListEntry)
		}
	}
	return offers
}

// listOfEntries returns a list that has each entry's title as a link, and the rest of its text.
func listOfEntries(entries []catalog.ListEntry) *html.Node {
	list := element(atom.Ul)
	for _, entry := range entries {
		link := element(atom.A, textNode(entry.Title))
		setAttr(link, "href", entry.URL)
		rest := strings.Replace(collapseSpace(entry.Text), entry.Title, "", 1)
		list.AppendChild(element(atom.Li, link, textNode(" "+rest)))
	}
	return list
}

// commonLabels returns the texts of headings and links that a quarter or more of the items share, such as "Sale" or
// "View details".
func commonLabels(units []*unit) map[string]bool {
	counts := map[string]int{}
	for _, u := range units {
		own := map[string]bool{}
		for node := range u.node.Descendants() {
			if headingTags[node.DataAtom] || isLinkToPage(node) {
				own[oneLine(node)] = true
			}
		}
		for text := range own {
			counts[text]++
		}
	}
	isCommon := map[string]bool{}
	for text, count := range counts {
		isCommon[text] = count > 1 && 4*count >= len(units)
	}
	return isCommon
}

// readItem takes an item's first heading for its title, or else its longest link, or else its likeliest block. A common
// label is no title.
func (s *selection) readItem(u *unit, isCommon map[string]bool) item {
	var heading, longestLink *html.Node
	longest := 0
	for _, node := range append([]*html.Node{u.node}, slices.Collect(u.node.Descendants())...) {
		if (headingTags[node.DataAtom] || isLinkToPage(node)) && isCommon[oneLine(node)] {
			continue
		}
		if heading == nil && headingTags[node.DataAtom] && findFirst(node, isWords) != nil {
			heading = node
		}
		if isLinkToPage(node) {
			if length := textLength(writeText(node)); length > longest {
				longestLink, longest = node, length
			}
		}
	}
	title := cmp.Or(heading, longestLink, u.node)
	link := u.key
	if inside := findFirst(title, isLinkToPage); inside != nil && title != u.node {
		link = inside
	} else if around := linkAround(title); around != nil {
		link = around
	}
	found := item{node: u.node, ListEntry: catalog.ListEntry{Title: oneLine(title), URL: attr(link, "href")}}
	found.title, _ = s.blockAt(title)
	// A link around a whole card has more than the title.
	if heading == nil && findFirst(title, maintext.IsBlock) != nil {
		for i := found.title; i < u.endBlock; i++ {
			if contains(title, s.Blocks[i].Texts[0]) && s.Probabilities[i] > s.Probabilities[found.title]+0.1 {
				found.title = i
			}
		}
		found.Title = blockLine(s.Blocks[found.title])
	}
	return found
}

// linkAround returns the link that a node is, or is inside, or nil.
func linkAround(node *html.Node) *html.Node {
	for node != nil && !isLinkToPage(node) {
		node = node.Parent
	}
	return node
}

func blockLine(block *maintext.Block) string {
	var parts []string
	for _, text := range block.Texts {
		parts = append(parts, text.Data)
	}
	return collapseSpace(strings.Join(parts, " "))
}

// finishItems reads the items' texts from the tree, which has been cut, and makes each title a link. Markdown has no
// link around several blocks, and a card's link may have been cut with its picture.
func (s *selection) finishItems(items []item) []catalog.ListEntry {
	var entries []catalog.ListEntry
	for _, it := range items {
		it.Text = writeText(it.node)
		entries = append(entries, it.ListEntry)
		texts := s.Blocks[it.title].Texts
		if card := linkAround(texts[0]); card != nil && findFirst(card, maintext.IsBlock) != nil {
			rename(card, atom.Div)
		}
		if !slices.ContainsFunc(texts, func(text *html.Node) bool { return linkAround(text) != nil }) {
			longest := slices.MaxFunc(texts, func(a, b *html.Node) int { return len(a.Data) - len(b.Data) })
			link := element(atom.A)
			setAttr(link, "href", it.URL)
			longest.Parent.InsertBefore(link, longest)
			link.AppendChild(detach(longest))
		}
	}
	return entries
}
