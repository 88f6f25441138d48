// Package document reads files as text or tables: PDF, CSV, xlsx, JSON, HTML and plain text.
package document

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"

	"gateway/bridge/extract/article"
	"gateway/bridge/extract/dom"
	"gateway/bridge/extract/format"
	"gateway/libs/problem"
	"gateway/libs/textfile"
)

// MaxFileMiB is the size limit of a file.
const MaxFileMiB = 32

// Document is the content of a file. Depending on Type, one of Text, Tables and Page is set.
type Document struct {
	// Type is pdf, csv, xlsx, json, html or text.
	Type   string
	Text   string
	Tables []format.Table
	Page   *dom.Page
	// Pages is the number of pages of a PDF.
	Pages int
	// PicturePages has the numbers of a PDF's pages that are pictures. IsImageOnly is true if no page has text.
	PicturePages []int
	IsImageOnly  bool
	// Notes tells the caller about content that was left out or may be wrong.
	Notes []string

	// pdfData is the file, if it has PicturePages.
	pdfData []byte
}

// ReadFile returns the bytes of a regular file. It refuses a file over MaxFileMiB without reading it.
func ReadFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, problem.New(problem.BadRequest, "%v", err).Try("check the path")
	case !info.Mode().IsRegular():
		return nil, problem.New(problem.BadRequest, "%s is not a file", path).Try("give a file's path")
	case info.Size() > MaxFileMiB<<20:
		return nil, problem.New(problem.BadRequest, "%s is over the limit of %d MiB", path, MaxFileMiB).Try("split it")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, problem.New(problem.BadRequest, "%v", err).Try("check its permissions")
	}
	return data, nil
}

// unreadable returns an Unreadable error whose message is the file's name followed by the formatted text.
func unreadable(name, format string, args ...any) *problem.Error {
	return problem.New(problem.Unreadable, "%s %s", name, fmt.Sprintf(format, args...))
}

// compoundFileMagic begins Office files from before 2007, and encrypted Office files.
var compoundFileMagic = []byte("\xd0\xcf\x11\xe0")

// Read parses the content of a file. name is used in messages and as a hint of the type. Read stops when ctx ends.
func Read(ctx context.Context, name string, data []byte) (*Document, error) {
	return (&reader{name: name}).read(ctx, data)
}

// ReadData is like Read, but returns cells as values to enter into forms, rather than as a spreadsheet displays them.
// From a workbook it returns one sheet: the first with an expected column, or else the first with any rows. It skips
// hidden rows, and does not round numbers as their formats would. isColumn, which may be nil, reports whether a text
// names a column that the caller expects, which helps to find the header.
func ReadData(ctx context.Context, name string, data []byte, isColumn func(string) bool) (*Document, error) {
	return (&reader{name: name, asData: true, isColumn: isColumn}).read(ctx, data)
}

// reader holds the state for reading one file.
type reader struct {
	name string
	// asData and isColumn are set by ReadData.
	asData   bool
	isColumn func(string) bool
	// cells and textBytes total the tables read so far, for the limits in package format.
	cells, textBytes int
}

