package catalog

import (
	"fmt"
	"strings"

	"gateway/libs/textfmt"
)

// The tools that hand a whole task to a language model.
var (
	TaskStart = declare[TaskArgs, TaskState](Entry{
		Name:   "browser_start",
		Topic:  macros,
		Help:   "Hand a task to the host's language model, and wait up to 5 minutes.",
		Traits: Traits{Destructive: true, NoBrowser: true, NotForTasks: true, Deadline: NoDeadline},
	})
	TaskMessage = declare[TaskMessageArgs, TaskState](Entry{
		Name:   "browser_message",
		Topic:  macros,
		Help:   "Continue or correct a task, and wait likewise.",
		Traits: Traits{Destructive: true, NoBrowser: true, NotForTasks: true, Deadline: NoDeadline},
	})
	TaskStatus = declare[TaskRef, TaskStates](Entry{
		Name:   "browser_status",
		Topic:  macros,
		Help:   "Get the state of your tasks.",
		Traits: Traits{ReadOnly: true, NoBrowser: true, NotForTasks: true},
	})
	TaskStop = declare[TaskStopArgs, TaskState](Entry{
		Name:   "browser_stop",
		Topic:  macros,
		Help:   "Halt a task, which a message can resume.",
		Traits: Traits{NoBrowser: true, NotForTasks: true},
	})
	TaskScreenshot = declare[TaskRef, Captured](Entry{
		Name:   "browser_screenshot",
		Topic:  macros,
		Help:   "Get a PNG of a task's tab, or of your own.",
		Traits: Traits{ReadOnly: true, NoBrowser: true, NotForTasks: true},
	})
)

// The states of a task. TaskTimedOut means that the caller's wait has ended, while the task is still running.
const (
	TaskRunning  = "running"
	TaskComplete = "complete"
	TaskFailed   = "error"
	TaskTimedOut = "timeout"
	TaskStopped  = "stopped"
)

// MaxTaskWaitSeconds is the longest that a call waits for a task.
const MaxTaskWaitSeconds = 300

const maxTaskBytes = 100_000

// TaskWait says how long a call waits for a task.
type TaskWait struct {
	TimeoutSeconds *int `json:"timeout_seconds,omitempty" is:"unlisted" doc:"how long to wait; up to 300, the default"`
}

// checkWith validates the wait and a task's text. more is further text that counts towards the size limit.
func (w TaskWait) checkWith(text, more string) error {
	switch {
	case strings.TrimSpace(text) == "" || len(text+more) > maxTaskBytes:
		return bad("the text is empty, or over the limit of %d bytes", maxTaskBytes).Try("say what is to be done")
	case w.TimeoutSeconds != nil && *w.TimeoutSeconds > MaxTaskWaitSeconds:
		return bad("timeout_seconds is %d", *w.TimeoutSeconds).
			Try("give up to %d: the task goes on after it", MaxTaskWaitSeconds)
	}
	return nil
}

// TaskArgs are the arguments of browser_start.
type TaskArgs struct {
	Task    string `json:"task" is:"required" doc:"the task, in plain words"`
	URL     string `json:"url,omitempty" doc:"where to begin"`
	Context string `json:"context,omitempty" doc:"values and preferences to use"`
	TaskWait
}

func (a *TaskArgs) check() error { return a.checkWith(a.Task, a.Context) }

// TaskMessageArgs are the arguments of browser_message.
type TaskMessageArgs struct {
	ID      Word   `json:"session_id" is:"required" doc:"the task's id"`
	Message string `json:"message" is:"required" doc:"the correction or next task, in plain words"`
	TaskWait
}

func (a *TaskMessageArgs) check() error { return a.checkWith(a.Message, "") }

// TaskRef is an optional argument that names a task.
type TaskRef struct {
	ID Word `json:"session_id,omitempty" doc:"the task's id"`
}

// TaskStopArgs are the arguments of browser_stop.
type TaskStopArgs struct {
	ID     Word `json:"session_id" is:"required" doc:"the task's id"`
	Remove bool `json:"remove,omitempty" doc:"also close its window and forget it"`
}

// Task is the state of a task that a language model works on.
type Task struct {
	ID          string   `json:"session_id,omitempty"`
	State       string   `json:"status,omitempty"`
	Task        string   `json:"task,omitempty"`
	Answer      string   `json:"answer,omitempty"`
	TotalSteps  int      `json:"total_steps,omitempty"`
	RecentSteps []string `json:"recent_steps,omitempty"`
	Tokens      int      `json:"tokens,omitempty"`
	// Failure says why it has ended in an error.
	Failure string `json:"failure,omitempty"`
	// Session names the session that holds the task's tabs.
	Session string `json:"session,omitempty"`
}

func (t Task) header() string {
	return fmt.Sprintf(
		"task %s: %s · %s · %s",
		t.ID,
		t.State,
		textfmt.Count(t.TotalSteps, "step"),
		textfmt.Count(t.Tokens, "token"),
	)
}

func (t Task) String() string {
	if t.State == TaskComplete {
		return lines(t.header(), textfmt.EscapeMarks(t.Answer))
	}
	return lines(t.header(), textfmt.EscapeMarks(strings.Join(t.RecentSteps, "\n")))
}

// TaskState is the result of the tools that work on one task.
type TaskState struct {
	Status
	Task
}

// Text implements Result.
func (t *TaskState) Text() string { return t.String() }

// TaskStates is the result of browser_status: one task, or else all of them.
type TaskStates struct {
	Status
	Task
	Tasks []Task `json:"tasks,omitzero"`
}

// Text implements Result.
func (t *TaskStates) Text() string {
	if t.ID != "" {
		return lines(t.String(), textfmt.EscapeMarks(t.Failure))
	}
	return listKeepingLast(
		t.Tasks,
		"no tasks",
		func(one Task) string { return one.header() + " · " + textfmt.Quote(textfmt.Truncate(one.Task, 100)) },
	)
}
