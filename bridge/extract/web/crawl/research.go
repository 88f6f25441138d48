package crawl

import (
	"context"
	"sync"

	"gateway/bridge/extract/web"
	"gateway/bridge/internal/urlmatch"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// Sources reads the page of each search hit, and quotes up to quoteLength characters of its passages that match the
// query. A page that cannot be read has an Error instead. A hit that is an engine's redirect gets the URL of the page
// that it leads to, and is left out if another hit has that page too.
func (j Job) Sources(ctx context.Context, query string, hits []catalog.Hit, quoteLength int) []catalog.Source {
	r := &research{pool: j.newPool(defaultDelay), query: query, quoteLength: quoteLength}
	defer r.close()
	for _, hit := range hits {
		r.sources = append(r.sources, &source{Source: catalog.Source{Hit: hit, Highlights: []string{}}})
	}
	r.forEachSource(ctx, r.resolve)
	// Pages are claimed in the order of rank, so that the better of two hits stays.
	for _, s := range r.sources {
		r.claim(s, s.URL)
	}
	r.forEachSource(ctx, r.quote)

	sources := []catalog.Source{}
	for _, s := range r.sources {
		if !s.isRepeat {
			sources = append(sources, s.Source)
		}
	}
	return sources
}

// research holds the state of one call to Sources.
type research struct {
	*pool
	query       string
	quoteLength int
	sources     []*source
	// claimed maps the canonical URL of a page to the *source that reads it.
	claimed sync.Map
}

// source is a hit on its way to being read.
type source struct {
	catalog.Source
	// wasResolved is true if the hit was an engine's redirect. isRepeat is true if another source has the same page.
	wasResolved, isRepeat bool
}

// forEachSource runs a step for each source that is still to be read, and records the step's failure in the source.
func (r *research) forEachSource(ctx context.Context, step func(context.Context, *web.Visitor, *source) error) {
	var pending []*source
	for _, s := range r.sources {
		if s.Error == "" && !s.isRepeat {
			s.Error = "it was not read in time"
			pending = append(pending, s)
		}
	}
	panicked := r.forEach(ctx, len(pending), func(visitor *web.Visitor, i int) {
		pending[i].Error = ""
		if err := step(ctx, visitor, pending[i]); err != nil {
			pending[i].Error = problem.From(err).Message
		}
	})
	for i, err := range panicked {
		if err != nil {
			pending[i].Error = err.Error()
		}
	}
}

// resolve replaces an engine's redirect with its target. Following a result is part of the search, so the engine's
// robots.txt is not asked.
func (r *research) resolve(ctx context.Context, visitor *web.Visitor, s *source) error {
	if !s.Redirect {
		return nil
	}
	if err := r.awaitTurn(ctx, s.URL, r.delay); err != nil {
		return err
	}
	target, err := visitor.Resolve(ctx, s.URL)
	if err != nil {
		return err
	}
	s.Hit = catalog.Hit{Rank: s.Rank, Title: s.Title, URL: target, Snippet: s.Snippet}
	s.wasResolved = true
	return nil
}

// claim makes a source the one that reads a page, or marks it as a repeat if another source is.
func (r *research) claim(s *source, url string) {
	owner, _ := r.claimed.LoadOrStore(urlmatch.Canonical(url), s)
	s.isRepeat = owner != s
}

// quote reads a source's page, and fills in its highlights.
func (r *research) quote(ctx context.Context, visitor *web.Visitor, s *source) error {
	response, err := r.loadSource(ctx, visitor, s.URL)
	if err != nil {
		return err
	}
	if s.wasResolved {
		s.URL = response.URL
		r.claim(s, s.URL)
	}
	if s.isRepeat {
		return nil
	}
	reading, err := r.read(ctx, visitor, response)
	if err != nil {
		return err
	}
	s.Indexed = reading.Remembered
	s.Via = reading.Via
	s.Highlights = highlights(reading.Markdown, r.query, r.quoteLength)
	return nil
}

func (p *pool) loadSource(ctx context.Context, visitor *web.Visitor, url string) (*web.Response, error) {
	if p.SignedIn && web.MayAct(url) {
		return nil, errMayAct
	}
	p.Progress("reading " + url)
	return p.load(ctx, visitor, web.Request{URL: url}, nil)
}
