// Package view reads a tab: the view in its five forms, paging, finding, and what changed.
package view

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"

	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
)

// Reader reads one tab. The caller must hold the tab's queue.
type Reader struct {
	Tab    *page.Tab
	Marker Marker
	// PageTools lists what the page offers through WebMCP. It may be nil.
	PageTools func() []catalog.PageTool

	gate       atomic.Pointer[sightedGate]
	cursors    cursors
	history    history
	singledOut singling
}

// Page says which page the tab shows.
func (r *Reader) Page(ctx context.Context) (catalog.Page, page.Facts, error) {
	top, err := r.Tab.Top(ctx)
	if err != nil {
		return catalog.Page{}, page.Facts{}, err
	}
	facts, err := top.Facts(ctx)
	if err != nil {
		return catalog.Page{}, facts, err
	}
	r.history.see(top, facts)
	return catalog.Page{
		URL:        facts.URL,
		Title:      facts.Title,
		TabID:      r.Tab.ID(),
		Revision:   r.Revision(),
		HTTPStatus: r.Tab.HTTPStatus(),
	}, facts, nil
}

// Steadily repeats a reading that the page was replaced in the middle of.
func Steadily[T any](read func() (T, error)) (value T, err error) {
	for range 5 {
		value, err = read()
		if !errors.Is(err, page.ErrGone) {
			break
		}
	}
	return value, err
}

// Line is a line of the view as the script wrote it, with refs where the marks' numbers will be.
type Line struct {
	Doc  *page.Doc
	Text string
}

// The signs that script/view/lines.ts and view.ts put in their text.
const (
	unitSign  = "\x02"
	frameSign = "\x03"
	wrapSign  = "\x04"
)

func splitUnits(units string) []string {
	if units == "" {
		return nil
	}
	return strings.Split(units, unitSign)
}
