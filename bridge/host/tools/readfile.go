package tools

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
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/spelling"
	"gateway/libs/textfmt"
)

// downloadPath finds a finished download by its name, or with no name the latest.
func downloadPath(call Call, name string) (string, error) {
	var names []string
	for _, file := range slices.Backward(call.Session.Downloads.List(call.Session.Name)) {
		named := name == "" || name == file.Filename || name == file.Path
		switch {
		case named && file.State == catalog.Downloaded:
			return file.Path, nil
		case named:
			return "", problem.New(problem.DownloadFailed, "%s", file).Try("list_downloads can wait for it")
		}
		names = append(names, file.Filename)
	}
	missing := problem.New(problem.NotFound, "there is no finished download %.80q", name)
	if len(names) == 0 {
		return "", problem.New(problem.NotFound, "there is no download%s", strings.TrimSuffix(" "+textfmt.Quote(textfmt.Truncate(name, 80)), ` ""`)).
			Try("list_downloads can wait for one")
	}
	return "", missing.Try("%s", spelling.Suggest(name, names))
}

// filePath takes a bare name for a download's, if there is one, and else for a file in the caller's folder.
func filePath(call Call, name string) (string, error) {
	if name != "" && name != filepath.Base(name) {
		return call.path(name)
	}
	path, err := downloadPath(call, name)
	if local := filepath.Join(
		call.Folders.Work,
		name,
	); problem.Is(err, problem.NotFound) && name != "" &&
		call.Folders.Work != "" {
		if _, absent := os.Stat(local); absent == nil {
			return call.path(local)
		}
	}
	return path, err
}

func readDownload(ctx context.Context, call Call, args catalog.ReadFileArgs) (*catalog.FileRead, error) {
	path, err := filePath(call, args.Filename)
	if err != nil {
		return nil, err
	}
	data, err := document.ReadFile(path)
	if err != nil {
		return nil, err
	}
	key := []string{path, fmt.Sprint(crc32.ChecksumIEEE(data))}
	read, err := resume(
		call,
		key,
		args.Cursor,
		func() (*document.Document, error) { return document.Read(ctx, filepath.Base(path), data) },
	)
	if err != nil {
		return nil, err
	}
	result := &catalog.FileRead{
		Document: catalog.Document{
			Filename: filepath.Base(path),
			Path:     path,
			Type:     read.Type,
			Bytes:    len(data),
			Pages:    read.Pages,
		},
	}
	for _, table := range read.Tables {
		if table.Name != "" {
			result.Document.Sheets = append(result.Document.Sheets, table.Name)
		}
	}
	if args.Cursor == "" {
		result.Note(read.Notes...)
	}
	out := call.output(args.Output, args.Cursor, &result.Status)
	result.Written, err = writeDocument(read, string(args.Sheet), result.Document.Sheets, out)
	if err != nil {
		return nil, err
	}
	setAside(call, key, &result.Written, read)
	return result, nil
}

func writeDocument(read *document.Document, wanted string, sheets []string, out output) (catalog.Written, error) {
	tables := read.Tables
	if wanted != "" {
		at := slices.IndexFunc(sheets, func(name string) bool { return strings.EqualFold(name, wanted) })
		if number, err := strconv.Atoi(wanted); at < 0 && err == nil {
			at = number - 1
		}
		if at < 0 || at >= len(tables) {
			return catalog.Written{}, problem.New(problem.NotFound, "there is no sheet %.60q", wanted).
				Try("the file has %s", cmp.Or(strings.Join(sheets, ", "), "none"))
		}
		tables = []format.Table{tables[at]}
	}
	if out.ToFile() || len(tables) > 1 || orDefault(out.Budget, catalog.DefaultBudget) == 0 {
		if err := format.CheckWritable(out.Format, tables...); err != nil {
			return catalog.Written{}, err
		}
	}
	switch {
	case len(tables) == 1:
		page, _, _, err := out.rows(tables[0], 0, catalog.DefaultBudget)
		return page, err
	case len(tables) > 1 && out.Format == "csv":
		return catalog.Written{}, problem.New(problem.BadRequest, "CSV holds one sheet, and the file has %s", strings.Join(sheets, ", ")).
			Try("name one with sheet")
	case len(tables) > 1:
		return out.tables(tables...)
	case read.Type == "json" && out.Format == "json":
		return out.text(read.Text)
	}
	if err := out.only("a "+read.Type+" file", "markdown", "text"); err != nil {
		return catalog.Written{}, err
	}
	return out.text(read.Write(out.Format))
}
