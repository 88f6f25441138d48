// Package document reads files as text or tables: PDF, CSV, xlsx, JSON, HTML and plain text.
package document

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"gateway/bridge/extract/article"
	"gateway/bridge/extract/dom"
	"gateway/bridge/extract/format"
	"gateway/libs/problem"
	"gateway/libs/textfile"
)

// LargestMiB is the size past which a file is refused.
const LargestMiB = 32

// Document is a file's content: text, or tables, or a page.
type Document struct {
	// Type is pdf, csv, xlsx, json, html or text.
	Type   string
	Text   string
	Tables []format.Table
	Page   *dom.Page
	// Pages counts a PDF's.
	Pages int
	// Notes say what was left out.
	Notes []string
}

// ReadFile returns a file's bytes, or refuses one past the limit before reading it.
func ReadFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, problem.New(problem.BadRequest, "%v", err).Try("check the path")
	case !info.Mode().IsRegular():
		return nil, problem.New(problem.BadRequest, "%s is not a file", path).Try("give a file's path")
	case info.Size() > LargestMiB<<20:
		return nil, problem.New(problem.BadRequest, "%s is over the limit of %d MiB", path, LargestMiB).Try("split it")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, problem.New(problem.BadRequest, "%v", err).Try("check its permissions")
	}
	return data, nil
}

func unreadable(name, format string, args ...any) *problem.Error {
	return problem.New(problem.Unreadable, "%s %s", name, fmt.Sprintf(format, args...))
}

// compoundFile begins Office's older formats, and its encrypted ones.
var compoundFile = []byte("\xd0\xcf\x11\xe0")

// Read returns a file's content. It gives up when ctx ends.
func Read(ctx context.Context, name string, data []byte) (*Document, error) {
	return (&reader{name: name}).read(ctx, data)
}

// ReadData returns a file's tables as values to be entered somewhere, where Read returns them as they are shown.
// Of a workbook it reads the first sheet with an expected column, without hidden rows, and with its numbers unrounded.
// isColumn reports whether a text names a column that the caller expects, which settles where the header is.
func ReadData(ctx context.Context, name string, data []byte, isColumn func(string) bool) (*Document, error) {
	return (&reader{name: name, asData: true, isColumn: isColumn}).read(ctx, data)
}

// reader is the reading of one file.
type reader struct {
	name string
	// asData and isColumn are set by ReadData.
	asData   bool
	isColumn func(string) bool
	// cells and textBytes measure the tables so far.
	cells, textBytes int
}

func (r *reader) read(ctx context.Context, data []byte) (read *Document, err error) {
	// The parsers are given files from anywhere, also in the background, where a panic would end the host.
	defer func() {
		if fault := recover(); fault != nil {
			slog.Error("a file's reader failed", "fault", fault, "stack", string(debug.Stack()))
			read, err = nil, unreadable(r.name, "is damaged: %v", fault).Try("open it and save it again")
		}
	}()
	if ctx.Err() == nil {
		read, err = r.readByType(ctx, data)
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return nil, problem.New(problem.Timeout, "%s could not be read in time", r.name).Try("split it")
	} else if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return read, err
}

// readByType tells a file's type by its content first, since names often lie.
func (r *reader) readByType(ctx context.Context, data []byte) (*Document, error) {
	name := r.name
	ending := strings.ToLower(filepath.Ext(name))
	sniffed := http.DetectContentType(bytes.TrimPrefix(data, []byte("\ufeff")))
	switch {
	case len(data) == 0:
		return nil, unreadable(name, "is empty").Try("download it again")
	case bytes.Contains(data[:min(len(data), 1024)], []byte("%PDF-")) && (ending == ".pdf" || sniffed == "application/pdf"):
		return readPDF(ctx, name, data)
	case sniffed == "application/zip":
		return r.readWorkbook(ctx, data)
	case bytes.HasPrefix(data, compoundFile):
		return nil, unreadable(
			name,
			"is an encrypted Office file, or one in a format from before 2007",
		).Try("save it as xlsx or CSV, without a password")
	case ending == ".html" || ending == ".htm" || strings.HasPrefix(sniffed, "text/html") && !slices.Contains([]string{".md", ".txt"}, ending):
		return readPage(ctx, name, data)
	case ending == ".pdf" || ending == ".xlsx":
		return nil, unreadable(
			name,
			"is damaged: it does not begin as a %s file does",
			ending[1:],
		).Try("download it again")
	case !strings.HasPrefix(sniffed, "text/") && sniffed != "application/octet-stream":
		return nil, unreadable(
			name,
			"is %s, which has no text to read",
			sniffed,
		).Try("PDF, CSV, TSV, xlsx, JSON, HTML and text can be read")
	}
	text, err := textfile.Read(bytes.NewReader(data), name, 2*LargestMiB)
	switch {
	case err != nil:
		return nil, err
	case ending == ".csv" || ending == ".tsv":
		return r.readDelimited(ctx, textfile.Unfenced(text))
	case ending == ".json":
		return readJSON(textfile.Unfenced(text)), nil
	case json.Valid([]byte(text)) && strings.ContainsAny(strings.TrimSpace(text)[:1], "[{"):
		return readJSON(text), nil
	}
	return &Document{Type: "text", Text: text}, nil
}

func readPage(ctx context.Context, name string, data []byte) (*Document, error) {
	page, err := dom.ParseContext(ctx, data, "")
	if err != nil {
		return nil, err
	}
	read := &Document{Type: "html", Page: page}
	if ending := strings.ToLower(filepath.Ext(name)); ending != ".html" && ending != ".htm" && ending != "" {
		read.Notes = []string{
			"it is a web page, not a " + ending[1:] + " file: the site may have sent an error or a sign-in page",
		}
	}
	return read, nil
}

// ReadPage reads a saved page. address is where it came from, or "".
func ReadPage(ctx context.Context, path, address string) (*dom.Page, error) {
	data, err := ReadFile(path)
	if err != nil {
		return nil, err
	}
	if kind := http.DetectContentType(data); len(data) == 0 {
		return nil, unreadable(path, "is empty").Try("save the page again")
	} else if !strings.HasPrefix(kind, "text/") && kind != "application/octet-stream" {
		return nil, unreadable(path, "is %s, not HTML", kind).Try("read_download reads documents")
	}
	return dom.ParseContext(ctx, data, address)
}

// Write returns all of the document as markdown or text.
func (d *Document) Write(formatName string) string {
	switch {
	case len(d.Tables) == 1:
		return d.Tables[0].Write(formatName)
	case len(d.Tables) > 1:
		return format.WriteAll(formatName, d.Tables...)
	case d.Page == nil:
		return strings.TrimRight(d.Text, "\n")
	case formatName == "text":
		return article.Text(d.Page.Root)
	}
	return article.Markdown(d.Page.Root, d.Page.Base)
}
