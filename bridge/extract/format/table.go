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

// Table is rows of text under a header row. Every row has as many cells as there are headers.
type Table struct {
	Name    string
	Headers []string
	Rows    [][]string
}

// allRows returns the header row followed by the data rows.
func (t Table) allRows() [][]string { return append([][]string{t.Headers}, t.Rows...) }

// WithUniqueHeaders returns the table with distinct, non-empty headers. An empty header becomes "col" plus its index,
// and a repeated header gets a suffix, as in "name_2".
func (t Table) WithUniqueHeaders() Table {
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

// Map returns a copy of the table with change applied to every header and cell.
func (t Table) Map(change func(string) string) Table {
	rows := t.allRows()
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
		_ = encoder.Encode(text) // A string always encodes.
		// Replace the line break that Encode adds.
		record.Bytes()[record.Len()-1] = after
	}
	for i, row := range t.Rows {
		record.Reset()
		record.WriteByte('{')
		for j, cell := range row {
			write(t.Headers[j], ':')
			write(cell, ',')
		}
		unclosed := bytes.TrimSuffix(record.Bytes(), []byte(","))
		records[i] = append(bytes.Clone(unclosed), '}')
	}
	return records
}

// Write returns the table as "csv", "json", "jsonl" or tab-separated "text". Any other format gives Markdown.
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
		for _, row := range t.allRows() {
			lines = append(lines, joinCells(row, "\t", textCell))
		}
	default:
		for i, row := range t.allRows() {
			lines = append(lines, "| "+joinCells(row, " | ", markdownCell)+" |")
			if i == 0 {
				lines = append(lines, "|"+strings.Repeat(" --- |", len(row)))
			}
		}
	}
	return strings.Join(lines, "\n")
}

var (
	whitespaceFlattener = strings.NewReplacer("\t", " ", "\r\n", " ", "\n", " ", "\r", " ")
	markdownEscaper     = strings.NewReplacer(
		`\`,
		`\\`,
		"|",
		`\|`,
		"<",
		`\<`,
		"](",
		`]\(`,
		"\r\n",
		"<br>",
		"\n",
		"<br>",
	)
)

func textCell(cell string) string { return escapeFormula(whitespaceFlattener.Replace(cell)) }

// markdownCell escapes a cell so that it cannot break the table, or pass for HTML, a link or a mark.
func markdownCell(cell string) string { return textfmt.EscapeMarks(markdownEscaper.Replace(cell)) }

func joinCells(cells []string, separator string, write func(string) string) string {
	written := make([]string, len(cells))
	for i, cell := range cells {
		written[i] = write(cell)
	}
	return strings.Join(written, separator)
}

// Truncate returns the table with as many of its first rows as fit into budget characters in a format, but at least
// one row. A budget of 0 means no limit.
func (t Table) Truncate(format string, budget int) Table {
	if budget <= 0 || len(t.Rows) <= 1 {
		return t
	}
	// Even empty rows take space, which bounds the number of rows that the search has to write.
	maxRows := budget/max(t.minRowSize(format), 1) + 1
	rows := t.Rows[:min(len(t.Rows), maxRows)]
	fitting := sort.Search(len(rows), func(last int) bool {
		written := Table{Headers: t.Headers, Rows: rows[:last+1]}.Write(format)
		return utf8.RuneCountInString(written) > budget
	})
	t.Rows = rows[:max(fitting, 1)]
	return t
}

// minRowSize is a lower bound on the characters of one row in a format. JSON repeats the headers in every row.
func (t Table) minRowSize(format string) int {
	size := len(t.Headers)
	if strings.HasPrefix(format, "json") {
		for _, header := range t.Headers {
			size += utf8.RuneCountInString(header)
		}
	}
	return size
}

// WriteAll is like Table.Write for several tables. In JSON, each table is an object with "name" and "records".
func WriteAll(format string, tables ...Table) string {
	parts := make([]string, len(tables))
	for i, table := range tables {
		name := cmp.Or(table.Name, fmt.Sprint("Table ", i+1))
		parts[i] = table.Write(format)
		switch format {
		case "json", "jsonl":
			records := strings.ReplaceAll(table.Write("json"), "\n", "")
			parts[i] = fmt.Sprintf(`{"name":%s,"records":%s}`, textfmt.Quote(name), records)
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
