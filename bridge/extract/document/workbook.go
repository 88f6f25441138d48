package document

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/xuri/excelize/v2"

	"gateway/bridge/extract/format"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

// This file reads xlsx workbooks.

const maxUnzippedMiB = 128

func (r *reader) damaged(cause error) error {
	return unreadable(r.name, "is damaged: %v", cause).Try("download it again")
}

// openWorkbook checks an xlsx file against the limits, and opens it. The caller must close the workbook.
func (r *reader) openWorkbook(ctx context.Context, data []byte) (*excelize.File, *workbookScan, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, nil, r.damaged(err)
	}
	if err := r.checkArchive(archive); err != nil {
		return nil, nil, err
	}
	scan, err := scanWorkbook(ctx, archive)
	if err != nil {
		return nil, nil, r.damaged(err)
	}
	if err := r.checkScan(scan); err != nil {
		return nil, nil, err
	}
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{
		UnzipSizeLimit:    maxUnzippedMiB << 20,
		UnzipXMLSizeLimit: maxUnzippedMiB << 20,
		// Without this pattern, the form of a date would depend on the library's locale.
		ShortDatePattern: "yyyy-mm-dd",
	})
	if err != nil {
		return nil, nil, r.damaged(err)
	}
	return book, scan, nil
}

// checkArchive returns an error if a zip file is too large when unzipped, or is not a workbook.
func (r *reader) checkArchive(archive *zip.Reader) error {
	var unzipped uint64
	for _, file := range archive.File {
		// The cap keeps a forged size from overflowing the sum.
		unzipped += min(file.UncompressedSize64, 1<<40)
		if unzipped > maxUnzippedMiB<<20 {
			return problem.New(problem.BadRequest, "%s unzips to over the limit of %d MiB", r.name, maxUnzippedMiB).
				Try("save a part of it, or save it as CSV")
		}
	}
	if !slices.ContainsFunc(archive.File, func(file *zip.File) bool { return file.Name == "xl/workbook.xml" }) {
		return unreadable(r.name, "is a zip file, but no xlsx workbook").Try("unzip it, and read the files in it")
	}
	return nil
}

// checkScan returns an error if the workbook has to be loaded whole and is too large for that, or if its formulas have
// to be calculated and a range is too large for that.
func (r *reader) checkScan(scan *workbookScan) error {
	const saveAgain = "open it in a spreadsheet and save it again"
	switch {
	case scan.lacksValues && !scan.isLoadable():
		const message = "has formulas without values, and over %d cells, which is too many to work them out"
		return unreadable(r.name, message, maxLoadedCells).Try(saveAgain)
		// A formula's range may be as large as two whole columns.
	case scan.lacksValues && scan.largestRange > 2*excelize.TotalRows:
		const message = "has formulas without values, and a range of %d cells, which is too many to work them out"
		return unreadable(r.name, message, scan.largestRange).Try(saveAgain)
		// A workbook whose rows feed a recipe (ReadData) is always loaded whole.
	case r.asData && !scan.isLoadable():
		const message = "%s is over the limit of %d cells for a workbook of data"
		return problem.New(problem.BadRequest, message, r.name, maxLoadedCells).Try("copy the rows to a new workbook")
	}
	return nil
}

// readWorkbook reads each visible sheet of an xlsx file as a table. For ReadData it keeps only one table.
func (r *reader) readWorkbook(ctx context.Context, data []byte) (*Document, error) {
	book, scan, err := r.openWorkbook(ctx, data)
	if err != nil {
		return nil, err
	}
	defer book.Close()
	doc := &Document{Type: "xlsx"}
	hasMoreSheets := false
	for _, name := range book.GetSheetList() {
		if shows, _ := book.GetSheetVisible(name); !shows {
			doc.Notes = append(doc.Notes, "the hidden sheet "+name+" is left out")
			continue
		}
		if r.asData && slices.ContainsFunc(doc.Tables, r.hasExpectedColumns) {
			hasMoreSheets = true
			break
		}
		if err := r.addSheet(ctx, doc, &worksheet{book: book, name: name}, scan); err != nil {
			return nil, err
		}
	}
	if len(doc.Tables) == 0 {
		return nil, unreadable(r.name, "has only empty sheets").Try("download it again")
	}
	if r.asData && (hasMoreSheets || len(doc.Tables) > 1) {
		at := max(0, slices.IndexFunc(doc.Tables, r.hasExpectedColumns))
		doc.Tables = doc.Tables[at : at+1]
		doc.Notes = append(doc.Notes, fmt.Sprintf("only the sheet %s is used", doc.Tables[0].Name))
	}
	return doc, nil
}

func (r *reader) hasExpectedColumns(table format.Table) bool {
	return r.expectedColumns(table.Headers) > 0
}

