package search

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"gateway/bridge/extract/dom"
	"gateway/bridge/extract/rows"
	"gateway/bridge/internal/urlmatch"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// This file reads the results on a search engine's HTML page.

var (
	// challenge matches the text of a CAPTCHA, a rate limit or a consent wall.
	challenge = regexp.MustCompile(`(?i)captcha|unusual traffic|not a (?:ro)?bot|` +
		`(?:you are|you're|are you) (?:a )?(?:human|robot)|bots use|automated (?:queries|requests)|too many requests|` +
		`access denied|checking your browser|just a moment|before you continue|complete the following challenge`)
	advertisement = regexp.MustCompile(`(?i)(?:^|[\s_-])(?:(?:t|bottom)?ads?|sponsored)(?:\s|$)`)
	titleClass    = regexp.MustCompile(`(?i)title|result__a|result-link`)
	addressClass  = regexp.MustCompile(`(?i)url|extras|attribution`)
	snippetClass  = regexp.MustCompile(`(?i)snippet|description|^content$`)
)

func isAdOrNavigation(n *html.Node) bool {
	return dom.Is(n, "nav", "footer") || dom.HasRole(n, "navigation", "contentinfo") ||
		dom.Has(n, "data-text-ad") ||
		advertisement.MatchString(dom.Attr(n, "class")) ||
		advertisement.MatchString(dom.Attr(n, "id"))
}

func isTitle(n *html.Node) bool {
	return dom.Is(n, "h2", "h3", "h4") || dom.HasRole(n, "heading") || titleClass.MatchString(dom.Attr(n, "class"))
}

// parseResultsPage reads the results on a search page. It does not depend on one engine's markup, which changes often:
// a result is a link that is also a title, or failing that, the first link of a list's item. If public is true, links
// to the engine's own site are not results. A challenge page is a FetchBlocked error.
func parseResultsPage(p *dom.Page, query string, public bool) (hits []catalog.Hit, err error) {
	links := headingLinks(p, public)
	if phrase := challengePhrase(p, query, len(links)); phrase != "" {
		return nil, problem.New(problem.FetchBlocked, "it shows a page for a person to pass (%q)", phrase)
	}
	if len(links) == 0 {
		links = plainLinks(p, public)
	}
	for _, link := range links {
		innerTitle := dom.First(link, func(n *html.Node) bool { return n != link && isTitle(n) })
		title := dom.Text(cmp.Or(innerTitle, link))
		hit := catalog.Hit{Title: title, URL: destination(p, link), Snippet: snippet(link, links)}
		hit.Redirect = isOpaqueRedirect(hit.URL, p.Address)
		if cite := dom.First(resultBox(link, links), dom.Tagged("cite")); cite != nil && hit.Redirect {
			hit.ShownAddress = dom.Text(cite)
		}
		hits = append(hits, hit)
	}
	return hits, nil
}

// challengePhrase returns the words that show the page to be a challenge, or "". results counts the page's results.
func challengePhrase(p *dom.Page, query string, results int) string {
	// A page with several results is no challenge. If the query is about challenges, a single result may well mention a
	// challenge too.
	if results >= 2 || (results == 1 && challenge.MatchString(query)) {
		return ""
	}
	text := strings.ToLower(p.Title() + " " + dom.Text(p.Root))
	withoutQuery := strings.ReplaceAll(text, strings.ToLower(query), "")
	return challenge.FindString(withoutQuery)
}

// headingLinks returns the result links that are a title (see isTitle), contain a title or are directly inside one. It
// skips the content of advertisements and navigation.
func headingLinks(p *dom.Page, public bool) (links []*html.Node) {
	dom.Walk(p.Root, func(n *html.Node) bool {
		isHeadingLink := dom.Is(n, "a") && (dom.First(n, isTitle) != nil || isTitle(n.Parent))
		if isHeadingLink && dom.Text(n) != "" && isResultURL(p, destination(p, n), public) {
			links = append(links, n)
		}
		return !isAdOrNavigation(n)
	})
	return links
}

// plainLinks is the fallback for results without headings. It returns the first link of each item of the page's list.
func plainLinks(p *dom.Page, public bool) (links []*html.Node) {
	list, err := rows.Find(p, rows.Query{Kind: "list"})
	if err != nil {
		return nil
	}
	for _, row := range list.Rows {
		link := dom.First(row.Node, dom.Tagged("a"))
		if link != nil && dom.Closest(link, isAdOrNavigation) == nil && isResultURL(p, destination(p, link), public) {
			links = append(links, link)
		}
	}
	return links
}

// isResultURL reports whether address can be a result. Links to the search page itself, such as those of its pager,
// cannot. For a public engine, no link to its own site can, except a redirect.
func isResultURL(p *dom.Page, address string, public bool) bool {
	if public && sameSite(address, p.Address) && !isOpaqueRedirect(address, p.Address) {
		return false
	}
	target := withoutQuery(address)
	return target != "" && target != withoutQuery(p.Address)
}

func withoutQuery(address string) string {
	before, _, _ := strings.Cut(urlmatch.Canonical(address), "?")
	return before
}

// destination returns the URL that a link leads to, unwrapping the redirect with which an engine counts clicks. It
// returns "" for an advertisement.
func destination(p *dom.Page, link *html.Node) string {
	address := p.Resolve(dom.Attr(link, "href"))
	parsed, err := url.Parse(address)
	if err != nil || !sameSite(address, p.Address) {
		return address
	}
	if advertisementPath.MatchString(parsed.Path) {
		return ""
	}
	return cmp.Or(namedTarget(parsed), address)
}

// holdsOtherLink reports whether n contains one of all the results' links other than link.
func holdsOtherLink(n, link *html.Node, all []*html.Node) bool {
	return slices.ContainsFunc(all, func(other *html.Node) bool { return other != link && dom.Contains(n, other) })
}

// resultBox returns the largest element around a result's link that holds no other result.
func resultBox(link *html.Node, all []*html.Node) *html.Node {
	box := link
	for box.Parent != nil && !dom.Is(box.Parent, "body", "main", "html") && !holdsOtherLink(box.Parent, link, all) {
		box = box.Parent
	}
	return box
}

// snippet returns the description that accompanies a result's link. all holds the links of all the results.
func snippet(link *html.Node, all []*html.Node) string {
	box := resultBox(link, all)
	labelled := dom.First(box, func(n *html.Node) bool {
		return !dom.Contains(n, link) && snippetClass.MatchString(dom.Attr(n, "class"))
	})
	if labelled != nil {
		return dom.Text(labelled)
	}
	text := dom.TextWithout(box, func(n *html.Node) bool {
		isDisplayURL := addressClass.MatchString(dom.Attr(n, "class")) && !dom.Contains(n, link)
		return n == link || isDisplayURL || dom.Is(n, "cite", "button")
	})
	// On some pages the links and their descriptions are siblings, with no box around each result.
	for next := box.NextSibling; text == "" && next != nil && !holdsOtherLink(next, link, all); next = next.NextSibling {
		text = dom.Text(next)
	}
	return text
}
