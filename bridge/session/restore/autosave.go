package restore

import (
	"sync"
	"time"

	"gateway/bridge/internal/panics"
)

// Autosaver calls Save at intervals for a while after each change. It has no timer in between, so an idle host does
// nothing. It is safe for concurrent use.
type Autosaver struct {
	// Save is called an Interval after each change, and then ever more rarely, until Window has passed.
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
	var savedAt time.Time
	for {
		time.Sleep(a.Interval)
		isDue, isLast := a.plan(savedAt)
		if isDue {
			savedAt = time.Now()
			a.saveOnce()
		}
		if isLast && a.stopIfQuiet() {
			return
		}
	}
}

// plan reports whether to save now, and whether Window has passed. Each save reads all of the browser's cookies, and a
// page seldom sets one long after a change. So a save is due once the time since the change has tripled.
func (a *Autosaver) plan(savedAt time.Time) (isDue, isLast bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	quietFor := time.Since(a.changedAt)
	isLast = quietFor >= a.Window
	return isLast || savedAt.Before(a.changedAt) || quietFor >= 3*savedAt.Sub(a.changedAt), isLast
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
