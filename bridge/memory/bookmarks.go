package memory

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"gateway/bridge/memory/store"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	bookmarkPrefix   = "bm_"
	maxBookmarkBytes = 20_000
)

var bookmarkSection = []string{catalog.BookmarkKind}

// bookmarkOf converts a stored page to a bookmark. The page's text is the bookmark's notes.
func bookmarkOf(s *store.Store, page store.Page) (catalog.Bookmark, error) {
	parts, err := s.PassagesOf(page.ID)
	return catalog.Bookmark{
		ID:        fmt.Sprint(bookmarkPrefix, page.ID),
		URL:       page.URL,
		Title:     page.Title,
		Notes:     joinPassages(parts),
		Tags:      page.Tags,
		CreatedAt: page.At,
	}, err
}

func joinPassages(passages []store.Passage) string {
	var text strings.Builder
	for _, passage := range passages {
		text.WriteString(passage.Text)
	}
	return text.String()
}

// Bookmark saves a bookmark whose URL has passed CheckStorable. If the URL is bookmarked already, the fields that args
// leaves empty keep their values.
func (m *Memory) Bookmark(args catalog.BookmarkArgs) (saved catalog.Bookmark, err error) {
	if len(args.URL)+len(args.Notes)+len(strings.Join(args.Tags, "")) > maxBookmarkBytes {
		return saved, problem.New(problem.BadRequest, "the bookmark is over the limit of %d bytes", maxBookmarkBytes).
			Try("shorten its notes")
	}
	m.drain()
	defer m.ScheduleWork()
	err = m.withStore(func(s *store.Store) (err error) {
		saved, err = m.saveBookmark(s, args)
		return err
	})
	return saved, err
}

func (m *Memory) saveBookmark(s *store.Store, args catalog.BookmarkArgs) (catalog.Bookmark, error) {
	url := m.redact(args.URL)
	defaults, err := bookmarkDefaults(s, url)
	if err != nil {
		return catalog.Bookmark{}, err
	}
	entry := Entry{
		URL:      args.URL,
		Kind:     catalog.BookmarkKind,
		Title:    cmp.Or(args.Title, defaults.Title, args.URL),
		Text:     cmp.Or(args.Notes, defaults.Notes),
		Tags:     args.Tags,
		At:       time.UnixMilli(defaults.CreatedAt),
		Verbatim: true,
	}
	if args.Tags == nil {
		entry.Tags = defaults.Tags
	}
	if err := s.Put(m.prepare(entry)); err != nil {
		return catalog.Bookmark{}, err
	}
	saved, err := s.Pages(store.Filter{Sections: bookmarkSection, URLs: []string{url}}, 1)
	if err != nil {
		return catalog.Bookmark{}, err
	}
	return bookmarkOf(s, saved[0])
}

// bookmarkDefaults returns the existing bookmark for url, or else a new one with the page's title from the history.
func bookmarkDefaults(s *store.Store, url string) (catalog.Bookmark, error) {
	existing, err := s.Pages(store.Filter{Sections: bookmarkSection, URLs: []string{url}}, 1)
	if err != nil {
		return catalog.Bookmark{}, err
	}
	if len(existing) > 0 {
		return bookmarkOf(s, existing[0])
	}
	defaults := catalog.Bookmark{CreatedAt: time.Now().UnixMilli()}
	visited, err := s.Pages(store.Filter{Sections: []string{store.HistorySection}, URLs: urlVariants(url)}, 1)
	if len(visited) > 0 {
		defaults.Title = visited[0].Title
	}
	return defaults, err
}

// Bookmarks returns up to limit bookmarks that contain every word of query and have the tag, newest first. An empty
// query or tag matches all bookmarks, and a limit of 0 means no limit.
func (m *Memory) Bookmarks(query, tag string, limit int) (found []catalog.Bookmark, err error) {
	found = []catalog.Bookmark{}
	err = m.withStore(func(s *store.Store) error {
		pages, err := s.Pages(store.Filter{Sections: bookmarkSection}, 0)
		if err != nil {
			return err
		}
		for _, page := range pages {
			if limit > 0 && len(found) == limit {
				break
			}
			hasTag := tag == "" || slices.Contains(page.Tags, tag)
			if !hasTag || m.isExcluded(page) {
				continue
			}
			bookmark, err := bookmarkOf(s, page)
			if err != nil {
				return err
			}
			if containsAllWords(bookmark, query) {
				found = append(found, bookmark)
			}
		}
		return nil
	})
	return found, err
}

func containsAllWords(bookmark catalog.Bookmark, query string) bool {
	text := strings.ToLower(fmt.Sprintln(bookmark.URL, bookmark.Title, bookmark.Notes, bookmark.Tags))
	for word := range strings.FieldsSeq(strings.ToLower(query)) {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return true
}

// DeleteBookmark permanently deletes the bookmark with the given ID or URL.
func (m *Memory) DeleteBookmark(which string) error {
	filter := store.Filter{Sections: bookmarkSection, URLs: []string{which, "https://" + which, "http://" + which}}
	if id, err := strconv.ParseInt(strings.TrimPrefix(which, bookmarkPrefix), 10, 64); err == nil {
		filter.URLs = nil
		filter.IDs = []int64{id}
	}
	return m.withStore(func(s *store.Store) error {
		count, err := s.Delete(filter)
		if err != nil {
			return err
		}
		if count == 0 {
			return problem.New(problem.NotFound, "there is no bookmark %.200q", which).Try("list the bookmarks")
		}
		return s.Purge()
	})
}
