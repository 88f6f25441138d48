package replay

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"

	"github.com/gofrs/flock"

	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/problem"
)

const journalVersion = 1

// entry is a line of a journal. A row has one before its first step, and another after its last.
type entry struct {
	Version int               `json:"version"`
	Key     string            `json:"key"`
	Result  catalog.RowResult `json:"result"`
	Pressed bool              `json:"pressed"`
	Outputs Outputs           `json:"outputs,omitempty"`
}

// Journal is how far the run of one recipe on one data file has got.
type Journal struct {
	// earlier has the last entry for each row.
	earlier map[string]entry
	lock    *flock.Flock

	mu   sync.Mutex
	file *os.File
}

func digest(parts ...string) string {
	return fmt.Sprintf("%.12x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}

// keysOf knows each row by its values, so that the file may be sorted or mended between runs.
func keysOf(rows []Row) (keys []string) {
	seen := map[string]int{}
	for _, row := range rows {
		key := digest(row.cells...)
		seen[key]++
		keys = append(keys, fmt.Sprint(key, "-", seen[key]))
	}
	return keys
}

// OpenJournal begins a new one, or goes on with the last. A note says if it has dropped one that was unfinished.
func OpenJournal(dir home.Dir, recipePath, dataPath string, resume bool) (j *Journal, note string, err error) {
	if _, err := dir.Make("runs"); err != nil {
		return nil, "", err
	}
	path := dir.Path("runs", digest(recipePath, dataPath)+".jsonl")
	j = &Journal{earlier: map[string]entry{}, lock: flock.New(path + ".lock")}
	if got, err := j.lock.TryLock(); !got {
		return nil, "", errors.Join(err, bad("this recipe is already running on %s", dataPath).Try("wait for that run, or end it"))
	}
	data, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && resume:
		note, err = "there is no earlier run of this recipe on this file, so every row is run", nil
	case errors.Is(err, fs.ErrNotExist):
		err = nil
	case err == nil:
		err = j.read(path, data)
	}
	flags := os.O_CREATE | os.O_WRONLY | os.O_APPEND
	if !resume {
		for _, e := range j.earlier {
			if e.Result.State != catalog.Passed {
				note = "this run begins anew, where resume would have gone on with the last"
			}
		}
		j.earlier, flags, err = nil, flags|os.O_TRUNC, nil
	}
	if err == nil {
		j.file, err = os.OpenFile(path, flags, 0o600)
	}
	if err != nil {
		return nil, "", errors.Join(err, j.lock.Close())
	}
	return j, note, nil
}

func (j *Journal) read(path string, data []byte) error {
	lines := bufio.NewScanner(bytes.NewReader(data))
	for lines.Buffer(nil, len(data)+1); lines.Scan(); {
		var e entry
		// A crash may have cut a line short. The row's line before it then stands.
		if json.Unmarshal(lines.Bytes(), &e) != nil {
			continue
		} else if e.Version > journalVersion {
			return problem.New(problem.Unreadable, "%s is from a later Gateway", path).Try("use that one")
		}
		j.earlier[e.Key] = e
	}
	return lines.Err()
}

// write returns once the entry is on the disk.
func (j *Journal) write(e entry) error {
	e.Version = journalVersion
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
