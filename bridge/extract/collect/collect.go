// Package collect gathers all the rows of a list or table that shows only some at a time: a virtual list, an infinite
// scroll, or a list with a "load more" button or a pager.
//
// Run scrolls through the current page (scroll.go), joins each read to the rows so far (merge.go), and then finds and
// clicks the control that gives more rows (controls.go, pagination.go).
package collect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"time"

	"golang.org/x/net/html"

	"gateway/bridge/extract/dom"
	"gateway/bridge/extract/rows"
	"gateway/bridge/tab/act"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

const (
	// minIdleTimeout is the least time for which the end of a list is watched for more rows.
	minIdleTimeout = 2 * time.Second
	// requestTimeout replaces the idle timeout while the page has a request in flight.
	requestTimeout = 20 * time.Second
	// placeholderTimeout is how long after a scroll a screenful of identical rows is taken for placeholders.
	placeholderTimeout = 500 * time.Millisecond
	pollInterval       = 30 * time.Millisecond
)

// Options says which rows to collect, and when to stop.
type Options struct {
	// Page and Rows choose the list.
	Page dom.ReadOptions
	Rows rows.Query
	// MaxRows limits the rows, and MaxScrolls the scrolls and clicks together. 0 means no limit.
	MaxRows, MaxScrolls int
	// Step limits the distance of one scroll, in pixels. 0 means no limit.
	Step int
	// Window scrolls the window instead of the list's own scrollable ancestor.
	Window bool
	// StayOnPage stops at a pager instead of following it.
	StayOnPage bool
	// IdleTimeout is how long to wait for more rows at the end of the list. It is raised to minIdleTimeout.
	IdleTimeout time.Duration
	// Progress is called with the number of rows so far, as text, each time that a read has been merged.
	Progress func(string)
}

// Result holds the collected rows, and says whether they are complete and why collecting stopped.
type Result struct {
	rows.Set
	catalog.CollectSummary
}

// collector holds the state of one Run.
type collector struct {
	Options
	catalog.CollectSummary
	actor  *act.Actor
	merger merger

	// snapshot is the latest read of the page, and set holds the rows in that read.
	snapshot *dom.Page
	set      *rows.Set
	// statedTotal is the row count in the page's text, as in "1–20 of 345", or 0.
	statedTotal int
	// loading is true while the latest read has rows whose content has not arrived.
	loading bool
	// blanksArePermanent is true once blank rows (see rows.Set.Blank) have outlasted a wait. From then on they are not
	// waited for.
	blanksArePermanent bool
	scrolledAt         time.Time
	// failedRequest describes a request to the page's own site that has failed since the last new row.
	failedRequest string

	// seenPages holds the fingerprints of the pages that have been left, to detect a pager that loops.
	seenPages map[string]bool
	// failedControls holds the controlKey of each control whose click brought no rows.
	failedControls map[string]bool
	// pagerBelow is true if the last control that was found lies after the list's rows.
	pagerBelow bool
}

// stopReason is an error that ends collecting without being a failure. code becomes CollectSummary.StopReason,
// and why completes the sentence "stopped because".
type stopReason struct{ code, why string }

func (s stopReason) Error() string { return s.why }

// Run collects the rows. Once it has found the list, it returns a Result even if it also returns an error. Reaching
// the deadline of ctx is not an error. The caller must hold the tab's queue.
func Run(ctx context.Context, actor *act.Actor, options Options) (*Result, error) {
	c := &collector{Options: options, actor: actor, seenPages: map[string]bool{}, failedControls: map[string]bool{}}
	c.IdleTimeout = max(c.IdleTimeout, minIdleTimeout)
	if err := c.awaitFirstRows(ctx); err != nil {
		return nil, err
	}
	actor.NotifyTouched()
	c.Rows.Like = c.set
	c.statedTotal = c.readStatedTotal()
	start := c.scrollState(ctx)

	reason, err := classifyEnd(c.collectPages(ctx))
	c.merger.sortPage()
	c.Diag = c.scrollState(ctx)
	if c.Diag != nil {
		c.Diag["startTop"] = start["scrollTop"]
	}
	c.summarize(reason)
	return &Result{c.merger.Set, c.CollectSummary}, err
}

// classifyEnd splits the error that ended collecting into the reason to report and the error, if any, to return.
func classifyEnd(err error) (stopReason, error) {
	if reason, ok := errors.AsType[stopReason](err); ok {
		return reason, nil
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return stopReason{"timeout", "the time was up"}, nil
	case errors.Is(err, context.Canceled):
		return stopReason{"cancelled", "it was cancelled"}, err
	}
	return stopReason{"error", "it failed"}, err
}

// collectPages alternates between scrolling and loading more. It always ends with an error, usually a stopReason.
func (c *collector) collectPages(ctx context.Context) (err error) {
	newPage := true
	for {
		if newPage {
			if err := c.beginPage(ctx); err != nil {
				return err
			}
		}
		if err := c.scrollThrough(ctx); err != nil {
			return err
		}
		newPage, err = c.loadMore(ctx)
		if err != nil {
			return err
		}
	}
}

// awaitFirstRows reads the page until it has rows or the idle timeout passes, since the list may still be loading.
func (c *collector) awaitFirstRows(ctx context.Context) error {
	deadline := time.Now().Add(c.IdleTimeout)
	for {
		err := c.readPage(ctx)
		if !problem.Is(err, problem.NoTarget) || time.Now().After(deadline) {
			return err
		}
		if err := page.Sleep(ctx, 4*pollInterval); err != nil {
			return err
		}
	}
}

