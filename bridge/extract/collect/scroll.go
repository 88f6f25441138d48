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

func (c *collector) stride(ctx context.Context, way string) (bool, error) {
	c.strodeAt = time.Now()
	doc, indexes := c.shown.Locate(c.set.Rows[len(c.set.Rows)-1].Node)
	return page.Call[bool](
		ctx,
		doc,
		"stride",
		map[string]any{"row": indexes[0], "way": way, "window": c.Window, "most": c.Step},
	)
}

func (c *collector) scrollState(ctx context.Context) map[string]any {
	doc, indexes := c.shown.Locate(c.set.Rows[0].Node)
	state, _ := page.Call[map[string]any](ctx, doc, "scrollState", indexes[0]) // It is only for diagnosis.
	return state
}

func (c *collector) beginPage(ctx context.Context) error {
	c.Pages++
	c.pile.turnPage()
	before := digest(c.set)
	moved, err := c.stride(ctx, "top")
	// A virtual list draws its top a moment after it is scrolled there.
	for deadline := time.Now().Add(300 * time.Millisecond); moved && err == nil && digest(c.set) == before && time.Now().Before(deadline); {
		err = cmp.Or(page.Sleep(ctx, pollDelay), c.read(ctx, true))
		if problem.Is(err, problem.NoTarget) {
			err = nil
		}
	}
	if err == nil {
		_, err = c.take(ctx)
	}
	// A list of messages loads older ones at its top, and keeps its place below them.
	for added := 1; err == nil && moved && added > 0 && c.limit() == nil; {
		moved, added, err = c.step(ctx, "top")
	}
	return cmp.Or(err, c.sweep(ctx))
}

// step scrolls the first way that moves, and takes the rows that then show.
func (c *collector) step(ctx context.Context, ways ...string) (moved bool, added int, err error) {
	activity := c.actor.Reader.Tab.Follow()
	defer activity.End()
	activity.Sending()
	for i := 0; i < len(ways) && !moved && err == nil; i++ {
		moved, err = c.stride(ctx, ways[i])
	}
	activity.Sent()
	if err != nil {
		return false, 0, err
	}
	// Rows that are slow to be drawn must not be scrolled past.
	added, err = c.await(ctx, activity, map[bool]time.Duration{true: 150 * time.Millisecond}[moved])
	return moved, added, err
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
		moved, added, err := c.step(ctx, map[bool][]string{true: {"down"}, false: {"down", "right"}}[c.set.IsTable]...)
		if err != nil || !moved && added == 0 {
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
		if added > 0 {
			c.failure = ""
		}
		waiting := c.blank || slices.ContainsFunc(c.pile.last, isPlaceholder)
		if waiting && time.Since(began) < c.Patience ||
			len(activity.Outstanding().Awaited) > 0 && time.Since(began) < requestLimit {
			quiet = time.Now()
			patience = max(patience, 150*time.Millisecond)
		}
		if err != nil || total > 0 && !waiting || time.Since(quiet) >= patience {
			c.blanksStay = c.blanksStay || c.blank
			c.noteFailure(activity.News().FailedRequests)
			return total, cmp.Or(err, c.sweep(ctx))
		}
		if err := page.Sleep(ctx, pollDelay); err != nil {
			return total, err
		}
	}
}

// noteFailure passes over other sites' requests, which are mostly for advertising.
func (c *collector) noteFailure(failed []string) {
	site := storage.Site(urlmatch.Host(c.actor.Reader.Tab.URL()))
	for _, request := range failed {
		if _, url, _ := strings.Cut(request, " "); storage.Site(urlmatch.Host(url)) == site {
			c.failure = request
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
