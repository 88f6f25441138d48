// Package task has a language model work whole tasks, each in a session of its own.
package task

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"sync"
	"time"

	"gateway/bridge/model/llm"
	"gateway/bridge/security/policy"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	mostRunning = 5
	// Each keeps a window, so past mostKept the one that has been idle longest is closed.
	mostKept    = 20
	recentSteps = 5
	idLength    = 8
)

// Workplace is a task's session.
type Workplace interface {
	Name() string
	// Call runs a tool within the person's limits. Its result has no secret in it.
	Call(ctx context.Context, tool *catalog.Entry, args []byte) catalog.Result
	// Report tells the person how the task is going.
	Report(what, about string)
	Close()
}

// Model answers a conversation.
type Model func(context.Context, llm.Request) (llm.Reply, error)

// Order is a message to a task, with the model and the budgets that hold for it.
type Order struct {
	Text string
	// URL is opened first, if it is set.
	URL    string
	Model  Model
	Limits policy.Tasks
}

// Task is guarded by its Board's lock, but for turns, which only its work touches.
type Task struct {
	Place Workplace

	board   *Board
	owner   policy.Caller
	state   catalog.Task
	failure error
	inbox   []Order
	turns   []*llm.Turn
	halt    context.CancelCauseFunc
	// changed is closed and replaced at each change, and ended is closed when its work ends.
	changed, ended chan struct{}
	idleSince      time.Time
	expiry         *time.Timer
}

// Board has all tasks.
type Board struct {
	mu    sync.Mutex
	tasks []*Task
}

// change runs with the board locked.
func (t *Task) change(do func()) {
	t.board.mu.Lock()
	defer t.board.mu.Unlock()
	do()
	close(t.changed)
	t.changed = make(chan struct{})
}

func (t *Task) running() bool { return t.state.State == catalog.TaskRunning }

func (b *Board) admit() error {
	if running := slices.DeleteFunc(
		slices.Clone(b.tasks),
		func(t *Task) bool { return !t.running() },
	); len(
		running,
	) >= mostRunning {
		return problem.New(problem.Busy, "%d tasks are running, which is the limit", mostRunning).
			Try("wait for one to end, or halt one with browser_stop")
	}
	return nil
}

// Start begins a task in the place that open gives it.
func (b *Board) Start(owner policy.Caller, title string, order Order, open func() Workplace) (*Task, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.admit(); err != nil {
		return nil, err
	}
	if idle := slices.DeleteFunc(slices.Clone(b.tasks), (*Task).running); len(b.tasks) >= mostKept {
		oldest := slices.MinFunc(idle, func(a, b *Task) int { return a.idleSince.Compare(b.idleSince) })
		go oldest.expire(oldest.idleSince)
	}
	t := &Task{Place: open(), board: b, owner: owner, changed: make(chan struct{})}
	t.state = catalog.Task{ID: strings.ToLower(rand.Text()[:idLength]), Task: title, Session: t.Place.Name()}
	b.tasks = append(b.tasks, t)
	t.begin(order)
	return t, nil
}

// begin runs with the board locked.
func (t *Task) begin(order Order) {
	t.inbox = append(t.inbox, order)
	if t.running() {
		return
	} else if t.expiry != nil {
		t.expiry.Stop()
	}
	var ctx context.Context
	ctx, t.halt = context.WithCancelCause(context.Background())
	t.state.State = catalog.TaskRunning
	t.state.Answer = ""
	t.state.Failure = ""
	t.failure = nil
	t.ended = make(chan struct{})
	go t.work(ctx, t.ended)
}

var errUnknown = problem.New(problem.NotFound, "this session has no such task").
	Try("browser_status lists its tasks; an idle one expires, and none outlasts the host")

// Tell continues a task, or corrects one that is running before its next step.
func (t *Task) Tell(order Order) error {
	t.board.mu.Lock()
	defer t.board.mu.Unlock()
	if !slices.Contains(t.board.tasks, t) {
		return errUnknown
	} else if err := t.board.admit(); err != nil && !t.running() {
		return err
	}
	t.begin(order)
	return nil
}

// Of lists a caller's tasks.
func (b *Board) Of(owner policy.Caller) []*Task {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(b.tasks), func(t *Task) bool { return t.owner != owner })
}

// Find returns one of a caller's tasks. Another's is not known to exist.
func (b *Board) Find(owner policy.Caller, id string) (*Task, error) {
	for _, t := range b.Of(owner) {
		if t.State().ID == id {
			return t, nil
		}
	}
	return nil, errUnknown
}

// State says how it stands.
func (t *Task) State() catalog.Task {
	t.board.mu.Lock()
	defer t.board.mu.Unlock()
	return t.state
}

// Await returns once it has ended or ctx has, with its failure if it has one. progress is told of each step.
func (t *Task) Await(ctx context.Context, progress func(string)) (catalog.Task, error) {
	for {
		t.board.mu.Lock()
		state := t.state
		failure := t.failure
		changed := t.changed
		t.board.mu.Unlock()
		if state.State != catalog.TaskRunning || ctx.Err() != nil {
			return state, failure
		}
		progress(
			strings.Join(
				append([]string{"task " + state.ID}, state.RecentSteps[max(0, len(state.RecentSteps)-1):]...),
				": ",
			),
		)
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

var errStopped = problem.New(problem.Cancelled, "the task has been stopped").Try("browser_message resumes it")

// Stop returns once its work has ended.
func (t *Task) Stop() {
	t.board.mu.Lock()
	t.halt(errStopped)
	ended := t.ended
	t.board.mu.Unlock()
	<-ended
}

// Remove stops it, closes its window and forgets it.
func (t *Task) Remove() { t.removeIf(func() bool { return true }) }

func (t *Task) expire(since time.Time) {
	t.removeIf(func() bool { return !t.running() && t.idleSince.Equal(since) })
}

func (t *Task) removeIf(due func() bool) {
	t.board.mu.Lock()
	at := slices.Index(t.board.tasks, t)
	removed := at >= 0 && due()
	if removed {
		t.board.tasks = slices.Delete(t.board.tasks, at, at+1)
	}
	t.board.mu.Unlock()
	if removed {
		t.Stop()
		t.Place.Close()
	}
}

// Occupied reports whether there is a task, running or not.
func (b *Board) Occupied() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.tasks) > 0
}

// Close removes every task.
func (b *Board) Close() {
	b.mu.Lock()
	all := slices.Clone(b.tasks)
	b.mu.Unlock()
	var closing sync.WaitGroup
	for _, t := range all {
		closing.Go(t.Remove)
	}
	closing.Wait()
}
