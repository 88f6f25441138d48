// Package idle delays background work until no tool call is running, so that the work does not slow calls down.
package idle

import (
	"sync"
	"time"

	"gateway/bridge/internal/panics"
)

const (
	// idleDelay is how long after a call the host counts as idle. A script's next call comes sooner, and an agent's
	// later.
	idleDelay = 700 * time.Millisecond
	// maxWait is the longest that work waits on a host that is never idle.
	maxWait = 10 * time.Second
)

// Gate tracks the tool calls in progress. The zero value is ready to use, and idle.
type Gate struct {
	mu          sync.Mutex
	calls       int
	lastCallEnd time.Time
}

// Enter records the start of a call. Call leave when the call ends.
func (g *Gate) Enter() (leave func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.calls++
	return func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.calls--
		g.lastCallEnd = time.Now()
	}
}

// untilIdle returns the least time until the host can be idle. The result is not positive if the host is idle now.
func (g *Gate) untilIdle() time.Duration {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.calls > 0 {
		return idleDelay
	}
	return idleDelay - time.Since(g.lastCallEnd)
}

// Idle reports whether no call is running, and the last call ended at least idleDelay ago.
func (g *Gate) Idle() bool { return g.untilIdle() <= 0 }

// Wait blocks until the host is idle, or for about maxWait.
func (g *Gate) Wait() {
	deadline := time.Now().Add(maxWait)
	for !g.Idle() && time.Now().Before(deadline) {
		time.Sleep(g.untilIdle())
	}
}

// Job runs one kind of work in the background, never twice at once. Requests made before a run starts are merged into
// that run, and requests made during a run cause one more. The zero value is ready to use.
type Job struct {
	mu                 sync.Mutex
	requested, running bool
}

// Schedule requests a run of work when the gate is next idle. It does not block. Every call on one Job must pass the
// same work. A panic in work is logged.
func (j *Job) Schedule(gate *Gate, work func()) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.requested = true
	if !j.running {
		j.running = true
		go j.run(gate, work)
	}
}

func (j *Job) run(gate *Gate, work func()) {
	for again := true; again; {
		gate.Wait()
		j.mu.Lock()
		j.requested = false
		j.mu.Unlock()

		runLogged(work)

		j.mu.Lock()
		again = j.requested
		j.running = again
		j.mu.Unlock()
	}
}

func runLogged(work func()) {
	defer panics.Log("background work")
	work()
}
