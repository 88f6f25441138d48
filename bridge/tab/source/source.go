// Package source turns a position in a served script or style sheet into the line that the developer wrote, through
// the file's source map. It reads files and maps only when it is asked about a position.
package source

import (
	"context"
	"strings"

	"gateway/bridge/chromium/cdp"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// Position is a place in a script, as the browser reports it.
type Position struct {
	URL string
	// Line and Column count from 0. Columns are in UTF-16 code units.
	Line, Column int
	// ScriptID and Session identify the script to the browser. Both may be left out.
	ScriptID string
	Session  *cdp.Session
	// At is when the script ran, in Unix milliseconds, or 0 for now. It chooses among the versions of a file.
	At int64
}

// File is a script, a style sheet or a page, as it was served.
type File struct {
	URL  string
	Text string
	// MapURL is the address of its source map, as the file or its headers give it. It is "" if there is no map.
	MapURL string
}

// Files gives a Resolver the files that it needs.
type Files interface {
	// Script returns the script that a position is in. It returns the same File for the same script.
	Script(ctx context.Context, position Position) (*File, error)
	// Fetch requests a source map or a source.
	Fetch(ctx context.Context, url string) ([]byte, error)
	// Close frees what the browser has set up to answer.
	Close()
}

// Resolver finds source locations for one call, and reads each source map once. It is not safe for concurrent use.
type Resolver struct {
	files Files
	// pageURL is the page that paths are given relative to.
	pageURL string
	maps    map[*File]loadedMap
	// originals holds the texts of the sources that their maps do not include, by URL.
	originals map[string]string
}

// NewResolver returns a Resolver for a page. The caller must close it.
func NewResolver(files Files, pageURL string) *Resolver {
	return &Resolver{files: files, pageURL: pageURL, maps: map[*File]loadedMap{}, originals: map[string]string{}}
}

// Close frees what the browser has set up for the Resolver.
func (r *Resolver) Close() { r.files.Close() }

// Served returns a position as it is, without reading anything.
func (r *Resolver) Served(position Position) catalog.SourceLocation {
	return catalog.SourceLocation{
		File:      displayPath(position.URL, r.pageURL),
		Line:      position.Line + 1,
		Column:    position.Column + 1,
		InLibrary: isLibraryPath(position.URL),
	}
}

// InScript returns the source of a position in a script. It never fails: at worst it gives the position as it is.
func (r *Resolver) InScript(ctx context.Context, position Position) catalog.SourceLocation {
	file, err := r.files.Script(ctx, position)
	if err != nil {
		location := r.Served(position)
		location.Note = "the served position: " + problem.From(err).Message
		return location
	}
	return r.InFile(ctx, file, position.Line, position.Column)
}

// InFile returns the source of a line and a column, both counted from 0, in a file that the caller has. Pass the same
// File for all positions in it.
func (r *Resolver) InFile(ctx context.Context, file *File, line, column int) catalog.SourceLocation {
	served := r.Served(Position{URL: file.URL, Line: line, Column: column})
	served.Text = excerpt(file.Text, line, column)
	if file.MapURL == "" {
		if isMinified(file.Text, line) {
			served.Note = "the served line: the file names no source map"
		}
		return served
	}
	loaded := r.mapOf(ctx, file)
	found, err := original{}, loaded.err
	if err == nil {
		found, err = loaded.find(line, column)
	}
	if err != nil {
		served.Note = "the served line: " + err.Error()
		return served
	}
	return catalog.SourceLocation{
		File:      displayPath(found.url, r.pageURL),
		Line:      found.line + 1,
		Column:    found.column + 1,
		Text:      excerpt(r.textOf(ctx, found), found.line, found.column),
		Name:      found.name,
		IsMapped:  true,
		InLibrary: found.isIgnored || isLibraryPath(found.url),
	}
}

// textOf returns the text of an original source, from its map or else from its server. It is "" if neither has it.
func (r *Resolver) textOf(ctx context.Context, found original) string {
	if found.text != "" || isLibraryPath(found.url) || !isFetchable(found.url) {
		return found.text
	}
	text, isKnown := r.originals[found.url]
	if isKnown {
		return text
	}
	data, _ := r.files.Fetch(ctx, found.url) // Few servers have the sources. The line's text is then left out.
	text = string(data)
	// A server may answer with its app's page, or with a file that it has built from the source.
	if looksLikePage(text) || FindMapURL(text) != "" {
		text = ""
	}
	r.originals[found.url] = text
	return text
}

func looksLikePage(text string) bool {
	start := strings.ToLower(strings.TrimSpace(text[:min(len(text), 100)]))
	return strings.HasPrefix(start, "<!doctype") || strings.HasPrefix(start, "<html")
}
