// Package crawl reads many pages in a pool of background tabs, obeying robots.txt and a delay between requests. It has
// three kinds of job: Site crawls a site, Sources reads the results of a search, and Warm preloads a page's links.
package crawl

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"gateway/bridge/extract/web"
	"gateway/bridge/internal/panics"
	"gateway/bridge/internal/urlmatch"
	"gateway/libs/problem"
)

const (
	poolSize     = 3
	maxRedirects = 10
	defaultDelay = 300 * time.Millisecond
)

// Job holds the settings that all kinds of job share.
type Job struct {
	// Open opens the job's tabs.
	Open web.Opener
	// SignedIn is true if those tabs have the person's sign-ins. The job then skips links that may act, that is, whose
	// loading may change something on the site (see web.MayAct).
	SignedIn bool
	// NewAnonymous returns an opener of tabs with empty cookies and storage, and a function that closes those tabs. It
	// is nil if SignedIn is true.
	NewAnonymous func() (open web.Opener, end func())

	// Out receives each page's text as soon as it has been read: as Markdown if Format is "markdown", else as JSON
	// Lines.
	Out    io.Writer
	Format string
	// PreferMarkdown uses a page's Markdown version if the site offers one.
	PreferMarkdown bool
	// Redact removes secrets from a text.
	Redact func(string) string
	// Remember offers a page to the memory, and reports whether the page was stored.
	Remember func(*web.Reading) bool

	// Progress reports the job's status, and Note adds notes to the job's result.
	Progress func(string)
	Note     func(...string)
}

// pool holds the tabs and the shared state of one running job.
type pool struct {
	Job
	*politeness
	visitors [poolSize]web.Visitor

	// sawSignIn is true once a page has answered 401 or 403, or has shown a password field.
	sawSignIn atomic.Bool

	// writeMu guards Out and writeErr, which is the last error from writing to Out.
	writeMu  sync.Mutex
	writeErr error
}

func (j Job) newPool(delay time.Duration) *pool {
	p := &pool{Job: j, politeness: newPoliteness(delay)}
	for i := range p.visitors {
		p.visitors[i].Open = j.Open
	}
	return p
}

// close closes the tabs. If pages asked for a sign-in that the job lacked, it says so in a note.
func (p *pool) close() {
	for i := range p.visitors {
		p.visitors[i].Close()
	}
	if p.sawSignIn.Load() && !p.SignedIn {
		p.Note("pages were read without your sign-ins, and some ask for one: signed_in (--signed-in) uses them")
	}
}

// forEach calls task for each index below count, spread over the pool's tabs, and starts no more tasks once ctx ends.
// It returns an error at the index of each task that panicked.
func (p *pool) forEach(ctx context.Context, count int, task func(visitor *web.Visitor, index int)) []error {
	var workers sync.WaitGroup
	var started atomic.Int64
	panicked := make([]error, count)
	for worker := range min(count, poolSize) {
		workers.Go(func() {
			for {
				index := int(started.Add(1)) - 1
				if index >= count || ctx.Err() != nil {
					return
				}
				panicked[index] = panics.Catch("reading the page", func() error {
					task(&p.visitors[worker], index)
					return nil
				})
			}
		})
	}
	workers.Wait()
	return panicked
}

var errMayAct = problem.New(problem.Forbidden, "it leads to an address that carries a token or looks like an action").
	Try("open it in a tab if you mean to")

// load visits a URL and follows its redirects, checking each hop against robots.txt and the delay. checkRedirect, if
// not nil, can refuse the target of a redirect.
func (p *pool) load(
	ctx context.Context,
	visitor *web.Visitor,
	request web.Request,
	checkRedirect func(url string) error,
) (*web.Response, error) {
	request.Allow = web.StopAtRedirect
	isIsolated := false
	for range maxRedirects {
		if err := p.admit(ctx, visitor, request.URL); err != nil {
			return nil, err
		}
		// A site may sign in an anonymous visitor by itself, based on the network or a token in the first URL. So a
		// link that may act is loaded without even the cookies that this job has received.
		if p.NewAnonymous != nil && !isIsolated && web.MayAct(request.URL) {
			open, end := p.NewAnonymous()
			defer end()
			visitor = &web.Visitor{Open: open}
			isIsolated = true
		}
		response, err := visitor.Visit(ctx, request)
		next, moved := errors.AsType[web.RedirectError](err)
		if !moved {
			if err == nil && asksForSignIn(response) {
				p.sawSignIn.Store(true)
			}
			return response, err
		}
		request.URL = urlmatch.Canonical(string(next))
		if request.URL == "" {
			return nil, problem.New(problem.NavigationFailed, "%.300v", next)
		}
		if p.SignedIn && web.MayAct(request.URL) {
			return nil, errMayAct
		}
		if checkRedirect != nil {
			if err := checkRedirect(request.URL); err != nil {
				return nil, err
			}
		}
	}
	return nil, problem.New(problem.NavigationFailed, "%.300s redirects too often", request.URL).
		Try("check the address")
}

func asksForSignIn(response *web.Response) bool {
	isRefused := response.Status == http.StatusUnauthorized || response.Status == http.StatusForbidden
	return isRefused || (response.Page != nil && response.Page.HasPassword)
}

// read extracts a response's text, redacts it, offers it to the memory and writes it to Out.
func (p *pool) read(ctx context.Context, visitor *web.Visitor, response *web.Response) (*web.Reading, error) {
	// false asks for the page's main text. A crawl's selector only chooses the links to follow.
	reading, err := response.Read(ctx, false)
	if err != nil {
		return nil, err
	}
	markdown, offered := response.MarkdownRequest()
	useMarkdown := offered && p.PreferMarkdown && response.Page != nil && !web.MayAct(markdown.URL)
	if useMarkdown && p.admit(ctx, visitor, markdown.URL) == nil {
		visitor.ReplaceWithMarkdown(ctx, markdown, reading)
	}
	for _, text := range []*string{&reading.URL, &reading.Title, &reading.Author, &reading.Markdown} {
		*text = p.Redact(*text)
	}
	reading.Remembered = p.Remember(reading)
	return reading, p.write(reading)
}

// write appends a page to Out.
func (p *pool) write(reading *web.Reading) (err error) {
	p.writeMu.Lock()
	defer p.writeMu.Unlock()
	if p.Format == "markdown" {
		_, err = fmt.Fprintf(p.Out, "<%s>\n\n%s\n\n---\n\n", reading.URL, reading.Markdown)
	} else {
		encoder := json.NewEncoder(p.Out)
		encoder.SetEscapeHTML(false)
		err = encoder.Encode(pageRecord{reading.URL, reading.Title, reading.Author, reading.Date, reading.Markdown})
	}
	if err != nil {
		p.writeErr = err
	}
	return err
}

// pageRecord is a line of a job's JSON Lines output.
type pageRecord struct {
	URL    string `json:"url"`
	Title  string `json:"title"`
	Author string `json:"author,omitempty"`
	Date   string `json:"date,omitempty"`
	Text   string `json:"text"`
}
