package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"gateway/libs/textfmt"
)

// The tools of the memory.
var (
	Recall = declare[RecallArgs, Recalled](Entry{
		Name:   "recall_memory",
		Topic:  memory,
		Help:   "Search all that was read so far, by words and meaning.",
		Traits: Traits{ReadOnly: true, NoBrowser: true, HUD: true, QuotesPages: true, ReturnsData: true},
	})
	BrowsingLog = declare[ReadSoFarArgs, ReadSoFar](Entry{
		Name:   "browsing_history",
		Topic:  memory,
		Help:   "List what has been read, newest first.",
		Traits: Traits{ReadOnly: true, NoBrowser: true, HUD: true},
	})
	Forget = declare[ForgetArgs, Forgotten](Entry{
		Name:   "browsing_history_clear",
		Topic:  memory,
		Help:   "Forget pages for good.",
		Traits: Traits{Destructive: true, NoBrowser: true, HUD: true},
	})
	AddBookmark = declare[BookmarkArgs, Bookmarked](Entry{
		Name:   "add_bookmark",
		Topic:  memory,
		Help:   "Save a bookmark.",
		Traits: Traits{NoBrowser: true, HUD: true},
	})
	ListBookmarks = declare[BookmarksArgs, Bookmarks](Entry{
		Name:   "list_bookmarks",
		Topic:  memory,
		Help:   "List bookmarks, newest first.",
		Traits: Traits{ReadOnly: true, NoBrowser: true, HUD: true},
	})
	DeleteBookmark = declare[DeleteBookmarkArgs, Deleted](Entry{
		Name:   "delete_bookmark",
		Topic:  memory,
		Help:   "Delete a bookmark.",
		Traits: Traits{Destructive: true, NoBrowser: true, HUD: true},
	})
	SiteNotes = declare[SiteNoteArgs, NotesListed](Entry{
		Name:   "site_notes",
		Topic:  memory,
		Help:   "Save a playbook for a domain, shown on first visits. Without text, list them.",
		Traits: Traits{NoBrowser: true},
	})

	MemoryAdd    = personal[MemoryAddArgs, MemoryAdded]("memory_add")
	MemoryExport = personal[MemoryExportArgs, MemoryExported]("memory_export")
	MemoryStatus = personal[MemoryStatusArgs, MemoryState]("memory_status")
	OwnSiteNotes = personal[SiteNoteArgs, NotesListed]("site_notes")
)

// Span narrows the memory to a domain and a time.
type Span struct {
	Domain string `json:"domain,omitempty" also:"site host" doc:"with those under it"`
	Since  Word   `json:"since,omitempty" also:"after" help:"an age such as 7d, or a date"`
	Before Word   `json:"before,omitempty" also:"until" doc:"an age such as 7d, or a date"`
}

// RecallArgs are the arguments of recall_memory.
type RecallArgs struct {
	Query Word `json:"query" is:"required" also:"q text search" doc:"plain words; nothing in it is an operator"`
	Limit int  `json:"limit,omitempty" also:"max max_results" doc:"default 5, at most 100"`
	Span
}

// The kinds of things that are remembered.
const (
	PageKind     = "page"
	DownloadKind = "download"
	CrawlKind    = "crawl"
	ResearchKind = "research"
	AddedKind    = "added"
	BookmarkKind = "bookmark"
	ScriptKind   = "script"
)

// Remembered is something in the memory.
type Remembered struct {
	URL    string `json:"url"`
	Title  string `json:"title"`
	Domain string `json:"domain"`
	Kind   string `json:"kind"`
	// VisitedAt is in milliseconds since 1970.
	VisitedAt int64 `json:"visitedAt"`
}

func (r Remembered) String() string {
	parts := []string{
		textfmt.Truncate(r.Title, 150),
		textfmt.Truncate(r.URL, 500),
		time.UnixMilli(r.VisitedAt).Format("2006-01-02 15:04"),
	}
	if r.Kind != PageKind {
		parts = append(parts, r.Kind)
	}
	return strings.TrimPrefix(strings.Join(parts, " · "), " · ")
}

