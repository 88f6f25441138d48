package crawl

import (
	"context"
	"time"

	"gateway/bridge/extract/web"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// Warm loads pages in advance, so that the memory has their text and, if the job is signed in, the browser's cache has
// their resources. Each page gets up to loadTimeout to finish loading.
func (j Job) Warm(ctx context.Context, urls []string, loadTimeout time.Duration) []catalog.Visit {
	p := j.newPool(defaultDelay)
	defer p.close()
	visits := make([]catalog.Visit, len(urls))
	panicked := p.forEach(ctx, len(urls), func(visitor *web.Visitor, i int) {
		visits[i] = p.warm(ctx, visitor, urls[i], loadTimeout)
	})
	for i, err := range panicked {
		if err != nil {
			visits[i] = catalog.Visit{URL: urls[i], Error: err.Error()}
		}
	}
	return visits
}

func (p *pool) warm(ctx context.Context, visitor *web.Visitor, url string, loadTimeout time.Duration) catalog.Visit {
	response, err := p.load(ctx, visitor, web.Request{URL: url}, nil)
	if err == nil {
		err = response.Failure()
	}
	if err != nil {
		return catalog.Visit{URL: url, Error: problem.From(err).Message}
	}
	if response.Page == nil {
		return catalog.Visit{URL: url, Via: response.Type}
	}
	visit := catalog.Visit{URL: url, Via: "rendered", Title: response.Page.Title()}
	// false asks for the page's main text, rather than the matches of a selector.
	if reading, err := response.Read(ctx, false); err == nil {
		visit.Indexed = p.Remember(reading)
	}
	visitor.AwaitLoaded(ctx, loadTimeout)
	return visit
}
