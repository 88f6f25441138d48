package catalog

import (
	"cmp"
	"fmt"
	"strings"

	"gateway/libs/textfmt"
)

// The tools that read the web in background tabs, and leave the active tab as it is.
var (
	ReadURL = declare[ReadURLArgs, PageRead](Entry{
		Name:   "read_url",
		Topic:  research,
		Help:   "Read a page or document as Markdown in a background tab.",
		Traits: Traits{ReadOnly: true, ReturnsData: true, InRecipes: RecordedOutput},
	})
	LLMSurface = declare[SurfaceArgs, Surface](Entry{
		Name:   "llm_surface",
		Topic:  research,
		Help:   "Check a site for llms.txt, Markdown pages and a sitemap.",
		Traits: Traits{ReadOnly: true, OnTab: true, ReturnsData: true},
	})
	LLMFetch = declare[LLMFetchArgs, Fetched](Entry{
		Name:   "llm_fetch",
		Topic:  research,
		Help:   "Fetch the llms.txt or Markdown form that a site offers.",
		Traits: Traits{ReadOnly: true, OnTab: true, ReturnsData: true},
	})
	SearchWeb = declare[SearchArgs, Searched](Entry{
		Name:   "search_web",
		Topic:  research,
		Help:   "Search the web in a background tab.",
		Traits: Traits{ReadOnly: true, ReturnsData: true},
	})
	DeepCrawl = declare[CrawlArgs, Crawled](Entry{
		Name:   "deep_crawl",
		Topic:  research,
		Help:   "Crawl a site, honouring robots.txt, and save each page's text.",
		Traits: Traits{ReadOnly: true, ReturnsData: true, InRecipes: RecordedStep},
	})
	Research = declare[ResearchArgs, Researched](Entry{
		Name:   "research_topic",
		Topic:  research,
		Help:   "Search, read the best sources, and quote the passages that match.",
		Traits: Traits{ReadOnly: true, ReturnsData: true},
	})
	Prerender = declare[PrerenderArgs, Prerendered](Entry{
		Name:   "prerender_links",
		Topic:  navigation,
		Help:   "Preload up to 3 links; with signed_in they open faster.",
		Traits: Traits{ReadOnly: true, OnTab: true},
	})
)

// ReadURLArgs are the arguments of read_url.
type ReadURLArgs struct {
	URL      string `json:"url" is:"required" also:"destination target link href address uri" doc:"the URL of a page, PDF or other document"`
	MaxChars *int   `json:"max_chars,omitempty" also:"budget" doc:"the maximum number of characters; default 12000, 0 for all"`
	Cursor   Word   `json:"cursor,omitempty" doc:"continue from where an earlier reply ended"`
	Selector string `json:"selector,omitempty" also:"element css" doc:"read this part, not the main text; body for all"`
}

// PageRead is the result of read_url.
type PageRead struct {
	Status
	Byline
	// PageType is as in PageStructure. It is "" for a document.
	PageType string `json:"pageType,omitempty"`
	// Via is rendered, markdown, or a document's type.
	Via string `json:"via"`
	Formatted
}

// Text implements Result.
func (p *PageRead) Text() string { return p.text() }

// SurfaceArgs are the arguments of llm_surface.
type SurfaceArgs struct {
	URL string `json:"url,omitempty" also:"destination target link href address uri" doc:"default the active tab's"`
}

// Offer says whether a site provides one machine-readable form, such as llms.txt.
type Offer struct {
	Available   bool   `json:"available"`
	URL         string `json:"url"`
	ContentType string `json:"contentType,omitempty"`
	Bytes       int    `json:"bytes,omitempty"`
}

// Surface is the result of llm_surface.
type Surface struct {
	Status
	// Recommended is llms_txt, llms_full, markdown, text or rendered.
	Recommended string   `json:"recommended"`
	Origin      string   `json:"origin"`
	LLMsTxt     Offer    `json:"llms_txt"`
	LLMsFull    Offer    `json:"llms_full"`
	Sitemap     Offer    `json:"sitemap"`
	Alternates  []string `json:"markdown_alternates"`
	Negotiation Offer    `json:"content_negotiation"`
}

// Text implements Result.
func (s *Surface) Text() string {
	parts := []string{"recommended: " + s.Recommended}
	add := func(label string, offer Offer) {
		if offer.Available {
			parts = append(parts, fmt.Sprintf("%s: %s (%s)", label, offer.URL, textfmt.Size(int64(offer.Bytes))))
		}
	}
	add("llms_txt", s.LLMsTxt)
	add("llms_full", s.LLMsFull)
	add("sitemap", s.Sitemap)
	add(s.Negotiation.ContentType+" on request", s.Negotiation)
	for _, alternate := range s.Alternates {
		parts = append(parts, "markdown: "+alternate)
	}
	return textfmt.EscapeMarks(lines(parts...))
}