// Memento is a page that a query has found, with its best passage.
type Memento struct {
	Remembered
	Snippet    string  `json:"snippet"`
	ChunkIndex int     `json:"chunkIndex"`
	Score      float64 `json:"score"`
	// Matched is words, meaning or both.
	Matched string `json:"matched"`
}

// Recalled is the result of recall_memory, best first.
type Recalled struct {
	Status
	Results []Memento `json:"results"`
	// Mode is words or hybrid.
	Mode string `json:"mode"`
}

// Text implements Result.
func (r *Recalled) Text() string {
	return ranking(r.Results, "nothing matches", func(one Memento) string {
		return strings.TrimSuffix(
			one.String()+map[bool]string{true: " · by meaning only"}[one.Matched == "meaning"]+"\n  "+strings.Join(
				strings.Fields(one.Snippet),
				" ",
			),
			"\n  ",
		)
	})
}

// ranking is like listing, for items of which the first matter most.
func ranking[T any](items []T, none string, line func(T) string) string {
	var parts []string
	room := DefaultBudget - 200
	for i, item := range items {
		text := textfmt.EscapeMarks(line(item))
		room -= len(text) + 1
		if room < 0 && i > 0 {
			parts = append(parts, fmt.Sprintf("… %d more: narrow the list, or ask for JSON", len(items)-i))
			break
		}
		parts = append(parts, text)
	}
	return cmp.Or(lines(parts...), none)
}

// ReadSoFarArgs are the arguments of browsing_history.
type ReadSoFarArgs struct {
	Limit *int `json:"limit,omitempty" also:"max" doc:"default 20; 0 for all"`
	Span
}

// ReadSoFar is the result of browsing_history.
type ReadSoFar struct {
	Status
	History []Remembered `json:"history"`
}

// Text implements Result.
func (h *ReadSoFar) Text() string { return ranking(h.History, "no pages", Remembered.String) }

// ForgetArgs are the arguments of browsing_history_clear.
type ForgetArgs struct {
	URL       *string `json:"url,omitempty" doc:"only this page"`
	Domain    *string `json:"domain,omitempty" also:"site host" doc:"only this domain and those under it"`
	OlderThan *Word   `json:"older_than,omitempty" also:"before" doc:"an age such as 30d, or a date"`
	All       bool    `json:"all,omitempty" doc:"every page"`
}

// A missing filter or an unset shell variable must not stand for everything.
func (a *ForgetArgs) check() error {
	isNarrowed := a.URL != nil || a.Domain != nil || a.OlderThan != nil
	if isNarrowed == a.All {
		return bad("say what to forget").Try("give url, domain or older_than, or else all")
	}
	if slices.ContainsFunc(
		[]*string{a.URL, a.Domain, (*string)(a.OlderThan)},
		func(given *string) bool { return given != nil && strings.TrimSpace(*given) == "" },
	) {
		return bad("url, domain and older_than cannot be empty").Try("give a value, or leave it out")
	}
	return nil
}

// Forgotten is the result of browsing_history_clear.
type Forgotten struct {
	Said
	Forgotten int `json:"forgotten"`
}

// BookmarkArgs are the arguments of add_bookmark.
type BookmarkArgs struct {
	URL   string   `json:"url" is:"required" also:"link href address" doc:"the address"`
	Title string   `json:"title,omitempty" also:"name" doc:"default that of the page, if it has been read"`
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
		textfmt.Truncate(strings.Join(strings.Fields(b.Notes), " "), 500),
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
	Tag   string `json:"tag,omitempty" doc:"one that it must have"`
	Limit *int   `json:"limit,omitempty" doc:"default 20; 0 for all"`
}

// Bookmarks is the result of list_bookmarks.
type Bookmarks struct {
	Status
	Bookmarks []Bookmark `json:"bookmarks"`
}

// Text implements Result.
func (b *Bookmarks) Text() string { return ranking(b.Bookmarks, "no bookmarks", Bookmark.String) }