// worksheet holds a sheet's cells while they are being read.
type worksheet struct {
	book *excelize.File
	name string
	// grid holds all the sheet's rows, including empty ones, and hidden holds the indexes of the hidden rows.
	grid   [][]string
	hidden []int
}

// addSheet reads a sheet and adds it to doc as a table.
func (r *reader) addSheet(ctx context.Context, doc *Document, w *worksheet, scan *workbookScan) error {
	if err := r.streamRows(ctx, w); err != nil {
		return err
	}
	if scan.lacksValues || r.asData {
		if err := w.completeCells(ctx, r.asData); err != nil {
			return r.damaged(err)
		}
	}
	if scan.hasMerges && scan.isLoadable() && scan.largestRange <= maxLoadedCells {
		if err := w.repeatMerged(ctx); err != nil {
			return err
		}
	} else if scan.hasMerges {
		note := "the workbook is too large to repeat merged cells: in " + w.name + " each is only in its first row"
		doc.Notes = append(doc.Notes, note)
	}
	hiddenRows := 0
	for _, y := range w.hidden {
		if countFilled(w.grid[y]) > 0 {
			hiddenRows++
		}
		if r.asData {
			w.grid[y] = nil
		}
	}
	if hiddenRows > 0 {
		treatment := "included: "
		if r.asData {
			treatment = "left out: "
		}
		doc.Notes = append(doc.Notes, treatment+textfmt.Count(hiddenRows, "hidden row")+" of "+w.name)
	}
	return r.addGrid(ctx, doc, w.name, w.grid)
}

// streamRows fills the worksheet's grid with the displayed text of the cells, without loading the sheet whole.
func (r *reader) streamRows(ctx context.Context, w *worksheet) error {
	rows, err := w.book.Rows(w.name)
	if err != nil {
		return r.damaged(err)
	}
	defer rows.Close()
	cells := r.cells
	for rows.Next() {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if rows.GetRowOpts().Hidden {
			w.hidden = append(w.hidden, len(w.grid))
		}
		row, err := rows.Columns()
		if err != nil {
			return r.damaged(err)
		}
		cells += len(row)
		if cells > format.MaxCells {
			return r.tooManyCells()
		}
		w.grid = append(w.grid, row)
	}
	if err := rows.Error(); err != nil {
		return r.damaged(err)
	}
	return nil
}

// completeCells calculates the formulas that were saved without their results. If exact is true, it also replaces each
// displayed number with its exact value.
func (w *worksheet) completeCells(ctx context.Context, exact bool) error {
	formats := formatCache{}
	for y, row := range w.grid {
		for x, shown := range row {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			cell, err := excelize.CoordinatesToCellName(x+1, y+1)
			if err != nil {
				return err
			}
			valueOf := w.book.GetCellValue
			if shown == "" {
				row[x] = w.calculate(cell)
				if row[x] == "" {
					continue
				}
				valueOf = w.book.CalcCellValue
			}
			if !exact {
				continue
			}
			// An error means that the formula cannot be calculated, so the cell has no number.
			stored, err := valueOf(w.name, cell, excelize.Options{RawCellValue: true})
			if err == nil && stored != row[x] {
				row[x] = exactValue(row[x], stored, formats.kindOf(w, cell))
			}
		}
	}
	return nil
}

// calculate returns the result of a cell's formula, the formula itself if the library cannot calculate it, or "" if the
// cell has no formula.
func (w *worksheet) calculate(cell string) string {
	formula, _ := w.book.GetCellFormula(w.name, cell) // On failure the cell stays blank.
	if formula == "" {
		return ""
	}
	result, err := w.book.CalcCellValue(w.name, cell)
	if err != nil && result == "" {
		return "=" + formula
	}
	return result
}

// repeatMerged repeats a merged cell's text down its first column, in the rows that it spans. Its other columns stay
// blank.
func (w *worksheet) repeatMerged(ctx context.Context) error {
	// true asks for the ranges only, without their values.
	merged, _ := w.book.GetMergeCells(w.name, true) // On failure the cells stay blank.
	added := 0
	for _, area := range merged {
		x, top, _ := excelize.CellNameToCoordinates(area.GetStartAxis()) // A bad name gives -1.
		_, bottom, _ := excelize.CellNameToCoordinates(area.GetEndAxis())
		if x < 1 || top < 1 || top > len(w.grid) || x > len(w.grid[top-1]) {
			continue
		}
		for y := top; y < min(bottom, len(w.grid)); y++ {
			// An otherwise empty row stays empty, since a title is often merged over several rows.
			if countFilled(w.grid[y]) == 0 {
				continue
			}
			missing := max(0, x-len(w.grid[y]))
			added += missing
			if added > format.MaxCells {
				return tooLarge("the merged cells of %s are over the limit of %d cells", w.name, format.MaxCells)
			}
			w.grid[y] = append(w.grid[y], make([]string, missing)...)
			w.grid[y][x-1] = w.grid[top-1][x-1]
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}
