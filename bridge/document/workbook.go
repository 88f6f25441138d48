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
	// Completing a sheet takes all of it into memory.
	mostCompleted = 100_000
	mostCells     = 5_000_000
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
		if cells <= mostCompleted {
			complete(book, sheet, records)
		}
		read.addGrid(sheet, records)
	}
	if len(read.Tables) == 0 {
		return nil, unreadable(name, "has only empty sheets").Try("download it again")
	}
	return read, nil
}

// complete works out the formulas that a program has written without their values, and repeats a cell in the rows that it spans.
func complete(book *excelize.File, sheet string, records [][]string) {
	width := 0
	for _, record := range records {
		width = max(width, len(record))
	}
	if width*len(records) > mostCompleted {
		return
	}
	for y := range records {
		records[y] = append(records[y], make([]string, width-len(records[y]))...)
		for x, value := range records[y] {
			cell, _ := excelize.CoordinatesToCellName(x+1, y+1) // It has come from the sheet.
			if value != "" {
				continue
			}
			if formula, _ := book.GetCellFormula(sheet, cell); formula != "" {
				var err error
				if records[y][x], err = book.CalcCellValue(sheet, cell); err != nil && records[y][x] == "" {
					records[y][x] = "=" + formula
				}
			}
		}
	}
	merged, _ := book.GetMergeCells(sheet, true) // Without them the cells are only blank.
	for _, area := range merged {
		x, top, _ := excelize.CellNameToCoordinates(area.GetStartAxis()) // A bad name gives -1.
		_, bottom, _ := excelize.CellNameToCoordinates(area.GetEndAxis())
		for y := top; x > 0 && x <= width && top > 0 && y < min(bottom, len(records)); y++ {
			records[y][x-1] = records[top-1][x-1]
		}
	}
}
