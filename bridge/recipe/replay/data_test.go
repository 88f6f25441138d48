package replay

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"gateway/bridge/extract/format"
)

// readCSV reads a data file for a recipe with the variables first_name, city and the secret pin.
func readCSV(t *testing.T, text string, given map[string]string) (*Data, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "rows.txt")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	r := parseRecipe(t, "click: A")
	shared, err := NewVars(r, given)
	if err != nil {
		t.Fatal(err)
	}
	return ReadRows(t.Context(), r, path, given, shared)
}

func TestReadRows(t *testing.T) {
	got, err := readCSV(t, "PIN,First name,remark\n1234,Bo,x\n", nil)
	if err != nil {
		t.Fatal(err)
	}
	want := &Data{
		Path:    got.Path,
		Rows:    []Row{{Vars: Vars{"firstname": "Bo", "city": "Oslo", "pin": "1234"}, Label: "Bo"}},
		Columns: []string{"firstname"},
		Shared:  Vars{"city": "Oslo"},
		Notes:   []string{"columns that are no variables: remark", "every row has the default of city"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestDataFilesThatAreRejected(t *testing.T) {
	for _, c := range []struct {
		text  string
		given map[string]string
		want  string
	}{
		{"a,b\n1,2\n", nil, "no column"},
		{"city,pin\n", nil, "no rows"},
		{"city,city\nOslo,Rome\n", nil, "two columns for city"},
		{"city,pin\nOslo,1\n", map[string]string{"CITY": "Rome"}, "both as a variable and as a column"},
		{"city,pin\nOslo,1\nRome,2\nParis, Texas,3\n", nil, "a cell under no header"},
		{"city,frist_name\nOslo,Bo\n", nil, "the recipe a variable first_name"},
		{"city,frist_name\nOslo,Bo\n", map[string]string{"first_name": "Cy"}, ""},
	} {
		_, err := readCSV(t, c.text, c.given)
		wantError(t, c.text, err, c.want)
	}
}

func TestRowsThatAreNotData(t *testing.T) {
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
		wantError(t, text, rejectNonDataRows(table, []int{0, 1}, "rows.csv"), want)
	}
}
