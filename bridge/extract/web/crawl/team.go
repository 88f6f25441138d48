// Package crawl reads many pages at once in background tabs, politely: a site, a search's sources, or a page's links.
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
	tabs         = 3
	mostHops     = 10
	defaultDelay = 300 * time.Millisecond
)

// Job is what every kind of job needs.
type Job struct {
	Open     web.Opener
	Progress func(string)
	// Out gets each page's text as soon as it has been read, in Format: markdown, or else JSON Lines.
	Out    io.Writer
	Format string
	// Clean takes the secrets out of a text.
	Clean func(string) string
	// Remember stores a page that has been read, and reports whether it has.
	Remember func(*web.Reading) bool
	// PreferMarkdown takes the Markdown form of a page that offers one.
	PreferMarkdown bool
	// SignedIn is set if Open's tabs have sign-ins. The job then passes over links that may act.
	SignedIn bool
	// NewGuest, if the job has no sign-ins, returns an opener of tabs with empty cookies and storage, and what ends them.
	NewGuest func() (open web.Opener, end func())
	// Note tells the caller something about the job as a whole.
	Note func(...string)
}

// team is a job's tabs.
type team struct {
	Job
	*manners
	visitors [tabs]web.Visitor

	// metSignIn is set once a page has refused a visitor without sign-ins, or has asked for a password.
	metSignIn atomic.Bool

	writing sync.Mutex
	failure error
}

func (j Job) team(delay time.Duration) *team {
	t := &team{Job: j, manners: newManners(delay)}
	for i := range t.visitors {
		t.visitors[i].Open = j.Open
	}
	return t
}

func (t *team) close() {
	for i := range t.visitors {
		t.visitors[i].Close()
	}
	if t.metSignIn.Load() && !t.SignedIn {
		t.Note("pages were read without your sign-ins, and some ask for one: signed_in (--signed-in) uses them")
	}
}

// each does a numbered task so many times, several at once, until ctx ends. It returns the tasks' panics, by number.
func (t *team) each(ctx context.Context, count int, task func(visitor *web.Visitor, index int)) []error {
	var group sync.WaitGroup
	var taken atomic.Int64
	panicked := make([]error, count)
	for i := range min(count, tabs) {
		group.Go(func() {
			for index := int(taken.Add(1)) - 1; index < count && ctx.Err() == nil; index = int(taken.Add(1)) - 1 {
				panicked[index] = panics.Catch("reading the page", func() error {
					task(&t.visitors[i], index)
					return nil
				})
			}
		})
	}
	group.Wait()
	return panicked
}

var errMayAct = problem.New(problem.Forbidden, "it leads to an address that carries a token or looks like an action").
	Try("open it in a tab if you mean to")

// redirected stops a load, so that where it leads can be judged like any link.
type redirected string

func (r redirected) Error() string { return "it leads to " + string(r) }

// load visits a URL in its turn. follow, if set, can refuse where it leads.
func (t *team) load(
	ctx context.Context,
	visitor *web.Visitor,
	request web.Request,
	follow func(url string) error,
) (*web.Response, error) {
	request.Allow = func(url string) error { return redirected(url) }
	isApart := false
	for range mostHops {
		if err := t.admit(ctx, visitor, request.URL); err != nil {
			return nil, err
		}
		// A site may sign a visitor in unasked, as by the network or a token in the first address.
		// So a link that may act does not even get the cookies that this job has been given.
		if t.NewGuest != nil && !isApart && web.MayAct(request.URL) {
			open, end := t.NewGuest()
			defer end()
			visitor = &web.Visitor{Open: open}
			isApart = true
		}
		got, err := visitor.Visit(ctx, request)
		next, moved := errors.AsType[redirected](err)
		if !moved {
			if err == nil && asksForSignIn(got) {
				t.metSignIn.Store(true)
			}
			return got, err
		}
		request.URL = urlmatch.Canonical(string(next))
		if request.URL == "" {
			return nil, problem.New(problem.NavigationFailed, "%.300v", next)
		}
		if t.SignedIn && web.MayAct(request.URL) {
			return nil, errMayAct
		}
		if follow != nil {
			if err := follow(request.URL); err != nil {
				return nil, err
			}
		}
	}
	return nil, problem.New(problem.NavigationFailed, "%.300s redirects too often", request.URL).
		Try("check the address")
}

func asksForSignIn(got *web.Response) bool {
	return got.Status == http.StatusUnauthorized || got.Status == http.StatusForbidden ||
		got.Page != nil && got.Page.HasPassword
}

// read takes a response's text, and writes it out.
func (t *team) read(ctx context.Context, visitor *web.Visitor, got *web.Response) (*web.Reading, error) {
	reading, err := got.Read(ctx, false)
	if err != nil {
		return nil, err
	}
	form, offered := got.MarkdownForm()
	wanted := offered && t.PreferMarkdown && got.Page != nil && !web.MayAct(form.URL)
	if wanted && t.admit(ctx, visitor, form.URL) == nil {
		visitor.TakeMarkdown(ctx, form, reading)
	}
	for _, text := range []*string{&reading.URL, &reading.Title, &reading.Author, &reading.Markdown} {
		*text = t.Clean(*text)
	}
	reading.Remembered = t.Remember(reading)
	t.writing.Lock()
	defer t.writing.Unlock()
	if t.Format == "markdown" {
		_, err = fmt.Fprintf(t.Out, "<%s>\n\n%s\n\n---\n\n", reading.URL, reading.Markdown)
	} else {
		encoder := json.NewEncoder(t.Out)
		encoder.SetEscapeHTML(false)
		err = encoder.Encode(struct {
			URL    string `json:"url"`
			Title  string `json:"title"`
			Author string `json:"author,omitempty"`
			Date   string `json:"date,omitempty"`
			Text   string `json:"text"`
		}{reading.URL, reading.Title, reading.Author, reading.Date, reading.Markdown})
	}
	if err != nil {
		t.failure = err
	}
	return reading, err
}
