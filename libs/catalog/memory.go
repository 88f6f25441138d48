package catalog

import (
	"fmt"
	"strings"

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
	BrowsingHistory = declare[BrowsingHistoryArgs, History](Entry{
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

// MemoryFilter holds the arguments that limit a search of the memory to a domain and a period.
type MemoryFilter struct {
	Domain string `json:"domain,omitempty" also:"site host" doc:"a domain, with its subdomains"`
	Since  Word   `json:"since,omitempty" also:"after" help:"an age such as 7d, or a date"`
	Before Word   `json:"before,omitempty" also:"until" doc:"an age such as 7d, or a date"`
}

// RecallArgs are the arguments of recall_memory.
type RecallArgs struct {
	Query Word `json:"query" is:"required" also:"q text search" doc:"plain words; nothing in it is an operator"`
	Limit int  `json:"limit,omitempty" also:"max max_results" doc:"the maximum number of results; default 5, at most 100"`
	MemoryFilter
}

// The kinds of MemoryEntry.
const (
	PageKind     = "page"
	DownloadKind = "download"
	CrawlKind    = "crawl"
	ResearchKind = "research"
	AddedKind    = "added"
	BookmarkKind = "bookmark"
	ScriptKind   = "script"
)

// MemoryEntry is a page, file, bookmark or script in the memory.
type MemoryEntry struct {
	URL    string `json:"url"`
	Title  string `json:"title"`
	Domain string `json:"domain"`
	Kind   string `json:"kind"`
	// VisitedAt is in milliseconds since 1970.
	VisitedAt int64 `json:"visitedAt"`
}

func (r MemoryEntry) String() string {
	parts := []string{
		textfmt.Truncate(r.Title, 150),
		textfmt.Truncate(r.URL, 500),
		formatTime(r.VisitedAt),
	}
	if r.Kind != PageKind {
		parts = append(parts, r.Kind)
	}
	return strings.TrimPrefix(strings.Join(parts, " · "), " · ")
}

// MemoryHit is an entry that a query has found, with its best passage.
type MemoryHit struct {
	MemoryEntry
	Snippet    string  `json:"snippet"`
	ChunkIndex int     `json:"chunkIndex"`
	Score      float64 `json:"score"`
	// Matched is words, meaning or both.
	Matched string `json:"matched"`
}

// Recalled is the result of recall_memory, best first.
type Recalled struct {
	Status
	Results []MemoryHit `json:"results"`
	// Mode is words or hybrid.
	Mode string `json:"mode"`
}

// Text implements Result.
func (r *Recalled) Text() string {
	return listKeepingFirst(r.Results, "nothing matches", func(hit MemoryHit) string {
		text := hit.String()
		if hit.Matched == "meaning" {
			text += " · by meaning only"
		}
		if snippet := collapseSpace(hit.Snippet); snippet != "" {
			text += "\n  " + snippet
		}
		return text
	})
}

// BrowsingHistoryArgs are the arguments of browsing_history.
type BrowsingHistoryArgs struct {
	Limit *int `json:"limit,omitempty" also:"max" doc:"the maximum number of results; default 20; 0 for all"`
	MemoryFilter
}

// History is the result of browsing_history.
type History struct {
	Status
	History []MemoryEntry `json:"history"`
}

// Text implements Result.
func (h *History) Text() string { return listKeepingFirst(h.History, "no pages", MemoryEntry.String) }

// ForgetArgs are the arguments of browsing_history_clear.
type ForgetArgs struct {
	URL       *string `json:"url,omitempty" doc:"only this page"`
	Domain    *string `json:"domain,omitempty" also:"site host" doc:"only this domain and its subdomains"`
	OlderThan *Word   `json:"older_than,omitempty" also:"before" doc:"an age such as 30d, or a date"`
	All       bool    `json:"all,omitempty" doc:"every page"`
}

// check requires either filters or all, but not both. It also refuses an empty filter, so that an unset shell variable
// cannot forget everything.
func (a *ForgetArgs) check() error {
	hasFilter := a.URL != nil || a.Domain != nil || a.OlderThan != nil
	if hasFilter == a.All {
		return bad("say what to forget").Try("give url, domain or older_than, or else all")
	}
	for _, filter := range []*string{a.URL, a.Domain, (*string)(a.OlderThan)} {
		if filter != nil && strings.TrimSpace(*filter) == "" {
			return bad("url, domain and older_than cannot be empty").Try("give a value, or leave it out")
		}
	}
	return nil
}

// Forgotten is the result of browsing_history_clear.
type Forgotten struct {
	MessageResult
	Forgotten int `json:"forgotten"`
}

// MemoryAddArgs are a batch of JSON Lines. First is the number of the batch's first line in the whole input.
type MemoryAddArgs struct {
	Lines []string `json:"lines"`
	First int      `json:"first"`
}

// BadLine is a line of the input that was not stored, with the reason.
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
	// Embed makes the call spend a second or two on embedding passages that have no vector yet.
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
	// Model names the embedding model, or is "". Pending counts the passages that have no vector yet.
	Model   string `json:"model"`
	Pending int    `json:"pending"`
}

// Text implements Result.
func (m *MemoryState) Text() string {
	pages := textfmt.Count(m.Pages, "page")
	passages := textfmt.Count(m.Passages, "passage")
	parts := []string{fmt.Sprintf("%s in %s, %s, at %s", pages, passages, textfmt.Size(m.Bytes), m.Path)}
	if m.Model == "" {
		parts = append(parts, "search is by words alone: gw-model pull adds search by meaning")
	} else {
		parts = append(parts, fmt.Sprintf("%d have vectors from %s", m.Passages-m.Pending, m.Model))
	}
	if !m.Enabled {
		parts = append(parts, "memory is switched off, so nothing new is stored")
	}
	return lines(parts...)
}
