package replay

import (
	"context"
	"strings"
	"testing"

	"gateway/bridge/extract/format"
	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/problem"
)

func TestAPanicCutsOnlyItsRowShort(t *testing.T) {
	dir := home.Dir(t.TempDir())
	data := &Data{Path: "rows.csv", Columns: []string{"name"}}
	for _, name := range []string{"Ada", "Bo", "Cy"} {
		data.Rows = append(data.Rows, Row{Vars: Vars{"name": name}})
	}
	for _, resume := range []bool{false, true} {
		journal, _, err := OpenJournal(dir, "r.yaml", data, resume)
		if err != nil {
			t.Fatal(err)
		}
		batch := &Batch{Rows: data.Rows, Journal: journal, Parallel: 2, Progress: func(string) {}, Clean: strings.Clone}
		batch.Run = func(_ context.Context, vars Vars) (*Run, *catalog.Stop, error) {
			if resume {
				t.Errorf("%s was run again, though it may have had its effect", vars["name"])
			} else if vars["name"] == "Bo" {
				panic("out of range")
			}
			return &Run{}, nil, nil
		}
		err = batch.Do(t.Context())
		if !problem.Is(err, problem.RowsFailed) || batch.Summary() != "2 of 3 rows ok, 1 cut short" {
			t.Errorf("%s: %v", batch.Summary(), err)
		}
		if got := batch.Results[1].Error; !strings.Contains(got, "out of range") {
			t.Errorf("the row's error is %q", got)
		}
		if err := journal.Close(); err != nil {
			t.Fatal(err)
		}
	}
}

func TestRowsThatAreNoData(t *testing.T) {
	for text, want := range map[string]string{
		",kg,\nAda,61,Oslo\nBo,70,Rome":   "units",
		",m2,EUR\nAda,61,€ 5\nBo,70,€ 6":  "units",
		",yyyy-mm-dd,\nAda,2024-01-05,x":  "units",
		"(given),(kg),\nAda,61,Oslo":      "units",
		"Ada,61,x\nTotal,61,":             "a total",
		"Ada,61,x\na,b,c\nBo,70,y":        "repeats the header",
		"Ada,#N/A,x":                      "the error #N/A",
		"Ada,61,#N/A":                     "",
		"Ada,n/a,\nBo,70,Rome":            "",
		",61,\nBo,70,Rome":                "",
		",,Oslo\nBo,70,Rome":              "",
		",(12.50),\nBo,70,Rome":           "",
		"Total,61,Paris\nShell,70,London": "",
	} {
		table := format.Table{Headers: []string{"a", "b", "c"}}
		for line := range strings.SplitSeq(text, "\n") {
			table.Rows = append(table.Rows, strings.Split(line, ","))
		}
		err := refuseNonData(table, []int{0, 1}, "rows.csv")
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
