package replay

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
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

const journalVersion = 1

// entry is a line of a journal. A row has one before its first step, and another after its last.
type entry struct {
	Key     string            `json:"key"`
	Result  catalog.RowResult `json:"result"`
	Pressed bool              `json:"pressed"`
	Outputs Outputs           `json:"outputs,omitempty"`
}

// heading is a journal's first line. It says what its rows are known by, and has a digest of each value that they share.
type heading struct {
	Version int               `json:"version"`
	Columns []string          `json:"columns"`
	Shared  map[string]string `json:"shared"`
}

// Journal is how far the run of one recipe on one data file has got.
type Journal struct {
	heading
	// earlier has the last entry for each row.
	earlier map[string]entry
	lock    *flock.Flock

	mu   sync.Mutex
	file *os.File
}

func digest(parts ...string) string {
	return fmt.Sprintf("%.12x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}

// keysOf knows each row by its values, so that the file may be sorted, mended or given more columns between runs.
func (j *Journal) keysOf(rows []Row) (keys []string) {
	seen := map[string]int{}
	for _, row := range rows {
		var cells []string
		for _, column := range j.Columns {
			cells = append(cells, column, row.Vars[column])
		}
		key := digest(cells...)
		seen[key]++
		keys = append(keys, fmt.Sprint(key, "-", seen[key]))
	}
	return keys
}

// OpenJournal begins a new one, or goes on with the last. A note says what the caller may not expect of that.
func OpenJournal(dir home.Dir, recipePath string, data *Data, resume bool) (j *Journal, note string, err error) {
	if _, err := dir.Make("runs"); err != nil {
		return nil, "", err
	}
	path := dir.Path("runs", digest(recipePath)+"-"+digest(data.Path)+".jsonl")
	j = &Journal{lock: flock.New(path + ".lock")}
	if got, err := j.lock.TryLock(); !got {
		return nil, "", errors.Join(
			err,
			bad("this recipe is already running on %s", data.Path).Try("wait for that run, or end it"),
		)
	}
	text, err := j.read(path)
	if resume && errors.Is(err, fs.ErrNotExist) {
		note = "there is no earlier run of this recipe on these rows, so every row is run"
		text, err = j.readMoved(dir, recipePath, data)
		if text != nil {
			note = "this goes on with a run on another file, which had some of these rows"
		}
	}
	if resume && text != nil {
		err = cmp.Or(err, j.agrees(data))
	} else {
		if !resume &&
			slices.ContainsFunc(
				slices.Collect(maps.Values(j.earlier)),
				func(e entry) bool { return e.Result.State != catalog.Passed },
			) {
			note = "this run begins anew, where resume would have gone on with the last"
		}
		j.heading = heading{journalVersion, data.Columns, map[string]string{}}
		j.earlier = nil
		for name, value := range data.Shared {
			j.Shared[name] = digest(value)
		}
		text, err = json.Marshal(j.heading)
	}
	if err == nil {
		err = home.WriteFile(path, text)
	}
	if err == nil {
		j.file, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0o600)
	}
	if err != nil {
		return nil, "", errors.Join(err, j.lock.Close())
	}
	return j, note, nil
}

// readMoved reads the latest journal of the recipe that has one of the rows, as it has if the file was copied or renamed.
func (j *Journal) readMoved(dir home.Dir, recipePath string, data *Data) (text []byte, err error) {
	names, err := fs.Glob(os.DirFS(dir.Path("runs")), digest(recipePath)+"-*.jsonl")
	var latest time.Time
	for _, name := range names {
		var other Journal
		info, absent := os.Stat(dir.Path("runs", name))
		own, unread := other.read(dir.Path("runs", name))
		if absent == nil && unread == nil && info.ModTime().After(latest) &&
			slices.ContainsFunc(
				other.keysOf(data.Rows),
				func(key string) bool { return other.earlier[key].Key != "" },
			) {
			latest = info.ModTime()
			text = own
			j.heading = other.heading
			j.earlier = other.earlier
		}
	}
	return text, err
}

// agrees refuses to go on where the earlier results would pass for those of other values.
func (j *Journal) agrees(data *Data) error {
	for name, value := range data.Shared {
		if was, known := j.Shared[name]; known && was != digest(value) || slices.Contains(j.Columns, name) {
			return bad(
				"the earlier run had another value for %s",
				name,
			).Try("give it as it was, or leave out --resume to run every row anew")
		}
	}
	return nil
}

func (j *Journal) read(path string) ([]byte, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	first, rest, _ := bytes.Cut(text, []byte("\n"))
	if json.Unmarshal(first, &j.heading) != nil || j.Version != journalVersion {
		return text, problem.New(problem.Unreadable, "%s is damaged, or from a later Gateway", path).
			Try("leave out --resume to run every row anew")
	}
	j.earlier = map[string]entry{}
	for line := range bytes.Lines(rest) {
		// A crash may have cut a line short. The row's line before it then stands.
		if e := (entry{}); json.Unmarshal(line, &e) == nil {
			j.earlier[e.Key] = e
		}
	}
	return text, nil
}

// write returns once the entry is on the disk.
func (j *Journal) write(e entry) error {
	line, err := json.Marshal(e)
	if err != nil {
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	// The break comes first, to end any line that was cut short.
	if _, err := j.file.Write(append([]byte("\n"), line...)); err != nil {
		return err
	}
	return j.file.Sync()
}

// Close lets another run have it.
func (j *Journal) Close() error { return errors.Join(j.file.Close(), j.lock.Close()) }
