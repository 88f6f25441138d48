package document

import (
	"archive/zip"
	"bytes"
	"slices"

	"github.com/xuri/excelize/v2"

	"gateway/libs/problem"
)

const (
	largestUnzippedMiB = 128
	mostCells          = 5_000_000
)

func readWorkbook(name string, data []byte) (*Document, error) {
	damaged := func(cause error) error { return unreadable(name, "is damaged: %v", cause).Try("download it again") }
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, damaged(err)
	}
	var unzipped uint64
	for _, file := range archive.File {
		if unzipped += min(file.UncompressedSize64, 1<<40); unzipped > largestUnzippedMiB<<20 {
			return nil, problem.New(problem.BadRequest, "%s unzips to over the limit of %d MiB", name, largestUnzippedMiB).Try("save a part of it, or save it as CSV")
		}
	}
	if !slices.ContainsFunc(archive.File, func(file *zip.File) bool { return file.Name == "xl/workbook.xml" }) {
		return nil, unreadable(name, "is a zip file, but no xlsx workbook").Try("unzip it, and read the files in it")
	}
	// Dates come out in one form, whatever the locale that the library would take.
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: largestUnzippedMiB << 20, UnzipXMLSizeLimit: largestUnzippedMiB << 20, ShortDatePattern: "yyyy-mm-dd"})
	if err != nil {
		return nil, damaged(err)
	}
	defer book.Close()
	read, cells := &Document{Type: "xlsx"}, 0
	for _, sheet := range book.GetSheetList() {
		if shows, _ := book.GetSheetVisible(sheet); !shows {
			read.Notes = append(read.Notes, "the hidden sheet "+sheet+" is left out")
			continue
		}
		rows, err := book.Rows(sheet)
		var records [][]string
		for err == nil && rows.Next() {
			var record []string
			record, err = rows.Columns()
			if cells, records = cells+len(record), append(records, record); cells > mostCells {
				return nil, problem.New(problem.BadRequest, "%s is over the limit of %d cells", name, mostCells).Try("save a part of it")
			}
		}
		if err != nil {
			return nil, damaged(err)
		}
		read.addGrid(sheet, records)
	}
	if len(read.Tables) == 0 {
		return nil, unreadable(name, "has only empty sheets").Try("download it again")
	}
	return read, nil
}
