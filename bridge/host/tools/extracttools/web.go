package extracttools

import (
	"cmp"
	"context"
	"slices"

	"gateway/bridge/extract/document"
	"gateway/bridge/extract/web"
	"gateway/bridge/extract/web/search"
	"gateway/bridge/host/tools"
	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/match/words"
	"gateway/bridge/memory"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const defaultSearchResults = 8

// webURL checks a caller's http or https address. An empty address means the URL of the call's tab.
func (t *Tools) webURL(call tools.Call, given string) (url string, err error) {
	if tab := call.ExistingTab(); given == "" && tab != nil {
		url = tab.URL()
	} else {
		url, err = t.Access.URL(call, given)
		if err != nil {
			return "", err
		}
	}
	if urlmatch.Canonical(url) == "" {
		return "", problem.New(problem.BadRequest, "%.100q is not a web address", url).
			Try("give an http or https URL; read_download reads files")
	}
	return url, call.Session.Setup().Rules.CheckNavigation(url)
}

// newVisitor returns a visitor that loads pages in a background tab of the call's session. The caller must close it.
func newVisitor(call tools.Call) *web.Visitor {
	return &web.Visitor{Open: call.Session.OpenBackgroundTab}
}

// remember stores a page that was read in the background in the memory, unless the page is private or the person's
// settings exclude it. It reports whether the page was stored.
func (t *Tools) remember(call tools.Call, kind string, reading *web.Reading) bool {
	if reading.HasPassword || reading.Unstorable || t.Memory.CheckStorable(call.Session.Caller, reading.URL) != nil {
		return false
	}
	err := t.Memory.Add(memory.Entry{
		URL:   memory.StorageURL(reading.URL),
		Kind:  kind,
		Title: reading.Title,
		Text:  words.WithoutLinks(reading.Markdown),
	})
	t.Memory.RecordError(err)
	return err == nil
}

// pageOfMarkdown returns the page of a text that starts at a cursor.
func (t *Tools) pageOfMarkdown(
	call tools.Call,
	text string,
	cursor catalog.Word,
	budget *int,
) (catalog.Formatted, error) {
	return t.newOutput(call, catalog.Output{Budget: budget}, cursor, nil).text(text)
}

// readURL returns one page of a URL's main content as Markdown.
func (t *Tools) readURL(ctx context.Context, call tools.Call, args catalog.ReadURLArgs) (*catalog.PageRead, error) {
	url, err := t.webURL(call, args.URL)
	if err != nil {
		return nil, err
	}
	key := cacheKey(call, "read", url, args.Selector)
	load := func() (*wholeURL, error) { return t.readWholeURL(ctx, call, url, args.Selector) }
	whole, err := cachedOrLoad(&t.cache, key, args.Cursor, load)
	if err != nil {
		return nil, err
	}
	result := whole.PageRead
	if whole.pdf != nil {
		out := t.newOutput(call, catalog.Output{Budget: args.MaxChars}, args.Cursor, &result.Status)
		result.Formatted, err = out.pdf(ctx, whole.pdf)
	} else {
		result.Formatted, err = t.pageOfMarkdown(call, whole.Content, args.Cursor, args.MaxChars)
	}
	if err != nil {
		return nil, err
	}
	t.cache.update(key, result.Formatted, whole)
	return &result, nil
}

// wholeURL is the result of read_url before it is split into pages. pdf is nil unless the URL is that of a PDF.
type wholeURL struct {
	catalog.PageRead
	pdf *tools.PDF
}

func (t *Tools) readWholeURL(ctx context.Context, call tools.Call, url, selector string) (*wholeURL, error) {
	visitor := newVisitor(call)
	defer visitor.Close()
	url, err := t.resolveSearchResult(ctx, call, visitor, url)
	if err != nil {
		return nil, err
	}
	response, err := visitor.Visit(ctx, web.Request{URL: url, Selector: selector})
	if err != nil {
		return nil, err
	}
	if response.Failure() == nil && document.IsPDF(response.Filename(), response.Body) {
		return t.readPDFResponse(ctx, call, response)
	}
	reading, err := response.Read(ctx, selector != "")
	if err != nil {
		return nil, err
	}
	if selector == "" {
		t.remember(call, catalog.PageKind, reading)
	}
	return &wholeURL{PageRead: catalog.PageRead{
		// Clip, because each page's reply appends its own notices to this cached slice.
		Status:    catalog.Status{Notices: slices.Clip(reading.Notes)},
		Byline:    reading.Byline,
		PageType:  reading.PageType,
		Via:       reading.Via,
		Formatted: catalog.Formatted{Content: reading.Markdown},
	}}, nil
}

func (t *Tools) readPDFResponse(ctx context.Context, call tools.Call, response *web.Response) (*wholeURL, error) {
	doc, err := document.ReadPDF(ctx, response.Filename(), response.Body)
	if err != nil {
		return nil, err
	}
	byline := catalog.Byline{Title: response.Filename(), URL: response.URL}
	if !doc.IsImageOnly {
		t.remember(
			call,
			catalog.PageKind,
			&web.Reading{Byline: byline, Markdown: doc.Text, Unstorable: response.Unstorable},
		)
	}
	status := catalog.Status{Notices: slices.Clip(doc.Notes)}
	return &wholeURL{
		catalog.PageRead{Status: status, Byline: byline, Via: doc.Type},
		tools.NewPDF(call.Session, doc),
	}, nil
}

// resolveSearchResult returns the checked target of a public search engine's redirect, and any other URL as it is.
// Without it, an engine's page that says that the link has expired would pass for the result.
func (t *Tools) resolveSearchResult(
	ctx context.Context,
	call tools.Call,
	visitor *web.Visitor,
	url string,
) (string, error) {
	if !search.IsPublicRedirect(url) {
		return url, nil
	}
	target, err := visitor.Resolve(ctx, url)
	if err != nil {
		return "", err
	}
	return t.webURL(call, target)
}

// llmSurface reports what a site offers to language models, such as llms.txt.
func (t *Tools) llmSurface(ctx context.Context, call tools.Call, args catalog.SurfaceArgs) (*catalog.Surface, error) {
	url, err := t.webURL(call, args.URL)
	if err != nil {
		return nil, err
	}
	visitor := newVisitor(call)
	defer visitor.Close()
	return visitor.Surface(ctx, url)
}

// llmFetch returns one page of the form of a URL that its site offers to language models.
func (t *Tools) llmFetch(ctx context.Context, call tools.Call, args catalog.LLMFetchArgs) (*catalog.Fetched, error) {
	url, err := t.webURL(call, args.URL)
	if err != nil {
		return nil, err
	}
	key := cacheKey(call, "fetch", url, args.As)
	whole, err := cachedOrLoad(&t.cache, key, args.Cursor, func() (*catalog.Fetched, error) {
		visitor := newVisitor(call)
		defer visitor.Close()
		fetched, reading, err := visitor.Fetch(ctx, url, args.As)
		if err == nil {
			t.remember(call, catalog.PageKind, reading)
		}
		return fetched, err
	})
	if err != nil {
		return nil, err
	}
	result := *whole
	result.Formatted, err = t.pageOfMarkdown(call, whole.Content, args.Cursor, args.MaxChars)
	if err != nil {
		return nil, err
	}
	t.cache.update(key, result.Formatted, whole)
	return &result, nil
}

func searchWeb(ctx context.Context, call tools.Call, args catalog.SearchArgs) (*catalog.Searched, error) {
	visitor := newVisitor(call)
	defer visitor.Close()
	return search.Run(ctx, visitor, args.Search, cmp.Or(args.MaxResults, defaultSearchResults), call.Progress)
}
