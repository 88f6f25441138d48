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

// Query says which elements to search for. It is Query in script/view/search.ts.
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
	// Verb is the action for which a single element is wanted. If it is set, only the best-fitting elements match.
	Verb string `json:"verb,omitempty"`
	// Option is the option that the action select is to choose.
	Option string `json:"option,omitempty"`
	// Offered limits the selector's matches to those in a widget that shows, and that no dialog covers.
	Offered bool `json:"offered,omitempty"`
	// Counts is set if the caller picks among the matches by position, so that the script must prefer none of them.
	Counts bool `json:"counts,omitzero"`
	// Limit is the most elements to describe, or 0 for all.
	Limit int `json:"limit"`
}

// Element is the page script's description of an element. Its Mark has no number yet, and its Rect is relative to its
// own frame. Marks completes both.
type Element struct {
	catalog.Mark
	Ref      int  `json:"ref"`
	OnScreen bool `json:"onScreen"`
	// ScrolledOut is true if the element is outside the visible part of a scrolling area that contains it.
	ScrolledOut bool `json:"scrolledOut"`
	// Section is the nearest heading above the element. It is set only where elements must be told apart.
	Section string `json:"section"`
	// Behind and Scopes are as in match.FoundElement. A search sets them only for a frame's placeholder.
	Behind bool     `json:"behind"`
	Scopes []string `json:"scopes"`
	// IsNew, Contested and Inert are set in a search for an action. See Standing in script/view/search.ts.
	IsNew     bool `json:"isNew"`
	Contested bool `json:"contested"`
	Inert     bool `json:"inert"`
	// Frame is set, instead of the other fields, on the placeholder that stands where a frame's matches belong.
	Frame protocol.FrameID `json:"frame"`

	Doc *page.Doc `json:"-"`
	// rank says how well the element fits the query. Lower is better.
	rank int
	// leads are the best leads of the element's document. One of them is the element's own.
	leads []match.FoundElement
}

func (e Element) ref() page.Ref { return page.Ref{Doc: e.Doc, ID: e.Ref} }

func (e Element) isFramePlaceholder() bool { return e.Frame != "" }

// Matches is the result of a search.
type Matches struct {
	// Elements holds the first matches in reading order, up to the query's limit.
	Elements []Element `json:"found"`
	// Total counts all the matches.
	Total int `json:"total"`
	// Hidden counts the elements that match the selector but are not visible.
	Hidden int `json:"hidden"`
}

// Search returns the elements that fit a query best, from the top document and every visible frame.
func (r *Reader) Search(ctx context.Context, query Query) (Matches, error) {
	top, err := r.Tab.Top(ctx)
	if err != nil {
		return Matches{}, err
	}
	s := search{reader: r, query: query, totalByRank: map[int]int{}}
	first := scriptQuery{Query: query}
	if query.Verb != "" {
		first.PlainName = match.PlainName(query.Name)
	}
	if err := s.addDoc(ctx, top, first); err != nil {
		return s.all, err
	}
	return s.best(), nil
}

// search collects the matches of all documents. Each document gives only its own best matches, which have one rank.
type search struct {
	reader      *Reader
	query       Query
	all         Matches
	totalByRank map[int]int
}

// addDoc adds the matches of a document and of its frames, in reading order.
func (s *search) addDoc(ctx context.Context, doc *page.Doc, query scriptQuery) error {
	matches, rank, err := bestIn(ctx, doc, query)
	if err != nil {
		return err
	}
	s.all.Hidden += matches.Hidden
	if matches.Total > 0 {
		s.totalByRank[rank] += matches.Total
	}
	for _, element := range matches.Elements {
		if element.isFramePlaceholder() {
			addFrame := func(ctx context.Context, frame *page.Doc) error {
				return s.addDoc(ctx, frame, query.inFrame(element))
			}
			if err := s.reader.InFrame(ctx, element.Frame, addFrame); err != nil {
				return err
			}
			continue
		}
		element.Doc = doc
		element.rank = rank
		element.leads = matches.Leads
		s.all.Elements = append(s.all.Elements, element)
	}
	return nil
}

