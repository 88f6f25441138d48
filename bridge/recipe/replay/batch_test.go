package replay

import (
	"context"
	"io"
	"log"
	"os"
	"slices"
	"strings"
	"testing"

	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/problem"
)

// batchTest runs batches in one state folder. A row is only a name, which decides how its run ends; see runRow.
type batchTest struct {
	*testing.T
	dir home.Dir
	// The next batch uses these settings.
	path          string
	shared        Vars
	resume, retry bool

	// ran has the rows that the last batch has run.
	ran []string
}

func newBatchTest(t *testing.T) *batchTest {
	return &batchTest{T: t, dir: home.Dir(t.TempDir()), path: "rows.csv"}
}

func (b *batchTest) runRow(_ context.Context, vars Vars, _ catalog.RowResult) (*Run, *catalog.Stop, error) {
	name := vars["name"]
	b.ran = append(b.ran, name)
	switch name {
	case "fails-early":
		return &Run{}, nil, problem.New(problem.NoTarget, "no field")
	case "fails-late":
		return &Run{MayHaveSubmitted: true}, nil, problem.New(problem.Unmet, "no receipt")
	case "loses-node":
		return &Run{MayHaveSubmitted: true}, nil, problem.New(problem.NodeLost, "gone")
	case "no-browser":
		return &Run{}, nil, problem.New(problem.NoBrowser, "cannot start")
	case "panics":
		panic("out of range")
	}
	return &Run{MayHaveSubmitted: true, Outputs: Outputs{{Name: "id", Value: []byte(`"` + name + `-id"`)}}}, nil, nil
}

func (b *batchTest) data(names ...string) *Data {
	data := &Data{Path: b.path, Columns: []string{"name"}, Shared: b.shared}
	for _, name := range names {
		data.Rows = append(data.Rows, Row{Vars: Vars{"name": name}, Label: name})
	}
	return data
}

// run runs a batch, and checks which rows it has run and its summary.
func (b *batchTest) run(rows, wantRan, wantSummary string) (*Batch, error) {
	b.Helper()
	data := b.data(strings.Fields(rows)...)
	journal, _, err := OpenJournal(b.dir, "r.yaml", data, b.resume)
	if err != nil {
		b.Fatal(err)
	}
	defer journal.Close()
	batch := &Batch{
		Rows:     data.Rows,
		Journal:  journal,
		Retry:    b.retry,
		Run:      b.runRow,
		Progress: func(string) {},
		Redact:   strings.Clone,
	}
	b.ran = nil
	err = batch.Do(b.Context())
	if !slices.Equal(b.ran, strings.Fields(wantRan)) || batch.Summary() != wantSummary {
		b.Errorf("ran %q with %q, want %q with %q", b.ran, batch.Summary(), wantRan, wantSummary)
	}
	return batch, err
}

func TestResumeNeverRepeatsARowThatMayHaveSubmitted(t *testing.T) {
	b := newBatchTest(t)
	const rows = "Ada fails-early fails-late loses-node"
	const summary = "1 of 4 rows ok, 2 failed, 1 cut short"
	if _, err := b.run(rows, rows, summary); codeOf(err) != problem.RowsFailed {
		t.Errorf("got %v, want ROWS_FAILED", err)
	}
	b.resume = true
	_, _ = b.run(rows, "fails-early", summary)
	b.retry = true
	_, _ = b.run(rows, "fails-early fails-late loses-node", summary)
}

func TestResumeKnowsRowsByTheirValues(t *testing.T) {
	b := newBatchTest(t)
	_, _ = b.run("Ada Bo", "Ada Bo", "2 of 2 rows ok")
	b.resume = true
	b.path = "renamed.csv"
	batch, err := b.run("Cy Bo Bo", "Cy Bo", "3 of 3 rows ok")
	const want = "row,id\n1,Cy-id\n2,Bo-id\n3,Bo-id"
	if got := batch.Outputs.Write("csv", ""); err != nil || got != want {
		t.Errorf("outputs = %q, %v; want %q", got, err, want)
	}
	if !batch.Results[1].Earlier || batch.Results[2].Earlier {
		t.Errorf("results = %+v, want only the second from the earlier run", batch.Results)
	}
	b.resume = false
	_, _ = b.run("Cy", "Cy", "1 of 1 row ok")
}

func TestABatchStopsWithoutABrowser(t *testing.T) {
	_, err := newBatchTest(t).run("Ada no-browser Cy", "Ada no-browser", "1 of 3 rows ok, 2 not run")
	if codeOf(err) != problem.NoBrowser {
		t.Errorf("got %v, want NO_BROWSER", err)
	}
}

func TestAPanicCutsOnlyItsRowShort(t *testing.T) {
	log.SetOutput(io.Discard)
	defer log.SetOutput(os.Stderr)
	b := newBatchTest(t)
	const rows, summary = "Ada panics Cy", "2 of 3 rows ok, 1 cut short"
	batch, _ := b.run(rows, rows, summary)
	if got := batch.Results[1].Error; !strings.Contains(got, "out of range") {
		t.Errorf("the row's error is %q, want the panic's value in it", got)
	}
	b.resume = true
	_, _ = b.run(rows, "", summary)
}

func (b *batchTest) journalPath() string {
	return b.dir.Path(journalsFolder, digest("r.yaml")+"-"+digest(b.path)+".jsonl")
}

func TestARowWhoseLastEntryWasTruncatedIsCutShort(t *testing.T) {
	b := newBatchTest(t)
	_, _ = b.run("Ada", "Ada", "1 of 1 row ok")
	text, err := os.ReadFile(b.journalPath())
	if err == nil {
		err = os.WriteFile(b.journalPath(), text[:len(text)-5], 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	b.resume = true
	_, _ = b.run("Ada Bo", "Bo", "1 of 2 rows ok, 1 cut short")
	_, _ = b.run("Ada Bo", "", "1 of 2 rows ok, 1 cut short")
}

func TestJournalsThatCannotBeResumed(t *testing.T) {
	b := newBatchTest(t)
	b.shared = Vars{"city": "Oslo"}
	_, _ = b.run("Ada", "Ada", "1 of 1 row ok")
	resume := func() error {
		journal, _, err := OpenJournal(b.dir, "r.yaml", b.data("Ada"), true)
		if err == nil {
			t.Cleanup(func() { _ = journal.Close() })
		}
		return err
	}
	b.shared = Vars{"city": "Rome"}
	wantError(t, "another shared value", resume(), "another value for city")
	b.shared = Vars{"city": "Oslo"}
	wantError(t, "the same shared value", resume(), "")
	wantError(t, "journal in use", resume(), "already running")

	b.path = "damaged.csv"
	if err := os.WriteFile(b.journalPath(), []byte("{"), 0o600); err != nil {
		t.Fatal(err)
	}
	wantError(t, "damaged header", resume(), "is damaged")

	// Starting afresh here would submit the rows again.
	b.path = "unreadable.csv"
	if err := os.Mkdir(b.journalPath(), 0o700); err != nil {
		t.Fatal(err)
	}
	_, _, err := resumedContent(b.dir, b.journalPath(), "r.yaml", b.data("Ada"))
	wantError(t, "journal that cannot be read", err, b.journalPath())
}
