package view

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const maxCursors = 200

// cursor is the place in a view where the next reply begins. It points at a DOM node instead of counting characters, so
// that paging loses and repeats nothing when the page changes elsewhere.
type cursor struct {
	// name is the cursor as the caller sees it, such as "c1-4".
	name string
	scope
	// pins holds the script's handle for the place in each document on the way to the node, outermost first.
	pins []int
	// isInScript is true if there are pins, and they are not the index of a PDF's line.
	isInScript bool
	// unitOffset is how many bytes of the unit at that place earlier replies have given.
	unitOffset int
	// offset is how many characters of the view earlier replies have given.
	offset int
	// moreAbove is true if paging began below the top of the page, and has not yet wrapped around to the top.
	moreAbove bool
	// isNumeric is true if the reading begins at the top, and will skip a number of characters.
	isNumeric bool
}

// scope says what a view covers, and in which form.
type scope struct {
	doc  *page.Doc
	form string
	// region is the ref of the element that the view is restricted to, or 0.
	region   int
	onScreen bool
}

func (c cursor) samePlace(other cursor) bool {
	sameNode := c.scope == other.scope && slices.Equal(c.pins, other.pins)
	return sameNode && c.unitOffset == other.unitOffset && c.offset == other.offset
}

// cursorCache holds a tab's recent cursors, oldest first.
type cursorCache struct {
	cursors    []cursor
	lastNumber int
}

// add stores a cursor and returns its name. The same place always gets the same name, so that reading an unchanged page
// gives an identical reply.
func (c *cursorCache) add(tabID string, added cursor) string {
	if i := slices.IndexFunc(c.cursors, added.samePlace); i >= 0 {
		return c.cursors[i].name
	}
	c.lastNumber++
	added.name = catalog.TabCursor(tabID, strconv.Itoa(c.lastNumber))
	c.cursors = slices.DeleteFunc(c.cursors, func(old cursor) bool { return old.doc.Gone() })
	excess := max(0, len(c.cursors)-maxCursors)
	c.cursors = append(c.cursors[excess:], added)
	return added.name
}

// find returns the cursor with the name. It fails with STALE_REF if the cursor has expired or its document has gone,
// and with BAD_REQUEST if the name does not have the form of a cursor.
func (c *cursorCache) find(name string) (cursor, error) {
	for _, known := range c.cursors {
		if known.name == name && !known.doc.Gone() {
			return known, nil
		}
	}
	var tab, number int
	code := problem.StaleRef
	if _, err := fmt.Sscanf(name, "c%d-%d", &tab, &number); err != nil {
		code = problem.BadRequest
	}
	return cursor{}, problem.New(code, "%.40q is not a cursor into this page", name).
		Try("observe again without a cursor")
}

// pin makes the script remember the position in its document and in each document around that. It returns the script's
// handles, outermost first.
func (p *position) pin(ctx context.Context) ([]int, error) {
	if p == nil {
		return nil, nil
	}
	if p.isInPDF {
		return []int{p.index}, nil
	}
	pins, err := p.outer.pin(ctx)
	if err != nil {
		return nil, err
	}
	pin, err := page.Call[int](ctx, p.doc, "pin", p.index)
	return append(pins, pin), err
}
