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

const largestUnzippedMiB = 128

func (r *reader) damaged(cause error) error {
	return unreadable(r.name, "is damaged: %v", cause).Try("download it again")
}

// openWorkbook checks a workbook against the limits, and opens it.
func (r *reader) openWorkbook(ctx context.Context, data []byte) (*excelize.File, *survey, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, nil, r.damaged(err)
	}
	var unzipped uint64
	for _, file := range archive.File {
		unzipped += min(file.UncompressedSize64, 1<<40)
		if unzipped > largestUnzippedMiB<<20 {
			return nil, nil, problem.New(problem.BadRequest, "%s unzips to over the limit of %d MiB", r.name, largestUnzippedMiB).
				Try("save a part of it, or save it as CSV")
		}
	}
	if !slices.ContainsFunc(archive.File, func(file *zip.File) bool { return file.Name == "xl/workbook.xml" }) {
		return nil, nil, unreadable(
			r.name,
			"is a zip file, but no xlsx workbook",
		).Try("unzip it, and read the files in it")
	}
	found, err := surveyWorkbook(ctx, archive)
	if err != nil {
		return nil, nil, r.damaged(err)
	}
	const saveAgain = "open it in a spreadsheet and save it again"
	switch {
	case found.lacksValues && !found.isLoadable():
		return nil, nil, unreadable(
			r.name,
			"has formulas without values, and over %d cells, which is too many to work them out",
			mostLoadedCells,
		).Try(saveAgain)
	case found.lacksValues && found.largestRange > 2*excelize.TotalRows:
		return nil, nil, unreadable(
			r.name,
			"has formulas without values, and a range of %d cells, which is too many to work them out",
			found.largestRange,
		).Try(saveAgain)
	case r.asData && !found.isLoadable():
		return nil, nil, problem.New(problem.BadRequest, "%s is over the limit of %d cells for a workbook of data", r.name, mostLoadedCells).
			Try("copy the rows to a new workbook")
	}
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{
		UnzipSizeLimit:    largestUnzippedMiB << 20,
		UnzipXMLSizeLimit: largestUnzippedMiB << 20,
		// Dates come out in one form, whatever the locale that the library would take.
		ShortDatePattern: "yyyy-mm-dd",
	})
	if err != nil {
		return nil, nil, r.damaged(err)
	}
	return book, found, nil
}

func (r *reader) readWorkbook(ctx context.Context, data []byte) (*Document, error) {
	book, found, err := r.openWorkbook(ctx, data)
	if err != nil {
		return nil, err
	}
	defer book.Close()
	read := &Document{Type: "xlsx"}
	hasMoreSheets := false
	for _, name := range book.GetSheetList() {
		if shows, _ := book.GetSheetVisible(name); !shows {
			read.Notes = append(read.Notes, "the hidden sheet "+name+" is left out")
			continue
		}
		if r.asData && slices.ContainsFunc(read.Tables, r.hasExpectedColumns) {
			hasMoreSheets = true
			break
		}
		if err := r.addSheet(ctx, read, &worksheet{book: book, name: name}, found); err != nil {
			return nil, err
		}
	}
	if len(read.Tables) == 0 {
		return nil, unreadable(r.name, "has only empty sheets").Try("download it again")
	}
	if r.asData && (hasMoreSheets || len(read.Tables) > 1) {
		at := max(0, slices.IndexFunc(read.Tables, r.hasExpectedColumns))
		read.Tables = read.Tables[at : at+1]
		read.Notes = append(read.Notes, fmt.Sprintf("only the sheet %s is used", read.Tables[0].Name))
	}
	return read, nil
}

func (r *reader) hasExpectedColumns(table format.Table) bool {
	return r.expectedColumns(table.Headers) > 0
}

// worksheet is a sheet that is being read.
type worksheet struct {
	book *excelize.File
	name string
	// grid has every row of the sheet from the first, also the empty ones. hidden has the indexes of the hidden rows.
	grid   [][]string
	hidden []int
}

func (r *reader) addSheet(ctx context.Context, read *Document, w *worksheet, found *survey) error {
	if err := r.streamRows(ctx, w); err != nil {
		return err
	}
	if found.lacksValues || r.asData {
		if err := w.completeCells(ctx, r.asData); err != nil {
			return r.damaged(err)
		}
	}
	if found.hasMerges && found.isLoadable() && found.largestRange <= mostLoadedCells {
		if err := w.repeatMerged(ctx); err != nil {
			return err
		}
	} else if found.hasMerges {
		read.Notes = append(
			read.Notes,
			"the workbook is too large to repeat merged cells: in "+w.name+" each is only in its first row",
		)
	}
	hiddenRows := 0
	for _, y := range w.hidden {
		if filled(w.grid[y]) > 0 {
			hiddenRows++
		}
		if r.asData {
			w.grid[y] = nil
		}
	}
	if count := textfmt.Count(hiddenRows, "hidden row"); hiddenRows > 0 && r.asData {
		read.Notes = append(read.Notes, "left out: "+count+" of "+w.name)
	} else if hiddenRows > 0 {
		read.Notes = append(read.Notes, "included: "+count+" of "+w.name)
	}
	return r.addGrid(ctx, read, w.name, w.grid)
}

// streamRows fills the grid with the cells as the sheet shows them.
func (r *reader) streamRows(ctx context.Context, w *worksheet) error {
	rows, err := w.book.Rows(w.name)
	if err != nil {
		return r.damaged(err)
	}
	defer rows.Close()
	for cells := r.cells; rows.Next(); {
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

// completeCells works out the formulas that a program has written without their values.
// With exact set, it also replaces each number as it is shown by the number itself.
func (w *worksheet) completeCells(ctx context.Context, exact bool) error {
	formats := numberFormats{}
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
			// A formula that cannot be worked out has no number.
			if stored, err := valueOf(
				w.name,
				cell,
				excelize.Options{RawCellValue: true},
			); err == nil &&
				stored != row[x] {
				row[x] = exactValue(row[x], stored, formats.of(w, cell))
			}
		}
	}
	return nil
}

// calculate returns the result of a cell's formula, or the formula itself if the library cannot work it out.
func (w *worksheet) calculate(cell string) string {
	formula, _ := w.book.GetCellFormula(w.name, cell) // The cell is then only blank.
	if formula == "" {
		return ""
	}
	result, err := w.book.CalcCellValue(w.name, cell)
	if err != nil && result == "" {
		return "=" + formula
	}
	return result
}

// repeatMerged repeats a merged cell in the rows that it spans.
func (w *worksheet) repeatMerged(ctx context.Context) error {
	merged, _ := w.book.GetMergeCells(w.name, true) // Without them the cells are only blank.
	added := 0
	for _, area := range merged {
		x, top, _ := excelize.CellNameToCoordinates(area.GetStartAxis()) // A bad name gives -1.
		_, bottom, _ := excelize.CellNameToCoordinates(area.GetEndAxis())
		if x < 1 || top < 1 || top > len(w.grid) || x > len(w.grid[top-1]) {
			continue
		}
		for y := top; y < min(bottom, len(w.grid)); y++ {
			// A row that has nothing else is no record: a title is often merged over several.
			if filled(w.grid[y]) == 0 {
				continue
			}
			missing := max(0, x-len(w.grid[y]))
			added += missing
			if added > format.MaxCells {
				return problem.New(problem.BadRequest, "the merged cells of %s are over the limit of %d cells", w.name, format.MaxCells).
					Try("save a part of it")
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
