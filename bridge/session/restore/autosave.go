package restore

import (
	"sync"
	"time"

	"gateway/bridge/internal/panics"
)

// Autosaver calls Save at intervals for a while after each change. It has no timer in between, so an idle host does
// nothing. It is safe for concurrent use.
type Autosaver struct {
	// Save is called every Interval, until Window has passed since the latest change.
	Save             func()
	Interval, Window time.Duration
	// Setup is called once, in the background, before the first Save.
	Setup func()
	// Disabled reports whether a change should start no saving just now.
	Disabled func() bool

	setupOnce sync.Once

	mu        sync.Mutex
	changedAt time.Time
	running   bool
}

// NoteChange reports that the state may have changed. It does not wait.
func (a *Autosaver) NoteChange() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.changedAt = time.Now()
	if a.running || a.Disabled() {
		return
	}
	a.running = true
	go a.run()
}

func (a *Autosaver) run() {
	a.setupOnce.Do(a.Setup)
	for {
		time.Sleep(a.Interval)
		a.saveOnce()
		if a.stopIfQuiet() {
			return
		}
	}
}

func (a *Autosaver) saveOnce() {
	defer panics.Log("saving the sessions")
	a.Save()
}

// stopIfQuiet marks the autosaver as stopped if Window has passed since the latest change, and reports whether it did.
func (a *Autosaver) stopIfQuiet() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.running = time.Since(a.changedAt) < a.Window
	return !a.running
}
