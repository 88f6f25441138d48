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
	bookmarkPrefix = "bm_"
	longestNotes   = 20_000
)

var bookmarkShelf = []string{catalog.BookmarkKind}

func bookmarkOf(s *store.Store, page store.Page) (catalog.Bookmark, error) {
	parts, err := s.PassagesOf(page.ID)
	return catalog.Bookmark{
		ID:        fmt.Sprint(bookmarkPrefix, page.ID),
		URL:       page.URL,
		Title:     page.Title,
		Notes:     joined(parts),
		Tags:      page.Tags,
		CreatedAt: page.At,
	}, err
}

func joined(passages []store.Passage) string {
	var text strings.Builder
	for _, passage := range passages {
		text.WriteString(passage.Text)
	}
	return text.String()
}

// Bookmark saves one that has been admitted. One with that URL is changed, and keeps what is not given.
func (m *Memory) Bookmark(args catalog.BookmarkArgs) (saved catalog.Bookmark, err error) {
	if len(args.URL)+len(args.Notes)+len(strings.Join(args.Tags, "")) > longestNotes {
		return saved, problem.New(problem.BadRequest, "the bookmark is over the limit of %d bytes", longestNotes).
			Try("shorten its notes")
	}
	m.drain()
	defer m.Stir()
	err = m.use(func(s *store.Store) error {
		own := store.Filter{Shelves: bookmarkShelf, URLs: []string{m.clean(args.URL)}}
		old, oldErr := s.Pages(own, 1)
		read, err := s.Pages(store.Filter{Shelves: []string{store.Read}, URLs: spellings(own.URLs[0])}, 1)
		saved.CreatedAt = time.Now().UnixMilli()
		if len(old) > 0 {
			saved, oldErr = bookmarkOf(s, old[0])
		} else if len(read) > 0 {
			saved.Title = read[0].Title
		}
		if args.Tags != nil {
			saved.Tags = args.Tags
		}
		err = cmp.Or(err, oldErr)
		if err == nil {
			err = s.Put(m.text(Entry{
				URL:      args.URL,
				Kind:     catalog.BookmarkKind,
				Title:    cmp.Or(args.Title, saved.Title, args.URL),
				Text:     cmp.Or(args.Notes, saved.Notes),
				Tags:     saved.Tags,
				At:       time.UnixMilli(saved.CreatedAt),
				Verbatim: true,
			}))
		}
		if err == nil {
			old, err = s.Pages(own, 1)
		}
		if err == nil {
			saved, err = bookmarkOf(s, old[0])
		}
		return err
	})
	return saved, err
}

// Bookmarks lists those that have every word of a query and a tag, newest first: all for a limit of 0.
func (m *Memory) Bookmarks(query, tag string, limit int) (found []catalog.Bookmark, err error) {
	found = []catalog.Bookmark{}
	err = m.use(func(s *store.Store) error {
		pages, err := s.Pages(store.Filter{Shelves: bookmarkShelf}, 0)
		for _, page := range pages {
			if m.hides(page) || tag != "" && !slices.Contains(page.Tags, tag) || limit > 0 && len(found) == limit {
				continue
			}
			one, err := bookmarkOf(s, page)
			if err != nil {
				return err
			}
			all := strings.ToLower(fmt.Sprintln(one.URL, one.Title, one.Notes, one.Tags))
			if !slices.ContainsFunc(
				strings.Fields(strings.ToLower(query)),
				func(word string) bool { return !strings.Contains(all, word) },
			) {
				found = append(found, one)
			}
		}
		return err
	})
	return found, err
}

// DeleteBookmark removes one, by its id or its URL, for good.
func (m *Memory) DeleteBookmark(which string) error {
	filter := store.Filter{Shelves: bookmarkShelf, URLs: []string{which, "https://" + which, "http://" + which}}
	if id, err := strconv.ParseInt(strings.TrimPrefix(which, bookmarkPrefix), 10, 64); err == nil {
		filter.URLs = nil
		filter.IDs = []int64{id}
	}
	return m.use(func(s *store.Store) error {
		if count, err := s.Delete(filter); err != nil {
			return err
		} else if count == 0 {
			return problem.New(problem.NotFound, "there is no bookmark %.200q", which).Try("list the bookmarks")
		}
		return s.Purge()
	})
}
