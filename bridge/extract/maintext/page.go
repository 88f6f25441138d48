// Package maintext tells a page's main content from its menus, banners and other boilerplate, with a small model.
//
// A page is split into blocks of text. Linear models score the words of each block and of its markup. Boosted trees
// then judge each block from those scores and its place in the page. scripts/maintext trains the model, and
// docs/performance.md has its scores.
//
// The model was trained on the development split of WCXB: Murrough Foley, "WCXB: A Multi-Type Web Content Extraction
// Benchmark", 2026, under CC BY 4.0.
package maintext

import (
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Hints are what a page says about itself outside its visible content.
type Hints struct {
	// Address may be nil.
	Address            *url.URL
	Title, Description string
	// Declarations are texts that name the kind of page, such as its JSON-LD types, its og:type and its body's classes.
	Declarations []string
	// Embedded is the text that the page's JSON-LD has, such as a product's description.
	Embedded string
}

// Page is a page that has been split into blocks.
type Page struct {
	Blocks []*Block

	hints Hints
	// elements are in document order, so each comes after its parent. The first is the root.
	elements []*element
	// heading is the index of the block that is most likely the page's title, or -1.
	heading int
}

// Block is a run of text that is kept or dropped as a whole: a paragraph, a heading, a list item, a row or the like.
type Block struct {
	// Texts are its text nodes.
	Texts []*html.Node

	// element is the innermost element that has all of the block.
	element *element
	counts  textCounts
	// words are the hashes of its words. innerWords are those of the markup inside it.
	words, innerWords []Token
	// start is the length of all the text before it.
	start int
}

// Node returns the innermost element that has all of the block.
func (b *Block) Node() *html.Node { return b.element.node }

// Length returns the number of the block's characters other than white space. A CJK character counts as three.
func (b *Block) Length() int { return b.counts.length }

// element is an element of the page, with the sums over all that it contains.
type element struct {
	node   *html.Node
	parent *element
	index  int
	depth  int
	// group is the nearest ancestor that has more blocks than this element, or nil.
	group *element
	// Its blocks are Page.Blocks[firstBlock:endBlock].
	firstBlock, endBlock int
	counts               textCounts
	images               int
	// regions are the kinds of region that it is, or is inside.
	regions regionSet
	// words are those of its tag, classes, ID, role and itemprop.
	words []Token
	// shape identifies its tag and first class, and path those of its nearest ancestors too.
	shape, path Token
	// twins counts its parent's children that have its shape, itself included. mostTwins is the largest such count
	// among it and its ancestors.
	twins, mostTwins int
}

func (e *element) blockCount() int { return e.endBlock - e.firstBlock }

// Split divides a tree of visible content into blocks. It does not change the tree.
func Split(root *html.Node, hints Hints) *Page {
	s := splitter{page: &Page{hints: hints}, wordsByClass: map[string][]Token{}}
	s.visitElement(root, nil, false)
	s.page.link()
	s.page.heading = s.page.findHeading()
	return s.page
}

type splitter struct {
	page *Page
	// open is the block that the next text joins, or nil.
	open *Block
	// breaks counts the line breaks since the last text.
	breaks int
	length int
	// wordsByClass saves splitting a class attribute again, since pages repeat them.
	wordsByClass map[string][]Token
}

// visitElement adds an element and its content. Inside a whole unit, such as a code block, no new block begins.
func (s *splitter) visitElement(node *html.Node, parent *element, isInUnit bool) {
	el := &element{node: node, parent: parent, index: len(s.page.elements), firstBlock: -1}
	if parent != nil {
		el.depth = parent.depth + 1
		el.regions = parent.regions
	}
	el.regions |= regionsOf(node)
	s.describeMarkup(el)
	s.page.elements = append(s.page.elements, el)

	isBoundary := !isInUnit && (IsBlock(node) || node.DataAtom == atom.Button)
	if isBoundary {
		s.open = nil
	}
	isInUnit = isInUnit || node.DataAtom == atom.Pre || isDataRow(node)
	for child := node.FirstChild; child != nil; child = child.NextSibling {
		switch {
		case child.Type == html.TextNode:
			s.addText(child, el)
		case child.DataAtom == atom.Br:
			s.breaks++
			if s.breaks > 1 && !isInUnit {
				s.open = nil
			}
		case child.DataAtom == atom.Img:
			el.images++
		case child.FirstChild != nil || IsBlock(child):
			s.visitElement(child, el, isInUnit)
		}
	}
	if isBoundary {
		s.open = nil
	}
	if parent != nil {
		parent.absorb(el)
	}
}

// absorb adds a child's blocks and counts to the element's.
func (e *element) absorb(child *element) {
	e.images += child.images
	if child.firstBlock < 0 {
		return
	}
	e.counts.add(child.counts)
	if e.firstBlock < 0 {
		e.firstBlock = child.firstBlock
	}
	e.endBlock = child.endBlock
}

func (s *splitter) addText(node *html.Node, parent *element) {
	if strings.TrimSpace(node.Data) == "" {
		return
	}
	s.breaks = 0
	if s.open == nil {
		s.open = &Block{element: parent, start: s.length}
		s.page.Blocks = append(s.page.Blocks, s.open)
	}
	block := s.open
	block.Texts = append(block.Texts, node)
	if block.element != parent {
		for _, el := range []*element{block.element, parent} {
			if len(block.innerWords) < maxInnerWords {
				block.innerWords = append(block.innerWords, el.words...)
			}
		}
		block.element = commonAncestor(block.element, parent)
	}
	var counts textCounts
	counts, block.words = scanText(node.Data, block.words)
	counts.noteRegions(parent.regions)
	block.counts.add(counts)
	parent.counts.add(counts)
	s.length += counts.length
	if parent.firstBlock < 0 {
		parent.firstBlock = len(s.page.Blocks) - 1
	}
	parent.endBlock = len(s.page.Blocks)
}

const maxInnerWords = 16

func commonAncestor(a, b *element) *element {
	for a != b {
		if a.depth > b.depth {
			a = a.parent
		} else {
			b = b.parent
		}
	}
	return a
}

// link drops the elements without text, and gives the others what depends on their siblings and ancestors.
func (p *Page) link() {
	type place struct {
		parent *element
		shape  Token
	}
	twins := map[place]int{}
	withText := p.elements[:1]
	for _, el := range p.elements[1:] {
		if el.firstBlock >= 0 {
			el.index = len(withText)
			withText = append(withText, el)
			twins[place{el.parent, el.shape}]++
		}
	}
	p.elements = withText
	for _, el := range p.elements[1:] {
		parent := el.parent
		el.twins = twins[place{parent, el.shape}]
		el.mostTwins = parent.mostTwins
		if el.blockCount() > 1 {
			el.mostTwins = max(el.mostTwins, el.twins)
		}
		el.group = parent.group
		if parent.blockCount() > el.blockCount() {
			el.group = parent
		}
		el.path = el.shape.with(parent.shape)
		if parent.parent != nil {
			el.path = el.path.with(parent.parent.shape)
		}
	}
}

// TitleBlock returns the index of the block that is most likely the page's title, or -1.
func (p *Page) TitleBlock() int { return p.heading }

// HasOnlyNavigation reports whether the page has no text besides its title, its menus and the labels of its forms.
func (p *Page) HasOnlyNavigation() bool {
	for _, block := range p.Blocks {
		regions := block.element.regions
		isLabel := regions.has(inForm|inButton|inH1) && block.counts.length < minProseLength
		if !isLabel && !regions.has(inNav|inHeader|inFooter|inDialog) {
			return false
		}
	}
	// Some pages leave a header open by mistake, or put all of their content in a form.
	counts := p.elements[0].counts
	return counts.prose < maxNavigationProse && counts.length-counts.linked < 2*maxNavigationProse
}

// maxNavigationProse allows for a copyright notice and a cookie banner.
const maxNavigationProse = 400

// findHeading returns the index of the block that is most like the page's title, preferring an h1, or -1.
func (p *Page) findHeading() int {
	title := wordSetOf(p.hints.Title)
	best, bestScore := -1, float32(0.5)
	for i, block := range p.Blocks {
		regions := block.element.regions
		if !regions.has(inHeading) {
			continue
		}
		score := title.shareOf(block.words) * min(1, float32(len(block.words))/4)
		if regions.has(inH1) {
			score += 0.7
		}
		if regions.has(inLink) || regions.has(inNav) {
			score -= 0.15
		}
		if score > bestScore {
			best, bestScore = i, score
		}
	}
	return best
}
