package article

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// This file works out an article's title, author and date, from the page's metadata (embedded.go) and visible text.

var (
	titleSeparator = regexp.MustCompile(`\s+(?:[-–—·•»/]|::)\s+|\s*[|｜]\s*`)
	// bylinePrefix and bylineSuffix match the text before and after the name in "By Ann Lee on March 14".
	bylinePrefix = regexp.MustCompile(`(?i)^((written |posted |story )?by\b|author:|von |par |por |作者[:：])[\s:]*`)
	bylineSuffix = regexp.MustCompile(`(?i)\s*([|•·@\n]|\s[-–—]\s|\b(on|published|updated|posted)\s|` +
		`,? (jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d|\s\d)(?s:.*)`)
)

// The names of the meta tags that give each piece of metadata, best first.
var (
	titleMetaNames  = []string{"og:title", "twitter:title", "dc.title"}
	authorMetaNames = []string{"author", "article:author", "dc.creator", "citation_author", "byl"}
	dateMetaNames   = []string{
		"article:published_time", "datepublished", "date", "pubdate", "publishdate", "publish-date", "dc.date",
		"dc.date.issued", "dcterms.date", "citation_publication_date",
	}
)

// title returns the article's title, without the site's name.
func (e embedded) title(page *html.Node, address *url.URL) string {
	metaTitle := cmp.Or(e.metaValues(titleMetaNames...)...)
	stated := cmp.Or(e.jsonLD.headline, metaTitle, e.titleTag)
	sites := e.siteNames(address)
	if heading := titleHeading(page, stated, sites); heading != "" {
		return heading
	}
	if isOnlyTitleTag := e.jsonLD.headline == "" && metaTitle == ""; isOnlyTitleTag {
		if headline := unrelatedHeadline(page, stated, sites); headline != "" {
			return headline
		}
	}
	separators := titleSeparator.FindAllStringIndex(stated, -1)
	if separators == nil {
		return stated
	}
	first, last := separators[0], separators[len(separators)-1]
	prefix, withoutPrefix := stated[:first[0]], stated[first[1]:]
	withoutSuffix, suffix := stated[:last[0]], stated[last[1]:]
	// The short last part of a title element is usually the site's name, even if the page does not say so elsewhere.
	isTitleTag := stated == e.titleTag && e.jsonLD.headline == ""
	switch {
	case sites.includes(suffix):
		return withoutSuffix
	case sites.includes(prefix):
		return withoutPrefix
	case isTitleTag && len(suffix) < len(withoutSuffix):
		return withoutSuffix
	}
	return stated
}

// unrelatedHeadline returns the page's only h1 if the title element has none of its longer words, as on a site that
// gives all its pages one title. It returns "" for an h1 that may be the site's logo: a link, or the site's name.
func unrelatedHeadline(page *html.Node, titleTag string, sites nameList) string {
	var headings []*html.Node
	for node := range page.Descendants() {
		if node.DataAtom == atom.H1 {
			headings = append(headings, node)
		}
	}
	if len(headings) != 1 {
		return ""
	}
	headline := oneLine(headings[0])
	isLink := headings[0].Parent.DataAtom == atom.A || findFirst(headings[0], linksToOtherPage) != nil
	isInTitle := func(text string) bool { return strings.Contains(comparisonKey(titleTag), comparisonKey(text)) }
	isSharedWord := func(word string) bool { return len(comparisonKey(word)) > len("the") && isInTitle(word) }
	if isLink || sites.includes(headline) || isInTitle(headline) ||
		slices.ContainsFunc(strings.Fields(headline), isSharedWord) {
		return ""
	}
	return headline
}

// nameList holds the names that a site may go by.
type nameList []string

func (names nameList) includes(text string) bool {
	key := comparisonKey(text)
	return slices.ContainsFunc(names, func(name string) bool { return name != "" && comparisonKey(name) == key })
}

// siteNames returns the site's names in the page's metadata, the host name of address, and each label of that name.
func (e embedded) siteNames(address *url.URL) nameList {
	names := append(e.metaValues("og:site_name", "application-name"), e.jsonLD.publisher)
	if address != nil {
		host := address.Hostname()
		names = append(names, strings.TrimPrefix(host, "www."))
		names = append(names, strings.Split(host, ".")...)
	}
	return names
}

// titleHeading returns the longest h1 that is the stated title without the site's name, or "". If no title is stated,
// it returns the first h1 that is not the site's name.
func titleHeading(page *html.Node, stated string, sites nameList) (best string) {
	walk(page, func(node *html.Node) bool {
		if node.DataAtom != atom.H1 {
			return true
		}
		text := oneLine(node)
		isOnlyCandidate := stated == "" && best == ""
		if len(text) > len(best) && !sites.includes(text) && (isOnlyCandidate || isMainPartOf(stated, text)) {
			best = text
		}
		return false
	})
	return best
}

