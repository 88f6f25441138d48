// Package collect gathers all the rows of a list that shows only some at a time.
package collect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"time"

	"golang.org/x/net/html"

	"gateway/bridge/action"
	"gateway/bridge/page"
	"gateway/bridge/rows"
	"gateway/bridge/tree"
	"gateway/bridge/view"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	// leastPatience is how long the end of a list is watched for more, and requestLimit how long while it is being fetched.
	leastPatience = 2 * time.Second
	requestLimit  = 20 * time.Second
	pollDelay     = 30 * time.Millisecond
	mostSweeps    = 200
)

// Options say what to gather, and how far to go.
type Options struct {
	Page tree.Wanted
	Rows rows.Wanted
	// MostRows, MostScrolls and Step are 0 for no limit.
	MostRows, MostScrolls, Step int
	Window, StayOnPage          bool
	Patience                    time.Duration
	Progress                    func(string)
}

// Result is the rows, and how the gathering went.
type Result struct {
	rows.Set
	catalog.Gathering
}

type collector struct {
	Options
	actor *action.Actor
	pile  pile
	catalog.Gathering
	// shown is the latest reading, and set the rows in it.
	shown  *tree.Page
	set    *rows.Set
	stated int
	// pages holds a digest of each page's first rows, to notice a pager that leads round.
	pages map[uint64]bool
}

// stop is a reason for ending that is no failure.
type stop struct{ code, why string }

func (s stop) Error() string { return s.why }

// Run gathers. Once it has any rows it returns them, also with an error. The caller must hold the tab's queue.
func Run(ctx context.Context, actor *action.Actor, options Options) (*Result, error) {
	c := &collector{Options: options, actor: actor, pages: map[uint64]bool{}}
	c.Patience = max(c.Patience, leastPatience)
	if err := c.read(ctx, false); err != nil {
		return nil, err
	}
	actor.NoteWorked()
	c.Rows.Like, c.stated = c.set, statedCount(c.shown, c.set)
	start := c.scrollState(ctx)
	err := c.gather(ctx)
	c.pile.sortPage()
	ended, isStop := errors.AsType[stop](err)
	switch {
	case isStop:
		err = nil
	case errors.Is(err, context.DeadlineExceeded):
		ended, err = stop{"timeout", "the time was up"}, nil
	case errors.Is(err, context.Canceled):
		ended = stop{"cancelled", "it was cancelled"}
	default:
		ended = stop{"error", "it failed"}
	}
	if c.Diag = c.scrollState(ctx); c.Diag != nil {
		c.Diag["startTop"] = start["scrollTop"]
	}
	c.conclude(ended)
	return &Result{c.pile.Set, c.Gathering}, err
}

func (c *collector) conclude(ended stop) {
	if c.MostRows > 0 {
		c.pile.Rows = c.pile.Rows[:min(len(c.pile.Rows), c.MostRows)]
	}
	count := len(c.pile.Rows)
	c.StopReason, c.Declared = ended.code, cmp.Or(c.stated, c.pile.Declared)
	if c.pile.Declared >= count && c.Pages == 1 {
		c.Declared = c.pile.Declared
	} else if c.Declared < count && c.Pages > 1 {
		c.Declared = 0
	}
	c.Complete = c.Declared > 0 && count >= c.Declared || c.Declared == 0 && ended.code == "end" && c.pile.gaps == 0
	c.Summary = "collected " + catalog.Count(count, "row")
	if c.Declared > 0 {
		c.Summary += fmt.Sprintf(" of the %d that the page declares", c.Declared)
	}
	c.Summary += fmt.Sprintf(", in %s and %s; stopped because %s", catalog.Count(c.Scrolls, "scroll"), catalog.Count(c.Clicks, "click"), ended.why)
	if c.pile.gaps > 0 && !c.Complete {
		c.Summary += fmt.Sprintf("; rows may be missing in %d places", c.pile.gaps)
	}
}

// read takes the rows that show. With narrow set it reads only their container.
func (c *collector) read(ctx context.Context, narrow bool) error {
	wanted := c.Page
	if !narrow {
		wanted.Only = tree.Held{}
	}
	shown, err := view.Steadily(func() (*tree.Page, error) { return tree.Read(ctx, c.actor.Reader, wanted) })
	if err != nil {
		return err
	}
	set, err := rows.Find(shown, c.Rows)
	if err == nil && len(set.Rows) == 0 {
		err = rows.NoneFound(shown, "the table has no rows")
	}
	if err != nil {
		return err
	}
	c.shown, c.set = shown, set
	if !narrow {
		// Rows may come in wrappers of their own, beside the first one.
		c.Page.Only, err = shown.Hold(ctx, cmp.Or(tree.Closest(set.Container.Parent, func(n *html.Node) bool {
			return !tree.Is(n, "html") && !tree.Has(n, "gw-frame") && tree.Attr(n, "gw-was") != "html"
		}), set.Container))
	}
	return err
}

