package document

import (
	"fmt"
	"testing"

	"github.com/xuri/excelize/v2"
)

func TestWhichRowIsTheHeader(t *testing.T) {
	for text, want := range map[string]string{",,total\nx,1,2": "[col0 col1 total]", "Account:,12\n\nDate,Item,Cost\n1/1,Tea,4": "[Date Item Cost]", "a,b,\n1,2,3": "[a b col2]"} {
		if read, err := readDelimited("a.csv", text); err != nil || fmt.Sprint(read.Tables[0].Headers) != want {
			t.Errorf("%q: %v, %v", text, read, err)
		}
	}
}

func TestAWorkbookThatAProgramWrote(t *testing.T) {
	book := excelize.NewFile()
	_ = book.SetSheetRow("Sheet1", "A1", &[]any{"Region", "N", "Twice"})
	_ = book.SetSheetRow("Sheet1", "A2", &[]any{"North", 2})
	_ = book.SetSheetRow("Sheet1", "B3", &[]any{3, 6})
	_ = book.SetCellFormula("Sheet1", "C2", "B2*2")
	_ = book.MergeCell("Sheet1", "A2", "A3")
	data, _ := book.WriteToBuffer()
	if read, err := readWorkbook("a.xlsx", data.Bytes()); err != nil || fmt.Sprint(read.Tables[0].Rows) != "[[North 2 4] [North 3 6]]" {
		t.Error(read, err)
	}
}

func FuzzDelimited(f *testing.F) {
	f.Add("Title;;\n\na;b;\n\"1;\";2\"3;\n")
	f.Add("sep=|\na|b")
	f.Fuzz(func(t *testing.T, text string) {
		if read, err := readDelimited("a.csv", text); err == nil {
			for _, row := range read.Tables[0].Rows {
				if len(row) != len(read.Tables[0].Headers) {
					t.Errorf("%q under %q", row, read.Tables[0].Headers)
				}
			}
		}
	})
}