// isMainPartOf reports whether title is heading, possibly with a separator and a name at one end.
func isMainPartOf(title, heading string) bool {
	const separators = "-–—·•»/:|｜_"
	if suffix, found := strings.CutPrefix(title, heading); found {
		suffix = strings.TrimSpace(suffix)
		// A colon introduces a subtitle, not a site's name.
		isSeparated := strings.TrimLeft(suffix, separators) != suffix && !strings.HasPrefix(suffix, ":")
		// The heading is not the main part if the rest of the title is four or more times as long.
		return suffix == "" || (isSeparated && 4*len(heading) > len(suffix))
	}
	prefix, found := strings.CutSuffix(title, heading)
	prefix = strings.TrimSpace(prefix)
	isSeparated := strings.TrimRight(prefix, separators) != prefix
	// At the end of the title, the heading must be the longer part.
	return found && isSeparated && len(heading) > len(prefix)
}

// comparisonKey returns the letters and digits of text in lower case, so that "Daily Tide" equals "dailytide".
func comparisonKey(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// author returns the author's name from the embedded metadata, or else from a visible byline.
func (e embedded) author(page *html.Node) string {
	candidates := append([]string{e.jsonLD.author}, e.metaValues(authorMetaNames...)...)
	for _, candidate := range candidates {
		// article:author is often the URL of a profile.
		if candidate != "" && !strings.Contains(candidate, "://") {
			return bylinePrefix.ReplaceAllString(candidate, "")
		}
	}
	return firstValue(page, func(node *html.Node) string {
		hints := strings.ToLower(attr(node, "rel") + attr(node, "itemprop") + attr(node, "class"))
		if !containsAny(hints, "author", "byline") {
			return ""
		}
		name := bylinePrefix.ReplaceAllString(shortText(node), "")
		return strings.Trim(bylineSuffix.ReplaceAllString(name, ""), " ,")
	})
}

// date returns the publication date from the embedded metadata, or else from the visible content.
func (e embedded) date(page *html.Node) string {
	candidates := append([]string{e.jsonLD.date}, e.metaValues(dateMetaNames...)...)
	for _, candidate := range candidates {
		if date := normalizeDate(candidate); date != "" {
			return date
		}
	}
	return firstValue(page, func(node *html.Node) string {
		hints := strings.ToLower(attr(node, "itemprop") + attr(node, "class"))
		if node.DataAtom != atom.Time && !containsAny(hints, "date", "byline", "publish") {
			return ""
		}
		return normalizeDate(cmp.Or(attr(node, "datetime"), attr(node, "content"), shortText(node)))
	})
}

func containsAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// firstValue returns the first non-empty result of read for the page's elements. It skips navigation, sidebars,
// comments and promotions, whose authors and dates belong to other texts.
func firstValue(page *html.Node, read func(*html.Node) string) (value string) {
	walk(page, func(node *html.Node) bool {
		if value != "" || node.Type != html.ElementNode || hasTag(node, atom.Nav, atom.Aside) {
			return false
		}
		if node.DataAtom != atom.Article && categoryOf(node).has(outsideArticle) {
			return false
		}
		value = read(node)
		return true
	})
	return value
}

// shortText returns the text of node, or "" if the text is too long to be a byline.
func shortText(node *html.Node) string {
	if text := writeText(node); len(text) < paragraphLength {
		return text
	}
	return ""
}

// timestampLayouts lists the accepted forms of a date with a time and zone.
var timestampLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04Z07:00", "2006-01-02 15:04:05Z07:00", time.RFC1123Z,
}

// dateForms lists the dates that are recognised within text. Each layout parses the pattern's groups joined by spaces.
var dateForms = []struct {
	pattern *regexp.Regexp
	layout  string
}{
	{regexp.MustCompile(`(\d{4})[-/.年]\s?(\d\d?)[-/.月]\s?(\d\d?)`), "2006 1 2"},
	{regexp.MustCompile(`\b([A-Za-z]{3})[a-z]*\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})`), "Jan 2 2006"},
	{regexp.MustCompile(`\b(\d\d?)(?:st|nd|rd|th)? ([A-Za-z]{3})[a-z]*\.?,? (\d{4})`), "2 Jan 2006"},
}

// normalizeDate returns the date in text in the form of Article.Date, or "". The year 1 is a program's zero value, and
// does not count.
func normalizeDate(text string) string {
	for _, layout := range timestampLayouts {
		timestamp, err := time.Parse(layout, strings.TrimSpace(text))
		if err == nil && timestamp.Year() > 1 {
			return timestamp.Format(time.RFC3339)
		}
	}
	for _, form := range dateForms {
		match := form.pattern.FindStringSubmatch(text)
		if match == nil {
			continue
		}
		day, err := time.Parse(form.layout, strings.Join(match[1:], " "))
		if err == nil && day.Year() > 1 {
			return day.Format(time.DateOnly)
		}
	}
	return ""
}
