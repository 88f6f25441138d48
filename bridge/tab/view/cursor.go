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

const cursorsKept = 200

// cursor is a place in a view. It points at a node rather than counting characters, so that
// paging loses and repeats nothing when the page changes elsewhere.
type cursor struct {
	name string
	scope
	// pins has the script's name for the place in each document, from the outermost.
	pins []int
	// within is how many bytes of the unit there have been given, and shown how many characters in all.
	within, shown int
	moreAbove     bool
}

// scope is what a view is of.
type scope struct {
	doc      *page.Doc
	form     string
	region   int
	onScreen bool
}

type cursors struct {
	kept []cursor
	last int
}

// name returns the same name for the same place, so that an unchanged page gives the same bytes.
func (c *cursors) name(tabID string, at cursor) string {
	for _, old := range c.kept {
		if old.scope == at.scope && slices.Equal(old.pins, at.pins) && old.within == at.within &&
			old.shown == at.shown {
			return old.name
		}
	}
	c.last++
	at.name = catalog.TabCursor(tabID, strconv.Itoa(c.last))
	c.kept = slices.DeleteFunc(c.kept, func(old cursor) bool { return old.doc.Gone() })
	c.kept = append(c.kept[max(0, len(c.kept)-cursorsKept):], at)
	return at.name
}

func (c *cursors) find(name string) (cursor, error) {
	for _, at := range c.kept {
		if at.name == name && !at.doc.Gone() {
			return at, nil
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

// pin has the script remember a place in each document on the way to it.
func (p *place) pin(ctx context.Context) ([]int, error) {
	if p == nil {
		return nil, nil
	}
	outer, err := p.outer.pin(ctx)
	if err != nil {
		return nil, err
	}
	own, err := page.Call[int](ctx, p.doc, "pin", p.index)
	return append(outer, own), err
}
