package memory

import (
	"slices"

	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/memory/store"
	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

// History returns up to limit pages that have been read, newest first. A limit of 0 means no limit.
func (m *Memory) History(span catalog.MemoryFilter, limit int) (*catalog.History, error) {
	m.drain()
	result := &catalog.History{History: []catalog.MemoryEntry{}}
	err := m.withStore(func(s *store.Store) error {
		filter, err := filterOf(s, span)
		if err != nil {
			return err
		}
		filter.Sections = []string{store.HistorySection}
		pages, err := s.Pages(filter, limit)
		if slices.ContainsFunc(pages, m.isExcluded) {
			// Excluded pages do not count towards the limit.
			pages, err = s.Pages(filter, 0)
		}
		for _, page := range pages {
			if !m.isExcluded(page) && (limit == 0 || len(result.History) < limit) {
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

// Forget permanently deletes the pages in span. If url is not "", it deletes only the page at url, provided that the
// page is in span. It keeps bookmarks and scripts, which were saved on purpose.
func (m *Memory) Forget(url string, span catalog.MemoryFilter) (*catalog.Forgotten, error) {
	m.drain()
	result := &catalog.Forgotten{}
	err := m.withStore(func(s *store.Store) error {
		filter, err := filterOf(s, span)
		if err != nil {
			return err
		}
		filter.Sections = []string{store.HistorySection}
		if url != "" {
			filter.URLs = urlVariants(m.redact(url))
		}
		result.Forgotten, err = s.Delete(filter)
		if err != nil {
			return err
		}
		result.Message = "forgot " + textfmt.Count(result.Forgotten, "page")
		filter.Sections = []string{catalog.BookmarkKind}
		bookmarks, err := s.Pages(filter, 0)
		if err == nil && len(bookmarks) > 0 {
			result.Message += ", and kept " + textfmt.Count(len(bookmarks), "bookmark")
		}
		// Purge even if nothing matched, since an earlier call may have been interrupted before its purge.
		return s.Purge()
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}

// urlVariants returns the URLs under which a typed address may be stored. The address may lack its scheme.
func urlVariants(url string) []string {
	urls := []string{url}
	for _, form := range []string{url, "https://" + url, "http://" + url} {
		if urlmatch.Canonical(form) != "" {
			urls = append(urls, form, StorageURL(form))
		}
	}
	return urls
}
