package capture

import (
	"cmp"
	"strings"
	"time"

	"gateway/bridge/internal/urlmatch"
	"gateway/libs/textfmt"
)

// PageLoad is one page that the tab has shown, from its navigation to the next. Messages and requests belong to one.
type PageLoad struct {
	// Number counts the tab's pages from 1. It is 0 for whatever the tab showed when the log began.
	Number int
	URL    string
	// startedAt is in Unix milliseconds.
	startedAt int64
}

// IsOfSameSite reports whether two pages have the same origin. All local files count as one site.
func (p PageLoad) IsOfSameSite(other PageLoad) bool {
	site := func(url string) string {
		if strings.HasPrefix(url, "file:") {
			return "file:"
		}
		return cmp.Or(urlmatch.Origin(url), url)
	}
	return p.Number == other.Number || site(p.URL) == site(other.URL)
}

// CurrentPage returns the page that the tab shows.
func (l *Log) CurrentPage() PageLoad {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.page
}

// beginPage records that the main frame shows a new page. The caller holds l.mu.
func (l *Log) beginPage(url string) {
	l.page = PageLoad{
		Number:    l.page.Number + 1,
		URL:       strings.Clone(textfmt.Truncate(url, maxURLLength)),
		startedAt: time.Now().UnixMilli(),
	}
	// The page's own request was made while the previous page was showing.
	if l.document != nil {
		for _, hop := range l.document.hops {
			hop.Page = l.page
		}
	}
}
