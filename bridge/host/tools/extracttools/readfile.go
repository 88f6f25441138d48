package extracttools

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gateway/bridge/extract/document"
	"gateway/bridge/extract/format"
	"gateway/bridge/host/tools"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// readDownload returns the text or the tables of a downloaded or local file, such as a PDF or a spreadsheet.
func (t *Tools) readDownload(
	ctx context.Context,
	call tools.Call,
	args catalog.ReadFileArgs,
) (*catalog.FileRead, error) {
	path, err := t.findFile(call, args.Filename)
	if err != nil {
		return nil, err
	}
	data, err := document.ReadFile(path)
	if err != nil {
		return nil, err
	}
	filename := filepath.Base(path)
	key := cacheKey(call, path, fmt.Sprint(crc32.ChecksumIEEE(data)))
	parse := func() (*document.Document, error) {
		if document.IsPDF(filename, data) {
			return document.ReadPDF(ctx, filename, data)
		}
		return document.Read(ctx, filename, data)
	}
	doc, err := cachedOrLoad(&t.cache, key, args.Cursor, parse)
	if err != nil {
		return nil, err
	}
	about := catalog.Document{Filename: filename, Path: path, Type: doc.Type, Bytes: len(data), Pages: doc.Pages}
	for _, table := range doc.Tables {
		if table.Name != "" {
			about.Sheets = append(about.Sheets, table.Name)
		}
	}
	result := &catalog.FileRead{Document: about}
	if args.Cursor == "" {
		result.Note(doc.Notes...)
	}
	out := t.newOutput(call, args.Output, args.Cursor, &result.Status)
	result.Formatted, err = writeDocument(ctx, out, doc, string(args.Sheet), about.Sheets)
	if err != nil {
		return nil, err
	}
	t.cache.update(key, result.Formatted, doc)
	return result, nil
}

// findFile resolves a path or a bare name. A bare name is a download if there is one of that name, and otherwise a file
// in the caller's working folder. An empty name means the latest download.
func (t *Tools) findFile(call tools.Call, name string) (string, error) {
	if name != "" && name != filepath.Base(name) {
		return t.Access.Path(call, name)
	}
	path, err := call.DownloadPath(name)
	if problem.Is(err, problem.NotFound) && name != "" && call.Folders.Work != "" {
		local := filepath.Join(call.Folders.Work, name)
		if _, err := os.Stat(local); err == nil {
			return t.Access.Path(call, local)
		}
	}
	return path, err
}

// writeDocument delivers one sheet of a document, or all its tables if sheet is "", or its text if it has no tables.
func writeDocument(
	ctx context.Context,
	out output,
	doc *document.Document,
	sheet string,
	sheetNames []string,
) (catalog.Formatted, error) {
	tables := doc.Tables
	if sheet != "" {
		i := sheetIndex(sheet, sheetNames)
		if i < 0 || i >= len(tables) {
			return catalog.Formatted{}, problem.New(problem.NotFound, "there is no sheet %.60q", sheet).
				Try("the file has %s", cmp.Or(strings.Join(sheetNames, ", "), "none"))
		}
		tables = []format.Table{tables[i]}
	}
	writtenWhole := out.ToFile() || len(tables) > 1 || tools.OrDefault(out.Budget, catalog.DefaultBudget) == 0
	if writtenWhole {
		if err := format.CheckWritable(out.Format, tables...); err != nil {
			return catalog.Formatted{}, err
		}
	}
	switch {
	case len(tables) == 1:
		written, _, _, err := out.rows(tables[0], 0, catalog.DefaultBudget)
		return written, err
	case len(tables) > 1 && out.Format == "csv":
		names := strings.Join(sheetNames, ", ")
		return catalog.Formatted{}, problem.New(problem.BadRequest, "CSV holds one sheet, and the file has %s", names).
			Try("name one with sheet")
	case len(tables) > 1:
		return out.tables(tables...)
	case doc.Type == "json" && out.Format == "json":
		return out.text(doc.Text)
	}
	if err := out.requireFormat("a "+doc.Type+" file", "markdown", "text"); err != nil {
		return catalog.Formatted{}, err
	}
	if doc.Type == "pdf" {
		return out.pdf(ctx, tools.NewPDF(out.call.Session, doc))
	}
	return out.text(doc.Write(out.Format))
}

// sheetIndex finds a sheet by its name, or else by its number from 1. The index may be out of range.
func sheetIndex(sheet string, names []string) int {
	i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, sheet) })
	if number, err := strconv.Atoi(sheet); i < 0 && err == nil {
		return number - 1
	}
	return i
}
