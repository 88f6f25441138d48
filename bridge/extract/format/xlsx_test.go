package format

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/xuri/excelize/v2"
)

func TestOnlyPlainNumbersAreNumbers(t *testing.T) {
	for cell, isNumber := range map[string]bool{
		"-4.5": true, "0": true, "1,234,567": true,
		"=1+1": false, "-2+3": false, "@A1": false, "007": false, "1,234": false, "12345678901234567": false,
	} {
		data, err := Workbook(Table{Headers: []string{"A"}, Rows: [][]string{{cell}}})
		if err != nil {
			t.Fatal(err)
		}
		book, err := excelize.OpenReader(bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		kind, _ := book.GetCellType("Sheet1", "A2")
		formula, _ := book.GetCellFormula("Sheet1", "A2")
		value, _ := book.GetCellValue("Sheet1", "A2")
		isText := kind == excelize.CellTypeInlineString
		if isText == isNumber || formula != "" || (isText && value != cell) {
			t.Errorf("%s became %s", cell, fmt.Sprint(kind, formula, value))
		}
	}
}
