// Package view reads a tab as text. It renders the view in its five forms, splits it into pages that fit a budget,
// finds elements, and reports what changed between two readings.
//
// The page script writes the text of one document at a time. This package joins the documents of all frames, and
// decides which part the caller gets. Text stays in the script's form, "script text", until it is returned. In script
// text a mark has its element's ID, the "ref", in place of a number (see page/marks.go).
package view

import (
	"context"
	"errors"
	"sync/atomic"

	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
)

// maxReadAttempts is how many times RetryIfGone reads a page that keeps being replaced.
const maxReadAttempts = 5

// Reader reads one tab. Unless a method says otherwise, the caller must hold the tab's queue.
type Reader struct {
	Tab *page.Tab
	// ResolveMark returns the element that has a mark number, or an error that says why there is none.
	ResolveMark MarkResolver
	// PageTools lists the tools that the page offers through WebMCP. It may be nil.
	PageTools func() []catalog.PageTool
	// ReadPDF reads the PDF that a document stands for. If it is nil, a PDF's view is empty.
	ReadPDF func(context.Context, *page.Doc) (PDF, error)

	pdf       *pdfLoad
	gate      atomic.Pointer[seenGate]
	cursors   cursorCache
	history   history
	preferred preferredMatch
	entries   entryLog
	sent      sentLog
}

// Line is a line of the view as the page script wrote it, with refs in place of mark numbers.
type Line struct {
	// Doc is the document that the line comes from, and in which its refs are valid.
	Doc  *page.Doc
	Text string
}

// Page returns the header of a reply about the tab's current page, and the facts of the top document.
func (r *Reader) Page(ctx context.Context) (catalog.Page, page.Facts, error) {
	top, err := r.Tab.Top(ctx)
	if err != nil {
		return catalog.Page{}, page.Facts{}, err
	}
	facts, err := top.Facts(ctx)
	if err != nil {
		return catalog.Page{}, facts, err
	}
	r.history.noteVersion(top, facts)
	if r.pdf != nil && r.pdf.doc != top {
		r.pdf = nil
	}
	return catalog.Page{
		URL:        facts.URL,
		Title:      facts.Title,
		TabID:      r.Tab.ID(),
		Revision:   r.Revision(),
		HTTPStatus: r.Tab.HTTPStatus(),
	}, facts, nil
}

// RetryIfGone calls read, and calls it again a few times if the document was replaced in the middle of the reading.
func RetryIfGone[T any](read func() (T, error)) (value T, err error) {
	for range maxReadAttempts {
		value, err = read()
		if !errors.Is(err, page.ErrGone) {
			break
		}
	}
	return value, err
}