// take reads, and returns how many rows are new. A list that is being redrawn has none for a moment.
func (c *collector) take(ctx context.Context) (int, error) {
	if err := c.read(ctx, true); problem.Is(err, problem.NoTarget) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	nodes := make([]*html.Node, len(c.set.Rows))
	for i, row := range c.set.Rows {
		nodes[i] = row.Node
	}
	doc, indexes := c.shown.Locate(nodes...)
	places, err := page.Call[[][2]int](ctx, doc, "rowPlaces", indexes)
	if err != nil {
		return 0, err
	}
	seen := make([]sighting, len(nodes))
	for i, row := range c.set.Rows {
		seen[i] = sighting{row, places[i][0], places[i][1]}
	}
	added := c.pile.add(c.set, seen)
	c.Progress(fmt.Sprintf("%d rows", len(c.pile.Rows)))
	return added, nil
}

func (c *collector) stride(ctx context.Context, way string) (bool, error) {
	doc, indexes := c.shown.Locate(c.set.Rows[len(c.set.Rows)-1].Node)
	return page.Call[bool](ctx, doc, "stride", map[string]any{"row": indexes[0], "way": way, "window": c.Window, "most": c.Step})
}

func (c *collector) scrollState(ctx context.Context) map[string]any {
	doc, indexes := c.shown.Locate(c.set.Rows[0].Node)
	state, _ := page.Call[map[string]any](ctx, doc, "scrollState", indexes[0]) // It is only for diagnosis.
	return state
}

func (c *collector) gather(ctx context.Context) error {
	for newPage := true; ; {
		if newPage {
			if err := c.beginPage(ctx); err != nil {
				return err
			}
		}
		if err := c.scrollThrough(ctx); err != nil {
			return err
		}
		var err error
		if newPage, err = c.goOn(ctx); err != nil {
			return err
		}
	}
}

func digest(set *rows.Set) uint64 {
	hash := fnv.New64a()
	for _, row := range set.Rows {
		fmt.Fprintln(hash, row.Text, row.Href)
	}
	return hash.Sum64()
}

func (c *collector) beginPage(ctx context.Context) error {
	c.Pages++
	c.pile.turnPage()
	before := digest(c.set)
	moved, err := c.stride(ctx, "top")
	// A virtual list draws its top a moment after it is scrolled there.
	for deadline := time.Now().Add(300 * time.Millisecond); moved && err == nil && digest(c.set) == before && time.Now().Before(deadline); {
		if err = cmp.Or(page.Sleep(ctx, pollDelay), c.read(ctx, true)); problem.Is(err, problem.NoTarget) {
			err = nil
		}
	}
	if err == nil {
		_, err = c.take(ctx)
	}
	return cmp.Or(err, c.sweep(ctx))
}

func (c *collector) limit() error {
	switch {
	case c.MostRows > 0 && len(c.pile.Rows) >= c.MostRows:
		return stop{"max", "that is the most that was asked for"}
	case c.MostScrolls > 0 && c.Scrolls+c.Clicks >= c.MostScrolls:
		return stop{"max_scrolls", "max_scrolls was reached"}
	}
	return nil
}

// scrollThrough goes down the list until it neither moves nor grows.
func (c *collector) scrollThrough(ctx context.Context) error {
	for {
		if err := c.limit(); err != nil {
			return err
		}
		activity := c.actor.Reader.Tab.Follow()
		activity.Sending()
		moved, err := c.stride(ctx, "down")
		activity.Sent()
		added := 0
		if err == nil {
			// Rows that are slow to be drawn must not be scrolled past.
			added, err = c.await(ctx, activity, map[bool]time.Duration{true: 150 * time.Millisecond}[moved])
		}
		if activity.End(); err != nil || !moved && added == 0 {
			return err
		}
		if moved {
			c.Scrolls++
		}
	}
}

// await takes rows until some are new and none is a placeholder, for as long as is given or the page is fetching.
func (c *collector) await(ctx context.Context, activity *page.Activity, patience time.Duration) (total int, err error) {
	for began, quiet := time.Now(), time.Now(); ; {
		added, err := c.take(ctx)
		total += added
		waiting := slices.ContainsFunc(c.pile.last, isPlaceholder)
		if waiting && time.Since(began) < c.Patience || len(activity.Outstanding().Awaited) > 0 && time.Since(began) < requestLimit {
			quiet, patience = time.Now(), max(patience, 150*time.Millisecond)
		}
		if err != nil || total > 0 && !waiting || time.Since(quiet) >= patience {
			return total, cmp.Or(err, c.sweep(ctx))
		}
		if err := page.Sleep(ctx, pollDelay); err != nil {
			return total, err
		}
	}
}

// sweep scrolls across a grid that draws only some of its columns.
func (c *collector) sweep(ctx context.Context) error {
	for _, way := range []string{"right", "left"} {
		for range mostSweeps {
			if !c.lacksCells() {
				return nil
			}
			if moved, err := c.stride(ctx, way); err != nil {
				return err
			} else if !moved {
				break
			}
			if _, err := c.take(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *collector) lacksCells() bool {
	return c.pile.byIndex != nil && slices.ContainsFunc(c.pile.last, func(row sighting) bool {
		return len(c.pile.Rows[c.pile.byIndex[row.Index]].Cells) < c.set.DeclaredColumns
	})
}
