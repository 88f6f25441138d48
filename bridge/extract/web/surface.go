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

const (
	acceptMarkdown = "text/markdown, text/plain;q=0.9, text/html;q=0.5, */*;q=0.1"
	probeBytes     = 256 << 10
)

// isText reports whether a response is text for a model. Many sites answer every address with their HTML.
func (r *Response) isText() bool {
	return r.Status == http.StatusOK && !r.IsHTML() && strings.TrimSpace(string(r.Body)) != "" &&
		strings.HasPrefix(http.DetectContentType(r.Body), "text/plain")
}

func (r *Response) offer(available bool) catalog.Offer {
	if !available {
		return catalog.Offer{URL: r.URL}
	}
	return catalog.Offer{Available: true, URL: r.URL, ContentType: r.Type, Bytes: r.Size()}
}

var linkHeader = regexp.MustCompile(`<([^>]+)>[^,<]*type="?text/(?:x-)?markdown`)

// alternates lists the Markdown forms that a page or its headers name.
func (r *Response) alternates() []string {
	found := []string{}
	p := r.Page
	for _, link := range linkHeader.FindAllStringSubmatch(strings.Join(r.Header.Values("Link"), ","), -1) {
		found = append(found, resolve(r.URL, link[1]))
	}
	if p == nil && r.IsHTML() {
		p, _ = dom.Parse(r.Body, r.URL) // What cannot be read names none.
	}
	if p != nil {
		for _, link := range dom.All(p.Root, func(n *html.Node) bool {
			return dom.Is(n, "link") && strings.Contains(dom.Attr(n, "rel"), "alternate") && strings.Contains(dom.Attr(n, "type"), "markdown")
		}) {
			found = append(found, p.Resolve(dom.Attr(link, "href")))
		}
	}
	return slices.DeleteFunc(slices.Compact(found), func(link string) bool { return urlmatch.Canonical(link) == "" })
}

// MarkdownForm returns the request for the Markdown that a page says that it also comes in, if it says so.
func (r *Response) MarkdownForm() (Request, bool) {
	if alternates := r.alternates(); len(alternates) > 0 {
		return Request{URL: alternates[0], Raw: true, Accept: acceptMarkdown}, true
	}
	varies := strings.FieldsFunc(
		strings.ToLower(strings.Join(r.Header.Values("Vary"), ",")),
		func(r rune) bool { return r == ',' || r == ' ' },
	)
	return Request{URL: r.URL, Raw: true, Accept: acceptMarkdown}, slices.Contains(varies, "accept")
}

// TakeMarkdown gives a reading the text of a request from MarkdownForm, if that has any.
func (v *Visitor) TakeMarkdown(ctx context.Context, request Request, reading *Reading) {
	got, err := v.Visit(ctx, request)
	if err == nil && got.isText() && !strings.Contains(got.Type, "json") && got.Text() != "" {
		reading.Via, reading.Markdown = "markdown", got.Text()
		reading.Unstorable = reading.Unstorable || got.Unstorable
	}
}

// Surface looks for the forms that a page and its site offer to models.
func (v *Visitor) Surface(ctx context.Context, url string) (*catalog.Surface, error) {
	surface := &catalog.Surface{Origin: urlmatch.Origin(url)}
	own, err := v.Visit(ctx, Request{URL: url, Raw: true, Accept: acceptMarkdown, Most: probeBytes})
	if err != nil {
		return nil, err
	}
	surface.Negotiation, surface.Alternates = own.offer(
		own.isText() && strings.HasPrefix(own.Type, "text/"),
	), own.alternates()
	for name, offer := range map[string]*catalog.Offer{"/llms.txt": &surface.LLMsTxt, "/llms-full.txt": &surface.LLMsFull, "/sitemap.xml": &surface.Sitemap} {
		*offer = catalog.Offer{URL: surface.Origin + name}
		if got, err := v.Visit(
			ctx,
			Request{URL: offer.URL, Raw: true, Most: probeBytes},
		); err == nil &&
			offer == &surface.Sitemap {
			*offer = got.offer(got.Status == http.StatusOK && sitemapRoot.Match(got.Body))
		} else if err == nil {
			*offer = got.offer(got.isText())
		}
	}
	// A site's llms.txt is not the text of any one of its pages.
	forms := offered(surface)
	isFront := urlmatch.AfterOrigin(url) == ""
	order := map[bool][]string{true: {"llms_txt", "llms_full", "markdown", "text"}, false: {"markdown", "text", "llms_txt", "llms_full"}}[isFront]
	surface.Recommended = cmp.Or(
		append(slices.DeleteFunc(order, func(as string) bool { return forms[as].URL == "" }), "rendered")...)
	if surface.Recommended == "rendered" && problem.Is(own.Failure(), problem.FetchBlocked) {
		return nil, own.Failure()
	}
	return surface, context.Cause(ctx)
}

var sitemapRoot = regexp.MustCompile(`<(?:\w+:)?(?:urlset|sitemapindex)\b`)

// offered says where each form is, and how that is known.
func offered(surface *catalog.Surface) map[string]catalog.Fetched {
	forms := map[string]catalog.Fetched{}
	for as, offer := range map[string]catalog.Offer{"llms_txt": surface.LLMsTxt, "llms_full": surface.LLMsFull} {
		if offer.Available {
			forms[as] = catalog.Fetched{As: as, URL: offer.URL, Via: "well_known"}
		}
	}
	if len(surface.Alternates) > 0 {
		forms["markdown"] = catalog.Fetched{As: "markdown", URL: surface.Alternates[0], Via: "alternate"}
	}
	if own := surface.Negotiation; own.Available {
		as := map[bool]string{true: "markdown", false: "text"}[strings.Contains(own.ContentType, "markdown")]
		forms[as] = catalog.Fetched{As: as, URL: own.URL, Via: "negotiation"}
	}
	return forms
}

// Fetch returns all of one form, or with as "" of the recommended one. The reading is for the memory.
func (v *Visitor) Fetch(ctx context.Context, url, as string) (*catalog.Fetched, *Reading, error) {
	surface, err := v.Surface(ctx, url)
	if err != nil {
		return nil, nil, err
	}
	form := offered(surface)[cmp.Or(as, surface.Recommended)]
	missing := problem.New(problem.NoLLMSurface, "%.300s offers no %s", url, cmp.Or(as, "form for models")).
		Try("use read_url")
	if form.URL == "" && surface.Recommended != "rendered" {
		return nil, nil, missing.Try("it offers %s", surface.Recommended)
	} else if form.URL == "" {
		return nil, nil, missing
	}
	got, err := v.Visit(ctx, Request{URL: form.URL, Raw: true, Accept: acceptMarkdown})
	if err == nil && !got.isText() {
		err = cmp.Or[error](got.Failure(), missing)
	}
	if err != nil {
		return nil, nil, err
	}
	form.URL, form.ContentType, form.Bytes, form.Content = got.URL, got.Type, len(got.Body), got.Text()
	return &form, &Reading{
		Byline:     catalog.Byline{URL: got.URL},
		Markdown:   form.Content,
		Unstorable: got.Unstorable,
	}, nil
}
