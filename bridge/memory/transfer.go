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
	"gateway/libs/problem"
)

// record is a line of JSON Lines.
type record struct {
	URL   string   `json:"url"`
	Title string   `json:"title"`
	Text  string   `json:"text"`
	Kind  string   `json:"kind,omitempty"`
	Tags  []string `json:"tags,omitempty"`
	// Origin is given where the URL does not say it.
	Origin    string          `json:"origin,omitempty"`
	VisitedAt json.RawMessage `json:"visitedAt,omitempty"`
}

var kinds = []string{
	catalog.PageKind,
	catalog.DownloadKind,
	catalog.CrawlKind,
	catalog.ResearchKind,
	catalog.BookmarkKind,
	catalog.ScriptKind,
}

func parseLine(line string) (Entry, error) {
	var r record
	err := json.Unmarshal([]byte(line), &r)
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mistyped.Field != "" {
		return Entry{}, fmt.Errorf("%s cannot be a JSON %s", mistyped.Field, mistyped.Value)
	} else if ok {
		return Entry{}, errors.New("it is not a JSON object")
	} else if err != nil {
		return Entry{}, fmt.Errorf("it is not JSON with an object on each line: %w", err)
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
	if slices.Contains(kinds, r.Kind) {
		entry.Kind = r.Kind
	}
	at, err := Moment("visitedAt", strings.TrimPrefix(strings.Trim(string(r.VisitedAt), `"`), "null"))
	switch {
	case err != nil:
		return entry, fmt.Errorf(
			"visitedAt cannot be %.40s: write it as 2031-03-14T09:00:00Z, as a date, or in milliseconds since 1970",
			r.VisitedAt,
		)
	case entry.URL == "":
		return entry, errors.New("it has no url")
	case len(entry.URL) > longestNotes:
		return entry, fmt.Errorf("its url is over the limit of %d bytes", longestNotes)
	case strings.TrimSpace(r.Title+r.Text) == "":
		return entry, errors.New("it has neither title nor text")
	case len(r.Text) > LargestText:
		return entry, fmt.Errorf("its text is over the limit of %d MiB", LargestText>>20)
	case at != 0:
		entry.At = time.UnixMilli(at)
	}
	return entry, nil
}

// Import stores the good ones of some lines, and names the others.
func (m *Memory) Import(who policy.Caller, args catalog.MemoryAddArgs) (*catalog.MemoryAdded, error) {
	if err := m.Admit(who, ""); err != nil {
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
			err = m.Admit(who, cmp.Or(entry.From, entry.URL))
		}
		if err != nil {
			result.Refused = append(
				result.Refused,
				catalog.BadLine{Line: args.First + i, Why: problem.From(err).Message},
			)
		} else {
			entries = append(entries, entry)
		}
	}
	if err := m.Add(entries...); err != nil {
		return nil, err
	}
	result.Added = len(entries)
	return result, nil
}

// Export writes every page, oldest first, as jsonl or parquet, and counts them.
func (m *Memory) Export(ctx context.Context, format string, out io.Writer) (count int, err error) {
	m.drain()
	var pages []store.Page
	if err := m.use(
		func(s *store.Store) (err error) { pages, err = s.Pages(store.Filter{}, 0); return err },
	); err != nil {
		return 0, err
	}
	write, finish := map[string]func(io.Writer) (pageWriter, func() error){"jsonl": asLines, "parquet": asParquet}[format](
		out,
	)
	for _, page := range slices.Backward(pages) {
		var passages []store.Passage
		err := m.use(func(s *store.Store) (err error) { passages, err = s.PassagesOf(page.ID); return err })
		// A secret may have been stored since.
		for i := range passages {
			passages[i].Text = m.clean(passages[i].Text)
		}
		page.URL, page.Title = m.clean(page.URL), m.clean(page.Title)
		if len(passages) > 0 && err == nil {
			count, err = count+1, write(page, passages)
		}
		err = cmp.Or(err, ctx.Err())
		if err != nil {
			return 0, err
		}
	}
	return count, finish()
}

type pageWriter func(store.Page, []store.Passage) error

func asLines(out io.Writer) (pageWriter, func() error) {
	buffered := bufio.NewWriter(out)
	encoder := json.NewEncoder(buffered)
	encoder.SetEscapeHTML(false)
	return func(page store.Page, passages []store.Passage) error {
		r := record{
			URL:       page.URL,
			Title:     page.Title,
			Text:      joined(passages),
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

// row is a passage, with the column names that LanceDB looks for.
type row struct {
	URL       string    `parquet:"url"`
	Title     string    `parquet:"title"`
	Domain    string    `parquet:"domain"`
	Kind      string    `parquet:"kind"`
	VisitedAt time.Time `parquet:"visited_at,timestamp(millisecond)"`
	Place     int32     `parquet:"chunk_index"`
	Text      string    `parquet:"text"`
	Vector    []float32 `parquet:"vector,list,optional"`
}

func asParquet(out io.Writer) (pageWriter, func() error) {
	writer := parquet.NewGenericWriter[row](out, parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(4096))
	return func(page store.Page, passages []store.Passage) error {
		rows := make([]row, len(passages))
		for i, passage := range passages {
			rows[i] = row{
				page.URL,
				page.Title,
				describe(page).Domain,
				page.Kind,
				time.UnixMilli(page.At),
				int32(i),
				passage.Text,
				passage.Vector,
			}
		}
		_, err := writer.Write(rows)
		return err
	}, writer.Close
}
