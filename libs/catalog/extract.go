package catalog

import (
	"encoding/json"
	"fmt"
)

// Extract reads what a page holds.
var Extract = declare[ExtractArgs, Extracted](Entry{
	Name:   "extract",
	Topic:  primitives,
	Help:   "Get the rows, article or embedded data of the page, or of a saved HTML file.",
	Traits: Traits{ReadOnly: true, OnTab: true, Remote: true, ReturnsData: true, InRecipes: RecordedOutput},
})

// CollectAll gathers a list that shows only some rows at a time.
var CollectAll = declare[CollectArgs, Collected](Entry{
	Name:  "collect_all",
	Topic: primitives,
	Help:  "Get all rows of a list or grid, through scrolling, load-more and next pages.",
	Traits: Traits{
		Destructive:  true,
		OnTab:        true,
		Remote:       true,
		ReturnsData:  true,
		InRecipes:    RecordedOutput,
		FailsPartway: true,
	},
})

// ReadDownload reads a file.
var ReadDownload = declare[ReadFileArgs, FileRead](Entry{
	Name:  "read_download",
	Topic: memory,
	Help:  "Read a download or other file: PDF, CSV, TSV, xlsx, JSON, HTML or text.",
	Traits: Traits{
		ReadOnly:    true,
		NoBrowser:   true,
		QuotesPages: true,
		ReturnsData: true,
		InRecipes:   RecordedOutput,
	},
})

// Output holds the arguments that choose the format of extracted data, and whether it goes to a file.
type Output struct {
	Format string `json:"format,omitempty" enum:"markdown text csv json jsonl xlsx" doc:"default markdown"`
	Save   bool   `json:"save,omitempty" also:"savetodisk" help:"write all of it to a file"`
	Budget *int   `json:"budget,omitempty" also:"maxchars" doc:"the maximum number of characters; 0 for all"`
}

// ToFile reports whether the data goes to a file rather than into the reply.
func (o Output) ToFile() bool { return o.Save || o.Format == "xlsx" }

// Formatted is extracted data in the format that the caller asked for.
type Formatted struct {
	Format  string `json:"format"`
	Content string `json:"content"`
	// NextCursor continues content that was cut, and Rest says in words how much is left.
	NextCursor string `json:"nextCursor,omitempty"`
	Rest       string `json:"rest,omitempty"`
	// FilePath is set if the whole content was written to a file.
	FilePath string `json:"filePath,omitempty"`
}

// IsProse reports whether a remark can follow the content without spoiling it for a program.
func (w *Formatted) IsProse() bool { return w.Format == "markdown" }

// Data lets callers reach the embedded struct through an interface, whatever the result's type.
func (w *Formatted) Data() *Formatted { return w }

// Footer says how to get the rest of content that was cut. It is "" if nothing was cut.
func (w *Formatted) Footer() string {
	switch {
	case w.Rest == "":
		return ""
	case w.NextCursor == "":
		return fmt.Sprintf("… %s: all is in %s", w.Rest, w.FilePath)
	}
	return fmt.Sprintf("… %s: go on with cursor %s", w.Rest, w.NextCursor)
}

func (w *Formatted) text() string {
	switch {
	case w.Content == "":
		return w.FilePath
	case w.IsProse():
		return lines(w.Content, w.Footer())
	}
	return w.Content
}

// RowSelection holds the arguments that select a table or a list, and a list's columns.
type RowSelection struct {
	Ref      *int     `json:"ref,omitempty" also:"markid mark id" help:"a mark in or around it"`
	Selector string   `json:"selector,omitempty" also:"element target css query" help:"its container or its items"`
	Fields   []string `json:"fields,omitempty" also:"field columns" help:"list columns: NAME=SELECTOR[@ATTRIBUTE]"`
	Nth      int      `json:"nth,omitempty" doc:"which table, from 1; default the largest"`
}

// Narrowed reports whether the caller has said where to look.
func (r RowSelection) Narrowed() bool { return r.Ref != nil || r.Selector != "" }

func (r RowSelection) check() error {
	if r.Ref != nil && r.Selector != "" {
		return bad("both ref and selector are given").Try("give one")
	}
	return nil
}

// ExtractArgs are the arguments of extract.
type ExtractArgs struct {
	Kind string `json:"kind,omitempty" enum:"list table tables article app_data schema_org" help:"default list"`
	RowSelection
	Type  string `json:"type,omitempty" doc:"schema_org: only items of this type"`
	Limit *int   `json:"limit,omitempty" also:"max" help:"max rows; default 200, 0 for all"`
	File  string `json:"file,omitempty" doc:"read this saved HTML instead of the tab; nothing in it is run or fetched"`
	URL   string `json:"base_url,omitempty" doc:"where the file came from, for its links"`
	Output
	Cursor Word `json:"cursor,omitempty" doc:"continue from where an earlier reply ended"`
}

func (a *ExtractArgs) check() error {
	switch {
	case a.File != "" && a.Ref != nil:
		return bad("a file has no marks").Try("give a selector")
	case len(a.Fields) > 0 && a.Kind != "" && a.Kind != "list":
		return bad("fields are for a list, not for kind %s", a.Kind).Try("use kind list, with the rows as its selector")
	case a.Nth > 0 && a.Kind != "table":
		return bad("nth picks among tables").Try("use kind table, or a selector")
	}
	return a.RowSelection.check()
}

