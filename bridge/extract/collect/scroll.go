package collect

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/storage"
	"gateway/libs/problem"
)

// This file scrolls through one page of a list, and waits for the rows that each scroll brings.

const (
	// drawTimeout is how long a list gets to draw new rows after a scroll, and topDrawTimeout after a jump to its top.
	drawTimeout    = 150 * time.Millisecond
	topDrawTimeout = 300 * time.Millisecond
	// maxSidewaysScrolls limits the scrolls across a grid in each direction.
	maxSidewaysScrolls = 200
)

// scroll scrolls the list one step "down", "left" or "right", or to the "top". It reports whether the list moved.
func (c *collector) scroll(ctx context.Context, direction string) (bool, error) {
	c.scrolledAt = time.Now()
	doc, indexes := c.snapshot.Locate(c.set.Rows[len(c.set.Rows)-1].Node)
	request := map[string]any{"row": indexes[0], "way": direction, "window": c.Window, "most": c.Step}
	return page.Call[bool](ctx, doc, "stride", request)
}

// scrollState describes the list's scroll position for the result's diagnostics. It returns nil on failure.
func (c *collector) scrollState(ctx context.Context) map[string]any {
	doc, indexes := c.snapshot.Locate(c.set.Rows[0].Node)
	state, _ := page.Call[map[string]any](ctx, doc, "scrollState", indexes[0])
	return state
}

// beginPage scrolls a new page's list to its top and merges the first rows.
func (c *collector) beginPage(ctx context.Context) error {
	c.Pages++
	c.merger.startPage()
	before := digest(c.set)
	moved, err := c.scroll(ctx, "top")
	if err == nil && moved {
		err = c.awaitRedraw(ctx, before)
	}
	if err == nil {
		_, err = c.readAndMerge(ctx)
	}
	// A chat loads older messages at its top and keeps its scroll position below them, so go up until none arrive.
	for added := 1; err == nil && moved && added > 0 && c.checkLimits() == nil; {
		moved, added, err = c.step(ctx, "top")
	}
	sidewaysErr := c.scrollSideways(ctx)
	return cmp.Or(err, sidewaysErr)
}

// awaitRedraw reads the list until its digest differs from before, or topDrawTimeout passes. A virtual list draws its
// first rows a moment after it has been scrolled to the top.
func (c *collector) awaitRedraw(ctx context.Context, before uint64) error {
	deadline := time.Now().Add(topDrawTimeout)
	for digest(c.set) == before && time.Now().Before(deadline) {
		if err := page.Sleep(ctx, pollInterval); err != nil {
			return err
		}
		if err := c.readList(ctx); err != nil && !problem.Is(err, problem.NoTarget) {
			return err
		}
	}
	return nil
}

// step scrolls in the first of the directions in which the list can move, and merges the rows that appear.
func (c *collector) step(ctx context.Context, directions ...string) (moved bool, added int, err error) {
	activity := c.actor.Reader.Tab.StartActivity()
	defer activity.End()
	activity.BeginInput()
	for _, direction := range directions {
		moved, err = c.scroll(ctx, direction)
		if moved || err != nil {
			break
		}
	}
	activity.EndInput()
	if err != nil {
		return false, 0, err
	}
	// Without this wait, the next step could scroll past rows that are slow to be drawn.
	var timeout time.Duration
	if moved {
		timeout = drawTimeout
	}
	added, err = c.awaitRows(ctx, activity, timeout)
	return moved, added, err
}

// checkLimits returns a stopReason if MaxRows or MaxScrolls has been reached.
func (c *collector) checkLimits() error {
	switch {
	case c.MaxRows > 0 && len(c.merger.Rows) >= c.MaxRows:
		return stopReason{"max", "that is the most that was asked for"}
	case c.MaxScrolls > 0 && c.Scrolls+c.Clicks >= c.MaxScrolls:
		return stopReason{"max_scrolls", "max_scrolls was reached"}
	}
	return nil
}

// scrollThrough scrolls until the list neither moves nor grows.
func (c *collector) scrollThrough(ctx context.Context) error {
	for {
		if err := c.checkLimits(); err != nil {
			return err
		}
		directions := []string{"down"}
		if !c.set.IsTable {
			// A list may run sideways, as a carousel does.
			directions = append(directions, "right")
		}
		moved, added, err := c.step(ctx, directions...)
		if err != nil || (!moved && added == 0) {
			return err
		}
		if moved {
			c.Scrolls++
		}
	}
}

// awaitRows merges reads until there are new rows and no placeholders, or the page has been idle for timeout. The page
// is not idle while it shows placeholders (for up to IdleTimeout) or has requests in flight (for up to requestTimeout).
// awaitRows then calls scrollSideways, and returns the number of new rows.
func (c *collector) awaitRows(ctx context.Context, activity *page.Activity, timeout time.Duration) (int, error) {
	began := time.Now()
	idleSince := began
	total := 0
	for {
		added, err := c.readAndMerge(ctx)
		total += added
		if added > 0 {
			c.failedRequest = ""
		}
		hasPlaceholders := c.loading || slices.ContainsFunc(c.merger.last, isPlaceholder)
		awaitsContent := hasPlaceholders && time.Since(began) < c.IdleTimeout
		awaitsRequest := len(activity.Outstanding().Awaited) > 0 && time.Since(began) < requestTimeout
		if awaitsContent || awaitsRequest {
			idleSince = time.Now()
			timeout = max(timeout, drawTimeout)
		}
		gotRows := total > 0 && !hasPlaceholders
		if err != nil || gotRows || time.Since(idleSince) >= timeout {
			c.blanksArePermanent = c.blanksArePermanent || c.loading
			c.noteFailure(activity.Summary().FailedRequests)
			sidewaysErr := c.scrollSideways(ctx)
			return total, cmp.Or(err, sidewaysErr)
		}
		if err := page.Sleep(ctx, pollInterval); err != nil {
			return total, err
		}
	}
}

// noteFailure remembers the last failed request to the page's own site. Other sites' requests are mostly advertising.
func (c *collector) noteFailure(failed []string) {
	site := storage.Site(urlmatch.Host(c.actor.Reader.Tab.URL()))
	for _, request := range failed {
		_, url, _ := strings.Cut(request, " ")
		if storage.Site(urlmatch.Host(url)) == site {
			c.failedRequest = request
		}
	}
}

// scrollSideways scrolls across a grid that renders only some of its columns, until the visible rows have all cells.
func (c *collector) scrollSideways(ctx context.Context) error {
	for _, direction := range []string{"right", "left"} {
		for range maxSidewaysScrolls {
			if !c.lacksCells() {
				return nil
			}
			moved, err := c.scroll(ctx, direction)
			if err != nil {
				return err
			}
			if !moved {
				break
			}
			if _, err := c.readAndMerge(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// lacksCells reports whether a visible, numbered row has fewer cells so far than the grid declares.
func (c *collector) lacksCells() bool {
	return c.merger.byIndex != nil && slices.ContainsFunc(c.merger.last, func(row sample) bool {
		return len(c.merger.Rows[c.merger.byIndex[row.Index]].Cells) < c.set.DeclaredColumns
	})
}
