// Package idle keeps background work out of the way of calls.
package idle

import (
	"sync"
	"time"

	"gateway/bridge/internal/panics"
)

const (
	// A script's next call comes sooner than this, and an agent's later.
	quietTime = 700 * time.Millisecond
	// patience is the longest that a host that is never quiet keeps work waiting.
	patience = 10 * time.Second
)

// Gate knows when calls are going on.
type Gate struct {
	mu    sync.Mutex
	calls int
	ended time.Time
}

// Enter records a call, until leave is called.
func (g *Gate) Enter() (leave func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.calls++
	return func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.calls, g.ended = g.calls-1, time.Now()
	}
}

func (g *Gate) untilQuiet() time.Duration {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.calls > 0 {
		return quietTime
	}
	return quietTime - time.Since(g.ended)
}

// Quiet reports whether Wait would return at once.
func (g *Gate) Quiet() bool { return g.untilQuiet() <= 0 }

// Wait returns once there has been no call for a moment, or after a while in any case.
func (g *Gate) Wait() {
	for began := time.Now(); !g.Quiet() && time.Since(began) < patience; {
		time.Sleep(g.untilQuiet())
	}
}

// Chore runs a piece of work in the background, again if it has been asked for meanwhile, and never twice at once.
type Chore struct {
	mu              sync.Mutex
	wanted, running bool
}

// Do has work run at the gate's next lull.
func (c *Chore) Do(gate *Gate, work func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.wanted = true
	if c.running {
		return
	}
	c.running = true
	go func() {
		for again := true; again; {
			gate.Wait()
			c.mu.Lock()
			c.wanted = false
			c.mu.Unlock()
			runLogged(work)
			c.mu.Lock()
			c.running, again = c.wanted, c.wanted
			c.mu.Unlock()
		}
	}()
}

func runLogged(work func()) {
	defer panics.Log("background work")
	work()
}
