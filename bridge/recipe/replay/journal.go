package replay

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/problem"
)

// A journal is a JSON Lines file in the state folder, named after the digests of the recipe's path and the data file's
// path. Its first line is a journalHeader, and each further line is a journalEntry.

const (
	journalVersion = 1
	journalsFolder = "runs"
)

type journalHeader struct {
	Version int `json:"version"`
	// Columns are the variables whose values identify a row.
	Columns []string `json:"columns"`
	// Shared has a digest of the value of each variable that is the same for all rows.
	Shared map[string]string `json:"shared"`
}

// journalEntry is the state of one row. It is written before the row's first step, and again after its last.
type journalEntry struct {
	// Key identifies the row; see rowKeys.
	Key              string            `json:"key"`
	Result           catalog.RowResult `json:"result"`
	MayHaveSubmitted bool              `json:"pressed"`
	Outputs          Outputs           `json:"outputs,omitempty"`
}

// journalContent is what a journal's file contains when a batch begins.
type journalContent struct {
	header journalHeader
	// earlier has the last entry of each row from earlier runs, by key.
	earlier map[string]journalEntry
	text    []byte
}

// Journal records on disk how far a batch has got. It is safe for concurrent use.
type Journal struct {
	journalContent
	// lock keeps other batches, also those of other hosts, from using the same journal.
	lock *flock.Flock

	mu   sync.Mutex
	file *os.File
}

// OpenJournal opens the journal for running a recipe on a data file. If resume is true, it continues the last journal,
// and otherwise it replaces it. The note, unless it is "", tells the user of an outcome that they may not expect.
func OpenJournal(dir home.Dir, recipePath string, data *Data, resume bool) (_ *Journal, note string, err error) {
	if _, err := dir.Make(journalsFolder); err != nil {
		return nil, "", err
	}
	path := dir.Path(journalsFolder, digest(recipePath)+"-"+digest(data.Path)+".jsonl")
	journal := &Journal{lock: flock.New(path + ".lock")}
	if locked, err := journal.lock.TryLock(); !locked {
		busy := badRequest("this recipe is already running on %s", data.Path).Try("wait for that run, or end it")
		return nil, "", errors.Join(err, busy)
	}

	if resume {
		journal.journalContent, note, err = resumedContent(dir, path, recipePath, data)
	} else {
		journal.journalContent = newContent(data)
		if last, _ := readJournal(path); last.hasUnfinishedRows() { // A missing or damaged journal has no rows.
			note = "this run begins anew, where resume would have gone on with the last"
		}
	}
	if err == nil {
		err = journal.createFile(path)
	}
	if err != nil {
		return nil, "", errors.Join(err, journal.lock.Close())
	}
	return journal, note, nil
}

// createFile writes the journal's initial content to path, and opens the file for appending.
func (j *Journal) createFile(path string) (err error) {
	if err := home.WriteFile(path, j.text); err != nil {
		return err
	}
	j.file, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0o600)
	return err
}

// append adds an entry, and returns once it is on disk.
func (j *Journal) append(entry journalEntry) error {
	line, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	// The line break comes first, so that it also ends a line that a crash has truncated.
	if _, err := j.file.Write(append([]byte("\n"), line...)); err != nil {
		return err
	}
	return j.file.Sync()
}

// Close closes the file and releases its lock.
func (j *Journal) Close() error { return errors.Join(j.file.Close(), j.lock.Close()) }

func newContent(data *Data) journalContent {
	header := journalHeader{Version: journalVersion, Columns: data.Columns, Shared: map[string]string{}}
	for name, value := range data.Shared {
		header.Shared[name] = digest(value)
	}
	text, _ := json.Marshal(header) // Strings always encode.
	return journalContent{header: header, text: text}
}

// resumedContent returns the content with which a resumed batch begins: that of the journal at path, or else that of a
// journal for the same rows under another file name, or else a new one.
func resumedContent(dir home.Dir, path, recipePath string, data *Data) (_ journalContent, note string, _ error) {
	content, err := readJournal(path)
	if errors.Is(err, fs.ErrNotExist) {
		var found bool
		content, found = findJournalByRows(dir, recipePath, data.Rows)
		if !found {
			return newContent(data), "there is no earlier run of this recipe on these rows, so every row is run", nil
		}
		note = "this goes on with a run on another file, which had some of these rows"
	} else if err != nil {
		return journalContent{}, "", err
	}
	return content, note, content.header.checkShared(data.Shared)
}

// findJournalByRows returns the recipe's latest journal that has any of rows. There is one if the data file has been
// copied or renamed.
func findJournalByRows(dir home.Dir, recipePath string, rows []Row) (latest journalContent, found bool) {
	names, _ := fs.Glob(os.DirFS(dir.Path(journalsFolder)), digest(recipePath)+"-*.jsonl") // The pattern is valid.
	var latestTime time.Time
	for _, name := range names {
		path := dir.Path(journalsFolder, name)
		info, err := os.Stat(path)
		if err != nil || !info.ModTime().After(latestTime) {
			continue
		}
		if content, err := readJournal(path); err == nil && content.hasAnyOf(rows) {
			latest, found = content, true
			latestTime = info.ModTime()
		}
	}
	return latest, found
}

func readJournal(path string) (journalContent, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return journalContent{}, err
	}
	content := journalContent{text: text, earlier: map[string]journalEntry{}}
	firstLine, entryLines, _ := bytes.Cut(text, []byte("\n"))
	if json.Unmarshal(firstLine, &content.header) != nil || content.header.Version != journalVersion {
		return journalContent{}, problem.New(problem.Unreadable, "%s is damaged, or from a later Gateway", path).
			Try("leave out --resume to run every row again")
	}
	for line := range bytes.Lines(entryLines) {
		// A crash may have truncated a line. The row's previous entry then stands.
		var entry journalEntry
		if json.Unmarshal(line, &entry) == nil {
			content.earlier[entry.Key] = entry
		}
	}
	return content, nil
}

func (c journalContent) hasUnfinishedRows() bool {
	for _, entry := range c.earlier {
		if entry.Result.State != catalog.Passed {
			return true
		}
	}
	return false
}

func (c journalContent) hasAnyOf(rows []Row) bool {
	return slices.ContainsFunc(c.header.rowKeys(rows), func(key string) bool { return c.earlier[key].Key != "" })
}

// rowKeys returns the key of each row. A key comes from the row's values and not from its position, so the file may be
// sorted, corrected or given more columns between runs. Rows with equal values are told apart by a count.
func (h journalHeader) rowKeys(rows []Row) (keys []string) {
	occurrences := map[string]int{}
	for _, row := range rows {
		var parts []string
		for _, column := range h.Columns {
			parts = append(parts, column, row.Vars[column])
		}
		rowDigest := digest(parts...)
		occurrences[rowDigest]++
		keys = append(keys, fmt.Sprint(rowDigest, "-", occurrences[rowDigest]))
	}
	return keys
}

// checkShared refuses to resume with other shared values than the journal's, because the earlier results would then be
// reported for values that were never entered.
func (h journalHeader) checkShared(shared Vars) error {
	for name, value := range shared {
		earlierDigest, wasShared := h.Shared[name]
		hasChanged := wasShared && earlierDigest != digest(value)
		if hasChanged || slices.Contains(h.Columns, name) {
			return badRequest("the earlier run had another value for %s", name).
				Try("give the same value, or leave out --resume to run every row again")
		}
	}
	return nil
}

// digest returns a short hash of some texts.
func digest(parts ...string) string {
	return fmt.Sprintf("%.12x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}
