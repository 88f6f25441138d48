package session

import (
	"errors"
	"io/fs"
	"log/slog"
	"maps"
	"sync"

	"gateway/libs/home"
)

const (
	countersVersion = 1
	markBlock       = 2000
	tabBlock        = 10
)

// counters keeps mark and tab numbers from being reused after a crash. Numbers are reserved on disk
// in blocks, so a new host begins above anything that the last one can have given out.
type counters struct {
	home home.Dir

	mu     sync.Mutex
	stored storedCounters
	// last holds the latest number of each counter, so that a session that was freed goes on from there.
	last map[string]int
}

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

// counter implements page.Numbers.
type counter struct {
	all   *counters
	name  string
	block int
}

func (c *counters) counter(name string, block int) *counter {
	return &counter{all: c, name: name, block: block}
}

func (c *counter) Next() int {
	c.all.mu.Lock()
	defer c.all.mu.Unlock()
	c.all.last[c.name]++
	if c.all.last[c.name] > c.all.stored.Reserved[c.name] {
		c.all.stored.Reserved[c.name] += c.block
		if err := c.all.home.WriteJSON(home.CountersFile, c.all.stored); err != nil {
			slog.Warn("mark numbers may be reused after a crash", "error", err)
		}
	}
	return c.all.last[c.name]
}

func (c *counter) Last() int {
	c.all.mu.Lock()
	defer c.all.mu.Unlock()
	return c.all.last[c.name]
}
