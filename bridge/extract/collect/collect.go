// Package collect gathers all the rows of a list that shows only some at a time.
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
	// leastPatience is how long the end of a list is watched for more, and requestLimit how long while it is being fetched.
	leastPatience = 2 * time.Second
	requestLimit  = 20 * time.Second
	pollDelay     = 30 * time.Millisecond
	alikeLimit    = 500 * time.Millisecond
	mostSweeps    = 200
)

// Options say what to gather, and how far to go.
type Options struct {
	Page dom.Wanted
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
	actor *act.Actor
	pile  pile
	catalog.Gathering
	// shown is the latest reading, and set the rows in it.
	shown  *dom.Page
	set    *rows.Set
	stated int
	// pages holds a digest of each page's first rows, to notice a pager that leads round.
	pages map[string]bool
	// useless holds the controls that have brought nothing.
	useless map[string]bool
	// failure is a request that has failed since the last new row.
	failure string
	// blank is set while the latest reading has rows that are still to be filled in, unless such rows have been seen to stay.
	blank, blanksStay bool
	strodeAt          time.Time
	// pagerBelow is set once the list is known to have its control after it.
	pagerBelow bool
}

// stop is a reason for ending that is no failure.
type stop struct{ code, why string }

func (s stop) Error() string { return s.why }

// Run gathers. Once it has any rows it returns them, also with an error. The caller must hold the tab's queue.
func Run(ctx context.Context, actor *act.Actor, options Options) (*Result, error) {
	c := &collector{Options: options, actor: actor, pages: map[string]bool{}, useless: map[string]bool{}}
	c.Patience = max(c.Patience, leastPatience)
	if err := c.awaitFirstRows(ctx); err != nil {
		return nil, err
	}
	actor.NoteWorked()
	c.Rows.Like, c.stated = c.set, c.statedCount()
	start := c.scrollState(ctx)
	err := c.gather(ctx)
	c.pile.sortPage()
	ended, isStop := errors.AsType[stop](err)
	switch {
	case isStop:
		err = nil
	case errors.Is(err, context.DeadlineExceeded):
		ended = stop{"timeout", "the time was up"}
		err = nil
	case errors.Is(err, context.Canceled):
		ended = stop{"cancelled", "it was cancelled"}
	default:
		ended = stop{"error", "it failed"}
	}
	c.Diag = c.scrollState(ctx)
	if c.Diag != nil {
		c.Diag["startTop"] = start["scrollTop"]
	}
	c.conclude(ended)
	return &Result{c.pile.Set, c.Gathering}, err
}

// awaitFirstRows allows for a grid that is still loading.
func (c *collector) awaitFirstRows(ctx context.Context) error {
	for deadline := time.Now().Add(c.Patience); ; {
		if err := c.read(ctx, false); !problem.Is(err, problem.NoTarget) || time.Now().After(deadline) {
			return err
		}
		if err := page.Sleep(ctx, 4*pollDelay); err != nil {
			return err
		}
	}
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
	c.Summary = "collected " + textfmt.Count(count, "row")
	if c.Declared > 0 {
		c.Summary += fmt.Sprintf(" of the %d that the page declares", c.Declared)
	}
	c.Summary += fmt.Sprintf(
		", in %s and %s; stopped because %s",
		textfmt.Count(c.Scrolls, "scroll"),
		textfmt.Count(c.Clicks, "click"),
		ended.why,
	)
	if !c.Complete && ended.code != "end" {
		c.Summary += ", so this may not be all"
	}
	if c.pile.gaps > 0 && !c.Complete {
		c.Summary += fmt.Sprintf("; rows may be missing in %d places", c.pile.gaps)
	}
}

// read takes the rows that show. With narrow set it reads only their container.
func (c *collector) read(ctx context.Context, narrow bool) error {
	wanted := c.Page
	if !narrow {
		wanted.Only = dom.Handle{}
	}
	shown, err := view.Steadily(func() (*dom.Page, error) { return dom.Read(ctx, c.actor.Reader, wanted) })
	if err != nil {
		return err
	}
	set, err := rows.Find(shown, c.Rows)
	c.blank = err == nil && set.Blank > 0 && !c.blanksStay
	if err == nil && len(set.Rows) == 0 {
		err = rows.NoneFound(shown, "the table has no rows")
	}
	if err != nil {
		return err
	}
	c.shown, c.set = shown, set
	if !narrow {
		// Rows may come in wrappers of their own, beside the first one.
		c.Page.Only, err = shown.Handle(ctx, cmp.Or(dom.Closest(set.Container.Parent, func(n *html.Node) bool {
			return !dom.Is(n, "html") && !dom.Has(n, "gw-frame") && dom.Attr(n, "gw-was") != "html"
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
	if c.pile.hasTurnedAlike(c.set) && len(c.pile.last) > 0 && time.Since(c.strodeAt) < alikeLimit {
		c.blank = true
		return 0, nil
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
		newPage, err = c.goOn(ctx)
		if err != nil {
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
