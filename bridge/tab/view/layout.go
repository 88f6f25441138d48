package view

import (
	"slices"
	"strings"
)

// This file tells the parts around a page's content, which may be folded, from the content itself, which never is.

// layout is an excerpt with its units split into pieces.
type layout struct {
	excerpt
	// pieces holds the pieces of each unit.
	pieces [][]placedPiece
}

// placedPiece is a piece with its key and the index of its unit.
type placedPiece struct {
	piece
	key  string
	unit int
}

// newLayout splits an excerpt. Where a view wraps round to the top of the page, its parts are incomplete, so the layout
// ends there.
func newLayout(shown excerpt) *layout {
	if wrap := slices.IndexFunc(shown.units, func(u unit) bool { return u.Text == wrapUnit }); wrap >= 0 {
		shown = shown.upTo(wrap)
	}
	l := &layout{excerpt: shown, pieces: make([][]placedPiece, len(shown.units))}
	for i, u := range shown.units {
		for _, p := range piecesOf(u.Text) {
			l.pieces[i] = append(l.pieces[i], placedPiece{piece: p, key: p.sentKey(), unit: i})
		}
	}
	return l
}

func (l *layout) piecesIn(p part) []placedPiece { return slices.Concat(l.pieces[p.Start:p.End]...) }

func (l *layout) keys() map[string]bool {
	keys := map[string]bool{}
	for _, piece := range slices.Concat(l.pieces...) {
		keys[piece.key] = true
	}
	return keys
}

// isSurrounding reports whether a part's role says that it stands around the content.
func (p part) isSurrounding() bool {
	return p.is("banner", "navigation", "complementary", "contentinfo", "menubar")
}

func (l *layout) anyPart(test func(part) bool) bool { return slices.ContainsFunc(l.parts, test) }

// mayFold reports whether a part can be a header, a navigation, a sidebar or a footer, going by this page alone.
func (l *layout) mayFold(p part) bool {
	isInFrame := func(u unit) bool { return u.Doc.Parent() != nil }
	isContent := func(other part) bool {
		isWithinArticle := other.is("article") && other.contains(p)
		return isWithinArticle || (other.is("main", "dialog", "alertdialog") && other.overlaps(p))
	}
	if l.anyPart(isContent) || slices.ContainsFunc(l.units[p.Start:p.End], isInFrame) {
		return false
	}
	return p.isSurrounding() || l.looksLikeNavigation(p)
}

// looksLikeNavigation reports whether a part is mostly links and buttons, and is neither a form nor a table.
func (l *layout) looksLikeNavigation(p part) bool {
	holdsData := func(other part) bool { return other.is("table", "grid", "treegrid", "article") && other.overlaps(p) }
	landmarkUnits := 0
	for _, inner := range l.parts {
		if inner.isSurrounding() && p.contains(inner) {
			landmarkUnits += inner.size()
		}
	}
	// A mere wrapper of landmarks gives way to them, since they have better names.
	if landmarkUnits*2 > p.size() || l.anyPart(holdsData) {
		return false
	}
	pieces := l.piecesIn(p)
	marks, fields := 0, 0
	for _, piece := range pieces {
		if piece.isField() {
			fields++
		} else if piece.ref != 0 {
			marks++
		}
	}
	// One field may be the site's search.
	return fields <= 1 && marks >= minNavigationMarks && marks*2 > len(pieces)
}

const minNavigationMarks = 3

// mustShow reports whether a piece of a folded part is shown even though the caller has read it. An alert is news each
// time. So may be any plain text of a part that only looks like a navigation.
func (l *layout) mustShow(p part, piece placedPiece) bool {
	line := l.units[piece.unit].Text
	isLive := strings.HasPrefix(line, "alert: ") || strings.HasPrefix(line, "status: ")
	isInAlert := l.anyPart(func(other part) bool { return other.is("alert") && other.has(piece.unit) })
	isPlainText := piece.ref == 0 && headingLevel(line) == 0
	return isLive || isInAlert || (isPlainText && !p.isSurrounding())
}

// contentFinder locates the content of a page that has no main landmark, by comparing it with another page of the site.
type contentFinder struct {
	*layout
	other sentPage
	// anchor is the index of a unit that is certainly content, or -1. It is the highest heading that the other page
	// does not have, or else the longest such unit.
	anchor int
}

func newContentFinder(l *layout, other sentPage) contentFinder {
	f := contentFinder{layout: l, other: other, anchor: -1}
	bestRank := 0
	for i, u := range l.units {
		if !f.isOwn(i) {
			continue
		}
		rank := min(len(u.Text), headingRank-1)
		if level := headingLevel(u.Text); level > 0 {
			rank = headingRank + maxHeadingLevel - min(level, maxHeadingLevel)
		}
		if rank > bestRank {
			f.anchor, bestRank = i, rank
		}
	}
	return f
}

const (
	// headingRank puts any heading above any other unit in the choice of an anchor.
	headingRank     = 10000
	maxHeadingLevel = 6
	// maxUnitsBeforeHeading is how many units, such as breadcrumbs, the content may have before its heading.
	maxUnitsBeforeHeading = 2
	// minContentUnits tells a block that holds the content from one that only holds its heading and subheading.
	minContentUnits = 3
)

// isOwn reports whether a unit is outside the landmarks, and is mostly absent from the other page.
func (f contentFinder) isOwn(index int) bool {
	inLandmark := f.anyPart(func(p part) bool { return p.isSurrounding() && p.has(index) })
	return !inLandmark && !f.isShared(f.pieces[index])
}

func (f contentFinder) isShared(pieces []placedPiece) bool {
	shared := 0
	for _, piece := range pieces {
		if f.other.keys[piece.key] {
			shared++
		}
	}
	return shared*2 > len(pieces)
}

func (f contentFinder) hasOwnUnits(start, end int) bool {
	for i := start; i < end; i++ {
		if f.isOwn(i) {
			return true
		}
	}
	return false
}

// isOutsideContent reports whether a part without a landmark's role is on the other page too, and stands before the
// content, beside it, or at the end of the page. A list that two searches have both found is none of these.
func (f contentFinder) isOutsideContent(p part) bool {
	if f.anchor < 0 || p.has(f.anchor) || !f.isShared(f.piecesIn(p)) {
		return false
	}
	sharesBlockWithAnchor := f.anyPart(func(block part) bool {
		beginsAtAnchor := block.Start > 0 && block.has(f.anchor) && f.anchor-block.Start <= maxUnitsBeforeHeading
		return beginsAtAnchor && block.size() >= minContentUnits && block.contains(p)
	})
	switch {
	case p.End <= f.anchor:
		return p.Beside || !f.hasOwnHeading(p.Start)
	case p.Beside && !f.anyPart(func(column part) bool { return column.Beside && column.has(f.anchor) }):
		return true
	default:
		return !sharesBlockWithAnchor && f.hasOwnUnits(f.anchor+1, p.Start) && !f.hasOwnUnits(p.End, len(f.units))
	}
}

// hasOwnHeading reports whether one of the first count units is a heading of this page alone.
func (f contentFinder) hasOwnHeading(count int) bool {
	for i, u := range f.units[:count] {
		if headingLevel(u.Text) > 0 && f.isOwn(i) {
			return true
		}
	}
	return false
}
