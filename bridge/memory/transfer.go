package memory

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"

	"gateway/bridge/memory/store"
	"gateway/bridge/security/policy"
	"gateway/libs/catalog"
	"gateway/libs/jsonlines"
	"gateway/libs/problem"
)

// This file imports pages from JSON Lines, and exports the memory as JSON Lines or Parquet.

// record is a page as a line of JSON Lines, for Import and Export.
type record struct {
	URL   string   `json:"url"`
	Title string   `json:"title"`
	Text  string   `json:"text"`
	Kind  string   `json:"kind,omitempty"`
	Tags  []string `json:"tags,omitempty"`
	// Origin is set if the URL does not show the page's origin.
	Origin    string          `json:"origin,omitempty"`
	VisitedAt json.RawMessage `json:"visitedAt,omitempty"`
}

const maxURLBytes = 20_000

// importedKinds lists the kinds that Import preserves. Any other kind becomes catalog.AddedKind.
var importedKinds = []string{
	catalog.PageKind,
	catalog.DownloadKind,
	catalog.CrawlKind,
	catalog.ResearchKind,
	catalog.BookmarkKind,
	catalog.ScriptKind,
}

// parseLine converts a line of JSON Lines to an entry. Its errors are worded to follow the line's number.
func parseLine(line string) (Entry, error) {
	var r record
	if err := jsonlines.Unmarshal(line, &r); err != nil {
		return Entry{}, err
	}
	entry := Entry{
		URL:      strings.TrimSpace(r.URL),
		Title:    r.Title,
		Text:     r.Text,
		Kind:     catalog.AddedKind,
		Tags:     r.Tags,
		From:     r.Origin,
		Verbatim: true,
	}
	if slices.Contains(importedKinds, r.Kind) {
		entry.Kind = r.Kind
	}
	// visitedAt may be a string, a number or null.
	visitedAt := strings.TrimPrefix(strings.Trim(string(r.VisitedAt), `"`), "null")
	at, err := ParseTime("visitedAt", visitedAt)
	switch {
	case err != nil:
		return entry, fmt.Errorf(
			"visitedAt cannot be %.40s: write it as 2031-03-14T09:00:00Z, as a date, or in milliseconds since 1970",
			r.VisitedAt,
		)
	case entry.URL == "":
		return entry, errors.New("it has no url")
	case len(entry.URL) > maxURLBytes:
		return entry, fmt.Errorf("its url is over the limit of %d bytes", maxURLBytes)
	case strings.TrimSpace(r.Title+r.Text) == "":
		return entry, errors.New("it has neither title nor text")
	case len(r.Text) > maxTextBytes:
		return entry, fmt.Errorf("its text is over the limit of %d MiB", maxTextBytes>>20)
	case at != 0:
		entry.At = time.UnixMilli(at)
	}
	return entry, nil
}

// Import stores the valid lines of some JSON Lines, and reports each refused line with the reason.
func (m *Memory) Import(caller policy.Caller, args catalog.MemoryAddArgs) (*catalog.MemoryAdded, error) {
	if err := m.CheckStorable(caller, ""); err != nil {
		return nil, err
	}
	result := &catalog.MemoryAdded{Refused: []catalog.BadLine{}}
	var entries []Entry
	for i, line := range args.Lines {
		if strings.TrimSpace(line) == "" {
			continue
		}
		entry, err := parseLine(line)
		if err == nil {
			err = m.CheckStorable(caller, cmp.Or(entry.From, entry.URL))
		}
		if err != nil {
			refused := catalog.BadLine{Line: args.First + i, Why: problem.From(err).Message}
			result.Refused = append(result.Refused, refused)
			continue
		}
		entries = append(entries, entry)
	}
	if err := m.Add(entries...); err != nil {
		return nil, err
	}
	result.Added = len(entries)
	return result, nil
}

