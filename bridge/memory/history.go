package memory

import (
	"slices"

	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/memory/store"
	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

// History lists what has been read, newest first: all for a limit of 0.
func (m *Memory) History(span catalog.Span, limit int) (*catalog.ReadSoFar, error) {
	m.drain()
	result := &catalog.ReadSoFar{History: []catalog.Remembered{}}
	err := m.use(func(s *store.Store) error {
		filter, err := filterOf(s, span)
		if err != nil {
			return err
		}
		filter.Shelves = []string{store.Read}
		pages, err := s.Pages(filter, limit)
		if slices.ContainsFunc(pages, m.hides) {
			pages, err = s.Pages(filter, 0)
		}
		for _, page := range pages {
			if !m.hides(page) && (limit == 0 || len(result.History) < limit) {
				result.History = append(result.History, describe(page))
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}

// Forget removes pages for good. Bookmarks were saved on purpose, and stay.
func (m *Memory) Forget(url string, span catalog.Span) (*catalog.Forgotten, error) {
	m.drain()
	result := &catalog.Forgotten{}
	err := m.use(func(s *store.Store) error {
		filter, err := filterOf(s, span)
		if err != nil {
			return err
		}
		filter.Shelves = []string{store.Read}
		if url != "" {
			filter.URLs = spellings(m.clean(url))
		}
		result.Forgotten, err = s.Delete(filter)
		if err != nil {
			return err
		}
		result.Message = "forgot " + textfmt.Count(result.Forgotten, "page")
		filter.Shelves = []string{catalog.BookmarkKind}
		if kept, err := s.Pages(filter, 0); err == nil && len(kept) > 0 {
			result.Message += ", and kept " + textfmt.Count(len(kept), "bookmark")
		}
		// Also when nothing has matched: an earlier try may have been cut short.
		return s.Purge()
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}

// spellings are the URLs that an address may have been stored under.
func spellings(url string) []string {
	urls := []string{url}
	for _, form := range []string{url, "https://" + url, "http://" + url} {
		if urlmatch.Canonical(form) != "" {
			urls = append(urls, form, Address(form))
		}
	}
	return urls
}
