package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// DefaultPendingAfter is how long a call may run before it is answered as pending. Many clients give up at 60 s,
// whether or not they get progress notifications.
const DefaultPendingAfter = 45 * time.Second

// maxUncollected is how many results of pending calls are kept for one client. Running calls do not count.
const maxUncollected = 20

// job is a call to the host. It can outlive the MCP request that started it, and is then a pending call.
type job struct {
	tool      *catalog.Entry
	arguments json.RawMessage
	began     time.Time
	cancel    context.CancelFunc
	// done is closed once result is set.
	done   chan struct{}
	result catalog.Result
	// progressed signals a new line of progress to a request that waits.
	progressed chan struct{}

	// The mutex of jobs guards the remaining fields.

	// id is set when the job becomes a pending call.
	id       string
	progress string
	// cancelDeferred is set if the client cancelled the job while it waited for the person.
	cancelDeferred bool
	// endAnnounced is set once a reply has said that the result can be collected.
	endAnnounced bool
}

func (j *job) hasEnded() bool {
	select {
	case <-j.done:
		return true
	default:
		return false
	}
}

// waitsForPerson reports whether the job is a request for help, or has come to one. The caller holds the mutex.
func (j *job) waitsForPerson() bool {
	return j.tool == catalog.AskPerson.Entry || strings.HasPrefix(j.progress, catalog.WaitingForPerson)
}

// jobs runs one client's calls, and keeps those that are pending until their results are collected.
type jobs struct {
	// lifetime ends when the client disconnects, which cancels every job.
	lifetime context.Context //nolint:containedctx // Jobs outlive the requests whose contexts they would use.
	// pendingAfter is how long a request waits for its job, or 0 for as long as the job takes.
	pendingAfter time.Duration

	mu      sync.Mutex
	pending []*job
	lastID  int
}

// hostCall makes a job's call, and passes the host's lines of progress to report.
type hostCall func(ctx context.Context, report func(line string)) catalog.Result

// start begins a job.
func (js *jobs) start(tool *catalog.Entry, arguments json.RawMessage, call hostCall) *job {
	ctx, cancel := context.WithCancel(js.lifetime)
	j := &job{
		tool:       tool,
		arguments:  arguments,
		began:      time.Now(),
		cancel:     cancel,
		done:       make(chan struct{}),
		progressed: make(chan struct{}, 1),
	}
	go func() {
		defer cancel()
		j.result = call(ctx, func(line string) { js.noteProgress(j, line) })
		close(j.done)
	}()
	return j
}

// noteProgress records a line of progress, and carries out a deferred cancellation once the person has answered.
func (js *jobs) noteProgress(j *job, line string) {
	js.mu.Lock()
	defer js.mu.Unlock()
	j.progress = line
	if j.cancelDeferred && !j.waitsForPerson() {
		js.cancelLocked(j)
	}
	select {
	case j.progressed <- struct{}{}:
	default:
	}
}

// wait returns a job's result, and passes its progress to report meanwhile. If the job takes too long, it goes on, and
// the error is PENDING. If ctx ends, the job is cancelled, but not while it waits for the person.
func (js *jobs) wait(ctx context.Context, j *job, report func(line string)) (catalog.Result, error) {
	js.mu.Lock()
	j.cancelDeferred = false
	js.mu.Unlock()
	var timeUp <-chan time.Time
	if js.pendingAfter > 0 {
		timeUp = time.After(js.pendingAfter)
	}
	for {
		select {
		case <-j.done:
			js.mu.Lock()
			js.forgetLocked(j)
			js.mu.Unlock()
			return j.result, nil
		case <-j.progressed:
			js.mu.Lock()
			line := j.progress
			js.mu.Unlock()
			report(line)
		case <-timeUp:
			return nil, js.answerPending(j)
		case <-ctx.Done():
			js.abandon(j)
			return nil, ctx.Err()
		}
	}
}