// LLMFetchArgs are the arguments of llm_fetch.
type LLMFetchArgs struct {
	SurfaceArgs
	As       string `json:"as,omitempty" enum:"llms_txt llms_full markdown text" doc:"default the recommended one"`
	MaxChars *int   `json:"max_chars,omitempty" also:"budget" doc:"the maximum number of characters; default 12000, 0 for all"`
	Cursor   Word   `json:"cursor,omitempty" doc:"continue from where an earlier reply ended"`
}

// Fetched is the result of llm_fetch.
type Fetched struct {
	Status
	As          string `json:"as"`
	URL         string `json:"url"`
	ContentType string `json:"contentType"`
	Bytes       int    `json:"bytes"`
	// Via is well_known, alternate or negotiation.
	Via string `json:"via"`
	Formatted
}

// Text implements Result.
func (f *Fetched) Text() string { return f.text() }

// Search holds a query and the choice of search engines.
type Search struct {
	Query    string   `json:"query" is:"required" also:"q text topic" doc:"what to search for"`
	Engine   string   `json:"engine,omitempty" enum:"google duckduckgo bing brave startpage searxng custom" doc:"default google, then duckduckgo, then brave"`
	Engines  []string `json:"engines,omitempty" doc:"engines to try in turn"`
	Template string   `json:"url_template,omitempty" help:"custom: a URL with {query}"`
	SearXNG  string   `json:"searxng_url,omitempty" also:"searxng" doc:"the address of a SearXNG server"`
}

// SearchArgs are the arguments of search_web.
type SearchArgs struct {
	Search
	MaxResults int `json:"max_results,omitempty" also:"limit" doc:"the maximum number of results; default 8"`
}

// Hit is a search's result.
type Hit struct {
	Rank    int    `json:"rank"`
	Title   string `json:"title"`
	URL     string `json:"url"`
	Snippet string `json:"snippet"`
	// Redirect is true if URL is the engine's own redirect, whose target is known only once it is read.
	Redirect bool `json:"redirect,omitempty"`
	// ShownAddress is what the engine shows of a redirect's target, such as "example.com › docs".
	ShownAddress string `json:"shownAddress,omitempty"`
}

func (h Hit) heading() string {
	title := h.Title
	if h.ShownAddress != "" {
		title += " (" + h.ShownAddress + ")"
	}
	return fmt.Sprintf("%d. %s · %s", h.Rank, title, h.URL)
}

// Attempt is how one engine answered.
type Attempt struct {
	Engine  string `json:"engine"`
	Blocked bool   `json:"blocked"`
	Error   string `json:"error,omitempty"`
}

// SearchTrace lists the engines that were tried. Engine is the one that answered.
type SearchTrace struct {
	Query    string    `json:"query"`
	Engine   string    `json:"engine"`
	Attempts []Attempt `json:"attempts"`
	Notes    []string  `json:"notes"`
}

// Searched is the result of search_web.
type Searched struct {
	Status
	SearchTrace
	Results []Hit `json:"results"`
}

// Text implements Result.
func (s *Searched) Text() string {
	var parts []string
	for _, hit := range s.Results {
		parts = append(parts, hit.heading(), hit.Snippet)
	}
	if s.OK && len(parts) == 0 {
		return "no results"
	}
	return textfmt.EscapeMarks(lines(parts...))
}

// BackgroundOptions are the arguments of the tools that read many pages in background tabs.
type BackgroundOptions struct {
	PreferLLM *bool `json:"prefer_llm,omitempty" doc:"take a page's Markdown form if it offers one; default true"`
	Index     *bool `json:"harvest_to_cortex,omitempty" doc:"store the pages in memory; default true"`
	SignedIn  bool  `json:"signed_in,omitempty" doc:"use the session's sign-ins, and skip links that have a token or look like an action"`
}

