package session

import (
	"errors"
	"io/fs"
	"log/slog"
	"maps"
	"sync"
	"sync/atomic"

	"gateway/libs/home"
)

const (
	countersVersion = 1
	// One write to disk reserves a block of this many mark numbers or tab numbers.
	markBlockSize = 2000
	tabBlockSize  = 10
)

// counters keeps mark and tab numbers from being reused after a crash. Numbers are reserved on disk in blocks, so a
// new host starts above every number that the previous host can have issued.
type counters struct {
	home home.Dir

	mu     sync.Mutex
	stored storedCounters
	// last holds the latest number of each counter, so that a session that was freed continues from there.
	last map[string]int
}

// storedCounters is the format of the counters file.
type storedCounters struct {
	Version  int            `json:"version"`
	Reserved map[string]int `json:"reserved"`
}

func loadCounters(dir home.Dir) *counters {
	c := &counters{home: dir}
	if err := dir.ReadJSON(home.CountersFile, &c.stored); err != nil && !errors.Is(err, fs.ErrNotExist) {
		slog.Warn("mark numbers start over", "error", err)
	}
	c.stored.Version = countersVersion
	if c.stored.Reserved == nil {
		c.stored.Reserved = map[string]int{}
	}
	c.last = maps.Clone(c.stored.Reserved)
	return c
}

// counter is one named sequence of numbers. It implements page.Numbers.
type counter struct {
	all       *counters
	name      string
	blockSize int
}

func (c *counters) counter(name string, blockSize int) *counter {
	return &counter{all: c, name: name, blockSize: blockSize}
}

func (c *counter) Next() int {
	all := c.all
	all.mu.Lock()
	defer all.mu.Unlock()
	all.last[c.name]++
	if all.last[c.name] > all.stored.Reserved[c.name] {
		all.stored.Reserved[c.name] += c.blockSize
		if err := all.home.WriteJSON(home.CountersFile, all.stored); err != nil {
			slog.Warn("mark numbers may be reused after a crash", "error", err)
		}
	}
	return all.last[c.name]
}

func (c *counter) Last() int {
	c.all.mu.Lock()
	defer c.all.mu.Unlock()
	return c.all.last[c.name]
}

// memoryCounter implements page.Numbers for things that cannot outlast a crash, so it writes nothing to disk.
type memoryCounter struct{ last atomic.Int64 }

func (c *memoryCounter) Next() int { return int(c.last.Add(1)) }
func (c *memoryCounter) Last() int { return int(c.last.Load()) }
