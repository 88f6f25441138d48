package search

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"gateway/bridge/extract/dom"
	"gateway/bridge/extract/rows"
	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/tab/storage"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

var (
	challenge = regexp.MustCompile(
		`(?i)captcha|unusual traffic|not a (?:ro)?bot|(?:you are|you're|are you) (?:a )?(?:human|robot)|bots use|automated (?:queries|requests)|too many requests|access denied|checking your browser|just a moment|before you continue|complete the following challenge`,
	)
	advertisement = regexp.MustCompile(`(?i)(?:^|[\s_-])(?:t?ads?|sponsored)(?:\s|$)`)
	titleClass    = regexp.MustCompile(`(?i)title|result__a|result-link`)
	addressClass  = regexp.MustCompile(`(?i)url|extras|attribution`)
	snippetClass  = regexp.MustCompile(`(?i)snippet|description|^content$`)
)

func isAside(n *html.Node) bool {
	return dom.Is(n, "nav", "footer") || dom.HasRole(n, "navigation", "contentinfo") ||
		advertisement.MatchString(dom.Attr(n, "class")) ||
		advertisement.MatchString(dom.Attr(n, "id"))
}

func isTitle(n *html.Node) bool {
	return dom.Is(n, "h2", "h3", "h4") || dom.HasRole(n, "heading") || titleClass.MatchString(dom.Attr(n, "class"))
}

// onPage reads a page of results by its shape, not by one engine's markup: each has a link that is its heading.
// A public engine's links to itself are no results.
func onPage(p *dom.Page, query string, public bool) (hits []catalog.Hit, err error) {
	var links []*html.Node
	dom.Walk(p.Root, func(n *html.Node) bool {
		if dom.Is(n, "a") && (dom.First(n, isTitle) != nil || isTitle(n.Parent)) && dom.Text(n) != "" &&
			leadsOut(p, destination(p, n), public) {
			links = append(links, n)
		}
		return !isAside(n)
	})
	if len(links) < 2 {
		// The page repeats the query, which may itself be about such things.
		text := strings.ReplaceAll(strings.ToLower(p.Title()+" "+dom.Text(p.Root)), strings.ToLower(query), "")
		if sign := challenge.FindString(
			text,
		); sign != "" && !challenge.MatchString(query) ||
			sign != "" && len(links) == 0 {
			return nil, problem.New(problem.FetchBlocked, "it shows a page for a person to pass (%q)", sign)
		}
	}
	if len(links) == 0 {
		links = plainLinks(p, public)
	}
	for _, link := range links {
		title := cmp.Or(dom.First(link, func(n *html.Node) bool { return n != link && isTitle(n) }), link)
		hits = append(
			hits,
			catalog.Hit{Title: dom.Text(title), URL: destination(p, link), Snippet: snippet(link, links)},
		)
	}
	return hits, nil
}

// plainLinks is for results without headings: the first link of each item of the page's list.
func plainLinks(p *dom.Page, public bool) (links []*html.Node) {
	list, err := rows.Find(p, rows.Wanted{Kind: "list"})
	if err != nil {
		return nil
	}
	for _, row := range list.Rows {
		if link := dom.First(
			row.Node,
			dom.Tagged("a"),
		); link != nil && dom.Closest(link, isAside) == nil &&
			leadsOut(p, destination(p, link), public) {
			links = append(links, link)
		}
	}
	return links
}

func leadsOut(p *dom.Page, address string, public bool) bool {
	path := func(address string) string {
		path, _, _ := strings.Cut(urlmatch.Canonical(address), "?")
		return path
	}
	if public && storage.Site(urlmatch.Host(address)) == storage.Site(urlmatch.Host(p.Address)) {
		return false
	}
	return path(address) != "" && path(address) != path(p.Address)
}

// destination sees through the addresses by which engines count clicks.
func destination(p *dom.Page, link *html.Node) string {
	address := p.Resolve(dom.Attr(link, "href"))
	parsed, err := url.Parse(address)
	if err != nil || storage.Site(parsed.Hostname()) != storage.Site(urlmatch.Host(p.Address)) {
		return address
	}
	for _, name := range []string{"uddg", "url", "q", "u"} {
		value := parsed.Query().Get(name)
		if decoded, err := base64.RawURLEncoding.DecodeString(strings.TrimPrefix(value, "a1")); err == nil {
			value = string(decoded) // As Bing writes it.
		}
		if urlmatch.Canonical(value) != "" {
			return value
		}
	}
	return address
}

// snippet is the text of the largest box that holds no other result.
func snippet(link *html.Node, all []*html.Node) string {
	box := link
	for !dom.Is(box.Parent, "body", "main", "html") && box.Parent != nil && !slices.ContainsFunc(all, func(other *html.Node) bool { return other != link && dom.Contains(box.Parent, other) }) {
		box = box.Parent
	}
	if named := dom.First(box, func(n *html.Node) bool {
		return !dom.Contains(n, link) && snippetClass.MatchString(dom.Attr(n, "class"))
	}); named != nil {
		return dom.Text(named)
	}
	text := dom.TextWithout(box, func(n *html.Node) bool {
		return n == link || dom.Is(n, "cite", "button") ||
			addressClass.MatchString(dom.Attr(n, "class")) && !dom.Contains(n, link)
	})
	// Results may also stand side by side with their text, with no box around each.
	for next := box.NextSibling; text == "" && next != nil && !slices.ContainsFunc(all, func(other *html.Node) bool { return dom.Contains(next, other) }); next = next.NextSibling {
		text = dom.Text(next)
	}
	return text
}
