package view

import (
	"context"

	"gateway/bridge/tab/page"
)

// Snapshot is the view at one moment, for comparing. It gives no mark a number.
type Snapshot struct {
	Top *page.Doc
	// Docs are the documents that show in it.
	Docs  []*page.Doc
	Lines []Line
	// Elsewhere are changed lines from outside the screen of a page too large to take whole.
	Elsewhere []Line
	Whole     bool
	// Jumped is set if such a page has been scrolled away from the part that was taken before.
	Jumped bool
	// Removed is set if something has gone from such a page, perhaps outside that part.
	Removed bool
}

// Moment says which snapshot to take.
type Moment struct {
	// After is set for the second of a pair, which covers the same part of the page as the first.
	After bool `json:"after"`
	// Screen keeps to what is on screen, whatever the page's size.
	Screen bool `json:"screen"`
}

// Snapshot takes the whole view of a small page, and the screen of a large one.
func (r *Reader) Snapshot(ctx context.Context, moment Moment) (*Snapshot, error) {
	top, err := r.Tab.Top(ctx)
	if err != nil {
		return nil, err
	}
	g := &gatherer{tab: r.Tab, ask: func(ctx context.Context, doc *page.Doc, _, _ int, _ bool) (share, error) {
		return page.Read[share](ctx, doc, "snapshot", moment)
	}}
	if err := g.gather(ctx, top); err != nil {
		return nil, err
	}
	if moment.After {
		r.noteGate(g)
	}
	return &Snapshot{
		Top:       top,
		Docs:      g.docs,
		Lines:     g.lines(),
		Elsewhere: g.elsewhere,
		Whole:     !g.screenful,
		Jumped:    g.jumped,
		Removed:   g.removed,
	}, nil
}
