package document

import (
	"bufio"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"strings"

	"gateway/bridge/extract/format"
)

// record is a row of a CSV file.
type record struct {
	cells []string
	// line is the 1-based number of the row's first line, and text is the row's unparsed text.
	line int
	text string
}

// parseRecord parses the first record of text, and returns its cells and its length in bytes. buffer is reused between
// calls to save allocations.
func parseRecord(buffer *bufio.Reader, text string, separator rune, lazyQuotes bool) ([]string, int, error) {
	buffer.Reset(strings.NewReader(text))
	parser := csv.NewReader(buffer)
	parser.Comma = separator
	parser.LazyQuotes = lazyQuotes
	parser.TrimLeadingSpace = separator != '\t'
	cells, err := parser.Read()
	return cells, int(parser.InputOffset()), err
}

// records yields the records of text, up to and including the first error. firstLine is the line number of the start
// of text.
func records(text string, separator rune, firstLine int) iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		buffer := bufio.NewReaderSize(nil, 4096)
		line := firstLine
		for {
			rest := strings.TrimLeft(text, "\n")
			line += len(text) - len(rest)
			// The first attempt is strict about quotes: lazyQuotes is false.
			cells, size, err := parseRecord(buffer, rest, separator, false)
			if errors.Is(err, csv.ErrBareQuote) {
				// A quote in an unquoted field, such as an inch sign, is harmless. Only this record is parsed
				// leniently, so that an unclosed quote further on does not swallow the rest of the file.
				cells, size, err = parseRecord(buffer, rest, separator, true)
			}
			if errors.Is(err, io.EOF) {
				return
			}
			if failed, ok := errors.AsType[*csv.ParseError](err); ok {
				err = fmt.Errorf("line %d: %w", line, failed.Err)
			}
			row := record{cells: cells, line: line, text: strings.TrimSuffix(rest[:size], "\n")}
			if !yield(row, err) || err != nil {
				return
			}
			line += strings.Count(rest[:size], "\n")
			text = rest[size:]
		}
	}
}

// separatorLine matches a first line such as "sep=;", with which Excel names the separator. Saving such a file again
// may add quotes or empty cells to that line.
var separatorLine = regexp.MustCompile(`^(?i)"?sep=([^"\n\x00\x{fffd}])"?[,;\t ]*(?:\n|$)`)

// readDelimited reads a CSV or TSV file as one table.
func (r *reader) readDelimited(ctx context.Context, text string) (*Document, error) {
	var separator rune
	var err error
	firstLine := 1
	if named := separatorLine.FindStringSubmatch(text); named != nil {
		separator = []rune(named[1])[0]
		text = text[len(named[0]):]
		firstLine = 2
	} else {
		separator, err = r.separatorOf(text)
		if err != nil {
			return nil, err
		}
	}
	// The parser takes a whole line into memory, so this is checked before it starts.
	if strings.Count(text, string(separator)) > format.MaxCells {
		return nil, r.tooManyCells()
	}
	var grid [][]string
	cells, nextLine := 0, firstLine
	for row, err := range records(text, separator, firstLine) {
		if err != nil {
			return nil, unreadable(r.name, "is not well-formed CSV: %v", err).Try("close that quote, or double it")
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		cells += len(row.cells)
		if cells > format.MaxCells {
			return nil, r.tooManyCells()
		}
		for i, cell := range row.cells {
			row.cells[i] = format.UnescapeFormula(cell)
		}
		// The parser skips empty lines. Near the top they are kept, since they can separate a title from the table.
		if row.line > nextLine && len(grid) < sampledLines {
			grid = append(grid, nil)
		}
		grid = append(grid, row.cells)
		nextLine = row.line + strings.Count(row.text, "\n") + 1
	}
	doc := &Document{Type: "csv"}
	if err := r.addGrid(ctx, doc, "", grid); err != nil {
		return nil, err
	}
	if len(doc.Tables) == 0 {
		return nil, unreadable(r.name, "has no rows").Try("download it again")
	}
	return doc, nil
}
