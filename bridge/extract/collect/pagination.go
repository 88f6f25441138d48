package collect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"

	"gateway/bridge/extract/dom"
	"gateway/bridge/extract/rows"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

// This file gets more rows once scrolling gives none: it clicks a control, and works out what the click has done.

// maxFailedControls is how many controls may bring no rows before the next such control ends collecting.
const maxFailedControls = 3

var errEnd = stopReason{"end", "the list ended"}

// loadMore gets more rows when scrolling gives none, by clicking a control or by waiting. It reports whether the new
// rows are a new page, rather than additions to the current one. If there are no more rows it returns a stopReason.
func (c *collector) loadMore(ctx context.Context) (newPage bool, err error) {
	hasAllDeclared := c.merger.Declared > 0 && len(c.merger.Rows) >= max(c.merger.Declared, c.statedTotal)
	if hasAllDeclared && c.Pages == 1 && c.Scrolls > 0 {
		return false, errEnd
	}
	var firstStall error
	deadline := time.Now().Add(c.IdleTimeout)
	for {
		err := c.readPage(ctx)
		if problem.Is(err, problem.NoTarget) {
			return false, errEnd
		}
		if err != nil {
			return false, err
		}
		control, isPager := c.findLoadControl()
		switch {
		case control != nil && isPager && c.StayOnPage:
			return false, stopReason{"next_page", "the next page was not to be followed"}
		case control != nil:
			newPage, err := c.clickForMore(ctx, control, isPager)
			reason, _ := errors.AsType[stopReason](err)
			if reason.code != "stalled" || len(c.failedControls) == maxFailedControls {
				return newPage, err
			}
			// The control may belong to something else, such as a carousel, so look for another.
			c.failedControls[controlKey(control)] = true
			firstStall = cmp.Or(firstStall, err)
			continue
		case firstStall != nil:
			return false, firstStall
		case time.Now().After(deadline),
			c.reachedStatedTotal(),
			c.Pages > 1: // A paginated list does not grow by itself.
			return false, c.endReason()
		}
		activity := c.actor.Reader.Tab.StartActivity()
		activity.BeginInput()
		// Wait for only a part of the idle timeout, and then look again for a control, which may appear late.
		added, err := c.awaitRows(ctx, activity, c.IdleTimeout/4)
		activity.End()
		if err != nil || added > 0 {
			return false, err
		}
	}
}

// reachedStatedTotal reports whether the page's text gives a total, and that many rows have been collected.
func (c *collector) reachedStatedTotal() bool {
	return c.statedTotal > 0 && len(c.merger.Rows) >= c.statedTotal
}

// endReason returns the stopReason for a list that gives no more rows and has no control to click.
func (c *collector) endReason() error {
	if c.failedRequest != "" && !c.reachedStatedTotal() {
		return stopReason{"blocked", c.failedRequest}
	}
	_, pagesLeft := c.pagerPosition()
	if pagesLeft > 0 {
		why := "no control was found for the " + textfmt.Count(pagesLeft, "page") + " still to come"
		return stopReason{"stalled", why}
	}
	return errEnd
}

// fingerprint identifies the current page of a list by its rows and its pager's label.
func (c *collector) fingerprint() string {
	label, _ := c.pagerPosition()
	return fmt.Sprint(digest(c.set), label)
}

// click records a click on a control that should give more rows.
type click struct {
	// name is the control's quoted label, for messages.
	name    string
	isPager bool
	// set, url and fingerprint describe the page before the click.
	set              *rows.Set
	url, fingerprint string
	failedRequests   []string
}

