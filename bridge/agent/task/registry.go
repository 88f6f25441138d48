package task

import (
	"crypto/rand"
	"slices"
	"strings"
	"sync"

	"gateway/bridge/security/policy"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// Registry holds all tasks. The zero value is ready to use, and is safe for concurrent use.
type Registry struct {
	mu    sync.Mutex
	tasks []*Task
}

// checkCapacity returns an error if no more tasks may run. The registry must be locked.
func (r *Registry) checkCapacity() error {
	running := 0
	for _, t := range r.tasks {
		if t.running() {
			running++
		}
	}
	if running >= maxRunning {
		return problem.New(problem.Busy, "%d tasks are running, which is the limit", maxRunning).
			Try("wait for one to end, or halt one with browser_stop")
	}
	return nil
}

// Start begins a new task in the background. It calls open for the task's session only if there is room for the task.
func (r *Registry) Start(owner policy.Caller, title string, message Message, open func() Session) (*Task, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.checkCapacity(); err != nil {
		return nil, err
	}
	// Remove the task that has been idle longest. That needs the lock, so it runs in another goroutine.
	if len(r.tasks) >= maxTasks {
		idle := slices.DeleteFunc(slices.Clone(r.tasks), (*Task).running)
		oldest := slices.MinFunc(idle, func(a, b *Task) int { return a.idleSince.Compare(b.idleSince) })
		go oldest.expire(oldest.idleSince)
	}
	t := &Task{Session: open(), registry: r, owner: owner, changed: make(chan struct{})}
	t.state = catalog.Task{ID: strings.ToLower(rand.Text()[:idLength]), Task: title, Session: t.Session.Name()}
	r.tasks = append(r.tasks, t)
	t.enqueue(message)
	return t, nil
}

// List returns a caller's tasks, the oldest first.
func (r *Registry) List(owner policy.Caller) []*Task {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.tasks), func(t *Task) bool { return t.owner != owner })
}

// Find returns one of a caller's tasks. Another caller's task gives the same error as one that does not exist.
func (r *Registry) Find(owner policy.Caller, id string) (*Task, error) {
	for _, t := range r.List(owner) {
		if t.State().ID == id {
			return t, nil
		}
	}
	return nil, errUnknown
}

// HasTasks reports whether there is any task, running or idle.
func (r *Registry) HasTasks() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.tasks) > 0
}

// Close removes every task.
func (r *Registry) Close() {
	r.mu.Lock()
	all := slices.Clone(r.tasks)
	r.mu.Unlock()
	var closing sync.WaitGroup
	for _, t := range all {
		closing.Go(t.Remove)
	}
	closing.Wait()
}
