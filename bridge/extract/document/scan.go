package document

import (
	"archive/zip"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/xuri/excelize/v2"
)

// maxLoadedCells limits a workbook that is loaded into memory whole, which costs several hundred bytes a cell.
// Formulas, merged cells and number formats require loading. Plain values are streamed, and have a higher limit.
const maxLoadedCells = 1_000_000

// workbookScan is the result of a streaming pass over a workbook's XML. The pass comes first because the library's
// loading of a sheet can be neither limited nor cancelled.
type workbookScan struct {
	// cells counts each row up to its last cell, including empty cells, since the library allocates those too.
	cells int
	// largestRange is the number of cells in the largest range that is merged or used in a formula.
	largestRange int
	hasMerges    bool
	// lacksValues is true if a formula was saved without its result.
	lacksValues bool
}

func (s *workbookScan) isLoadable() bool { return s.cells <= maxLoadedCells }

func scanWorkbook(ctx context.Context, archive *zip.Reader) (*workbookScan, error) {
	scan := &workbookScan{}
	for _, file := range archive.File {
		if err := scan.addPart(ctx, file); err != nil {
			return nil, err
		}
	}
	return scan, nil
}

func attribute(element xml.StartElement, name string) string {
	for _, attr := range element.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}

// addPart scans one file of the archive. It ignores files that are not worksheets.
func (s *workbookScan) addPart(ctx context.Context, file *zip.File) error {
	part, err := file.Open()
	if err != nil {
		return err
	}
	defer part.Close()
	decoder := xml.NewDecoder(part)
	// Only ASCII names and cell addresses matter, so the declared encoding can be ignored.
	decoder.CharsetReader = func(_ string, source io.Reader) (io.Reader, error) { return source, nil }
	// A cell is a c element, which holds a formula in f and a value in v.
	var inside string
	var isSheet, awaitsValue bool
	column := 0
	for ctx.Err() == nil {
		token, err := decoder.RawToken()
		if err != nil {
			if errors.Is(err, io.EOF) || !isSheet {
				return nil
			}
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			inside = token.Name.Local
			isSheet = isSheet || inside == "worksheet"
			if !isSheet {
				return nil
			}
			switch inside {
			case "row":
				column = 0
			case "c":
				// A cell without a valid address follows the previous cell.
				stated, _, _ := excelize.CellNameToCoordinates(attribute(token, "r"))
				step := max(stated-column, 1)
				column += step
				s.cells += step
			case "f":
				awaitsValue = true
			case "mergeCell":
				s.hasMerges = true
				s.addRanges(attribute(token, "ref"))
			}
		case xml.CharData:
			if inside == "f" {
				s.addRanges(string(token))
			}
			awaitsValue = awaitsValue && inside != "v"
		case xml.EndElement:
			inside = ""
			if token.Name.Local == "c" {
				s.lacksValues = s.lacksValues || awaitsValue
				awaitsValue = false
			}
		}
	}
	return ctx.Err()
}

var cellRange = regexp.MustCompile(`(?i)([A-Z]{1,3}\d+):([A-Z]{1,3}\d+)`)

// addRanges updates largestRange with the ranges in text, such as A1:C9.
func (s *workbookScan) addRanges(text string) {
	if !strings.Contains(text, ":") {
		return
	}
	for _, corners := range cellRange.FindAllStringSubmatch(strings.ReplaceAll(text, "$", ""), -1) {
		left, top, _ := excelize.CellNameToCoordinates(corners[1]) // A bad address gives -1.
		right, bottom, _ := excelize.CellNameToCoordinates(corners[2])
		width := max(left, right) - min(left, right) + 1
		height := max(top, bottom) - min(top, bottom) + 1
		s.largestRange = max(s.largestRange, width*height)
	}
}
