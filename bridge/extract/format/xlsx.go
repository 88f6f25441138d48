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
	exactDigits = 15
	// A spreadsheet's default format rounds a longer number, or gives it an exponent.
	defaultFormatDigits = 10
)

// plainNumber has no leading zero, which would make it a code, and commas only where they can only be grouping.
var plainNumber = regexp.MustCompile(`^-?(?:(?:0|[1-9]\d*)(?:\.\d+)?|[1-9]\d{0,2}(?:(?:,\d{3})+\.\d+|(?:,\d{3}){2,}))$`)

// typed returns a cell as a number if it is one beyond doubt, and else as text, which is never taken for a formula.
func typed(cell string) any {
	signed := strings.Replace(cell, "−", "-", 1)
	digits := strings.ReplaceAll(signed, ",", "")
	if number, err := strconv.ParseFloat(
		digits,
		64,
	); err == nil && plainNumber.MatchString(signed) &&
		len(strings.Trim(digits, "-"))-strings.Count(digits, ".") <= exactDigits {
		return number
	}
	return cell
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

// styles has a workbook's style for each number format that is in use.
type styles map[string]int

// cell returns a value for the stream writer: text, or a number that shows as the text did.
func (s styles) cell(book *excelize.File, text string) (any, error) {
	number, isNumber := typed(text).(float64)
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

// Workbook returns tables as an xlsx file, a sheet for each.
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
	numberStyles := styles{}
	for y, row := range append([][]string{table.Headers}, table.Rows...) {
		cells := make([]any, len(row))
		for x, cell := range row {
			// The library would cut it short without a word.
			if len(cell) > excelize.TotalCellChars && len(utf16.Encode([]rune(cell))) > excelize.TotalCellChars {
				return fmt.Errorf("a cell of row %d has over %d characters", y+1, excelize.TotalCellChars)
			}
			if y == 0 {
				cells[x] = cell
			} else if cells[x], err = numberStyles.cell(book, cell); err != nil {
				return err
			}
		}
		if err := writer.SetRow(fmt.Sprint("A", y+1), cells); err != nil {
			return err
		}
	}
	return writer.Flush()
}