// best returns the collected matches that have the best rank.
func (s *search) best() Matches {
	bestRank := math.MaxInt
	for rank := range s.totalByRank {
		bestRank = min(bestRank, rank)
	}
	best := Matches{Total: s.totalByRank[bestRank], Hidden: s.all.Hidden}
	for _, element := range s.all.Elements {
		hasRoom := s.query.Limit == 0 || len(best.Elements) < s.query.Limit
		if element.rank == bestRank && hasRoom {
			best.Elements = append(best.Elements, element)
		}
	}
	return best
}

// scriptQuery is a Query plus the matcher's decision on the script's previous answer. The script finds the elements
// that may match, and sums them up as "leads": the names and surrounding texts by which package match ranks the
// elements.
type scriptQuery struct {
	Query
	// Wanted holds the leads whose elements the script should describe.
	Wanted []match.FoundElement `json:"wanted,omitempty"`
	// Plain makes the script search plain text instead of controls.
	Plain bool `json:"plain,omitzero"`
	// PlainName is the name of an action's target without a label's marks.
	PlainName string `json:"plainName,omitempty"`
	// Behind is set in a frame that a modal dialog covers.
	Behind bool `json:"behind,omitzero"`
}

// inFrame returns the query for the frame that a placeholder stands for. If the frame itself is within the query's
// scope, so is everything in it.
func (q scriptQuery) inFrame(placeholder Element) scriptQuery {
	q.Behind = placeholder.Behind
	if (match.NamedTarget{Within: q.Within}).IsWithin(placeholder.Scopes) {
		q.Within = ""
	}
	return q
}

// scriptMatches is the script's answer to a scriptQuery. If there are several leads and the query wanted none of them,
// Elements holds only frame placeholders.
type scriptMatches struct {
	Matches
	Leads []match.FoundElement `json:"leads"`
}

// bestIn returns the elements of one document that fit a query best, with their rank, and the document's frame
// placeholders. Most searches find a single lead, and so take a single call.
func bestIn(ctx context.Context, doc *page.Doc, query scriptQuery) (scriptMatches, int, error) {
	answer, err := page.Read[scriptMatches](ctx, doc, "search", query)
	if err != nil || len(answer.Leads) == 0 {
		return answer, 0, err
	}
	target := match.NamedTarget{Within: query.Within}
	if query.Verb != "" {
		target.Name = query.Name
	}
	best, rank := target.Best(answer.Leads)
	mayBePlainText := target.Name != "" && query.Selector == "" && !answer.Leads[0].PlainText
	switch {
	case len(best) == 0 && mayBePlainText:
		query.Plain = true
		return bestIn(ctx, doc, query)
	case len(best) == 0:
		answer.Total = 0
		answer.Elements = slices.DeleteFunc(answer.Elements, func(e Element) bool { return !e.isFramePlaceholder() })
	case len(answer.Leads) > 1:
		query.Wanted = best
		answer, err = page.Read[scriptMatches](ctx, doc, "search", query)
	}
	return answer, rank, err
}

// Describe returns the elements of the marks in some lines of the view. It makes one call for each run of lines from
// the same document.
func (r *Reader) Describe(ctx context.Context, lines []Line) ([]Element, error) {
	var elements []Element
	for len(lines) > 0 {
		doc := lines[0].Doc
		refs := []int{}
		for len(lines) > 0 && lines[0].Doc == doc {
			refs = append(refs, page.Refs(lines[0].Text)...)
			lines = lines[1:]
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

// Marks turns elements into marks for the caller: it gives them numbers, and positions in the tab's viewport.
func Marks(ctx context.Context, elements []Element) ([]catalog.Mark, error) {
	marks := make([]catalog.Mark, len(elements))
	placements := map[*page.Doc]Placement{}
	for i, element := range elements {
		if _, known := placements[element.Doc]; !known {
			placement, err := PlacementOf(ctx, element.Doc)
			if err != nil {
				return nil, err
			}
			placements[element.Doc] = placement
		}
		mark := element.Mark
		mark.ID = element.ref().Number()
		mark.Line = element.Doc.Render(mark.Line)
		mark.Label = mark.Name
		mark.Rect = placements[element.Doc].Rect(mark.Rect)
		mark.Center = catalog.Point{X: mark.Rect.X + mark.Rect.Width/2, Y: mark.Rect.Y + mark.Rect.Height/2}
		marks[i] = mark
	}
	return marks, nil
}
