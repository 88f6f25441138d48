package catalog

import (
	"strings"

	"gateway/libs/textfmt"
)

// BookmarkArgs are the arguments of add_bookmark.
type BookmarkArgs struct {
	URL   string   `json:"url" is:"required" also:"link href address" doc:"the address"`
	Title string   `json:"title,omitempty" also:"name" doc:"default the page's title, if the page has been read"`
	Notes string   `json:"notes,omitempty" also:"note description" doc:"searched with the title"`
	Tags  []string `json:"tags,omitempty" also:"tag" doc:"words to list it by"`
}

// Bookmark is a saved address.
type Bookmark struct {
	ID        string   `json:"id"`
	URL       string   `json:"url"`
	Title     string   `json:"title"`
	Notes     string   `json:"notes"`
	Tags      []string `json:"tags"`
	CreatedAt int64    `json:"createdAt"`
}

func (b Bookmark) String() string {
	parts := []string{
		b.ID + " " + b.Title,
		b.URL,
		strings.Join(b.Tags, ", "),
		textfmt.Truncate(collapseSpace(b.Notes), 500),
	}
	return strings.ReplaceAll(lines(parts...), "\n", " · ")
}

// Bookmarked is the result of add_bookmark.
type Bookmarked struct {
	Status
	Bookmark Bookmark `json:"bookmark"`
}

// Text implements Result.
func (b *Bookmarked) Text() string { return textfmt.EscapeMarks("saved " + b.Bookmark.String()) }

// BookmarksArgs are the arguments of list_bookmarks.
type BookmarksArgs struct {
	Query string `json:"query,omitempty" also:"q search" doc:"words that must all occur"`
	Tag   string `json:"tag,omitempty" doc:"only bookmarks with this tag"`
	Limit *int   `json:"limit,omitempty" doc:"the maximum number of results; default 20; 0 for all"`
}

// Bookmarks is the result of list_bookmarks.
type Bookmarks struct {
	Status
	Bookmarks []Bookmark `json:"bookmarks"`
}

// Text implements Result.
func (b *Bookmarks) Text() string {
	return listKeepingFirst(b.Bookmarks, "no bookmarks", Bookmark.String)
}

// DeleteBookmarkArgs are the arguments of delete_bookmark.
type DeleteBookmarkArgs struct {
	Which Word `json:"url_or_id" is:"required" also:"url id" doc:"the bookmark's URL or id"`
}
