package view

import (
	"context"
	"math"
	"slices"

	protocol "github.com/chromedp/cdproto/cdp"

	"gateway/bridge/match"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
)

// Query says which elements are wanted. script/view/search.ts reads it.
type Query struct {
	Role     string `json:"role,omitempty"`
	Name     string `json:"name,omitempty"`
	Exact    bool   `json:"exact,omitempty"`
	Contains string `json:"contains,omitempty"`
	Regex    string `json:"regex,omitempty"`
	Within   string `json:"within,omitempty"`
	Tag      string `json:"tag,omitempty"`
	Selector string `json:"selector,omitempty"`
	OnScreen bool   `json:"onScreen,omitzero"`
	// Verb is the action that one element is wanted for. Then only those that fit it best match.
	Verb string `json:"verb,omitempty"`
	// Limit is the most to describe, or 0 for all.
	Limit int `json:"limit"`
}

// Element is the script's description of an element.
type Element struct {
	catalog.Mark
	Ref         int  `json:"ref"`
	OnScreen    bool `json:"onScreen"`
	ScrolledOut bool `json:"scrolledOut"`
	// Frame is set instead of the rest where a frame's matches belong.
	Frame protocol.FrameID `json:"frame"`

	Doc *page.Doc `json:"-"`
	// rank says how well it fits a query. The lowest is the best.
	rank int
}

// Matches is the result of a search.
type Matches struct {
	Elements []Element `json:"found"`
	Total    int       `json:"total"`
	// Hidden counts what matches the selector but does not show.
	Hidden int `json:"hidden"`
}

// Search looks in every frame that shows.
func (r *Reader) Search(ctx context.Context, query Query) (Matches, error) {
	top, err := r.Tab.Top(ctx)
	if err != nil {
		return Matches{}, err
	}
	var all Matches
	totals := map[int]int{}
	if err := r.searchIn(ctx, top, query, &all, totals); err != nil {
		return all, err
	}
	best := math.MaxInt
	for rank := range totals {
		best = min(best, rank)
	}
	matches := Matches{Total: totals[best], Hidden: all.Hidden}
	for _, element := range all.Elements {
		if element.rank == best && (query.Limit == 0 || len(matches.Elements) < query.Limit) {
			matches.Elements = append(matches.Elements, element)
		}
	}
	return matches, nil
}

func (r *Reader) searchIn(
	ctx context.Context,
	doc *page.Doc,
	query Query,
	all *Matches,
	totalByRank map[int]int,
) error {
	own, rank, err := bestIn(ctx, doc, leadQuery{Query: query})
	if err != nil {
		return err
	}
	all.Hidden += own.Hidden
	if own.Total > 0 {
		totalByRank[rank] += own.Total
	}
	for _, element := range own.Elements {
		if element.Frame == "" {
			element.Doc, element.rank = doc, rank
			all.Elements = append(all.Elements, element)
			continue
		}
		err := r.InFrame(ctx, element.Frame, func(ctx context.Context, inner *page.Doc) error {
			return r.searchIn(ctx, inner, query, all, totalByRank)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// leadQuery is a Query with what the matcher has made of an earlier answer.
type leadQuery struct {
	Query
	// Wanted are the leads whose elements are to be described.
	Wanted []match.Lead `json:"wanted,omitempty"`
	// Plain asks for plain text in place of controls.
	Plain bool `json:"plain,omitzero"`
}

// leadMatches is the script's answer. If it has several leads and none was asked for, its Elements are only frames.
type leadMatches struct {
	Matches
	Leads []match.Lead `json:"leads"`
}

// bestIn returns a document's frames, and those of its elements that fit a query best, with their rank.
// Most searches have one lead, and take one call.
func bestIn(ctx context.Context, doc *page.Doc, query leadQuery) (Matches, int, error) {
	answer, err := page.Read[leadMatches](ctx, doc, "search", query)
	if err != nil || len(answer.Leads) == 0 {
		return answer.Matches, 0, err
	}
	target := match.Named{Within: query.Within}
	if query.Verb != "" {
		target.Name = query.Name
	}
	best, rank := target.Best(answer.Leads)
	mayBePlainText := target.Name != "" && query.Selector == "" && !answer.Leads[0].Plain
	switch {
	case len(best) == 0 && mayBePlainText:
		query.Plain = true
		return bestIn(ctx, doc, query)
	case len(best) == 0:
		answer.Total = 0
		answer.Elements = slices.DeleteFunc(answer.Elements, func(e Element) bool { return e.Frame == "" })
	case len(answer.Leads) > 1:
		query.Wanted = best
		answer, err = page.Read[leadMatches](ctx, doc, "search", query)
	}
	return answer.Matches, rank, err
}

// Describe returns the details of the marks in some lines of the view.
func (r *Reader) Describe(ctx context.Context, lines []Line) ([]Element, error) {
	var elements []Element
	for start := 0; start < len(lines); {
		doc := lines[start].Doc
		refs := []int{}
		for ; start < len(lines) && lines[start].Doc == doc; start++ {
			refs = append(refs, page.Refs(lines[start].Text)...)
		}
		described, err := page.Call[[]Element](ctx, doc, "describeShown", refs)
		if err != nil {
			return nil, err
		}
		for _, element := range described {
			element.Doc = doc
			elements = append(elements, element)
		}
	}
	return elements, nil
}

// Marks numbers elements, and places them in the tab's viewport rather than their frames'.
func Marks(ctx context.Context, elements []Element) ([]catalog.Mark, error) {
	marks := make([]catalog.Mark, len(elements))
	placements := map[*page.Doc]Placement{}
	for i, element := range elements {
		placement, known := placements[element.Doc]
		if !known {
			var err error
			placement, err = PlacementOf(ctx, element.Doc)
			if err != nil {
				return nil, err
			}
			placements[element.Doc] = placement
		}
		mark := element.Mark
		mark.ID, mark.Line, mark.Label = page.Ref{
			Doc: element.Doc,
			ID:  element.Ref,
		}.Number(), element.Doc.Show(
			mark.Line,
		), mark.Name
		mark.Rect = placement.Rect(mark.Rect)
		mark.Center = catalog.Point{X: mark.Rect.X + mark.Rect.Width/2, Y: mark.Rect.Y + mark.Rect.Height/2}
		marks[i] = mark
	}
	return marks, nil
}
