package view

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	footerRoom = 56
	// However small the budget, a page of the view has some of it, or paging would never end.
	leastRoom = 40
)

// Request says what to read.
type Request struct {
	// Form is one of observe's, or "" for markdown or the cursor's.
	Form string
	// Budget is in characters and Limit in lines; 0 means all.
	Budget, Limit int
	Cursor        string
	// Region is the element to read alone, if its Doc is set.
	Region   page.Ref
	OnScreen bool
}

// Observe returns a budget's worth of the view, and the lines that it was made of.
func (r *Reader) Observe(ctx context.Context, request Request) (*catalog.Reading, []Line, error) {
	about, facts, err := r.Page(ctx)
	if err != nil {
		return nil, nil, err
	}
	from, skip, err := r.startOf(ctx, request)
	if err != nil {
		return nil, nil, err
	}
	reading := &catalog.Reading{Page: about, As: from.form}
	if r.PageTools != nil && request.Cursor == "" && request.Region.Doc == nil && from.form != "text" {
		reading.PageTools = r.PageTools()
		if request.Budget > 0 && len(catalog.ListPageTools(reading.PageTools)) > request.Budget/2 {
			reading.PageTools = nil
		}
	}
	room := math.MaxInt
	if request.Budget > 0 {
		room = request.Budget - utf8.RuneCountInString(reading.Printed()) - 1
	}
	wanted := max(room, leastRoom) + from.within + skip
	if request.Budget == 0 {
		wanted = 0
		if request.Limit > 0 {
			wanted = math.MaxInt32
		}
	}
	fresh := request.Cursor == ""
	g, err := r.gather(ctx, from, wanted, fresh && request.Budget > 0)
	if err != nil {
		return nil, nil, err
	}
	if fresh && request.Region.Doc == nil {
		reading.Gate = r.noteGate(g)
		if reading.Gate != nil && request.Budget > 0 {
			room -= len(reading.Gate.Line()) + 1
		}
	}
	if fresh && g.rotated && r.fits(g, room, request.Limit) {
		g, err = r.gather(ctx, from, wanted, false)
		if err != nil {
			return nil, nil, err
		}
	}
	from.moreAbove = from.moreAbove || fresh && g.rotated
	r.trimStart(g, &from, skip)

	reading.Offset = from.shown
	if r.fits(g, room, request.Limit) {
		reading.Body = show(g.units)
		reading.Total = from.shown + utf8.RuneCountInString(reading.Body)
		if from.scope == (scope{doc: from.doc, form: "markdown"}) && fresh {
			reading.Revision = r.record(facts, g.lines()).Revision
		}
		return reading, linesOf(g.units), nil
	}
	shown, err := r.cut(ctx, g, from, reading, max(room-footerRoom, leastRoom), request.Limit)
	return reading, linesOf(shown), err
}

// startOf returns where to read from, and for a numeric cursor how many characters to pass over.
func (r *Reader) startOf(ctx context.Context, request Request) (from cursor, skip int, err error) {
	skip, notNumber := strconv.Atoi(cmp.Or(request.Cursor, "0"))
	if notNumber != nil || skip < 0 {
		from, err = r.cursors.find(request.Cursor)
		if err == nil && request.Form != "" && request.Form != from.form {
			err = problem.New(problem.BadRequest, "cursor %s is for the %s form, not %s", from.name, from.form, request.Form).
				Try("leave the form out")
		}
		return from, 0, err
	}
	from.scope = scope{
		doc:      request.Region.Doc,
		form:     cmp.Or(request.Form, "markdown"),
		region:   request.Region.ID,
		onScreen: request.OnScreen,
	}
	if from.doc == nil {
		from.doc, err = r.Tab.Top(ctx)
	}
	return from, min(skip, math.MaxInt32/4), err
}

func (r *Reader) gather(ctx context.Context, from cursor, limit int, fromScroll bool) (*gatherer, error) {
	g := &gatherer{tab: r.Tab, enough: limit, resumeLevels: len(from.pins) - 1}
	g.ask = func(ctx context.Context, doc *page.Doc, level, depth int, resumed bool) (share, error) {
		request := map[string]any{
			"form":       from.form,
			"limit":      limit,
			"depth":      depth,
			"fromScroll": fromScroll,
			"onScreen":   from.onScreen,
			"region":     0,
			"pin":        0,
		}
		if level == 0 {
			request["region"] = from.region
		}
		if resumed && level < len(from.pins) {
			request["pin"] = from.pins[level]
		}
		return page.Read[share](ctx, doc, "view", request)
	}
	return g, g.gather(ctx, from.doc)
}

