// Package format writes rows as Markdown, text, CSV, JSON and xlsx.
package format

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"sort"
	"strings"
	"unicode/utf8"

	"gateway/libs/textfmt"
)

// Table is rows under headers. Every row is as long as the headers.
type Table struct {
	Name    string
	Headers []string
	Rows    [][]string
}

// Named returns the table with a name of its own for each column: col0 and so on for those that have none.
func (t Table) Named() Table {
	headers := make([]string, len(t.Headers))
	taken := map[string]bool{}
	repeats := map[string]int{}
	for i, header := range t.Headers {
		header = cmp.Or(header, fmt.Sprint("col", i))
		headers[i] = header
		for taken[headers[i]] {
			repeats[header]++
			headers[i] = fmt.Sprint(header, "_", repeats[header]+1)
		}
		taken[headers[i]] = true
	}
	t.Headers = headers
	return t
}

// Map returns the table with every header and cell changed.
func (t Table) Map(change func(string) string) Table {
	rows := append([][]string{t.Headers}, t.Rows...)
	for i, row := range rows {
		rows[i] = make([]string, len(row))
		for j, cell := range row {
			rows[i][j] = change(cell)
		}
	}
	t.Headers, t.Rows = rows[0], rows[1:]
	return t
}

// Records returns each row as a JSON object, with its keys in the columns' order.
func (t Table) Records() []json.RawMessage {
	records := make([]json.RawMessage, len(t.Rows))
	var record bytes.Buffer
	encoder := json.NewEncoder(&record)
	encoder.SetEscapeHTML(false)
	write := func(text string, after byte) {
		_ = encoder.Encode(text) // A string always encodes, with a line break after it.
		record.Bytes()[record.Len()-1] = after
	}
	for i, row := range t.Rows {
		record.Reset()
		record.WriteByte('{')
		for j, cell := range row {
			write(t.Headers[j], ':')
			write(cell, ',')
		}
		records[i] = append(bytes.Clone(bytes.TrimSuffix(record.Bytes(), []byte(","))), '}')
	}
	return records
}

// Write returns the table in a text format: markdown, text, csv, json or jsonl.
func (t Table) Write(format string) string {
	var lines []string
	switch format {
	case "csv":
		return t.csv()
	case "json", "jsonl":
		for _, record := range t.Records() {
			lines = append(lines, string(record))
		}
		if format == "json" {
			return "[" + strings.Join(lines, ",\n") + "]"
		}
	case "text":
		for _, row := range append([][]string{t.Headers}, t.Rows...) {
			lines = append(lines, join(row, "\t", func(cell string) string { return defuse(oneLine.Replace(cell)) }))
		}
	default:
		for i, row := range append([][]string{t.Headers}, t.Rows...) {
			lines = append(lines, "| "+join(row, " | ", markdownCell)+" |")
			if i == 0 {
				lines = append(lines, "|"+strings.Repeat(" --- |", len(row)))
			}
		}
	}
	return strings.Join(lines, "\n")
}

var (
	oneLine  = strings.NewReplacer("\t", " ", "\r\n", " ", "\n", " ", "\r", " ")
	markdown = strings.NewReplacer(`\`, `\\`, "|", `\|`, "<", `\<`, "](", `]\(`, "\r\n", "<br>", "\n", "<br>")
)

func markdownCell(cell string) string { return textfmt.EscapeMarks(markdown.Replace(cell)) }

func join(cells []string, separator string, write func(string) string) string {
	written := make([]string, len(cells))
	for i, cell := range cells {
		written[i] = write(cell)
	}
	return strings.Join(written, separator)
}

// Within returns as many of the first rows as fit a budget of characters in a format, and at least one. A budget of 0 is none.
func (t Table) Within(format string, budget int) Table {
	if budget > 0 && len(t.Rows) > 1 {
		// No cell is shorter than its separator, so no more rows than these need to be written to find out.
		rows := t.Rows[:min(len(t.Rows), budget/max(t.leastRowSize(format), 1)+1)]
		fitting := sort.Search(len(rows), func(count int) bool {
			return utf8.RuneCountInString(Table{Headers: t.Headers, Rows: rows[:count+1]}.Write(format)) > budget
		})
		t.Rows = rows[:max(fitting, 1)]
	}
	return t
}

// leastRowSize is how many characters a row of empty cells takes in a format. JSON repeats the headers in every row.
func (t Table) leastRowSize(format string) int {
	size := len(t.Headers)
	if strings.HasPrefix(format, "json") {
		for _, header := range t.Headers {
			size += utf8.RuneCountInString(header)
		}
	}
	return size
}

// WriteAll returns several tables in a text format. In JSON each is an object, with its name and its records.
func WriteAll(format string, tables ...Table) string {
	parts := make([]string, len(tables))
	for i, table := range tables {
		name := cmp.Or(table.Name, fmt.Sprint("Table ", i+1))
		parts[i] = table.Write(format)
		switch format {
		case "json", "jsonl":
			parts[i] = fmt.Sprintf(
				`{"name":%s,"records":%s}`,
				textfmt.Quote(name),
				strings.ReplaceAll(table.Write("json"), "\n", ""),
			)
		case "markdown":
			parts[i] = "## " + markdownCell(name) + "\n\n" + parts[i]
		}
	}
	switch format {
	case "json":
		return "[" + strings.Join(parts, ",\n") + "]"
	case "jsonl":
		return strings.Join(parts, "\n")
	}
	return strings.Join(parts, "\n\n")
}
