package document

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

const firstSheet = "Sheet1"

// workbook returns the file of a workbook that has these rows, after edit has changed it.
func workbook(t *testing.T, rows [][]any, edit func(*excelize.File) error) []byte {
	t.Helper()
	book := excelize.NewFile()
	for i, row := range rows {
		if err := book.SetSheetRow(firstSheet, fmt.Sprint("A", i+1), &row); err != nil {
			t.Fatal(err)
		}
	}
	if err := edit(book); err != nil {
		t.Fatal(err)
	}
	data, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func TestAWorkbookThatAProgramWrote(t *testing.T) {
	data := workbook(t, [][]any{{"Region", "N", "Twice"}, {"North", 2}, {nil, 3, 6}}, func(book *excelize.File) error {
		_ = book.SetCellFormula(firstSheet, "C2", "B2*2")
		return book.MergeCell(firstSheet, "A2", "A3")
	})
	want := "Region¦N¦Twice / North¦2¦4 / North¦3¦6"
	shown := cellsOf(Read(t.Context(), "a.xlsx", data))
	entered := cellsOf(ReadData(t.Context(), "a.xlsx", data, nil))
	if shown != want || entered != want {
		t.Errorf("shown %s, entered %s", shown, entered)
	}
}

func TestDataHasNumbersAndNotTheirDisplay(t *testing.T) {
	for _, c := range []struct {
		value any
		// format is a built-in format's number, or a format code.
		format any
		want   string
	}{
		{1234.567, 3, "1234.567"},
		{1234.567, "0.0", "1234.567"},
		{1234.5, `"$"#,##0.00`, "1234.5"},
		{-1234.5, `#,##0.00;(#,##0.00)`, "-1234.5"},
		{1500000, `#,##0,"k"`, "1500000"},
		{2.5, `0 "days"`, "2.5"},
		{1.5, 12, "1.5"},
		{123456789012, 11, "123456789012"},
		{123456789012345, 0, "123456789012345"},
		{0.30000000000000004, 0, "0.3"},
		{12.5, 2, "12.50"},
		{0.07, 9, "7%"},
		{0.12345, 9, "12.345%"},
		{501, "00000", "00501"},
		{42, `"INV-"0000`, "INV-0042"},
		{123456789, "000-00-0000", "123-45-6789"},
		{45296, 14, "2024-01-05"},
		{45296, "dd.mm.yyyy", "05.01.2024"},
		{0.5, "hh:mm", "12:00"},
		{true, 0, "TRUE"},
		{"1,235", 3, "1,235"},
		{"007", 0, "007"},
		{"1e5", 0, "1e5"},
		{"'+44", 0, "'+44"},
	} {
		data := workbook(t, [][]any{{"a"}, {c.value}}, func(book *excelize.File) error {
			style := &excelize.Style{}
			if code, isCode := c.format.(string); isCode {
				style.CustomNumFmt = &code
			} else {
				style.NumFmt = c.format.(int)
			}
			id, _ := book.NewStyle(style)
			return book.SetCellStyle(firstSheet, "A2", "A2", id)
		})
		if got := cellsOf(ReadData(t.Context(), "a.xlsx", data, nil)); got != "a / "+c.want {
			t.Errorf("%v as %v: got %s, want %s", c.value, c.format, got, c.want)
		}
	}
}

func TestHiddenRowsAreNoData(t *testing.T) {
	data := workbook(
		t,
		[][]any{{"name"}, {"Ada"}, {"Bo"}, {"Cy"}, {}, {"Di"}, {"Ed"}},
		func(book *excelize.File) error {
			_ = book.SetRowVisible(firstSheet, 3, false)
			return book.SetRowVisible(firstSheet, 6, false)
		},
	)
	read, err := ReadData(t.Context(), "a.xlsx", data, nil)
	got := cellsOf(read, err)
	if got != "name / Ada / Cy / Ed" || !slices.Contains(read.Notes, "left out: 2 hidden rows of Sheet1") {
		t.Errorf("entered %s: %v", got, read)
	}
	if got := cellsOf(Read(t.Context(), "a.xlsx", data)); got != "name / Ada / Bo / Cy / Di / Ed" {
		t.Errorf("read %s", got)
	}
}

func TestASmallWorkbookCannotGrowWithoutBound(t *testing.T) {
	if testing.Short() {
		t.Skip("builds large workbooks")
	}
	wideHeader := make([]any, 3000)
	for i := range wideHeader {
		wideHeader[i] = fmt.Sprint("c", i)
	}
	unchanged := func(*excelize.File) error { return nil }
	for want, data := range map[string][]byte{
		"5000000 cells":   workbook(t, append([][]any{wideHeader}, slices.Repeat([][]any{{1}}, 3000)...), unchanged),
		"128 MiB of text": workbook(t, slices.Repeat([][]any{{strings.Repeat("x", 30_000)}}, 5000), unchanged),
		"a range of": workbook(t, [][]any{{"a"}, {1}}, func(book *excelize.File) error {
			return book.SetCellFormula(firstSheet, "A3", "SUM(B1:XFD1048576)")
		}),
	} {
		if got := cellsOf(Read(t.Context(), "a.xlsx", data)); !strings.Contains(got, want) {
			t.Errorf("got %.200s, want %s", got, want)
		}
	}
}

func TestDataComesFromTheSheetThatHasTheColumns(t *testing.T) {
	data := workbook(t, [][]any{{"Read me"}, {"Fill in the next sheet."}}, func(book *excelize.File) error {
		_, _ = book.NewSheet("People")
		return book.SetSheetCol("People", "A1", &[]any{"name", "Ada"})
	})
	isColumn := func(name string) bool { return name == "name" }
	if got := cellsOf(ReadData(t.Context(), "a.xlsx", data, isColumn)); got != "name / Ada" {
		t.Errorf("got %s, want the sheet People", got)
	}
}