// summarize cuts the rows to MaxRows and fills in the CollectSummary.
func (c *collector) summarize(reason stopReason) {
	if c.MaxRows > 0 {
		c.merger.Rows = c.merger.Rows[:min(len(c.merger.Rows), c.MaxRows)]
	}
	count := len(c.merger.Rows)
	reachedEnd := reason.code == "end"
	c.StopReason = reason.code
	c.Declared = c.declaredTotal(count)
	if c.Declared > 0 {
		c.Complete = count >= c.Declared
	} else {
		c.Complete = reachedEnd && c.merger.gaps == 0
	}

	c.Summary = "collected " + textfmt.Count(count, "row")
	if c.Declared > 0 {
		c.Summary += fmt.Sprintf(" of the %d that the page declares", c.Declared)
	}
	scrolls := textfmt.Count(c.Scrolls, "scroll")
	clicks := textfmt.Count(c.Clicks, "click")
	c.Summary += fmt.Sprintf(", in %s and %s; stopped because %s", scrolls, clicks, reason.why)
	if !c.Complete && !reachedEnd {
		c.Summary += ", so this may not be all"
	}
	if !c.Complete && c.merger.gaps > 0 {
		c.Summary += fmt.Sprintf("; rows may be missing in %d places", c.merger.gaps)
	}
}

// declaredTotal returns the total that the page gives in its ARIA attributes or its text. It returns 0 if the page
// gives none, or if several pages have yielded more rows than that total.
func (c *collector) declaredTotal(collected int) int {
	ariaTotal := c.merger.Declared
	if c.Pages == 1 && ariaTotal >= collected {
		return ariaTotal
	}
	total := cmp.Or(c.statedTotal, ariaTotal)
	if c.Pages > 1 && total < collected {
		// The number was the size of one page.
		return 0
	}
	return total
}

// readPage reads the whole page, and remembers the element around the list for readList.
func (c *collector) readPage(ctx context.Context) error {
	options := c.Page
	options.Only = dom.Handle{}
	err := c.read(ctx, options)
	if err != nil {
		return err
	}
	// Later rows may arrive in a container beside the first one, so the handle is to the container's parent.
	around := cmp.Or(dom.Closest(c.set.Container.Parent, isWithinDocument), c.set.Container)
	c.Page.Only, err = c.snapshot.Handle(ctx, around)
	return err
}

// isWithinDocument reports whether n is an ordinary element, rather than a document's root or a frame. The gw-
// attributes are described in package dom.
func isWithinDocument(n *html.Node) bool {
	return !dom.Is(n, "html") && !dom.Has(n, "gw-frame") && dom.Attr(n, "gw-was") != "html"
}

// readList reads only the part of the page around the list, which is faster than readPage.
func (c *collector) readList(ctx context.Context) error { return c.read(ctx, c.Page) }

// read updates snapshot and set. If the page has no rows, it leaves them unchanged and returns a NoTarget error.
func (c *collector) read(ctx context.Context, options dom.ReadOptions) error {
	snapshot, err := view.RetryIfGone(func() (*dom.Page, error) { return dom.Read(ctx, c.actor.Reader, options) })
	if err != nil {
		return err
	}
	set, err := rows.Find(snapshot, c.Rows)
	c.loading = err == nil && set.Blank > 0 && !c.blanksArePermanent
	if err != nil {
		return err
	}
	if len(set.Rows) == 0 {
		return rows.NotFound(snapshot, "the table has no rows")
	}
	c.snapshot = snapshot
	c.set = set
	return nil
}

// readAndMerge reads the list, merges its rows into the result, and returns the number of new rows.
func (c *collector) readAndMerge(ctx context.Context) (int, error) {
	err := c.readList(ctx)
	if problem.Is(err, problem.NoTarget) {
		// A list that is being redrawn has no rows for a moment.
		return 0, nil
	}
	if err != nil {
		return 0, err
	}
	justScrolled := time.Since(c.scrolledAt) < placeholderTimeout
	if justScrolled && len(c.merger.last) > 0 && c.merger.isAllPlaceholders(c.set) {
		c.loading = true
		return 0, nil
	}
	nodes := make([]*html.Node, len(c.set.Rows))
	for i, row := range c.set.Rows {
		nodes[i] = row.Node
	}
	doc, indexes := c.snapshot.Locate(nodes...)
	// The page script gives each row's element ID and its offset in the scrolled content.
	places, err := page.Call[[][2]int](ctx, doc, "rowPlaces", indexes)
	if err != nil {
		return 0, err
	}
	current := make([]sample, len(nodes))
	for i, row := range c.set.Rows {
		current[i] = sample{Row: row, nodeID: places[i][0], top: places[i][1]}
	}
	added := c.merger.add(c.set, current)
	c.Progress(fmt.Sprintf("%d rows", len(c.merger.Rows)))
	return added, nil
}

// digest hashes the text and links of a set's rows, to detect that other rows are showing.
func digest(set *rows.Set) uint64 {
	hash := fnv.New64a()
	for _, row := range set.Rows {
		fmt.Fprintln(hash, row.Text, row.Href)
	}
	return hash.Sum64()
}
