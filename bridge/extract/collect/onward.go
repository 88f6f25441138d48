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

const mostUseless = 3

var errEnd = stop{"end", "the list ended"}

// goOn gets more rows once scrolling gives none: by a control, or by waiting. It reports whether they are a new page.
func (c *collector) goOn(ctx context.Context) (newPage bool, err error) {
	if c.pile.Declared > 0 && len(c.pile.Rows) >= max(c.pile.Declared, c.stated) && c.Pages == 1 && c.Scrolls > 0 {
		return false, errEnd
	}
	var stalled error
	for deadline := time.Now().Add(c.Patience); ; {
		if err := c.read(ctx, false); problem.Is(err, problem.NoTarget) {
			return false, errEnd
		} else if err != nil {
			return false, err
		}
		control, turnsPage := c.onward()
		switch {
		case control != nil && turnsPage && c.StayOnPage:
			return false, stop{"next_page", "the next page was not to be followed"}
		case control != nil:
			newPage, err := c.press(ctx, control, turnsPage)
			if ended, _ := errors.AsType[stop](err); ended.code != "stalled" || len(c.useless) == mostUseless {
				return newPage, err
			}
			// It may have been something else's, such as a carousel's.
			c.useless[placeOf(control)], stalled = true, cmp.Or(stalled, err)
			continue
		case stalled != nil:
			return false, stalled
		// A list in pages does not also grow by itself.
		case time.Now().After(deadline) || c.Pages > 1 || c.stated > 0 && len(c.pile.Rows) >= c.stated:
			return false, c.ending()
		}
		activity := c.actor.Reader.Tab.Follow()
		activity.Sending()
		added, err := c.await(ctx, activity, c.Patience/4)
		activity.End()
		if err != nil || added > 0 {
			return false, err
		}
	}
}

// ending says why a list that gives no more has ended.
func (c *collector) ending() error {
	switch _, left := c.position(); {
	case c.failure != "" && (c.stated == 0 || len(c.pile.Rows) < c.stated):
		return stop{"blocked", c.failure}
	case left > 0:
		return stop{"stalled", "no control was found for the " + textfmt.Count(left, "page") + " still to come"}
	}
	return errEnd
}

// fingerprint is the same for two readings of one page.
func (c *collector) fingerprint() string {
	label, _ := c.position()
	return fmt.Sprint(digest(c.set), label)
}

// press works the control, and waits until other rows show.
func (c *collector) press(ctx context.Context, control *html.Node, turnsPage bool) (newPage bool, err error) {
	marks, err := c.shown.Marks(ctx, control)
	if err != nil {
		return false, err
	}
	name := textfmt.EscapeMarks(textfmt.Quote(cmp.Or(dom.Text(control), dom.Attr(control, "aria-label"))))
	old := c.set
	url := c.actor.Reader.Tab.URL()
	before := c.fingerprint()
	c.pages[before] = true
	c.Clicks++
	acted, err := c.actor.Act(
		ctx,
		catalog.ActArgs{Steps: []catalog.Step{{Action: "click", Target: catalog.Target{MarkID: &marks[0]}}}},
	)
	if err != nil && ctx.Err() == nil {
		return false, stop{"blocked", name + " could not be pressed: " + problem.From(err).Message}
	} else if err != nil {
		return false, context.Cause(ctx)
	}
	// A mark does not outlast its page, so from here on the rows are found by their shape.
	if c.Page.Ref.Doc != nil {
		c.Page.Ref = page.Ref{}
		c.Rows.Narrowed = false
	}
	patience := c.Patience
	if len(acted.Pending) > 0 {
		patience = requestLimit
	}
	for deadline := time.Now().Add(patience); ; {
		err := c.read(ctx, false)
		moved := c.actor.Reader.Tab.URL() != url
		switch {
		case err != nil && !problem.Is(err, problem.NoTarget):
			return false, err
		// A pager's label may change before the rows do.
		case err == nil && (digest(c.set) != digest(old) || turnsPage && time.Now().After(deadline) && len(acted.FailedRequests) == 0 && c.fingerprint() != before):
			if !turnsPage && c.goesOnFrom(old) || turnsPage && extends(c.set, old) {
				_, err = c.take(ctx)
				return false, err
			}
			if c.pages[c.fingerprint()] {
				return false, stop{"end", name + " led back to a page that had been read"}
			}
			return true, nil
		case time.Now().Before(deadline):
		case c.actor.Reader.Tab.HTTPStatus() >= http.StatusBadRequest:
			return false, stop{
				"blocked",
				fmt.Sprintf("%s led to a page with the status %d", name, c.actor.Reader.Tab.HTTPStatus()),
			}
		case err != nil || len(acted.FailedRequests) > 0:
			return false, stop{
				"blocked",
				strings.Join(append([]string{name + " led to no rows"}, acted.FailedRequests...), ": "),
			}
		case moved:
			return false, stop{"end", name + " led to the same rows again"}
		default:
			return false, stop{"stalled", name + " brought no more rows"}
		}
		if err := page.Sleep(ctx, pollDelay); err != nil {
			return false, err
		}
	}
}

// extends reports whether a set is an older one with more rows after it.
func extends(set, old *rows.Set) bool {
	return len(set.Rows) > len(old.Rows) &&
		slices.EqualFunc(set.Rows[:len(old.Rows)], old.Rows, func(a, b rows.Row) bool { return a.Text == b.Text })
}

// goesOnFrom reports whether the last of the old rows is still there. If not, "more" was another word for the next page.
func (c *collector) goesOnFrom(old *rows.Set) bool {
	return slices.ContainsFunc(
		c.set.Rows,
		func(row rows.Row) bool { return row.Text == old.Rows[len(old.Rows)-1].Text },
	)
}
