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
	// line is where the row begins, from 1, and text is the row as the file has it.
	line int
	text string
}

// parseRecord reads the first record of a text, and says how many bytes that took.
func parseRecord(buffer *bufio.Reader, text string, separator rune, lazyQuotes bool) ([]string, int, error) {
	buffer.Reset(strings.NewReader(text))
	parser := csv.NewReader(buffer)
	parser.Comma = separator
	parser.LazyQuotes = lazyQuotes
	parser.TrimLeadingSpace = separator != '\t'
	cells, err := parser.Read()
	return cells, int(parser.InputOffset()), err
}

// records yields a text's records, up to the first error. firstLine is the number of the text's first line in its file.
func records(text string, separator rune, firstLine int) iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		buffer := bufio.NewReaderSize(nil, 4096)
		for line := firstLine; ; {
			rest := strings.TrimLeft(text, "\n")
			line += len(text) - len(rest)
			cells, size, err := parseRecord(buffer, rest, separator, false)
			if errors.Is(err, csv.ErrBareQuote) {
				// An inch sign in a field without quotes is plain enough. Only this record is read leniently, so that an
				// unclosed quote further on does not swallow the rest of the file.
				cells, size, err = parseRecord(buffer, rest, separator, true)
			}
			if errors.Is(err, io.EOF) {
				return
			}
			if failed, ok := errors.AsType[*csv.ParseError](err); ok {
				err = fmt.Errorf("line %d: %w", line, failed.Err)
			}
			if !yield(record{cells, line, strings.TrimSuffix(rest[:size], "\n")}, err) || err != nil {
				return
			}
			line = line + strings.Count(rest[:size], "\n")
			text = rest[size:]
		}
	}
}

// separatorLine is Excel's way to name the separator. Saving such a file again may add quotes or empty cells.
var separatorLine = regexp.MustCompile(`^(?i)"?sep=([^"\n\x00\x{fffd}])"?[,;\t ]*(?:\n|$)`)

func (r *reader) readDelimited(ctx context.Context, text string) (*Document, error) {
	var separator rune
	var err error
	firstLine := 1
	if named := separatorLine.FindStringSubmatch(text); named != nil {
		separator = []rune(named[1])[0]
		text = text[len(named[0]):]
		firstLine = 2
	} else if separator, err = r.separatorOf(text); err != nil {
		return nil, err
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
			row.cells[i] = format.Restore(cell)
		}
		// An empty line can set a title apart.
		if row.line > nextLine && len(grid) < sampledLines {
			grid = append(grid, nil)
		}
		grid, nextLine = append(grid, row.cells), row.line+strings.Count(row.text, "\n")+1
	}
	read := &Document{Type: "csv"}
	if err := r.addGrid(ctx, read, "", grid); err != nil {
		return nil, err
	}
	if len(read.Tables) == 0 {
		return nil, unreadable(r.name, "has no rows").Try("download it again")
	}
	return read, nil
}
