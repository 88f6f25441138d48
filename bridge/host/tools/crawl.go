package tools

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"golang.org/x/net/html"

	"gateway/bridge/extract/dom"
	"gateway/bridge/extract/web"
	"gateway/bridge/extract/web/crawl"
	"gateway/bridge/extract/web/search"
	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/session"
	"gateway/bridge/tab/wait"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

const (
	defaultSources, mostSources    = 5, 8
	defaultExcerpt, longestExcerpt = 1200, 4000
	mostWarmed                     = 3
	warmRest                       = 500 * time.Millisecond
)

// newJob returns a job whose tabs have no sign-ins unless they are asked for. end discards what its tabs have stored.
func (c Call) newJob(kind string, signedIn bool, remember *bool, status *catalog.Status) (job crawl.Job, end func()) {
	job = crawl.Job{
		Open: c.Session.OpenBackgroundTab, SignedIn: signedIn, Progress: c.Progress, Note: status.Note,
		Clean: c.cleanData, Remember: c.remembering(kind, remember),
	}
	if signedIn {
		return job, func() {}
	}
	job.NewGuest = func() (web.Opener, func()) {
		guest := c.Session.NewAnonymousProfile()
		return guest.OpenBackgroundTab, guest.Close
	}
	job.Open, end = job.NewGuest()
	return job, end
}

// intoFile runs a job whose pages go into a new file as they are read, and returns its path.
func intoFile(
	ctx context.Context,
	call Call,
	job crawl.Job,
	format string,
	harvest catalog.Harvest,
	run func(context.Context, crawl.Job) error,
) (string, error) {
	saved, err := call.save("", "pages", endings[format], nil)
	if err != nil {
		return "", err
	}
	file, err := os.OpenFile(saved.FilePath, os.O_WRONLY, 0)
	if err != nil {
		return "", err
	}
	ctx, cancel := leavingTime(ctx)
	defer cancel()
	job.Out, job.Format, job.PreferMarkdown = file, format, orDefault(harvest.PreferLLM, true)
	err = run(ctx, job)
	return saved.FilePath, errors.Join(err, file.Close())
}

func deepCrawl(ctx context.Context, call Call, args catalog.CrawlArgs) (result *catalog.Crawled, err error) {
	args.URL, err = webAddress(call, args.URL)
	if err != nil {
		return nil, err
	}
	var status catalog.Status
	job, end := call.newJob(catalog.CrawlKind, args.SignedIn, args.Index, &status)
	defer end()
	path, err := intoFile(
		ctx,
		call,
		job,
		cmp.Or(args.Format, "jsonl"),
		args.Harvest,
		func(ctx context.Context, job crawl.Job) (err error) {
			result, err = job.Site(ctx, args)
			return err
		},
	)
	if result == nil {
		return nil, withSignInHint(err, status)
	}
	result.FilePath = path
	result.Notes = append(result.Notes, status.Notices...)
	result.Note(result.Notes...)
	return result, call.keptIfCancelled(ctx, err, "deep_crawl", textfmt.Count(result.PageCount, "page"), path)
}

// withSignInHint gives a job's failure the note that it lacked a sign-in, which is then the likely cause.
func withSignInHint(err error, job catalog.Status) error {
	if len(job.Notices) == 0 {
		return err
	}
	return problem.From(err).Try("%s", job.Notices[0])
}

func researchTopic(ctx context.Context, call Call, args catalog.ResearchArgs) (*catalog.Researched, error) {
	var status catalog.Status
	job, end := call.newJob(catalog.ResearchKind, args.SignedIn, args.Index, &status)
	defer end()
	searcher := &web.Visitor{Open: job.Open}
	defer searcher.Close()
	found, err := search.Run(
		ctx,
		searcher,
		args.Search,
		min(cmp.Or(args.MaxSources, defaultSources), mostSources),
		call.Progress,
	)
	searcher.Close()
	if found == nil {
		return nil, err
	}
	result := &catalog.Researched{Status: found.Status, Asked: found.Asked, Sources: []catalog.Source{}}
	if err != nil || len(found.Results) == 0 {
		return result, err
	}
	result.FilePath, err = intoFile(
		ctx,
		call,
		job,
		"jsonl",
		args.Harvest,
		func(ctx context.Context, job crawl.Job) error {
			result.Sources = job.Sources(
				ctx,
				args.Query,
				found.Results,
				min(cmp.Or(args.ExcerptChars, defaultExcerpt), longestExcerpt),
			)
			return nil
		},
	)
	result.Note(status.Notices...)
	for _, source := range result.Sources {
		if source.Error == "" {
			result.SourceCount++
		}
		if source.Indexed {
			result.Indexed++
		}
	}
	if result.SourceCount == 0 && err == nil {
		err = problem.New(problem.NavigationFailed, "none of the sources could be read").Try("open one in a tab")
	}
	return result, call.keptIfCancelled(
		ctx,
		err,
		"research_topic",
		textfmt.Count(result.SourceCount, "source"),
		result.FilePath,
	)
}

func prerenderLinks(
	ctx context.Context,
	call Call,
	args catalog.PrerenderArgs,
) (result *catalog.Prerendered, err error) {
	urls := args.URLs
	if len(urls) == 0 {
		links, err := reading(linksToWarm)(ctx, call, args.Selector)
		if err != nil {
			return nil, err
		}
		urls = *links
	}
	urls = urls[:min(len(urls), cmp.Or(args.MaxPages, mostWarmed), mostWarmed)]
	for i := range urls {
		urls[i], err = webAddress(call, urls[i])
		if err != nil {
			return nil, err
		}
	}
	result = &catalog.Prerendered{}
	job, end := call.newJob(catalog.CrawlKind, args.SignedIn, args.Index, &result.Status)
	defer end()
	result.Pages = job.Warm(ctx, urls, wait.Millis(args.IdleMs, warmRest))
	if len(urls) < len(args.URLs) {
		result.Note("only the first " + textfmt.Count(len(urls), "URL") + " were loaded")
	}
	if !slices.ContainsFunc(result.Pages, func(visit catalog.Visit) bool { return visit.Error == "" }) {
		return result, problem.New(problem.NavigationFailed, "none of the pages could be loaded").
			Try("check the addresses")
	}
	return result, context.Cause(ctx)
}

// linksToWarm lists the links that a selector names, or else those within the site, the main text's first.
// The page may be signed in, and a token in a link acts even without cookies, so links that may act are left out.
func linksToWarm(ctx context.Context, _ Call, tab *session.Tab, selector string) (*[]string, error) {
	p, err := dom.Read(ctx, tab.Reader, dom.Wanted{Selector: selector})
	if err != nil {
		return nil, err
	}
	roots := p.Matched()
	if selector == "" {
		found, _ := p.Article(false) // A page may be all links.
		roots = []*html.Node{cmp.Or(found.Body, p.Root), p.Root}
	}
	var links []string
	found := (&web.Response{Page: p}).Links(roots...)
	passedOver := map[string]bool{urlmatch.Canonical(p.Address): true}
	for _, link := range found {
		passedOver[link.URL] = passedOver[link.URL] || link.MayAct
	}
	for _, one := range found {
		link := one.URL
		inScope := selector != "" || urlmatch.Origin(link) == urlmatch.Origin(p.Address)
		if inScope && !passedOver[link] && !slices.Contains(links, link) && len(links) < mostWarmed {
			links = append(links, link)
		}
	}
	if len(links) == 0 {
		return nil, problem.New(problem.NoTarget, "there is no link to load, other than any that look like actions").
			Try("give urls, or another selector")
	}
	return &links, nil
}
