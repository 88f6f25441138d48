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

var (
	titleSeparator = regexp.MustCompile(`\s+(?:[-–—·•»/]|::)\s+|\s*[|｜]\s*`)
	bylineLead     = regexp.MustCompile(`(?i)^((written |posted |story )?by\b|author:|von |par |por |作者[:：])[\s:]*`)
	bylineTail     = regexp.MustCompile(
		`(?i)\s*([|•·@\n]|\s[-–—]\s|\b(on|published|updated|posted)\s|,? (jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d|\s\d)(?s:.*)`,
	)
	numericDate = regexp.MustCompile(`(\d{4})[-/.年]\s?(\d\d?)[-/.月]\s?(\d\d?)`)
	monthFirst  = regexp.MustCompile(`\b([A-Za-z]{3})[a-z]*\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})`)
	dayFirst    = regexp.MustCompile(`\b(\d\d?)(?:st|nd|rd|th)? ([A-Za-z]{3})[a-z]*\.?,? (\d{4})`)
)

func (d declared) title(page *html.Node, address *url.URL) string {
	stated := cmp.Or(d.linked.headline, cmp.Or(d.metas("og:title", "twitter:title", "dc.title")...), d.titleTag)
	sites := append(d.metas("og:site_name", "application-name"), d.linked.publisher)
	if address != nil {
		sites = append(
			append(sites, strings.Split(address.Hostname(), ".")...),
			strings.TrimPrefix(address.Hostname(), "www."),
		)
	}
	isSite := func(text string) bool {
		return slices.ContainsFunc(
			sites,
			func(site string) bool { return site != "" && letters(site) == letters(text) },
		)
	}
	// A main heading that is most of the stated title is the title without the site's name.
	var headline string
	walk(page, func(node *html.Node) bool {
		if node.DataAtom != atom.H1 {
			return true
		}
		text := oneLine(node)
		if len(text) > len(headline) && !isSite(text) && (stated == "" && headline == "" || isPartOf(stated, text)) {
			headline = text
		}
		return false
	})
	gaps := titleSeparator.FindAllStringIndex(stated, -1)
	if headline != "" || gaps == nil {
		return cmp.Or(headline, stated)
	}
	lead := gaps[0]
	last := gaps[len(gaps)-1]
	switch tail := stated[last[1]:]; {
	case isSite(stated[:lead[0]]) && !isSite(tail):
		return stated[lead[1]:]
	case isSite(tail), stated == d.titleTag && d.linked.headline == "" && len(tail) < last[0]:
		return stated[:last[0]]
	}
	return stated
}

// isPartOf reports whether heading is title, less a name that a separator sets off at one end.
func isPartOf(title, heading string) bool {
	const separators = "-–—·•»/:|｜_"
	if rest, found := strings.CutPrefix(title, heading); found {
		rest = strings.TrimSpace(rest)
		return rest == "" ||
			strings.TrimLeft(rest, separators) != rest && !strings.HasPrefix(rest, ":") && 4*len(heading) > len(rest)
	}
	rest, found := strings.CutSuffix(title, heading)
	rest = strings.TrimSpace(rest)
	return found && len(heading) > len(rest) && strings.TrimRight(rest, separators) != rest
}

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

func (d declared) author(page *html.Node) string {
	for _, stated := range append([]string{d.linked.author}, d.metas("author", "article:author", "dc.creator", "citation_author", "byl")...) {
		if stated != "" && !strings.Contains(stated, "://") {
			return bylineLead.ReplaceAllString(stated, "")
		}
	}
	return firstDetail(page, func(node *html.Node) string {
		marks := strings.ToLower(attr(node, "rel") + attr(node, "itemprop") + attr(node, "class"))
		if !strings.Contains(marks, "author") && !strings.Contains(marks, "byline") {
			return ""
		}
		name := bylineLead.ReplaceAllString(shortText(node), "")
		return strings.Trim(bylineTail.ReplaceAllString(name, ""), " ,")
	})
}

func (d declared) date(page *html.Node) string {
	for _, stated := range append([]string{d.linked.date}, d.metas("article:published_time", "datepublished", "date", "pubdate",
		"publishdate", "publish-date", "dc.date", "dc.date.issued", "dcterms.date", "citation_publication_date")...) {
		if date := normalDate(stated); date != "" {
			return date
		}
	}
	return firstDetail(page, func(node *html.Node) string {
		marks := strings.ToLower(attr(node, "itemprop") + attr(node, "class"))
		if node.DataAtom != atom.Time && !strings.Contains(marks, "date") && !strings.Contains(marks, "byline") &&
			!strings.Contains(marks, "publish") {
			return ""
		}
		return normalDate(cmp.Or(attr(node, "datetime"), attr(node, "content"), shortText(node)))
	})
}

// firstDetail returns the first thing that read finds outside the comments and the page's margins.
func firstDetail(page *html.Node, read func(*html.Node) string) (detail string) {
	walk(page, func(node *html.Node) bool {
		if detail != "" || node.Type != html.ElementNode || node.DataAtom == atom.Nav || node.DataAtom == atom.Aside ||
			node.DataAtom != atom.Article && kindOf(node)&(discussion|box) != 0 {
			return false
		}
		detail = read(node)
		return true
	})
	return detail
}

func shortText(node *html.Node) string {
	if text := writeText(node); len(text) < paragraph {
		return text
	}
	return ""
}

// normalDate gives a time only if its zone is known, and "" if text has no date.
func normalDate(text string) string {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04Z07:00", "2006-01-02 15:04:05Z07:00", time.RFC1123Z} {
		if moment, err := time.Parse(layout, strings.TrimSpace(text)); err == nil && moment.Year() > 1 {
			return moment.Format(time.RFC3339)
		}
	}
	for _, form := range []struct {
		pattern *regexp.Regexp
		layout  string
	}{{numericDate, "2006 1 2"}, {monthFirst, "Jan 2 2006"}, {dayFirst, "2 Jan 2006"}} {
		if parts := form.pattern.FindStringSubmatch(text); parts != nil {
			if day, err := time.Parse(form.layout, strings.Join(parts[1:], " ")); err == nil && day.Year() > 1 {
				return day.Format(time.DateOnly)
			}
		}
	}
	return ""
}
