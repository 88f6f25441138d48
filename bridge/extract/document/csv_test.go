package document

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"gateway/bridge/extract/format"
)

// cellsOf writes a document's first table with ¦ between cells and / between rows.
func cellsOf(read *Document, err error) string {
	if err != nil {
		return err.Error()
	}
	lines := []string{strings.Join(read.Tables[0].Headers, "¦")}
	for _, row := range read.Tables[0].Rows {
		lines = append(lines, strings.Join(row, "¦"))
	}
	return strings.Join(lines, " / ")
}

func TestHeadersAndSeparators(t *testing.T) {
	for text, want := range map[string]string{
		// One column.
		"amount\n1,50\n2,75":                    "amount / 1,50 / 2,75",
		"amount\n1,50":                          "amount / 1,50",
		"amount\n\n€ 1.200,50\n3\n2,75":         "amount / € 1.200,50 / 3 / 2,75",
		"amount\n1,234,567\n2,345,678":          "amount / 1,234,567 / 2,345,678",
		"name\nred; large\nblue; small":         "name / red; large / blue; small",
		"Full name\nLee, Ann\nRoe, Bo":          "Full name / Lee, Ann / Roe, Bo",
		"tags\na|b\nc\nd|e|f":                   "tags / a|b / c / d|e|f",
		"tags\nred;large\nred;small":            "tags / red;large / red;small",
		"codes\n1;2\n3;4":                       "codes / 1;2 / 3;4",
		"name\n\"Lee, Ann\"\nred; large\nplain": "name / Lee, Ann / red; large / plain",
		// The header's separator wins over those in the values.
		"name,tags\nAda,a;b;c\nBo,d;e;f":    "name¦tags / Ada¦a;b;c / Bo¦d;e;f",
		"name,tags\nAda,a;b\nBo\nCy;d":      "name¦tags / Ada¦a;b / Bo¦ / Cy;d¦",
		"name;cost\nTea;1,50\nJam;2,75":     "name¦cost / Tea¦1,50 / Jam¦2,75",
		"name;cost, net\nTea;1,50":          "name¦cost, net / Tea¦1,50",
		"name\tcity, land\nAda\tOslo, NO":   "name¦city, land / Ada¦Oslo, NO",
		"name, city\nAda, Oslo":             "name¦city / Ada¦Oslo",
		"x,y\n1,2":                          "x¦y / 1¦2",
		"a,b\nx,1\ny,1,234,567\nz,3":        "a¦b¦col2¦col3 / x¦1¦¦ / y¦1¦234¦567 / z¦3¦¦",
		"\"sep=;\"\nname;size,fit\nTea;L,x": "name¦size,fit / Tea¦L,x",
		// Titles.
		"Report\n\namount\n1.5\n2":                  "amount / 1.5 / 2",
		"# Source: till\nname\nAda":                 "name / Ada",
		"name\n\nAda\nBo":                           "name / Ada / Bo",
		"```csv\nName,City\nAda,Oslo\n```\n":        "Name¦City / Ada¦Oslo",
		"Costs\nname,cost\nTea,4":                   "name¦cost / Tea¦4",
		"People\n\nName,City\nAda,Oslo":             "Name¦City / Ada¦Oslo",
		"People,\nName,City\nAda,Oslo":              "Name¦City / Ada¦Oslo",
		"People\nname,city\nAda,Oslo":               "name¦city / Ada¦Oslo",
		"People in 2025\nName,City\nAda,Oslo":       "Name¦City / Ada¦Oslo",
		"Costs, May\nName;Cost\nTea;4,50\nJam;2,10": "Name¦Cost / Tea¦4,50 / Jam¦2,10",
		"Account:,12\n\nDate,Item,Cost\n1/1,Tea,4":  "Date¦Item¦Cost / 1/1¦Tea¦4",
		",,total\nx,1,2":                            "col0¦col1¦total / x¦1¦2",
		"a,b,\n1,2,3":                               "a¦b¦col2 / 1¦2¦3",
		// Quotes and apostrophes.
		"item,size\nTV,32\" wide\n\"a,b\",c": "item¦size / TV¦32\" wide / a,b¦c",
		"a,b\n'+44 20,'tis":                  "a¦b / +44 20¦'tis",
	} {
		if got := cellsOf(Read(t.Context(), "a.csv", []byte(text))); got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestAnUnclearFileIsRefusedWithTheReason(t *testing.T) {
	for text, want := range map[string]string{
		"name\nred;large\nblue;small":   `line 1, "name", may be the header of one column, or a title above`,
		"name,size;colour\nTea,L;red":   `both ';' and ',' split line 1`,
		"Amount, EUR\n1,50\n2,75":       `"1,50" may be one number`,
		"a,b\nTV,32\"\nx,\"open\ny,z\n": "not well-formed CSV: line 3",
	} {
		if got := cellsOf(Read(t.Context(), "a.csv", []byte(text))); !strings.Contains(got, want) {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestExpectedColumnsSettleTheHeader(t *testing.T) {
	isColumn := func(name string) bool { return slices.Contains([]string{"name", "city"}, strings.ToLower(name)) }
	for text, want := range map[string]string{
		"name\nred;large\nblue;small": "name / red;large / blue;small",
		"People\nName,City\nAda,Oslo": "Name¦City / Ada¦Oslo",
		"People\n\nname\nAda\nCity":   "name / Ada / City",
		"name,size;colour\nTea,L;red": "name¦size;colour / Tea¦L;red",
		"name\nAda\nCity":             "name / Ada / City",
	} {
		if got := cellsOf(ReadData(t.Context(), "a.csv", []byte(text), isColumn)); got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestWrittenTablesAreReadBack(t *testing.T) {
	values := []string{
		"+44 20 7946 0000", "=1+1", "'=1+1", "''@a", "-2+3", "-4.5", "'-4.5", "'tis", "'", "red;large", "a|b", "1,50",
		`say "hi"`, "two\nlines", "Renée", "007", "1.10", "12.50", "123456789012", "0.123456789012",
	}
	one := format.Table{Headers: []string{"-a;b"}}
	two := format.Table{Headers: []string{"a;b", "=c"}}
	for _, value := range values {
		one.Rows = append(one.Rows, []string{value})
		two.Rows = append(two.Rows, []string{value, value})
	}
	semicolons := format.Table{Headers: []string{"name"}, Rows: [][]string{{"red;large"}, {"blue;small"}}}
	for _, table := range []format.Table{one, two, semicolons} {
		workbook, err := format.Workbook(table)
		if err != nil {
			t.Fatal(err)
		}
		want := cellsOf(&Document{Tables: []format.Table{table}}, nil)
		for name, data := range map[string][]byte{"a.csv": []byte(table.Write("csv")), "a.xlsx": workbook} {
			shown := cellsOf(Read(t.Context(), name, data))
			entered := cellsOf(ReadData(t.Context(), name, data, nil))
			if shown != want || entered != want {
				t.Errorf("%s:\n  shown %q\nentered %q\n   want %q", name, shown, entered, want)
			}
		}
	}
}

func TestSmallFilesCannotGrowWithoutBound(t *testing.T) {
	if testing.Short() {
		t.Skip("parses millions of cells")
	}
	var headers []string
	for i := range 20_000 {
		headers = append(headers, fmt.Sprint("c", i))
	}
	for name, text := range map[string]string{
		"short rows":    strings.Join(headers, ",") + "\n" + strings.Repeat("1,2\n", 20_000),
		"one long line": "a,b" + strings.Repeat(",", format.MaxCells),
	} {
		if got := cellsOf(Read(t.Context(), "a.csv", []byte(text))); !strings.Contains(got, "limit of 5000000 cells") {
			t.Errorf("%s: %.200s", name, got)
		}
	}
	deep := strings.Repeat("[", 5000) + strings.Repeat("1,", 100_000) + "1" + strings.Repeat("]", 5000)
	if read, err := Read(t.Context(), "a.json", []byte(deep)); err != nil || read.Text != deep {
		t.Errorf("deep JSON was indented, or refused: %v", err)
	}
}

// countdown is a context that reports cancellation after left calls to Err. askedAfter counts the calls after that.
type countdown struct {
	context.Context
	left, askedAfter int
}

func (c *countdown) Err() error {
	c.left--
	if c.left >= 0 {
		return nil
	}
	c.askedAfter++
	return context.Canceled
}

func TestReadersStopWhenCancelled(t *testing.T) {
	table := format.Table{Headers: []string{"a", "b"}, Rows: slices.Repeat([][]string{{"x", "1"}}, 5000)}
	workbook, err := format.Workbook(table)
	if err != nil {
		t.Fatal(err)
	}
	for name, data := range map[string][]byte{
		"a.csv":  []byte(table.Write("csv")),
		"a.xlsx": workbook,
		"a.html": []byte(strings.Repeat("<p>Some text", 50_000)),
	} {
		// Only a reader that checks its context as it goes uses up the countdown.
		ctx := &countdown{Context: t.Context(), left: 20}
		if _, err := Read(ctx, name, data); !errors.Is(err, context.Canceled) || ctx.askedAfter > 10 {
			t.Errorf("%s: %v, and it went on for %d more checks", name, err, ctx.askedAfter)
		}
	}
}

func FuzzDelimited(f *testing.F) {
	f.Add("Title;;\n\na;b;\n\"1;\";2\"3;\n")
	f.Add("sep=|\na|b")
	f.Fuzz(func(t *testing.T, text string) {
		read, err := (&reader{name: "a.csv"}).readDelimited(t.Context(), text)
		if err != nil {
			return
		}
		for _, row := range read.Tables[0].Rows {
			if len(row) != len(read.Tables[0].Headers) {
				t.Errorf("%q under %q", row, read.Tables[0].Headers)
			}
		}
	})
}