// read calls readByType, and converts a panic or the end of ctx into an error.
func (r *reader) read(ctx context.Context, data []byte) (doc *Document, err error) {
	// The parsers get untrusted files, also in background jobs, where a panic would crash the host.
	defer func() {
		if fault := recover(); fault != nil {
			slog.Error("a file's reader failed", "fault", fault, "stack", string(debug.Stack()))
			doc = nil
			err = unreadable(r.name, "is damaged: %v", fault).Try("open it and save it again")
		}
	}()
	if ctx.Err() == nil {
		doc, err = r.readByType(ctx, data)
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return nil, problem.New(problem.Timeout, "%s could not be read in time", r.name).Try("split it")
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return doc, err
}

// readByType picks a parser by the file's content first and its extension second, since extensions are often wrong.
func (r *reader) readByType(ctx context.Context, data []byte) (*Document, error) {
	name := r.name
	extension := strings.ToLower(filepath.Ext(name))
	sniffed := http.DetectContentType(bytes.TrimPrefix(data, []byte("\ufeff")))
	// A Markdown or text file may begin with an HTML tag.
	looksLikeHTML := strings.HasPrefix(sniffed, "text/html") && extension != ".md" && extension != ".txt"
	switch {
	case len(data) == 0:
		return nil, unreadable(name, "is empty").Try("download it again")
	case IsPDF(name, data):
		return readPDFText(ctx, name, data)
	case sniffed == "application/zip":
		return r.readWorkbook(ctx, data)
	case bytes.HasPrefix(data, compoundFileMagic):
		return nil, unreadable(name, "is an encrypted Office file, or one in a format from before 2007").
			Try("save it as xlsx or CSV, without a password")
	case isHTMLExtension(extension) || looksLikeHTML:
		return readHTML(ctx, extension, data)
	case extension == ".pdf" || extension == ".xlsx":
		return nil, unreadable(name, "is damaged: it does not begin as a %s file does", extension[1:]).
			Try("download it again")
	case !mayBeText(sniffed):
		return nil, unreadable(name, "is %s, which has no text to read", sniffed).
			Try("PDF, CSV, TSV, xlsx, JSON, HTML and text can be read")
	}
	return r.readText(ctx, extension, data)
}

// IsPDF reports whether a file is a PDF. If its name says so, its signature may follow some junk.
func IsPDF(name string, data []byte) bool {
	signature := []byte("%PDF-")
	if strings.EqualFold(filepath.Ext(name), ".pdf") {
		return bytes.Contains(data[:min(len(data), 1024)], signature)
	}
	return bytes.HasPrefix(bytes.TrimPrefix(data, []byte("\ufeff")), signature)
}

func isHTMLExtension(extension string) bool { return extension == ".html" || extension == ".htm" }

// mayBeText reports whether a type from http.DetectContentType is text or unknown.
func mayBeText(sniffed string) bool {
	return strings.HasPrefix(sniffed, "text/") || sniffed == "application/octet-stream"
}

// readText decodes a text file and parses it as CSV, JSON or plain text.
func (r *reader) readText(ctx context.Context, extension string, data []byte) (*Document, error) {
	text, err := textfile.Read(bytes.NewReader(data), r.name, 2*MaxFileMiB)
	switch {
	case err != nil:
		return nil, err
	case extension == ".csv" || extension == ".tsv":
		return r.readDelimited(ctx, textfile.Unfenced(text))
	case extension == ".json":
		return readJSON(textfile.Unfenced(text)), nil
	case isJSONObjectOrArray(text):
		return readJSON(text), nil
	}
	return &Document{Type: "text", Text: text}, nil
}

func readHTML(ctx context.Context, extension string, data []byte) (*Document, error) {
	page, err := dom.ParseContext(ctx, data, "")
	if err != nil {
		return nil, err
	}
	doc := &Document{Type: "html", Page: page}
	if extension != "" && !isHTMLExtension(extension) {
		const note = "it is a web page, not a %s file: the site may have sent an error or a sign-in page"
		doc.Notes = []string{fmt.Sprintf(note, extension[1:])}
	}
	return doc, nil
}

// ReadPage parses the saved web page at path. address is the page's URL, or "" if unknown.
func ReadPage(ctx context.Context, path, address string) (*dom.Page, error) {
	data, err := ReadFile(path)
	if err != nil {
		return nil, err
	}
	if len(data) == 0 {
		return nil, unreadable(path, "is empty").Try("save the page again")
	}
	if sniffed := http.DetectContentType(data); !mayBeText(sniffed) {
		return nil, unreadable(path, "is %s, not HTML", sniffed).Try("read_download reads documents")
	}
	return dom.ParseContext(ctx, data, address)
}

// Write returns the whole document in the format "markdown" or "text".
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
