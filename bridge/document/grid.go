package document

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"gateway/bridge/sheet"
)

const sampledLines = 200

func parseDelimited(text string, separator rune, most int) (records [][]string, err error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, false, separator != '\t'
	for len(records) < most {
		record, err := reader.Read()
		if failed, ok := errors.AsType[*csv.ParseError](err); ok && errors.Is(failed.Err, csv.ErrBareQuote) {
			// An inch sign in a field without quotes is plain enough. An unclosed quote is not.
			return parseLazily(text, separator, most)
		} else if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return records, err
		}
		records = append(records, record)
	}
	return records, nil
}

func parseLazily(text string, separator rune, most int) ([][]string, error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, true
	records, err := reader.ReadAll()
	return records[:min(len(records), most)], err
}

// separatorOf picks the one that gives most lines the same number of fields. In a tie a comma loses, since it is also a decimal sign.
func separatorOf(text string) rune {
	best, most := ',', 0
	for _, separator := range "\t;|," {
		records, _ := parseDelimited(text, separator, sampledLines) // A wrong separator may well break the quotes.
		lines := map[int]int{}
		for _, record := range records {
			if lines[len(record)]++; len(record) > 1 && lines[len(record)] > most && lines[len(record)]*2 >= len(records)-4 {
				best, most = separator, lines[len(record)]
			}
		}
	}
	return best
}

func readDelimited(name, text string) (*Document, error) {
	var separator rune
	if first, rest, _ := strings.Cut(text, "\n"); len(first) == len("sep=;") && strings.EqualFold(first[:4], "sep=") {
		separator, text = rune(first[4]), rest
	} else {
		separator = separatorOf(text)
	}
	records, err := parseDelimited(text, separator, len(text)+1)
	if err != nil {
		return nil, unreadable(name, "is not well-formed CSV: %v", err).Try("close that quote, or double it")
	}
	read := &Document{Type: "csv"}
	if read.addGrid("", records); len(read.Tables) == 0 {
		return nil, unreadable(name, "has no rows").Try("download it again")
	}
	return read, nil
}

func filled(record []string) (count int) {
	for _, cell := range record {
		if cell != "" {
			count++
		}
	}
	return count
}

// addGrid makes a table of cells as people lay them out: with titles above, and empty rows and columns around.
func (d *Document) addGrid(name string, records [][]string) {
	for _, record := range records {
		for i, cell := range record {
			record[i] = strings.TrimSpace(cell)
		}
	}
	if records = slices.DeleteFunc(records, func(record []string) bool { return filled(record) == 0 }); len(records) == 0 {
		return
	}
	widest := 0
	for _, record := range records[:min(len(records), sampledLines)] {
		widest = max(widest, filled(record))
	}
	// A title fills one cell, or a label and its value two, where the header fills most.
	start := slices.IndexFunc(records, func(record []string) bool {
		return filled(record) == widest || filled(record) > 2 || filled(record)*2 > widest && !strings.HasSuffix(record[0], ":") || isCorner(record, widest)
	})
	for _, title := range records[:start] {
		d.Notes = append(d.Notes, "above the header"+strings.TrimSuffix(" of "+name, " of ")+": "+strings.Join(strings.Fields(strings.Join(title, " ")), " "))
	}
	records = records[start:]
	var used []int
	for _, record := range records {
		for i, cell := range record {
			if cell != "" && !slices.Contains(used, i) {
				used = append(used, i)
			}
		}
	}
	slices.Sort(used)
	table := sheet.Table{Name: name}
	for _, record := range records {
		row := make([]string, len(used))
		for j, i := range used {
			if i < len(record) {
				row[j] = record[i]
			}
		}
		table.Rows = append(table.Rows, row)
	}
	table.Headers, table.Rows = table.Rows[0], table.Rows[1:]
	d.Tables = append(d.Tables, table.Named())
}

// isCorner reports whether a record is a header that names only the last columns, as one over an index does.
func isCorner(record []string, widest int) bool {
	return len(record) == widest && record[0] == "" && record[widest-1] != ""
}
