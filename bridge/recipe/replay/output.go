package replay

import (
	"encoding/json"
	"slices"
	"strings"

	"gateway/bridge/extract/format"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

// Output is the data that a step has read: either a table or one JSON value.
type Output struct {
	Name  string          `json:"name"`
	Table *format.Table   `json:"table,omitempty"`
	Value json.RawMessage `json:"value,omitempty"`
	// ownsTable is true if Table is a private copy, to which rows may be appended.
	ownsTable bool
}

// outputOf converts a tool's result to an output. A JSON array of objects becomes a table.
func outputOf(name string, result catalog.Result) Output {
	if recalled, ok := result.(*catalog.Recalled); ok {
		table := &format.Table{Headers: []string{"title", "url", "snippet"}}
		for _, hit := range recalled.Results {
			table.Rows = append(table.Rows, []string{hit.Title, hit.URL, hit.Snippet})
		}
		return Output{Name: name, Table: table}
	}
	value := valueOf(result)
	if table := tableFromJSON(value); table != nil {
		return Output{Name: name, Table: table}
	}
	return Output{Name: name, Value: value}
}

// valueOf returns the data in a result, or for a result without data its text as a JSON string.
func valueOf(result catalog.Result) json.RawMessage {
	switch result := result.(type) {
	case *catalog.Evaluated:
		return result.Result
	case *catalog.ScriptRun:
		return result.Result
	case *catalog.Element:
		if result.Only == "" || result.Only == "text" {
			return json.RawMessage(textfmt.Quote(result.Content))
		}
	case interface{ Data() *catalog.Formatted }:
		data := result.Data()
		if data.Format == "json" && json.Valid([]byte(data.Content)) {
			return json.RawMessage(data.Content)
		}
	}
	return json.RawMessage(textfmt.Quote(result.Text()))
}

// asTable returns the output as a table. An object becomes one row. Any other value becomes a single column, which has
// the output's name and a row for each item of an array.
func (o Output) asTable() format.Table {
	if o.Table != nil {
		return *o.Table
	}
	if oneRow := tableFromJSON(slices.Concat([]byte("["), o.Value, []byte("]"))); oneRow != nil {
		return *oneRow
	}
	var items []json.RawMessage
	if json.Unmarshal(o.Value, &items) != nil {
		items = []json.RawMessage{o.Value}
	}
	table := format.Table{Headers: []string{o.Name}}
	for _, item := range items {
		table.Rows = append(table.Rows, []string{cellText(item)})
	}
	return table
}

// JSON returns the output's value, or its table as an array of objects.
func (o Output) JSON() json.RawMessage {
	if o.Table != nil {
		return json.RawMessage(o.Table.Write("json"))
	}
	return o.Value
}

// cell returns the value of a column in the output's first row. The column may be "" if the output has only one column.
func (o Output) cell(column string) (string, error) {
	table := o.asTable()
	if len(table.Rows) == 0 {
		return "", problem.New(problem.NotFound, "%s has no rows", o.Name).Try("check the step that reads it")
	}
	if column == "" && len(table.Headers) == 1 {
		return table.Rows[0][0], nil
	}
	index, err := findColumn(table, o.Name, column)
	if err != nil {
		return "", err
	}
	return table.Rows[0][index], nil
}

// arranged applies a step's sort and first, and returns the result as a table. The sort is a column's name, with "-"
// before it for descending order. With neither given, it returns the output unchanged.
func (o Output) arranged(sort string, first int) (Output, error) {
	if sort == "" && first == 0 {
		return o, nil
	}
	table := o.asTable()
	table.Rows = slices.Clone(table.Rows)
	if sort != "" && len(table.Rows) > 0 {
		column, descending := strings.CutPrefix(sort, "-")
		index, err := findColumn(table, o.Name, column)
		if err != nil {
			return o, err
		}
		byColumn := func(a, b []string) int { return compareCells(a[index], b[index], descending) }
		slices.SortStableFunc(table.Rows, byColumn)
	}
	if first > 0 {
		table.Rows = table.Rows[:min(first, len(table.Rows))]
	}
	return Output{Name: o.Name, Table: &table}, nil
}

// Outputs are the outputs of a run, in the order in which they were first read.
type Outputs []Output

// add adds an output. If there is one of the same name already, the new rows are appended to it. If alwaysTable is
// true, even a first output becomes a table, so that the shape of a loop's output does not depend on how often it ran.
func (all *Outputs) add(output Output, alwaysTable bool) {
	index := slices.IndexFunc(*all, func(other Output) bool { return other.Name == output.Name })
	if index < 0 && !alwaysTable {
		*all = append(*all, output)
		return
	}
	if index < 0 {
		index = len(*all)
		*all = append(*all, Output{Name: output.Name, Table: &format.Table{}})
	}
	existing := &(*all)[index]
	if !existing.ownsTable {
		copied := &format.Table{}
		appendTable(copied, existing.asTable())
		*existing = Output{Name: output.Name, Table: copied, ownsTable: true}
	}
	appendTable(existing.Table, output.asTable())
}

// Write formats the outputs as "json" or "csv", or as Markdown for any other format. If only is not "", it writes just
// the output of that name.
func (all Outputs) Write(format, only string) string {
	if only != "" {
		all = slices.DeleteFunc(slices.Clone(all), func(o Output) bool { return o.Name != only })
	}
	switch {
	case format == "csv":
		return all.join("\n", func(o Output) string { return o.asTable().Write("csv") })
	case format != "json":
		return all.join("\n", Output.markdown)
	case only == "":
		member := func(o Output) string { return textfmt.Quote(o.Name) + ": " + string(o.JSON()) }
		return "{" + all.join(",\n", member) + "}"
	case len(all) == 0:
		return "null"
	}
	return string(all[0].JSON())
}

func (all Outputs) join(separator string, write func(Output) string) string {
	var parts []string
	for _, output := range all {
		parts = append(parts, write(output))
	}
	return strings.Join(parts, separator)
}

func (o Output) markdown() string {
	if o.Table != nil {
		return "## " + o.Name + "\n" + o.Table.Write("markdown")
	}
	return "## " + o.Name + "\n" + textfmt.EscapeMarks(cellText(o.Value))
}
