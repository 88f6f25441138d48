package replay

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gateway/bridge/extract/format"
	"gateway/bridge/recipe"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/spelling"
	"gateway/libs/textfmt"
)

// Output is what a step has read: rows, or else one value.
type Output struct {
	Name  string          `json:"name"`
	Table *format.Table   `json:"table,omitempty"`
	Value json.RawMessage `json:"value,omitempty"`
	// grows is set once its table is its own, to add rows to.
	grows bool
}

func plain(value json.RawMessage) (text string) {
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}

// tableOf makes rows of a list of objects, with the columns in the order of their keys. It is nil for anything else.
func tableOf(list json.RawMessage) *format.Table {
	var records []json.RawMessage
	if json.Unmarshal(list, &records) != nil || records == nil {
		return nil
	}
	table := &format.Table{}
	for _, record := range records {
		decoder := json.NewDecoder(bytes.NewReader(record))
		one := format.Table{Rows: [][]string{nil}}
		if start, _ := decoder.Token(); start != json.Delim('{') {
			return nil
		}
		for decoder.More() {
			var value json.RawMessage
			key, _ := decoder.Token() // It has been read as JSON once.
			_ = decoder.Decode(&value)
			one.Headers, one.Rows[0] = append(one.Headers, key.(string)), append(one.Rows[0], plain(value))
		}
		extend(table, one)
	}
	return table
}

// extend adds another table's rows, and any column that is new.
func extend(table *format.Table, more format.Table) {
	for _, header := range more.Headers {
		if !slices.Contains(table.Headers, header) {
			table.Headers = append(table.Headers, header)
			for i := range table.Rows {
				table.Rows[i] = append(table.Rows[i], "")
			}
		}
	}
	for _, cells := range more.Rows {
		row := make([]string, len(table.Headers))
		for i, cell := range cells {
			row[slices.Index(table.Headers, more.Headers[i])] = cell
		}
		table.Rows = append(table.Rows, row)
	}
}

func outputOf(name string, result catalog.Result) Output {
	value := json.RawMessage(textfmt.Quote(result.Text()))
	switch result := result.(type) {
	case *catalog.Evaluated:
		value = result.Result
	case *catalog.ScriptRun:
		value = result.Result
	case *catalog.Element:
		if result.Only == "" || result.Only == "text" {
			value = json.RawMessage(textfmt.Quote(result.Content))
		}
	case *catalog.Recalled:
		found := &format.Table{Headers: []string{"title", "url", "snippet"}}
		for _, one := range result.Results {
			found.Rows = append(found.Rows, []string{one.Title, one.URL, one.Snippet})
		}
		return Output{Name: name, Table: found}
	case interface{ Data() *catalog.Written }:
		if data := result.Data(); data.Format == "json" && json.Valid([]byte(data.Content)) {
			value = json.RawMessage(data.Content)
		}
	}
	if table := tableOf(value); table != nil {
		return Output{Name: name, Table: table}
	}
	return Output{Name: name, Value: value}
}

// rows returns it as a table. An object is one row, and any other value a column.
func (o Output) rows() format.Table {
	if o.Table != nil {
		return *o.Table
	} else if one := tableOf(slices.Concat([]byte("["), o.Value, []byte("]"))); one != nil {
		return *one
	}
	table := format.Table{Headers: []string{o.Name}}
	list := []json.RawMessage{}
	if json.Unmarshal(o.Value, &list) != nil {
		list = []json.RawMessage{o.Value}
	}
	for _, value := range list {
		table.Rows = append(table.Rows, []string{plain(value)})
	}
	return table
}

// JSON returns it with each row as an object.
func (o Output) JSON() json.RawMessage {
	if o.Table != nil {
		return json.RawMessage(o.Table.Write("json"))
	}
	return o.Value
}

func columnOf(table format.Table, output, name string) (int, error) {
	at := slices.Index(table.Headers, name)
	if at < 0 {
		at = slices.IndexFunc(table.Headers, func(header string) bool { return recipe.Key(header) == recipe.Key(name) })
	}
	if at < 0 {
		return 0, problem.New(problem.NotFound, "%s has no column %q", output, name).
			Try("%s", spelling.Suggest(name, table.Headers))
	}
	return at, nil
}

