package view

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"gateway/bridge/tab/page"
)

// part is a block of the page that has whole lines of the view to itself: Part in script/view/parts.ts.
type part struct {
	doc *page.Doc
	// ID identifies the block's element in doc.
	ID int `json:"id"`
	// Role is "" unless the block is a landmark, a dialog, a table or a group of controls.
	Role string `json:"role"`
	Name string `json:"name"`
	// Start is the index of the part's first line or unit, and End the index after its last.
	Start int `json:"start"`
	End   int `json:"end"`
	// Cut is true if the reading covers only some of the block.
	Cut bool `json:"cut"`
	// Floats is true if the block is positioned outside the flow, as a popup is.
	Floats bool `json:"floats"`
	// Beside is true for a narrow column to one side of the page.
	Beside bool `json:"beside"`
}

func (p part) size() int                   { return p.End - p.Start }
func (p part) has(index int) bool          { return p.Start <= index && index < p.End }
func (p part) contains(other part) bool    { return p.Start <= other.Start && other.End <= p.End }
func (p part) overlaps(other part) bool    { return p.Start < other.End && other.Start < p.End }
func (p part) is(roles ...string) bool     { return slices.Contains(roles, p.Role) }
func (p part) sameElement(other part) bool { return p.doc == other.doc && p.ID == other.ID }

// addParts adds a document's parts. starts holds the index in g.units of each unit of the document that was gathered.
func (g *gatherer) addParts(doc *page.Doc, parts []part, starts []int) {
	for _, p := range parts {
		if p.Start >= len(starts) {
			continue
		}
		p.doc = doc
		p.Start = starts[p.Start]
		p.Cut = p.Cut || p.End > len(starts)
		if p.End < len(starts) {
			p.End = starts[p.End]
		} else {
			p.End = len(g.units)
		}
		g.parts = append(g.parts, p)
	}
}

// outerFirst returns parts in reading order, with each part before those inside it. The parts must be in the order in
// which they end.
func outerFirst(parts []part) []part {
	parts = slices.Clone(parts)
	slices.Reverse(parts)
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	return parts
}

// partsByLine returns the parts with indexes into g.lines, where a unit may take several lines.
func (g *gatherer) partsByLine() []part {
	firstLine := make([]int, len(g.units)+1)
	for i, u := range g.units {
		firstLine[i+1] = firstLine[i] + 1 + strings.Count(u.Text, "\n")
	}
	parts := outerFirst(g.parts)
	for i, p := range parts {
		parts[i].Start = firstLine[p.Start]
		parts[i].End = firstLine[p.End]
	}
	return parts
}

// excerpt is the beginning of a view, with the parts that it has, outer ones first.
type excerpt struct {
	units []unit
	parts []part
	// source is the reading that has these units and more. It is set only for a view that has been cut at its budget.
	source *gatherer
}

// excerpt returns the first units of g with their parts.
func (g *gatherer) excerpt(shown []unit) excerpt {
	return excerpt{units: shown, parts: outerFirst(g.parts)}.upTo(len(shown))
}

// upTo returns the first count units. The parts that go on after those are cut.
func (e excerpt) upTo(count int) excerpt {
	shorter := excerpt{units: e.units[:count]}
	for _, p := range e.parts {
		if p.Start < count {
			p.Cut = p.Cut || p.End > count
			p.End = min(p.End, count)
			shorter.parts = append(shorter.parts, p)
		}
	}
	return shorter
}

// partMarks returns a mark in script text for each of some parts of a document's latest reading. A part that has
// gone from the page has "". No call is made if there are no parts.
func partMarks(ctx context.Context, parts ...part) ([]string, error) {
	if len(parts) == 0 {
		return nil, nil
	}
	ids := make([]int, len(parts))
	for i, p := range parts {
		ids[i] = p.ID
	}
	return page.Read[[]string](ctx, parts[0].doc, "partMarks", ids)
}

// wayToOpen returns the words that tell the caller how to read a folded part, given its mark in script text.
func wayToOpen(doc *page.Doc, mark string) string {
	number := page.Ref{Doc: doc, ID: page.Refs(mark)[0]}.Number()
	return "observe with region " + strconv.Itoa(number)
}
