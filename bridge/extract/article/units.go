package article

import (
	"math"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"gateway/bridge/extract/maintext"
)

// This file finds the units that a page repeats, such as the posts of a thread or the items of a listing.

// selection is a page with the model's verdict on its blocks, which the page's structure may then correct.
type selection struct {
	*Source
	maintext.Verdict
	// blockOf gives the index of the block that each text node is in.
	blockOf map[*html.Node]int
}

func newSelection(source *Source, verdict maintext.Verdict) *selection {
	s := &selection{Source: source, Verdict: verdict, blockOf: map[*html.Node]int{}}
	for i, block := range source.Blocks {
		for _, text := range block.Texts {
			s.blockOf[text] = i
		}
	}
	return s
}

// blockAt returns the index of the first block at or under a node, and false if there is none.
func (s *selection) blockAt(node *html.Node) (int, bool) {
	if !isText(node) {
		node = findFirst(node, isWords)
	}
	index, exists := s.blockOf[node]
	return index, exists
}

// unit is an element that may be one post or one item.
type unit struct {
	node *html.Node
	// key is the first element in it that every such unit has: an author's name, or a link.
	key *html.Node
	// Its blocks are those from firstBlock up to endBlock. mainLength is the length of the main ones.
	firstBlock, endBlock, mainLength int
}

// shapeOf returns the same text for elements that a page's template has made for the same purpose.
func shapeOf(node *html.Node) string {
	own := func(n *html.Node) string {
		firstClass, _, _ := strings.Cut(strings.TrimSpace(attr(n, "class")), " ")
		return n.Data + "." + strings.TrimRight(firstClass, "0123456789")
	}
	shape := own(node)
	if strings.HasSuffix(shape, ".") && node.Parent != nil {
		return own(node.Parent) + " " + shape
	}
	return shape
}

// unitFinder groups the elements that have a key by their shape.
type unitFinder struct {
	*selection
	isKey   func(*html.Node) bool
	byShape map[string][]*unit
	// shapes lists the shapes in the order in which their first elements end, so inner ones come before outer ones.
	shapes []string
}

func (f *unitFinder) visit(node *html.Node) unit {
	found := unit{node: node, firstBlock: -1}
	if index, isInBlock := f.blockOf[node]; isInBlock {
		found.firstBlock, found.endBlock = index, index+1
		if f.IsMain[index] {
			found.mainLength = textLength(node.Data)
		}
		return found
	}
	if node.Type == html.ElementNode && f.isKey(node) {
		found.key = node
	}
	for child := range node.ChildNodes() {
		inner := f.visit(child)
		if found.key == nil {
			found.key = inner.key
		}
		if found.firstBlock < 0 {
			found.firstBlock = inner.firstBlock
		}
		found.endBlock = max(found.endBlock, inner.endBlock)
		found.mainLength += inner.mainLength
	}
	if found.key != nil && found.firstBlock >= 0 {
		f.add(found)
	}
	return found
}

func (f *unitFinder) add(found unit) {
	shape := shapeOf(found.node)
	units := f.byShape[shape]
	if units == nil {
		f.shapes = append(f.shapes, shape)
	}
	// A wrapper with the shape and the key of a unit inside it is not another unit.
	for i := len(units) - 1; i >= 0 && units[i].firstBlock >= found.firstBlock; i-- {
		if units[i].key == found.key {
			return
		}
	}
	f.byShape[shape] = append(units, &found)
}

// findUnits returns the repeated elements that have a key, and between them most of the main text. Units without main
// text are included. It returns nil if the page has fewer than minCount with main text.
func (s *selection) findUnits(isKey func(*html.Node) bool, minCount int) []*unit {
	f := unitFinder{selection: s, isKey: isKey, byShape: map[string][]*unit{}}
	total := f.visit(s.root).mainLength
	var best []*unit
	bestScore := 0.0
	for _, shape := range f.shapes {
		count, length := 0, 0
		for _, u := range f.byShape[shape] {
			count += min(1, u.mainLength)
			length += u.mainLength
		}
		// Many units with a part of the text each are better than a few sections with all of it.
		share := min(1, float64(length)/float64(max(1, total)))
		score := share * math.Sqrt(float64(count))
		if count >= minCount && share >= minUnitShare && score > bestScore {
			best, bestScore = f.byShape[shape], score
		}
	}
	slices.SortStableFunc(best, func(a, b *unit) int { return a.firstBlock - b.firstBlock })
	return best
}

// minUnitShare is the least share of the main text that a page's units have.
const minUnitShare = 0.2
