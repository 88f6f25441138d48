package view

import (
	"cmp"
	"context"
	"math"
	"strconv"
	"unicode/utf8"

	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// This file answers the observe tool. gather.go collects the view's units (lines or blocks) from all frames, and
// paging.go decides how many of them fit. "Room" is a number of characters that a reply still has for the view.

const (
	// footerRoom is the part of a budget that is reserved for the last line, which says that there is more.
	footerRoom = 56
	// minRoom is how many characters of the view a reply may have however small the budget is. Paging would otherwise
	// never end.
	minRoom = 40
	// unlimitedRoom is the room of a request without a budget.
	unlimitedRoom = math.MaxInt
	// maxOffset caps a numeric cursor, so that the sums in which it is used cannot overflow.
	maxOffset = math.MaxInt32 / 4
)

// Request says which part of the view to read.
type Request struct {
	// Form is one of the observe tool's forms. If it is empty, the form is the cursor's, or else markdown.
	Form string
	// Budget is the most characters to return, and Limit the most lines. 0 means no limit.
	Budget, Limit int
	// Cursor is the NextCursor of an earlier reading, or a number of characters to skip from the top of the page.
	// Without a cursor, a page that is over the budget is read from where it is scrolled to.
	Cursor string
	// Region restricts the view to one element, if its Doc is not nil.
	Region page.Ref
	// OnScreen restricts the view to the viewport.
	OnScreen bool
}

// Observe returns as much of the view as the request allows, with a cursor to the rest. It also returns the lines that
// the reading was rendered from. If one reply holds the whole page as markdown, that is saved as a revision.
func (r *Reader) Observe(ctx context.Context, request Request) (*catalog.ViewPart, []Line, error) {
	reading, shown, err := r.observe(ctx, request)
	if err != nil {
		return nil, nil, err
	}
	r.rememberOnceSent(ctx, reading, shown)
	return reading, linesOf(shown.units), nil
}

// observe is Observe for a caller that decides itself what counts as sent.
func (r *Reader) observe(ctx context.Context, request Request) (*catalog.ViewPart, excerpt, error) {
	header, facts, err := r.Page(ctx)
	if err != nil {
		return nil, excerpt{}, err
	}
	start, offset, err := r.startOf(ctx, request)
	if err != nil {
		return nil, excerpt{}, err
	}
	isFirstPage := request.Cursor == ""
	opensWholeView := isFirstPage && request.Region.Doc == nil
	reading := &catalog.ViewPart{Page: header, As: start.form}
	if opensWholeView && start.form != "text" {
		reading.PageTools = r.pageToolsWithin(request.Budget)
	}
	p := pager{tab: r.Tab, room: unlimitedRoom, maxLines: request.Limit}
	if request.Budget > 0 {
		p.room = request.Budget - utf8.RuneCountInString(reading.Printed()) - 1
	}

	size := sizeToGather(request, p.room, start.unitOffset+offset)
	g, err := r.gather(ctx, start, size, isFirstPage && request.Budget > 0)
	if err != nil {
		return nil, excerpt{}, err
	}
	defer r.addPictures(reading, g)
	if opensWholeView {
		reading.Gate = r.noteGate(g)
		if reading.Gate != nil && request.Budget > 0 {
			p.room -= len(reading.Gate.Line()) + 1
		}
	}
	if isFirstPage && g.startsMidPage && p.fits(g) {
		// The whole page fits, so it is given in its natural order instead.
		g, err = r.gather(ctx, start, size, false)
		if err != nil {
			return nil, excerpt{}, err
		}
	}
	if isFirstPage && g.startsMidPage {
		start.moreAbove = true
	}
	if offset > 0 {
		// The parts count their units from the top of the page.
		g.parts = nil
	}
	p.trimStart(g, &start, offset)
	reading.Offset = start.offset

	if !p.fits(g) {
		shown, err := r.fillPartialReading(ctx, reading, p, g, start)
		part := g.excerpt(shown)
		part.source = g
		return reading, part, err
	}
	reading.Body = render(g.units)
	reading.Total = start.offset + utf8.RuneCountInString(reading.Body)
	isDefaultScope := start.scope == scope{doc: start.doc, form: "markdown"}
	if isFirstPage && isDefaultScope {
		reading.Revision = r.saveRevision(facts, g.lines()).Revision
	}
	return reading, g.excerpt(g.units), nil
}

// startOf returns the position to read from. For a numeric cursor, that is the top of the page, and offset is the
// number of characters to skip.
func (r *Reader) startOf(ctx context.Context, request Request) (start cursor, offset int, err error) {
	offset, err = strconv.Atoi(cmp.Or(request.Cursor, "0"))
	isNumeric := err == nil && offset >= 0
	if !isNumeric {
		start, err = r.findCursor(request)
		return start, 0, err
	}
	start.scope = scope{
		doc:      request.Region.Doc,
		form:     cmp.Or(request.Form, "markdown"),
		region:   request.Region.ID,
		onScreen: request.OnScreen,
	}
	start.isNumeric = offset > 0
	if start.doc == nil {
		start.doc, err = r.Tab.Top(ctx)
	}
	return start, min(offset, maxOffset), err
}

// findCursor returns the cursor that the request names, provided that it is for the requested form.
func (r *Reader) findCursor(request Request) (cursor, error) {
	found, err := r.cursors.find(request.Cursor)
	if err != nil {
		return cursor{}, err
	}
	if request.Form != "" && request.Form != found.form {
		const wrongForm = "cursor %s is for the %s form, not %s"
		return cursor{}, problem.New(problem.BadRequest, wrongForm, found.name, found.form, request.Form).
			Try("leave the form out")
	}
	return found, nil
}

// pageToolsWithin returns the page's WebMCP tools, unless listing them would take more than half of the budget.
func (r *Reader) pageToolsWithin(budget int) []catalog.PageTool {
	if r.PageTools == nil {
		return nil
	}
	tools := r.PageTools()
	if budget > 0 && len(catalog.ListPageTools(tools)) > budget/2 {
		return nil
	}
	return tools
}

// sizeToGather returns about how many characters to ask the script for, or 0 for all. skipped is the number of
// characters at the start that will not be shown.
func sizeToGather(request Request, room, skipped int) int {
	switch {
	case request.Budget != 0:
		return max(room, minRoom) + skipped
	case request.Limit > 0:
		// This size covers the whole view, as 0 would. But the script can make a cursor only after a reading that was
		// given a size.
		return math.MaxInt32
	default:
		return 0
	}
}

// viewRequest is the argument of the script's view method: ViewRequest in script/view/view.ts.
type viewRequest struct {
	Form       string `json:"form"`
	Limit      int    `json:"limit"`
	Depth      int    `json:"depth"`
	FromScroll bool   `json:"fromScroll"`
	OnScreen   bool   `json:"onScreen"`
	Region     int    `json:"region"`
	Pin        int    `json:"pin"`
}

// gather reads about size characters of the view from start, or all of the view if size is 0. With fromScroll, the
// reading begins at the scroll position, runs to the end, and continues from the top.
func (r *Reader) gather(ctx context.Context, start cursor, size int, fromScroll bool) (*gatherer, error) {
	read := func(ctx context.Context, doc *page.Doc, at nesting) (docView, error) {
		request := viewRequest{
			Form:       start.form,
			Limit:      size,
			Depth:      at.indent,
			FromScroll: fromScroll,
			OnScreen:   start.onScreen,
		}
		if at.level == 0 {
			request.Region = start.region
		}
		if at.resumed && at.level < len(start.pins) {
			request.Pin = start.pins[at.level]
		}
		return page.ReadView[docView](ctx, doc, request)
	}
	if hasText(start.form) && start.doc.IsPDF() {
		read = r.pdfOr(read, start, size)
	}
	g := &gatherer{tab: r.Tab, read: read, targetSize: size, cursorLevel: len(start.pins) - 1}
	return g, g.gather(ctx, start.doc)
}

// fillPartialReading gives the reading the part of g that fits, and a cursor to the rest. It returns the units shown.
func (r *Reader) fillPartialReading(
	ctx context.Context,
	reading *catalog.ViewPart,
	p pager,
	g *gatherer,
	start cursor,
) ([]unit, error) {
	p.room = max(p.room-footerRoom, minRoom)
	split := p.split(g.units)
	shown := split.shown()
	reading.Body = render(split.whole) + split.next.Doc.Render(split.fragment)

	// A single mark that is too long for a page cannot be cut, so its fragment is the entire unit.
	fragmentIsWhole := split.fragment != "" && split.fragment == split.next.Text
	isLastUnit := len(split.whole) == len(g.units)-1 && !g.incomplete
	if fragmentIsWhole && isLastUnit {
		reading.Body += "\n"
		return shown, nil
	}

	pins, err := split.next.position.pin(ctx)
	if err != nil {
		return nil, err
	}
	next := cursor{
		scope:      start.scope,
		pins:       pins,
		isInScript: !g.isPDF,
		unitOffset: len(split.fragment),
		offset:     start.offset + utf8.RuneCountInString(reading.Body),
		moreAbove:  start.moreAbove && !split.wrapped,
	}
	if len(split.whole) == 0 {
		// This reply ends in the same unit in which it began.
		next.unitOffset += start.unitOffset
	}
	reading.NextCursor = new(r.cursors.add(reading.TabID, next))
	reading.Truncated = true
	reading.MoreAbove = next.moreAbove
	return shown, nil
}
