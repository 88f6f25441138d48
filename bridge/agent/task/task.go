// Package task lets a language model carry out whole tasks with Gateway's tools. Each task has a session of its own and
// runs in the background. Its owner can wait for it, stop it, or send it another message, even after it has finished.
package task

import (
	"context"
	"slices"
	"time"

	"gateway/bridge/model/llm"
	"gateway/bridge/security/policy"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	// maxRunning limits the tasks that run at once, for all callers together.
	maxRunning = 5
	// maxTasks limits all tasks, running or not, since each keeps a window open. Beyond it, the task that has been idle
	// longest is removed.
	maxTasks       = 20
	maxRecentSteps = 5
	idLength       = 8
)

// Session is the browser session that a task works in.
type Session interface {
	// Name returns the session's name.
	Name() string
	// Call runs a tool within the person's limits. Secrets are redacted from the result.
	Call(ctx context.Context, tool *catalog.Entry, args []byte) catalog.Result
	// Report adds an entry about the task to the timeline that the person sees.
	Report(summary, detail string)
	// Close closes the session's window.
	Close()
}

// Model returns a language model's next turn in a conversation.
type Model func(context.Context, llm.Request) (llm.Reply, error)

// Message is an instruction to a task, with the model and the budgets to use from then on.
type Message struct {
	Text string
	// URL, if set, is opened before the model is asked.
	URL    string
	Model  Model
	Limits policy.Tasks
}

// Task is one conversation with a model, and the session that the model works in.
type Task struct {
	Session Session

	registry *Registry
	owner    policy.Caller
	// turns is the conversation. Only the goroutine in run uses it, so it needs no lock.
	turns []*llm.Turn
	// service is the model that has the conversation. It too is used only by run.
	service policy.Service

	// registry.mu guards the remaining fields.

	state   catalog.Task
	failure error
	// inbox has the messages that the model has not seen yet.
	inbox []Message
	// cancel interrupts the current run.
	cancel context.CancelCauseFunc
	// changed is closed and replaced at each update, to wake Await.
	changed chan struct{}
	// ended is closed when the current run returns.
	ended     chan struct{}
	idleSince time.Time
	// expiry removes the task after it has been idle for too long.
	expiry *time.Timer
}

// update calls do with the registry locked, and then wakes the callers of Await.
func (t *Task) update(do func()) {
	t.registry.mu.Lock()
	defer t.registry.mu.Unlock()
	do()
	close(t.changed)
	t.changed = make(chan struct{})
}

// running reports whether the task is running. The registry must be locked.
func (t *Task) running() bool { return t.state.State == catalog.TaskRunning }

// enqueue adds a message to the inbox, and starts a run unless the task is running. The registry must be locked.
func (t *Task) enqueue(message Message) {
	t.inbox = append(t.inbox, message)
	if t.running() {
		return
	}
	if t.expiry != nil {
		t.expiry.Stop()
	}
	var ctx context.Context
	ctx, t.cancel = context.WithCancelCause(context.Background())
	t.state.State = catalog.TaskRunning
	t.state.Answer = ""
	t.state.Failure = ""
	t.failure = nil
	t.ended = make(chan struct{})
	go t.run(ctx, t.ended)
}

var errUnknown = problem.New(problem.NotFound, "this session has no such task").
	Try("browser_status lists its tasks; idle tasks expire, and all tasks end when the host stops")

// Send gives the task another message. An idle task resumes, and a running task reads it before its next model call.
func (t *Task) Send(message Message) error {
	t.registry.mu.Lock()
	defer t.registry.mu.Unlock()
	if !slices.Contains(t.registry.tasks, t) {
		return errUnknown
	}
	if !t.running() {
		if err := t.registry.checkCapacity(); err != nil {
			return err
		}
	}
	t.enqueue(message)
	return nil
}

// State returns a copy of the task's current state.
func (t *Task) State() catalog.Task {
	t.registry.mu.Lock()
	defer t.registry.mu.Unlock()
	return t.state
}

// Await waits until the task stops running or ctx ends, and returns the task's state and its failure, if any. While the
// task runs, Await calls progress with the latest step after each update.
func (t *Task) Await(ctx context.Context, progress func(string)) (catalog.Task, error) {
	for {
		t.registry.mu.Lock()
		state := t.state
		failure := t.failure
		changed := t.changed
		t.registry.mu.Unlock()
		if state.State != catalog.TaskRunning || ctx.Err() != nil {
			return state, failure
		}
		line := "task " + state.ID
		if len(state.RecentSteps) > 0 {
			line += ": " + state.RecentSteps[len(state.RecentSteps)-1]
		}
		progress(line)
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

var errStopped = problem.New(problem.Cancelled, "the task has been stopped").Try("browser_message resumes it")

// Stop interrupts the task, and waits until it has stopped. Send can resume it.
func (t *Task) Stop() {
	t.registry.mu.Lock()
	t.cancel(errStopped)
	ended := t.ended
	t.registry.mu.Unlock()
	<-ended
}

// Remove stops the task, closes its session, and deletes it from the registry.
func (t *Task) Remove() { t.removeIf(func() bool { return true }) }

// expire removes the task if it has been idle since the given time, and so has not been resumed in between.
func (t *Task) expire(since time.Time) {
	t.removeIf(func() bool { return !t.running() && t.idleSince.Equal(since) })
}

// removeIf removes the task if shouldRemove, which is called with the registry locked, returns true.
func (t *Task) removeIf(shouldRemove func() bool) {
	t.registry.mu.Lock()
	at := slices.Index(t.registry.tasks, t)
	removed := at >= 0 && shouldRemove()
	if removed {
		t.registry.tasks = slices.Delete(t.registry.tasks, at, at+1)
	}
	t.registry.mu.Unlock()
	if removed {
		t.Stop()
		t.Session.Close()
	}
}
