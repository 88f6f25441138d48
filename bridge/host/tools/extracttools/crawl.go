package extracttools

import (
	"cmp"
	"context"
	"errors"
	"os"

	"gateway/bridge/extract/web"
	"gateway/bridge/extract/web/crawl"
	"gateway/bridge/extract/web/search"
	"gateway/bridge/host/tools"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

const (
	defaultSources      = 5
	maxSources          = 8
	defaultExcerptChars = 1200
	maxExcerptChars     = 4000
)

// newJob prepares a job that reads many pages. Unless signedIn is set, its tabs start without the session's cookies,
// and end discards whatever they have stored. The pages enter the memory as kind, unless index is false. The job's
// notices go to status.
func (t *Tools) newJob(
	call tools.Call,
	kind string,
	signedIn bool,
	index *bool,
	status *catalog.Status,
) (job crawl.Job, end func()) {
	job = crawl.Job{
		Open:     call.Session.OpenBackgroundTab,
		SignedIn: signedIn,
		Progress: call.Progress,
		Note:     status.Note,
		Redact:   func(text string) string { return call.RedactText(t.Redactor, text) },
		Remember: func(reading *web.Reading) bool {
			return tools.OrDefault(index, true) && t.remember(call, kind, reading)
		},
	}
	if signedIn {
		return job, func() {}
	}
	job.NewAnonymous = func() (web.Opener, func()) {
		anonymous := call.Session.NewAnonymousProfile()
		return anonymous.OpenBackgroundTab, anonymous.Close
	}
	job.Open, end = job.NewAnonymous()
	return job, end
}

// runIntoFile runs a job that writes each page to a new output file as soon as it is read, and returns the file's path.
func (t *Tools) runIntoFile(
	ctx context.Context,
	call tools.Call,
	job crawl.Job,
	run func(context.Context, crawl.Job) error,
) (string, error) {
	saved, err := t.Files.Save(call, "", "pages", extensionOfFormat[job.Format], nil)
	if err != nil {
		return "", err
	}
	file, err := os.OpenFile(saved.FilePath, os.O_WRONLY, 0)
	if err != nil {
		return "", err
	}
	ctx, cancel := withTimeToReply(ctx)
	defer cancel()
	job.Out = file
	err = run(ctx, job)
	return saved.FilePath, errors.Join(err, file.Close())
}

// deepCrawl reads a site's pages into a file, following links from a first URL.
func (t *Tools) deepCrawl(
	ctx context.Context,
	call tools.Call,
	args catalog.CrawlArgs,
) (result *catalog.Crawled, err error) {
	args.URL, err = t.webURL(call, args.URL)
	if err != nil {
		return nil, err
	}
	var jobStatus catalog.Status
	job, end := t.newJob(call, catalog.CrawlKind, args.SignedIn, args.Index, &jobStatus)
	defer end()
	job.Format = cmp.Or(args.Format, "jsonl")
	job.PreferMarkdown = tools.OrDefault(args.PreferLLM, true)
	path, err := t.runIntoFile(ctx, call, job, func(ctx context.Context, job crawl.Job) (err error) {
		result, err = job.Site(ctx, args)
		return err
	})
	if result == nil {
		if len(jobStatus.Notices) > 0 {
			// The job's notice says that it lacked a sign-in, which is the likely cause of the failure.
			return nil, problem.From(err).Try("%s", jobStatus.Notices[0])
		}
		return nil, err
	}
	result.FilePath = path
	result.Notes = append(result.Notes, jobStatus.Notices...)
	result.Note(result.Notes...)
	return result, jobError(ctx, call, err, "deep_crawl", textfmt.Count(result.PageCount, "page"), path)
}

// researchTopic searches the web, reads the top results into a file, and returns an excerpt of each.
func (t *Tools) researchTopic(
	ctx context.Context,
	call tools.Call,
	args catalog.ResearchArgs,
) (*catalog.Researched, error) {
	var jobStatus catalog.Status
	job, end := t.newJob(call, catalog.ResearchKind, args.SignedIn, args.Index, &jobStatus)
	defer end()
	found, err := searchForSources(ctx, call, job, args)
	if found == nil {
		return nil, err
	}
	result := &catalog.Researched{Status: found.Status, SearchTrace: found.SearchTrace, Sources: []catalog.Source{}}
	if err != nil || len(found.Results) == 0 {
		return result, err
	}
	job.Format = "jsonl"
	job.PreferMarkdown = tools.OrDefault(args.PreferLLM, true)
	excerptChars := min(cmp.Or(args.ExcerptChars, defaultExcerptChars), maxExcerptChars)
	result.FilePath, err = t.runIntoFile(ctx, call, job, func(ctx context.Context, job crawl.Job) error {
		result.Sources = job.Sources(ctx, args.Query, found.Results, excerptChars)
		return nil
	})
	result.Note(jobStatus.Notices...)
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
	amount := textfmt.Count(result.SourceCount, "source")
	return result, jobError(ctx, call, err, "research_topic", amount, result.FilePath)
}

// searchForSources runs the search in a tab of the job's, so that the search has the same cookies as the reading.
func searchForSources(
	ctx context.Context,
	call tools.Call,
	job crawl.Job,
	args catalog.ResearchArgs,
) (*catalog.Searched, error) {
	visitor := &web.Visitor{Open: job.Open}
	defer visitor.Close()
	count := min(cmp.Or(args.MaxSources, defaultSources), maxSources)
	return search.Run(ctx, visitor, args.Search, count, call.Progress)
}