// text returns one value of it: with a column, that of the first row.
func (o Output) text(column string) (string, error) {
	table := o.rows()
	if len(table.Rows) == 0 {
		return "", problem.New(problem.NotFound, "%s has no rows", o.Name).Try("check the step that reads it")
	} else if column == "" && len(table.Headers) == 1 {
		return table.Rows[0][0], nil
	}
	at, err := columnOf(table, o.Name, column)
	return table.Rows[0][at], err
}

var (
	amount       = regexp.MustCompile(`^\D{0,4}?([-−]?)\p{Sc}?(\d[\d.,\x{a0}\x{202f}']*)`)
	decimalComma = regexp.MustCompile(`,\d{1,2}$`)
)

// number reads the amount that a cell begins with, written either way.
func number(cell string) (float64, bool) {
	match := amount.FindStringSubmatch(cell)
	if match == nil {
		return 0, false
	}
	digits := strings.TrimRight(match[2], ".,")
	if decimalComma.MatchString(digits) {
		digits = strings.NewReplacer(".", "", ",", ".").Replace(digits)
	}
	value, err := strconv.ParseFloat(
		strings.NewReplacer(",", "", "\u00a0", "", "\u202f", "", "'", "").Replace(digits),
		64,
	)
	if match[1] != "" {
		value = -value
	}
	return value, err == nil
}

// arranged sorts its rows by a column, and keeps the first. Amounts go by their size, and before any text.
func (o Output) arranged(by string, first int) (Output, error) {
	if by == "" && first == 0 {
		return o, nil
	}
	table := o.rows()
	table.Rows = slices.Clone(table.Rows)
	if column, descending := strings.CutPrefix(by, "-"); by != "" && len(table.Rows) > 0 {
		at, err := columnOf(table, o.Name, column)
		if err != nil {
			return o, err
		}
		slices.SortStableFunc(table.Rows, func(a, b []string) int {
			x, xIs := number(a[at])
			y, yIs := number(b[at])
			if xIs != yIs {
				return map[bool]int{true: -1, false: 1}[xIs]
			}
			return map[bool]int{true: -1, false: 1}[descending] * cmp.Or(
				cmp.Compare(x, y),
				strings.Compare(strings.ToLower(a[at]), strings.ToLower(b[at])),
			)
		})
	}
	if first > 0 {
		table.Rows = table.Rows[:min(first, len(table.Rows))]
	}
	return Output{Name: o.Name, Table: &table}, nil
}

// Outputs are a run's, in the order of their coming.
type Outputs []Output

// add appends an output, or adds its rows to those that have its name.
func (all *Outputs) add(o Output, asRows bool) {
	at := slices.IndexFunc(*all, func(other Output) bool { return other.Name == o.Name })
	if at < 0 && !asRows {
		*all = append(*all, o)
		return
	}
	if at < 0 {
		at, *all = len(*all), append(*all, Output{Name: o.Name, Table: &format.Table{}})
	}
	if kept := &(*all)[at]; !kept.grows {
		table := &format.Table{}
		extend(table, kept.rows())
		*kept = Output{Name: o.Name, Table: table, grows: true}
	}
	extend((*all)[at].Table, o.rows())
}

// Write returns them as json, csv or markdown. With only set it is that one alone.
func (all Outputs) Write(format, only string) string {
	if only != "" {
		all = slices.DeleteFunc(slices.Clone(all), func(o Output) bool { return o.Name != only })
	}
	var parts []string
	for _, o := range all {
		switch {
		case format == "csv":
			parts = append(parts, o.rows().Write("csv"))
		case format == "json" && only != "":
			parts = append(parts, string(o.JSON()))
		case format == "json":
			parts = append(parts, textfmt.Quote(o.Name)+": "+string(o.JSON()))
		case o.Table != nil:
			parts = append(parts, "## "+o.Name+"\n"+o.Table.Write("markdown"))
		default:
			parts = append(parts, "## "+o.Name+"\n"+textfmt.EscapeMarks(plain(o.Value)))
		}
	}
	if format == "json" && only == "" {
		return "{" + strings.Join(parts, ",\n") + "}"
	} else if format == "json" && len(parts) == 0 {
		return "null"
	}
	return strings.Join(parts, "\n")
}
