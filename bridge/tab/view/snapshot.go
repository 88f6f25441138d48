package view

import (
	"context"

	"gateway/bridge/tab/page"
)

// Snapshot is the view at one moment, taken in order to compare it with another. It allocates no mark numbers.
// For a large page, it covers only the screen, and for a PDF only the controls of the browser's viewer.
type Snapshot struct {
	Top *page.Doc
	// Docs are the top document and the documents of the visible frames.
	Docs  []*page.Doc
	Lines []Line
	// parts are the blocks that Lines belong to, outer ones first.
	parts []part
	// lastEntry is the number of the last entry that steps had made before the snapshot. See entries.go.
	lastEntry int
	// Remarks holds what has happened to some marks since the previous snapshot, and that their lines do not show.
	Remarks []Remark
	// Whole is true if Lines covers the whole page. The remaining fields are set only if Whole is false.
	Whole bool
	// Elsewhere holds the lines outside the screen that have changed since the previous snapshot.
	Elsewhere []Line
	// Jumped is true if the page has scrolled by more than half a screen since the first snapshot of the pair.
	Jumped bool
	// Removed is true if the current action has removed text from the page, perhaps outside the screen.
	Removed bool
}

// SnapshotOptions says which part of the page a snapshot covers.
type SnapshotOptions struct {
	// After marks the second snapshot of a pair, which covers the same part of the page as the first.
	After bool `json:"after"`
	// Screen restricts the snapshot to the screen, however small the page is.
	Screen bool `json:"screen"`
}

// Snapshot takes the whole view of a small page, or the on-screen part of a large page.
func (r *Reader) Snapshot(ctx context.Context, options SnapshotOptions) (*Snapshot, error) {
	top, err := r.Tab.Top(ctx)
	if err != nil {
		return nil, err
	}
	read := func(ctx context.Context, doc *page.Doc, _ nesting) (docView, error) {
		return page.Read[docView](ctx, doc, "snapshot", options)
	}
	g := &gatherer{tab: r.Tab, read: read}
	if err := g.gather(ctx, top); err != nil {
		return nil, err
	}
	if options.After {
		r.noteGate(g)
	}
	return &Snapshot{
		Top:       top,
		Docs:      g.docs,
		Lines:     g.lines(),
		parts:     g.partsByLine(),
		lastEntry: r.entries.count,
		Remarks:   g.remarks,
		Whole:     !g.partial && !top.IsPDF(),
		Elsewhere: g.elsewhere,
		Jumped:    g.jumped,
		Removed:   g.removed,
	}, nil
}