// Item is a row of a list as a whole: its text, link, ARIA label and mark, without the values of its columns.
type Item struct {
	Text string `json:"text"`
	Href string `json:"href,omitempty"`
	Aria string `json:"aria,omitempty"`
	Mark int    `json:"mark,omitempty"`
}

// Grid is rows under headers.
type Grid struct {
	Index   *int     `json:"index,omitempty"`
	Caption string   `json:"caption,omitempty"`
	Count   int      `json:"count"`
	Headers []string `json:"headers,omitempty"`
	// Rows has a list of cells for each row of a table, or an Item for each row of a list.
	Rows    []any             `json:"rows,omitzero"`
	Records []json.RawMessage `json:"records,omitzero"`
}

// DataSource is JSON that a page carries for its scripts.
type DataSource struct {
	Source string          `json:"source"`
	Bytes  int             `json:"bytes"`
	Parsed bool            `json:"parsed"`
	Error  string          `json:"error,omitempty"`
	Data   json.RawMessage `json:"data,omitempty"`
}

// SchemaItem is a thing that a page describes with schema.org.
type SchemaItem struct {
	Type  string          `json:"type"`
	Types []string        `json:"types"`
	Data  json.RawMessage `json:"data"`
}

// Byline is an article's metadata.
type Byline struct {
	Title  string `json:"title,omitempty"`
	Author string `json:"author,omitempty"`
	Date   string `json:"date,omitempty"`
	URL    string `json:"url,omitempty"`
}

// Extracted is the result of extract. Which fields it has depends on the kind.
type Extracted struct {
	Status
	Kind string `json:"kind"`
	Byline
	// PageType is as in PageStructure, all of which the formats json and jsonl have.
	PageType  string `json:"pageType,omitempty"`
	Container string `json:"container,omitempty"`
	Grid
	// Total is the number of rows found. Count is the number in this reply.
	Total   int          `json:"total,omitempty"`
	Tables  []Grid       `json:"tables,omitempty"`
	Sources []DataSource `json:"sources,omitempty"`
	Types   []string     `json:"types,omitempty"`
	Items   []SchemaItem `json:"items,omitempty"`
	Formatted
}

// Text implements Result.
func (e *Extracted) Text() string { return e.text() }

// CollectArgs are the arguments of collect_all.
type CollectArgs struct {
	Kind string `json:"kind,omitempty" enum:"list table" doc:"default whichever has more rows on the page"`
	RowSelection
	Max        *int   `json:"max,omitempty" also:"limit" help:"max rows; default 300, 0 for all"`
	MaxScrolls *int   `json:"max_scrolls,omitempty" doc:"the maximum number of scrolls and clicks; default 30, or no limit if max is given"`
	Scroll     string `json:"scroll,omitempty" enum:"container window" doc:"what to scroll; default the rows' own area"`
	Step       int    `json:"step,omitempty" doc:"the maximum number of pixels at a time; default as far as it can without skipping a row"`
	DelayMs    int    `json:"delay_ms,omitempty" doc:"how long to wait at the end for more rows; at least 2000"`
	OnePage    bool   `json:"one_page,omitempty" doc:"follow no next-page link"`
	Output
}

func (a *CollectArgs) check() error { return a.RowSelection.check() }

// CollectSummary says how far collect_all got, and why it stopped.
type CollectSummary struct {
	// StopReason is end, max, max_scrolls, next_page, stalled, blocked, timeout, cancelled or error.
	StopReason string `json:"stopReason"`
	// Declared is the total number of rows that the page states, or 0.
	Declared int            `json:"declared,omitempty"`
	Complete bool           `json:"complete"`
	Summary  string         `json:"summary"`
	Scrolls  int            `json:"scrolls"`
	Clicks   int            `json:"clicks"`
	Pages    int            `json:"pages"`
	Diag     map[string]any `json:"diag,omitempty"`
}

// Collected is the result of collect_all.
type Collected struct {
	Status
	Kind string `json:"kind"`
	Grid
	CollectSummary
	Formatted
}

// Text implements Result.
func (c *Collected) Text() string { return c.text() }

// ReadFileArgs are the arguments of read_download.
type ReadFileArgs struct {
	Filename string `json:"filename,omitempty" also:"file name" help:"or a path; default the latest download"`
	Sheet    Word   `json:"sheet,omitempty" doc:"a workbook's sheet, by its name or its number from 1"`
	Output
	Cursor Word `json:"cursor,omitempty" doc:"continue from where an earlier reply ended"`
}

// Document describes a file.
type Document struct {
	Filename string `json:"filename"`
	Path     string `json:"path"`
	// Type is pdf, csv, xlsx, json, html or text.
	Type   string   `json:"type"`
	Bytes  int      `json:"bytes"`
	Pages  int      `json:"pages,omitempty"`
	Sheets []string `json:"sheets,omitempty"`
}

// FileRead is the result of read_download.
type FileRead struct {
	Status
	Document Document `json:"document"`
	Formatted
}

// Text implements Result.
func (f *FileRead) Text() string { return f.text() }