// Export writes every page to out, oldest first, and returns the number of pages. format is "jsonl" or "parquet".
func (m *Memory) Export(ctx context.Context, format string, out io.Writer) (count int, err error) {
	m.drain()
	var pages []store.Page
	err = m.withStore(func(s *store.Store) (err error) {
		pages, err = s.Pages(store.Filter{}, 0)
		return err
	})
	if err != nil {
		return 0, err
	}
	newWriter := newJSONLinesWriter
	if format == "parquet" {
		newWriter = newParquetWriter
	}
	write, finish := newWriter(out)
	for _, page := range slices.Backward(pages) {
		// Everything is redacted again, since a secret may have been added after the page was stored.
		page.URL = m.redact(page.URL)
		page.Title = m.redact(page.Title)
		for i, tag := range page.Tags {
			page.Tags[i] = m.redact(tag)
		}
		passages, err := m.redactedPassages(page.ID)
		if err != nil {
			return 0, err
		}
		// A page that has been deleted during the export has no passages.
		if len(passages) > 0 {
			if err := write(page, passages); err != nil {
				return 0, err
			}
			count++
		}
		if err := ctx.Err(); err != nil {
			return 0, err
		}
	}
	return count, finish()
}

// redactedPassages returns a page's passages without secrets. If a secret spans two passages, the page becomes a single
// passage, which has no vector.
func (m *Memory) redactedPassages(pageID int64) (passages []store.Passage, err error) {
	err = m.withStore(func(s *store.Store) (err error) {
		passages, err = s.PassagesOf(pageID)
		return err
	})
	for i := range passages {
		passages[i].Text = m.redact(passages[i].Text)
	}
	whole := joinPassages(passages)
	if redacted := m.redact(whole); redacted != whole {
		return []store.Passage{{Text: redacted}}, err
	}
	return passages, err
}

// pageWriter writes one page of an export.
type pageWriter func(store.Page, []store.Passage) error

// newJSONLinesWriter returns a writer of one record for each page. finish flushes the output.
func newJSONLinesWriter(out io.Writer) (write pageWriter, finish func() error) {
	buffered := bufio.NewWriter(out)
	encoder := json.NewEncoder(buffered)
	encoder.SetEscapeHTML(false)
	return func(page store.Page, passages []store.Passage) error {
		r := record{
			URL:       page.URL,
			Title:     page.Title,
			Text:      joinPassages(passages),
			Kind:      page.Kind,
			Tags:      page.Tags,
			VisitedAt: fmt.Append(nil, page.At),
		}
		if !strings.HasPrefix(page.URL, page.Origin) {
			r.Origin = page.Origin
		}
		return encoder.Encode(r)
	}, buffered.Flush
}

// row is a passage in a Parquet export. The column names are those that LanceDB expects.
type row struct {
	URL       string    `parquet:"url"`
	Title     string    `parquet:"title"`
	Domain    string    `parquet:"domain"`
	Kind      string    `parquet:"kind"`
	VisitedAt time.Time `parquet:"visited_at,timestamp(millisecond)"`
	Position  int32     `parquet:"chunk_index"`
	Text      string    `parquet:"text"`
	Vector    []float32 `parquet:"vector,list,optional"`
}

// newParquetWriter returns a writer of one row for each passage. finish completes the file.
func newParquetWriter(out io.Writer) (write pageWriter, finish func() error) {
	compression := parquet.Compression(&parquet.Snappy)
	writer := parquet.NewGenericWriter[row](out, compression, parquet.MaxRowsPerRowGroup(4096))
	return func(page store.Page, passages []store.Passage) error {
		rows := make([]row, len(passages))
		for i, passage := range passages {
			rows[i] = row{
				URL:       page.URL,
				Title:     page.Title,
				Domain:    describe(page).Domain,
				Kind:      page.Kind,
				VisitedAt: time.UnixMilli(page.At),
				Position:  int32(i),
				Text:      passage.Text,
				Vector:    passage.Vector,
			}
		}
		_, err := writer.Write(rows)
		return err
	}, writer.Close
}