// CrawlArgs are the arguments of deep_crawl.
type CrawlArgs struct {
	URL        string   `json:"url" is:"required" also:"destination target link href address uri" doc:"where to start"`
	MaxDepth   *int     `json:"max_depth,omitempty" also:"depth" help:"default 2"`
	MaxPages   int      `json:"max_pages,omitempty" also:"limit" help:"default 5, at most 1000"`
	Patterns   []string `json:"match_patterns,omitempty" also:"match patterns" doc:"follow only links that match one: a glob, a /regex/ or part of a URL"`
	SameOrigin *bool    `json:"same_origin,omitempty" doc:"keep to the first page's origin; default true"`
	Selector   string   `json:"selector,omitempty" also:"element css" doc:"follow only the links in this part of each page"`
	DelayMs    *int     `json:"delay_ms,omitempty" doc:"milliseconds between requests to one host; default 300"`
	BackgroundOptions
	Format string `json:"format,omitempty" enum:"jsonl markdown" doc:"the format of the pages' text; default jsonl"`
}

// Visit is a page that was read in the background, or could not be.
type Visit struct {
	URL     string `json:"url"`
	Title   string `json:"title"`
	Depth   int    `json:"depth"`
	Via     string `json:"via,omitempty"`
	Indexed bool   `json:"indexed"`
	Error   string `json:"error,omitempty"`
}

func (v Visit) String() string { return v.URL + " · " + cmp.Or(v.Error, v.Title, v.Via) }

// Crawled is the result of deep_crawl.
type Crawled struct {
	Status
	StartURL string `json:"startUrl"`
	// PageCount counts the pages that were read successfully.
	PageCount    int `json:"pageCount"`
	DepthReached int `json:"depthReached"`
	Indexed      int `json:"cortexIndexed"`
	// Truncated is set if the crawl stopped with links still unvisited within its depth.
	Truncated bool     `json:"truncated"`
	Pages     []Visit  `json:"pages"`
	Notes     []string `json:"notes"`
	FilePath  string   `json:"filePath"`
}

// Text implements Result.
func (c *Crawled) Text() string {
	return lines(
		listKeepingLast(c.Pages, "", Visit.String),
		fmt.Sprintf("the text of %s is in %s", textfmt.Count(c.PageCount, "page"), c.FilePath),
	)
}

// ResearchArgs are the arguments of research_topic.
type ResearchArgs struct {
	Search
	MaxSources   int `json:"max_sources,omitempty" also:"limit" doc:"the maximum number of results; default 5, at most 8"`
	ExcerptChars int `json:"excerpt_chars,omitempty" doc:"characters to quote from each source; default 1200, at most 4000"`
	BackgroundOptions
}

// Source is a search's result that has been read.
type Source struct {
	Hit
	Via        string   `json:"via,omitempty"`
	Indexed    bool     `json:"indexed"`
	Highlights []string `json:"highlights"`
	Error      string   `json:"error,omitempty"`
}

// Researched is the result of research_topic.
type Researched struct {
	Status
	SearchTrace
	// SourceCount counts the sources that were read successfully.
	SourceCount int      `json:"sourceCount"`
	Indexed     int      `json:"cortexIndexed"`
	Sources     []Source `json:"sources"`
	// FilePath holds the sources' whole text.
	FilePath string `json:"filePath,omitempty"`
}

// Text implements Result.
func (r *Researched) Text() string {
	var parts []string
	for _, source := range r.Sources {
		parts = append(parts, source.heading())
		for _, passage := range source.Highlights {
			parts = append(parts, "> "+strings.ReplaceAll(passage, "\n", "\n> "))
		}
		if len(source.Highlights) == 0 {
			parts = append(parts, "("+cmp.Or(source.Error, "no passage matches")+")", source.Snippet)
		}
	}
	if r.SourceCount > 0 {
		parts = append(parts, "their whole text is in "+r.FilePath)
	} else if r.OK {
		return "no results"
	}
	return textfmt.EscapeMarks(lines(parts...))
}

// PrerenderArgs are the arguments of prerender_links.
type PrerenderArgs struct {
	URLs     []string `json:"urls,omitempty" also:"url links" doc:"default the first links of the page's main text"`
	Selector string   `json:"selector,omitempty" also:"element css" doc:"take the links in this part of the page"`
	MaxPages int      `json:"max_pages,omitempty" doc:"default and at most 3"`
	IdleMs   *int     `json:"wait_until_idle_ms,omitempty" doc:"the longest wait for each page to finish loading; default 500"`
	Index    *bool    `json:"harvest_to_cortex,omitempty" doc:"store the pages in memory; default true"`
	SignedIn bool     `json:"signed_in,omitempty" doc:"use the session's sign-ins, and skip links that have a token or look like an action"`
}

// Prerendered is the result of prerender_links.
type Prerendered struct {
	Status
	Pages []Visit `json:"prerendered"`
}

// Text implements Result.
func (p *Prerendered) Text() string { return listKeepingLast(p.Pages, "", Visit.String) }
