package web

import (
	"cmp"
	"context"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"gateway/bridge/extract/dom"
	"gateway/bridge/internal/urlmatch"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// This file finds and loads the versions of a page that a site offers to language models, such as Markdown or llms.txt.

const (
	acceptMarkdown = "text/markdown, text/plain;q=0.9, text/html;q=0.5, */*;q=0.1"
	// probeBytes is how much of a body is read to check that a form exists.
	probeBytes = 256 << 10
)

// The forms in which a site can offer its content to language models. Together they are the site's "surface".
const (
	formMarkdown = "markdown"
	formText     = "text"
	formLLMsTxt  = "llms_txt"
	formLLMsFull = "llms_full"
	// formRendered is recommended when the site offers none of the others.
	formRendered = "rendered"
)

// isText reports whether the response is plain text. It checks the content too, since many sites answer every URL with
// their HTML.
func (r *Response) isText() bool {
	return r.Status == http.StatusOK && !r.IsHTML() && strings.TrimSpace(string(r.Body)) != "" &&
		strings.HasPrefix(http.DetectContentType(r.Body), "text/plain")
}

// offer describes the response as a form that the site does or does not offer.
func (r *Response) offer(available bool) catalog.Offer {
	if !available {
		return catalog.Offer{URL: r.URL}
	}
	return catalog.Offer{Available: true, URL: r.URL, ContentType: r.Type, Bytes: r.Size()}
}

// linkHeader captures the URL of a Link header's entry with a Markdown type.
var linkHeader = regexp.MustCompile(`<([^>]+)>[^,<]*type="?text/(?:x-)?markdown`)

// alternates returns the URLs of the Markdown versions that the response's Link headers and link elements advertise.
func (r *Response) alternates() []string {
	urls := []string{}
	for _, match := range linkHeader.FindAllStringSubmatch(strings.Join(r.Header.Values("Link"), ","), -1) {
		urls = append(urls, resolve(r.URL, match[1]))
	}
	p := r.Page
	if p == nil && r.IsHTML() {
		p, _ = dom.Parse(r.Body, r.URL) // A page that cannot be parsed has no alternates.
	}
	if p != nil {
		for _, link := range dom.All(p.Root, isMarkdownAlternate) {
			urls = append(urls, p.Resolve(dom.Attr(link, "href")))
		}
	}
	return slices.DeleteFunc(slices.Compact(urls), func(url string) bool { return urlmatch.Canonical(url) == "" })
}

func isMarkdownAlternate(n *html.Node) bool {
	return dom.Is(n, "link") && strings.Contains(dom.Attr(n, "rel"), "alternate") &&
		strings.Contains(dom.Attr(n, "type"), "markdown")
}

// MarkdownRequest returns a request for the page's Markdown version. ok is true if the page advertises such a version,
// or if its Vary header says that the server negotiates by Accept.
func (r *Response) MarkdownRequest() (request Request, ok bool) {
	request = Request{URL: r.URL, Raw: true, Accept: acceptMarkdown}
	if alternates := r.alternates(); len(alternates) > 0 {
		request.URL = alternates[0]
		return request, true
	}
	vary := strings.ToLower(strings.Join(r.Header.Values("Vary"), ","))
	return request, slices.Contains(strings.Fields(strings.ReplaceAll(vary, ",", " ")), "accept")
}

// ReplaceWithMarkdown loads a request from MarkdownRequest, and replaces the reading's text with the result. If the
// load fails, or the result is JSON or is not plain text, the reading stays as it is.
func (v *Visitor) ReplaceWithMarkdown(ctx context.Context, request Request, reading *Reading) {
	response, err := v.Visit(ctx, request)
	if err == nil && response.isText() && !strings.Contains(response.Type, "json") && response.Text() != "" {
		reading.Via = "markdown"
		reading.Markdown = response.Text()
		reading.Unstorable = reading.Unstorable || response.Unstorable
	}
}

// Surface finds the forms that a page and its site offer to language models, and recommends one.
func (v *Visitor) Surface(ctx context.Context, url string) (*catalog.Surface, error) {
	page, err := v.Visit(ctx, Request{URL: url, Raw: true, Accept: acceptMarkdown, MaxBytes: probeBytes})
	if err != nil {
		return nil, err
	}
	origin := urlmatch.Origin(url)
	surface := &catalog.Surface{
		Origin:      origin,
		Negotiation: page.offer(page.isText() && strings.HasPrefix(page.Type, "text/")),
		Alternates:  page.alternates(),
	}
	surface.LLMsTxt = v.probe(ctx, origin+"/llms.txt", (*Response).isText)
	surface.LLMsFull = v.probe(ctx, origin+"/llms-full.txt", (*Response).isText)
	surface.Sitemap = v.probe(ctx, origin+"/sitemap.xml", (*Response).isSitemap)
	surface.Recommended = recommend(surface, url)
	if surface.Recommended == formRendered && problem.Is(page.Failure(), problem.FetchBlocked) {
		return nil, page.Failure()
	}
	return surface, context.Cause(ctx)
}

// probe loads the start of a well-known file. The file is available if it loads and isValid accepts it.
func (v *Visitor) probe(ctx context.Context, url string, isValid func(*Response) bool) catalog.Offer {
	response, err := v.Visit(ctx, Request{URL: url, Raw: true, MaxBytes: probeBytes})
	if err != nil {
		return catalog.Offer{URL: url}
	}
	return response.offer(isValid(response))
}

// recommend returns the best of the offered forms for the page at url.
func recommend(surface *catalog.Surface, url string) string {
	// llms.txt describes the whole site, so it comes first only for the front page.
	preference := []string{formMarkdown, formText, formLLMsTxt, formLLMsFull}
	if urlmatch.AfterOrigin(url) == "" {
		preference = []string{formLLMsTxt, formLLMsFull, formMarkdown, formText}
	}
	forms := offeredForms(surface)
	for _, form := range preference {
		if forms[form].URL != "" {
			return form
		}
	}
	return formRendered
}

func (r *Response) isSitemap() bool { return r.Status == http.StatusOK && sitemapRoot.Match(r.Body) }

var sitemapRoot = regexp.MustCompile(`<(?:\w+:)?(?:urlset|sitemapindex)\b`)

// offeredForms maps the name of each available form to its URL and to how it was discovered.
func offeredForms(surface *catalog.Surface) map[string]catalog.Fetched {
	forms := map[string]catalog.Fetched{}
	add := func(form, url, via string) { forms[form] = catalog.Fetched{As: form, URL: url, Via: via} }
	if surface.LLMsTxt.Available {
		add(formLLMsTxt, surface.LLMsTxt.URL, "well_known")
	}
	if surface.LLMsFull.Available {
		add(formLLMsFull, surface.LLMsFull.URL, "well_known")
	}
	if len(surface.Alternates) > 0 {
		add(formMarkdown, surface.Alternates[0], "alternate")
	}
	if negotiated := surface.Negotiation; negotiated.Available {
		form := formText
		if strings.Contains(negotiated.ContentType, "markdown") {
			form = formMarkdown
		}
		add(form, negotiated.URL, "negotiation")
	}
	return forms
}

// Fetch loads the named form of a page, or the recommended form if name is "". It also returns the content as a
// Reading, for the memory.
func (v *Visitor) Fetch(ctx context.Context, url, name string) (*catalog.Fetched, *Reading, error) {
	surface, err := v.Surface(ctx, url)
	if err != nil {
		return nil, nil, err
	}
	form := offeredForms(surface)[cmp.Or(name, surface.Recommended)]
	missing := problem.New(problem.NoLLMSurface, "%.300s offers no %s", url, cmp.Or(name, "form for models")).
		Try("use read_url")
	if form.URL == "" {
		if surface.Recommended != formRendered {
			missing = missing.Try("it offers %s", surface.Recommended)
		}
		return nil, nil, missing
	}
	response, err := v.Visit(ctx, Request{URL: form.URL, Raw: true, Accept: acceptMarkdown})
	if err != nil {
		return nil, nil, err
	}
	if !response.isText() {
		return nil, nil, cmp.Or[error](response.Failure(), missing)
	}
	form.URL = response.URL
	form.ContentType = response.Type
	form.Bytes = len(response.Body)
	form.Content = response.Text()
	reading := &Reading{
		Byline:     catalog.Byline{URL: response.URL},
		Markdown:   form.Content,
		Unstorable: response.Unstorable,
	}
	return &form, reading, nil
}