// clickForMore clicks a control and waits for different rows. It reports whether those rows are a new page.
func (c *collector) clickForMore(ctx context.Context, control *html.Node, isPager bool) (newPage bool, err error) {
	marks, err := c.snapshot.Marks(ctx, control)
	if err != nil {
		return false, err
	}
	label := cmp.Or(dom.Text(control), dom.Attr(control, "aria-label"))
	clicked := click{
		name:        textfmt.EscapeMarks(textfmt.Quote(label)),
		isPager:     isPager,
		set:         c.set,
		url:         c.actor.Reader.Tab.URL(),
		fingerprint: c.fingerprint(),
	}
	c.seenPages[clicked.fingerprint] = true
	c.Clicks++
	step := catalog.Step{Action: "click", Target: catalog.Target{MarkID: &marks[0]}}
	acted, err := c.actor.Act(ctx, catalog.ActArgs{Steps: []catalog.Step{step}})
	if err != nil {
		if ctx.Err() != nil {
			return false, context.Cause(ctx)
		}
		return false, stopReason{"blocked", clicked.name + " could not be pressed: " + problem.From(err).Message}
	}
	clicked.failedRequests = acted.FailedRequests
	// The caller's mark does not survive a page change, so from now on the rows are found by their position in the
	// markup (see rows.Query.Like).
	if c.Page.Ref.Doc != nil {
		c.Page.Ref = page.Ref{}
		c.Rows.Narrowed = false
	}
	timeout := c.IdleTimeout
	if len(acted.Pending) > 0 {
		timeout = requestTimeout
	}
	return c.awaitClick(ctx, clicked, timeout)
}

// awaitClick reads the page until a click has changed the rows, and reports whether they are a new page.
func (c *collector) awaitClick(ctx context.Context, clicked click, timeout time.Duration) (newPage bool, err error) {
	deadline := time.Now().Add(timeout)
	for {
		err := c.readPage(ctx)
		if err != nil && !problem.Is(err, problem.NoTarget) {
			return false, err
		}
		hasRows := err == nil
		timedOut := !time.Now().Before(deadline)
		if hasRows && c.hasAdvanced(clicked, timedOut) {
			return c.acceptClick(ctx, clicked)
		}
		if timedOut {
			return false, c.explainNoChange(clicked, hasRows)
		}
		if err := page.Sleep(ctx, pollInterval); err != nil {
			return false, err
		}
	}
}

// hasAdvanced reports whether the latest read differs from the page before the click.
func (c *collector) hasAdvanced(clicked click, timedOut bool) bool {
	if digest(c.set) != digest(clicked.set) {
		return true
	}
	// Two pages may have equal rows. A pager's label can change before the rows do, so it counts only after the
	// timeout.
	return clicked.isPager && timedOut && len(clicked.failedRequests) == 0 && c.fingerprint() != clicked.fingerprint
}

// acceptClick merges the rows after a click if they extend the current page, and otherwise reports a new page. The
// control's label does not decide this, since "more" may turn the page and "next" may append rows.
func (c *collector) acceptClick(ctx context.Context, clicked click) (newPage bool, err error) {
	samePage := containsLastRow(c.set, clicked.set)
	if clicked.isPager {
		samePage = extends(c.set, clicked.set)
	}
	if samePage {
		_, err = c.readAndMerge(ctx)
		return false, err
	}
	if c.seenPages[c.fingerprint()] {
		return false, stopReason{"end", clicked.name + " led back to a page that had been read"}
	}
	return true, nil
}

// explainNoChange returns the stopReason for a click that brought no different rows.
func (c *collector) explainNoChange(clicked click, hasRows bool) error {
	status := c.actor.Reader.Tab.HTTPStatus()
	switch {
	case status >= http.StatusBadRequest:
		return stopReason{"blocked", fmt.Sprintf("%s led to a page with the status %d", clicked.name, status)}
	case !hasRows || len(clicked.failedRequests) > 0:
		parts := append([]string{clicked.name + " led to no rows"}, clicked.failedRequests...)
		return stopReason{"blocked", strings.Join(parts, ": ")}
	case c.actor.Reader.Tab.URL() != clicked.url:
		return stopReason{"end", clicked.name + " led to the same rows again"}
	}
	return stopReason{"stalled", clicked.name + " brought no more rows"}
}

// extends reports whether set consists of the rows of old followed by more rows.
func extends(set, old *rows.Set) bool {
	return len(set.Rows) > len(old.Rows) &&
		slices.EqualFunc(set.Rows[:len(old.Rows)], old.Rows, func(a, b rows.Row) bool { return a.Text == b.Text })
}

// containsLastRow reports whether set still has the last row of old.
func containsLastRow(set, old *rows.Set) bool {
	lastText := old.Rows[len(old.Rows)-1].Text
	return slices.ContainsFunc(set.Rows, func(row rows.Row) bool { return row.Text == lastText })
}
