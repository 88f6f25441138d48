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

// mostLoadedCells is the limit on a workbook that is taken into memory whole, at some hundred bytes a cell.
// Formulas, merged cells and number formats need that. Plain values are streamed.
const mostLoadedCells = 1_000_000

// survey is what must be known of a workbook before the library loads its sheets, which cannot be bounded or cancelled.
type survey struct {
	// cells counts each row up to its last cell, also an empty one, as the library allocates them.
	cells int
	// largestRange is the size of the largest range that is merged, or that a formula names.
	largestRange int
	hasMerges    bool
	// lacksValues is set if a formula has been saved without its result.
	lacksValues bool
}

func (s *survey) isLoadable() bool { return s.cells <= mostLoadedCells }

func surveyWorkbook(ctx context.Context, archive *zip.Reader) (*survey, error) {
	found := &survey{}
	for _, file := range archive.File {
		if err := found.addPart(ctx, file); err != nil {
			return nil, err
		}
	}
	return found, nil
}

func attribute(element xml.StartElement, name string) string {
	for _, attr := range element.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}

// addPart surveys a file of the archive, if it is a worksheet.
func (s *survey) addPart(ctx context.Context, file *zip.File) error {
	part, err := file.Open()
	if err != nil {
		return err
	}
	defer part.Close()
	decoder := xml.NewDecoder(part)
	// Only ASCII names and addresses are looked at.
	decoder.CharsetReader = func(_ string, source io.Reader) (io.Reader, error) { return source, nil }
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
				stated, _, _ := excelize.CellNameToCoordinates(
					attribute(token, "r"),
				) // Without an address it is the next cell.
				step := max(stated-column, 1)
				column = column + step
				s.cells = s.cells + step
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

func (s *survey) addRanges(text string) {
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