// trimStart drops what earlier pages gave of the first unit, or the characters that a numeric cursor passes over.
func (r *Reader) trimStart(g *gatherer, from *cursor, skip int) {
	if len(g.units) > 0 && from.within > 0 {
		first := &g.units[0]
		from.within = safeCut(first.Text, min(from.within, len(first.Text)))
		first.Text = first.Text[from.within:]
	}
	for ruler := r.Tab.Ruler(); len(g.units) > 0 && from.shown < skip; g.units = g.units[1:] {
		from.shown += ruler.Width(g.units[0].Doc, g.units[0].Text) + 1
	}
}

func (r *Reader) fits(g *gatherer, room, limit int) bool {
	if g.cut || limit > 0 && len(g.units) > limit {
		return false
	}
	if room == math.MaxInt {
		return true
	}
	ruler := r.Tab.Ruler()
	for _, u := range g.units {
		room -= ruler.Width(u.Doc, u.Text) + 1
		if room < 0 {
			return false
		}
	}
	return true
}

// cut fills in the reading with the units that fit and a cursor to the rest, and returns those units.
func (r *Reader) cut(
	ctx context.Context,
	g *gatherer,
	from cursor,
	reading *catalog.Reading,
	room, limit int,
) ([]unit, error) {
	next := cursor{scope: from.scope, moreAbove: from.moreAbove}
	ruler := r.Tab.Ruler()
	fullRoom := room
	// The last unit is never given, so that there is one to point at.
	count := 0
	for ; count < len(g.units)-1 && (limit == 0 || count < limit); count++ {
		u := g.units[count]
		if u.Text == wrapSign {
			if count > 0 {
				break
			}
			next.moreAbove = false
			continue
		}
		width := ruler.Width(u.Doc, u.Text) + 1
		if width > room {
			break
		}
		room -= width
	}
	shown := slices.Clone(g.units[:count])
	held := g.units[count]
	if count == 0 {
		next.within = from.within
	}
	part := ""
	if width := r.Tab.Ruler().
		Width(held.Doc, held.Text) +
		1; width > fullRoom && (limit == 0 || count < limit) &&
		room >= leastRoom {
		part = r.leadingPart(held.Line, room, shown)
		next.within += len(part)
	}
	reading.Body = show(shown) + held.Doc.Show(part)
	if part != "" {
		shown = append(shown, unit{Line: Line{held.Doc, part}})
	}
	if part == held.Text && part != "" && count == len(g.units)-1 && !g.cut {
		// It was one mark, too long to cut.
		reading.Body += "\n"
		return shown, nil
	}
	var err error
	next.pins, err = held.place.pin(ctx)
	if err != nil {
		return nil, err
	}
	next.shown = from.shown + utf8.RuneCountInString(reading.Body)
	reading.NextCursor = new(r.cursors.name(reading.TabID, next))
	reading.Truncated = true
	reading.MoreAbove = next.moreAbove
	return shown, nil
}

// leadingPart returns the start of a line that no page has room for: up to a line break or space if
// there is one, and never half a mark. It is empty only if something else is on the page.
func (r *Reader) leadingPart(line Line, room int, before []unit) string {
	text := line.Text
	end := safeCut(
		text,
		len(string([]rune(text[:min(len(text), room*utf8.UTFMax)] + strings.Repeat(" ", room))[:room])),
	)
	for end > 0 {
		ruler := r.Tab.Ruler()
		for _, u := range before {
			ruler.Width(u.Doc, u.Text)
		}
		over := ruler.Width(line.Doc, text[:end]) - room
		if over <= 0 {
			break
		}
		end = safeCut(text, end-over)
	}
	for _, edge := range []string{"\n", " "} {
		if at := safeCut(text, strings.LastIndex(text[:end], edge)+1); at > end/2 {
			return text[:at]
		}
	}
	if end == 0 && len(before) == 0 {
		return text[:page.MarkEnd(text)]
	}
	return text[:end]
}

// safeCut moves a cut back until it splits no character, no mark, and no escape from what it escapes.
func safeCut(text string, at int) int {
	if at >= len(text) {
		return len(text)
	}
	at = max(at, 0)
	for i := 0; i < at; i++ {
		if text[i] != '[' {
			continue
		}
		length := page.MarkEnd(text[i:])
		if i+length > at {
			return i
		}
		i += max(length-1, 0)
	}
	for at > 0 && (!utf8.RuneStart(text[at]) || text[at-1] == '\\' && text[at] == '[') {
		at--
	}
	return at
}

func show(units []unit) string {
	var body strings.Builder
	for _, u := range units {
		if u.Text != wrapSign {
			body.WriteString(u.Doc.Show(u.Text))
			body.WriteByte('\n')
		}
	}
	return body.String()
}

func linesOf(units []unit) []Line {
	lines := make([]Line, len(units))
	for i, u := range units {
		lines[i] = u.Line
	}
	return lines
}
