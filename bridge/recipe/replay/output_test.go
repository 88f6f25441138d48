package replay

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"gateway/libs/catalog"
	"gateway/libs/problem"
)

func scriptOutput(name, value string) Output {
	return outputOf(name, &catalog.Evaluated{Result: json.RawMessage(value)})
}

func TestSorting(t *testing.T) {
	output := scriptOutput("price", `["n/a", "1.234,50 €", "$99", "Ask us", "$1,000", "−5"]`)
	for sort, want := range map[string][]string{
		"price":  {"−5", "$99", "$1,000", "1.234,50 €", "Ask us", "n/a"},
		"-Price": {"1.234,50 €", "$1,000", "$99", "−5", "n/a", "Ask us"},
	} {
		sorted, err := output.arranged(sort, 0)
		if err != nil {
			t.Fatal(err)
		}
		if got := slices.Concat(sorted.Table.Rows...); !slices.Equal(got, want) {
			t.Errorf("sorted by %s = %q, want %q", sort, got, want)
		}
	}
}

func TestReferencesToOutputs(t *testing.T) {
	for _, c := range []struct{ value, column, want, wantErr string }{
		{value: `"text"`, want: "text"},
		{value: `{"Unit price": 5, "b": 1}`, column: "unit_price", want: "5"},
		{value: `[{"a": "x"}, {"a": "y"}]`, column: "a", want: "x"},
		{value: `[{"a": 1, "b": 2}]`, wantErr: "has no column"},
		{value: `[]`, wantErr: "has no rows"},
		{value: `{}`, column: "a", wantErr: "has no column"},
	} {
		got, err := scriptOutput("o", c.value).cell(c.column)
		wantError(t, c.value, err, c.wantErr)
		if got != c.want {
			t.Errorf("column %q of %s = %q, want %q", c.column, c.value, got, c.want)
		}
	}
}

func TestOutputsOfTheSameNameAreJoined(t *testing.T) {
	var outputs Outputs
	first := scriptOutput("rows", `[{"a": "1"}]`)
	outputs.add(first, false)
	outputs.add(scriptOutput("title", `"Teas"`), false)
	outputs.add(scriptOutput("rows", `[{"b": "2", "a": "3"}]`), false)
	for _, c := range []struct{ format, only, want string }{
		{"csv", "rows", "a,b\n1,\n3,2"},
		{"json", "title", `"Teas"`},
		{"json", "other", "null"},
		{"", "title", "## title\nTeas"},
	} {
		if got := outputs.Write(c.format, c.only); got != c.want {
			t.Errorf("Write(%q, %q) = %q, want %q", c.format, c.only, got, c.want)
		}
	}
	var all map[string]any
	if err := json.Unmarshal([]byte(outputs.Write("json", "")), &all); err != nil || len(all) != 2 {
		t.Errorf("the JSON of all outputs is %v, %v; want an object with two members", all, err)
	}
	if len(first.Table.Rows) != 1 {
		t.Error("joining has changed the table that later steps refer to")
	}
}

func TestJUnit(t *testing.T) {
	result := &catalog.RecipeResult{Steps: []catalog.StepResult{
		{Step: "1", State: catalog.Passed, Summary: "clicked [#12 button]\n  Saved", DurationMs: 1500},
		{Step: "2", State: catalog.Skipped},
		{Step: "3", State: catalog.Failed, Summary: "fill"},
	}}
	redact := strings.NewReplacer("hunter22", "[secret]").Replace
	report, err := JUnit("r.yaml", result, problem.New(problem.Unmet, "not hunter22"), redact)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		`tests="3" failures="1" errors="0" skipped="1" time="1.500"`,
		`<testcase name="step 1: clicked [button]" `,
		`<failure message="CONDITION_UNMET: not [secret]">`,
	} {
		if !strings.Contains(string(report), want) {
			t.Errorf("the report lacks %s:\n%s", want, report)
		}
	}
}