// answerPending keeps a job as a pending call, and returns the error that tells the client how to go on. It is an
// error so that no program takes an unfinished call for a successful one.
func (js *jobs) answerPending(j *job) error {
	js.mu.Lock()
	defer js.mu.Unlock()
	js.keepLocked(j)
	state := "is still running"
	if j.waitsForPerson() {
		state = "still waits for the person, who can answer in gw-browser hud"
	}
	const message = "the result is pending, and nothing has failed: after %.0f s, %s %s"
	return problem.New(problem.Pending, message, time.Since(j.began).Seconds(), j.tool.Name, state).
		Try("to go on waiting, use %s; %s with that id ends the call", awaitHint(j), cancelTool.Name)
}

func awaitHint(j *job) string { return callHint(awaitTool.Entry, pendingArgs{ID: j.id}) }

// abandon handles a client's cancellation. A client also cancels when its own time limit is up, and the person may be
// in the middle of a sign-in then. So a request for help stays open, and the cancellation applies to what follows it.
func (js *jobs) abandon(j *job) {
	js.mu.Lock()
	defer js.mu.Unlock()
	if !j.waitsForPerson() {
		js.cancelLocked(j)
		return
	}
	j.cancelDeferred = true
	js.keepLocked(j)
}

// cancel ends a pending call at the client's explicit wish, even one that waits for the person.
func (js *jobs) cancel(j *job) {
	js.mu.Lock()
	defer js.mu.Unlock()
	js.cancelLocked(j)
}

func (js *jobs) cancelLocked(j *job) {
	j.cancel()
	js.forgetLocked(j)
}

func (js *jobs) forgetLocked(j *job) {
	js.pending = slices.DeleteFunc(js.pending, func(other *job) bool { return other == j })
}

// keepLocked makes a job a pending call, unless it has been one before. It drops the oldest results beyond the limit.
func (js *jobs) keepLocked(j *job) {
	if j.id != "" {
		return
	}
	ended := slices.DeleteFunc(slices.Clone(js.pending), func(other *job) bool { return !other.hasEnded() })
	for _, old := range ended[:max(0, len(ended)-maxUncollected)] {
		js.forgetLocked(old)
	}
	js.lastID++
	j.id = fmt.Sprint("c", js.lastID)
	js.pending = append(js.pending, j)
}

// find returns the pending call with an id. Without an id, it returns the only pending call.
func (js *jobs) find(id string) (*job, error) {
	js.mu.Lock()
	defer js.mu.Unlock()
	var names []string
	for _, j := range js.pending {
		if j.id == id || (id == "" && len(js.pending) == 1) {
			return j, nil
		}
		names = append(names, j.id+" ("+j.tool.Name+")")
	}
	if len(names) == 0 {
		return nil, problem.New(problem.NotFound, "no call is pending").
			Try("a result is given only once, and a cancelled call has none: view the page to see what has happened")
	}
	return nil, problem.New(problem.NotFound, "no pending call has the id %.20q", id).
		Try("give one of %s", strings.Join(names, ", "))
}

// findSame returns the pending call that a new call repeats, or nil. A model that gets no result often just repeats its
// call, which must not run twice. A read that has ended is better made afresh.
func (js *jobs) findSame(tool *catalog.Entry, arguments json.RawMessage) *job {
	js.mu.Lock()
	defer js.mu.Unlock()
	for _, j := range js.pending {
		isStaleRead := tool.ReadOnly && j.hasEnded()
		if j.tool == tool && !isStaleRead && sameJSON(j.arguments, arguments) {
			return j
		}
	}
	return nil
}

// sameJSON reports whether two objects are equal, whatever their spacing and the order of their keys.
func sameJSON(a, b json.RawMessage) bool {
	var first, second map[string]any
	if json.Unmarshal(a, &first) != nil || json.Unmarshal(b, &second) != nil {
		return bytes.Equal(a, b)
	}
	return reflect.DeepEqual(first, second)
}

// announceEnded returns a note for each pending call that has ended since the last reply. Its result may hold notices
// that the host gives only once.
func (js *jobs) announceEnded() (notes []string) {
	js.mu.Lock()
	defer js.mu.Unlock()
	for _, j := range js.pending {
		if j.hasEnded() && !j.endAnnounced {
			j.endAnnounced = true
			notes = append(
				notes,
				fmt.Sprintf("the pending %s has ended; get its result with %s", j.tool.Name, awaitHint(j)),
			)
		}
	}
	return notes
}
