package format

import (
	"strings"
	"testing"
)

func TestFormulasAreWrittenAsText(t *testing.T) {
	for cell, want := range map[string]string{
		"=1+1": "'=1+1", "+44 20": "'+44 20", "@a": "'@a", " =1": "' =1", "'=1": "''=1",
		"-4.5": "-4.5", "-": "-", "'tis": "'tis",
	} {
		if got := (Table{Headers: []string{"a"}, Rows: [][]string{{cell}}}).Write("csv"); got != "a\n"+want {
			t.Errorf("%q is written as %q", cell, got)
		}
	}
}

func FuzzFormulaEscapingRoundTrips(f *testing.F) {
	f.Add("''=1")
	f.Add("'-4.5")
	f.Fuzz(func(t *testing.T, cell string) {
		if got := UnescapeFormula(escapeFormula(cell)); got != cell {
			t.Errorf("%q came back as %q", cell, got)
		}
	})
}

func TestLongHeadersAreNotRepeatedWithoutBound(t *testing.T) {
	table := Table{Headers: []string{strings.Repeat("h", 100_000)}}
	for range 50_000 {
		table.Rows = append(table.Rows, []string{"1"})
	}
	if CheckWritable("jsonl", table) == nil || CheckWritable("csv", table) != nil {
		t.Error("the table should be refused as JSON Lines, and only so")
	}
	if page := table.Truncate("json", 12_000); len(page.Rows) != 1 {
		t.Errorf("a page has %d rows", len(page.Rows))
	}
}
