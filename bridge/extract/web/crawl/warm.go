package crawl

import (
	"context"
	"time"

	"gateway/bridge/extract/web"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// Warm loads pages, so that the memory has their text and, with sign-ins, the browser's cache what they need.
// rest is the most time that each gets to finish.
func (j Job) Warm(ctx context.Context, urls []string, rest time.Duration) []catalog.Visit {
	t := j.team(defaultDelay)
	visits := make([]catalog.Visit, len(urls))
	defer t.close()
	panicked := t.each(ctx, len(urls), func(visitor *web.Visitor, i int) {
		got, err := t.load(ctx, visitor, web.Request{URL: urls[i]}, nil)
		visits[i].URL = urls[i]
		if err == nil {
			err = got.Failure()
		}
		if err != nil {
			visits[i].Error = problem.From(err).Message
		} else if visits[i].Via = got.Type; got.Page != nil {
			visits[i].Title = got.Page.Title()
			visits[i].Via = "rendered"
			if reading, err := got.Read(ctx, false); err == nil {
				visits[i].Indexed = j.Remember(reading)
			}
			visitor.AwaitLoaded(ctx, rest)
		}
	})
	for i, err := range panicked {
		if err != nil {
			visits[i] = catalog.Visit{URL: urls[i], Error: err.Error()}
		}
	}
	return visits
}