// DeleteBookmarkArgs are the arguments of delete_bookmark.
type DeleteBookmarkArgs struct {
	Which Word `json:"url_or_id" is:"required" also:"url id" doc:"as list_bookmarks gives them"`
}

// SiteNoteArgs are the arguments of site_notes.
type SiteNoteArgs struct {
	Domain string  `json:"domain,omitempty" also:"site host" doc:"with those under it"`
	Text   *string `json:"text,omitempty" also:"note notes" help:"replaces yours; empty deletes it"`
}

// SiteNote is a playbook for a domain. Each domain has at most one by the person and one by agents.
type SiteNote struct {
	Domain string `json:"domain"`
	Text   string `json:"text"`
	// By is person or agent, and Session is the agent's.
	By      string `json:"by"`
	Session string `json:"session,omitempty"`
	SavedAt int64  `json:"savedAt"`
}

// PersonsNote begins the notice of a note that the person has written, which is no page's text.
const PersonsNote = "the person's note for "

func (n SiteNote) String() string {
	date := time.UnixMilli(n.SavedAt).Format(time.DateOnly)
	if n.By == "person" {
		return fmt.Sprintf("%s%s (%s): %s", PersonsNote, n.Domain, date, textfmt.Quote(n.Text))
	}
	return fmt.Sprintf("an agent's note for %s (session %s, %s): %s", n.Domain, n.Session, date, textfmt.Quote(n.Text))
}

// NotesListed is the result of site_notes.
type NotesListed struct {
	Said
	Notes []SiteNote `json:"notes"`
}

// Text implements Result.
func (n *NotesListed) Text() string {
	return cmp.Or(n.Message, ranking(n.Notes, "no notes", SiteNote.String))
}

// MemoryAddArgs are lines of JSON Lines, the first of which has the number First.
type MemoryAddArgs struct {
	Lines []string `json:"lines"`
	First int      `json:"first"`
}

// BadLine is one that was not stored.
type BadLine struct {
	Line int    `json:"line"`
	Why  string `json:"why"`
}

// MemoryAdded is the result of memory_add.
type MemoryAdded struct {
	Status
	Added   int       `json:"added"`
	Refused []BadLine `json:"refused"`
}

// Text implements Result.
func (m *MemoryAdded) Text() string { return "added " + textfmt.Count(m.Added, "page") }

// MemoryExportArgs are the arguments of memory_export.
type MemoryExportArgs struct {
	Format string `json:"format" enum:"jsonl parquet"`
}

// MemoryExported is the result of memory_export.
type MemoryExported struct {
	Status
	FilePath string `json:"filePath"`
	Pages    int    `json:"pages"`
}

// Text implements Result.
func (m *MemoryExported) Text() string {
	return fmt.Sprintf("wrote %s to %s", textfmt.Count(m.Pages, "page"), m.FilePath)
}

// MemoryStatusArgs are the arguments of memory_status.
type MemoryStatusArgs struct {
	// Embed has it work for a second or two on the passages that have no vector.
	Embed bool `json:"embed"`
}

// MemoryState is the result of memory_status.
type MemoryState struct {
	Status
	Enabled  bool   `json:"enabled"`
	Path     string `json:"path"`
	Bytes    int64  `json:"bytes"`
	Pages    int    `json:"pages"`
	Passages int    `json:"passages"`
	// Model is "" if there is none. Pending counts the passages that have no vector yet.
	Model   string `json:"model"`
	Pending int    `json:"pending"`
}

// Text implements Result.
func (m *MemoryState) Text() string {
	search := "search is by words alone: gw-model pull adds search by meaning"
	if m.Model != "" {
		search = fmt.Sprintf("%d have vectors from %s", m.Passages-m.Pending, m.Model)
	}
	return lines(
		fmt.Sprintf(
			"%s in %s, %s, at %s",
			textfmt.Count(m.Pages, "page"),
			textfmt.Count(m.Passages, "passage"),
			textfmt.Size(m.Bytes),
			m.Path,
		),
		search,
		map[bool]string{false: "memory is switched off, so nothing new is stored"}[m.Enabled],
	)
}
