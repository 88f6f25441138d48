package format

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"gateway/libs/problem"
)

const (
	// maxExactDigits is the number of digits that a spreadsheet stores without rounding.
	maxExactDigits = 15
	// defaultFormatDigits is the length beyond which the default number format rounds a number or adds an exponent.
	defaultFormatDigits = 10
)

// plainNumber matches a number without a leading zero, which would make it a code. It allows commas only where they
// cannot be decimal commas: "1,234.5" and "1,234,567" match, but "1,234" does not.
var plainNumber = regexp.MustCompile(`^-?(?:(?:0|[1-9]\d*)(?:\.\d+)?|[1-9]\d{0,2}(?:(?:,\d{3})+\.\d+|(?:,\d{3}){2,}))$`)

// parseNumber returns the value of a cell that is unambiguously a number, and that a spreadsheet can store exactly.
func parseNumber(cell string) (number float64, ok bool) {
	text := strings.Replace(cell, "−", "-", 1)
	ungrouped := strings.ReplaceAll(text, ",", "")
	number, err := strconv.ParseFloat(ungrouped, 64)
	digits := len(strings.Trim(ungrouped, "-")) - strings.Count(ungrouped, ".")
	return number, err == nil && plainNumber.MatchString(text) && digits <= maxExactDigits
}

// numberFormat returns the format that shows a number as the cell wrote it, or "" if the default format does.
// Without one, the version 1.10 would come back as 1.1.
func numberFormat(cell string) string {
	whole, decimals, _ := strings.Cut(cell, ".")
	format := "0"
	if strings.Contains(whole, ",") {
		format = "#,##0"
	} else if !strings.HasSuffix(decimals, "0") && len(cell) <= defaultFormatDigits {
		return ""
	}
	return strings.TrimSuffix(format+"."+strings.Repeat("0", len(decimals)), ".")
}

// styleCache maps a number format to the ID of the workbook's style for that format.
type styleCache map[string]int

// cell returns the stream writer's value for text. A number gets a style that displays the same digits and commas as
// text. Anything else is written as a string, which a spreadsheet never runs as a formula.
func (s styleCache) cell(book *excelize.File, text string) (any, error) {
	number, isNumber := parseNumber(text)
	if !isNumber {
		return text, nil
	}
	format := numberFormat(text)
	if _, known := s[format]; !known && format != "" {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
		if err != nil {
			return nil, err
		}
		s[format] = style
	}
	return excelize.Cell{StyleID: s[format], Value: number}, nil
}

// Workbook returns an xlsx file with one sheet for each table.
func Workbook(tables ...Table) ([]byte, error) {
	book := excelize.NewFile()
	defer book.Close()
	for i, table := range tables {
		name := fmt.Sprint("Sheet", i+1)
		if _, err := book.NewSheet(name); err != nil {
			return nil, err
		}
		if err := writeSheet(book, name, table); err != nil {
			return nil, problem.New(problem.BadRequest, "the rows do not fit a workbook: %v", err).
				Try("use csv or jsonl")
		}
	}
	data, err := book.WriteToBuffer()
	if err != nil {
		return nil, err
	}
	return data.Bytes(), nil
}

func writeSheet(book *excelize.File, name string, table Table) error {
	writer, err := book.NewStreamWriter(name)
	if err != nil {
		return err
	}
	numberStyles := styleCache{}
	for y, row := range table.allRows() {
		cells := make([]any, len(row))
		for x, cell := range row {
			// The library would silently truncate such a cell.
			if len(cell) > excelize.TotalCellChars && len(utf16.Encode([]rune(cell))) > excelize.TotalCellChars {
				return fmt.Errorf("a cell of row %d has over %d characters", y+1, excelize.TotalCellChars)
			}
			if y == 0 {
				cells[x] = cell
				continue
			}
			cells[x], err = numberStyles.cell(book, cell)
			if err != nil {
				return err
			}
		}
		if err := writer.SetRow(fmt.Sprint("A", y+1), cells); err != nil {
			return err
		}
	}
	return writer.Flush()
}
